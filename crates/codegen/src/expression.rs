//! Primitives as text, with only the parentheses that are needed.

use matgraph::program::Primitive;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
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
    pub(crate) fn float(value: f32) -> Self {
        // The shortest text for the largest float lies just above it, where compilers refuse it.
        let text = if value.abs() == f32::MAX {
            format!("{:e}", f64::from(value))
        } else {
            format!("{value:?}")
        };
        Self { text, binding: if value < 0.0 { Binding::Unary } else { Binding::Atom } }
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

    pub(crate) fn primitive(primitive: Primitive, operands: &[Self]) -> Self {
        let call = |function| Self::call(function, operands);
        let (a, b) = (&operands[0], operands.get(1).unwrap_or(&operands[0]));
        let of = |function, operand: &Self| Self::call(function, std::slice::from_ref(operand));
        match primitive {
            Primitive::Add | Primitive::WordAdd => a.plus(b),
            Primitive::Subtract => a.infix("-", b),
            Primitive::Multiply | Primitive::WordMultiply => a.times(b),
            Primitive::Divide => a.infix("/", b),
            Primitive::MultiplyAdd => a.times(b).plus(&operands[2]),
            Primitive::Negate => {
                Self { text: format!("-{}", a.at_least(Binding::Atom)), binding: Binding::Unary }
            }
            Primitive::Mix => call("mix"),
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
            Primitive::IfLess => {
                let condition = Self::atom(format!(
                    "{} < {}",
                    a.at_least(Binding::Sum),
                    b.at_least(Binding::Sum)
                ));
                Self::call("select", &[operands[3].clone(), operands[2].clone(), condition])
            }
            Primitive::FlipSign => {
                let sign = b.infix("&", &Self::word(1 << 31));
                of("bitcast<f32>", &of("bitcast<u32>", &of_float(a)).infix("^", &sign))
            }
            Primitive::ToWord => of("u32", &of("i32", a)),
            Primitive::ToFloat => of("f32", &of("i32", a)),
            Primitive::Xor => a.infix("^", b),
            Primitive::ShiftRight(bits) => a.infix(">>", &Self::word(bits.into())),
        }
    }
}

/// A literal has no type of its own until it is given one.
fn of_float(value: &Expression) -> Expression {
    if value.text.parse::<f32>().is_ok() {
        Expression::atom(format!("f32({})", value.text))
    } else {
        value.clone()
    }
}
