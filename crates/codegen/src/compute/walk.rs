//! A grid's compute shader scheduled by rate: each thread walks down a column, and redoes only
//! what has changed, as the CPU does for a strip.

use std::collections::BTreeMap;
use std::fmt::Write;

use matgraph::program::{Op, Rate, Schedule, Value};

use super::frame::{Frame, Main};
use super::settings::Settings;
use crate::Language::Wgsl;
use crate::functions::Functions;
use crate::printer::Printer;

/// The columns of a workgroup.
const THREADS: u32 = 128;

/// The rows that a thread walks.
const ROWS: u32 = 32;

/// The greatest [`matgraph::Program::cost`] that is written out without loops. A driver's compile
/// time grows with it.
const MOST_COST: u64 = 2000;

/// The most values that a thread keeps from row to row. More would not stay in its registers.
const MOST_KEPT: usize = 160;

/// The most values of each row that a workgroup shares. This many fill the 16 KiB that every
/// device has.
const MOST_SHARED: usize = 128;

/// `None` for a program that is too large, or has no lattice to gain from it.
pub(super) fn main(frame: &Frame, functions: &mut Functions) -> Option<Main> {
    let program = frame.program;
    let Schedule { code, channels, rates } =
        &(program.cost() <= MOST_COST).then(|| program.schedule())?;
    let stage = |value: Value| rates[value.index()].stage();
    let mut stages: BTreeMap<Rate, Vec<Value>> = BTreeMap::new();
    let mut is_shared = code.table(false);
    for value in code.values() {
        stages.entry(stage(value)).or_default().push(value);
        code[value]
            .operands
            .iter()
            .for_each(|&operand| is_shared[operand.index()] |= stage(operand) != stage(value));
    }
    channels
        .iter()
        .for_each(|&channel| is_shared[channel.index()] |= stage(channel) != Rate::SAMPLE);
    stages.keys().flat_map(Rate::triggers).for_each(|trigger| is_shared[trigger.index()] = true);
    let shared = |rate: Rate| {
        stages.get(&rate).into_iter().flatten().copied().filter(|value| is_shared[value.index()])
    };
    let held: Vec<Rate> =
        stages.keys().copied().filter(|rate| !rate.triggers().is_empty()).collect();
    let kept = held.iter().chain([&Rate::COLUMN]).flat_map(|&rate| shared(rate)).count();
    if held.is_empty() || kept > MOST_KEPT || shared(Rate::ROW).count() > MOST_SHARED {
        return None;
    }

    let (source, label) =
        (|source| frame.source(source), |value| program.node_name(code, value).unwrap_or("value"));
    let is_named =
        |value: Value| is_shared[value.index()] && !matches!(code[value].op, Op::Source(_));
    let settings = Settings::new(code, channels);
    let given = |value| settings.given(value);
    let mut printer = Printer::new(code, functions, &source, &label)
        .with_given(&given)
        .in_parts(channels, is_named);
    let part = |printer: &mut Printer, rate: Rate, depth| {
        printer.part(stages.get(&rate).map_or(&[], Vec::as_slice), depth)
    };
    let mut body = part(&mut printer, Rate::UNIFORM, 1);

    // The first threads work out a row's values each, for all to read.
    let mut declarations = "struct Row {\n".to_owned();
    _ = writeln!(
        body,
        "    let top = id.y * {ROWS}u;\n    if lane < {ROWS}u {{\n        let row = min(top + lane, height - 1u);"
    );
    (1..program.domain().dimensions())
        .for_each(|axis| _ = writeln!(body, "        {}", frame.position(axis)));
    body += &part(&mut printer, Rate::ROW, 2);
    for value in shared(Rate::ROW) {
        let field = format!("value{}", value.index());
        _ = writeln!(declarations, "    {field}: {},", Wgsl.scalar_type(code.is_word(value)));
        _ = writeln!(
            body,
            "        rows[lane].{field} = {};",
            printer.redirect(value, &format!("current.{field}"))
        );
    }
    _ = writeln!(declarations, "}}\n\nvar<workgroup> rows: array<Row, {ROWS}>;\n");
    _ = writeln!(
        body,
        "    }}\n    workgroupBarrier();\n    if column >= width {{\n        return;\n    }}\n    {}",
        frame.position(0)
    );
    body += &part(&mut printer, Rate::COLUMN, 1);

    let mut walk = format!(
        "    for (var walked = 0u; walked < min({ROWS}u, height - top); walked++) {{\n        \
         let row = top + walked;\n        \
         let current = rows[walked];\n"
    );
    for (number, &rate) in held.iter().enumerate() {
        let triggers = rate.triggers().iter().enumerate();
        let triggers: Vec<_> = triggers
            .map(|(index, &value)| {
                (format!("seen{number}x{index}"), printer.expression(value).text)
            })
            .collect();
        let changes: String =
            triggers.iter().map(|(seen, now)| format!(" || {now} != {seen}")).collect();
        _ = writeln!(walk, "        if walked == 0u{changes} {{");
        for (seen, now) in &triggers {
            _ = writeln!(body, "    var {seen}: f32;");
            _ = writeln!(walk, "            {seen} = {now};");
        }
        walk += &part(&mut printer, rate, 3);
        for value in shared(rate) {
            let name = format!("kept{}", value.index());
            _ = writeln!(body, "    var {name}: {};", Wgsl.scalar_type(code.is_word(value)));
            _ = writeln!(walk, "            {name} = {};", printer.redirect(value, &name));
        }
        walk += "        }\n";
    }
    walk += &part(&mut printer, Rate::SAMPLE, 2);
    let channels: Vec<_> = channels.iter().map(|&channel| printer.expression(channel)).collect();
    body = body + &walk + &frame.store(&channels, "        ") + "    }\n";
    Some(Main { settings, declarations, body, threads: [THREADS, 1], coverage: [THREADS, ROWS] })
}
