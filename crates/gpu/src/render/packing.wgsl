// A pixel of the G-buffer is two texels of four words:
//   the undisplaced position's x, y and z; the normal, and in its bit 0 whether the back is seen
//   u; v; the tangent, with bit 0 set and in bit 1 whether the picture is mirrored; the vertex colour
// All are 0 where nothing is drawn. host_source.rs reads them too.

struct SurfacePoint {
    position: vec3f,
    uv: vec2f,
    normal: vec3f,
    tangent: vec3f,
    // The direction in which v grows.
    bitangent: vec3f,
    is_back: bool,
}

// An octahedral map, with 15 bits for each axis above two that are left free.
fn pack_direction(direction: vec3f) -> u32 {
    let on_diamond = direction / dot(abs(direction), vec3f(1.0));
    let signs = select(vec2f(-1.0), vec2f(1.0), on_diamond.xy >= vec2f(0.0));
    let place = on_diamond.xy + signs * max(-on_diamond.z, 0.0);
    let levels = vec2u((place + 1.0) * 16383.0 + 0.5);
    return (levels.x << 2u) | (levels.y << 17u);
}

fn unpack_direction(word: u32) -> vec3f {
    let place = vec2f(vec2u((word >> 2u) & 0x7fffu, word >> 17u)) / 16383.0 - 1.0;
    let z = 1.0 - abs(place.x) - abs(place.y);
    return normalize(vec3f(place - sign(place) * max(-z, 0.0), z));
}

fn unpack_surface(first: vec4u, second: vec4u) -> SurfacePoint {
    let normal = unpack_direction(first.w);
    let tangent = unpack_direction(second.z);
    let bitangent = cross(tangent, normal) * select(1.0, -1.0, (second.z & 2u) != 0u);
    return SurfacePoint(bitcast<vec3f>(first.xyz), bitcast<vec2f>(second.xy), normal, tangent, bitangent, (first.w & 1u) != 0u);
}

// This is pack4x8unorm, which WebGL lacks.
fn pack_color(color: vec4f) -> u32 {
    let levels = vec4u(saturate(color) * 255.0 + 0.5);
    return levels.x | (levels.y << 8u) | (levels.z << 16u) | (levels.w << 24u);
}
