//! Which maps a bake writes, and in what formats.

use std::borrow::Cow;

use matgraph::material::with_normal;
use matgraph::{Graph, Interval, Program, Uniforms};

use super::BakeOptions;
use crate::encode::{Map, can_compress};
use crate::material::MaterialFile;
use crate::packing::{Content, Packing, Texture};
use crate::{Depth, Error, Format, Preset};

/// The textures that `options` ask for, and a program with the outputs that they hold.
pub(super) fn compile(
    graph: &Graph,
    options: &BakeOptions,
) -> Result<(Program, Vec<Texture>), Error> {
    let compile = |graph: &Graph, outputs| graph.compile(&options.antialias.options(outputs));
    let Some(preset) = options.preset else {
        let program = compile(graph, &options.outputs)?;
        let plain = widths(&program).into_iter().map(|(name, parts)| Texture::plain(name, parts));
        let textures = plain.collect();
        return Ok((program, textures));
    };
    let whole = with_normal(Cow::Borrowed(graph));
    // A fault is told of the user's own graph, which is the one with places in a file.
    let program = compile(&whole, &[]).map_err(|all| compile(graph, &[]).err().unwrap_or(all))?;
    let mut textures = preset.textures(&widths(&program));
    if options.outputs.is_empty() {
        return Ok((program, textures));
    }
    let is_asked = |output: &str| options.outputs.iter().any(|asked| asked == output);
    textures.retain(|texture| texture.outputs().any(is_asked));
    let packed = textures.iter().flat_map(Texture::outputs).map(str::to_owned);
    let outputs: Vec<_> = packed.chain(options.outputs.iter().cloned()).collect();
    Ok((compile(&whole, &outputs)?, textures))
}

fn widths(program: &Program) -> Vec<(&str, usize)> {
    program.outputs().iter().map(|output| (output.name.as_str(), output.channels.len())).collect()
}

/// How a bake stores its textures.
#[derive(Debug)]
pub(super) struct Storage {
    pub(super) maps: Vec<Map>,
    pub(super) material: Option<MaterialFile>,
    pub(super) is_opaque: bool,
    /// Whether emission is scaled into 0..1, with its strength put in the material file.
    pub(super) dims_emission: bool,
}

impl Storage {
    pub(super) fn new(
        program: &Program,
        textures: Vec<Texture>,
        uniforms: &Uniforms,
        options: &BakeOptions,
    ) -> Result<Self, Error> {
        if options.range.is_some_and(|[low, high]| !(low < high && (high - low).is_normal())) {
            return Err(Error::EmptyRange);
        }
        // Bounds that hold anywhere and at any time give all chunks and frames one format.
        let bounds = program.bounds(uniforms, [Interval::ALL; 3]);
        // A material file that named only some maps would replace one that names all.
        let material = options.preset.filter(|_| options.outputs.is_empty());
        let material = material.and_then(|preset| MaterialFile::new(preset, options.format));
        let mut storage = Self { maps: vec![], material, is_opaque: true, dims_emission: false };
        for mut texture in textures {
            let range = options.range.filter(|_| texture.content == Content::Data);
            range.into_iter().for_each(|range| texture.fit(range));
            let mut map = Map::new(&texture, Packing::new(&texture, program));
            map.depth = options.depth.unwrap_or(map.depth);
            // Godot 4.6 refuses BC7's sRGB format, and decodes a texture by how it is used.
            map.declares_srgb = options.preset != Some(Preset::Godot);
            map.excess = map.find_excess(&bounds).filter(|_| range.is_none());
            let can_dim = material.is_some() && options.format != Some(Format::Exr);
            if map.content() == Content::Light && can_dim {
                storage.dims_emission = map.excess.take().is_some();
            }
            if map.content() == Content::Color && map.parts() == 4 {
                storage.is_opaque = map.packing.bounds(3, &bounds).low >= 1.0;
            }
            storage.maps.push(formatted(map, options.format)?);
        }
        if options.format.is_some_and(Format::is_raw)
            && !storage.maps.iter().any(|map| map.format.is_raw())
        {
            return Err(Error::NothingRaw);
        }
        Ok(storage)
    }
}

/// Gives a map the format that was asked for, or else one that does not clip it.
fn formatted(mut map: Map, asked: Option<Format>) -> Result<Map, Error> {
    let usual = if map.excess.is_some() { Format::Exr } else { Format::Png };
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
