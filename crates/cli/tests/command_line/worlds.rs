//! Bounds, slices, volumes, projections and far places.

use serde_json::json;

use crate::ktx2::Ktx2;
use crate::scratch::Scratch;

/// Its outputs are the position's parts, and the normal of a height that rises along y and z.
fn solid() -> Scratch {
    let scratch = Scratch::new();
    let graph = json!({
        "matgraph": 2,
        "domain": "volume",
        "nodes": {
            "at": { "type": "position" },
            "rise": { "type": "math", "op": "dot", "a": "@at", "b": [0, 1, 2] },
            "bumps": { "type": "normal", "height": "@rise", "strength": 1 },
            "surface": { "type": "geometry" },
            "noise": { "type": "gradient_noise", "frequency": 1 },
        },
        "outputs": { "x": "@at.x", "y": "@at.y", "z": "@at.z", "lean": "@bumps", "up": "@surface.normal.y", "noise": "@noise" },
    });
    scratch.write("a.json", graph.to_string());
    scratch
}

fn floats(scratch: &Scratch, file: &str) -> Vec<f32> {
    scratch.read(file).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn a_slice_has_the_other_two_axes() {
    let scratch = solid();
    scratch.run("bake a.json --out . --size 2 --bounds -10,100,10,140 --slice y=3 --format r32");
    assert_eq!(floats(&scratch, "a_x.r32"), [-5.0, 5.0, -5.0, 5.0]);
    assert_eq!(floats(&scratch, "a_z.r32"), [110.0, 110.0, 130.0, 130.0]);
    assert_eq!([floats(&scratch, "a_y.r32"), floats(&scratch, "a_up.r32")], [[3.0; 4], [1.0; 4]]);
    scratch.run("bake a.json --out . --size 2 --slice y=3 --output lean --format exr");
    // The height rises down the picture, so the normal leans up it.
    assert_near(
        scratch.image("a_lean.exr").pixel(0, 0),
        &[0.0, 2.0, 1.0].map(|part| part / 5f32.sqrt()),
    );
}

#[test]
fn a_volume_runs_along_x_and_then_y() {
    let scratch = solid();
    let bake = "bake a.json --out . --size 2x1x3 --bounds 0,0,0,2,1,6 --output x --output z";
    scratch.run(&format!("{bake} --format r32"));
    assert_eq!(floats(&scratch, "a_x.r32"), [0.5, 1.5].repeat(3));
    assert_eq!(floats(&scratch, "a_z.r32"), [1.0, 1.0, 3.0, 3.0, 5.0, 5.0]);
    scratch.run(bake);
    let file = scratch.read("a_z.ktx2");
    let reader = ktx2::Reader::new(&file).unwrap();
    let ktx2::Header { pixel_width, pixel_height, pixel_depth, .. } = reader.header();
    assert_eq!([pixel_width, pixel_height, pixel_depth], [2, 1, 3]);
    assert_eq!(
        reader.levels().map(|level| level.data).collect::<Vec<_>>(),
        [scratch.read("a_z.r32")]
    );
}

#[test]
fn a_globe_has_y_up_and_normals_to_the_east_and_north() {
    let scratch = solid();
    scratch.run("bake a.json --out . --size 3x3 --projection equirect --radius 2 --format r32");
    assert_near(&floats(&scratch, "a_z.r32")[3..6], &[-1.0, 2.0, -1.0]);
    assert_near(&floats(&scratch, "a_x.r32")[3..6], &[-3f32.sqrt(), 0.0, 3f32.sqrt()]);
    assert_near(&floats(&scratch, "a_up.r32")[..3], &[0.75f32.sqrt(); 3]);
    assert_near(scratch.image("a_lean.exr").pixel(1, 1), &[0.0, -0.5f32.sqrt(), 0.5f32.sqrt()]);
}

#[test]
fn a_cube_map_s_faces_meet() {
    let scratch = solid();
    scratch.run("bake a.json --out . --size 3 --corners --projection cube --format exr");
    for output in ["noise", "lean"] {
        let face = |name: &str| scratch.image(&format!("a_{output}_{name}.exr"));
        for [left, right] in [["pz", "px"], ["px", "nz"], ["nz", "nx"], ["nx", "pz"]] {
            assert_near(&face(left).crop([2, 0], [1, 3]), &face(right).crop([0, 0], [1, 3]));
        }
        for [upper, lower] in [["py", "pz"], ["pz", "ny"]] {
            assert_near(&face(upper).crop([0, 2], [3, 1]), &face(lower).crop([0, 0], [3, 1]));
        }
    }
    scratch.run("bake a.json --out . --size 4 --projection cube --format ktx2 --output x");
    let file = Ktx2(scratch.read("a_x.ktx2"));
    let reader = ktx2::Reader::new(&file.0).unwrap();
    assert_eq!((reader.header().face_count, file.levels()), (6, 3));
    let means: Vec<f32> = reader
        .levels()
        .last()
        .unwrap()
        .data
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect();
    assert!(means[0] > 0.7, "{means:?}");
    assert_near(&[means[0] + means[1]], &[0.0]);
}

#[test]
fn eval_and_bakes_tell_centimetres_apart_far_out() {
    let scratch = solid();
    scratch.run("bake a.json --out . --size 101x2 --corners --bounds 1e8,0,100000001,1 --slice z=-3e7 --format r32 --output noise");
    let points: String =
        (0..=100).map(|step| format!("{} 0 -3e7\n", 1e8 + f64::from(step) / 100.0)).collect();
    let printed = scratch.feed("eval a.json --output noise", points).output;
    let values: Vec<f32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_near(&floats(&scratch, "a_noise.r32")[..101], &values);
    assert!(values.windows(2).all(|pair| pair[0] != pair[1] && (pair[0] - pair[1]).abs() < 0.03));
}

#[test]
fn views_that_cannot_be_are_refused() {
    let scratch = solid();
    scratch.write(
        "flat.json",
        json!({ "matgraph": 2, "nodes": {}, "outputs": { "height": 1 } }).to_string(),
    );
    for (flags, message) in [
        ("flat.json --slice y=1", "`volume` or `tile3d`"),
        ("a.json --bounds 1,0,0,1", "to a greater one"),
        ("a.json --bounds 0,0,1", "four numbers"),
        ("a.json --size 4x4x4 --bounds 0,0,1,1", "six numbers"),
        ("a.json --size 4x4x4 --format png", "use ktx2"),
        ("a.json --size 4x4x4 --format r32", "`lean` has more"),
        ("a.json --size 4x2 --projection cube", "not square"),
        ("a.json --projection cube --preset godot", "a preset"),
    ] {
        scratch.expect(&format!("bake {flags} --out out"), 1, message);
    }
    assert_eq!(scratch.list("out"), [""; 0]);
}

#[test]
fn a_library_has_only_the_chosen_outputs() {
    let scratch = solid();
    let text = scratch.run("shader a.json --target gdshaderinc --output noise --origin 1e8,0,0");
    assert!(
        text.contains("float noise;")
            && !text.contains("lean")
            && text.contains("given from [100000000.0, 0.0, 0.0]"),
        "{text}"
    );
    scratch.expect("shader a.json --target godot --output noise", 1, "only a library");
}
