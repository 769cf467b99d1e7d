//! A shape's mesh on the GPU, displaced and framed.

use glam::Vec3;
use wgpu::BufferUsages;

use super::relief::Relief;
use super::{Mesh, RenderError, Shape, Vertex, View};
use crate::device::upload;

/// The buffers of one mesh. Only `positions` changes with the maps.
pub(super) struct Geometry {
    shape: Shape,
    subdivisions: u32,
    mesh: Mesh,
    positions: wgpu::Buffer,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// What `positions` holds, for the camera to frame.
    pub(super) placed: Vec<Vec3>,
    /// The [`View::displace`] that `positions` was filled for, or `None` if it is out of date.
    pub(super) displaced: Option<bool>,
}

impl Geometry {
    /// The two vertex buffers, as the shader's `Vertex` reads them.
    pub(super) const BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vec3>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        }),
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![
                1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3,
                5 => Float32x2, 6 => Uint32
            ],
        }),
    ];

    pub(super) fn new(device: &wgpu::Device, view: &View) -> Result<Self, RenderError> {
        let View { shape, subdivisions, .. } = *view;
        let [columns, rows] = shape.segments(subdivisions).map(u64::from);
        let count = (columns + 1) * (rows + 1) * u64::from(shape.charts());
        let bytes = count * size_of::<Vertex>() as u64;
        if subdivisions > Shape::MAX_SUBDIVISIONS || bytes > device.limits().max_buffer_size {
            return Err(RenderError::TooManySubdivisions(subdivisions));
        }
        let mesh = shape.mesh(subdivisions);
        let vertices = upload(device, bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX)?;
        let indices = upload(device, bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX)?;
        let positions = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("positions"),
            size: count * size_of::<Vec3>() as u64,
            usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self {
            shape,
            subdivisions,
            mesh,
            positions,
            vertices,
            indices,
            placed: Vec::new(),
            displaced: None,
        })
    }

    pub(super) fn suits(&self, view: &View) -> bool {
        (self.shape, self.subdivisions) == (view.shape, view.subdivisions)
    }

    /// Moves the vertices if they are out of date, then fits them into the unit sphere so that the
    /// camera and the shadow map need know nothing of the displacement's range.
    pub(super) fn place(&mut self, queue: &wgpu::Queue, relief: Option<&Relief>, displace: bool) {
        if self.displaced.replace(displace) == Some(displace) {
            return;
        }
        let mut positions = self.mesh.displaced(|vertex| match relief {
            Some(relief) if displace => relief.sample(self.shape, self.subdivisions, vertex),
            _ => 0.0,
        });
        let heights = || positions.iter().map(|position| position.y);
        let middle =
            (heights().fold(f32::MAX, f32::min) + heights().fold(f32::MIN, f32::max)) / 2.0;
        let centre = if self.shape == Shape::Plane { Vec3::Y * middle } else { Vec3::ZERO };
        let radius = positions.iter().map(|place| place.distance(centre)).fold(1e-3, f32::max);
        positions.iter_mut().for_each(|position| *position = (*position - centre) / radius);
        queue.write_buffer(&self.positions, 0, bytemuck::cast_slice(&positions));
        self.placed = positions;
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.positions.slice(..));
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.mesh.indices.len() as u32, 0, 0..1);
    }
}
