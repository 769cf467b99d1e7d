//! Helpers for the textures and bind groups that the other modules make.

use half::f16;

use super::error::RenderError;

/// Checks that an image fits both a texture and the buffer that carries it there or back.
pub(super) fn check_size(
    device: &wgpu::Device,
    size: [u32; 2],
    pixel_bytes: u32,
) -> Result<(), RenderError> {
    let ([width, height], limits) = (size, device.limits());
    // A row is padded to 256 bytes, which is at most 64 pixels.
    let pixels = limits.max_buffer_size / u64::from(pixel_bytes);
    let padded = u64::from(width).next_multiple_of(64) * u64::from(height);
    if width == 0 || height == 0 {
        Err(RenderError::Empty)
    } else if width.max(height) > limits.max_texture_dimension_2d || padded > pixels {
        let limit = limits.max_texture_dimension_2d.min(pixels.isqrt() as u32 / 64 * 64);
        Err(RenderError::TooLarge { width, height, limit })
    } else {
        Ok(())
    }
}

/// Describes a plain texture that can be drawn into and sampled.
pub(super) fn texture(
    label: &'static str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// Binds resources in order, from binding 0.
pub(super) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries = &(0..).zip(resources).map(entry).collect::<Vec<_>>();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

/// The nearest value that a half float holds. One infinity would spread through all the mipmaps.
pub(super) fn finite(value: f32) -> f32 {
    const LARGEST: f32 = f16::MAX.to_f32_const();
    if value.is_nan() { 0.0 } else { value.clamp(-LARGEST, LARGEST) }
}
