//! The node types. Each is one file: a description, and a function that writes its instructions.
//! One that reads buffers also has a function that makes its passes, and says so in the registry.

mod aliases;
mod example;
mod shared;

pub use crate::description::{Category, InputType, Kind, OutputType, TextKind, Width};
use crate::lower::{LowerNode, LowerPasses};
pub use aliases::also_called;
pub(crate) use example::{Example, STOCK};
pub(crate) use shared::whole;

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

impl NodeType {
    /// Whether it reads buffers, at least with some settings.
    pub fn has_passes(&self) -> bool {
        self.passes().is_some()
    }

    /// Whether it is an expression, whose other inputs are the names in its code.
    pub fn has_code(&self) -> bool {
        self.inputs
            .iter()
            .any(|input| matches!(input.kind, Kind::Text { kind: TextKind::Code, .. }))
    }

    /// Whether its first output can be a whole material.
    pub fn carries_materials(&self) -> bool {
        matches!(self.category, Category::Space | Category::Material) || self.name == "switch"
    }

    pub(crate) fn passes(&self) -> Option<LowerPasses> {
        PASSES.iter().find(|(name, _)| *name == self.name).map(|&(_, passes)| passes)
    }
}

/// What every node's file uses.
mod prelude {
    pub(super) use super::example::Example;
    pub(super) use super::{Category, InputType, NodeType, OutputType, Width};
    pub(super) use crate::lower::{Instance, Lowered, Made, Passes, Signal, Texture};
    pub(super) use matgraph_ir::build::Traced;
    pub(super) use matgraph_ir::code::{Edge, Spline};
    pub(super) use matgraph_ir::number::Number;
}

macro_rules! registry {
    ($($name:ident $(with $passes:ident)?,)*) => {
        $(mod $name;)*

        /// Every node type, in the order of the reference.
        pub static ALL: &[&NodeType] = &[$(&$name::NODE),*];

        static PASSES: &[(&str, LowerPasses)] = &[$($((stringify!($name), $name::$passes),)?)*];
    };
}

registry! {
    position,
    geometry,
    time,
    value,
    image with passes,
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
    text with passes,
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
    project,
    triplanar,
    reseed,
    math,
    expression,
    switch,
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
    curvature with passes,
    ambient_occlusion with passes,
    material,
    layer,
    cache with passes,
    blur with passes,
    smear with passes,
    slope_blur with passes,
    grow with passes,
    distance with passes,
    bevel with passes,
    islands with passes,
    auto_levels with passes,
    seamless with passes,
    height_from_normal with passes,
    erosion with passes,
}

/// The node type with this name.
pub fn find(name: &str) -> Option<&'static NodeType> {
    ALL.iter().copied().find(|node| node.name == name)
}
