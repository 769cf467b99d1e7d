//! The passes of one sample.

use std::sync::Arc;

use wgpu::BindingResource::{Sampler, TextureView};

use super::film::{Geometry, Targets};
use super::pipelines::Pipelines;
use super::prefilter::Reflections;
use super::scene::Scene;
use super::{Environment, Film, Framing, Model, Placement, RenderError, View};
use crate::device::{bind, guarded, submit, wait};
use crate::{DeviceError, Gpu};

/// The side of the parts that [`Renderer::render`] draws a large picture in.
const PART: u32 = 2048;

/// All of a picture but its material.
#[derive(Clone)]
pub struct Shot {
    /// The mesh.
    pub model: Arc<Model>,
    /// Its extent, as [`HostSource::framing`](super::HostSource::framing) gives it for this mesh or a coarser one.
    pub framing: Arc<Framing>,
    /// Which part of the graph it shows.
    pub placement: Placement,
    /// The light.
    pub environment: Arc<Environment>,
    /// The camera.
    pub view: View,
    /// The width and height.
    pub size: [u32; 2],
}

/// What evaluates a material for the renderer.
pub trait Source: sealed::Evaluate {
    /// The program that is evaluated for each pixel.
    fn program(&self) -> &matgraph::Program {
        self.material().program()
    }
}

pub(super) mod sealed {
    use super::{DeviceError, Geometry, Gpu, Placement, Targets};

    pub trait Evaluate {
        fn material(&self) -> &crate::render::Material;

        /// Fills the geometry's relief.
        fn vertices(
            &mut self,
            gpu: &Gpu,
            geometry: &Geometry,
            placement: Placement,
        ) -> Result<(), DeviceError>;

        /// Fills the targets' material from the G-buffer that `commands` draw, and gives the commands to go on with.
        /// `spacing` is about the length of a pixel.
        fn pixels(
            &mut self,
            gpu: &Gpu,
            commands: wgpu::CommandEncoder,
            targets: &Targets,
            spacing: f32,
            placement: Placement,
        ) -> Result<wgpu::CommandEncoder, DeviceError>;
    }
}

/// Draws lit pictures. It needs no optional feature, and no compute shaders.
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    scene: wgpu::Buffer,
    scene_group: wgpu::BindGroup,
    /// For the shadow map and for the environment.
    samplers: [wgpu::Sampler; 2],
    reflections: Option<(Arc<Environment>, Reflections)>,
}

impl Renderer {
    /// Compiles its shaders.
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let device = &gpu.device;
        guarded(device, || {
            let pipelines = Pipelines::new(device);
            let scene = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("scene"),
                size: size_of::<Scene>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            let linear =
                || wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
            let samplers = [
                wgpu::SamplerDescriptor {
                    compare: Some(wgpu::CompareFunction::LessEqual),
                    ..linear()
                },
                wgpu::SamplerDescriptor {
                    address_mode_u: wgpu::AddressMode::Repeat,
                    mipmap_filter: wgpu::MipmapFilterMode::Linear,
                    ..linear()
                },
            ];
            Ok(Self {
                gpu: gpu.clone(),
                scene_group: bind(
                    device,
                    &pipelines.scene_layout,
                    [(0, scene.as_entire_binding())],
                ),
                pipelines,
                scene,
                samplers: samplers.map(|descriptor| device.create_sampler(&descriptor)),
                reflections: None,
            })
        })
    }

    /// Draws a picture with `samples` in each pixel, and waits for it: four bytes a pixel, sRGB and opaque,
    /// in rows from the top.
    pub fn render(
        &mut self,
        shot: &Shot,
        source: &mut dyn Source,
        samples: u32,
    ) -> Result<Vec<u8>, RenderError> {
        let ([width, height], limit) =
            (shot.size, self.gpu.device.limits().max_texture_dimension_2d);
        if width == 0 || height == 0 {
            return Err(RenderError::Empty);
        } else if width.max(height) > limit {
            return Err(RenderError::TooLarge { width, height, limit });
        }
        let (mut film, mut bytes) =
            (Film::default(), vec![0; 4 * width as usize * height as usize]);
        for top in (0..height).step_by(PART as usize) {
            for left in (0..width).step_by(PART as usize) {
                let size = [PART.min(width - left), PART.min(height - top)];
                self.start_part(&mut film, shot, source, [[left, top], size])?;
                (0..samples).try_for_each(|_| self.add_sample(&mut film, source))?;
                let rows = bytes.chunks_mut(4 * width as usize).skip(top as usize);
                for (row, part) in rows.zip(self.read(&film)?.chunks(4 * size[0] as usize)) {
                    row[4 * left as usize..][..part.len()].copy_from_slice(part);
                }
            }
        }
        Ok(bytes)
    }

    /// Starts `film` on a picture with no samples yet: displaces the mesh, and casts its shadow.
    pub fn start(
        &mut self,
        film: &mut Film,
        shot: &Shot,
        source: &mut dyn Source,
    ) -> Result<(), RenderError> {
        self.start_part(film, shot, source, [[0; 2], shot.size])
    }

    fn start_part(
        &mut self,
        film: &mut Film,
        shot: &Shot,
        source: &mut dyn Source,
        part @ [corner, size]: [[u32; 2]; 2],
    ) -> Result<(), RenderError> {
        // Each is put back only on success, so nothing that failed to allocate is ever used again.
        let Film { targets, geometry, .. } = std::mem::take(film);
        let targets = targets.filter(|targets| targets.size == size);
        let geometry = geometry.filter(|geometry| Arc::ptr_eq(&geometry.model, &shot.model));
        let reflections =
            self.reflections.take().filter(|(known, _)| Arc::ptr_eq(known, &shot.environment));
        let gpu @ Gpu { device, queue } = &self.gpu;
        let (targets, geometry, reflections) = guarded(device, || {
            let targets = targets.map_or_else(|| Targets::new(device, size), Ok)?;
            let geometry = geometry.map_or_else(|| Geometry::new(device, &shot.model), Ok)?;
            let reflections = reflections.unwrap_or_else(|| {
                (shot.environment.clone(), Reflections::new(gpu, &shot.environment))
            });
            source.vertices(gpu, &geometry, shot.placement)?;
            queue.write_buffer(
                &self.scene,
                0,
                bytemuck::bytes_of(&Scene::new(shot, source.material(), part, 0)),
            );
            let mut commands = device.create_command_encoder(&Default::default());
            geometry.draw(
                &mut self.pass(&mut commands, &[], Some(&geometry.shadow_map), true),
                &self.pipelines.shadow,
            );
            submit(queue, commands);
            Ok::<_, RenderError>((targets, geometry, reflections))
        })?;
        self.reflections = Some(reflections);
        *film = Film {
            targets: Some(targets),
            geometry: Some(geometry),
            shot: Some((shot.clone(), corner)),
            samples: 0,
        };
        Ok(())
    }

    /// Adds a sample to each pixel. With a [`DeviceSource`](super::DeviceSource) it does not wait for the GPU.
    ///
    /// # Panics
    /// If `film` is not the last that was started.
    pub fn add_sample(&self, film: &mut Film, source: &mut dyn Source) -> Result<(), RenderError> {
        let ((shot, corner), targets, geometry) = parts(film);
        let gpu @ Gpu { device, queue } = &self.gpu;
        let mut scene = Scene::new(shot, source.material(), [*corner, targets.size], film.samples);
        let spacing = shot.view.pixel(shot.size) * shot.framing.radius / shot.model.tile;
        let [all, far, near] = &self.pipelines.surface;
        // The far side goes first, so that the near side blends over it.
        let layers = match source.material().is_opaque {
            true => &[(all, &targets.mean, &targets.under)][..],
            false => &[(far, &targets.under, &targets.mean), (near, &targets.mean, &targets.under)],
        };
        guarded(device, || {
            for (layer, &(faces, target, under)) in layers.iter().enumerate() {
                let is_last = layer + 1 == layers.len();
                let earlier = if is_last { film.samples } else { 0 };
                (scene.has_under, scene.weight) = (layer as u32, 1.0 / (earlier + 1) as f32);
                queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&scene));
                let mut commands = device.create_command_encoder(&Default::default());
                geometry.draw(
                    &mut self.pass(&mut commands, &targets.surface, Some(&targets.depth), true),
                    faces,
                );
                let mut commands =
                    source.pixels(gpu, commands, targets, spacing, shot.placement)?;
                if let Some((pipeline, layout)) = &self.pipelines.shade_compute {
                    let views = [&targets.mean, if is_last { &targets.spare } else { target }];
                    let mut pass = commands.begin_compute_pass(&Default::default());
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &self.scene_group, &[]);
                    pass.set_bind_group(1, &self.screen_group(film, under), &[]);
                    pass.set_bind_group(
                        2,
                        &bind(device, layout, (0..).zip(views.map(TextureView))),
                        &[],
                    );
                    pass.dispatch_workgroups(
                        targets.size[0].div_ceil(16),
                        targets.size[1].div_ceil(8),
                        1,
                    );
                } else {
                    let (target, weight) = (std::slice::from_ref(target), scene.weight.into());
                    let mut pass = self.pass(&mut commands, target, None, earlier == 0);
                    pass.set_blend_constant(wgpu::Color {
                        r: weight,
                        g: weight,
                        b: weight,
                        a: weight,
                    });
                    self.cover(pass, &self.pipelines.shade, film, under);
                }
                submit(queue, commands);
            }
            Ok::<_, RenderError>(())
        })?;
        if let Some(Targets { mean, spare, .. }) =
            film.targets.as_mut().filter(|_| self.pipelines.shade_compute.is_some())
        {
            std::mem::swap(mean, spare);
        }
        film.samples += 1;
        Ok(())
    }

    /// The mean of the samples so far, once the GPU has drawn it: an opaque `Rgba8Unorm` texture of sRGB
    /// values, as egui wants. The film draws over the same texture until its size changes.
    pub fn picture(&self, film: &Film) -> Result<wgpu::TextureView, RenderError> {
        let (Gpu { device, queue }, targets) = (&self.gpu, parts(film).1);
        guarded(device, || {
            let mut commands = device.create_command_encoder(&Default::default());
            let pass = self.pass(&mut commands, std::slice::from_ref(&targets.picture), None, true);
            self.cover(pass, &self.pipelines.resolve, film, &targets.mean);
            wait(device, submit(queue, commands))?;
            Ok(targets.picture.clone())
        })
    }

    /// The same as bytes, as [`Self::render`] gives them.
    pub fn read(&self, film: &Film) -> Result<Vec<u8>, RenderError> {
        self.picture(film)?;
        guarded(&self.gpu.device, || Ok(parts(film).1.read_picture(&self.gpu)?))
    }

    fn pass<'a>(
        &self,
        commands: &'a mut wgpu::CommandEncoder,
        colors: &[wgpu::TextureView],
        depth: Option<&wgpu::TextureView>,
        clears: bool,
    ) -> wgpu::RenderPass<'a> {
        let (load, store) = (
            if clears { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load },
            wgpu::StoreOp::Store,
        );
        let color = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store },
            })
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
        let mut pass =
            commands.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &colors.iter().map(color).collect::<Vec<_>>(),
                depth_stencil_attachment: depth.map(|view| {
                    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
                }),
                ..Default::default()
            });
        pass.set_bind_group(0, &self.scene_group, &[]);
        pass
    }

    /// Runs one of `shade.wgsl`'s fragment shaders at every pixel.
    fn cover(
        &self,
        mut pass: wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        film: &Film,
        under: &wgpu::TextureView,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &self.screen_group(film, under), &[]);
        pass.draw(0..3, 0..1);
    }

    /// All that `shade.wgsl` reads.
    fn screen_group(&self, film: &Film, under: &wgpu::TextureView) -> wgpu::BindGroup {
        let ((_, Targets { surface, depth, material, .. }, geometry), [comparison, linear]) =
            (parts(film), &self.samplers);
        let Reflections { levels, irradiance } =
            &self.reflections.as_ref().expect("a film has been started").1;
        let screen =
            [&surface[0], &surface[1], depth, &material[0], &material[1], under].map(TextureView);
        let light = [
            Sampler(comparison),
            TextureView(&geometry.shadow_map),
            Sampler(linear),
            TextureView(levels),
            TextureView(irradiance),
        ];
        bind(
            &self.gpu.device,
            &self.pipelines.shade_layout,
            (0..).zip(screen.into_iter().chain(light)),
        )
    }
}

fn parts(film: &Film) -> (&(Shot, [u32; 2]), &Targets, &Geometry) {
    let Film { shot: Some(shot), targets: Some(targets), geometry: Some(geometry), .. } = film
    else {
        panic!("the film has not been started")
    };
    (shot, targets, geometry)
}
