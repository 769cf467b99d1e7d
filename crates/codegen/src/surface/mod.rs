//! A material for an engine to light, in any language.

mod complete;
mod control;

use std::ops::RangeInclusive;

pub use control::Control;
use matgraph::program::{Geometry, Op, Source};
use matgraph::{Graph, Options, Program, Settings, material};

use crate::expression::Expression;
use crate::functions::METAL_TEXTURE;
use crate::loops::unrolled_if_short;
use crate::module::{Inputs, Module, parameter_values, title};
use crate::origin::Anchor;
use crate::{Atlas, Error, Language, Prefix, exceeded_limit};

/// How to write a [`Surface`].
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceOptions {
    /// Its language.
    pub language: Language,
    /// Goes before its top-level names.
    pub prefix: Prefix,
    /// Write loops out turn by turn, even where that makes the source much longer.
    pub unroll: bool,
    /// Give `Material` every field, and declare `displacement_at`, whatever the graph has. The code
    /// that calls them can then be the same for all graphs.
    pub every_output: bool,
    /// See [`ShaderOptions::origin`](crate::ShaderOptions::origin).
    pub origin: Option<[f64; 3]>,
}

/// Source whose seed and parameters can be uniforms, with the outputs that a lit picture needs.
///
/// ```text
/// struct Material { albedo, opacity, roughness, metallic, ao, normal, emission }
/// struct Parameters { seed, and a field for each control and each of `geometry` }
/// material_at(position, time, footprint, parameters) -> Material
/// displacement_at(position, time, footprint, parameters) -> float
/// ```
///
/// `footprint` is a vector: a pixel's extent along each axis of the position. In 2D the resulting
/// normal is in tangent space, with green up. In a volume both functions take the surface's unit
/// `normal` after the position, and the resulting normal is that one, bent, in the same space.
///
/// What the graph lacks is made up by the rules of [`matgraph::material`]: a colour and a
/// displacement from its height, and a normal from its displacement.
#[derive(Clone, Debug)]
pub struct Surface {
    /// The two structs.
    pub types: String,
    /// The texture that the functions read, if the graph has images or filters.
    pub atlas: Option<Atlas>,
    /// Its declaration, as `buffers`, to go before the functions. In Metal they take it as a last
    /// argument instead.
    pub binding: String,
    /// The functions, to follow the structs.
    pub functions: String,
    /// The function `default_parameters`, for a caller with no uniforms.
    pub defaults: String,
    /// The fields of `Parameters` after `seed`.
    pub controls: Vec<Control>,
    /// What the caller must give at each sample, in the fields `geometry_position`, `geometry_normal`
    /// and `geometry_color`.
    pub geometry: Vec<Geometry>,
    /// See [`Shader::fixed_by_origin`](crate::Shader::fixed_by_origin).
    pub fixed_by_origin: Option<String>,
    /// The lines that start its file.
    pub(crate) title: String,
    /// The default of `seed`, or `None` if nothing depends on it.
    pub seed: Option<u32>,
    /// The time to start at, or `None` if nothing moves.
    pub time: Option<f32>,
    /// Roughly the least and the greatest displacement, at the default parameters.
    pub relief: RangeInclusive<f32>,
    /// The graph with what was made up for it, for the CPU to sample what is drawn.
    pub graph: Graph,
    /// See [`exceeded_limit`].
    pub exceeded_limit: Option<(u64, &'static str)>,
    outputs: Vec<String>,
}

impl Surface {
    /// Writes the source. `settings` give the defaults.
    pub fn new(
        graph: &Graph,
        settings: &Settings,
        options: &SurfaceOptions,
    ) -> Result<Self, Error> {
        let graph = complete::with_fallbacks(graph, settings)?;
        let outputs: Vec<String> = graph.outputs().keys().cloned().collect();
        let graph = complete::with_defaults(graph, options.every_output);
        let has = |name: &str| graph.outputs().contains_key(name);
        let mut anchor = Anchor::new(options.origin);
        let mut compile = |names: &[&str]| -> Result<Program, Error> {
            let outputs = names.iter().filter(|name| has(name)).map(|&name| name.to_owned());
            let program = graph.compile(&Options {
                outputs: outputs.collect(),
                antialias: true,
                on_surface: true,
                geometry: true,
                unit_normal: true,
                ..Options::default()
            })?;
            let uniforms = program.uniforms(settings)?;
            Ok(unrolled_if_short(anchor.apply(program, &uniforms), options.unroll))
        };
        let shading = compile(&material::shading_outputs().collect::<Vec<_>>())?;
        let displacement = has("displacement").then(|| compile(&["displacement"])).transpose()?;
        let uniforms = shading.uniforms(settings)?;
        let reads = |source| {
            let mut codes = displacement.iter().chain([&shading]).map(Program::code);
            codes.any(|code| code.values().any(|value| code[value].op == Op::Source(source)))
        };

        let programs: Vec<_> = [&shading].into_iter().chain(&displacement).collect();
        let atlas = Atlas::new(&programs, &uniforms)?;
        let mut module = Module::new(
            &programs,
            &graph,
            options.language,
            &options.prefix,
            Inputs::Surface,
            atlas.as_ref(),
        );
        let mut functions = material_at(&mut module, &shading);
        let mut relief = 0.0..=0.0;
        if let Some(program) = &displacement {
            functions += &displacement_at(&mut module, program);
            relief = material::sampled_range::<Error>(&graph, "displacement", settings)?;
        }
        let parameters = graph.main.parameters.iter().zip(&module.parameters);
        let controls = parameters.zip(parameter_values(&shading, &uniforms)).map(
            |(((name, parameter), field), value)| {
                Control::new(name, parameter, &field.identifier, value)
            },
        );
        Ok(Self {
            types: module.types(),
            binding: module.binding(),
            defaults: module.defaults(&shading, &uniforms),
            controls: controls.collect(),
            geometry: module.geometry,
            fixed_by_origin: anchor.fixed(&shading, &uniforms),
            title: title(&graph) + &anchor.comment(&shading, &uniforms),
            functions: module.functions.text + &functions,
            seed: reads(Source::Seed).then_some(uniforms.seed),
            time: reads(Source::Time).then_some(uniforms.time),
            atlas,
            relief,
            exceeded_limit: displacement.iter().chain([&shading]).find_map(exceeded_limit),
            outputs,
            graph,
        })
    }

    /// Whether the graph gives this output or has a fallback for it, rather than a mere default.
    pub fn has(&self, output: &str) -> bool {
        self.outputs.iter().any(|name| name == output)
    }
}

/// A function of a place on the surface, whose `body` runs `program`.
fn function(module: &Module, name: &str, result: &str, program: &Program, body: &str) -> String {
    let (language, parameters) = (module.functions.language, module.name("Parameters"));
    let vector = language.float_type(program.domain().dimensions());
    let mut arguments = vec![("position", vector)];
    arguments.extend((program.domain().dimensions() == 3).then_some(("normal", vector)));
    arguments.extend([("time", language.float_type(1)), ("footprint", vector)]);
    arguments.push(("parameters", &parameters));
    let texture = module.functions.texture_argument();
    arguments.extend(texture.as_deref().map(|name| (name, METAL_TEXTURE)));
    let frame =
        if bends(program) || reads_frame(program) { frame(language) } else { String::new() };
    language.function(&module.name(name), &arguments, result, &(frame + body))
}

fn material_at(module: &mut Module, program: &Program) -> String {
    let mut body = module.material(program);
    if bends(program) {
        // Green is up and the bitangent points down. This is normalize(N − s·(∇h − N·(N·∇h))).
        body += "    result.normal = tangent * result.normal.x - bitangent * result.normal.y \
                 + normal * result.normal.z;\n";
    }
    body += "    return result;\n";
    function(module, "material_at", &module.name("Material"), program, &body)
}

fn displacement_at(module: &mut Module, program: &Program) -> String {
    let (statements, results) = module.run(program);
    let body = format!("{statements}    return {};\n", results[0]);
    function(module, "displacement_at", module.functions.language.float_type(1), program, &body)
}

fn bends(program: &Program) -> bool {
    program.domain().dimensions() == 3 && program.output("normal").is_some()
}

fn reads_frame(program: &Program) -> bool {
    let code = program.code();
    let is_frame =
        |value| matches!(code[value].op, Op::Source(Source::Tangent(_) | Source::Bitangent(_)));
    code.values().any(is_frame)
}

/// Statements that complete `normal` to a frame. A bent normal is the same in any frame, so this
/// one needs no UVs.
fn frame(language: Language) -> String {
    let vector = language.float_type(3);
    let is_slanted = Expression::atom("abs(normal.y)").less(&Expression::float(language, 0.999));
    let [up, back] =
        [[0.0, 1.0, 0.0], [0.0, 0.0, -1.0]].map(|axis| Expression::floats(language, &axis));
    let up = Expression::choice(language, &is_slanted, &up, &back).text;
    format!(
        "    {}\n    {}\n",
        language.binding("tangent", vector, &format!("normalize(cross({up}, normal))")),
        language.binding("bitangent", vector, "cross(tangent, normal)"),
    )
}
