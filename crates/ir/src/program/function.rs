//! A kernel as code of its own, for back ends that keep it as a function.

use crate::build::Tracer;
use crate::code::{Code, Source, Value};
use crate::noise::{self, Interpolation, Kernel};

/// The body of a [`Kernel`].
pub struct Function {
    /// Each argument's name, and whether it is a word. The code reads [`Source::Argument`]s.
    pub arguments: Vec<(String, bool)>,
    /// The instructions. They may call other kernels.
    pub code: Code,
    /// What the function returns.
    pub results: Vec<Value>,
}

impl Kernel {
    /// Traces the kernel's definition.
    pub fn body(self) -> Function {
        let tracer = Tracer::default();
        let slots = self.slots();
        let operands: Vec<Value> = (slots.iter().enumerate())
            .map(|(index, slot)| tracer.source(Source::Argument(index as u8, slot.is_word())).value)
            .collect();
        // A few corners share their wrapping and keys when written out; many read better as calls.
        let many = matches!(self.function, noise::Function::Value(_, Interpolation::Spline(_)));
        let results = tracer.trace(self, &operands, !many);
        let (code, results) = tracer.into_code().pruned(&results[..self.result_count()]);
        let arguments = slots.iter().map(|slot| (slot.name().to_owned(), slot.is_word())).collect();
        Function { arguments, code, results }
    }
}
