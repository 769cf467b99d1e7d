//! The files that a graph can be exported as.

use matgraph::{Graph, Options, Settings};

use crate::loops::unrolled_if_short;
use crate::origin::Anchor;
use crate::{
    Atlas, Error, Language, Prefix, Surface, SurfaceOptions, engines, exceeded_limit, library,
};

/// A kind of shader file: a library to call from one's own shader, or a complete shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A library in the WebGPU Shading Language.
    Wgsl,
    /// A library in GLSL 3.30.
    Glsl,
    /// A library in GLSL ES 3.00.
    GlslEs,
    /// A library in HLSL.
    Hlsl,
    /// A library in the Metal Shading Language.
    Msl,
    /// A library for Godot 4's `#include`.
    GodotInclude,
    /// A spatial shader for Godot 4.
    Godot,
    /// An ES module that exports a three.js material.
    Three,
    /// The Image tab of a Shadertoy.
    Shadertoy,
    /// A self-contained page with a lit view and sliders.
    Html,
}

impl Target {
    /// Every target, the libraries first.
    pub const ALL: [Self; 10] = [
        Self::Wgsl,
        Self::Glsl,
        Self::GlslEs,
        Self::Hlsl,
        Self::Msl,
        Self::GodotInclude,
        Self::Godot,
        Self::Three,
        Self::Shadertoy,
        Self::Html,
    ];

    /// Its name on the command line.
    pub fn keyword(self) -> &'static str {
        self.names()[0]
    }

    /// The usual end of its file's name, without the dot.
    pub fn extension(self) -> &'static str {
        self.names()[1]
    }

    /// Its name in a menu.
    pub fn label(self) -> &'static str {
        self.names()[2]
    }

    /// Whether it is a library, which alone takes a [`Prefix`].
    pub fn is_library(self) -> bool {
        match self {
            Self::Wgsl
            | Self::Glsl
            | Self::GlslEs
            | Self::Hlsl
            | Self::Msl
            | Self::GodotInclude => true,
            Self::Godot | Self::Three | Self::Shadertoy | Self::Html => false,
        }
    }

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Wgsl => ["wgsl", "wgsl", "WGSL library"],
            Self::Glsl => ["glsl", "glsl", "GLSL 3.30 library"],
            Self::GlslEs => ["glsl-es", "glsl", "GLSL ES 3.00 library"],
            Self::Hlsl => ["hlsl", "hlsl", "HLSL library"],
            Self::Msl => ["msl", "metal", "Metal library"],
            Self::GodotInclude => ["gdshaderinc", "gdshaderinc", "Godot 4 library"],
            Self::Godot => ["godot", "gdshader", "Godot 4 shader"],
            Self::Three => ["three", "js", "three.js material"],
            Self::Shadertoy => ["shadertoy", "glsl", "Shadertoy"],
            Self::Html => ["html", "html", "Web page"],
        }
    }
}

/// What [`shader`] writes.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderOptions {
    /// The kind of file.
    pub target: Target,
    /// Goes before a library's top-level names. A complete shader stands alone, and ignores it.
    pub prefix: Prefix,
    /// Write loops out turn by turn even where that makes the shader much longer. It runs faster, but
    /// is slower to compile.
    pub unroll: bool,
    /// A library's outputs. None means all.
    pub outputs: Vec<String>,
    /// The place in the graph that positions are given from, which keeps them precise far out. Loops are
    /// then written out.
    pub origin: Option<[f64; 3]>,
}

impl ShaderOptions {
    /// With no prefix, and with loops written out only if the shader stays short.
    pub fn new(target: Target) -> Self {
        Self { target, prefix: Prefix::default(), unroll: false, outputs: Vec::new(), origin: None }
    }
}

/// A shader file.
#[derive(Clone, Debug)]
pub struct Shader {
    /// Its source.
    pub text: String,
    /// Set if it is too costly for a GPU: see [`exceeded_limit`].
    pub exceeded_limit: Option<(u64, &'static str)>,
    /// The texture that it reads, if the graph has images or filters. A page has it inside.
    pub atlas: Option<Atlas>,
    /// The settings that an origin has built in, such as a frequency, in a sentence.
    pub fixed_by_origin: Option<String>,
}

impl Shader {
    /// Writes it. `settings` become its defaults.
    pub fn new(graph: &Graph, settings: &Settings, options: &ShaderOptions) -> Result<Self, Error> {
        let library = |language| {
            let program = graph.compile(&Options {
                antialias: true,
                unit_normal: true,
                geometry: true,
                outputs: options.outputs.clone(),
                ..Options::default()
            })?;
            let uniforms = program.uniforms(settings)?;
            let mut anchor = Anchor::new(options.origin);
            let program = anchor.apply(program, &uniforms);
            let program = unrolled_if_short(program, options.unroll);
            let atlas = Atlas::new(&[&program], &uniforms)?;
            let text = library::annotated(
                &program,
                &uniforms,
                language,
                &options.prefix,
                (graph, &anchor.comment(&program, &uniforms)),
                atlas.as_ref(),
            );
            Ok(Self {
                text,
                exceeded_limit: exceeded_limit(&program),
                atlas,
                fixed_by_origin: anchor.fixed(&program, &uniforms),
            })
        };
        let complete = |engine: fn(&Graph, &Surface) -> String, language, every_output| {
            if !options.outputs.is_empty() {
                return Err(Error::NotALibrary(options.target.label()));
            }
            let (prefix, ShaderOptions { unroll, origin, .. }) =
                (Prefix::default(), options.clone());
            let options = SurfaceOptions { language, prefix, unroll, every_output, origin };
            let surface = Surface::new(graph, settings, &options)?;
            Ok(Self {
                text: engine(graph, &surface),
                exceeded_limit: surface.exceeded_limit,
                atlas: surface.atlas,
                fixed_by_origin: surface.fixed_by_origin,
            })
        };
        match options.target {
            Target::Wgsl => library(Language::Wgsl),
            Target::Glsl => library(Language::Glsl),
            Target::GlslEs => library(Language::GlslEs),
            Target::Hlsl => library(Language::Hlsl),
            Target::Msl => library(Language::Msl),
            Target::GodotInclude => library(Language::Godot),
            Target::Godot => complete(engines::godot, Language::Godot, false),
            Target::Three => complete(engines::three, Language::GlslEs, true),
            Target::Shadertoy => {
                let shader = complete(engines::shadertoy, Language::GlslEs, true)?;
                let node = shader.atlas.as_ref().map(|atlas| atlas.first_node().to_owned());
                node.map_or(Ok(shader), |node| {
                    Err(Error::NoTextures { node, target: options.target.label() })
                })
            }
            Target::Html => complete(engines::html, Language::GlslEs, true),
        }
    }
}

/// The text of a [`Shader`], without its [`atlas`](Shader::atlas).
pub fn shader(
    graph: &Graph,
    settings: &Settings,
    options: &ShaderOptions,
) -> Result<String, Error> {
    Shader::new(graph, settings, options).map(|shader| shader.text)
}
