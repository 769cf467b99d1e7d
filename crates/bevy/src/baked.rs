//! Bakes a graph to a `StandardMaterial`'s maps on another thread.

use std::convert::Infallible;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::tasks::futures::check_ready;
use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use half::f16;
use matgraph::{Axis, Domain, Grid, Options, Problems, Program, Sampler, Uniforms};
use matgraph_packing::{Content, Depth, Level, Preset, Texture, quantize};

use crate::{GraphAsset, GraphMaterial};

/// The outputs that a `StandardMaterial` has a map for.
const OUTPUTS: [&str; 7] =
    ["albedo", "opacity", "roughness", "metallic", "ao", "normal", "emission"];

/// The rows that are baked between turns for other tasks, and chances to be cancelled.
const BAND: usize = 32;

/// By the names of [`Preset::textures`].
type Maps<T> = Vec<(String, T)>;

/// All that the maps depend on.
#[derive(Clone)]
pub(crate) struct Recipe {
    graph: GraphAsset,
    uniforms: Uniforms,
    grid: Grid,
}

/// A material's finished maps, and the bake of its next ones.
#[derive(Default)]
pub(crate) struct Bake {
    /// The last to be started.
    started: Option<Recipe>,
    task: Option<Task<Result<Maps<Image>, Problems>>>,
    done: Option<(GraphAsset, Maps<Handle<Image>>)>,
}

impl Bake {
    /// Starts on new maps. A running bake is left to finish first, or a parameter that changes in
    /// each frame would never show.
    pub(crate) fn request(&mut self, recipe: Recipe) {
        if !self.is_running() && self.started.as_ref() != Some(&recipe) {
            self.task = Some(AsyncComputeTaskPool::get().spawn(recipe.clone().bake()));
            self.started = Some(recipe);
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Whether a bake has just ended.
    pub(crate) fn finish(&mut self, images: &mut Assets<Image>) -> bool {
        let Some(result) = self.task.as_mut().and_then(check_ready) else { return false };
        self.task = None;
        match result {
            Ok(maps) => {
                let maps = maps.into_iter().map(|(name, image)| (name, images.add(image)));
                self.done = self.started.clone().map(|recipe| (recipe.graph, maps.collect()));
            }
            Err(problems) => error!("A graph could not be baked: {problems}"),
        }
        true
    }

    /// The material with the newest finished maps.
    pub(crate) fn material(&self, material: &GraphMaterial) -> Option<StandardMaterial> {
        let (graph, maps) = self.done.as_ref()?;
        let map = |name: &str| Some(maps.iter().find(|map| map.0 == name)?.1.clone());
        let mut uv_transform = Affine2::IDENTITY;
        if is_tile(graph) {
            let scale = Vec2::splat(material.size.recip());
            uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, material.offset.xy());
        }
        Some(StandardMaterial {
            base_color_texture: map("albedo"),
            metallic_roughness_texture: map("orm"),
            occlusion_texture: map("orm"),
            normal_map_texture: map("normal"),
            emissive_texture: map("emission"),
            uv_transform,
            ..material.standard(graph)
        })
    }
}

fn is_tile(graph: &GraphAsset) -> bool {
    graph.graph().domain == Domain::Tile
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph.0, &other.graph.0)
            && (&self.uniforms, self.grid) == (&other.uniforms, other.grid)
    }
}

impl Recipe {
    /// A tile is baked once and repeats. Of an endless graph, the part under UVs 0..1 is baked.
    pub(crate) fn new(
        material: &GraphMaterial,
        graph: &GraphAsset,
        resolution: u32,
        uniforms: Uniforms,
    ) -> Self {
        let count = resolution as usize;
        let mut grid = Grid::image(count, count);
        if !is_tile(graph) {
            let (start, step) =
                (material.offset.as_dvec3(), grid.x.step / f64::from(material.size));
            let axis = |start| Axis { origin: start + 0.5 * step, step, first: 0, count };
            grid = Grid { x: axis(start.x), y: axis(start.y), z: Axis::at(start.z) };
        }
        Self { graph: graph.clone(), uniforms, grid }
    }

    async fn bake(self) -> Result<Maps<Image>, Problems> {
        let surface = &self.graph.0.surface;
        let outputs = OUTPUTS.into_iter().filter(|&name| name == "albedo" || surface.has(name));
        let program = surface.graph.compile(&Options {
            outputs: outputs.map(str::to_owned).collect(),
            antialias: true,
            flat_pixels: true,
            ..Options::default()
        })?;
        let widths = program.outputs().iter().map(|each| (&*each.name, each.channels.len()));
        let textures = Preset::Bevy.textures(&widths.collect::<Vec<_>>());
        let mut sampler = Sampler::new(&program);
        sampler.set_uniforms(self.uniforms.clone());

        let levels = Level::chain(self.grid, true);
        let mut texels = vec![Vec::new(); textures.len()];
        let mut planes = Vec::new();
        for level in levels.iter().rev() {
            let [width, height] = [level.grid.x.count, level.grid.y.count];
            for top in (0..height).step_by(BAND) {
                let rows = BAND.min(height - top);
                planes.resize(width * rows * program.channels().len(), 0.0);
                let Ok(()) = level.evaluate([top, rows], &mut planes, |grid, results| {
                    sampler.grid(grid, results);
                    Ok::<_, Infallible>(())
                });
                for (texture, texels) in textures.iter().zip(&mut texels) {
                    append(texture, &program, &planes, texels);
                }
                yield_now().await;
            }
        }
        let image = |(texture, texels): (Texture, _)| {
            (texture.name, self.image(texture.content, levels.len(), texels))
        };
        Ok(textures.into_iter().zip(texels).map(image).collect())
    }

    fn image(&self, content: Content, levels: usize, texels: Vec<u8>) -> Image {
        let format = match content {
            Content::Color => TextureFormat::Rgba8UnormSrgb,
            Content::Light => TextureFormat::Rgba16Float,
            Content::Normal | Content::Fractions | Content::Data => TextureFormat::Rgba8Unorm,
        };
        let side = self.grid.x.count as u32;
        let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let mut image =
            Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::default());
        image.data = Some(texels);
        image.texture_descriptor.mip_level_count = levels as u32;
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_anisotropic_filter(8);
        if is_tile(&self.graph) {
            sampler.set_address_mode(ImageAddressMode::Repeat);
        }
        image.sampler = ImageSampler::Descriptor(sampler);
        image
    }
}

/// Appends a texture's RGBA texels, from a plane for each of the program's channels.
fn append(texture: &Texture, program: &Program, planes: &[f32], texels: &mut Vec<u8>) {
    let count = planes.len() / program.channels().len();
    let is_light = texture.content == Content::Light;
    let parts = [0, 1, 2, 3].map(|part| {
        let mut values = vec![texture.channels.get(part).map_or(1.0, |each| each.offset); count];
        if let Some(channel) = texture.channels.get(part)
            && let Some((name, part)) = &channel.source
        {
            let output = program.output(name).expect("the textures came from these outputs");
            let plane = &planes[(output.channels.start + part) * count..];
            values.iter_mut().zip(plane).for_each(|(value, found)| *value += channel.scale * found);
        }
        let mut levels = Vec::with_capacity(count);
        if is_light {
            let half = |value: f32| f16::from_f32(value.clamp(0.0, f16::MAX.to_f32())).to_bits();
            levels.extend(values.into_iter().map(half));
        } else {
            quantize(&values, texture.content.is_srgb() && part < 3, Depth::Eight, &mut levels);
        }
        levels
    });
    let levels = (0..count).flat_map(|texel| parts.each_ref().map(|levels| levels[texel]));
    match is_light {
        true => texels.extend(levels.flat_map(u16::to_le_bytes)),
        false => texels.extend(levels.map(|level| level as u8)),
    }
}
