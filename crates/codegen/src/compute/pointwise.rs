//! A compute shader with a thread for each sample, and with loops kept as loops.

use std::fmt::Write;

use super::frame::{Frame, Main, Samples};
use crate::functions::Functions;
use crate::printer::Printer;

pub(super) fn main(frame: &Frame, functions: &mut Functions) -> Main {
    let (program, code) = (frame.program, frame.program.code());
    let (source, label) =
        (|source| frame.source(source), |value| program.node_name(code, value).unwrap_or("value"));
    let (statements, channels) =
        Printer::new(code, functions, &source, &label).finish(program.channels());
    let mut body =
        "    let row = id.y;\n    if column >= width || row >= height {\n        return;\n    }\n"
            .to_owned();
    (0..program.domain().dimensions())
        .for_each(|axis| _ = writeln!(body, "    {}", frame.position(axis)));
    let threads = if frame.samples == Samples::Grid { [32, 4] } else { [128, 1] };
    Main {
        declarations: String::new(),
        body: body + &statements + &frame.store(&channels, "    "),
        threads,
        coverage: threads,
    }
}
