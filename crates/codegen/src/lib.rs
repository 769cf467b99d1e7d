//! Shader text from [`matgraph`] programs.
//!
//! No node has shader code of its own: this crate prints a program's instructions, and the traced
//! bodies of the kernels that it calls.

mod compute;
mod expression;
mod library;
mod names;
mod printer;
mod walk;

pub use compute::{Compute, Samples, Storage};
pub use library::library;
pub use names::{Prefix, PrefixError};

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The WebGPU Shading Language.
    Wgsl,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 1] = [Self::Wgsl];

    /// Its name on the command line.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
        }
    }
}
