//! What the conformance tests share: an independent reference, graphs that exercise every node,
//! and the rule for when two results agree.

pub mod cases;
pub mod compare;
pub mod random;
pub mod reference;
pub mod unusual;

/// A position. In 2D its third part is 0.
pub type Point = [f64; 3];
