//! Which maps a bake writes, and in what formats.

use matgraph::{Graph, Interval, Problems, Program, Uniforms};
use matgraph_bake::whole::{self, widths};
use matgraph_bake::{Antialias, Roles};

use super::{BakeOptions, Projection, View};
use crate::encode::{Layers, Loader, Map, SLACK, can_compress};
use crate::material::MaterialFile;
use crate::packing::{Content, Packing, Texture};
use crate::{Depth, Error, Format, Preset};

/// The textures that `options` ask for, and a program with the outputs that they hold.
pub(super) fn compile(
    graph: &Graph,
    options: &BakeOptions,
) -> Result<(Program, Vec<Texture>), Error> {
    let (program, mut textures) = match options.preset {
        Some(preset) => texture_set(graph, preset, options)?,
        None => {
            let program = compile_outputs(graph, &options.outputs, options)?;
            let plain =
                widths(&program).into_iter().map(|(name, parts)| Texture::plain(name, parts));
            let textures = plain.filter(|texture| is_asked(texture, options)).collect();
            (program, textures)
        }
    };
    if options.range.is_some_and(|[low, high]| !(low < high && (high - low).is_normal())) {
        return Err(Error::EmptyRange);
    }
    for texture in textures.iter_mut().filter(|texture| texture.content == Content::Data) {
        if let Some(range) = options.range {
            texture.fit(range);
        } else if let Some(preset) = options.preset {
            whole::fit_depth::<Error>(texture, preset, graph, &options.settings)?;
        }
    }
    Ok((program, textures))
}

/// The program that `options` would have without their choice of outputs, which decides how those
/// are filtered.
pub(super) fn all_outputs(graph: &Graph, options: &BakeOptions) -> Option<Program> {
    let is_needed = !options.outputs.is_empty() && options.filtering() == Antialias::Auto;
    let everything = is_needed.then(|| BakeOptions { outputs: Vec::new(), ..options.clone() })?;
    Some(compile(graph, &everything).ok()?.0)
}

/// A program with these outputs, or all if there are none, and what filtering them needs.
pub(super) fn compile_outputs(
    graph: &Graph,
    outputs: &[String],
    options: &BakeOptions,
) -> Result<Program, Problems> {
    let outputs = Roles::outputs(graph, outputs, options.has_mipmaps());
    graph.compile(&options.compiling(&outputs))
}

fn texture_set(
    graph: &Graph,
    preset: Preset,
    options: &BakeOptions,
) -> Result<(Program, Vec<Texture>), Error> {
    let (whole, all) = whole::material::<Error>(graph, &options.settings, options.has_mipmaps())?;
    // A fault is told of the user's own graph, which is the one with places in a file.
    let program = compile_outputs(&whole, &all, options)
        .map_err(|all| compile_outputs(graph, &[], options).err().unwrap_or(all))?;
    let mut textures = preset.textures(&widths(&program));
    if options.outputs.is_empty() {
        return Ok((program, textures));
    }
    textures.retain(|texture| is_asked(texture, options));
    let packed = textures.iter().flat_map(Texture::outputs).map(str::to_owned);
    let outputs: Vec<_> = packed.chain(options.outputs.iter().cloned()).collect();
    Ok((compile_outputs(&whole, &outputs, options)?, textures))
}

fn is_asked(texture: &Texture, options: &BakeOptions) -> bool {
    let is_named = |output: &str| options.outputs.iter().any(|asked| asked == output);
    options.outputs.is_empty() || texture.outputs().any(is_named)
}

/// How a bake stores its textures.
#[derive(Debug)]
pub(super) struct Storage {
    pub(super) maps: Vec<Map>,
    /// Whether their formats were left to the bake.
    pub(super) is_automatic: bool,
    /// The kind of material file that the engine takes, and the same if one is written.
    pub(super) engine: Option<MaterialFile>,
    pub(super) material: Option<MaterialFile>,
    pub(super) is_opaque: bool,
    /// Whether the mipmaps keep their coverage under an alpha test.
    pub(super) is_cutout: bool,
    /// Whether emission is scaled into 0..1, with its strength put in the material file.
    pub(super) dims_emission: bool,
}

impl Storage {
    pub(super) fn new(
        graph: &Graph,
        program: &Program,
        textures: Vec<Texture>,
        uniforms: &Uniforms,
        options: &BakeOptions,
    ) -> Result<Self, Error> {
        // Bounds that hold anywhere and at any time give all chunks and frames one format.
        let bounds = program.bounds(uniforms, [Interval::ALL; 3]);
        let engine = options.preset.and_then(|preset| MaterialFile::new(preset, options.format));
        let is_opaque = Roles::new(program).alpha.is_none_or(|alpha| bounds[alpha].low >= 1.0);
        let mut storage = Self {
            maps: vec![],
            is_automatic: options.chosen_format().is_none(),
            engine,
            // A material file that named only some maps would replace one that names all.
            material: engine.filter(|_| options.outputs.is_empty()),
            is_opaque,
            is_cutout: !is_opaque && keeps_coverage(graph, program, uniforms, options)?,
            dims_emission: false,
        };
        for texture in textures {
            let packing =
                Packing { is_dithered: options.dither, ..Packing::new(&texture, program) };
            let mut map = Map::new(&texture, packing);
            map.depth = options.depth.unwrap_or(map.depth);
            map.loader = Loader::of(options.preset);
            map.packing.is_srgb &= map.depth == Depth::Eight || map.loader.reads_deep_srgb;
            let has_range = options.range.is_some() && map.content() == Content::Data;
            map.excess = map.find_excess(&bounds).filter(|_| !has_range);
            for (part, channel) in texture.channels.iter().enumerate() {
                let Interval { low, high } = map.packing.bounds(part, &bounds);
                let can_clip =
                    map.content() != Content::Normal && (low < -SLACK || high > 1.0 + SLACK);
                let source = channel.source.clone().filter(|_| can_clip);
                map.unbounded.extend(source.map(|(output, _)| (part, output)));
            }
            let can_dim = storage.material.is_some() && options.format != Some(Format::Exr);
            if map.content() == Content::Light && can_dim {
                storage.dims_emission = map.excess.take().is_some();
            }
            map.layers = match options.view {
                View::Volume { depth, .. } => Layers::Slices(depth),
                View::Sphere(Projection::Cube, _) if options.has_mipmaps() => Layers::Faces,
                _ => Layers::One,
            };
            let map = formatted(map, options.chosen_format())?;
            if options.view.depth().is_some() && Some(map.format) != options.chosen_format() {
                return Err(Error::WideVolume(map.name));
            }
            storage.maps.push(map);
        }
        if options.format.is_some_and(Format::is_raw)
            && !storage.maps.iter().any(|map| map.format.is_raw())
        {
            return Err(Error::NothingRaw);
        }
        Ok(storage)
    }
}

/// See [`BakeOptions::cutout`].
fn keeps_coverage(
    graph: &Graph,
    program: &Program,
    uniforms: &Uniforms,
    options: &BakeOptions,
) -> Result<bool, Error> {
    if !options.has_mipmaps() || options.cutout.is_some() || options.preset.is_none() {
        return Ok(options.has_mipmaps() && options.cutout == Some(true));
    }
    let layers = options.layers(graph)?;
    Ok(whole::has_cutout(graph, program, options.compiling(&[]), uniforms, &layers[0].pixels())?)
}

/// Gives a map the format that was asked for, or else one that loses none of it.
fn formatted(mut map: Map, asked: Option<Format>) -> Result<Map, Error> {
    let is_deep_data = map.content() == Content::Data && map.depth == Depth::Sixteen;
    let needs_floats = map.excess.is_some() || (is_deep_data && !map.loader.reads_deep_png);
    let usual = if needs_floats { Format::Exr } else { Format::Png };
    map.format = asked.filter(|format| !format.is_raw() || map.parts() == 1).unwrap_or(usual);
    if map.format == Format::R16 {
        if let Some(Interval { low, high }) = map.excess {
            return Err(Error::WouldClip { output: map.name, low, high });
        }
        map.depth = Depth::Sixteen;
    }
    if map.format == Format::Ktx2 && !can_compress(&map) {
        return Err(Error::NoCompressor);
    }
    Ok(map)
}
