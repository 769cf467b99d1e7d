//! Code as the statements of one function.

use std::fmt::Write;

use matgraph::program::{Block, Code, Kernel, Loop, Op, Primitive, Source, Statement, Value};

use crate::Prefix;
use crate::expression::Expression;
use crate::names::Locals;

/// A value that is used once goes into its user's expression, while that stays this short.
const LONGEST_INLINE: usize = 44;

/// The parts of a vector.
pub(crate) const PARTS: [&str; 4] = ["x", "y", "z", "w"];

/// The type of a value with this many floats.
pub(crate) fn float_type(width: usize) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][width - 1]
}

/// A float or a vector made of `parts`.
pub(crate) fn vector(parts: &[Expression]) -> String {
    match parts {
        [only] => only.text.clone(),
        _ => Expression::call(float_type(parts.len()), parts).text,
    }
}

/// The functions that a shader calls, each after those that it calls itself.
pub(crate) struct Functions<'a> {
    pub(crate) prefix: &'a Prefix,
    kernels: Vec<Kernel>,
    pub(crate) text: String,
}

impl<'a> Functions<'a> {
    pub(crate) fn new(prefix: &'a Prefix) -> Self {
        Self { prefix, kernels: Vec::new(), text: String::new() }
    }

    /// The name of a kernel's function, which is written on first use.
    fn kernel(&mut self, kernel: Kernel) -> String {
        let name = format!("{}{}", self.prefix, kernel.name());
        if !self.kernels.contains(&kernel) {
            self.kernels.push(kernel);
            let function = kernel.body();
            let argument = |source| match source {
                Source::Argument(index, _) => function.arguments[usize::from(index)].0.clone(),
                _ => unreachable!("a kernel has only its arguments"),
            };
            let (body, results) =
                Printer::new(&function.code, self, &argument, &|_| "t").finish(&function.results);
            let arguments = function
                .arguments
                .iter()
                .map(|(name, is_word)| format!("{name}: {}", scalar_type(*is_word)));
            let (arguments, kind) =
                (arguments.collect::<Vec<_>>().join(", "), float_type(results.len()));
            _ = writeln!(
                self.text,
                "fn {name}({arguments}) -> {kind} {{\n{body}    return {};\n}}\n",
                vector(&results)
            );
        }
        name
    }

    /// Writes the function that turns an overflowed result into 0, and gives its name.
    pub(crate) fn finite(&mut self) -> String {
        let name = format!("{}finite_or_zero", self.prefix);
        // A compiler may assume that no float is NaN, so the test is on the bits.
        let test = "(bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u";
        _ = writeln!(
            self.text,
            "fn {name}(value: f32) -> f32 {{\n    return select(value, 0.0, {test});\n}}\n"
        );
        name
    }
}

pub(crate) fn scalar_type(is_word: bool) -> &'static str {
    if is_word { "u32" } else { "f32" }
}

pub(crate) struct Printer<'a, 'b> {
    code: &'a Code,
    functions: &'a mut Functions<'b>,
    source: &'a dyn Fn(Source) -> String,
    /// What to name a value after.
    label: &'a dyn Fn(Value) -> &'a str,
    locals: Locals,
    uses: Vec<u32>,
    /// Whether a value has a user in a loop that it is itself outside of.
    is_used_deeper: Vec<bool>,
    expressions: Vec<Option<Expression>>,
    text: String,
    depth: usize,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub(crate) fn new(
        code: &'a Code,
        functions: &'a mut Functions<'b>,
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
            functions,
            source,
            label,
            locals,
            uses: Vec::new(),
            is_used_deeper,
            expressions,
            text: String::new(),
            depth: 1,
        }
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
        self.uses = self.code.use_counts(roots);
        self.block(&self.code.structure(roots), "");
        let roots = roots.iter().map(|&root| self.expression(root)).collect();
        (self.text, roots)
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
        let instruction = &self.code[value];
        let operands: Vec<Expression> =
            instruction.operands.iter().map(|&operand| self.expression(operand)).collect();
        let (expression, is_cheap) = match instruction.op {
            Op::Constant(bits) => (Expression::float(f32::from_bits(bits)), true),
            Op::Word(word) => (Expression::word(word), true),
            Op::Source(source) => (Expression::atom((self.source)(source)), true),
            Op::Mark(_) => (operands[0].clone(), true),
            Op::Index(_) => (Expression::atom(format!("f32({counter})")), true),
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
                (Expression::atom(format!("u32({counter})")), false)
            }
            Op::Primitive(primitive) => (Expression::primitive(primitive, &operands), false),
            Op::Call(kernel) => {
                (Expression::call(&self.functions.kernel(kernel), &operands), false)
            }
            Op::Dot => {
                let products = operands.chunks(2).map(|pair| pair[0].times(&pair[1]));
                (
                    products
                        .reduce(|sum, product| sum.plus(&product))
                        .unwrap_or(Expression::float(0.0)),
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
            self.line(&format!("let {name} = {};", expression.text));
            Expression::atom(name)
        });
    }

    /// Declares a variable that stands for `value`.
    fn variable(&mut self, value: Value, initial: &str) -> String {
        let name = self.name(value);
        self.line(&format!("var {name} = {initial};"));
        self.expressions[value.index()] = Some(Expression::atom(&name));
        name
    }

    fn repeat(&mut self, counted: Loop, body: &Block, reductions: &[Value]) {
        let code = self.code;
        let mut powers = Vec::new();
        for statement in body {
            if let Statement::Value(value) = *statement
                && let Op::Power(_, lowered) = code[value].op
            {
                powers.push((self.variable(value, "1.0"), code[value].operands[0], lowered));
            }
        }
        // The picks that share a key share one comparison.
        let mut keys: Vec<(Value, String)> = Vec::new();
        for &reduction in reductions {
            self.variable(reduction, "0.0");
            let key = code[reduction].operands[0];
            if code[reduction].op == Op::Least(counted) && keys.iter().all(|known| known.0 != key) {
                let least = self.locals.next("least");
                self.line(&format!("var {least} = 0.0;"));
                keys.push((key, least));
            }
        }

        let counter = self.locals.next("turn");
        self.line(&format!(
            "for (var {counter} = 0; {counter} < {}; {counter}++) {{",
            code.turns(counted)
        ));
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
            let text = self.expression(key).text;
            self.line(&format!("if {counter} == 0 || {text} < {least} {{"));
            self.line(&format!("    {least} = {text};"));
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
                format!("if {counter} >= {lowered} {{ {step} }}")
            });
        }
        self.depth -= 1;
        self.line("}");
    }
}
