@group(0) @binding(0) var<storage, read> settings: array<u32>;
@group(0) @binding(1) var<storage, read> inputs: array<f32>;
@group(0) @binding(2) var<storage, read_write> results: array<f32>;

struct Row {
    value34: f32,
    value37: f32,
    value64: f32,
    value65: f32,
    value83: f32,
    value86: f32,
    value110: f32,
    value111: f32,
    value131: f32,
    value134: f32,
    value159: f32,
    value160: f32,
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
    let width = settings[0];
    let height = settings[1];
    let column = id.x;
    let grain_1 = settings[2] * 0xa24baed5u;
    let hills_1 = bitcast<f32>(settings[7]) * (bitcast<f32>(settings[7]) + 1.0) + 1.0;
    let hills_2 = select(1.0 / hills_1, 0.0, abs(hills_1) < 1.1754944e-38);
    let grain_2 = grain_1 + 0x68e31da4u;
    let grain_3 = (grain_2 ^ (grain_2 >> 16u)) * 0x7feb352du;
    let grain_4 = (grain_3 ^ (grain_3 >> 15u)) * 0x846ca68bu;
    let grain_5 = grain_4 ^ (grain_4 >> 16u);
    let grain_6 = (grain_1 ^ 0x9fb21c65u) + 0xd6e8feb9u + 0x68e31da4u;
    let grain_7 = (grain_6 ^ (grain_6 >> 16u)) * 0x7feb352du;
    let grain_8 = (grain_7 ^ (grain_7 >> 15u)) * 0x846ca68bu;
    let grain_9 = grain_8 ^ (grain_8 >> 16u);
    let hills_3 = bitcast<f32>(settings[7]) * hills_2;
    let grain_10 = (grain_1 ^ 0x3f6438cau) + 0xadd1fd72u + 0x68e31da4u;
    let grain_11 = (grain_10 ^ (grain_10 >> 16u)) * 0x7feb352du;
    let grain_12 = (grain_11 ^ (grain_11 >> 15u)) * 0x846ca68bu;
    let grain_13 = grain_12 ^ (grain_12 >> 16u);
    let grain_14 = bitcast<f32>(settings[7]) * bitcast<f32>(settings[7]);
    let hills_4 = hills_2 * grain_14;
    let top = id.y * 32u;
    if lane < 32u {
        let row = min(top + lane, height - 1u);
        let y = inputs[width + 0u * height + row];
        let grain_15 = y * 4.0;
        let grain_16 = floor(grain_15);
        let grain_17 = grain_15 - grain_16;
        let grain_18 = grain_16 + 1.0;
        let grain_19 = grain_17 * (grain_17 * grain_17) * (grain_17 * (grain_17 * 6.0 - 15.0) + 10.0);
        let grain_20 = hills_2 * ((1.0 - grain_19) * 5.9604645e-8);
        let grain_21 = hills_2 * (grain_19 * 5.9604645e-8);
        let grain_22 = y * 8.0;
        let grain_23 = floor(grain_22);
        let grain_24 = grain_22 - grain_23;
        let grain_25 = grain_23 + 1.0;
        let grain_26 = grain_24 * (grain_24 * grain_24) * (grain_24 * (grain_24 * 6.0 - 15.0) + 10.0);
        let hills_5 = (1.0 - grain_26) * 5.9604645e-8 * hills_3;
        let hills_6 = grain_26 * 5.9604645e-8 * hills_3;
        let grain_27 = y * 16.0;
        let grain_28 = floor(grain_27);
        let grain_29 = grain_27 - grain_28;
        let grain_30 = grain_28 + 1.0;
        let grain_31 = grain_29 * (grain_29 * grain_29) * (grain_29 * (grain_29 * 6.0 - 15.0) + 10.0);
        let hills_7 = (1.0 - grain_31) * 5.9604645e-8 * hills_4;
        let hills_8 = grain_31 * 5.9604645e-8 * hills_4;
        rows[lane].value34 = grain_16;
        rows[lane].value37 = grain_18;
        rows[lane].value64 = grain_20;
        rows[lane].value65 = grain_21;
        rows[lane].value83 = grain_23;
        rows[lane].value86 = grain_25;
        rows[lane].value110 = hills_5;
        rows[lane].value111 = hills_6;
        rows[lane].value131 = grain_28;
        rows[lane].value134 = grain_30;
        rows[lane].value159 = hills_7;
        rows[lane].value160 = hills_8;
    }
    workgroupBarrier();
    if column >= width {
        return;
    }
    let x = inputs[column];
    let grain_32 = x * 4.0;
    let grain_33 = floor(grain_32);
    let grain_34 = grain_32 - grain_33;
    let grain_35 = grain_33 + 1.0;
    let grain_36 = grain_34 * (grain_34 * grain_34) * (grain_34 * (grain_34 * 6.0 - 15.0) + 10.0);
    let grain_37 = 1.0 - grain_36;
    let grain_38 = x * 8.0;
    let grain_39 = floor(grain_38);
    let grain_40 = grain_38 - grain_39;
    let grain_41 = grain_39 + 1.0;
    let grain_42 = grain_40 * (grain_40 * grain_40) * (grain_40 * (grain_40 * 6.0 - 15.0) + 10.0);
    let grain_43 = 1.0 - grain_42;
    let grain_44 = x * 16.0;
    let grain_45 = floor(grain_44);
    let grain_46 = grain_44 - grain_45;
    let grain_47 = grain_45 + 1.0;
    let grain_48 = grain_46 * (grain_46 * grain_46) * (grain_46 * (grain_46 * 6.0 - 15.0) + 10.0);
    let grain_49 = 1.0 - grain_48;
    var seen0x0: f32;
    var kept161: f32;
    var kept162: f32;
    var seen1x0: f32;
    var kept163: f32;
    var kept164: f32;
    var seen2x0: f32;
    var kept165: f32;
    var kept166: f32;
    for (var walked = 0u; walked < min(32u, height - top); walked++) {
        let row = top + walked;
        let current = rows[walked];
        if walked == 0u || current.value34 != seen0x0 {
            seen0x0 = current.value34;
            let grain_50 = lattice_integer_hash_tiled(grain_33, current.value34, 4.0, 4.0, 0.25, 0.25, grain_5);
            let grain_51 = lattice_integer_hash_tiled(grain_35, current.value34, 4.0, 4.0, 0.25, 0.25, grain_5);
            let grain_52 = lattice_integer_hash_tiled(grain_33, current.value37, 4.0, 4.0, 0.25, 0.25, grain_5);
            let grain_53 = lattice_integer_hash_tiled(grain_35, current.value37, 4.0, 4.0, 0.25, 0.25, grain_5);
            let hills_9 = grain_37 * grain_50 + grain_36 * grain_51;
            let hills_10 = grain_37 * grain_52 + grain_36 * grain_53;
            kept161 = hills_9;
            kept162 = hills_10;
        }
        if walked == 0u || current.value83 != seen1x0 {
            seen1x0 = current.value83;
            let grain_54 = lattice_integer_hash_tiled(grain_39, current.value83, 8.0, 8.0, 0.125, 0.125, grain_9);
            let grain_55 = lattice_integer_hash_tiled(grain_41, current.value83, 8.0, 8.0, 0.125, 0.125, grain_9);
            let grain_56 = lattice_integer_hash_tiled(grain_39, current.value86, 8.0, 8.0, 0.125, 0.125, grain_9);
            let grain_57 = lattice_integer_hash_tiled(grain_41, current.value86, 8.0, 8.0, 0.125, 0.125, grain_9);
            let hills_11 = grain_43 * grain_54 + grain_42 * grain_55;
            let hills_12 = grain_43 * grain_56 + grain_42 * grain_57;
            kept163 = hills_11;
            kept164 = hills_12;
        }
        if walked == 0u || current.value131 != seen2x0 {
            seen2x0 = current.value131;
            let grain_58 = lattice_integer_hash_tiled(grain_45, current.value131, 16.0, 16.0, 0.0625, 0.0625, grain_13);
            let grain_59 = lattice_integer_hash_tiled(grain_47, current.value131, 16.0, 16.0, 0.0625, 0.0625, grain_13);
            let grain_60 = lattice_integer_hash_tiled(grain_45, current.value134, 16.0, 16.0, 0.0625, 0.0625, grain_13);
            let grain_61 = lattice_integer_hash_tiled(grain_47, current.value134, 16.0, 16.0, 0.0625, 0.0625, grain_13);
            let hills_13 = grain_49 * grain_58 + grain_48 * grain_59;
            let hills_14 = grain_49 * grain_60 + grain_48 * grain_61;
            kept165 = hills_13;
            kept166 = hills_14;
        }
        let hills_15 = current.value64 * kept161 + current.value65 * kept162 + current.value110 * kept163 + current.value111 * kept164 + current.value159 * kept165 + current.value160 * kept166;
        results[(0u * height + row) * width + column] = finite_or_zero(hills_15);
    }
}
