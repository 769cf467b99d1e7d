//! What every compute shader has in common: how it reads its inputs and stores its results.

use matgraph::Program;
use matgraph::program::Source;

use super::settings::Settings;
use crate::expression::Expression;
use crate::language::PARTS;

/// How a dispatch's samples are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Samples {
    /// `width` points. The inputs are all their xs, then all their ys, and so on.
    Points,
    /// `width` × `height`. The inputs are each column's x, then each row's y, then each row's z.
    /// Positions come from the CPU because a GPU's division is not exact.
    Grid,
}

/// How a dispatch's results are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A plane of 32-bit floats for each channel.
    Floats,
    /// A plane of `Rgba16Float` texels for each four channels.
    Halves,
}

/// What is in scope in `main` is `width`, `height`, `column`, and for each sample, `row`.
pub(super) struct Frame<'a> {
    pub(super) program: &'a Program,
    pub(super) samples: Samples,
    pub(super) storage: Storage,
    /// The name of the function that turns an overflowed result into 0.
    pub(super) finite: String,
}

impl Frame<'_> {
    /// How to read a source that differs from sample to sample.
    pub(super) fn source(&self, source: Source) -> String {
        let part = self.program.point_sources().iter().position(|&part| part == source);
        match source {
            Source::Position(axis) => PARTS[usize::from(axis)].to_owned(),
            _ => format!("inputs[{}u * width + column]", part.expect("the others are settings")),
        }
    }

    /// The statement that reads one part of the position.
    pub(super) fn position(&self, axis: usize) -> String {
        let place = match (self.samples, axis) {
            (_, 0) => "column".to_owned(),
            (Samples::Grid, _) => format!("width + {}u * height + row", axis - 1),
            (Samples::Points, _) => format!("{axis}u * width + column"),
        };
        format!("let {} = inputs[{place}];", PARTS[axis])
    }

    /// The statements that store a sample's results.
    pub(super) fn store(&self, channels: &[Expression], indent: &str) -> String {
        let finite = |channel: &Expression| format!("{}({})", self.finite, channel.text);
        let planes: Vec<String> = match self.storage {
            Storage::Floats => channels.iter().map(finite).collect(),
            Storage::Halves => (channels.chunks(4))
                .map(|parts| {
                    let [r, g, b, a] =
                        [0, 1, 2, 3].map(|part| parts.get(part).map_or("0.0".to_owned(), finite));
                    format!("vec2u(pack2x16float(vec2f({r}, {g})), pack2x16float(vec2f({b}, {a})))")
                })
                .collect(),
        };
        let line = |(plane, value)| {
            format!("{indent}results[({plane}u * height + row) * width + column] = {value};\n")
        };
        planes.iter().enumerate().map(line).collect()
    }
}

/// The parts of a shader that depend on how its threads share the work.
pub(super) struct Main {
    pub(super) settings: Settings,
    pub(super) declarations: String,
    pub(super) body: String,
    pub(super) threads: [u32; 2],
    pub(super) coverage: [u32; 2],
}
