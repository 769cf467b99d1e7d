//! The surface that the graph is drawn on.

use matgraph_ir::code::Geometry;

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "geometry",
    category: Category::Input,
    help: "The surface that the graph is drawn on, at the final sample: no Space node moves it. In a flat bake that is the picture's own plane, which faces +z and is white.",
    inputs: &[],
    outputs: &[
        OutputType::new(
            "position",
            Width::Parts(3),
            "Where the surface is, in the object's space or the world's. In a volume it is the position that is sampled. It does not tile.",
        ),
        OutputType::new(
            "normal",
            Width::Parts(3),
            "Its unit normal in that space, before any relief.",
        ),
        OutputType::new("color", Width::Parts(4), "Its vertex colour, or white."),
    ],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(Geometry::ALL.map(|kind| node.geometry(kind)).to_vec())
}
