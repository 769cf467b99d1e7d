//! A compute shader with a thread for each sample.

use std::fmt::Write;

use super::frame::{Frame, Main, Samples};
use super::settings::Settings;
use crate::functions::Functions;
use crate::printer::Printer;

/// The greatest [`matgraph::Program::cost`] that is written out without loops, which makes each
/// octave's seed and scale a setting. A driver's compile time grows with it.
const MOST_UNROLLED_COST: u64 = 10_000;

pub(super) fn main(frame: &Frame, functions: &mut Functions) -> Main {
    let is_unrolled = frame.program.cost() <= MOST_UNROLLED_COST;
    let program = if is_unrolled { &frame.program.unrolled() } else { frame.program };
    let (code, settings) = (program.code(), Settings::new(program.code(), program.channels()));
    let given = |value| settings.given(value);
    let (source, label) =
        (|source| frame.source(source), |value| program.node_name(code, value).unwrap_or("value"));
    let (statements, channels) = Printer::new(code, functions, &source, &label)
        .with_given(&given)
        .finish(program.channels());
    let mut body =
        "    let row = id.y;\n    if column >= width || row >= height {\n        return;\n    }\n"
            .to_owned();
    (0..program.domain().dimensions())
        .for_each(|axis| _ = writeln!(body, "    {}", frame.position(axis)));
    let threads = if frame.samples == Samples::Grid { [32, 4] } else { [128, 1] };
    Main {
        settings,
        declarations: String::new(),
        body: body + &statements + &frame.store(&channels, "    "),
        threads,
        coverage: threads,
    }
}
