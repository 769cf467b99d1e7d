//! Bakes a graph to a `StandardMaterial`'s maps on another thread.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::tasks::futures::check_ready;
use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use matgraph::{Axis, Grid, Problems, Sampler, Uniforms, material};
use matgraph_bake::packing::{Content, Packing, Preset, Sample, Texture};
use matgraph_bake::{Antialias, Baker, Cpu, Picture, Threads, mip_sizes};

use crate::{GraphAsset, GraphMaterial};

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
    /// The alpha test that the maps are drawn with.
    cutoff: Option<f32>,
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
    graph.graph().domain.is_tiled()
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph.0, &other.graph.0)
            && (&self.uniforms, self.grid, self.cutoff)
                == (&other.uniforms, other.grid, other.cutoff)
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
        let cutoff = match material.base.alpha_mode {
            AlphaMode::Mask(cutoff) => Some(cutoff),
            _ => None,
        };
        Self { graph: graph.clone(), uniforms, grid, cutoff }
    }

    async fn bake(self) -> Result<Maps<Image>, Problems> {
        let surface = &self.graph.0.surface;
        // Even a constant roughness rises in the mipmaps, as they lose slopes.
        let is_needed = |name| matches!(name, "albedo" | "roughness");
        let outputs =
            material::shading_outputs().filter(|&name| is_needed(name) || surface.has(name));
        let outputs: Vec<_> = outputs.map(str::to_owned).collect();
        let resolution = surface.graph.resolution.or(Some(self.grid.x.count as u32));
        let graph = matgraph::Graph { resolution, ..surface.graph.clone() };
        let program = graph.compile(&Antialias::Auto.options(&outputs))?;
        let widths = program.outputs().iter().map(|each| (&*each.name, each.channels.len()));
        let textures = Preset::Bevy.textures(&widths.collect::<Vec<_>>());
        let packings: Vec<_> = textures.iter().map(|each| Packing::new(each, &program)).collect();

        let frames = [self.uniforms.clone()];
        let picture = Picture {
            mipmaps: true,
            cutoff: self.cutoff,
            band_rows: BAND,
            ..Picture::new(self.grid.into(), Antialias::Auto, &frames)
        };
        let levels = mip_sizes(picture.pixels.size()).count();
        let mut texels = vec![vec![Vec::new(); levels]; textures.len()];
        let mut evaluator = Cpu::new(Sampler::new(&program), Threads::Caller);
        let (mut baker, mut bands) = (Baker::new(picture, &program), Vec::new());
        while baker.step(&mut evaluator, &mut bands).expect("the CPU never fails") {
            for (packing, texels) in packings.iter().zip(&mut texels) {
                let sample =
                    if packing.content == Content::Light { Sample::Half } else { Sample::Byte };
                for band in &bands {
                    texels[band.level].extend(packing.texels(band, 0..band.rows, sample, 4));
                }
            }
            yield_now().await;
        }
        let image = |(texture, texels): (Texture, Vec<Vec<u8>>)| {
            (texture.name, self.image(texture.content, levels, texels.concat()))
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
