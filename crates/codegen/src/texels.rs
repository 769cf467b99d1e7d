//! How a shader gets at one texel of a buffer.

use matgraph::pipeline::Buffer;

use crate::expression::Expression;
use crate::{Atlas, Language};

/// Where a shader's buffers are.
#[derive(Clone)]
pub(crate) enum Texels {
    /// Each in a storage buffer of its own, numbered in the order of their first reads.
    Arrays(Vec<Buffer>),
    /// All in one texture.
    Atlas(Box<Atlas>),
}

impl Texels {
    /// The number by which a shader knows a buffer.
    pub(crate) fn number(&mut self, buffer: &Buffer) -> usize {
        match self {
            Self::Atlas(atlas) => atlas.place(buffer).0,
            Self::Arrays(all) => all
                .iter()
                .position(|it| it.signature() == buffer.signature())
                .unwrap_or_else(|| {
                    all.push(buffer.clone());
                    all.len() - 1
                }),
        }
    }

    /// The body of a function that gives the texel at the whole numbers `x` and `y`. `names` are
    /// those of the two, of a local, and of the texture.
    pub(crate) fn fetch(
        &mut self,
        language: Language,
        buffer: &Buffer,
        [x, y, local, texture]: [&str; 4],
    ) -> String {
        let Self::Atlas(atlas) = self else {
            let (number, width) = (self.number(buffer), buffer.size()[0]);
            return format!("    return texels{number}[u32({y}) * {width}u + u32({x})];\n");
        };
        let ([left, top], whole) = (atlas.place(buffer).1, language.integer_type());
        let place = format!("{whole}({x}) + {left}, {whole}({y}) + {top}");
        let (texel, words) = match language {
            Language::Wgsl => (format!("textureLoad({texture}, vec2i({place}), 0)"), "vec4u"),
            Language::Glsl | Language::GlslEs | Language::Godot => {
                (format!("texelFetch({texture}, ivec2({place}), 0)"), "uvec4")
            }
            Language::Hlsl => (format!("{texture}.Load(int3({place}, 0))"), "uint4"),
            Language::Msl => (format!("{texture}.read(uint2({place}))"), "uint4"),
        };
        let half = if language == Language::Msl { "255.0f + 0.5f" } else { "255.0 + 0.5" };
        let bytes = language.binding(local, words, &format!("{words}({texel} * {half})"));
        let bits = Expression::atom(format!(
            "{local}.x | ({local}.y << 8u) | ({local}.z << 16u) | ({local}.w << 24u)"
        ));
        format!("    {bytes}\n    return {};\n", bits.bits_as_float(language).text)
    }
}

/// The declaration of the atlas. Metal has none, since it passes textures as arguments.
pub(crate) fn declaration(language: Language, name: &str) -> String {
    match language {
        Language::Wgsl => format!("@group(1) @binding(0) var {name}: texture_2d<f32>;\n\n"),
        Language::Glsl | Language::GlslEs => format!("uniform highp sampler2D {name};\n\n"),
        Language::Godot => {
            format!("uniform highp sampler2D {name} : filter_nearest, repeat_disable;\n\n")
        }
        Language::Hlsl => format!("Texture2D<float4> {name};\n\n"),
        Language::Msl => String::new(),
    }
}
