//! A source that is evaluated once.

use super::prelude::*;
use super::shared::filter::{AREA, read_all};

pub(super) const NODE: NodeType = NodeType {
    name: "cache",
    category: Category::Filter,
    help: "The source, evaluated once into a buffer. It pays before a node that samples a costly source many times, such as `scatter`. All copies then have one seed.",
    inputs: &[InputType::source("The picture to keep."), AREA],
    outputs: &[OutputType::shared("The source, to the buffer's resolution.")],
    example: Example::with(r#""source": "@cells""#),
    lower: read_all,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    Ok(passes.input("source")?.into_iter().map(Texture::picture).collect())
}
