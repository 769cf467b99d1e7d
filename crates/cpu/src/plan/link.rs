//! The instruction set of a chain.
//!
//! A chain runs on one grain at a time. Its latest result stays in the CPU's vector registers, the
//! *accumulator*, and results that it needs again wait in *slots*, which stay in the first-level cache.

use std::array::from_fn;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use matgraph_ir::code::Value;
use matgraph_ir::number::Primitive;
use rustc_hash::FxBuildHasher;

/// One instruction of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The place of its action in [`ACTIONS`].
    pub(crate) code: u8,
    /// The slot to load into the accumulator first, or 0 for none.
    pub(crate) load: u8,
    /// The slot to save the accumulator in afterwards, or 0 for none.
    pub(crate) save: u8,
    /// The bits that a shift moves by, the place of a function in [`FUNCTIONS`], or one more than the
    /// channel that a store is for.
    pub(crate) detail: u8,
    /// Those besides the accumulator, of each primitive in turn: slots, or offsets in the buffer.
    pub(crate) operands: [u32; 6],
    /// The instruction that a profile charges it to.
    pub(crate) label: Value,
}

/// What a link does to the accumulator.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// Fills it from the buffer.
    Load(Shape),
    /// Writes it to the buffer.
    Store(Shape),
    /// Applies one of [`FUNCTIONS`].
    Function,
    /// Applies up to four primitives in turn.
    Apply([Option<Form>; 4]),
}

/// A primitive, and where its operands come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub(crate) primitive: Primitive,
    /// How many it has besides the accumulator.
    pub(crate) others: usize,
    /// Which of them all the accumulator is.
    pub(crate) place: usize,
    /// A bit for each of the others that is a scalar, rather than a slot.
    pub(crate) scalars: usize,
}

impl Form {
    /// From a letter for each operand: `a` for the accumulator, `s` for a scalar and `v` for a slot.
    const fn new(primitive: Primitive, operands: &str) -> Self {
        let mut form = Self { primitive, others: 0, place: 0, scalars: 0 };
        let mut letters = operands.as_bytes();
        while let [letter, rest @ ..] = letters {
            if *letter == b'a' {
                form.place = form.others;
            } else {
                form.scalars |= ((*letter == b's') as usize) << form.others;
                form.others += 1;
            }
            letters = rest;
        }
        form
    }
}

/// How a grain lies in the buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// Its lanes follow each other.
    Flat,
    /// A piece of each row of a block.
    Block,
    /// One such piece, which serves all the rows.
    Columns,
    /// One float for each row.
    Rows,
}

/// A function of one operand that is too long to run within the accumulator.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Sine,
    Cosine,
    /// The sine of an angle that is known to be within a quarter turn, as a wave's is.
    NearSine,
    /// Likewise.
    NearCosine,
    Exp2,
    Log2,
    Atan,
}

pub(crate) const FUNCTIONS: [Function; 7] = {
    use Function::*;
    [Sine, Cosine, NearSine, NearCosine, Exp2, Log2, Atan]
};

/// All other primitives, each with its number of operands.
const PRIMITIVES: [(Primitive, usize); 21] = {
    use Primitive::*;
    [
        (Negate, 1),
        (Abs, 1),
        (Floor, 1),
        (Sqrt, 1),
        (ToWord, 1),
        (ToFloat, 1),
        (ShiftRight(0), 1),
        (Add, 2),
        (Subtract, 2),
        (Multiply, 2),
        (Divide, 2),
        (Min, 2),
        (Max, 2),
        (FlipSign, 2),
        (WordAdd, 2),
        (WordMultiply, 2),
        (Xor, 2),
        (MultiplyAdd, 3),
        (Mix, 3),
        (Clamp, 3),
        (IfLess, 4),
    ]
};

/// The runs of primitives that are one action, in [`Form::new`]'s letters. They are among those that
/// save the most links over the examples.
const RUNS: [&[(Primitive, &str)]; 28] = {
    use Primitive::*;
    [
        // A segment of a ramp, a level or a mask, and what is made of it.
        &[(Subtract, "as"), (Multiply, "as"), (Clamp, "ass")],
        &[(Subtract, "as"), (Multiply, "as"), (Clamp, "ass"), (Mix, "ssa")],
        &[(Subtract, "as"), (Multiply, "as"), (Clamp, "ass"), (MultiplyAdd, "ass")],
        &[(Subtract, "as"), (Subtract, "as"), (Multiply, "as")],
        &[(Subtract, "as"), (Multiply, "as")],
        &[(Multiply, "as"), (Clamp, "ass")],
        &[(Multiply, "as"), (Min, "as")],
        &[(MultiplyAdd, "ass"), (Clamp, "ass")],
        &[(Clamp, "ass"), (Mix, "ssa")],
        &[(Clamp, "ass"), (Multiply, "as")],
        // The slope of a clamp, and of a root.
        &[(IfLess, "vssa"), (IfLess, "vsas")],
        &[(IfLess, "asss"), (IfLess, "vsas")],
        &[(Divide, "sa"), (IfLess, "svas"), (Multiply, "av")],
        // Polynomials, and sums of products.
        &[(MultiplyAdd, "ass"), (MultiplyAdd, "avs"), (Multiply, "av")],
        &[(MultiplyAdd, "ass"), (MultiplyAdd, "avs")],
        &[(MultiplyAdd, "ass"), (MultiplyAdd, "vsa")],
        &[(MultiplyAdd, "ass"), (Multiply, "av")],
        &[(MultiplyAdd, "vsa"), (MultiplyAdd, "vsa")],
        &[(MultiplyAdd, "vva"), (MultiplyAdd, "vva")],
        &[(Multiply, "av"), (MultiplyAdd, "vva")],
        &[(Multiply, "av"), (MultiplyAdd, "vsa")],
        &[(Multiply, "av"), (Multiply, "av")],
        &[(Multiply, "av"), (Multiply, "as")],
        &[(Multiply, "as"), (Multiply, "av")],
        &[(Add, "av"), (Mix, "vas")],
        // Lengths, fractions and ridges.
        &[(MultiplyAdd, "vva"), (Sqrt, "a")],
        &[(Floor, "a"), (Subtract, "va")],
        &[(Abs, "a"), (Subtract, "sa")],
    ]
};

/// Every action. Each is compiled apart, so that a link takes one jump and no other decision.
#[allow(clippy::large_const_arrays, reason = "each action is read while compiling")]
pub(crate) const ACTIONS: [Action; 136] = {
    use {Action::*, Shape::*};
    let (mut actions, mut count, mut index) = ([Function; _], 7, 0);
    [actions[1], actions[2], actions[3]] = [Load(Flat), Load(Block), Load(Columns)];
    [actions[4], actions[5], actions[6]] = [Load(Rows), Store(Flat), Store(Block)];
    while index < PRIMITIVES.len() {
        let ((primitive, operands), mut number) = (PRIMITIVES[index], 0);
        let others = operands - 1;
        while number < operands << others {
            let (place, scalars) = (number >> others, number % (1 << others));
            if place != 1 || !primitive.commutes() {
                actions[count] =
                    Apply([Some(Form { primitive, others, place, scalars }), None, None, None]);
                count += 1;
            }
            number += 1;
        }
        index += 1;
    }
    assert!(count + RUNS.len() == actions.len());
    while count < actions.len() {
        let (run, mut forms, mut part) = (RUNS[count + RUNS.len() - actions.len()], [None; 4], 0);
        while part < run.len() {
            forms[part] = Some(Form::new(run[part].0, run[part].1));
            part += 1;
        }
        (actions[count], count) = (Apply(forms), count + 1);
    }
    actions
};

impl Action {
    /// Its place in [`ACTIONS`], if it has one.
    fn code(self) -> Option<u8> {
        // Sorted by hash. A map would stay on the heap, where a C program's leak checker reports it.
        static CODES: LazyLock<[(u64, u8); ACTIONS.len()]> = LazyLock::new(|| {
            let mut codes = from_fn(|code| (FxBuildHasher.hash_one(ACTIONS[code]), code as u8));
            codes.sort_unstable();
            codes
        });
        let hash = FxBuildHasher.hash_one(self);
        let candidates = CODES[CODES.partition_point(|entry| entry.0 < hash)..].iter();
        let mut codes = candidates.take_while(|entry| entry.0 == hash).map(|entry| entry.1);
        codes.find(|&code| ACTIONS[usize::from(code)] == self)
    }
}

impl Link {
    pub(super) fn new(action: Action, [a, b, c]: [u32; 3], label: Value) -> Self {
        let code = action.code().expect("all single actions are listed");
        Self { code, load: 0, save: 0, detail: 0, operands: [a, b, c, 0, 0, 0], label }
    }

    /// One link that does all that `links` do, if there is such an action.
    pub(super) fn joined(links: &[Self]) -> Option<Self> {
        if links.windows(2).any(|pair| pair[0].save != 0 || pair[1].load != 0) {
            return None;
        }
        let (mut forms, mut operands, mut count) = ([None; 4], [0; 6], 0);
        for (link, joined) in links.iter().zip(&mut forms) {
            let Action::Apply([Some(form), ..]) = ACTIONS[usize::from(link.code)] else {
                return None;
            };
            operands
                .get_mut(count..count + form.others)?
                .copy_from_slice(&link.operands[..form.others]);
            (*joined, count) = (Some(form), count + form.others);
        }
        Some(Self {
            code: Action::Apply(forms).code()?,
            save: links.last()?.save,
            operands,
            ..links[0]
        })
    }
}
