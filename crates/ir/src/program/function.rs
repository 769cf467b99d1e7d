//! A kernel as code of its own, for back ends that keep it as a function.

use crate::build::Tracer;
use crate::code::{Code, Source, Value};
use crate::noise::{self, Interpolation, Kernel, Part};

/// The body of a [`Kernel`].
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
