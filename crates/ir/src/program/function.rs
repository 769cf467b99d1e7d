//! A kernel or a read as code of its own, for back ends that keep it as a function.

use crate::build::{Traced, Tracer};
use crate::code::{Code, Edge, Op, Read, Source, Spline, Value};
use crate::noise::{self, Interpolation, Kernel, Part};
use crate::number::Number;

/// The body of a [`Kernel`] or of a [`Read`].
pub struct Function {
    /// Each argument's name, and whether it is a word. The code reads [`Source::Argument`]s.
    pub arguments: Vec<(String, bool)>,
    /// The instructions. They may call other kernels.
    pub code: Code,
    /// What the function returns.
    pub results: Vec<Value>,
    /// Quicker code for the same results. It serves unless its first result is [`Self::UNSETTLED`].
    pub shortcut: Option<(Code, Vec<Value>)>,
}

impl Function {
    /// See [`Self::shortcut`]. Any other first result is less.
    pub const UNSETTLED: f32 = noise::UNSETTLED;
}

impl Kernel {
    /// Traces the kernel's definition.
    pub fn body(self) -> Function {
        let slots = self.slots();
        let trace = |part| {
            let tracer = Tracer::default();
            let operands: Vec<Value> = (slots.iter().enumerate())
                .map(|(index, slot)| {
                    tracer.source(Source::Argument(index as u8, slot.is_word())).value
                })
                .collect();
            // A few corners share their wrapping and keys when written out; many read better as calls.
            let many = matches!(self.function, noise::Function::Value(_, Interpolation::Spline(_)));
            let results = tracer.trace_part(self, &operands, !many, part);
            tracer.into_code().pruned(&results[..self.result_count()])
        };
        let (code, results) = trace(Part::Whole);
        let shortcut =
            matches!(self.function, noise::Function::Voronoi(..)).then(|| trace(Part::Shortcut));
        let arguments = slots.iter().map(|slot| (slot.name().to_owned(), slot.is_word())).collect();
        Function { arguments, code, results, shortcut }
    }
}

impl Read {
    /// Traces the read, for a buffer of this size, as reads of single [texels](Spline::Texel).
    pub fn body(self, size: [usize; 2]) -> Function {
        let tracer = Tracer::default();
        let position = [0, 1].map(|axis| tracer.source(Source::Argument(axis, false)));
        let single = Self { spline: Spline::Texel, edge: Edge::Clamp, orders: [0; 2], ..self };
        let result = self.at(position, |cell, step| {
            let place = [0, 1]
                .map(|axis| within(cell[axis] + f32::from(step[axis]), size[axis], self.edge));
            tracer.push(Op::Read(single), &place)
        });
        let result = result.value;
        let (code, results) = tracer.into_code().pruned(&[result]);
        let arguments = ["x", "y"].map(|name| (name.to_owned(), false)).into();
        Function { arguments, code, results, shortcut: None }
    }
}

/// [`Edge::texel`], in floats.
fn within(index: Traced, count: usize, edge: Edge) -> Traced {
    let count = count as f32;
    let index = match edge {
        // The half keeps a quotient that should be whole from rounding down.
        Edge::Repeat => index - ((index + 0.5) * (1.0 / count)).floor() * count,
        Edge::Clamp => index,
    };
    index.between(0.0, count - 1.0)
}
