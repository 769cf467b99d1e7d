//! What every bake of an engine's texture set decides alike, whether to files or into memory.

use std::borrow::Cow;

use matgraph::{Graph, Options, Problems, Program, Settings, SettingsError, Uniforms, material};

use crate::packing::{Content, Preset, Texture};
use crate::{Pixels, is_cutout};

/// The graph with the fallbacks that a texture set needs, and those of its outputs that are baked.
pub fn material<'a, Error: From<Problems> + From<SettingsError>>(
    graph: &'a Graph,
    settings: &Settings,
    has_mipmaps: bool,
) -> Result<(Cow<'a, Graph>, Vec<String>), Error> {
    let whole = material::with_relief::<Error>(Cow::Borrowed(graph), settings)?;
    // Even a constant roughness rises in the mipmaps, as they lose slopes.
    let loses_slopes = has_mipmaps && whole.outputs().contains_key("normal");
    let whole = material::with_defaults(whole, |name| loses_slopes && name == "roughness");
    // A fallback displacement is only the height again.
    let is_baked = |&name: &&String| name != "displacement" || graph.outputs().contains_key(name);
    let outputs = whole.outputs().keys().filter(is_baked).cloned().collect();
    Ok((whole, outputs))
}

/// Each of a program's outputs with its number of parts, as [`Preset::textures`] takes them.
pub fn widths(program: &Program) -> Vec<(&str, usize)> {
    program.outputs().iter().map(|output| (output.name.as_str(), output.channels.len())).collect()
}

/// Scales a texture into 0..1 if it is the preset's depth map, which means nothing outside that.
pub fn fit_depth<Error: From<Problems> + From<SettingsError>>(
    texture: &mut Texture,
    preset: Preset,
    graph: &Graph,
    settings: &Settings,
) -> Result<(), Error> {
    if preset == Preset::Bevy && texture.outputs().eq(["height"]) {
        let range = material::shown_range::<Error>(graph, "height", settings)?;
        texture.fit(range.into_inner().into());
        texture.content = Content::Fractions;
    }
    Ok(())
}

/// Whether the alpha among `program`'s outputs [is a cut-out](is_cutout) over `pixels`. `options`
/// are those that the program was compiled with, but for their outputs.
pub fn has_cutout(
    graph: &Graph,
    program: &Program,
    options: Options,
    uniforms: &Uniforms,
    pixels: &Pixels,
) -> Result<bool, Problems> {
    let mut sources = material::ALPHA.into_iter().map(|(name, _)| name);
    let Some(name) = sources.find(|name| program.output(name).is_some()) else { return Ok(false) };
    let exact = Options { outputs: vec![name.into()], detail: false, antialias: false, ..options };
    Ok(is_cutout(&graph.compile(&exact)?, uniforms, pixels))
}
