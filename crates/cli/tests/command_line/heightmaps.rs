//! Raw files, and chunks of terrain.

use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn raw_files_are_little_endian_rows_from_the_top() {
    let scratch = Scratch::with(json!({ "height": "@slope", "down": "@at.y" }), json!({}));
    let bake = "bake a.json --size 3x2 --corners --antialias off --out .";
    scratch.run(&format!("{bake} --format r16 --output height"));
    assert_eq!(scratch.read("a_height.r16"), [0, 0, 0, 128, 255, 255].repeat(2));
    scratch.run(&format!("{bake} --format r32"));
    let rows = [0.0_f32, 0.0, 0.0, 1.0, 1.0, 1.0];
    assert_eq!(scratch.read("a_down.r32"), rows.map(f32::to_le_bytes).as_flattened());
}

#[test]
fn sixteen_bits_clip_only_to_a_range_that_was_given() {
    let scratch = Scratch::with(json!({ "height": "@at.x", "albedo": "@tint" }), json!({}));
    let bake = "bake a.json --size 2 --corners --region -2,0,4,1 --out out";
    scratch.expect(&format!("{bake} --format r16"), 1, "give the range");
    scratch.expect(&format!("{bake} --format r16 --output albedo"), 1, "one number a pixel");
    scratch.expect(&format!("{bake} --range 1,1"), 1, "to a greater one");
    scratch.expect("bake a.json --size 1x8 --corners --out out", 1, "at least 2");
    assert_eq!(scratch.list(""), ["a.json"]);

    scratch.run(&format!("{bake} --format r16 --range -1,2"));
    assert_eq!(scratch.list("out"), ["a_albedo.png", "a_height.r16"]);
    let levels = [0, 0, 21845, 43690, 65535, 65535];
    assert_eq!(scratch.read("out/a_height.r16"), levels.map(u16::to_le_bytes).as_flattened());
    scratch.run(&format!("{bake} --range -1,2"));
    assert_eq!(scratch.image("out/a_height.png").values, levels.map(f32::from));
}

#[test]
fn chunks_share_their_edges_exactly() {
    let scratch = Scratch::new();
    scratch.write("a.json", include_str!("../../../../examples/terrain.matgraph.json"));
    for (side, antialias) in [(1025, "auto"), (1025, "off"), (129, "2"), (505, "auto")] {
        let chunk = |[x, y]: [i64; 2]| {
            let [left, top] = [x, y].map(|place| place * (side as i64 - 1));
            let region = format!("{left},{top},{},{}", left + side as i64, top + side as i64);
            scratch.run(&format!(
                "bake a.json --out . --output height --format r32 --size {side} --corners \
                 --antialias {antialias} --region {region} --backend cpu"
            ));
            scratch.read("a_height.r32").as_chunks::<4>().0.to_vec()
        };
        let [first, right, below] = [[-1, 6], [0, 6], [-1, 7]].map(chunk);
        let column = |chunk: &[[u8; 4]], x: usize| -> Vec<_> {
            chunk[x..].iter().step_by(side).copied().collect()
        };
        assert_eq!(first.len(), side * side);
        assert!(column(&first, side - 1) == column(&right, 0), "{side} {antialias}");
        assert!(first[side * (side - 1)..] == below[..side], "{side} {antialias}");
        assert!(column(&first, side - 2) != column(&right, 0));
    }
}

#[test]
fn heightmaps_of_any_size_hold_the_exact_heights() {
    let scratch = Scratch::with(json!({ "height": "@hills" }), json!({}));
    let exact = |place: f32| {
        let outcome = scratch.feed("eval a.json --output height", format!("{place} {place}"));
        outcome.output.trim().parse::<f32>().unwrap()
    };
    for (flags, place) in [("257 --corners", 0.0), ("9 --corners", 0.0), ("8", 0.0625)] {
        scratch.run(&format!("bake a.json --out . --format r32 --size {flags}"));
        let first = f32::from_le_bytes(*scratch.read("a_height.r32").first_chunk().unwrap());
        assert!((first - exact(place)).abs() < 1e-6, "{flags}");
        scratch.run(&format!("bake a.json --out . --format r16 --size {flags}"));
        let first = u16::from_le_bytes(*scratch.read("a_height.r16").first_chunk().unwrap());
        assert!((f32::from(first) - 65_535.0 * exact(place)).abs() < 0.6, "{flags}");
    }
    scratch.run("bake a.json --out . --format exr --size 9 --corners");
    assert!((scratch.image("a_height.exr").values[0] - exact(0.0)).abs() < 1e-6);
}
