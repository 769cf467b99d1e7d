//! The functions that a shader calls.

use matgraph::program::{Function, Kernel, Source};

use crate::expression::Expression;
use crate::names::Locals;
use crate::printer::{Printer, Shader};
use crate::{Language, Prefix};

/// Each function is written on first use, after those that it calls itself.
pub(crate) struct Functions<'a> {
    pub(crate) language: Language,
    pub(crate) prefix: &'a Prefix,
    /// What each function starts naming its values from.
    pub(crate) locals: Locals,
    /// Whether kernels may branch around work that they seldom need.
    pub(crate) takes_shortcuts: bool,
    written: Vec<String>,
    pub(crate) text: String,
}

impl<'a> Functions<'a> {
    pub(crate) fn new(language: Language, prefix: &'a Prefix) -> Self {
        Self {
            language,
            prefix,
            locals: Locals::default(),
            takes_shortcuts: true,
            written: Vec::new(),
            text: String::new(),
        }
    }

    /// The function's full name. `write` is given that name, and only the first time.
    fn once(&mut self, name: &str, write: impl FnOnce(&mut Self, &str) -> String) -> String {
        let name = format!("{}{name}", self.prefix);
        if !self.written.contains(&name) {
            self.written.push(name.clone());
            let function = write(self, &name);
            self.text += &function;
        }
        name
    }

    /// The name of the function that turns an overflowed result into 0.
    pub(crate) fn finite(&mut self) -> String {
        let language = self.language;
        self.once("finite_or_zero", |_, name| {
            let (value, float) = (Expression::atom("value"), language.float_type(1));
            // A compiler may assume that no float is NaN, so the test is on the bits.
            let test = format!("({} & 0x7f800000u) == 0x7f800000u", value.bits(language).text);
            let result =
                Expression::choice(language, &test, &Expression::float(language, 0.0), &value);
            language.function(
                name,
                &[("value", float)],
                float,
                &format!("    return {};\n", result.text),
            )
        })
    }
}

impl Shader for Functions<'_> {
    fn language(&self) -> Language {
        self.language
    }

    fn kernel(&mut self, kernel: Kernel) -> String {
        self.once(&kernel.name(), |functions, name| {
            let (language, mut locals) = (functions.language, functions.locals.clone());
            let mut function = kernel.body();
            function.shortcut.take_if(|_| !functions.takes_shortcuts);
            // Godot lets nothing share a uniform's name, and `seed` or `jitter` may be one.
            if language == Language::Godot {
                function.arguments.iter_mut().for_each(|(name, _)| *name = locals.next(name));
            }
            let argument = |source| match source {
                Source::Argument(index, _) => function.arguments[usize::from(index)].0.clone(),
                _ => unreachable!("a kernel has only its arguments"),
            };
            let kind = language.float_type(function.results.len());
            let mut print = |code, results, depth, locals| {
                let mut printer = Printer::new(code, functions, &argument, &|_| "t").with_locals(locals);
                let (body, results) = printer.whole(results, depth);
                (body, Expression::vector(language, &results).text, printer.into_locals())
            };
            let body = if let Some((code, results)) = &function.shortcut {
                let found = locals.next("found");
                let (quick, first, locals) = print(code, results, 1, locals);
                let (full, second, _) = print(&function.code, &function.results, 2, locals);
                let (declaration, unsettled) = (language.variable(&found, kind, &first), Expression::float(language, Function::UNSETTLED));
                let test = language.conditional(&format!("{found}.x >= {}", unsettled.text));
                format!("{quick}    {declaration}\n    {test}\n{full}        {found} = {second};\n    }}\n    return {found};\n")
            } else {
                let (body, result, _) = print(&function.code, &function.results, 1, locals);
                format!("{body}    return {result};\n")
            };
            let arguments: Vec<_> = (function.arguments.iter())
                .map(|(name, is_word)| (name.as_str(), language.scalar_type(*is_word)))
                .collect();
            language.function(name, &arguments, kind, &body)
        })
    }
}
