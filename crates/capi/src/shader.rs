//! Shaders, and the texture that they read.

use std::ffi::{CString, c_char};

use matgraph::Settings;
use matgraph_codegen::{Shader, ShaderOptions, Target, shader};

use crate::graph::MatgraphGraph;
use crate::pointers::{handle, place, results, shared, text};
use crate::status::{Failure, MatgraphStatus, c_text, report};

fn find_target(name: &str) -> Result<Target, Failure> {
    let unknown =
        || Failure::unknown("shader target", name, Target::ALL.map(Target::keyword).into_iter());
    Target::ALL.into_iter().find(|each| each.keyword() == name).ok_or_else(unknown)
}

/// Writes a shader, to be freed with `matgraph_text_free`.
///
/// `target` is "wgsl", "glsl", "glsl-es", "hlsl", "msl" or "gdshaderinc" for a library, or "godot", "three",
/// "shadertoy" or "html". `prefix` goes before a library's names, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_shader(
    graph: *const MatgraphGraph,
    target: *const c_char,
    prefix: *const c_char,
    source: *mut *mut c_char,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (source, graph, target, prefix) = unsafe {
            let source = handle(source, "source")?;
            let prefix = if prefix.is_null() { "" } else { text(prefix, "prefix")? };
            (source, shared(graph, "graph")?, text(target, "target")?, prefix)
        };
        let target = find_target(target)?;
        let prefix =
            prefix.parse().map_err(|error| Failure::invalid(format!("`prefix`: {error}")))?;
        let options = ShaderOptions { prefix, ..ShaderOptions::new(target) };
        *source = c_text(&shader(&graph.graph, &Settings::default(), &options)?).into_raw();
        Ok(())
    })
}

/// Frees a shader's source, whose length must not have been changed, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_text_free(source: *mut c_char) {
    if !source.is_null() {
        // SAFETY: by the header's contract it came from `CString::into_raw`, and this is its last use.
        drop(unsafe { CString::from_raw(source) });
    }
}

/// The texture that a shader for `target` reads its images and filters from, as RGBA8.
///
/// It always sets `width` and `height`, to 0 if there is none. Unless `capacity` is 0 it then builds
/// the texels into `bytes`, from the top row down, for which `capacity` must be four bytes each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_shader_texture(
    graph: *const MatgraphGraph,
    target: *const c_char,
    width: *mut usize,
    height: *mut usize,
    bytes: *mut u8,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, target, width, height) = unsafe {
            (
                shared(graph, "graph")?,
                text(target, "target")?,
                place(width, "width")?,
                place(height, "height")?,
            )
        };
        let options = ShaderOptions::new(find_target(target)?);
        let atlas = Shader::new(&graph.graph, &Settings::default(), &options)?.atlas;
        let size = atlas.as_ref().map_or([0; 2], |atlas| atlas.size);
        width.write(size[0]);
        height.write(size[1]);
        if let Some(atlas) = atlas.filter(|_| capacity > 0) {
            // SAFETY: likewise.
            let bytes = unsafe { results(bytes, capacity, 4 * size[0] * size[1], &[] as &[u8]) }?;
            bytes.copy_from_slice(&atlas.bytes(&atlas.uniforms));
        }
        Ok(())
    })
}
