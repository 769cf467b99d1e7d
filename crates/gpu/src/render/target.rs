//! The textures that a picture is drawn into, and reading it back.

use super::RenderError;
use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, SAMPLES};
use super::resources::{check_size, texture};
use crate::device::ReadBack;

pub(super) struct Target {
    pub(super) size: [u32; 2],
    pub(super) picture: wgpu::TextureView,
    pub(super) samples: wgpu::TextureView,
    pub(super) depth: wgpu::TextureView,
}

impl Target {
    pub(super) fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self, RenderError> {
        check_size(device, size, 4)?;
        let create =
            |descriptor| device.create_texture(&descriptor).create_view(&Default::default());
        let [samples, depth] = [COLOR_FORMAT, DEPTH_FORMAT].map(|format| {
            create(wgpu::TextureDescriptor {
                sample_count: SAMPLES,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                ..texture("samples", size, format)
            })
        });
        let mut picture = texture("picture", size, COLOR_FORMAT);
        picture.usage |= wgpu::TextureUsages::COPY_SRC;
        Ok(Self { size, picture: create(picture), samples, depth })
    }
}

/// Waits for the GPU, and gives a picture's rows from the top with no padding.
pub(super) fn read(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    picture: &wgpu::Texture,
) -> Result<Vec<u8>, RenderError> {
    let row = picture.width() * 4;
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = &ReadBack::buffer(device, u64::from(stride) * u64::from(picture.height()));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    Ok(ReadBack::start(queue, encoder, buffer).finish(device, |bytes| {
        bytes.chunks(stride as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat()
    })?)
}
