// Between the G-buffer and a material's kernel, for one band of rows. It follows packing.wgsl.

struct Band {
    offset: vec3f,
    scale: f32,
    top: u32,
    rows: u32,
    // The length of each plane of points and of results.
    capacity: u32,
    points_in_group: u32,
    is_solid: u32,
    part_count: u32,
    parts: array<u32, 22>,
}

// The kernel's dispatch, and the points so far.
struct Groups {
    across: atomic<u32>,
    down: u32,
    deep: u32,
    points: atomic<u32>,
}

@group(0) @binding(0) var<storage, read> band: Band;
// Each pixel's place among the points.
@group(0) @binding(1) var<storage, read_write> slots: array<u32>;
@group(0) @binding(2) var<storage, read_write> points: array<f32>;
@group(0) @binding(3) var<storage, read_write> groups: Groups;
@group(0) @binding(4) var first_surface: texture_2d<u32>;
@group(0) @binding(5) var second_surface: texture_2d<u32>;
@group(0) @binding(6) var<storage, read> results: array<f32>;
@group(0) @binding(7) var first_material: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(8) var second_material: texture_storage_2d<rgba32uint, write>;

const UNCOVERED = 0xffffffffu;

@compute @workgroup_size(16, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    let width = textureDimensions(first_surface).x;
    if id.x >= width || id.y >= band.rows {
        return;
    }
    let pixel = vec2u(id.x, band.top + id.y);
    let second = textureLoad(second_surface, pixel, 0);
    if second.z == 0u {
        slots[id.y * width + id.x] = UNCOVERED;
        return;
    }
    let slot = atomicAdd(&groups.points, 1u);
    slots[id.y * width + id.x] = slot;
    if slot % band.points_in_group == 0u {
        atomicAdd(&groups.across, 1u);
    }
    if slot == 0u {
        groups.down = 1u;
        groups.deep = 1u;
    }
    let at = unpack_surface(textureLoad(first_surface, pixel, 0), second);
    let usual = select(vec3f(at.uv, 0.0), at.position, band.is_solid == 1u);
    var parts = array(
        vec4f(usual * band.scale + band.offset, 0.0),
        vec4f(at.tangent, 0.0),
        vec4f(at.bitangent, 0.0),
        vec4f(at.normal, 0.0),
        vec4f(at.position, 0.0),
        unpack4x8unorm(second.w),
    );
    for (var index = 0u; index < band.part_count; index++) {
        points[index * band.capacity + slot] = parts[band.parts[index] / 4u][band.parts[index] % 4u];
    }
}

// Two channels, as half floats.
fn pair(first: u32, slot: u32) -> u32 {
    let values = vec2f(results[first * band.capacity + slot], results[(first + 1u) * band.capacity + slot]);
    return pack2x16float(clamp(values, vec2f(-65504.0), vec2f(65504.0)));
}

@compute @workgroup_size(16, 8)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    let width = textureDimensions(first_material).x;
    if id.x >= width || id.y >= band.rows {
        return;
    }
    let slot = slots[id.y * width + id.x];
    if slot != UNCOVERED {
        let pixel = vec2u(id.x, band.top + id.y);
        textureStore(first_material, pixel, vec4u(pair(0u, slot), pair(2u, slot), pair(4u, slot), pair(6u, slot)));
        textureStore(second_material, pixel, vec4u(pair(8u, slot), pair(10u, slot), pair(12u, slot), 0u));
    }
}
