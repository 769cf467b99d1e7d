//! The names by which other programs know our nodes.

use super::NodeType;

const ALIASES: &[(&str, &[&str])] = &[
    ("value", &["constant", "number", "color", "colour", "uniform color", "float"]),
    ("position", &["uv", "coordinates"]),
    ("geometry", &["vertex color", "world position", "surface normal"]),
    ("project", &["planar", "heightmap", "extrude"]),
    ("triplanar", &["box mapping"]),
    ("image", &["bitmap", "texture", "photo", "svg", "decal"]),
    ("hash", &["white noise"]),
    ("gradient_noise", &["perlin"]),
    ("voronoi", &["worley", "cellular", "cells"]),
    ("wave", &["stripes", "sine"]),
    ("circle", &["disc", "sphere"]),
    ("rounded_box", &["rectangle", "square", "box"]),
    ("fractal", &["fbm", "musgrave", "octaves", "turbulence", "clouds"]),
    ("transform", &["rotate", "scale", "translate", "move", "mapping"]),
    ("warp", &["distort", "domain warp"]),
    ("repeat", &["tile", "tiler"]),
    ("scatter", &["tile sampler", "splatter"]),
    ("combine", &["rgb", "vector"]),
    ("split", &["separate"]),
    ("expression", &["glsl", "code", "shader", "formula", "pixel processor"]),
    ("switch", &["select", "choose"]),
    ("smooth", &["smoothstep"]),
    ("threshold", &["step", "smoothstep"]),
    ("remap", &["clamp", "invert", "map range", "fit"]),
    ("ramp", &["gradient map", "colorize", "colourize", "color ramp"]),
    ("blend", &["lerp", "mix"]),
    ("normal", &["bump", "normal map"]),
    ("ambient_occlusion", &["ao", "hbao"]),
    ("layer", &["material blend"]),
    ("blur", &["gaussian"]),
    ("smear", &["leaks", "drips"]),
    ("grow", &["dilate", "erode"]),
    ("distance", &["sdf"]),
    ("islands", &["flood fill", "connected components"]),
    ("auto_levels", &["normalize"]),
    ("seamless", &["make it tile"]),
];

impl NodeType {
    /// Other words that people search for it by.
    pub fn aliases(&self) -> &'static [&'static str] {
        ALIASES.iter().find(|(name, _)| *name == self.name).map_or(&[], |(_, aliases)| aliases)
    }
}

/// The types that have `word` as an [alias](NodeType::aliases), with or without `noise` after it.
pub fn also_called(word: &str) -> impl Iterator<Item = &'static NodeType> {
    let word = word.trim().to_lowercase().replace(['_', '-'], " ");
    let is_meant = move |alias: &&str| *alias == word || word.strip_suffix(" noise") == Some(alias);
    super::ALL.iter().copied().filter(move |node| node.aliases().iter().any(&is_meant))
}

#[test]
fn each_alias_is_of_a_node_type() {
    assert!(ALIASES.iter().all(|(name, _)| super::find(name).is_some()));
}
