//! Slopes where a node's formula changes from one piece to the next. The node is smooth there, but
//! pieces that break the tie in different ways would count a slope twice, or not at all.

use matgraph::{Domain, Options};
use matgraph_conformance::cases::Batch;
use serde_json::json;

use crate::back_ends::*;

#[test]
fn slopes_are_right_where_pieces_meet() {
    let math = |op| json!({ "type": "math", "op": op, "a": "@across", "b": "@down" });
    let nodes = [
        json!({ "type": "smooth_union", "a": "@at.x", "b": "@at.y" }),
        json!({ "type": "smooth_union", "a": "@at.x", "b": "@at.y", "mode": "intersection" }),
        json!({ "type": "smooth_union", "a": "@across", "b": "@down", "mode": "subtraction" }),
        json!({ "type": "height_blend", "height_a": "@at.x", "height_b": "@at.y" }),
        json!({ "type": "curve", "value": "@at.x" }),
        json!({ "type": "ramp", "value": "@at.x", "stops": [[0, 0], [0.5, 0.5], [1, 1]] }),
        json!({ "type": "terrace", "value": "@at.x", "steps": 4, "softness": 1 }),
        json!({ "type": "blend", "a": "@at.x", "b": "@at.y", "mode": "overlay" }),
        json!({ "type": "rounded_box", "size": 0.75, "roundness": 0.125 }),
        json!({ "type": "rounded_box", "size": 0.5, "roundness": 0 }),
        json!({ "type": "polygon", "sides": 4 }),
        json!({ "type": "line", "start": [0.25, 0.25], "end": [0.75, 0.25] }),
        json!({ "type": "wave" }),
        json!({ "type": "polar", "source": "@at.x" }),
        json!({ "type": "hsv", "color": ["@at.x", 0.5, 0.25], "hue": 0.125 }),
        json!({ "type": "hsv", "color": ["@at.x", 0.5, 0.25] }),
        json!({ "type": "math", "op": "pow", "a": "@across", "b": 2 }),
        json!({ "type": "math", "op": "pow", "a": "@across", "b": "$one" }),
        math("atan2"),
        math("atan"),
        math("asin"),
        math("acos"),
        math("mod"),
    ];
    let mut batch = Batch::new("ties".to_owned(), Domain::Plane);
    batch.file["parameters"]["one"] = json!({ "default": 1 });
    batch.file["nodes"] = json!({
        "at": { "type": "position" },
        "across": { "type": "math", "a": "@at.x", "b": -0.5 },
        "down": { "type": "math", "a": "@at.y", "b": -0.5 },
    });
    for (index, node) in nodes.into_iter().enumerate() {
        let name = format!("{index} {}", node["type"].as_str().unwrap());
        let output = if node["type"] == "height_blend" { ".height" } else { "" };
        batch.file["nodes"][&name] = node;
        batch.file["nodes"][format!("{name} parts")] =
            json!({ "type": "split", "value": format!("@{name}{output}") });
        batch.file["outputs"][&name] = format!("@{name} parts").into();
    }
    let program = batch.compile(&Options { gradient: true, ..Options::default() });
    let sampler = cpu(&program, &program.uniforms(&batch.settings).unwrap());

    let mut faults = Vec::new();
    for point in
        (0..81).map(|index| [index % 9, index / 9, 0].map(|eighths| f64::from(eighths) / 8.0))
    {
        let found = cpu_points(&sampler, &[point]);
        for output in program.outputs() {
            let value = |[x, y]: [f64; 2]| {
                batch.reference().output(&output.name, [point[0] + x, point[1] + y, 0.0])[0]
            };
            let slope =
                |way: [f64; 2]| (value(way.map(|part| part * 1e-7)) - value([0.0; 2])) / 1e-7;
            let expected = [slope([1.0, 0.0]), slope([0.0, 1.0])];
            let is_smooth = [[-1.0, 0.0], [0.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .into_iter()
                .all(|[x, y]| (slope([x, y]) - x * expected[0] - y * expected[1]).abs() < 1e-4);
            let found = &found[output.channels.clone()][1..];
            if is_smooth && (0..2).any(|axis| (found[axis] - expected[axis]).abs() > 1e-3) {
                faults
                    .push(format!("{}: {found:?}, not {expected:.4?}, at {point:?}", output.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
