//! Primitives as text, with only the parentheses that are needed.

use matgraph::program::Primitive;

use crate::Language;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Conditional,
    /// WGSL lets these mix with no other operator.
    Bitwise,
    Sum,
    Product,
    Unary,
    Atom,
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) text: String,
    binding: Binding,
}

impl Expression {
    /// A name or a call.
    pub(crate) fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: Binding::Atom }
    }

    /// The shortest text that reads back as the same float.
    pub(crate) fn float(language: Language, value: f32) -> Self {
        // The shortest text for the largest float lies just above it, where compilers refuse it.
        let digits = if value.abs() == f32::MAX {
            format!("{:e}", f64::from(value))
        } else {
            format!("{value:?}")
        };
        let text = match language {
            // Godot prints each literal again with few decimals, which turns a tiny one into 0.
            Language::Godot if digits.contains('e') => {
                return Self::word(value.to_bits()).bits_as_float(language);
            }
            Language::Wgsl | Language::Glsl | Language::GlslEs | Language::Godot => digits,
            Language::Hlsl | Language::Msl => digits + "f",
        };
        Self {
            text,
            binding: if value.is_sign_negative() { Binding::Unary } else { Binding::Atom },
        }
    }

    /// A float or a vector made of `parts`.
    pub(crate) fn vector(language: Language, parts: &[Self]) -> Self {
        match parts {
            [only] => only.clone(),
            _ => Self::call(language.float_type(parts.len()), parts),
        }
    }

    /// A constant float or vector.
    pub(crate) fn floats(language: Language, parts: &[f32]) -> Self {
        let parts: Vec<_> = parts.iter().map(|&part| Self::float(language, part)).collect();
        Self::vector(language, &parts)
    }

    pub(crate) fn word(value: u32) -> Self {
        Self::atom(if value < 1024 { format!("{value}u") } else { format!("{value:#x}u") })
    }

    pub(crate) fn call(function: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<&str> =
            arguments.iter().map(|argument| argument.text.as_str()).collect();
        Self::atom(format!("{function}({})", arguments.join(", ")))
    }

    /// The text, in parentheses unless it binds at least this tightly.
    fn at_least(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    fn infix(&self, operator: &str, other: &Self) -> Self {
        let (binding, left, right) = match operator {
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "*" | "/" => (Binding::Product, Binding::Product, Binding::Unary),
            _ => (Binding::Bitwise, Binding::Unary, Binding::Unary),
        };
        Self {
            text: format!("{} {operator} {}", self.at_least(left), other.at_least(right)),
            binding,
        }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        match other.text.strip_prefix('-').filter(|_| other.binding == Binding::Unary) {
            Some(positive) => self.infix("-", &Self::atom(positive)),
            None => self.infix("+", other),
        }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        self.infix("*", other)
    }

    /// The argument of a function or a conversion.
    fn inside(&self, function: &str) -> Self {
        Self::call(function, std::slice::from_ref(self))
    }

    /// A float's bits as a word.
    pub(crate) fn bits(&self, language: Language) -> Self {
        match language {
            // A literal has no type of its own until it is given one.
            Language::Wgsl if self.text.parse::<f32>().is_ok() => {
                self.inside("f32").inside("bitcast<u32>")
            }
            Language::Wgsl => self.inside("bitcast<u32>"),
            Language::Glsl | Language::GlslEs | Language::Godot => self.inside("floatBitsToUint"),
            Language::Hlsl => self.inside("asuint"),
            Language::Msl => self.inside("as_type<uint>"),
        }
    }

    pub(crate) fn bits_as_float(&self, language: Language) -> Self {
        self.inside(match language {
            Language::Wgsl => "bitcast<f32>",
            Language::Glsl | Language::GlslEs | Language::Godot => "uintBitsToFloat",
            Language::Hlsl => "asfloat",
            Language::Msl => "as_type<float>",
        })
    }

    /// The condition that this is less than `other`.
    pub(crate) fn less(&self, other: &Self) -> String {
        format!("{} < {}", self.at_least(Binding::Sum), other.at_least(Binding::Sum))
    }

    pub(crate) fn choice(
        language: Language,
        condition: &str,
        then: &Self,
        otherwise: &Self,
    ) -> Self {
        if !language.is_like_c() {
            return Self::call("select", &[otherwise.clone(), then.clone(), Self::atom(condition)]);
        }
        let [then, otherwise] = [then, otherwise].map(|branch| branch.at_least(Binding::Sum));
        Self { text: format!("{condition} ? {then} : {otherwise}"), binding: Binding::Conditional }
    }

    /// [`Primitive::IfLess`] with its condition negated and its branches exchanged.
    pub(crate) fn unless_less(language: Language, operands: &[Self]) -> Self {
        let condition = format!("!({})", operands[0].less(&operands[1]));
        Self::choice(language, &condition, &operands[3], &operands[2])
    }

    pub(crate) fn primitive(language: Language, primitive: Primitive, operands: &[Self]) -> Self {
        let call = |function| Self::call(function, operands);
        let (a, b) = (&operands[0], operands.get(1).unwrap_or(&operands[0]));
        match primitive {
            Primitive::Add | Primitive::WordAdd => a.plus(b),
            Primitive::Subtract => a.infix("-", b),
            Primitive::Multiply | Primitive::WordMultiply => a.times(b),
            Primitive::Divide => a.infix("/", b),
            Primitive::MultiplyAdd => a.times(b).plus(&operands[2]),
            Primitive::Negate => {
                Self { text: format!("-{}", a.at_least(Binding::Atom)), binding: Binding::Unary }
            }
            Primitive::Mix => match language {
                Language::Wgsl | Language::Glsl | Language::GlslEs | Language::Godot => call("mix"),
                Language::Hlsl => call("lerp"),
                // Metal leaves its `mix` undefined beyond 0..1.
                Language::Msl => a.plus(&b.infix("-", a).times(&operands[2])),
            },
            Primitive::Abs => call("abs"),
            Primitive::Min => call("min"),
            Primitive::Max => call("max"),
            Primitive::Clamp => call("clamp"),
            Primitive::Floor => call("floor"),
            Primitive::Sqrt => call("sqrt"),
            Primitive::Sin => call("sin"),
            Primitive::Cos => call("cos"),
            Primitive::Exp2 => call("exp2"),
            Primitive::Log2 => call("log2"),
            Primitive::Atan => call("atan"),
            Primitive::IfLess => Self::choice(language, &a.less(b), &operands[2], &operands[3]),
            Primitive::FlipSign => {
                let sign = b.infix("&", &Self::word(1 << 31));
                a.bits(language).infix("^", &sign).bits_as_float(language)
            }
            Primitive::ToWord => {
                a.inside(language.integer_type()).inside(language.scalar_type(true))
            }
            Primitive::ToFloat => a.inside(language.integer_type()).inside(language.float_type(1)),
            Primitive::Xor => a.infix("^", b),
            Primitive::ShiftRight(bits) => a.infix(">>", &Self::word(bits.into())),
        }
    }
}
