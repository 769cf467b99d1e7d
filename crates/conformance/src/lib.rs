//! What the conformance tests share: an independent reference, graphs that exercise every node,
//! the rule for when two results agree, and the frozen graphs of format 1.

pub mod area;
pub mod cases;
pub mod compare;
pub mod filtering;
pub mod frozen;
pub mod language;
pub mod random;
pub mod reference;
pub mod standard;
pub mod unusual;

/// A position. In 2D its third part is 0.
pub type Point = [f64; 3];
