// GGX metallic-roughness shading under a key light and a procedural studio. Light is in units where
// 1 is white, and y is up.

// What a white matte surface that faces the key light gives back.
const KEY_COLOR: vec3f = vec3f(0.97, 0.95, 0.9);
// The key light's size, as the GGX width of its highlight in a mirror.
const KEY_WIDTH: f32 = 0.025;
// The blur, in radians, that turns the studio into the light on a matte surface.
const DIFFUSE_BLUR: f32 = 0.7;

// A step from 0 to 1 at x = 0, blurred.
fn edge(x: f32, blur: f32) -> f32 {
    return 1.0 / (1.0 + exp(clamp(-2.0 * x / blur, -30.0, 30.0)));
}

// A rectangular lamp, sized in radians. As a difference of edges it keeps its energy when blurred.
fn softbox(direction: vec3f, towards: vec3f, half_size: vec2f, blur: f32) -> f32 {
    let forward: vec3f = normalize(towards);
    let right: vec3f = normalize(cross(forward, vec3f(0.0, 1.0, 0.0)));
    let across: vec2f = vec2f(dot(direction, right), dot(direction, cross(right, forward)));
    let angle: f32 = acos(clamp(dot(direction, forward), -1.0, 1.0));
    let place: vec2f = normalize(across + 1e-6) * angle;
    let low: vec2f = place - half_size;
    let high: vec2f = place + half_size;
    return (edge(high.x, blur) - edge(low.x, blur)) * (edge(high.y, blur) - edge(low.y, blur));
}

// The light from a direction, less the key light, blurred by an angle in radians.
fn studio(direction: vec3f, blur: f32) -> vec3f {
    // Blurring flattens the gradients too.
    let height: f32 = direction.y * (1.0 - 0.45 * blur);
    let sky: vec3f = mix(vec3f(0.22, 0.225, 0.24), vec3f(0.08, 0.1, 0.13), smoothstep(-0.1, 0.7, height));
    let ground: vec3f = mix(vec3f(0.04), vec3f(0.13, 0.12, 0.11), smoothstep(-0.2, 0.9, -height));
    var light: vec3f = mix(ground, sky, edge(direction.y, blur + 0.03));
    // Behind, where a level surface mirrors its soft edge: the sheen on floors and water.
    light += 1.5 * softbox(direction, vec3f(-0.5, 0.6, -0.65), vec2f(0.4, 0.2), blur + 0.16);
    // Pools of light on the floor, which do the same for upright surfaces seen from above.
    light += 0.7 * softbox(direction, vec3f(-0.65, -0.35, 0.7), vec2f(0.3, 0.15), blur + 0.2);
    light += 0.7 * softbox(direction, vec3f(0.7, -0.3, -0.65), vec2f(0.25, 0.2), blur + 0.2);
    // A cool fill opposite the key, a strip that draws the outline, and a panel overhead.
    let fill: f32 = softbox(direction, vec3f(1.0, 0.25, 0.2), vec2f(0.12, 0.45), blur);
    light += vec3f(1.7, 1.85, 2.1) * fill;
    light += 1.6 * softbox(direction, vec3f(-1.0, 0.05, -0.55), vec2f(0.08, 0.5), blur);
    light += 1.2 * softbox(direction, vec3f(0.1, 0.85, 0.7), vec2f(0.4, 0.12), blur);
    return light;
}

// The scale and bias of reflectance under even light: Karis's fit to the split-sum table.
fn split_sum(roughness: f32, facing: f32) -> vec2f {
    let fit: vec4f = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    return vec2f(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y) + fit.zw;
}

// GGX with height-correlated Smith masking and Schlick's Fresnel term, times pi.
fn highlight(normal: vec3f, eye: vec3f, light: vec3f, width: f32, reflectance: vec3f) -> vec3f {
    let halfway: vec3f = normalize(eye + light + 1e-6);
    let to_eye: f32 = max(dot(normal, eye), 1e-3);
    let to_light: f32 = max(dot(normal, light), 1e-3);
    let aligned: f32 = clamp(dot(normal, halfway), 0.0, 1.0);
    let square: f32 = width * width;
    let spread: f32 = aligned * aligned * (square - 1.0) + 1.0;
    let masking: f32 = to_light * sqrt(mix(to_eye * to_eye, 1.0, square))
        + to_eye * sqrt(mix(to_light * to_light, 1.0, square));
    let fresnel: vec3f = mix(reflectance, vec3f(1.0), pow(max(1.0 - dot(eye, halfway), 1e-4), 5.0));
    return fresnel * square / (spread * spread) * 0.5 / masking;
}

// The shoulder of Khronos PBR Neutral. Its toe is left out: that takes off the 4% which a surface
// reflects in an all-white room, and in this dim studio would darken and saturate every colour.
fn compress(light: vec3f) -> vec3f {
    let shoulder: vec3f = 1.0 - 0.24 * 0.24 / (max(light, vec3f(0.76)) - 0.52);
    return min(light, shoulder);
}

// Colours pass unchanged until they near white, then compress at one hue. Far beyond white each
// channel fills by itself, as on film, so orange burns to yellow: adding white would make it pink.
fn tone_map(light: vec3f) -> vec3f {
    let peak: f32 = max(max(light.r, light.g), max(light.b, 1e-6));
    let compressed: f32 = compress(vec3f(peak)).x;
    let burn: f32 = 1.0 - 1.0 / (0.3 * (peak - compressed) + 1.0);
    return mix(light * (compressed / peak), compress(light), burn);
}

fn encode_srgb(color: vec3f) -> vec3f {
    let curve: vec3f = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return mix(12.92 * color, curve, step(vec3f(0.0031308), color));
}

// A bent normal can face away from the eye, where no visible surface does.
fn visible_normal(bent: vec3f, eye: vec3f) -> vec3f {
    return normalize(bent + eye * max(0.03 - dot(bent, eye), 0.0));
}

// A rough lobe leans from the mirror direction towards the normal.
fn mirror_direction(normal: vec3f, eye: vec3f, roughness: f32) -> vec3f {
    let width: f32 = roughness * roughness;
    return normalize(mix(reflect(-eye, normal), normal, width * width));
}

fn studio_blur(roughness: f32) -> f32 {
    return 0.015 + DIFFUSE_BLUR * (1.0 - exp(-2.6 * roughness * roughness));
}

// The light that a surface reflects. Its finish is occlusion, roughness and metallic, each in 0..1.
// The surroundings give the ambient light about its normal and the mirrored light. The key is the
// direction towards the key light, and then its width.
fn reflected(albedo: vec3f, finish: vec3f, normal: vec3f, eye: vec3f, ambient: vec3f, mirrored: vec3f, key: vec4f, key_color: vec3f) -> vec3f {
    let occlusion: f32 = finish.x;
    let roughness: f32 = finish.y;
    let metallic: f32 = finish.z;
    let width: f32 = roughness * roughness;
    let facing: f32 = clamp(dot(normal, eye), 0.0, 1.0);

    let reflectance: vec3f = mix(vec3f(0.04), albedo, metallic);
    let table: vec2f = split_sum(roughness, facing);
    // The share of light that strikes a second microfacet, fitted to GGX's mean albedo. It is put
    // back, tinted at each bounce, or rough metal would turn dark.
    let trapped: f32 = 0.62 * pow(max(roughness, 1e-4), 2.3);
    let bounces: vec3f = 1.0 / (1.0 - reflectance * trapped);
    let specular: vec3f = (reflectance * table.x + table.y) * bounces * (1.0 - trapped) / (table.x + table.y);
    let diffuse: vec3f = albedo * (1.0 - metallic) * (1.0 - specular);

    // Lagarde's specular occlusion.
    let open: f32 = clamp(pow(facing + occlusion, exp2(-16.0 * width - 1.0)) - 1.0 + occlusion, 0.0, 1.0);
    let shine: vec3f = highlight(normal, eye, key.xyz, length(vec2f(width, key.w)), reflectance) * bounces;
    let arriving: vec3f = key_color * clamp(dot(normal, key.xyz), 0.0, 1.0);
    return diffuse * ambient * occlusion + specular * mirrored * open + (diffuse + shine) * arriving;
}

// The sRGB colour of a surface in the studio. The key is the direction towards the key light, and then
// the share of that light which arrives.
fn shade(albedo: vec3f, finish: vec3f, emission: vec3f, bent: vec3f, eye: vec3f, key: vec4f) -> vec3f {
    let normal: vec3f = visible_normal(bent, eye);
    let mirrored: vec3f = studio(mirror_direction(normal, eye, finish.y), studio_blur(finish.y));
    let light: vec3f = reflected(albedo, finish, normal, eye, studio(normal, DIFFUSE_BLUR), mirrored, vec4f(key.xyz, KEY_WIDTH), KEY_COLOR * key.w);
    return encode_srgb(tone_map(light + max(emission, vec3f(0.0))));
}
