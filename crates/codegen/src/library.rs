//! A material as source for other people's shaders.

use std::fmt::Write;

use matgraph::{Domain, Graph, Program, Uniforms};

use crate::functions::METAL_TEXTURE;
use crate::module::{Inputs, Module, title};
use crate::{Atlas, Language, Prefix};

/// Self-contained source, with no entry point, that declares a struct `Material` and
/// `material(position, time, footprint)`. Its only binding is the program's [`Atlas`], if it has one.
///
/// `uniforms` gives the defaults of the seed and the parameters. Compile the program with
/// antialiasing for `footprint` to count, with no gradient, and not for a surface.
///
/// # Panics
/// If [`Atlas::new`] fails for the program.
pub fn library(
    program: &Program,
    uniforms: &Uniforms,
    language: Language,
    prefix: &Prefix,
) -> String {
    let atlas = Atlas::new(&[program], uniforms).unwrap_or_else(|error| panic!("{error}"));
    annotated(program, uniforms, language, prefix, (&Graph::default(), ""), atlas.as_ref())
}

/// The library of a program, with the title and notes of `graph` and then `comment`.
pub(crate) fn annotated(
    program: &Program,
    uniforms: &Uniforms,
    language: Language,
    prefix: &Prefix,
    (graph, comment): (&Graph, &str),
    atlas: Option<&Atlas>,
) -> String {
    let mut module = Module::new(&[program], graph, language, prefix, Inputs::Library, atlas);
    let mut body = module.material(program) + "    return result;\n";
    let (result, parameters) = (module.name("Material"), module.name("Parameters"));
    let arguments = [
        ("position", language.float_type(program.domain().dimensions())),
        ("time", language.float_type(1)),
        ("footprint", language.float_type(1)),
        ("parameters", &parameters),
    ];

    let texture = module.functions.texture_argument();
    let with_texture = |count: usize| {
        let texture = texture.iter().map(|name| (name.as_str(), METAL_TEXTURE));
        arguments[..count].iter().copied().chain(texture).collect::<Vec<_>>()
    };

    let mut text = module.types() + &module.binding();
    if module.has_parameters() {
        text += &module.defaults(program, uniforms);
    }
    text += &module.functions.text;
    if module.has_parameters() {
        text += &language.function(&module.name("material_with"), &with_texture(4), &result, &body);
        body = format!(
            "    return {prefix}material_with(position, time, footprint, {prefix}default_parameters(){});\n",
            texture.as_ref().map(|name| format!(", {name}")).unwrap_or_default()
        );
    }
    text += &language.function(&module.name("material"), &with_texture(3), &result, &body);
    let given = if texture.is_some() { "Pass" } else { "Bind" };
    let recipe = format!(
        "{given} NAME_buffers.png, which is written beside this file, as {prefix}buffers. Load it as\n\
         plain RGBA8: not as sRGB, and neither compressed, flipped, premultiplied nor resized."
    );
    let textures = atlas.map(|atlas| atlas.comment(&recipe)).unwrap_or_default();
    title(graph)
        + comment
        + &textures
        + &usage(program, language, prefix, module.has_parameters())
        + &guarded(text.trim_end(), language)
}

/// `code` within an include guard, where the language has a preprocessor.
///
/// The guard is named after the code itself. Two materials that share a prefix must clash, rather
/// than have the second vanish.
fn guarded(code: &str, language: Language) -> String {
    if !language.is_like_c() {
        return format!("{code}\n");
    }
    // FNV-1a, which is the same on every platform and in every release.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let guard = format!("MATGRAPH_{:016X}", code.bytes().fold(0xcbf2_9ce4_8422_2325, step));
    format!("#ifndef {guard}\n#define {guard}\n\n{code}\n\n#endif\n")
}

fn usage(program: &Program, language: Language, prefix: &Prefix, has_parameters: bool) -> String {
    let mut text = "//\n".to_owned();
    text += match language {
        Language::Glsl => "// Put this after `#version 330` or later.\n",
        Language::GlslEs => "// Put this after `#version 300 es` or later.\n",
        Language::Wgsl | Language::Hlsl | Language::Msl | Language::Godot => "",
    };
    let position = match program.domain() {
        Domain::Tile => "x runs right and y runs down; it repeats every 1.0",
        Domain::Plane => "x runs right and y runs down",
        Domain::Tile3d => {
            "a point in space; it repeats every 1.0, and normals are those of the slice at constant z"
        }
        Domain::Volume => {
            "a point in space; normals are those of the slice through it at constant z"
        }
    };
    let repeat = program.loop_seconds().map(|span| format!("; it repeats every {span}"));
    _ = writeln!(
        text,
        "// Call {prefix}material(position, time, footprint).\n\
         //   position   {position}\n\
         //   time       seconds{}\n\
         //   footprint  a pixel's width in position units, or 0 for exact values",
        repeat.unwrap_or_default()
    );
    if has_parameters {
        _ = writeln!(
            text,
            "// To set parameters, change {prefix}default_parameters() and pass it to {prefix}material_with."
        );
    }
    text + "// Colours are linear. Normals are unit vectors in tangent space, with green up.\n\n"
}
