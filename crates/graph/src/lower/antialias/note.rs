//! What nodes know about a value's mean over a pixel.
//!
//! A note is an instruction, [`Mark::Note`], whose first operand is the exact value and whose other
//! operands are the note's fields. Arithmetic on it uses the exact value, and a finished program
//! has no notes.

use matgraph_ir::build::Traced;
use matgraph_ir::code::{Mark, Op};

/// A note on an exact value.
#[derive(Clone, Copy)]
pub(super) enum Note<'a> {
    /// It is a node's seed.
    Seed,
    /// It has one edge, where `distance` is zero, and differs from `mean` only within a band
    /// `width` across.
    Edge { mean: Traced<'a>, distance: Traced<'a>, width: Traced<'a> },
    /// It has edges at many levels of the values `across`.
    Edges { mean: Traced<'a>, across: [Traced<'a>; 3] },
    /// Its mean is `mix(mean, exact, kept)`. `seed` is a constant if it is not random.
    Fade { mean: Traced<'a>, kept: Traced<'a>, seed: Traced<'a>, is_regular: bool },
    /// It is read from the buffer that the word `buffer` names, and has this `mean`.
    Prefiltered { mean: Traced<'a>, buffer: Traced<'a> },
    /// It is the derivative of `value` by `variable`.
    Derivative { value: Traced<'a>, variable: Traced<'a> },
    /// It equals this, to within rounding.
    Equals(Traced<'a>),
    /// It equals `sum` all over any pixel in which `others` is zero.
    Alone { others: Traced<'a>, sum: Traced<'a> },
    /// It lies within plus or minus this, which is the same for all samples.
    Within(Traced<'a>),
    /// It is a part of the unit vector along (`x`, `y`, 1).
    Normal { axis: usize, x: Traced<'a>, y: Traced<'a> },
}

impl<'a> Note<'a> {
    /// `exact` with this note.
    pub(super) fn attach_to(self, exact: Traced<'a>) -> Traced<'a> {
        let (number, fields): (u8, &[Traced]) = match self {
            Self::Seed => (0, &[]),
            Self::Edge { mean, distance, width } => (1, &[mean, distance, width]),
            Self::Edges { mean, across: [x, y, z] } => (2, &[mean, x, y, z]),
            Self::Fade { mean, kept, seed, is_regular } => {
                (3 + u8::from(is_regular), &[mean, kept, seed])
            }
            Self::Derivative { value, variable } => (5, &[value, variable]),
            Self::Equals(other) => (6, &[other]),
            Self::Alone { others, sum } => (7, &[others, sum]),
            Self::Within(reach) => (8, &[reach]),
            Self::Normal { axis, x, y } => (9 + axis as u8, &[x, y]),
            Self::Prefiltered { mean, buffer } => (12, &[mean, buffer]),
        };
        exact.tracer.push(Op::Mark(Mark::Note(number)), &[&[exact], fields].concat())
    }

    /// The note that `value`'s own instruction is, if it is one.
    pub(super) fn on(value: Traced<'a>) -> Option<Self> {
        let (Op::Mark(Mark::Note(number)), operands) = instruction(value) else { return None };
        Some(match (number, &operands[1..]) {
            (0, []) => Self::Seed,
            (1, &[mean, distance, width]) => Self::Edge { mean, distance, width },
            (2, &[mean, x, y, z]) => Self::Edges { mean, across: [x, y, z] },
            (3 | 4, &[mean, kept, seed]) => {
                Self::Fade { mean, kept, seed, is_regular: number == 4 }
            }
            (5, &[value, variable]) => Self::Derivative { value, variable },
            (6, &[other]) => Self::Equals(other),
            (7, &[others, sum]) => Self::Alone { others, sum },
            (8, &[reach]) => Self::Within(reach),
            (9..=11, &[x, y]) => Self::Normal { axis: usize::from(number - 9), x, y },
            (12, &[mean, buffer]) => Self::Prefiltered { mean, buffer },
            _ => unreachable!("`attach_to` wrote the note"),
        })
    }
}

/// The operation that makes `value`, and its operands.
pub(super) fn instruction(value: Traced<'_>) -> (Op, Vec<Traced<'_>>) {
    let instruction = value.instruction();
    (instruction.op, instruction.operands.iter().map(|&it| value.tracer.traced(it)).collect())
}

/// `value` without the marks around it, down to the first for which `stop` holds.
pub(super) fn unmarked<'a>(mut value: Traced<'a>, stop: impl Fn(Traced<'a>) -> bool) -> Traced<'a> {
    while let (Op::Mark(_), operands) = instruction(value)
        && !stop(value)
    {
        value = operands[0];
    }
    value
}

/// The x and y of [`Note::Normal`], if `parts` are the three parts of one normal.
pub(super) fn slopes_of_normal<'a>(parts: &[Traced<'a>]) -> Option<[Traced<'a>; 2]> {
    let slopes = |index: usize| match Note::on(unmarked(parts[index], |it| Note::on(it).is_some()))
    {
        Some(Note::Normal { axis, x, y }) if axis == index => Some([x, y]),
        _ => None,
    };
    // Where a slope is always zero, so is that part, and a constant has no note.
    let z = (parts.len() == 3).then(|| slopes(2))??;
    let agrees = |index: usize| match slopes(index) {
        Some(slopes) => slopes == z,
        None => parts[index].known() == Some(0.0) && z[index].known() == Some(0.0),
    };
    (agrees(0) && agrees(1)).then_some(z)
}
