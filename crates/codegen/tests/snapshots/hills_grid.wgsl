@group(0) @binding(0) var<uniform> settings: array<vec4u, 2>;
@group(0) @binding(1) var<storage, read> inputs: array<f32>;
@group(0) @binding(2) var<storage, read_write> results: array<f32>;

struct Row {
    value34: f32,
    value37: f32,
    value63: f32,
    value64: f32,
    value82: f32,
    value85: f32,
    value108: f32,
    value109: f32,
    value129: f32,
    value132: f32,
    value156: f32,
    value157: f32,
}

var<workgroup> rows: array<Row, 32>;

fn finite_or_zero(value: f32) -> f32 {
    return select(value, 0.0, (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u);
}

fn lattice_integer_hash_tiled(x: f32, y: f32, period_x: f32, period_y: f32, inverse_period_x: f32, inverse_period_y: f32, seed: u32) -> f32 {
    let t_1 = period_x * -floor(inverse_period_x * (x + 0.5)) + x;
    let t_2 = u32(i32(t_1)) * 0x9e3779b1u;
    let t_3 = period_y * -floor(inverse_period_y * (y + 0.5)) + y;
    let t_4 = u32(i32(t_3)) * 0x85ebca6bu;
    let t_5 = ((seed ^ (t_2 ^ (t_2 >> 16u))) * 0x21f0aaadu) ^ ((seed ^ (t_4 ^ (t_4 >> 16u))) * 0x735a2d97u);
    return f32(i32((t_5 * 0x546c4dd3u) >> 8u));
}

@compute @workgroup_size(128, 1)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let width = settings[0][0];
    let height = settings[0][1];
    let column = id.x;
    let top = id.y * 32u;
    if lane < 32u {
        let row = min(top + lane, height - 1u);
        let y = inputs[width + 0u * height + row];
        let grain_1 = y * 4.0;
        let grain_2 = floor(grain_1);
        let grain_3 = grain_1 - grain_2;
        let grain_4 = grain_2 + 1.0;
        let grain_5 = grain_3 * (grain_3 * grain_3) * (grain_3 * (grain_3 * 6.0 - 15.0) + 10.0);
        let grain_6 = (1.0 - grain_5) * bitcast<f32>(settings[0][3]);
        let grain_7 = grain_5 * bitcast<f32>(settings[0][3]);
        let grain_8 = y * 8.0;
        let grain_9 = floor(grain_8);
        let grain_10 = grain_8 - grain_9;
        let grain_11 = grain_9 + 1.0;
        let grain_12 = grain_10 * (grain_10 * grain_10) * (grain_10 * (grain_10 * 6.0 - 15.0) + 10.0);
        let hills_1 = (1.0 - grain_12) * bitcast<f32>(settings[1][1]);
        let hills_2 = grain_12 * bitcast<f32>(settings[1][1]);
        let grain_13 = y * 16.0;
        let grain_14 = floor(grain_13);
        let grain_15 = grain_13 - grain_14;
        let grain_16 = grain_14 + 1.0;
        let grain_17 = grain_15 * (grain_15 * grain_15) * (grain_15 * (grain_15 * 6.0 - 15.0) + 10.0);
        let hills_3 = (1.0 - grain_17) * bitcast<f32>(settings[1][3]);
        let hills_4 = grain_17 * bitcast<f32>(settings[1][3]);
        rows[lane].value34 = grain_2;
        rows[lane].value37 = grain_4;
        rows[lane].value63 = grain_6;
        rows[lane].value64 = grain_7;
        rows[lane].value82 = grain_9;
        rows[lane].value85 = grain_11;
        rows[lane].value108 = hills_1;
        rows[lane].value109 = hills_2;
        rows[lane].value129 = grain_14;
        rows[lane].value132 = grain_16;
        rows[lane].value156 = hills_3;
        rows[lane].value157 = hills_4;
    }
    workgroupBarrier();
    if column >= width {
        return;
    }
    let x = inputs[column];
    let grain_18 = x * 4.0;
    let grain_19 = floor(grain_18);
    let grain_20 = grain_18 - grain_19;
    let grain_21 = grain_19 + 1.0;
    let grain_22 = grain_20 * (grain_20 * grain_20) * (grain_20 * (grain_20 * 6.0 - 15.0) + 10.0);
    let grain_23 = 1.0 - grain_22;
    let grain_24 = x * 8.0;
    let grain_25 = floor(grain_24);
    let grain_26 = grain_24 - grain_25;
    let grain_27 = grain_25 + 1.0;
    let grain_28 = grain_26 * (grain_26 * grain_26) * (grain_26 * (grain_26 * 6.0 - 15.0) + 10.0);
    let grain_29 = 1.0 - grain_28;
    let grain_30 = x * 16.0;
    let grain_31 = floor(grain_30);
    let grain_32 = grain_30 - grain_31;
    let grain_33 = grain_31 + 1.0;
    let grain_34 = grain_32 * (grain_32 * grain_32) * (grain_32 * (grain_32 * 6.0 - 15.0) + 10.0);
    let grain_35 = 1.0 - grain_34;
    var seen0x0: f32;
    var kept158: f32;
    var kept159: f32;
    var seen1x0: f32;
    var kept160: f32;
    var kept161: f32;
    var seen2x0: f32;
    var kept162: f32;
    var kept163: f32;
    for (var walked = 0u; walked < min(32u, height - top); walked++) {
        let row = top + walked;
        let current = rows[walked];
        if walked == 0u || current.value34 != seen0x0 {
            seen0x0 = current.value34;
            let grain_36 = lattice_integer_hash_tiled(grain_19, current.value34, 4.0, 4.0, 0.25, 0.25, settings[0][2]);
            let grain_37 = lattice_integer_hash_tiled(grain_21, current.value34, 4.0, 4.0, 0.25, 0.25, settings[0][2]);
            let grain_38 = lattice_integer_hash_tiled(grain_19, current.value37, 4.0, 4.0, 0.25, 0.25, settings[0][2]);
            let grain_39 = lattice_integer_hash_tiled(grain_21, current.value37, 4.0, 4.0, 0.25, 0.25, settings[0][2]);
            let hills_5 = grain_23 * grain_36 + grain_22 * grain_37;
            let hills_6 = grain_23 * grain_38 + grain_22 * grain_39;
            kept158 = hills_5;
            kept159 = hills_6;
        }
        if walked == 0u || current.value82 != seen1x0 {
            seen1x0 = current.value82;
            let grain_40 = lattice_integer_hash_tiled(grain_25, current.value82, 8.0, 8.0, 0.125, 0.125, settings[1][0]);
            let grain_41 = lattice_integer_hash_tiled(grain_27, current.value82, 8.0, 8.0, 0.125, 0.125, settings[1][0]);
            let grain_42 = lattice_integer_hash_tiled(grain_25, current.value85, 8.0, 8.0, 0.125, 0.125, settings[1][0]);
            let grain_43 = lattice_integer_hash_tiled(grain_27, current.value85, 8.0, 8.0, 0.125, 0.125, settings[1][0]);
            let hills_7 = grain_29 * grain_40 + grain_28 * grain_41;
            let hills_8 = grain_29 * grain_42 + grain_28 * grain_43;
            kept160 = hills_7;
            kept161 = hills_8;
        }
        if walked == 0u || current.value129 != seen2x0 {
            seen2x0 = current.value129;
            let grain_44 = lattice_integer_hash_tiled(grain_31, current.value129, 16.0, 16.0, 0.0625, 0.0625, settings[1][2]);
            let grain_45 = lattice_integer_hash_tiled(grain_33, current.value129, 16.0, 16.0, 0.0625, 0.0625, settings[1][2]);
            let grain_46 = lattice_integer_hash_tiled(grain_31, current.value132, 16.0, 16.0, 0.0625, 0.0625, settings[1][2]);
            let grain_47 = lattice_integer_hash_tiled(grain_33, current.value132, 16.0, 16.0, 0.0625, 0.0625, settings[1][2]);
            let hills_9 = grain_35 * grain_44 + grain_34 * grain_45;
            let hills_10 = grain_35 * grain_46 + grain_34 * grain_47;
            kept162 = hills_9;
            kept163 = hills_10;
        }
        let hills_11 = current.value63 * kept158 + current.value64 * kept159 + current.value108 * kept160 + current.value109 * kept161 + current.value156 * kept162 + current.value157 * kept163;
        results[(0u * height + row) * width + column] = finite_or_zero(hills_11);
    }
}
