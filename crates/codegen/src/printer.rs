//! Code as the statements of one function.

use std::fmt::Write;

use matgraph::program::{Block, Code, Kernel, Loop, Op, Primitive, Read, Source, Statement, Value};
use rustc_hash::FxHashSet;

use crate::Language;
use crate::expression::Expression;
use crate::language::PARTS;
use crate::names::Locals;

/// A value that is used once goes into its user's expression, while that stays this short.
const LONGEST_INLINE: usize = 44;

/// The shader that a printer's statements go into.
pub(crate) trait Shader {
    fn language(&self) -> Language;

    fn primitive(&mut self, primitive: Primitive, operands: &[Expression]) -> Expression {
        Expression::primitive(self.language(), primitive, operands)
    }

    /// The name of a kernel's function, which is declared if it was not yet.
    fn kernel(&mut self, kernel: Kernel) -> String;

    /// A call to the function that reads a buffer, which is declared if it was not yet.
    fn read(&mut self, read: Read, position: &[Expression]) -> Expression;
}

/// A value that the statements do not compute.
pub(crate) enum Given {
    /// This text reads it.
    As(String),
    /// Only other given values use it.
    Unused,
}

pub(crate) struct Printer<'a> {
    code: &'a Code,
    shader: &'a mut dyn Shader,
    source: &'a dyn Fn(Source) -> String,
    /// What to name a value after.
    label: &'a dyn Fn(Value) -> &'a str,
    given: &'a dyn Fn(Value) -> Option<Given>,
    locals: Locals,
    uses: Vec<u32>,
    /// Whether a value has a user in a loop that it is itself outside of.
    is_used_deeper: Vec<bool>,
    expressions: Vec<Option<Expression>>,
    /// The two branches of each select so far, in their printed order.
    branches: FxHashSet<[Value; 2]>,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(
        code: &'a Code,
        shader: &'a mut dyn Shader,
        source: &'a dyn Fn(Source) -> String,
        label: &'a dyn Fn(Value) -> &'a str,
    ) -> Self {
        let mut is_used_deeper = code.table(false);
        for value in code.values() {
            let scope = match code[value].op {
                Op::Sum(counted) | Op::Least(counted) => Some(counted),
                _ => code.scope(value),
            };
            for &operand in &code[value].operands {
                is_used_deeper[operand.index()] |= code.scope(operand) != scope;
            }
        }
        let (locals, expressions) = (Locals::default(), code.table(None));
        Self {
            code,
            shader,
            source,
            label,
            given: &|_| None,
            locals,
            uses: Vec::new(),
            is_used_deeper,
            expressions,
            branches: FxHashSet::default(),
            text: String::new(),
            depth: 1,
        }
    }

    /// Continues a function in which `locals` has already given out names.
    pub(crate) fn with_locals(self, locals: Locals) -> Self {
        Self { locals, ..self }
    }

    /// Leaves out the values that are `given`.
    pub(crate) fn with_given(self, given: &'a dyn Fn(Value) -> Option<Given>) -> Self {
        Self { given, ..self }
    }

    /// Prepares to print loop-free code in parts. `is_shared` picks the values that must be named
    /// where they are computed, for the sake of a later part.
    pub(crate) fn in_parts(mut self, roots: &[Value], is_shared: impl Fn(Value) -> bool) -> Self {
        self.uses = self.code.use_counts(roots);
        self.is_used_deeper = self.code.values().map(is_shared).collect();
        self
    }

    /// The statements that compute `values`, indented by `depth` levels.
    pub(crate) fn part(&mut self, values: &[Value], depth: usize) -> String {
        self.depth = depth;
        values.iter().for_each(|&value| self.value(value, ""));
        std::mem::take(&mut self.text)
    }

    /// Makes later parts read a value from elsewhere, and gives its expression so far.
    pub(crate) fn redirect(&mut self, value: Value, place: &str) -> String {
        let text = self.expression(value).text;
        self.expressions[value.index()] = Some(Expression::atom(place));
        text
    }

    /// The statements that compute `roots`, and an expression for each.
    pub(crate) fn finish(mut self, roots: &[Value]) -> (String, Vec<Expression>) {
        self.whole(roots, 1)
    }

    /// [`Self::finish`], indented by `depth` levels.
    pub(crate) fn whole(&mut self, roots: &[Value], depth: usize) -> (String, Vec<Expression>) {
        (self.uses, self.depth) = (self.code.use_counts(roots), depth);
        self.block(&self.code.structure(roots), "");
        let roots = roots.iter().map(|&root| self.expression(root)).collect();
        (std::mem::take(&mut self.text), roots)
    }

    /// The names that have been given out.
    pub(crate) fn into_locals(self) -> Locals {
        self.locals
    }

    fn line(&mut self, line: &str) {
        _ = writeln!(self.text, "{}{line}", "    ".repeat(self.depth));
    }

    pub(crate) fn expression(&self, value: Value) -> Expression {
        self.expressions[value.index()].clone().expect("operands are printed first")
    }

    fn name(&mut self, value: Value) -> String {
        self.locals.next((self.label)(value))
    }

    /// `counter` is that of the innermost loop.
    fn block(&mut self, block: &Block, counter: &str) {
        for statement in block {
            match statement {
                Statement::Value(value) => self.value(*value, counter),
                Statement::Loop { counted, body, reductions } => {
                    self.repeat(*counted, body, reductions)
                }
            }
        }
    }

    fn value(&mut self, value: Value, counter: &str) {
        match (self.given)(value) {
            Some(Given::As(text)) => self.expressions[value.index()] = Some(Expression::atom(text)),
            Some(Given::Unused) => {}
            None => self.compute(value, counter),
        }
    }

    fn compute(&mut self, value: Value, counter: &str) {
        let (instruction, language) = (&self.code[value], self.shader.language());
        let counter_as =
            |is_word| Expression::call(language.scalar_type(is_word), &[Expression::atom(counter)]);
        let operands: Vec<Expression> =
            instruction.operands.iter().map(|&operand| self.expression(operand)).collect();
        let (expression, is_cheap) = match instruction.op {
            Op::Constant(bits) => (Expression::float(language, f32::from_bits(bits)), true),
            Op::Word(word) => (Expression::word(word), true),
            Op::Source(source) => (Expression::atom((self.source)(source)), true),
            Op::Mark(_) => (operands[0].clone(), true),
            Op::Index(_) => (counter_as(false), true),
            Op::Result(index) => match self.code[instruction.operands[0]].op {
                Op::Call(kernel) if kernel.result_count() > 1 => (
                    Expression::atom(format!("{}.{}", operands[0].text, PARTS[usize::from(index)])),
                    true,
                ),
                _ => (operands[0].clone(), true),
            },
            Op::Primitive(Primitive::ToWord)
                if matches!(self.code[instruction.operands[0]].op, Op::Index(_)) =>
            {
                (counter_as(true), false)
            }
            // FXC joins `c ? a : b` and `c ? b : a` into a `swapc`, which is invalid (error X8000)
            // if a branch is negated or an `abs`. It leaves `!c ? a : b` alone.
            Op::Primitive(Primitive::IfLess)
                if language == Language::Hlsl && self.mirrors_another(&instruction.operands) =>
            {
                (Expression::unless_less(language, &operands), false)
            }
            Op::Primitive(primitive) => (self.shader.primitive(primitive, &operands), false),
            Op::Call(kernel) => (Expression::call(&self.shader.kernel(kernel), &operands), false),
            Op::Read(read) => (self.shader.read(read, &operands), false),
            Op::Dot => {
                let products = operands.chunks(2).map(|pair| pair[0].times(&pair[1]));
                (
                    products
                        .reduce(|sum, product| sum.plus(&product))
                        .unwrap_or(Expression::float(language, 0.0)),
                    false,
                )
            }
            // Their loop declares these.
            Op::Power(..) | Op::Sum(_) | Op::Least(_) => return,
        };
        let is_inline = self.uses[value.index()] == 1
            && !self.is_used_deeper[value.index()]
            && !matches!(instruction.op, Op::Call(_))
            && expression.text.len() <= LONGEST_INLINE;
        self.expressions[value.index()] = Some(if is_cheap || is_inline {
            expression
        } else {
            let name = self.name(value);
            let kind = match instruction.op {
                Op::Call(kernel) => language.float_type(kernel.result_count()),
                _ => language.scalar_type(self.code.is_word(value)),
            };
            self.line(&language.binding(&name, kind, &expression.text));
            Expression::atom(name)
        });
    }

    /// Whether an earlier select has this one's branches the other way round.
    fn mirrors_another(&mut self, select: &[Value]) -> bool {
        let is_mirrored = self.branches.contains(&[select[3], select[2]]);
        if !is_mirrored {
            self.branches.insert([select[2], select[3]]);
        }
        is_mirrored
    }

    fn declare(&mut self, name: &str, initial: f32) {
        let language = self.shader.language();
        let initial = Expression::float(language, initial).text;
        self.line(&language.variable(name, language.float_type(1), &initial));
    }

    /// Declares a variable that stands for `value`.
    fn variable(&mut self, value: Value, initial: f32) -> String {
        let name = self.name(value);
        self.declare(&name, initial);
        self.expressions[value.index()] = Some(Expression::atom(&name));
        name
    }

    fn repeat(&mut self, counted: Loop, body: &Block, reductions: &[Value]) {
        let (code, language) = (self.code, self.shader.language());
        let mut powers = Vec::new();
        for statement in body {
            if let Statement::Value(value) = *statement
                && let Op::Power(_, lowered) = code[value].op
            {
                powers.push((self.variable(value, 1.0), code[value].operands[0], lowered));
            }
        }
        // The picks that share a key share one comparison.
        let mut keys: Vec<(Value, String)> = Vec::new();
        for &reduction in reductions {
            self.variable(reduction, 0.0);
            let key = code[reduction].operands[0];
            if code[reduction].op == Op::Least(counted) && keys.iter().all(|known| known.0 != key) {
                let least = self.locals.next("least");
                self.declare(&least, 0.0);
                keys.push((key, least));
            }
        }

        let counter = self.locals.next("turn");
        self.line(&language.counted_loop(&counter, code.turns(counted)));
        self.depth += 1;
        self.block(body, &counter);
        let assignment = |printer: &Self, reduction: Value, operator: &str| {
            let operand = code[reduction].operands[code[reduction].operands.len() - 1];
            format!(
                "{} {operator} {};",
                printer.expression(reduction).text,
                printer.expression(operand).text
            )
        };
        for &sum in reductions.iter().filter(|&&reduction| code[reduction].op == Op::Sum(counted)) {
            self.line(&assignment(self, sum, "+="));
        }
        for (key, least) in keys {
            let is_less = self.expression(key).less(&Expression::atom(&least));
            self.line(&language.conditional(&format!("{counter} == 0 || {is_less}")));
            self.line(&format!("    {least} = {};", self.expression(key).text));
            for &pick in reductions {
                if code[pick].op == Op::Least(counted) && code[pick].operands[0] == key {
                    self.line(&format!("    {}", assignment(self, pick, "=")));
                }
            }
            self.line("}");
        }
        for (power, base, lowered) in powers {
            let step = format!("{power} *= {};", self.expression(base).text);
            self.line(&if lowered == 0 {
                step
            } else {
                format!("{} {step} }}", language.conditional(&format!("{counter} >= {lowered}")))
            });
        }
        self.depth -= 1;
        self.line("}");
    }
}
