// The stages of a live material, for the main pass, the prepasses and shadows. A graph's own
// functions follow this text.
//
// Bevy's items are named in full, because its preprocessor rewrites every word that is the same as
// an imported name, and a graph's parameter may be called anything.

struct Given {
    graph_from_place: mat4x4f,
    displacement_length: f32,
    vertex_footprint: f32,
    time: f32,
    seed: u32,
    numbers: array<vec4f, SLOTS>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> given: Given;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var graph_buffers: texture_2d<f32>;

struct Varyings {
    // A driver must round the displacement alike in the prepass and the main pass, or holes show.
    @builtin(position) @invariant position: vec4f,
    @location(0) world_position: vec4f,
    @location(1) world_normal: vec3f,
    @location(2) graph_position: vec3f,
    @location(3) @interpolate(flat) instance_index: u32,
#ifndef GRAPH_WORLD
#ifdef GRAPH_VOLUME
    @location(4) object_normal: vec3f,
    // The columns of the matrix that takes the object's normals to the world.
    @location(5) normal_x: vec3f,
    @location(6) normal_y: vec3f,
    @location(7) normal_z: vec3f,
#else
    // The undisplaced position along the world's axes, but from the object's origin, so that its
    // derivatives stay precise far out.
    @location(4) rest: vec3f,
#endif
#endif
#ifdef VERTEX_UVS_A
    @location(8) uv: vec2f,
#endif
#ifdef VERTEX_UVS_B
    @location(9) uv_b: vec2f,
#endif
#ifdef VERTEX_COLORS
    @location(10) color: vec4f,
#endif
#ifdef VISIBILITY_RANGE_DITHER
    @location(11) @interpolate(flat) dither: i32,
#endif
#ifdef PREPASS_PIPELINE
#ifdef MOTION_VECTOR_PREPASS
    @location(12) previous_world_position: vec4f,
#endif
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    @location(13) unclipped_depth: f32,
#endif
#ifdef GRAPH_VARYING
    @location(14) own_values: vec4f,
#endif
#ifndef GRAPH_VOLUME
    @location(5) rest_in_world: vec3f,
#endif
}

// What the surface tells the graph.
struct Here {
    position: vec3f,
    normal: vec3f,
    color: vec4f,
    own_values: vec4f,
    varies: bool,
}

fn here(in: Varyings) -> Here {
    var found = Here(vec3f(0.0), unit_or_zero(in.world_normal), vec4f(1.0), vec4f(0.0), false);
#ifndef GRAPH_VOLUME
    found.position = in.rest_in_world;
#else ifndef GRAPH_WORLD
    found.normal = unit_or_zero(in.object_normal);
#endif
#ifdef VERTEX_COLORS
    found.color = in.color;
#endif
#ifdef GRAPH_VARYING
    found.own_values = in.own_values;
    found.varies = true;
#endif
    return found;
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(vec3f(0.0), vector * inverseSqrt(square), square > 0.0);
}

@vertex
fn vertex(
#ifdef PREPASS_PIPELINE
    in: bevy_pbr::prepass_io::Vertex,
#else
    in: bevy_pbr::forward_io::Vertex,
#endif
    @location(8) mesh_normal: vec3f,
#ifdef GRAPH_VARYING
    @location(9) own_values: vec4f,
#endif
) -> Varyings {
    let instance = in.instance_index;
    var position = in.position;
    var normal = mesh_normal;
#ifdef MORPH_TARGETS
    let index = in.index - bevy_pbr::mesh_bindings::mesh[instance].first_vertex_index;
    for (var layer = 0u; layer < bevy_pbr::morph::layer_count(instance); layer++) {
        let weight = bevy_pbr::morph::weight_at(layer, instance);
        position += weight * bevy_pbr::morph::morph_position(index, layer, instance);
        normal += weight * bevy_pbr::morph::morph_normal(index, layer, instance);
    }
#endif
    normal = unit_or_zero(normal);

    let world_from_mesh = bevy_pbr::mesh_functions::get_world_from_local(instance);
#ifdef SKINNED
    let world_from_object = bevy_pbr::skinning::skin_model(in.joint_indices, in.joint_weights, instance);
#else
    let world_from_object = world_from_mesh;
#endif
    let axes = mat3x3f(world_from_object[0].xyz, world_from_object[1].xyz, world_from_object[2].xyz);
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let normal_matrix = cofactors * (1.0 / determinant(axes));

    var out: Varyings;
    out.instance_index = instance;
    out.world_normal = unit_or_zero(normal_matrix * normal);

    // `stride` is where a displacement of unit length takes the vertex, in the world.
#ifdef GRAPH_WORLD
    let place = (world_from_object * vec4f(position, 1.0)).xyz;
    let place_normal = out.world_normal;
    let stride = unit_or_zero(axes * normal);
#else
    let place_normal = normal;
    let stride = axes * normal;
#ifdef GRAPH_VOLUME
    // Taken before morphing, so that the pattern sticks to the surface.
    let place = in.position;
    out.object_normal = normal;
    out.normal_x = normal_matrix[0];
    out.normal_y = normal_matrix[1];
    out.normal_z = normal_matrix[2];
#else
    let place = vec3f(in.uv, 0.0);
    out.rest = axes * position + (world_from_object[3].xyz - world_from_mesh[3].xyz);
#endif
#endif
    out.graph_position = (given.graph_from_place * vec4f(place, 1.0)).xyz;

#ifdef VERTEX_COLORS
    out.color = in.color;
#endif
#ifdef GRAPH_VARYING
    out.own_values = own_values;
#endif
#ifndef GRAPH_VOLUME
    out.rest_in_world = (world_from_object * vec4f(position, 1.0)).xyz;
#endif

    var moved = vec4f(0.0);
    if given.displacement_length != 0.0 {
        let footprint = vec3f(given.vertex_footprint);
#ifdef GRAPH_VOLUME
        let height = graph_displacement_at(out.graph_position, place_normal, given.time, footprint, given_parameters(here(out)));
#else
        let height = graph_displacement_at(out.graph_position.xy, given.time, footprint.xy, given_parameters(here(out)));
#endif
        moved = vec4f(stride * (height * given.displacement_length), 0.0);
    }
    out.world_position = world_from_object * vec4f(position, 1.0) + moved;
    out.position = bevy_pbr::view_transformations::position_world_to_clip(out.world_position.xyz);

#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef PREPASS_PIPELINE
#ifdef MOTION_VECTOR_PREPASS
    var previous = bevy_pbr::mesh_functions::get_previous_world_from_local(instance);
#ifdef HAS_PREVIOUS_SKIN
    previous = bevy_pbr::skinning::skin_prev_model(in.joint_indices, in.joint_weights, instance);
#endif
    out.previous_world_position = previous * vec4f(position, 1.0) + moved;
#endif
#endif
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = in.uv_b;
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.dither = bevy_pbr::mesh_functions::get_visibility_range_dither_level(instance, world_from_mesh[3]);
#endif
    return out;
}

// The graph at a pixel, with its normal in the world.
fn evaluate(in: Varyings, is_front: bool) -> graph_Material {
    let across = dpdx(in.graph_position);
    let down = dpdy(in.graph_position);
    let footprint = sqrt(across * across + down * down);
    let normal = normalize(in.world_normal);

#ifdef GRAPH_VOLUME
#ifdef GRAPH_WORLD
    var found = graph_material_at(in.graph_position, normal, given.time, footprint, given_parameters(here(in)));
#else
    var found = graph_material_at(in.graph_position, normalize(in.object_normal), given.time, footprint, given_parameters(here(in)));
    found.normal = mat3x3f(in.normal_x, in.normal_y, in.normal_z) * found.normal;
#endif
#else
    // The directions along the surface in which the graph's x and y grow.
#ifdef GRAPH_WORLD
    let along_x = vec3f(1.0, 0.0, 0.0) - normal * normal.x;
    let along_y = vec3f(0.0, 0.0, 1.0) - normal * normal.z;
#else
    let first = cross(dpdy(in.rest), normal);
    let second = cross(normal, dpdx(in.rest));
    let handedness = sign(dot(dpdx(in.rest), first));
    let along_x = handedness * unit_or_zero(first * across.x + second * down.x);
    let along_y = handedness * unit_or_zero(first * across.y + second * down.y);
#endif
    var found = graph_material_at(in.graph_position.xy, given.time, footprint.xy, given_parameters(here(in)));
    // Green is up, and the graph's y runs down.
    found.normal = along_x * found.normal.x - along_y * found.normal.y + normal * found.normal.z;
#endif

    found.normal = unit_or_zero(found.normal);
    found.normal = select(found.normal, normal, all(found.normal == vec3f(0.0)));
    if !is_front && has_flag(bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) {
        found.normal = -found.normal;
    }
    return found;
}

fn has_flag(flag: u32) -> bool {
    return (bevy_pbr::pbr_bindings::material.flags & flag) != 0u;
}

fn alpha_mode() -> u32 {
    return bevy_pbr::pbr_bindings::material.flags & bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
}

#ifdef PREPASS_PIPELINE

// What lets less light through than this casts a shadow, as with Bevy's own blended materials.
const FAINTEST = 0.05;

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool)
#ifdef PREPASS_FRAGMENT
    -> bevy_pbr::prepass_io::FragmentOutput
#endif
{
#ifdef NORMAL_PREPASS
    let found = evaluate(in, is_front);
#else ifdef MAY_DISCARD
    let found = evaluate(in, is_front);
#endif
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.position, in.dither);
#endif
#ifdef MAY_DISCARD
    let is_masked = alpha_mode() == bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_MASK;
    let cutoff = select(FAINTEST, bevy_pbr::pbr_bindings::material.alpha_cutoff, is_masked);
    if bevy_pbr::pbr_bindings::material.base_color.a * saturate(found.opacity) < cutoff {
        discard;
    }
#endif

#ifdef PREPASS_FRAGMENT
    var out: bevy_pbr::prepass_io::FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4f(0.5 + 0.5 * found.normal, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.motion_vector = bevy_pbr::pbr_prepass_functions::calculate_motion_vector(in.world_position, in.previous_world_position);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
    return out;
#endif
}

#else

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let found = evaluate(in, is_front);
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.position, in.dither);
#endif

    var standard: bevy_pbr::forward_io::VertexOutput;
    standard.position = in.position;
    standard.world_position = in.world_position;
    standard.world_normal = in.world_normal;
    standard.instance_index = in.instance_index;
#ifdef VERTEX_UVS_A
    standard.uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    standard.uv_b = in.uv_b;
#endif
#ifdef VERTEX_COLORS
#ifdef GRAPH_READS_COLOR
    standard.color = vec4f(1.0);
#else
    standard.color = in.color;
#endif
#endif
    var lit = bevy_pbr::pbr_fragment::pbr_input_from_standard_material(standard, is_front);

    lit.material.base_color *= saturate(vec4f(found.albedo, found.opacity));
    lit.material.perceptual_roughness *= saturate(found.roughness);
    lit.material.metallic *= saturate(found.metallic);
    lit.material.emissive *= vec4f(max(found.emission, vec3f(0.0)), 1.0);
    lit.diffuse_occlusion *= saturate(found.ao);
    lit.N = found.normal;
    if given.displacement_length != 0.0 {
        // Shadows are biased along this, and the mesh's own normal no longer leaves the surface.
        lit.world_normal = found.normal;
    }
    lit.material.base_color = bevy_pbr::pbr_functions::alpha_discard(lit.material, lit.material.base_color);
    bevy_pbr::decal::clustered::apply_decals(&lit);

    var color = lit.material.base_color;
    if !has_flag(bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT) {
        color = bevy_pbr::pbr_functions::apply_pbr_lighting(lit);
    }
    color = bevy_pbr::pbr_functions::main_pass_post_lighting_processing(lit, color);
#ifdef OIT_ENABLED
    if alpha_mode() != bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_OPAQUE {
        bevy_core_pipeline::oit::oit_draw(in.position, color);
        discard;
    }
#endif
    return color;
}

#endif
