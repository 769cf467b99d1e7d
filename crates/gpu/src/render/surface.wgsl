// Draws the displaced shape into the shadow map and the G-buffer. It follows packing.wgsl.

// scene.rs has the same struct, and says what the fields are.
struct Scene {
    camera: mat4x4f,
    unproject: mat4x4f,
    shadow: mat4x4f,
    eye: vec3f,
    floor: f32,
    key: vec3f,
    key_width: f32,
    key_color: vec3f,
    exposure: f32,
    center: vec3f,
    radius: f32,
    window: vec4f,
    turn: vec2f,
    heights: vec2f,
    relief_scale: f32,
    depth: f32,
    ground_shadow: f32,
    sample_number: u32,
    channel: u32,
    tone_map: u32,
    is_studio: u32,
    has_under: u32,
    weight: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) direction: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uv: vec2f,
    @location(5) color: vec4f,
    @location(6) displacement: f32,
    @location(7) opacity: f32,
}

// In the unit sphere.
fn displaced(vertex: Vertex) -> vec4f {
    let amount = clamp(vertex.displacement * scene.relief_scale, -scene.depth, 1e9);
    return vec4f((vertex.position + vertex.direction * amount - scene.center) / scene.radius, 1.0);
}

struct Caster {
    @builtin(position) pixel: vec4f,
    @location(0) opacity: f32,
}

@vertex
fn shadow_vertex(vertex: Vertex) -> Caster {
    return Caster(scene.shadow * displaced(vertex), vertex.opacity);
}

@fragment
fn shadow_fragment(caster: Caster) {
    if caster.opacity < 0.5 {
        discard;
    }
}

// The frame is that of the undisplaced shape, since the material's normal already holds the relief.
struct Surface {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
}

@vertex
fn surface_vertex(vertex: Vertex) -> Surface {
    return Surface(scene.camera * displaced(vertex), vertex.position, vertex.normal, vertex.tangent, vertex.uv, vertex.color);
}

struct Packed {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) is_front: bool) -> Packed {
    let normal = normalize(surface.normal + 1e-9);
    let tangent = surface.tangent.xyz - normal * dot(normal, surface.tangent.xyz) + 1e-9;
    let flags = select(1u, 3u, surface.tangent.w < 0.0);
    return Packed(
        vec4u(bitcast<vec3u>(surface.position), pack_direction(normal) | u32(!is_front)),
        vec4u(bitcast<vec2u>(surface.uv), pack_direction(tangent) | flags, pack_color(surface.color)),
    );
}
