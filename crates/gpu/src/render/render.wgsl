// The lit preview: maps, shadows and the backdrop. It follows matgraph_codegen::LIGHTING, which has
// `shade`. The displaced shape arrives scaled to fill the unit sphere.

struct Scene {
    camera: mat4x4f,
    shadow: mat4x4f,
    eye: vec4f,
    // The direction towards the key light.
    light: vec4f,
    // How often the maps repeat over a chart.
    repeats: vec2f,
    last_picture: u32,
    // How far in v from a pole the normal map is faded; 0 where nothing is pinched.
    pole_fade: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var map_sampler: sampler;
// Albedo and opacity.
@group(0) @binding(2) var color_map: texture_2d_array<f32>;
// Occlusion, roughness and metallic.
@group(0) @binding(3) var surface_map: texture_2d_array<f32>;
@group(0) @binding(4) var normal_map: texture_2d_array<f32>;
@group(0) @binding(5) var emission_map: texture_2d_array<f32>;
@group(1) @binding(0) var shadow_sampler: sampler_comparison;
@group(1) @binding(1) var shadow_map: texture_depth_2d;

const SHADOW_TAPS = 20;
// In texels of the shadow map.
const SHADOW_RADIUS = 5.5;

// Location 1 is the undisplaced position, which nothing here needs.
struct Vertex {
    @location(0) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec3f,
    @location(4) bitangent: vec3f,
    @location(5) uv: vec2f,
    @location(6) chart: u32,
}

// The frame is that of the undisplaced shape, since the normal map already holds the relief.
struct Surface {
    @builtin(position) pixel: vec4f,
    // Taken inside the triangle, or a sliver would look up its shadow from under the surface.
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec3f,
    @location(3) bitangent: vec3f,
    @location(4) uv: vec2f,
    @location(5) @interpolate(flat) picture: u32,
}

fn project(vertex: Vertex, projection: mat4x4f) -> Surface {
    return Surface(
        projection * vec4f(vertex.position, 1.0),
        vertex.position,
        vertex.normal,
        vertex.tangent,
        vertex.bitangent,
        vertex.uv * scene.repeats,
        min(vertex.chart, scene.last_picture),
    );
}

@vertex
fn shadow_vertex(vertex: Vertex) -> Surface {
    return project(vertex, scene.shadow);
}

@fragment
fn shadow_fragment(surface: Surface) {
    if textureSampleLevel(color_map, map_sampler, surface.uv, surface.picture, 0.0).a < 0.5 {
        discard;
    }
}

// How much of the key light arrives, averaged over a golden-angle spiral of taps.
fn key_visibility(position: vec3f) -> f32 {
    let place = (scene.shadow * vec4f(position, 1.0)).xyz;
    let centre = place.xy * vec2f(0.5, -0.5) + 0.5;
    let reach = SHADOW_RADIUS / vec2f(textureDimensions(shadow_map));
    var sum = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let angle = f32(tap) * 2.39996323;
        let offset = vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + 0.5) / f32(SHADOW_TAPS));
        let uv = centre + offset * reach;
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv, place.z - 0.001);
    }
    return sum / f32(SHADOW_TAPS);
}

// Up to half an 8-bit step either way, which hides the bands in slow gradients.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
}

@vertex
fn surface_vertex(vertex: Vertex) -> Surface {
    return project(vertex, scene.camera);
}

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = saturate(textureSample(color_map, map_sampler, surface.uv, surface.picture));
    let finish = saturate(textureSample(surface_map, map_sampler, surface.uv, surface.picture));
    var bump = textureSample(normal_map, map_sampler, surface.uv, surface.picture).xyz;
    let emission = textureSample(emission_map, map_sampler, surface.uv, surface.picture).rgb;
    if color.a < 0.004 {
        discard;
    }

    // Filtering shortens a normal by how much it varied, and that variation is roughness
    // (Toksvig). The threshold ignores the rounding of half floats.
    let variance = max(0.999 - length(bump), 0.0);
    let roughness = min(sqrt(sqrt(finish.g * finish.g * finish.g * finish.g + variance)), 1.0);

    if scene.pole_fade > 0.0 {
        let near = saturate(1.0 - min(surface.uv.y, 1.0 - surface.uv.y) / scene.pole_fade);
        bump = mix(bump, vec3f(0.0, 0.0, 1.0), near * near);
    }
    // Green is up, and the bitangent points down.
    let frame = mat3x3f(surface.tangent, -surface.bitangent, surface.normal);
    let bent = frame * (bump + vec3f(0.0, 0.0, 1e-4));
    let eye = normalize(scene.eye.xyz - surface.position);
    let normal = normalize(bent) * select(-1.0, 1.0, front);

    let finished = vec3f(finish.r, roughness, finish.b);
    let key = vec4f(scene.light.xyz, key_visibility(surface.position));
    let shaded = shade(color.rgb, finished, emission, normal, eye, key);
    return vec4f(shaded + dither(surface.pixel.xy), color.a);
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

// One triangle that covers the picture.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.5, 1.0), place);
}

@fragment
fn backdrop_fragment(screen: Screen) -> @location(0) vec4f {
    let grey = mix(0.2, 0.11, smoothstep(0.0, 1.6, length(screen.place - vec2f(0.0, 0.15))));
    return vec4f(vec3f(grey + dither(screen.pixel.xy)), 1.0);
}

// The pass that makes mipmaps binds these in place of the scene.
@group(0) @binding(0) var larger_level: texture_2d<f32>;

@fragment
fn mipmap_fragment(screen: Screen) -> @location(0) vec4f {
    return textureSample(larger_level, map_sampler, screen.place * vec2f(0.5, -0.5) + 0.5);
}
