//! A constant.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "value",
    category: Category::Input,
    help: "A number, a vector or a colour, for several nodes to share.",
    inputs: &[InputType::number("value", &[0.5], "The value.").width(Width::Shared)],
    outputs: &[OutputType::shared("The same.")],
    example: Example::with(r#""value": 0.4"#)
        .through(r#""type": "threshold", "value": "@cone", "level": "@node""#),
    lower: |node| Ok(vec![node.signal("value")]),
};
