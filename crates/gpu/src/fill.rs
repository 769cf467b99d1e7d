//! Takes a kernel's results into textures without leaving the GPU.
//!
//! A second, fixed shader packs them as texels, which are then copied. Unlike storage textures,
//! that serves sRGB and the narrow formats, and one compiled kernel serves any set of targets.

use std::sync::Arc;

use matgraph::origin::Patch;
use matgraph::{Program, Uniforms};

use crate::device::{pipeline, submit};
use crate::kernel::{Kernel, Piece, most_bytes, readable, record, results_buffer};
use crate::passes::SharedPlane;
use crate::texture::Layout;
use crate::{DeviceError, Gpu};

/// The words of a row that one workgroup of `pack.wgsl` writes.
const WORKGROUP_WORDS: u32 = 64;

pub(crate) struct Packer {
    pipeline: wgpu::ComputePipeline,
    results: wgpu::Buffer,
    texels: wgpu::Buffer,
}

impl Packer {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let [results, texels] = [(); 2].map(|()| results_buffer(device, 0));
        Self { pipeline: pipeline(device, include_str!("pack.wgsl")), results, texels }
    }

    /// There must be a layout, and a sample.
    pub(crate) fn fill(
        &mut self,
        Gpu { device, queue }: &Gpu,
        program: &Program,
        kernel: &Kernel,
        settings: (&Uniforms, &[Arc<SharedPlane>]),
        patch: &Patch,
        layouts: &[Layout],
    ) -> Result<(), DeviceError> {
        let (limits, grid, whole) =
            (device.limits(), &patch.grid, [patch.columns.len(), patch.rows.len()]);
        let [across, down] = kernel.piece_size(&limits, program, whole);
        let row_bytes = layouts.iter().map(|layout| layout.row_bytes(across)).fold(1, u32::max);
        let rows = (most_bytes(&limits) / u64::from(row_bytes))
            .clamp(1, limits.max_compute_workgroups_per_dimension.into());
        let down = down.min(rows as usize);

        let result_bytes = across * program.channels().len() * size_of::<f32>();
        for (buffer, bytes) in
            [(&mut self.results, result_bytes), (&mut self.texels, row_bytes as usize)]
        {
            if buffer.size() < (down * bytes) as u64 {
                *buffer = results_buffer(device, (down * bytes) as u64);
            }
        }
        for piece in Piece::within(patch, [across, down]) {
            let mut commands =
                kernel.dispatch(device, settings, &piece, &piece.positions(grid), &self.results)?;
            for layout in layouts {
                self.pack(device, &mut commands, layout, &piece)?;
                self.copy(&mut commands, layout, &piece, grid.y.count);
            }
            submit(queue, commands);
        }
        Ok(())
    }

    fn pack(
        &self,
        device: &wgpu::Device,
        commands: &mut wgpu::CommandEncoder,
        layout: &Layout,
        piece: &Piece,
    ) -> Result<(), DeviceError> {
        let (width, height) = (piece.columns.len(), piece.rows.len() as u32);
        let row_words = layout.row_bytes(width) / 4;
        let sizes =
            [width as u32, height, row_words, layout.component_count, layout.component_bytes];
        let settings =
            readable(device, &[&sizes, bytemuck::cast_slice(&layout.components)].concat())?;
        let buffers = [&settings, &self.results, &self.texels];
        record(device, commands, &self.pipeline, &buffers, [row_words / WORKGROUP_WORDS, height]);
        Ok(())
    }

    /// A piece's rows may lie in several slices, each `height` rows high.
    fn copy(
        &self,
        commands: &mut wgpu::CommandEncoder,
        layout: &Layout,
        piece: &Piece,
        height: usize,
    ) {
        let (target, row_bytes) = (layout.target, layout.row_bytes(piece.columns.len()));
        for slice in piece.rows.start / height..piece.rows.end.div_ceil(height) {
            let rows =
                piece.rows.start.max(slice * height)..piece.rows.end.min((slice + 1) * height);
            let place = [piece.columns.start, rows.start % height, slice];
            let [x, y, z] = [0, 1, 2].map(|axis| target.origin[axis] + place[axis] as u32);
            let from = wgpu::TexelCopyBufferLayout {
                offset: (rows.start - piece.rows.start) as u64 * u64::from(row_bytes),
                bytes_per_row: Some(row_bytes),
                rows_per_image: None,
            };
            commands.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &self.texels, layout: from },
                wgpu::TexelCopyTextureInfo {
                    mip_level: target.mip_level,
                    origin: wgpu::Origin3d { x, y, z },
                    ..target.texture.as_image_copy()
                },
                wgpu::Extent3d {
                    width: piece.columns.len() as u32,
                    height: rows.len() as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
}
