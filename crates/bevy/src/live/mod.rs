//! A material whose shader evaluates the graph, on Bevy's standard lighting.

mod buffers;
mod source;

use bevy::asset::uuid::Uuid;
use bevy::material::OpaqueRendererMethod;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
pub(crate) use buffers::Buffers;
use matgraph::{Domain, Uniforms};
pub(crate) use source::{PREFIX, Source};

use crate::{GraphAsset, GraphMaterial, Mapping};

/// The vectors of four that hold a graph's parameters. All graphs share one layout of bindings.
const SLOTS: usize = 64;

/// Where `stages.wgsl` takes the normal from. Bevy's own is missing in shadow and depth passes.
const NORMAL_LOCATION: u32 = 8;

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
        key: Key { shader: graph.0.source.id, mapping, is_volume: domain == Domain::Volume },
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
        let Key { shader, mapping, is_volume } = key.bind_group_data;
        if mapping == Mapping::Mesh && !is_volume {
            // This is asked for only so that Bevy names what the mesh lacks.
            layout.0.get_layout(&[Mesh::ATTRIBUTE_UV_0.at_shader_location(0)])?;
        }
        let normal = [Mesh::ATTRIBUTE_NORMAL.at_shader_location(NORMAL_LOCATION)];
        descriptor.vertex.buffers[0].attributes.extend(layout.0.get_layout(&normal)?.attributes);

        let flags = [("GRAPH_WORLD", mapping == Mapping::World), ("GRAPH_VOLUME", is_volume)];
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
