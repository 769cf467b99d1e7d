//! A material's maps as the caller gives them, and their upload as textures.

use half::f16;
use half::slice::HalfFloatSliceExt;
use matgraph::material;
use wgpu::BindingResource::{Sampler, TextureView};

use super::pipelines::{MAP_FORMAT, Pipelines};
use super::relief::Relief;
use super::resources::{bind, check_size, finite, texture};
use super::{Layout, RenderError};

/// A material: one slice for each channel, of linear values in rows from the top. A map that is
/// absent has its [default](material::KnownOutput::default).
#[derive(Clone, Copy, Debug, Default)]
pub struct Maps<'a> {
    /// The width and height of one picture.
    pub size: [u32; 2],
    /// How the pictures lie on the shape.
    pub layout: Layout,
    /// The base colour.
    pub albedo: Option<[&'a [f32]; 3]>,
    /// How much of the background is hidden.
    pub opacity: Option<&'a [f32]>,
    /// Perceptual roughness.
    pub roughness: Option<&'a [f32]>,
    /// 1 for metal.
    pub metallic: Option<&'a [f32]>,
    /// How much ambient light arrives.
    pub ao: Option<&'a [f32]>,
    /// The unit normal in tangent space, green up, not encoded. If absent it follows the slopes
    /// of `displacement`, or else is flat.
    pub normal: Option<[&'a [f32]; 3]>,
    /// The outward movement, in tile widths.
    pub displacement: Option<&'a [f32]>,
    /// The light given off, which may exceed 1.
    pub emission: Option<[&'a [f32]; 3]>,
}

/// Maps that are ready to draw.
pub(super) struct Material {
    pub(super) layout: Layout,
    /// Colour, surface, normal and emission, as the shader binds them.
    pub(super) textures: [wgpu::TextureView; 4],
    /// For a finished picture and for a draft.
    pub(super) samplers: [wgpu::Sampler; 2],
    pub(super) relief: Option<Relief>,
    pub(super) opaque: bool,
}

impl Maps<'_> {
    /// The fallback for an absent `normal`: the slopes of `displacement`, if there is one.
    pub fn implied_normal(&self) -> Option<[Vec<f32>; 3]> {
        let displacement = self.displacement.filter(|_| self.normal.is_none())?;
        Some(Relief::new(self.size, self.layout, displacement).normals())
    }

    /// Whether nothing shows through.
    pub fn is_opaque(&self) -> bool {
        self.opacity.is_none_or(|values| values.iter().all(|&value| value >= 1.0))
    }

    fn check(&self, device: &wgpu::Device) -> Result<(), RenderError> {
        check_size(device, self.size, 8 * self.layout.pictures())?;
        let expected = self.size[0] as usize * self.size[1] as usize;
        let expected = expected * self.layout.pictures() as usize;
        let maps = [
            ("albedo", self.albedo.as_slice().as_flattened()),
            ("opacity", self.opacity.as_slice()),
            ("roughness", self.roughness.as_slice()),
            ("metallic", self.metallic.as_slice()),
            ("ao", self.ao.as_slice()),
            ("normal", self.normal.as_slice().as_flattened()),
            ("displacement", self.displacement.as_slice()),
            ("emission", self.emission.as_slice().as_flattened()),
        ];
        for (map, channels) in maps {
            if let Some(channel) = channels.iter().find(|channel| channel.len() != expected) {
                return Err(RenderError::MapLength { map, expected, found: channel.len() });
            }
        }
        Ok(())
    }
}

impl Material {
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        maps: &Maps,
    ) -> Result<Self, RenderError> {
        maps.check(device)?;
        let relief = maps.displacement.map(|values| Relief::new(maps.size, maps.layout, values));
        let slopes = maps.implied_normal();
        let normal = maps.normal.or(slopes.as_ref().map(|all| all.each_ref().map(Vec::as_slice)));
        let with = |parts: Option<[_; 3]>, last| match parts {
            Some([first, second, third]) => [Some(first), Some(second), Some(third), last],
            None => [None, None, None, last],
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let default = |name| [0, 1, 2, 3].map(|part| material::default(name, part));
        let [grey, opacity, ao, roughness, metallic] =
            ["albedo", "opacity", "ao", "roughness", "metallic"].map(|name| default(name)[0]);
        let textures = [
            (with(maps.albedo, maps.opacity), [grey, grey, grey, opacity]),
            ([maps.ao, maps.roughness, maps.metallic, None], [ao, roughness, metallic, 0.0]),
            (with(normal, None), default("normal")),
            (with(maps.emission, None), default("emission")),
        ]
        .map(|(channels, defaults)| {
            let texture = upload(device, queue, maps, channels, defaults);
            fill_mipmaps(device, &mut encoder, pipelines, &texture);
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
        });
        queue.submit([encoder.finish()]);
        let [address_mode_u, address_mode_v] = maps.layout.wraps().map(|wraps| {
            if wraps { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge }
        });
        let samplers = [16, 1].map(|anisotropy_clamp| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                ..Default::default()
            })
        });
        Ok(Self { layout: maps.layout, textures, samplers, relief, opaque: maps.is_opaque() })
    }
}

/// Interleaves four channels into a texture, of one texel a layer if all are absent.
fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    maps: &Maps,
    channels: [Option<&[f32]>; 4],
    defaults: [f32; 4],
) -> wgpu::Texture {
    let [width, height] = if channels.iter().any(Option::is_some) { maps.size } else { [1, 1] };
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: maps.layout.pictures() };
    let mut row = vec![defaults; width as usize];
    let mut texels = vec![f16::ZERO; row.len() * 4 * (height * maps.layout.pictures()) as usize];
    for (number, halves) in texels.chunks_exact_mut(row.len() * 4).enumerate() {
        for (part, channel) in channels.iter().enumerate() {
            let values = channel.map_or(&[][..], |values| &values[number * row.len()..]);
            row.iter_mut().zip(values).for_each(|(texel, &value)| texel[part] = finite(value));
        }
        halves.convert_from_f32_slice(row.as_flattened());
    }
    let plain = texture("map", [width, height], MAP_FORMAT);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        size,
        mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
        usage: plain.usage | wgpu::TextureUsages::COPY_DST,
        ..plain
    });
    let (bytes_per_row, rows_per_image) = (Some(width * 8), Some(height));
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
    queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&texels), layout, size);
    texture
}

/// Draws each level from the one before. wgpu's own blitter would not filter as it shrinks.
fn fill_mipmaps(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    pipelines: &Pipelines,
    texture: &wgpu::Texture,
) {
    let layout = pipelines.mipmap.get_bind_group_layout(0);
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    let linear = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter,
        min_filter,
        ..Default::default()
    });
    for base_array_layer in 0..texture.depth_or_array_layers() {
        let view = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_mip_level,
                mip_level_count: Some(1),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        for level in 1..texture.mip_level_count() {
            let larger = bind(device, &layout, [TextureView(&view(level - 1)), Sampler(&linear)]);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &view(level),
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_pipeline(&pipelines.mipmap);
            pass.set_bind_group(0, &larger, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
