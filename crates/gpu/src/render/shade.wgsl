// Lights each pixel of the G-buffer. It follows surface.wgsl and matgraph_codegen::LIGHTING.

@group(1) @binding(0) var first_surface: texture_2d<u32>;
@group(1) @binding(1) var second_surface: texture_2d<u32>;
@group(1) @binding(2) var depths: texture_2d<f32>;
@group(1) @binding(3) var first_material: texture_2d<u32>;
@group(1) @binding(4) var second_material: texture_2d<u32>;
// What lies behind this layer or, when the picture is resolved, the mean of its samples.
@group(1) @binding(5) var under: texture_2d<f32>;
@group(1) @binding(6) var shadow_sampler: sampler_comparison;
@group(1) @binding(7) var shadow_map: texture_depth_2d;
@group(1) @binding(8) var environment_sampler: sampler;
// Each mipmap is the reflection at one roughness: see prefilter.rs.
@group(1) @binding(9) var reflections: texture_2d<f32>;
@group(1) @binding(10) var irradiance: texture_2d<f32>;

const PI = 3.14159265;
// For each sample.
const SHADOW_TAPS = 4u;
// In texels of the shadow map.
const SHADOW_RADIUS = 5.5;
const LAST_LEVEL = 6.0;
const LEVEL_POWER = 1.3;

// How much of the key light arrives. The samples' taps together make a golden-angle spiral.
fn key_visibility(position: vec3f, reach: f32, spin: f32) -> f32 {
    let place = (scene.shadow * vec4f(position, 1.0)).xyz;
    let center = place.xy * vec2f(0.5, -0.5) + 0.5;
    let angle = f32(scene.sample_number) * 2.39996323 + spin;
    var way = vec2f(cos(angle), sin(angle));
    var sum = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        let area = (f32(tap) + fract(0.5 + 0.618034 * f32(scene.sample_number))) / f32(SHADOW_TAPS);
        let uv = center + way * sqrt(area) * reach;
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv, min(place.z - 0.001, 0.9999));
        way = vec2f(-0.737369 * way.x - 0.67549 * way.y, 0.67549 * way.x - 0.737369 * way.y);
    }
    return sum / f32(SHADOW_TAPS);
}

// Evenly spread numbers in 0..1.
fn speckle(pixel: vec2f) -> f32 {
    return fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
}

fn turned(direction: vec3f) -> vec3f {
    return vec3f(dot(direction.xz, scene.turn * vec2f(1.0, -1.0)), direction.y, dot(direction.xz, scene.turn.yx));
}

fn equirectangular(direction: vec3f) -> vec2f {
    return vec2f(0.5 + atan2(direction.z, direction.x + 1e-9) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// Hill's fit to the ACES transforms, at the usual brightness of 1 / 0.6.
fn aces(light: vec3f) -> vec3f {
    let wide = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) * light / 0.6;
    let curved = (wide * (wide + 0.0245786) - 0.0000905) / (wide * (0.983729 * wide + 0.432951) + 0.238081);
    return mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602) * curved;
}

// Wrensch's polynomial fit to AgX.
fn agx(light: vec3f) -> vec3f {
    let inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143) * light;
    let x = saturate((log2(max(inset, vec3f(1e-10))) + 12.47393) / 16.5);
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    let outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.09903, -0.098961, 1.151074) * curved;
    return pow(max(outset, vec3f(1e-6)), vec3f(2.2));
}

fn displayed(light: vec3f) -> vec3f {
    let exposed = light * scene.exposure;
    switch scene.tone_map {
        case 0u: { return tone_map(exposed); }
        case 1u: { return saturate(aces(exposed)); }
        case 2u: { return saturate(agx(exposed)); }
        default: { return saturate(exposed); }
    }
}

// What shows as this number on the screen, as it would in a picture of data.
fn as_stored(value: vec3f) -> vec3f {
    let held = saturate(value);
    return select(pow((held + 0.055) / 1.055, vec3f(2.4)), held / 12.92, held <= vec3f(0.04045));
}

// The place in the unit sphere at a depth under a pixel.
fn unprojected(screen: Screen, depth: f32) -> vec3f {
    let place = scene.unproject * vec4f(screen.place, depth, 1.0);
    return place.xyz / place.w;
}

fn backdrop(screen: Screen) -> vec3f {
    let place = screen.place * scene.window.zw + scene.window.xy;
    var grey = mix(0.062, 0.02, smoothstep(0.0, 1.7, length(place - vec2f(0.0, -0.2))));
    let ray = unprojected(screen, 0.5) - scene.eye;
    if scene.ground_shadow > 0.0 && ray.y < 0.0 && scene.eye.y > scene.floor {
        let ground = scene.eye + ray * (scene.floor - scene.eye.y) / ray.y;
        let away = length(ground.xz);
        if away < 4.0 {
            // The penumbra widens away from the shape.
            let lit = key_visibility(ground, 0.012 + 0.025 * away, 2.0 * PI * speckle(screen.pixel.xy));
            grey *= 1.0 - scene.ground_shadow * (1.0 - lit) * (1.0 - smoothstep(1.0, 4.0, away));
            // The share of the sky that a ball hides.
            grey *= 1.0 - 0.8 * pow(1.0 + 1.6 * away * away, -1.5) * (1.0 - smoothstep(2.0, 4.0, away));
        }
    }
    return vec3f(grey);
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

fn halves(first: u32, second: u32) -> vec4f {
    return clamp(vec4f(unpack2x16float(first), unpack2x16float(second)), vec4f(-65504.0), vec4f(65504.0));
}

// The colour of the surface on the screen, and its opacity.
fn surface_color(screen: Screen, at: SurfacePoint) -> vec4f {
    let pixel = vec2i(screen.pixel.xy);
    let first = textureLoad(first_material, pixel, 0);
    let second = textureLoad(second_material, pixel, 0);
    let color = saturate(halves(first.x, first.y));
    let bump = halves(first.z, first.w);
    let glow = halves(second.x, second.y);
    let rest = halves(second.z, second.w);
    let finish = saturate(vec3f(rest.x, bump.w, glow.w));
    switch scene.channel {
        case 1u: { return vec4f(color.rgb, 1.0); }
        case 2u: { return vec4f(as_stored(0.5 + 0.5 * bump.xyz), 1.0); }
        case 3u: { return vec4f(as_stored(finish.yyy), 1.0); }
        case 4u: { return vec4f(as_stored(finish.zzz), 1.0); }
        case 5u: { return vec4f(as_stored(finish.xxx), 1.0); }
        case 6u: { return vec4f(as_stored((rest.yyy - scene.heights.x) / scene.heights.y), 1.0); }
        case 7u: { return vec4f(displayed(max(glow.rgb, vec3f(0.0))), 1.0); }
        case 8u: { return vec4f(as_stored(color.aaa), 1.0); }
        default: {}
    }
    let position = unprojected(screen, textureLoad(depths, pixel, 0).x);
    let eye = normalize(scene.eye - position);
    // Green is up, and the bitangent points down.
    let bent = mat3x3f(at.tangent, -at.bitangent, at.normal) * (bump.xyz + vec3f(0.0, 0.0, 1e-4));
    // A steep slope can show its back while the shape under it faces the eye.
    let is_behind = at.is_back && dot(at.normal, eye) < 0.3;
    let normal = visible_normal(normalize(bent) * select(1.0, -1.0, is_behind), eye);
    let mirror = turned(mirror_direction(normal, eye, finish.y));
    var ambient: vec3f;
    var mirrored: vec3f;
    if scene.is_studio == 1u {
        ambient = studio(turned(normal), DIFFUSE_BLUR);
        mirrored = studio(mirror, studio_blur(finish.y));
    } else {
        let level = LAST_LEVEL * pow(max(finish.y, 1e-6), 1.0 / LEVEL_POWER);
        ambient = textureSampleLevel(irradiance, environment_sampler, equirectangular(turned(normal)), 0.0).rgb;
        mirrored = textureSampleLevel(reflections, environment_sampler, equirectangular(mirror), level).rgb;
    }
    let key = scene.key_color * key_visibility(position, SHADOW_RADIUS / f32(textureDimensions(shadow_map).x), 0.0);
    let light = reflected(color.rgb, finish, normal, eye, ambient, mirrored, vec4f(scene.key, scene.key_width), key);
    return vec4f(displayed(light + max(glow.rgb, vec3f(0.0))), color.a);
}

fn shaded(screen: Screen) -> vec4f {
    let pixel = vec2i(screen.pixel.xy);
    let second = textureLoad(second_surface, pixel, 0);
    var color = vec4f(0.0);
    if second.z != 0u {
        color = surface_color(screen, unpack_surface(textureLoad(first_surface, pixel, 0), second));
    }
    var behind = vec3f(0.0);
    if scene.has_under == 1u {
        behind = textureLoad(under, pixel, 0).rgb;
    } else if color.a < 1.0 {
        behind = backdrop(screen);
    }
    return vec4f(mix(behind, color.rgb, color.a), 1.0);
}

fn resolved(screen: Screen) -> vec4f {
    // Up to half an 8-bit step either way, which hides the bands in slow gradients.
    let dither = (speckle(screen.pixel.xy) - 0.5) / 255.0;
    return vec4f(encode_srgb(textureLoad(under, vec2i(screen.pixel.xy), 0).rgb) + dither, 1.0);
}

@fragment
fn shade_fragment(screen: Screen) -> @location(0) vec4f {
    return shaded(screen);
}

@fragment
fn resolve_fragment(screen: Screen) -> @location(0) vec4f {
    return resolved(screen);
}
