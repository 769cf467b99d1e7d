//! A picture in the making: its mesh and its textures on the GPU.

use std::sync::Arc;

use wgpu::{BufferUsages, TextureUsages};

use super::model::Vertex;
use super::pipelines::{
    DEPTH_FORMAT, LIGHT_FORMAT, PACKED_FORMAT, PICTURE_FORMAT, has_compute, texture,
};
use super::{Model, RenderError, Shot};
use crate::device::{ReadBack, upload};
use crate::{DeviceError, Gpu};

/// The bytes of a texel of [`PACKED_FORMAT`].
const PACKED_BYTES: u32 = 16;

/// A picture that is gathering samples. One that is used again keeps what memory it can.
#[derive(Default)]
pub struct Film {
    pub(super) targets: Option<Targets>,
    pub(super) geometry: Option<Geometry>,
    /// With the top left corner of the part of it that is drawn.
    pub(super) shot: Option<(Shot, [u32; 2])>,
    pub(super) samples: u32,
}

impl Film {
    /// Its width and height, once it has been started.
    pub fn size(&self) -> [u32; 2] {
        self.targets.as_ref().map_or([0; 2], |targets| targets.size)
    }

    /// The samples in each pixel so far.
    pub fn samples(&self) -> u32 {
        self.samples
    }
}

/// A model's buffers, and its shadow map.
pub struct Geometry {
    pub(super) model: Arc<Model>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each vertex's displacement, and then each one's opacity.
    pub(super) relief: wgpu::Buffer,
    pub(super) shadow_map: wgpu::TextureView,
}

impl Geometry {
    pub(super) fn new(device: &wgpu::Device, model: &Arc<Model>) -> Result<Self, RenderError> {
        let count = model.vertices.len();
        if (count * size_of::<Vertex>()) as u64 > device.limits().max_buffer_size {
            return Err(RenderError::TooManyVertices(count));
        }
        // A few texels for each segment. A coarse mesh is for a quick picture.
        let side = (4 * count.isqrt() as u32).clamp(256, 1536);
        let storage =
            if has_compute(device) { BufferUsages::STORAGE } else { BufferUsages::empty() };
        Ok(Self {
            model: model.clone(),
            vertices: upload(device, bytemuck::cast_slice(&model.vertices), BufferUsages::VERTEX)?,
            indices: upload(device, bytemuck::cast_slice(&model.indices), BufferUsages::INDEX)?,
            relief: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("relief"),
                size: 8 * count as u64,
                usage: BufferUsages::VERTEX | BufferUsages::COPY_DST | storage,
                mapped_at_creation: false,
            }),
            shadow_map: texture(
                device,
                [side; 2],
                DEPTH_FORMAT,
                1,
                TextureUsages::RENDER_ATTACHMENT,
            ),
        })
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.relief.slice(..));
        pass.set_vertex_buffer(2, self.relief.slice(self.relief.size() / 2..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..3 * self.model.indices.len() as u32, 0, 0..1);
    }
}

/// The textures that are as large as the picture.
pub struct Targets {
    pub(super) size: [u32; 2],
    /// The G-buffer. See `packing.wgsl`.
    pub(super) surface: [wgpu::TextureView; 2],
    pub(super) depth: wgpu::TextureView,
    /// The material's channels, as half floats.
    pub(super) material: [wgpu::TextureView; 2],
    /// The far side of a shape that can be seen through.
    pub(super) under: wgpu::TextureView,
    pub(super) mean: wgpu::TextureView,
    /// A compute shader cannot blend, so it writes the next mean here, and the two then change places.
    pub(super) spare: wgpu::TextureView,
    pub(super) picture: wgpu::TextureView,
}

impl Targets {
    pub(super) fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self, RenderError> {
        let ([width, height], limits) = (size, device.limits());
        let pixels = limits.max_buffer_size / u64::from(2 * PACKED_BYTES);
        if width == 0 || height == 0 {
            return Err(RenderError::Empty);
        } else if width.max(height) > limits.max_texture_dimension_2d
            || u64::from(width).next_multiple_of(64) * u64::from(height) > pixels
        {
            let limit = limits.max_texture_dimension_2d.min(pixels.isqrt() as u32 / 64 * 64);
            return Err(RenderError::TooLarge { width, height, limit });
        }
        let drawn = |format| texture(device, size, format, 1, TextureUsages::RENDER_ATTACHMENT);
        let read = |format| {
            texture(
                device,
                size,
                format,
                1,
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            )
        };
        let storage = if has_compute(device) {
            TextureUsages::STORAGE_BINDING
        } else {
            TextureUsages::empty()
        };
        let light =
            || texture(device, size, LIGHT_FORMAT, 1, TextureUsages::RENDER_ATTACHMENT | storage);
        Ok(Self {
            size,
            surface: [PACKED_FORMAT; 2].map(read),
            depth: drawn(DEPTH_FORMAT),
            material: [(); 2].map(|()| {
                texture(device, size, PACKED_FORMAT, 1, TextureUsages::COPY_DST | storage)
            }),
            under: light(),
            mean: light(),
            spare: light(),
            picture: read(PICTURE_FORMAT),
        })
    }

    /// The pixels from one row to the next, once they are in a buffer.
    fn stride(&self) -> u32 {
        self.size[0].next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4)
    }

    /// The pixels in a buffer, with those that pad its rows.
    pub(super) fn padded_pixels(&self) -> usize {
        (self.stride() * self.size[1]) as usize
    }

    fn layout(&self, pixel_bytes: u32, layer: usize) -> wgpu::TexelCopyBufferLayout {
        let offset = (layer * self.padded_pixels()) as u64 * u64::from(pixel_bytes);
        wgpu::TexelCopyBufferLayout {
            offset,
            bytes_per_row: Some(self.stride() * pixel_bytes),
            rows_per_image: None,
        }
    }

    /// Submits `commands`, waits, and hands `read` the texels of `views`, one after another, in padded rows.
    pub(super) fn read<T>(
        &self,
        gpu: &Gpu,
        mut commands: wgpu::CommandEncoder,
        views: &[wgpu::TextureView],
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, DeviceError> {
        let bytes = views[0].texture().format().block_copy_size(None).expect("a plain format");
        let buffer = &ReadBack::buffer(&gpu.device, self.layout(bytes, views.len()).offset);
        for (layer, texture) in views.iter().map(wgpu::TextureView::texture).enumerate() {
            let destination =
                wgpu::TexelCopyBufferInfo { buffer, layout: self.layout(bytes, layer) };
            commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        }
        ReadBack::start(&gpu.queue, commands, buffer).finish(&gpu.device, read)
    }

    /// The picture's rows from the top, with no padding.
    pub(super) fn read_picture(&self, gpu: &Gpu) -> Result<Vec<u8>, DeviceError> {
        self.read(
            gpu,
            gpu.device.create_command_encoder(&Default::default()),
            std::slice::from_ref(&self.picture),
            |bytes| {
                bytes
                    .chunks(4 * self.stride() as usize)
                    .map(|row| &row[..4 * self.size[0] as usize])
                    .collect::<Vec<_>>()
                    .concat()
            },
        )
    }

    /// Fills [`Self::material`] from padded rows.
    pub(super) fn write_material(&self, queue: &wgpu::Queue, layers: [&[u8]; 2]) {
        for (texture, bytes) in self.material.iter().map(wgpu::TextureView::texture).zip(layers) {
            queue.write_texture(
                texture.as_image_copy(),
                bytes,
                self.layout(PACKED_BYTES, 0),
                texture.size(),
            );
        }
    }
}
