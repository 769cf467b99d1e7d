// Turns planes of floats into rows of texels. Each thread writes one word.

struct Component {
    channel: u32,
    scale: f32,
    offset: f32,
    is_srgb: u32,
    normal_part: u32,
}

struct Settings {
    width: u32,
    height: u32,
    row_words: u32,
    component_count: u32,
    component_bytes: u32,
    components: array<Component, 4>,
}

@group(0) @binding(0) var<storage, read> settings: Settings;
@group(0) @binding(1) var<storage, read> planes: array<f32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

const LARGEST_HALF = 65504.0;

fn sampled(channel: u32, row: u32, column: u32) -> f32 {
    return planes[(channel * settings.height + row) * settings.width + column];
}

// The normal whose first channel is given, at unit length. One with no length is flat.
fn unit_normal(first: u32, row: u32, column: u32) -> vec3f {
    let normal = vec3f(
        sampled(first, row, column),
        sampled(first + 1u, row, column),
        sampled(first + 2u, row, column),
    );
    let squared = dot(normal, normal);
    if squared > 1e-30 && squared < 1e38 {
        return normal * inverseSqrt(squared);
    }
    return vec3f(0.0, 0.0, 1.0);
}

// The number at `index` among all of a row's components. Padding repeats the last texel.
fn number(row: u32, index: u32) -> f32 {
    let column = min(index / settings.component_count, settings.width - 1u);
    let component = settings.components[index % settings.component_count];
    var channel = sampled(component.channel, row, column);
    if component.normal_part != 0u {
        let part = component.normal_part - 1u;
        channel = unit_normal(component.channel - part, row, column)[part];
    }
    let value = channel * component.scale + component.offset;
    if component.is_srgb == 0u {
        return value;
    }
    if value <= 0.0031308 {
        return value * 12.92;
    }
    return 1.055 * pow(value, 1.0 / 2.4) - 0.055;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.y;
    let first = id.x * 4u / settings.component_bytes;
    var word: u32;
    if settings.component_bytes == 4u {
        word = bitcast<u32>(number(row, first));
    } else if settings.component_bytes == 2u {
        let pair = vec2f(number(row, first), number(row, first + 1u));
        word = pack2x16float(clamp(pair, vec2f(-LARGEST_HALF), vec2f(LARGEST_HALF)));
    } else {
        word = pack4x8unorm(vec4f(
            number(row, first),
            number(row, first + 1u),
            number(row, first + 2u),
            number(row, first + 3u),
        ));
    }
    words[row * settings.row_words + id.x] = word;
}
