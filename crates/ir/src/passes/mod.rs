//! The compiler's passes, and the one driver that runs them.
//!
//! [`Stage::passes`] says which run for each back end. Every pass copies the code into a fresh
//! builder, which drops what is dead, and shares and folds what has become equal or constant.

mod fuse;
mod rewrite;
mod separate;
mod substitute;
mod terms;
mod unroll;

pub use terms::MOST_ROWS;

use crate::code::{Code, Value};

/// A form that some back end wants a program in. All but the first start from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// What a [`Program`](crate::program::Program) holds, made from the code that was traced.
    Program,
    /// An exported shader, which has this seed built in.
    Export(u32),
    /// Straight-line code, for bounds and for shaders without loops.
    Unrolled,
    /// A compute shader that walks down a grid.
    GpuGrid,
    /// The interpreter, at scattered points.
    CpuPoints,
    /// The interpreter, on a grid.
    CpuGrid,
}

/// One rewrite. None changes a value by more than rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Drops each [`Op::Mark`](crate::code::Op::Mark), so that values which differed only by marks
    /// are shared.
    RemoveMarks,
    /// Takes a kernel's value from the call for its gradient, where there is one.
    ShareGradients,
    /// Makes the seed this constant, and gives all axes one footprint.
    Specialize(u32),
    /// Writes loops out. No `Index`, `Power`, `Sum` or `Least` is left.
    Unroll,
    /// The same, and inlines the kernels that the interpreter has no single step for.
    UnrollForCpu,
    /// Regroups all that is linear in a lattice into weighted sums of its rows.
    SeparateLattices,
    /// Joins each product to the sum that uses it, if both change as often.
    FuseProducts {
        /// Whether rates are those of a grid.
        on_grid: bool,
    },
}

impl Stage {
    /// The passes that lead to it, in order.
    pub fn passes(self) -> Vec<Pass> {
        use Pass::*;
        match self {
            Self::Program => vec![RemoveMarks, ShareGradients],
            Self::Export(seed) => vec![Specialize(seed)],
            Self::Unrolled => vec![Unroll],
            Self::GpuGrid => vec![Unroll, SeparateLattices],
            Self::CpuPoints => vec![UnrollForCpu, FuseProducts { on_grid: false }],
            Self::CpuGrid => vec![UnrollForCpu, SeparateLattices, FuseProducts { on_grid: true }],
        }
    }

    /// Runs the passes on what `roots` depend on, and gives the new code and roots.
    pub(crate) fn run(self, code: &Code, roots: &[Value]) -> (Code, Vec<Value>) {
        let mut latest: Option<(Code, Vec<Value>)> = None;
        for pass in self.passes() {
            let (code, roots) =
                latest.as_ref().map_or((code, roots), |(code, roots)| (code, roots));
            latest = pass.run(code, roots).or(latest);
        }
        latest.unwrap_or_else(|| (code.clone(), roots.to_vec()))
    }
}

impl Pass {
    /// `None` if there was nothing to do.
    fn run(self, code: &Code, roots: &[Value]) -> Option<(Code, Vec<Value>)> {
        Some(match self {
            Self::RemoveMarks => substitute::remove_marks(code, roots),
            Self::ShareGradients => substitute::share_gradients(code, roots)?,
            Self::Specialize(seed) => substitute::specialize(code, roots, seed),
            Self::Unroll => unroll::unroll(code, roots, |_| false),
            Self::UnrollForCpu => unroll::unroll(code, roots, |kernel| !kernel.is_fused()),
            Self::SeparateLattices => separate::separate(code, roots),
            Self::FuseProducts { on_grid } => fuse::fuse(code, roots, on_grid),
        })
    }
}
