//! A material as source for other people's shaders.

use std::fmt::Write;

use matgraph::program::Source;
use matgraph::{Program, Uniforms};

use crate::expression::Expression;
use crate::names::{fields, quoted};
use crate::printer::{Functions, PARTS, Printer, float_type, vector};
use crate::{Prefix, Target};

/// The greatest [`Program::cost`], about seven noises' worth, that is written without loops. Each
/// octave's seed and scale are then constants, which saves a fifth of the time and reads as well.
const MOST_UNROLLED_COST: u64 = 576;

/// Self-contained source, with no entry point, binding or texture, that declares a struct
/// `Material` and `material(position, time, footprint)`.
///
/// `uniforms` gives the seed, and the defaults of the parameters. Compile the program with
/// antialiasing for `footprint` to count, with no gradient, and not for a surface.
pub fn library(
    program: &Program,
    uniforms: &Uniforms,
    Target::Wgsl: Target,
    prefix: &Prefix,
) -> String {
    let program = program.specialized(uniforms.seed);
    let program = &if program.cost() <= MOST_UNROLLED_COST { program.unrolled() } else { program };
    let parameters = program.parameters();
    let parameter_fields = fields(parameters.iter().map(|parameter| parameter.name.as_str()));
    let output_fields = fields(program.outputs().iter().map(|output| output.name.as_str()));
    let mut parts = Vec::new();
    for (parameter, field) in parameters.iter().zip(&parameter_fields) {
        match parameter.default.len() {
            1 => parts.push(format!("parameters.{field}")),
            width => {
                parts.extend(PARTS[..width].iter().map(|part| format!("parameters.{field}.{part}")))
            }
        }
    }
    let source = |source| match source {
        Source::Position(axis) => format!("position.{}", PARTS[usize::from(axis)]),
        Source::Tangent(axis) => if axis == 0 { "f32(1)" } else { "f32(0)" }.to_owned(),
        Source::Bitangent(axis) => if axis == 1 { "f32(1)" } else { "f32(0)" }.to_owned(),
        Source::Footprint(_) => "footprint".to_owned(),
        Source::Time => "time".to_owned(),
        Source::Parameter(index) => parts[index as usize].clone(),
        Source::Seed | Source::Argument(..) => {
            unreachable!("the seed is fixed, and a program has no arguments")
        }
    };
    let mut functions = Functions::new(prefix);
    let finite = functions.finite();
    let label = |value| program.node_name(program.code(), value).unwrap_or("value");
    let (mut body, channels) =
        Printer::new(program.code(), &mut functions, &source, &label).finish(program.channels());

    _ = writeln!(body, "    var result: {prefix}Material;");
    for (output, field) in program.outputs().iter().zip(&output_fields) {
        let guarded = output.channels.clone().map(|channel| {
            match program.code().constant(program.channels()[channel]) {
                Some(_) => channels[channel].clone(),
                None => Expression::call(&finite, &channels[channel..=channel]),
            }
        });
        _ = writeln!(body, "    result.{field} = {};", vector(&guarded.collect::<Vec<_>>()));
    }
    body += "    return result;\n";

    let mut text = header(program, prefix);
    let outputs =
        program.outputs().iter().map(|output| (output.name.as_str(), output.channels.len()));
    text += &structure(&format!("{prefix}Material"), outputs, &output_fields);
    let arguments = format!(
        "position: {}, time: f32, footprint: f32",
        float_type(program.domain().dimensions())
    );
    if parameters.is_empty() {
        _ = write!(
            text,
            "{}fn {prefix}material({arguments}) -> {prefix}Material {{\n{body}}}\n",
            functions.text
        );
        return text;
    }

    let members =
        parameters.iter().map(|parameter| (parameter.name.as_str(), parameter.default.len()));
    text += &structure(&format!("{prefix}Parameters"), members, &parameter_fields);
    _ = writeln!(
        text,
        "fn {prefix}default_parameters() -> {prefix}Parameters {{\n    var parameters: {prefix}Parameters;"
    );
    let mut numbers = uniforms.parameters.iter().copied().map(Expression::float);
    for (parameter, field) in parameters.iter().zip(&parameter_fields) {
        let value: Vec<Expression> = numbers.by_ref().take(parameter.default.len()).collect();
        _ = writeln!(text, "    parameters.{field} = {};", vector(&value));
    }
    _ = write!(
        text,
        "    return parameters;\n}}\n\n{}\
         fn {prefix}material_with({arguments}, parameters: {prefix}Parameters) -> {prefix}Material {{\n{body}}}\n\n\
         fn {prefix}material({arguments}) -> {prefix}Material {{\n    \
         return {prefix}material_with(position, time, footprint, {prefix}default_parameters());\n}}\n",
        functions.text
    );
    text
}

fn header(program: &Program, prefix: &Prefix) -> String {
    let mut text = format!(
        "// Generated by matgraph. Call {prefix}material(position, time, footprint).\n\
         //   position   x runs right and y runs down\n\
         //   time       seconds\n\
         //   footprint  a pixel's width in position units, or 0 for exact values\n"
    );
    if !program.parameters().is_empty() {
        _ = writeln!(
            text,
            "// To set parameters, change {prefix}default_parameters() and pass it to {prefix}material_with."
        );
    }
    text + "// Colours are linear. Normals are unit vectors in tangent space, with green up.\n\n"
}

/// A field that had to be renamed says what the graph calls it.
fn structure<'a>(
    name: &str,
    members: impl Iterator<Item = (&'a str, usize)>,
    fields: &[String],
) -> String {
    let mut text = format!("struct {name} {{\n");
    for ((name, width), field) in members.zip(fields) {
        let comment = if name == field { String::new() } else { format!(" // {}", quoted(name)) };
        _ = writeln!(text, "    {field}: {},{comment}", float_type(width));
    }
    if fields.is_empty() {
        text += "    nothing: f32, // The graph has no outputs, and a struct needs a field.\n";
    }
    text + "}\n\n"
}
