//! A material whose shader evaluates the graph, on Bevy's standard lighting.

mod buffers;
mod source;

use bevy::asset::uuid::Uuid;
use bevy::material::OpaqueRendererMethod;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
pub(crate) use buffers::Buffers;
use matgraph::Uniforms;
use matgraph::program::Geometry;
pub(crate) use source::{PREFIX, Source};

use crate::{GraphAsset, GraphMaterial, Mapping};

/// The vectors of four that hold a graph's parameters. All graphs share one layout of bindings.
const SLOTS: usize = 64;

/// Where `stages.wgsl` takes the normal from. Bevy's own is missing in shadow and depth passes.
const NORMAL_LOCATION: u32 = 8;

/// A mesh's values for the parameters that have `varies`: their first four floats, in the graph's order.
pub const ATTRIBUTE_VARYING: MeshVertexAttribute =
    MeshVertexAttribute::new("Graph_Varying", 0x6d61_7467_7261_7068, VertexFormat::Float32x4);

pub(crate) type LiveMaterial = ExtendedMaterial<StandardMaterial, LiveGraph>;

/// The uniforms are `Given` in `stages.wgsl`.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[bind_group_data(Key)]
pub(crate) struct LiveGraph {
    #[uniform(100)]
    graph_from_place: Mat4,
    #[uniform(100)]
    displacement_length: f32,
    #[uniform(100)]
    vertex_footprint: f32,
    #[uniform(100)]
    time: f32,
    #[uniform(100)]
    seed: u32,
    #[uniform(100)]
    numbers: [Vec4; SLOTS],
    #[texture(101, visibility(vertex, fragment))]
    buffers: Option<Handle<Image>>,
    key: Key,
}

/// Bevy gives each type of material one shader, so each graph's own is swapped in by this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    shader: Uuid,
    mapping: Mapping,
    is_volume: bool,
    /// Whether any parameter does.
    varies: bool,
    /// Whether vertex colours go to the graph, rather than tint its result.
    reads_color: bool,
}

impl From<&LiveGraph> for Key {
    fn from(graph: &LiveGraph) -> Self {
        graph.key
    }
}

pub(crate) fn material(
    material: &GraphMaterial,
    graph: &GraphAsset,
    mapping: Mapping,
    uniforms: &Uniforms,
    buffers: Option<Handle<Image>>,
) -> LiveMaterial {
    let domain = graph.graph().domain;
    let mut numbers = [Vec4::ZERO; SLOTS];
    for (index, &number) in uniforms.parameters.iter().enumerate() {
        numbers[index / 4][index % 4] = number;
    }
    let extension = LiveGraph {
        graph_from_place: material.graph_from_place(domain).into(),
        displacement_length: material.displacement_length(),
        vertex_footprint: uniforms.footprint[0],
        time: uniforms.time,
        seed: uniforms.seed,
        numbers,
        buffers,
        key: Key {
            shader: graph.0.source.id,
            mapping,
            is_volume: domain.dimensions() == 3,
            varies: graph.0.surface.controls.iter().any(|it| it.varies),
            reads_color: graph.0.surface.geometry.contains(&Geometry::Color),
        },
    };
    let opaque_render_method = OpaqueRendererMethod::Forward;
    LiveMaterial {
        base: StandardMaterial { opaque_render_method, ..material.standard(graph) },
        extension,
    }
}

impl MaterialExtension for LiveGraph {
    /// Never run. Having one makes Bevy bind the material in shadow and depth passes.
    fn prepass_vertex_shader() -> ShaderRef {
        ShaderRef::Handle(Handle::default())
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Key { shader, mapping, is_volume, varies, reads_color } = key.bind_group_data;
        if mapping == Mapping::Mesh && !is_volume {
            // This is asked for only so that Bevy names what the mesh lacks.
            layout.0.get_layout(&[Mesh::ATTRIBUTE_UV_0.at_shader_location(0)])?;
        }
        let normal = [Mesh::ATTRIBUTE_NORMAL.at_shader_location(NORMAL_LOCATION)];
        descriptor.vertex.buffers[0].attributes.extend(layout.0.get_layout(&normal)?.attributes);

        let varies = varies && layout.0.contains(ATTRIBUTE_VARYING);
        if varies {
            let varying = [ATTRIBUTE_VARYING.at_shader_location(NORMAL_LOCATION + 1)];
            descriptor.vertex.buffers[0]
                .attributes
                .extend(layout.0.get_layout(&varying)?.attributes);
        }

        let flags = [
            ("GRAPH_WORLD", mapping == Mapping::World),
            ("GRAPH_VOLUME", is_volume),
            ("GRAPH_VARYING", varies),
            ("GRAPH_READS_COLOR", reads_color),
        ];
        let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into());
        descriptor.vertex.shader = shader.into();
        descriptor.vertex.shader_defs.extend(flags.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader.into();
            fragment.shader_defs.extend(flags);
        }
        Ok(())
    }
}
