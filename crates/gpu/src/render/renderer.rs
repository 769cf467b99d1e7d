//! The passes of one picture, and what is kept between pictures.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::geometry::Geometry;
use super::maps::Material;
use super::pipelines::{DEPTH_FORMAT, Pipelines};
use super::resources::{bind, texture};
use super::shape::POLE_FADE;
use super::target::{self, Target};
use super::{Layout, Maps, RenderError, Shape, View};
use crate::device::guarded;

const SHADOW_SIZE: u32 = 1536;

/// The shader's `Scene`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Scene {
    camera: Mat4,
    shadow: Mat4,
    eye: Vec4,
    light: Vec4,
    repeats: Vec2,
    last_picture: u32,
    pole_fade: f32,
}

/// Draws lit pictures of one material at a time.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    scene: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    shadow_group: wgpu::BindGroup,
    material: Material,
    geometry: Option<Geometry>,
    target: Option<Target>,
}

impl Renderer {
    /// Compiles the shader, and starts with a plain grey material. Needs no optional features.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, RenderError> {
        guarded(device, || {
            let linear = wgpu::FilterMode::Linear;
            let pipelines = Pipelines::new(device);
            let scene = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("scene"),
                size: size_of::<Scene>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let shadow_map = device
                .create_texture(&texture("shadow map", [SHADOW_SIZE; 2], DEPTH_FORMAT))
                .create_view(&Default::default());
            let comparison = device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            });
            let resources = [Sampler(&comparison), TextureView(&shadow_map)];
            let plain = Maps { size: [1, 1], ..Maps::default() };
            Ok(Self {
                device: device.clone(),
                queue: queue.clone(),
                shadow_group: bind(device, &pipelines.shadow_layout, resources),
                material: Material::new(device, queue, &pipelines, &plain)?,
                pipelines,
                scene,
                shadow_map,
                geometry: None,
                target: None,
            })
        })
    }

    /// Replaces the material. After an error the old one remains.
    pub fn set_maps(&mut self, maps: &Maps) -> Result<(), RenderError> {
        let Self { device, queue, pipelines, .. } = &*self;
        self.material = guarded(device, || Material::new(device, queue, pipelines, maps))?;
        if let Some(geometry) = &mut self.geometry {
            geometry.displaced = None;
        }
        Ok(())
    }

    /// Draws a picture of `size` pixels without waiting for the GPU.
    ///
    /// The result is an opaque `Rgba8Unorm` texture of sRGB values, as egui wants. The same texture
    /// is drawn over and returned until the size changes or a call fails.
    pub fn draw(&mut self, view: &View, size: [u32; 2]) -> Result<wgpu::TextureView, RenderError> {
        if let Layout::Charts(shape) = self.material.layout
            && shape != view.shape
        {
            return Err(RenderError::WrongShape { maps: shape, view: view.shape });
        }
        // Both are put back only on success, so nothing that failed to allocate is ever reused.
        let target = self.target.take().filter(|target| target.size == size);
        let geometry = self.geometry.take().filter(|geometry| geometry.suits(view));
        let device = &self.device;
        let target = guarded(device, || target.map_or_else(|| Target::new(device, size), Ok))?;
        let geometry = guarded(device, || {
            let mut geometry = geometry.map_or_else(|| Geometry::new(device, view), Ok)?;
            geometry.place(&self.queue, self.material.relief.as_ref(), view.displace);
            let scene = self.scene(view, size, &geometry);
            self.queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&scene));
            self.queue.submit([self.encode(view, &geometry, &target)]);
            Ok::<_, RenderError>(geometry)
        })?;
        self.geometry = Some(geometry);
        Ok(self.target.insert(target).picture.clone())
    }

    /// Draws a picture and waits for it: four bytes a pixel, sRGB and opaque, rows from the top.
    pub fn render(&mut self, view: &View, size: [u32; 2]) -> Result<Vec<u8>, RenderError> {
        let picture = self.draw(view, size)?;
        guarded(&self.device, || target::read(&self.device, &self.queue, picture.texture()))
    }

    fn scene(&self, view: &View, size: [u32; 2], geometry: &Geometry) -> Scene {
        let ((eye, camera), (light, shadow)) = (view.camera(size, &geometry.placed), view.light());
        let tiled = self.material.layout == Layout::Tile;
        Scene {
            camera,
            shadow,
            eye: eye.extend(1.0),
            light: light.extend(0.0),
            repeats: if tiled { UVec2::from(view.shape.tiles()).as_vec2() } else { Vec2::ONE },
            last_picture: self.material.layout.pictures() - 1,
            pole_fade: if tiled && view.shape == Shape::Sphere { POLE_FADE } else { 0.0 },
        }
    }

    fn encode(&self, view: &View, geometry: &Geometry, target: &Target) -> wgpu::CommandBuffer {
        let Self { device, pipelines, material, .. } = self;
        let resources =
            [self.scene.as_entire_binding(), Sampler(&material.samplers[usize::from(view.draft)])];
        let resources = resources.into_iter().chain(material.textures.iter().map(TextureView));
        let scene_group = bind(device, &pipelines.scene_layout, resources);
        let depth = |view, store| {
            let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
        };
        let mut encoder = device.create_command_encoder(&Default::default());

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: depth(&self.shadow_map, wgpu::StoreOp::Store),
            ..Default::default()
        });
        pass.set_bind_group(0, &scene_group, &[]);
        geometry.draw(&mut pass, &pipelines.shadow);
        drop(pass);

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.samples,
                depth_slice: None,
                resolve_target: Some(&target.picture),
                ops: wgpu::Operations { store: wgpu::StoreOp::Discard, ..Default::default() },
            })],
            depth_stencil_attachment: depth(&target.depth, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &scene_group, &[]);
        pass.set_bind_group(1, &self.shadow_group, &[]);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        // The far side goes first, so that the near side blends over it.
        if view.shape == Shape::Plane || !material.opaque {
            geometry.draw(&mut pass, &pipelines.back_faces);
        }
        geometry.draw(&mut pass, &pipelines.front_faces);
        drop(pass);
        encoder.finish()
    }
}
