//! The functions that a shader calls.

use matgraph::pipeline::Buffer;
use matgraph::program::{Function, Kernel, Primitive, Read, Source, Spline};

use crate::expression::Expression;
use crate::names::Locals;
use crate::printer::{Printer, Shader};
use crate::texels::Texels;
use crate::{Language, Prefix};

/// The type of the atlas in Metal.
pub(crate) const METAL_TEXTURE: &str = "texture2d<float>";

/// The body of sin(angle + quarters × π/2), to about 2e-7. WGSL lets `sin` be wrong by 2⁻¹¹, and some
/// browsers' is, which shows in a normal. π is taken off in two parts, the first exactly, and the rest is
/// Taylor's series.
const SINE: &str = "    let half_turns = round(angle * 0.31830987 + quarters * 0.5);
    let taken = half_turns - quarters * 0.5;
    let x = clamp((angle - taken * 3.140625) - taken * 9.676536e-4, -1.5708, 1.5708);
    let s = x * x;
    let series = 1.0 + s * (-0.16666667 + s * (8.333334e-3 + s * (-1.984127e-4 + s * (2.7557319e-6 - s * 2.5052108e-8))));
    return clamp(x * series, -1.0, 1.0) * (1.0 - 4.0 * fract(half_turns * 0.5));
";

/// Each function is written on first use, after those that it calls itself.
pub(crate) struct Functions<'a> {
    pub(crate) language: Language,
    pub(crate) prefix: &'a Prefix,
    /// What each function starts naming its values from.
    pub(crate) locals: Locals,
    /// Whether kernels may branch around work that they seldom need.
    pub(crate) takes_shortcuts: bool,
    /// Whether sines come from [`SINE`], which is WGSL.
    pub(crate) has_own_sine: bool,
    /// Those of the program that is being printed.
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) texels: Texels,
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
            has_own_sine: false,
            buffers: Vec::new(),
            texels: Texels::Arrays(Vec::new()),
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

    /// The name of the atlas, if there is one.
    pub(crate) fn texture(&self) -> Option<String> {
        matches!(self.texels, Texels::Atlas(_)).then(|| format!("{}buffers", self.prefix))
    }

    /// The same, if it is passed from function to function, as a last argument of [`METAL_TEXTURE`].
    pub(crate) fn texture_argument(&self) -> Option<String> {
        self.texture().filter(|_| self.language == Language::Msl)
    }

    /// The function that gives one texel of a buffer.
    fn texel(&mut self, name: &str, buffer: &Buffer) -> String {
        let (mut locals, float) = (self.locals.clone(), self.language.float_type(1));
        let ([x, y, bytes], texture) =
            (["x", "y", "bytes"].map(|name| locals.next(name)), self.texture().unwrap_or_default());
        let body = self.texels.fetch(self.language, buffer, [&x, &y, &bytes, &texture]);
        let arguments = [(&*x, float), (&*y, float), (&*texture, METAL_TEXTURE)];
        self.language.function(
            name,
            &arguments[..2 + self.texture_argument().iter().len()],
            float,
            &body,
        )
    }

    /// A function with a traced body. `texture` is the [argument](Self::texture_argument) that it needs.
    fn traced(&mut self, name: &str, mut function: Function, texture: Option<String>) -> String {
        let (language, mut locals) = (self.language, self.locals.clone());
        function.shortcut.take_if(|_| !self.takes_shortcuts);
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
            let mut printer = Printer::new(code, self, &argument, &|_| "t").with_locals(locals);
            let (body, results) = printer.whole(results, depth);
            (body, Expression::vector(language, &results).text, printer.into_locals())
        };
        let body = if let Some((code, results)) = &function.shortcut {
            let found = locals.next("found");
            let (quick, first, locals) = print(code, results, 1, locals);
            let (full, second, _) = print(&function.code, &function.results, 2, locals);
            let (declaration, unsettled) = (
                language.variable(&found, kind, &first),
                Expression::float(language, Function::UNSETTLED),
            );
            let test = language.conditional(&format!("{found}.x >= {}", unsettled.text));
            format!(
                "{quick}    {declaration}\n    {test}\n{full}        {found} = {second};\n    }}\n    return {found};\n"
            )
        } else {
            let (body, result, _) = print(&function.code, &function.results, 1, locals);
            format!("{body}    return {result};\n")
        };
        let mut arguments: Vec<_> = (function.arguments.iter())
            .map(|(name, is_word)| (name.as_str(), language.scalar_type(*is_word)))
            .collect();
        arguments.extend(texture.iter().map(|name| (name.as_str(), METAL_TEXTURE)));
        language.function(name, &arguments, kind, &body)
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

    fn primitive(&mut self, primitive: Primitive, operands: &[Expression]) -> Expression {
        let language = self.language;
        if !self.has_own_sine || !matches!(primitive, Primitive::Sin | Primitive::Cos) {
            return Expression::primitive(language, primitive, operands);
        }
        let arguments = [("angle", "f32"), ("quarters", "f32")];
        let name =
            self.once("precise_sine", |_, name| language.function(name, &arguments, "f32", SINE));
        let quarters = Expression::float(language, u8::from(primitive == Primitive::Cos).into());
        Expression::call(&name, &[operands[0].clone(), quarters])
    }

    fn kernel(&mut self, kernel: Kernel) -> String {
        self.once(&kernel.name(), |functions, name| functions.traced(name, kernel.body(), None))
    }

    fn read(&mut self, read: Read, position: &[Expression]) -> Expression {
        let (buffer, texture) =
            (self.buffers[usize::from(read.buffer)].clone(), self.texture_argument());
        let shared = Read { buffer: self.texels.number(&buffer) as u16, ..read };
        let name = self.once(&shared.name(), |functions, name| match read.spline {
            Spline::Texel => functions.texel(name, &buffer),
            _ => functions.traced(name, read.body(buffer.size()), texture.clone()),
        });
        let arguments: Vec<_> =
            position.iter().cloned().chain(texture.map(Expression::atom)).collect();
        Expression::call(&name, &arguments)
    }
}
