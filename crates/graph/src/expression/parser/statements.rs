//! Functions, declarations and statements.

use super::{Parsed, Parser, no_bits};
use crate::expression::Error;
use crate::expression::syntax::{
    Exit, Function, Loop, Parameter, Program, Statement, Term, TypeName,
};
use crate::expression::tokens::Kind;
use crate::expression::value::Type;

/// Before a type. A `uniform` or a `varying` declares one of the node's inputs.
const QUALIFIERS: [&str; 9] =
    ["const", "highp", "mediump", "lowp", "in", "out", "inout", "uniform", "varying"];

impl<'c> Parser<'c> {
    pub(super) fn program(&mut self) -> Parsed<Program> {
        let mut program = Program::default();
        self.names.open_scope();
        while !self.is_at_end() {
            if self.is_at_function() {
                self.function(&mut program)?;
            } else {
                program.main.push(self.statement()?);
            }
        }
        // A last expression is the result, with or without `return`.
        if let Some(Statement::Evaluate(term)) = program.main.last() {
            let result = Statement::Leave(Exit::Return, Some(term.clone()), term.span.clone());
            *program.main.last_mut().expect("it is there") = result;
        } else if !self.has_return {
            let error = Error::new(
                &self.tokens[self.next.saturating_sub(1)].span,
                "the code gives no value",
            );
            return Err(error.with_help("end it with a line such as `return shape(position);`"));
        }
        Ok(program)
    }

    fn is_at_function(&self) -> bool {
        let mut at = (0..).find(|&at| !QUALIFIERS.contains(&self.peek(at).text)).unwrap_or(0);
        let is_type = self.peek(at).text == "void" || Type::named(self.peek(at).text).is_some();
        at += if self.peek(at + 1).text == "[" { 4 } else { 1 };
        is_type && self.peek(at).kind == Kind::Word && self.peek(at + 1).text == "("
    }

    fn function(&mut self, program: &mut Program) -> Parsed<()> {
        self.qualifiers();
        let result = if self.accept("void") { None } else { Some(self.type_name()?) };
        let (name, mut parameters) = (self.word()?, Vec::new());
        self.expect("(")?;
        self.accept("void");
        self.names.open_function(name.text);
        while !self.accept(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let (qualifiers, mut kind) = (self.qualifiers(), self.type_name()?);
            // A prototype need not name its parameters.
            match self.word() {
                Ok(own) => self.names.declare(&own, qualifiers.contains(&"const"))?,
                Err(_) => self.names.next_slot(),
            };
            self.array_length(&mut kind)?;
            let is_out = qualifiers.iter().any(|it| it.ends_with("out"));
            parameters.push(Parameter { kind, is_in: !qualifiers.contains(&"out"), is_out });
        }
        if self.accept(";") {
            self.names.close_function();
            return Ok(());
        }
        let outer = std::mem::take(&mut self.has_return);
        let body = self.expect("{").and_then(|()| self.block())?;
        if !std::mem::replace(&mut self.has_return, outer) && result.is_some() {
            return Err(Error::new(&name.span, format!("`{}` never returns a value", name.text)));
        }
        let function = Function { result, parameters, body, slots: self.names.close_function() };
        program.functions.entry(name.text.into()).or_default().push(function);
        Ok(())
    }

    fn qualifiers(&mut self) -> Vec<&'c str> {
        std::iter::from_fn(|| QUALIFIERS.contains(&self.peek(0).text).then(|| self.take().text))
            .collect()
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        self.refuse_unsupported()?;
        let element = Type::named(self.peek(0).text).ok_or_else(|| self.unexpected("a type"))?;
        self.take();
        let mut name = TypeName { element, length: None };
        self.array_length(&mut name).map(|()| name)
    }

    fn array_length(&mut self, name: &mut TypeName) -> Parsed<()> {
        if name.length.is_none() && self.accept("[") {
            name.length = Some(self.term_before("]")?.map(Box::new));
        }
        Ok(())
    }

    /// Any term that comes before `end`, which is taken too.
    fn term_before(&mut self, end: &str) -> Parsed<Option<Term>> {
        let term = if self.peek(0).text == end { None } else { Some(self.term()?) };
        self.expect(end).map(|()| term)
    }

    pub(super) fn refuse_unsupported(&self) -> Parsed<()> {
        let (text, span) = (self.peek(0).text, &self.peek(0).span);
        let help = match text {
            "uint" | "uvec2" | "uvec3" | "uvec4" => return Err(no_bits(span)),
            "sampler2D" | "sampler3D" | "samplerCube" => {
                return Err(crate::expression::functions::no_textures(span));
            }
            "struct" => "use vectors, arrays or `out` parameters",
            "switch" => "use `if` and `else`",
            "discard" => "return an opacity of 0",
            "double" | "dvec2" | "dvec3" | "dvec4" => "use `float`",
            "float2" | "float3" | "float4" | "half" => {
                "this is GLSL: write `float`, `vec2`, `vec3` or `vec4`"
            }
            _ => return Ok(()),
        };
        Err(Error::new(span, format!("`{text}` is not supported")).with_help(help))
    }

    /// The statements up to a closing brace, in the present scope.
    fn block(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.accept("}") {
            if self.is_at_end() {
                return Err(self.unexpected("`}`"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.names.open_scope();
        let parsed = self.nested(parse);
        self.names.close_scope();
        parsed
    }

    /// The last statement needs no semicolon.
    fn end_statement(&mut self) -> Parsed<()> {
        if self.is_at_end() { Ok(()) } else { self.expect(";") }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let (first, nothing) = (self.peek(0).clone(), || Statement::Block(Vec::new()));
        match first.text {
            "{" | "if" | "for" | "while" | "do" | "return" | "break" | "continue" | "precision"
            | ";" => drop(self.take()),
            _ => return self.simple_statement(),
        }
        Ok(match first.text {
            "{" => Statement::Block(self.scoped(Self::block)?),
            "if" => {
                let (condition, then) = (self.condition()?, self.scoped(Self::statement)?);
                let otherwise =
                    if self.accept("else") { self.scoped(Self::statement)? } else { nothing() };
                Statement::If(condition, Box::new([then, otherwise]))
            }
            "for" | "while" | "do" => {
                self.scoped(|parser| parser.repetition(first.text, first.span))?
            }
            "return" => {
                let has_value = self.peek(0).text != ";";
                let value = has_value.then(|| self.term()).transpose()?;
                self.has_return |= has_value;
                self.end_statement()?;
                Statement::Leave(Exit::Return, value, first.span)
            }
            "break" | "continue" if self.loops == 0 => {
                return Err(Error::new(&first.span, format!("`{}` must be in a loop", first.text)));
            }
            "break" | "continue" => {
                self.end_statement()?;
                Statement::Leave(
                    if first.text == "break" { Exit::Break } else { Exit::Continue },
                    None,
                    first.span,
                )
            }
            "precision" => {
                self.qualifiers();
                self.word().and_then(|_| self.end_statement()).map(|()| nothing())?
            }
            _ => nothing(),
        })
    }

    fn condition(&mut self) -> Parsed<Term> {
        self.expect("(")?;
        let condition = self.term()?;
        self.expect(")").map(|()| condition)
    }

    fn repetition(&mut self, keyword: &str, span: crate::expression::Span) -> Parsed<Statement> {
        let (mut statements, mut condition, mut step) = (Vec::new(), None, None);
        if keyword == "for" {
            self.expect("(")?;
            if !self.accept(";") {
                statements.push(self.simple_statement()?);
            }
            (condition, step) = (self.term_before(";")?, self.term_before(")")?);
        } else if keyword == "while" {
            condition = Some(self.condition()?);
        }
        self.loops += 1;
        let body = self.scoped(Self::statement)?;
        self.loops -= 1;
        if keyword == "do" {
            self.expect("while")?;
            condition = Some(self.condition()?);
            self.end_statement()?;
        }
        statements.push(Statement::Loop(Box::new(Loop {
            span,
            condition,
            tests_first: keyword != "do",
            body,
            step,
        })));
        Ok(Statement::Block(statements))
    }

    /// A declaration or a term.
    fn simple_statement(&mut self) -> Parsed<Statement> {
        let (start, qualifiers) = (self.next, self.qualifiers());
        self.refuse_unsupported()?;
        if self.peek(0).kind == Kind::Word
            && self.peek(1).kind == Kind::Word
            && Type::named(self.peek(0).text).is_none()
        {
            let first = self.peek(0);
            if !self.peek(1).starts_line {
                let types = [
                    "float", "int", "bool", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4",
                    "const", "return",
                ];
                let error = Error::new(&first.span, format!("there is no type `{}`", first.text));
                return Err(error.with_help(crate::problem::suggestion(first.text, types)));
            }
        }
        let is_declaration = !qualifiers.is_empty()
            || Type::named(self.peek(0).text).is_some() && self.peek(1).text != "(";
        let kind = is_declaration.then(|| self.type_name()).transpose()?;
        let Some(kind) = kind.filter(|_| self.peek(0).text != "(") else {
            self.next = start;
            let term = self.term()?;
            return self.end_statement().map(|()| Statement::Evaluate(term));
        };
        let mut declarations = Vec::new();
        loop {
            let (name, mut kind) = (self.word()?, kind.clone());
            if self.peek(0).text == "(" {
                return Err(Error::new(&name.span, "a function cannot be defined inside a block"));
            }
            self.array_length(&mut kind)?;
            let value = self.accept("=").then(|| self.assignment()).transpose()?;
            if value.is_some()
                || !qualifiers.iter().any(|it| matches!(*it, "uniform" | "varying" | "in"))
            {
                let slot = self.names.declare(&name, qualifiers.contains(&"const"))?;
                declarations.push(Statement::Declare(slot, kind, value));
            }
            if !self.accept(",") {
                return self.end_statement().map(|()| Statement::Block(declarations));
            }
        }
    }
}
