// One step of a filter: each texel is a weighted sum of others.

struct Step {
    source_size: vec2u,
    size: vec2u,
    // 0 or 1 for sums along that axis, and 2 for taps at any offsets.
    axis: u32,
    repeats: u32,
    // The taps for each texel.
    length: u32,
    // The words from one result's weights to the next's.
    stride: u32,
    // Along an axis, each result's first texel and then the weights. Else each tap's x, y and weight.
    table: array<u32>,
}

@group(0) @binding(0) var<storage, read> step: Step;
@group(0) @binding(1) var<storage, read> source: array<f32>;
@group(0) @binding(2) var<storage, read_write> results: array<f32>;

fn texel(place: vec2i) -> f32 {
    let size = vec2i(step.source_size);
    var inside = vec2u(clamp(place, vec2i(0), size - 1));
    if step.repeats == 1u && any(vec2i(inside) != place) {
        // The remainder of a negative number is not portable.
        let back = step.source_size - 1u - vec2u(-1 - place) % step.source_size;
        inside = select(vec2u(place) % step.source_size, back, place < vec2i(0));
    }
    return source[inside.y * step.source_size.x + inside.x];
}

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= step.size) {
        return;
    }
    var sum = 0.0;
    if step.axis == 2u {
        for (var tap = 0u; tap < 3u * step.length; tap += 3u) {
            let offset = bitcast<vec2i>(vec2u(step.table[tap], step.table[tap + 1u]));
            sum += bitcast<f32>(step.table[tap + 2u]) * texel(vec2i(id.xy) + offset);
        }
    } else {
        let way = select(vec2i(0, 1), vec2i(1, 0), step.axis == 0u);
        let result = select(id.y, id.x, step.axis == 0u);
        let weights = select(step.size.y, step.size.x, step.axis == 0u) + result * step.stride;
        let first = vec2i(id.xy) * (1 - way) + way * bitcast<i32>(step.table[result]);
        for (var tap = 0u; tap < step.length; tap++) {
            sum += bitcast<f32>(step.table[weights + tap]) * texel(first + way * i32(tap));
        }
    }
    results[id.y * step.size.x + id.x] = sum;
}
