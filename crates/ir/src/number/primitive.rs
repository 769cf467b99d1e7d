//! The primitives as data, and the table that turns each into a call on a [`Number`].

use super::Number;

/// An operation that every back end implements.
///
/// A value is 32 bits, read as a float or as a *word*: an unsigned integer that wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `a + b`
    Add,
    /// `a − b`
    Subtract,
    /// `a × b`
    Multiply,
    /// `a / b`, unguarded.
    Divide,
    /// `a × b + c`, rounded once or twice.
    MultiplyAdd,
    /// `a + (b − a) × c`
    Mix,
    /// `−a`
    Negate,
    /// `|a|`
    Abs,
    /// The smaller of `a` and `b`.
    Min,
    /// The larger of `a` and `b`.
    Max,
    /// `min(max(a, b), c)`
    Clamp,
    /// `a` rounded down.
    Floor,
    /// `√a`, unguarded.
    Sqrt,
    /// The sine of `a` radians.
    Sin,
    /// The cosine of `a` radians.
    Cos,
    /// `2ᵃ`
    Exp2,
    /// `log₂ a`, for a positive `a`.
    Log2,
    /// The arctangent of `a`, for `a` in −1..1.
    Atan,
    /// `c` if `a < b`, else `d`. Those two may be floats or words.
    IfLess,
    /// The float `a`, negated if the top bit of the word `b` is set.
    FlipSign,
    /// The float `a` as a signed whole number, rounded toward zero.
    ToWord,
    /// The word `a`, read as signed, as a float.
    ToFloat,
    /// The sum of two words.
    WordAdd,
    /// The product of two words.
    WordMultiply,
    /// The exclusive or of two words.
    Xor,
    /// The word `a` shifted right by a number of bits.
    ShiftRight(u8),
}

/// Receives a primitive as a function of its own type, so that each compiles apart.
pub trait WithPrimitive<N> {
    /// What comes of it.
    type Output;
    /// The one primitive that it is ever given, if there is one. No other is then compiled.
    const ONLY: Option<Primitive> = None;
    /// `function` uses its first `ARITY` operands.
    fn with<const ARITY: usize>(self, function: impl Fn([N; 4]) -> N) -> Self::Output;
}

impl<N> WithPrimitive<N> for [N; 4] {
    type Output = N;
    #[inline(always)]
    fn with<const ARITY: usize>(self, function: impl Fn([N; 4]) -> N) -> N {
        function(self)
    }
}

impl Primitive {
    /// Applies the primitive to four operands, of which it uses as many as it takes, or hands it to
    /// any other [`WithPrimitive`].
    #[inline(always)]
    #[allow(unused_variables, reason = "a pattern is also used as a test")]
    pub fn apply<N: Number, W: WithPrimitive<N>>(self, user: W) -> W::Output {
        macro_rules! table {
            ($($name:pat => |$($operand:ident),*| $body:expr,)*) => {
                match self {$(
                    $name if const { W::ONLY.is_none() || matches!(W::ONLY, Some($name)) } => {
                        user.with::<{ [$(stringify!($operand)),*].len() }>(
                            #[inline(always)]
                            |[$($operand,)* ..]| $body,
                        )
                    }
                )* _ => unreachable!("a user that names its primitive gets no other") }
            };
        }
        table! {
            Self::Add => |a, b| a + b,
            Self::Subtract => |a, b| a - b,
            Self::Multiply => |a, b| a * b,
            Self::Divide => |a, b| a / b,
            Self::MultiplyAdd => |a, b, c| a.mul_add(b, c),
            Self::Mix => |a, b, c| a.mix(b, c),
            Self::Negate => |a| -a,
            Self::Abs => |a| a.abs(),
            Self::Min => |a, b| a.min(b),
            Self::Max => |a, b| a.max(b),
            Self::Clamp => |a, b, c| a.clamp(b, c),
            Self::Floor => |a| a.floor(),
            Self::Sqrt => |a| a.sqrt(),
            Self::Sin => |a| a.sin(),
            Self::Cos => |a| a.cos(),
            Self::Exp2 => |a| a.exp2(),
            Self::Log2 => |a| a.log2(),
            Self::Atan => |a| a.atan(),
            Self::IfLess => |a, b, c, d| a.if_less(b, c, d),
            Self::FlipSign => |a, b| a.flip_sign(b),
            Self::ToWord => |a| a.to_word(),
            Self::ToFloat => |a| a.to_float(),
            Self::WordAdd => |a, b| a.word_add(b),
            Self::WordMultiply => |a, b| a.word_multiply(b),
            Self::Xor => |a, b| a.xor(b),
            Self::ShiftRight(bits) => |a| a.shift_right(bits),
        }
    }

    /// Its name in lower case with underscores.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars().take_while(|&letter| letter != '(') {
            name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// Whether its first two operands can change places.
    pub const fn commutes(self) -> bool {
        use Primitive::*;
        matches!(self, Add | Multiply | MultiplyAdd | WordAdd | WordMultiply | Xor)
    }

    /// Whether the result is always a word.
    pub fn makes_word(self) -> bool {
        use Primitive::*;
        matches!(self, ToWord | WordAdd | WordMultiply | Xor | ShiftRight(_))
    }

    /// [`Self::apply`] for operands that come one at a time.
    pub fn apply_each<N: Number>(self, mut operands: impl Iterator<Item = N>) -> N {
        let mut padded = [operands.next().expect("a primitive has operands"); 4];
        padded[1..].iter_mut().zip(operands).for_each(|(slot, operand)| *slot = operand);
        self.apply(padded)
    }
}
