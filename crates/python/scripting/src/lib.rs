//! What the Python and JavaScript bindings share: a loaded graph behind checked calls.
//!
//! Options and small results cross as JSON, and arrays beside it, so both languages take the same
//! options and give the same errors. Nothing that a caller passes can reach one of the library's panics.

mod arguments;
mod calls;
mod document;
mod error;
mod sampling;

pub use arguments::Arguments;
pub use calls::{Array, Reply};
pub use document::{Document, canonical};
pub use error::Error;
pub use sampling::Sampling;
