//! Shaders, and the texture that they read.

use std::ffi::{CString, c_char};

use matgraph::Settings;
use matgraph_codegen::{Atlas, Prefix, Shader, ShaderOptions, Target, shader};

use crate::graph::MatgraphGraph;
use crate::pointers::{array, free, handle, place, results, shared, text};
use crate::settings::MatgraphSettings;
use crate::status::{Failure, MatgraphStatus, c_text, check_flags, report};

/// A shader's flag: write loops out even where that makes it much longer. It runs faster, but is
/// slower to compile.
pub const MATGRAPH_SHADER_UNROLL: u32 = 1;

/// What `matgraph_shader_new` writes. Any field but `target` may be 0.
#[repr(C)]
pub struct MatgraphShaderOptions {
    /// As for `matgraph_graph_shader`.
    pub target: *const c_char,
    /// Goes before a library's names.
    pub prefix: *const c_char,
    /// A library's outputs. With none, it has all.
    pub outputs: *const *const c_char,
    /// How many there are.
    pub output_count: usize,
    /// Three numbers: the place in the graph that positions are given from, to keep them precise far out.
    pub origin: *const f64,
    /// 0, or `MATGRAPH_SHADER_UNROLL`.
    pub flags: u32,
    /// The shader's defaults, and what its texture is made at.
    pub settings: MatgraphSettings,
}

/// A shader, and the texture that it reads.
pub struct MatgraphShader {
    source: CString,
    is_too_costly: bool,
    atlas: Option<Atlas>,
}

/// What a shader has.
#[repr(C)]
pub struct MatgraphShaderInfo {
    /// It lasts as long as the shader.
    pub source: *const c_char,
    /// The texels across its texture, or 0 if it reads none.
    pub texture_width: usize,
    /// The texels down it.
    pub texture_height: usize,
    /// 1 if it is so large that it could hang a GPU's driver. Bake such a graph instead.
    pub is_too_costly: u8,
}

/// # Safety
/// The pointer must be null, or keep the header's contract.
unsafe fn read_prefix(prefix: *const c_char) -> Result<Prefix, Failure> {
    // SAFETY: the caller keeps the header's contract.
    let prefix = if prefix.is_null() { "" } else { unsafe { text(prefix, "prefix") }? };
    prefix.parse().map_err(|error| Failure::invalid(format!("`prefix`: {error}")))
}

/// Builds the texels into a buffer of C's.
///
/// # Safety
/// The pointer must keep the header's contract.
unsafe fn fill(atlas: &Atlas, bytes: *mut u8, capacity: usize) -> Result<(), Failure> {
    let needed = 4 * atlas.size[0] * atlas.size[1];
    // SAFETY: the caller keeps the header's contract, and the bytes are only written.
    let bytes = unsafe { results::<_, u8>(bytes, capacity, needed, &[]) }?;
    bytes.copy_from_slice(&atlas.bytes(&atlas.uniforms));
    Ok(())
}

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
            (source, shared(graph, "graph")?, text(target, "target")?, read_prefix(prefix)?)
        };
        let target = find_target(target)?;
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
            unsafe { fill(&atlas, bytes, capacity) }?;
        }
        Ok(())
    })
}

/// Writes a shader with any of the options of the program's `shader` command.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_shader_new(
    graph: *const MatgraphGraph,
    options: *const MatgraphShaderOptions,
    shader: *mut *mut MatgraphShader,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (shader, graph, given) = unsafe {
            (handle(shader, "shader")?, shared(graph, "graph")?, shared(options, "options")?)
        };
        check_flags(given.flags, MATGRAPH_SHADER_UNROLL)?;
        // SAFETY: likewise.
        let (settings, options) = unsafe {
            let origin = (!given.origin.is_null()).then(|| shared(given.origin.cast(), "origin"));
            let options = ShaderOptions {
                target: find_target(text(given.target, "target")?)?,
                prefix: read_prefix(given.prefix)?,
                unroll: given.flags & MATGRAPH_SHADER_UNROLL != 0,
                outputs: graph.named_outputs(array(
                    given.outputs,
                    given.output_count,
                    "outputs",
                )?)?,
                origin: origin.transpose()?.copied(),
            };
            (given.settings.read()?, options)
        };
        if !options.origin.iter().flatten().all(|&part| (part as f32).is_finite()) {
            return Err(Failure::invalid("`origin` is not finite".to_owned()));
        }
        let Shader { text, exceeded_limit, atlas, .. } =
            Shader::new(&graph.graph, &settings, &options)?;
        let (source, is_too_costly) = (c_text(&text), exceeded_limit.is_some());
        *shader = Box::into_raw(Box::new(MatgraphShader { source, is_too_costly, atlas }));
        Ok(())
    })
}

/// Gives a shader's source, and the size of its texture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_shader_info(
    shader: *const MatgraphShader,
    info: *mut MatgraphShaderInfo,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (shader, info) = unsafe { (shared(shader, "shader")?, place(info, "info")?) };
        let [texture_width, texture_height] = shader.atlas.as_ref().map_or([0; 2], |it| it.size);
        let (source, is_too_costly) = (shader.source.as_ptr(), shader.is_too_costly.into());
        info.write(MatgraphShaderInfo { source, texture_width, texture_height, is_too_costly });
        Ok(())
    })
}

/// Builds a shader's texture, if it has one, into `bytes` as RGBA8 from the top row down.
/// `capacity` must be four bytes for each texel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_shader_texture(
    shader: *const MatgraphShader,
    bytes: *mut u8,
    capacity: usize,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| unsafe {
        shared(shader, "shader")?.atlas.iter().try_for_each(|atlas| fill(atlas, bytes, capacity))
    })
}

/// Frees a shader, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_shader_free(shader: *mut MatgraphShader) {
    // SAFETY: the caller keeps the header's contract.
    unsafe { free(shader) }
}
