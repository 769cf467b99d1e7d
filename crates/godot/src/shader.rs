//! The `godot` shader target, and the values of its uniforms.

use std::sync::Arc;

use godot::prelude::*;
use matgraph::{Graph, Options, Program, Settings, Uniforms};
use matgraph_bake::packing::Sample;
use matgraph_codegen::{Language, Prefix, Shader, ShaderOptions, Surface, SurfaceOptions, Target};

use crate::image::image;
use crate::report::{Outcome, report};
use crate::settings;

/// The graph with the outputs that its shader makes up.
pub(crate) fn drawn(graph: &Graph) -> Outcome<Graph> {
    let options = SurfaceOptions {
        language: Language::Godot,
        prefix: Prefix::default(),
        unroll: false,
        every_output: true,
        origin: None,
    };
    Ok(Surface::new(graph, &Settings::default(), &options)?.graph)
}

/// A graph's spatial shader, and what its uniforms need. [MatgraphMaterial] is built on it.
///
/// Its methods take the dictionary of [method MatgraphSampler.set_settings].
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct MatgraphShader {
    graph: Arc<Graph>,
    /// Of all outputs, to check settings against.
    program: Program,
    shader: Shader,
}

impl MatgraphShader {
    pub(crate) fn new(graph: Arc<Graph>) -> Outcome<Self> {
        let shader = Shader::new(&graph, &Settings::default(), &ShaderOptions::new(Target::Godot))?;
        if let Some((limit, what)) = shader.exceeded_limit {
            return Err(
                format!("the graph is over a GPU's limit of {limit} {what}; bake it").into()
            );
        }
        Ok(Self { program: graph.compile(&Options::default())?, graph, shader })
    }

    fn uniforms(&self, settings: &AnyDictionary) -> Outcome<Uniforms> {
        Ok(self.program.uniforms(&settings::read(&self.graph, settings)?)?)
    }

    /// The parameters' uniforms, whose names the shader changes where it must. They are the last
    /// before its first group, in the graph's order.
    fn names(&self) -> Vec<&str> {
        let lines = self.shader.text.lines().take_while(|line| !line.starts_with("group_uniforms"));
        let declared = lines.filter_map(|line| line.strip_prefix("uniform ")?.split(' ').nth(1));
        let mut names: Vec<_> = declared.collect();
        names.split_off(names.len() - self.program.parameters().len())
    }
}

#[godot_api]
impl MatgraphShader {
    /// Its source.
    #[func]
    fn get_code(&self) -> GString {
        GString::from(&self.shader.text)
    }

    /// The values of the uniforms for the parameters, the seed and the time, by their names.
    #[func]
    fn get_uniforms(&self, settings: AnyDictionary) -> VarDictionary {
        report(|| {
            let uniforms = self.uniforms(&settings)?;
            let mut all = VarDictionary::new();
            let mut numbers = &uniforms.parameters[..];
            for (parameter, name) in self.program.parameters().iter().zip(self.names()) {
                let own;
                (own, numbers) = numbers.split_at(parameter.default.len());
                all.set(name, &settings::shown(&self.graph, &parameter.name, own));
            }
            // Where the shader does not need one of these names, a parameter may have it.
            all.get_or_insert("seed", uniforms.seed);
            all.get_or_insert("time_offset", uniforms.time);
            Ok(all)
        })
    }

    /// Null if it reads no texture. Otherwise, an array that changes only if that texture does.
    #[func]
    fn get_buffers_key(&self, settings: AnyDictionary) -> Variant {
        report(|| {
            let Some(atlas) = &self.shader.atlas else { return Ok(Variant::nil()) };
            let uniforms = self.uniforms(&settings)?;
            let bits = atlas.sources().into_iter().map(|source| uniforms.get(source).to_bits());
            Ok(bits.map(i64::from).collect::<PackedInt64Array>().to_variant())
        })
    }

    /// Runs the graph's filters, and gives the `Image` for the uniform `buffers`, or null if there is none.
    #[func]
    fn build_buffers(&self, settings: AnyDictionary) -> Variant {
        report(|| {
            let Some(atlas) = &self.shader.atlas else { return Ok(Variant::nil()) };
            Ok(image(atlas.size, Sample::Byte, 4, &[atlas.bytes(&self.uniforms(&settings)?)]))
        })
    }
}
