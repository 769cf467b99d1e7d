// The lit preview: GGX metallic-roughness shading under a key light and a procedural studio.
// The displaced shape arrives scaled to fill the unit sphere. Light is in units where 1 is white.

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

const PI = 3.14159265;
// What a white matte surface that faces the key light gives back.
const KEY_COLOR = vec3f(0.97, 0.95, 0.9);
// The key light's size, as the GGX width of its highlight in a mirror.
const KEY_WIDTH = 0.025;
// The blur, in radians, that turns the studio into the light on a matte surface.
const DIFFUSE_BLUR = 0.7;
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

// A step from 0 to 1 at x = 0, blurred.
fn edge(x: f32, blur: f32) -> f32 {
    return 1.0 / (1.0 + exp(clamp(-2.0 * x / blur, -30.0, 30.0)));
}

// A rectangular lamp, sized in radians. As a difference of edges it keeps its energy when blurred.
fn softbox(direction: vec3f, towards: vec3f, half_size: vec2f, blur: f32) -> f32 {
    let forward = normalize(towards);
    let right = normalize(cross(forward, vec3f(0.0, 1.0, 0.0)));
    let across = vec2f(dot(direction, right), dot(direction, cross(right, forward)));
    let angle = acos(clamp(dot(direction, forward), -1.0, 1.0));
    let place = normalize(across + 1e-6) * angle;
    let low = place - half_size;
    let high = place + half_size;
    return (edge(high.x, blur) - edge(low.x, blur)) * (edge(high.y, blur) - edge(low.y, blur));
}

// The light from a direction, less the key light, blurred by an angle in radians.
fn studio(direction: vec3f, blur: f32) -> vec3f {
    // Blurring flattens the gradients too.
    let height = direction.y * (1.0 - 0.45 * blur);
    let sky = mix(vec3f(0.22, 0.225, 0.24), vec3f(0.08, 0.1, 0.13), smoothstep(-0.1, 0.7, height));
    let ground = mix(vec3f(0.04), vec3f(0.13, 0.12, 0.11), smoothstep(-0.2, 0.9, -height));
    var light = mix(ground, sky, edge(direction.y, blur + 0.03));
    // Behind, where a level surface mirrors its soft edge: the sheen on floors and water.
    light += 1.5 * softbox(direction, vec3f(-0.5, 0.6, -0.65), vec2f(0.4, 0.2), blur + 0.16);
    // Pools of light on the floor, which do the same for upright surfaces seen from above.
    light += 0.7 * softbox(direction, vec3f(-0.65, -0.35, 0.7), vec2f(0.3, 0.15), blur + 0.2);
    light += 0.7 * softbox(direction, vec3f(0.7, -0.3, -0.65), vec2f(0.25, 0.2), blur + 0.2);
    // A cool fill opposite the key, a strip that draws the outline, and a panel overhead.
    let fill = softbox(direction, vec3f(1.0, 0.25, 0.2), vec2f(0.12, 0.45), blur);
    light += vec3f(1.7, 1.85, 2.1) * fill;
    light += 1.6 * softbox(direction, vec3f(-1.0, 0.05, -0.55), vec2f(0.08, 0.5), blur);
    light += 1.2 * softbox(direction, vec3f(0.1, 0.85, 0.7), vec2f(0.4, 0.12), blur);
    return light;
}

// The scale and bias of reflectance under even light: Karis's fit to the split-sum table.
fn split_sum(roughness: f32, facing: f32) -> vec2f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    return vec2f(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y) + fit.zw;
}

// GGX with height-correlated Smith masking and Schlick's Fresnel term, times π.
fn highlight(normal: vec3f, eye: vec3f, light: vec3f, width: f32, reflectance: vec3f) -> vec3f {
    let halfway = normalize(eye + light + 1e-6);
    let to_eye = max(dot(normal, eye), 1e-3);
    let to_light = max(dot(normal, light), 1e-3);
    let aligned = saturate(dot(normal, halfway));
    let square = width * width;
    let spread = aligned * aligned * (square - 1.0) + 1.0;
    let masking = to_light * sqrt(mix(to_eye * to_eye, 1.0, square))
        + to_eye * sqrt(mix(to_light * to_light, 1.0, square));
    let fresnel = mix(reflectance, vec3f(1.0), pow(max(1.0 - dot(eye, halfway), 1e-4), 5.0));
    return fresnel * square / (spread * spread) * 0.5 / masking;
}

// The shoulder of Khronos PBR Neutral. Its toe is left out: that takes off the 4% which a surface
// reflects in an all-white room, and in this dim studio would darken and saturate every colour.
fn compress(light: vec3f) -> vec3f {
    let shoulder = 1.0 - 0.24 * 0.24 / (max(light, vec3f(0.76)) - 0.52);
    return min(light, shoulder);
}

// Colours pass unchanged until they near white, then compress at one hue. Far beyond white each
// channel fills by itself, as on film, so orange burns to yellow: adding white would make it pink.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let compressed = compress(vec3f(peak)).x;
    let burn = 1.0 - 1.0 / (0.3 * (peak - compressed) + 1.0);
    return mix(light * (compressed / peak), compress(light), burn);
}

fn encode_srgb(color: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, 12.92 * color, color < vec3f(0.0031308));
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
    let occlusion = finish.r;
    let metallic = finish.b;

    // Filtering shortens a normal by how much it varied, and that variation is roughness
    // (Toksvig). The threshold ignores the rounding of half floats.
    let variance = max(0.999 - length(bump), 0.0);
    let roughness = min(sqrt(sqrt(finish.g * finish.g * finish.g * finish.g + variance)), 1.0);
    let width = roughness * roughness;

    if scene.pole_fade > 0.0 {
        let near = saturate(1.0 - min(surface.uv.y, 1.0 - surface.uv.y) / scene.pole_fade);
        bump = mix(bump, vec3f(0.0, 0.0, 1.0), near * near);
    }
    // Green is up, and the bitangent points down.
    let frame = mat3x3f(surface.tangent, -surface.bitangent, surface.normal);
    let bent = frame * (bump + vec3f(0.0, 0.0, 1e-4));
    let eye = normalize(scene.eye.xyz - surface.position);
    var normal = normalize(bent) * select(-1.0, 1.0, front);
    // A normal map can face away from the eye, where no visible surface does.
    normal = normalize(normal + eye * max(0.03 - dot(normal, eye), 0.0));
    let facing = saturate(dot(normal, eye));

    let reflectance = mix(vec3f(0.04), color.rgb, metallic);
    let table = split_sum(roughness, facing);
    // Light that bounces between microfacets is put back, or rough metal would turn dark.
    let bounces = 1.0 + reflectance * (1.0 / (table.x + table.y) - 1.0);
    let specular = (reflectance * table.x + table.y) * bounces;
    let diffuse = color.rgb * (1.0 - metallic) * (1.0 - specular);

    // A rough lobe leans from the mirror direction towards the normal.
    let mirror = normalize(mix(reflect(-eye, normal), normal, width * width));
    let blur = 0.015 + DIFFUSE_BLUR * (1.0 - exp(-2.6 * width));
    // Lagarde's specular occlusion.
    let open = saturate(pow(facing + occlusion, exp2(-16.0 * width - 1.0)) - 1.0 + occlusion);
    var light = diffuse * studio(normal, DIFFUSE_BLUR) * occlusion;
    light += specular * studio(mirror, blur) * open;

    let key = scene.light.xyz;
    let shine = highlight(normal, eye, key, length(vec2f(width, KEY_WIDTH)), reflectance) * bounces;
    let arriving = KEY_COLOR * saturate(dot(normal, key)) * key_visibility(surface.position);
    light += (diffuse + shine) * arriving + max(emission, vec3f(0.0));

    return vec4f(encode_srgb(tone_map(light)) + dither(surface.pixel.xy), color.a);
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
