//! The one shader, and the fixed states that it runs in.

use super::geometry::Geometry;

/// The picture's format. The shader encodes sRGB itself, as egui expects of a texture.
pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const MAP_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const SAMPLES: u32 = 4;

pub(super) struct Pipelines {
    /// Group 0: the scene's uniforms, a sampler and the four maps.
    pub(super) scene_layout: wgpu::BindGroupLayout,
    /// Group 1: the shadow map, apart because the pass that draws it cannot also bind it.
    pub(super) shadow_layout: wgpu::BindGroupLayout,
    pub(super) mipmap: wgpu::RenderPipeline,
    pub(super) shadow: wgpu::RenderPipeline,
    pub(super) backdrop: wgpu::RenderPipeline,
    pub(super) back_faces: wgpu::RenderPipeline,
    pub(super) front_faces: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        use wgpu::BindingType::{Buffer, Sampler, Texture};
        use wgpu::{SamplerBindingType, TextureSampleType, TextureViewDimension};

        let group = |types: &[wgpu::BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries = &(0..).zip(types).map(entry).collect::<Vec<_>>();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let texture = |sample_type, view_dimension| Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let ty = wgpu::BufferBindingType::Uniform;
        let uniforms = Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let map =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
        let depth = texture(TextureSampleType::Depth, TextureViewDimension::D2);
        let scene_layout =
            group(&[uniforms, Sampler(SamplerBindingType::Filtering), map, map, map, map]);
        let shadow_layout = group(&[Sampler(SamplerBindingType::Comparison), depth]);
        let groups = [Some(&scene_layout), Some(&shadow_layout)];
        let [unlit, lit] = [&groups[..1], &groups].map(|bind_group_layouts| {
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            device.create_pipeline_layout(&layout)
        });

        let text = [matgraph_codegen::LIGHTING, include_str!("render.wgsl")].concat();
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("lit preview"),
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let vertex = |name, buffers| wgpu::VertexState {
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            buffers,
        };
        let fragment = |name, targets| {
            let compilation_options = Default::default();
            Some(wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options,
                targets,
            })
        };
        let depth = |write, slope_scale| {
            Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(write),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
            })
        };
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })];
        let map_targets = [Some(MAP_FORMAT.into())];
        let surface = |cull_mode| wgpu::RenderPipelineDescriptor {
            label: Some("lit preview"),
            layout: Some(&lit),
            vertex: vertex("surface_vertex", &Geometry::BUFFERS),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: depth(true, 0.0),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            fragment: fragment("surface_fragment", &targets),
            multiview_mask: None,
            cache: None,
        };
        Self {
            mipmap: device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                layout: None,
                vertex: vertex("screen_vertex", &[]),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: fragment("mipmap_fragment", &map_targets),
                ..surface(None)
            }),
            shadow: device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&unlit),
                vertex: vertex("shadow_vertex", &Geometry::BUFFERS),
                // As many texels as the shader's filter reaches, or a slope would shade itself.
                depth_stencil: depth(true, 6.0),
                multisample: Default::default(),
                fragment: fragment("shadow_fragment", &[]),
                ..surface(None)
            }),
            backdrop: device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                vertex: vertex("screen_vertex", &[]),
                depth_stencil: depth(false, 0.0),
                fragment: fragment("backdrop_fragment", &targets),
                ..surface(None)
            }),
            back_faces: device.create_render_pipeline(&surface(Some(wgpu::Face::Front))),
            front_faces: device.create_render_pipeline(&surface(Some(wgpu::Face::Back))),
            scene_layout,
            shadow_layout,
        }
    }
}
