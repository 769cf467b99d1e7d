//! The node types. Each is one file: a description, and a function that writes its instructions.

mod example;
mod shared;

pub use crate::description::{Category, InputType, Kind, OutputType, Width};
use crate::lower::LowerNode;
pub(crate) use example::{Example, STOCK};

/// A kind of node.
pub struct NodeType {
    /// Its `type` in a file.
    pub name: &'static str,
    /// Where it is listed.
    pub category: Category,
    /// What it does.
    pub help: &'static str,
    /// Its inputs.
    pub inputs: &'static [InputType],
    /// Its outputs. The first is the one that `"@node"` means.
    pub outputs: &'static [OutputType],
    /// What its picture in the reference shows.
    pub(crate) example: Example,
    /// Writes its outputs' instructions.
    pub(crate) lower: LowerNode,
}

/// What every node's file uses.
mod prelude {
    pub(super) use super::example::Example;
    pub(super) use super::{Category, InputType, NodeType, OutputType, Width};
    pub(super) use crate::lower::{Instance, Lowered, Signal};
    pub(super) use matgraph_ir::build::Traced;
    pub(super) use matgraph_ir::number::Number;
}

macro_rules! registry {
    ($($name:ident,)*) => {
        $(mod $name;)*

        /// Every node type, in the order of the reference.
        pub static ALL: &[&NodeType] = &[$(&$name::NODE),*];
    };
}

registry! {
    position,
    time,
    hash,
    value_noise,
    gradient_noise,
    simplex_noise,
    voronoi,
    random,
    wave,
    bricks,
    hexagons,
    weave,
    circle,
    rounded_box,
    polygon,
    star,
    line,
    smooth_union,
    linear_gradient,
    radial_gradient,
    fractal,
    transform,
    warp,
    directional_warp,
    slope_warp,
    mirror,
    repeat,
    polar,
    scatter,
    reseed,
    math,
    combine,
    split,
    smooth,
    threshold,
    remap,
    levels,
    curve,
    terrace,
    ramp,
    blend,
    height_blend,
    hsv,
    derivative,
    normal,
    displace,
    normal_blend,
    slope,
    curvature,
    ambient_occlusion,
}

/// The node type with this name.
pub fn find(name: &str) -> Option<&'static NodeType> {
    ALL.iter().copied().find(|node| node.name == name)
}
