//! A shader, and the files that go with it.

use std::path::{Path, PathBuf};

use matgraph::Graph;
use matgraph_codegen::{Shader, Target};

use crate::material::GODOT_DATA_IMPORT;
use crate::{Error, protect_inputs, write_whole};

/// Writes `shader` of `graph` to `path`, and beside it the texture that it reads, if any. For Godot a
/// material that binds the two goes with that. Gives the files, the shader's first.
pub fn write_shader(
    graph: &Graph,
    shader: &Shader,
    target: Target,
    path: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let mut files = vec![(path.to_owned(), shader.text.clone().into_bytes())];
    if let Some(atlas) = shader.atlas.as_ref().filter(|_| target != Target::Html) {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push("_buffers.png");
        let texture = path.with_file_name(name);
        if matches!(target, Target::Godot | Target::GodotInclude) {
            files.push((texture.with_added_extension("import"), GODOT_DATA_IMPORT.into()));
        }
        if target == Target::Godot {
            files.push((
                path.with_added_extension("tres"),
                godot_material(path, &texture).into_bytes(),
            ));
        }
        files.push((texture, atlas.png()));
    }
    let inputs: Vec<PathBuf> = graph.files.paths().collect();
    files.iter().try_for_each(|(path, _)| protect_inputs(&inputs, path))?;
    // The shader goes last, so that an engine which reloads it finds its texture.
    files.iter().rev().try_for_each(|(path, bytes)| write_whole(path, bytes))?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

fn godot_material(shader: &Path, texture: &Path) -> String {
    // Godot's strings have JSON's escapes.
    let [shader, texture] = [shader, texture].map(|path| {
        serde_json::Value::from(format!(
            "./{}",
            path.file_name().unwrap_or_default().to_string_lossy()
        ))
    });
    format!(
        "[gd_resource type=\"ShaderMaterial\" format=3]\n\n\
         [ext_resource type=\"Shader\" path={shader} id=\"shader\"]\n\
         [ext_resource type=\"Texture2D\" path={texture} id=\"buffers\"]\n\n\
         [resource]\n\
         shader = ExtResource(\"shader\")\n\
         shader_parameter/buffers = ExtResource(\"buffers\")\n"
    )
}
