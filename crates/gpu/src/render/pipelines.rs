//! The renderer's one shader, and the fixed states that it runs in.

use wgpu::TextureFormat as Format;

use super::model::Vertex;

/// The picture's format. The shader encodes sRGB itself, as egui expects of a texture.
pub(super) const PICTURE_FORMAT: Format = Format::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: Format = Format::Depth32Float;
/// For the G-buffer, and for the material at each pixel.
pub(super) const PACKED_FORMAT: Format = Format::Rgba32Uint;
pub(super) const LIGHT_FORMAT: Format = Format::Rgba16Float;
pub(super) const GEOMETRY_PACKING: &str = include_str!("packing.wgsl");

/// The vertices, their displacements and their opacities.
const BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 3] = {
    const fn buffer(
        stride: usize,
        attributes: &'static [wgpu::VertexAttribute],
    ) -> Option<wgpu::VertexBufferLayout<'static>> {
        Some(wgpu::VertexBufferLayout {
            array_stride: stride as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        })
    }
    [
        buffer(
            size_of::<Vertex>(),
            &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Float32x2, 5 => Unorm8x4],
        ),
        buffer(4, &wgpu::vertex_attr_array![6 => Float32]),
        buffer(4, &wgpu::vertex_attr_array![7 => Float32]),
    ]
};

pub(super) struct Pipelines {
    /// Group 0: the scene's uniforms.
    pub(super) scene_layout: wgpu::BindGroupLayout,
    /// Group 1: all that `shade.wgsl` reads.
    pub(super) shade_layout: wgpu::BindGroupLayout,
    pub(super) shadow: wgpu::RenderPipeline,
    /// For all faces, for those that face away, and for those that face the eye.
    pub(super) surface: [wgpu::RenderPipeline; 3],
    /// It mixes its result into the target by the blend constant.
    pub(super) shade: wgpu::RenderPipeline,
    /// The same as a compute shader, if the device has those, with the layout of its group 2.
    pub(super) shade_compute: Option<(wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
    pub(super) resolve: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        use wgpu::BindingType::{Buffer, Sampler, Texture};
        use wgpu::SamplerBindingType::{Comparison, Filtering};
        use wgpu::TextureSampleType::{Depth, Float, Uint};

        let group = |visibility, types: &[wgpu::BindingType]| {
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
        let [packed, exact, filtered, depth] =
            [Uint, Float { filterable: false }, Float { filterable: true }, Depth].map(
                |sample_type| Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
            );
        let uniforms = Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let has_compute = has_compute(device);
        let compute =
            if has_compute { wgpu::ShaderStages::COMPUTE } else { wgpu::ShaderStages::NONE };
        let scene_layout = group(wgpu::ShaderStages::VERTEX_FRAGMENT | compute, &[uniforms]);
        let shade_layout = group(
            wgpu::ShaderStages::FRAGMENT | compute,
            &[
                packed,
                packed,
                exact,
                packed,
                packed,
                exact,
                Sampler(Comparison),
                depth,
                Sampler(Filtering),
                filtered,
                filtered,
            ],
        );
        let groups = [Some(&scene_layout), Some(&shade_layout)];
        let [of_shape, of_screen] = [&groups[..1], &groups].map(|bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        });

        let text = [
            matgraph_codegen::LIGHTING,
            GEOMETRY_PACKING,
            include_str!("surface.wgsl"),
            include_str!("shade.wgsl"),
            if has_compute { include_str!("shade_compute.wgsl") } else { "" },
        ]
        .concat();
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("lit preview"),
            source,
        });
        // One that draws the shape has a face to cull and a bias for its depths.
        let pipeline = |[vertex, fragment]: [&str; 2],
                        shape: Option<(Option<wgpu::Face>, f32)>,
                        targets: &[Option<wgpu::ColorTargetState>]| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(if shape.is_some() { &of_shape } else { &of_screen }),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if shape.is_some() { &BUFFERS } else { &[] },
                },
                primitive: wgpu::PrimitiveState {
                    cull_mode: shape.and_then(|it| it.0),
                    ..Default::default()
                },
                depth_stencil: shape.map(|(_, slope_scale)| wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
                }),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let mix = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let mean = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color: mix, alpha: mix }),
            ..LIGHT_FORMAT.into()
        };
        let packed = [(); 2].map(|()| Some(PACKED_FORMAT.into()));
        let shade_compute = has_compute.then(|| {
            let written = wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: LIGHT_FORMAT,
                view_dimension: wgpu::TextureViewDimension::D2,
            };
            let own = group(compute, &[exact, written]);
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[groups[0], groups[1], Some(&own)],
                ..Default::default()
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("shade"),
                layout: Some(&layout),
                module,
                entry_point: Some("shade_compute"),
                compilation_options: Default::default(),
                cache: None,
            });
            (pipeline, own)
        });
        Self {
            shade_compute,
            // As many texels of bias as the shader's filter reaches, or a slope would shade itself.
            shadow: pipeline(["shadow_vertex", "shadow_fragment"], Some((None, 6.0)), &[]),
            surface: [None, Some(wgpu::Face::Front), Some(wgpu::Face::Back)].map(|culled| {
                pipeline(["surface_vertex", "surface_fragment"], Some((culled, 0.0)), &packed)
            }),
            shade: pipeline(["screen_vertex", "shade_fragment"], None, &[Some(mean)]),
            resolve: pipeline(
                ["screen_vertex", "resolve_fragment"],
                None,
                &[Some(PICTURE_FORMAT.into())],
            ),
            scene_layout,
            shade_layout,
        }
    }
}

pub(super) fn has_compute(device: &wgpu::Device) -> bool {
    device.limits().max_storage_textures_per_shader_stage >= 2
}

/// A plain texture that can be sampled, and has `usage` besides.
pub(super) fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: Format,
    levels: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("lit preview"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
