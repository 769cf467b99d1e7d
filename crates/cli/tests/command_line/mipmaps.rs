//! What mipmaps keep of the image: means, colours under alpha, roughness and coverage.

use serde_json::{Value, json};

use crate::ktx2::Ktx2;
use crate::scratch::Scratch;

fn tile(nodes: Value, outputs: Value) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("a.json", json!({ "matgraph": 1, "nodes": nodes, "outputs": outputs }).to_string());
    scratch
}

fn levels(scratch: &Scratch, map: &str) -> Vec<Vec<[f32; 4]>> {
    let file = Ktx2(scratch.read(&format!("a_{map}.ktx2")));
    (0..file.levels()).map(|level| file.level(level).1).collect()
}

fn mean(texels: &[[f32; 4]], value: impl Fn(&[f32; 4]) -> f32) -> f32 {
    (texels.iter().map(|texel| f64::from(value(texel))).sum::<f64>() / texels.len() as f64) as f32
}

/// Sparse discs, whose colour is black between them.
fn discs(color: Value) -> Scratch {
    let nodes = json!({
        "disc": { "type": "circle", "radius": 0.2 },
        "discs": { "type": "repeat", "source": "@disc.mask", "count": 5 },
        "at": { "type": "position" },
        "half": { "type": "threshold", "value": "@at.x", "level": 0.6 },
        "paint": { "type": "math", "op": "multiply", "a": "@discs", "b": color }
    });
    tile(nodes, json!({ "albedo": "@paint", "opacity": "@discs", "emission": "@paint" }))
}

#[test]
fn each_level_is_the_area_mean_of_the_one_above() {
    let scratch = Scratch::with(json!({ "far": "@scaled" }), json!({}));
    for size in ["301x141", "64x3", "1x37", "1x1"] {
        scratch.run(&format!("bake a.json --size {size} --out . --format ktx2 --set gain=10"));
        let file = Ktx2(scratch.read("a_far.ktx2"));
        for level in 1..file.levels() {
            let ((from, above), (to, texels)) = (file.level(level - 1), file.level(level));
            let overlap = |axis: usize, old: usize, new: usize| {
                let scale = to[axis] as f64 / from[axis] as f64;
                let (start, end) = (old as f64 * scale, (old + 1) as f64 * scale);
                (end.min(new as f64 + 1.0) - start.max(new as f64)).max(0.0)
            };
            for (index, texel) in texels.iter().enumerate() {
                let (x, y) = (index % to[0], index / to[0]);
                let rows = (0..from[1]).filter(|&row| overlap(1, row, y) > 0.0);
                let parts = rows.flat_map(|row| (0..from[0]).map(move |column| (column, row)));
                let weighted = |(column, row): (usize, usize)| {
                    let value = f64::from(above[row * from[0] + column][0]);
                    value * overlap(0, column, x) * overlap(1, row, y)
                };
                let expected: f64 = parts.map(weighted).sum();
                assert!((f64::from(texel[0]) - expected).abs() < 1e-5, "{size}, level {level}");
            }
        }
    }
}

#[test]
fn what_a_texture_clips_does_not_move_its_mipmaps_mean() {
    let scratch = Scratch::with(json!({ "ao": "@scaled" }), json!({}));
    scratch.run("bake a.json --size 90x50 --out . --format ktx2 --depth 16 --set gain=2.5");
    let means: Vec<_> = levels(&scratch, "ao").iter().map(|all| mean(all, |it| it[0])).collect();
    assert!(means.iter().all(|mean| (mean - means[0]).abs() < 1.0), "{means:?}");
}

#[test]
fn white_discs_stay_white_in_every_texel_of_every_level() {
    let scratch = discs(json!(1));
    for flags in ["--preset unity", "--output albedo --output emission"] {
        scratch.run(&format!(
            "bake a.json --size 250x130 --out . --format ktx2 --antialias off {flags}"
        ));
        for map in ["albedo", "emission"] {
            let levels = levels(&scratch, map);
            let least = |texels: &[[f32; 4]]| texels.iter().map(|it| it[0]).fold(255.0, f32::min);
            assert!(levels[1..].iter().all(|texels| least(texels) > 250.0), "{flags} {map}");
            assert_eq!(least(&levels[0]), 0.0, "exact samples are left as they are");
        }
    }
}

#[test]
fn scattered_white_discs_are_white_at_any_alpha_by_default() {
    let nodes = json!({
        "disc": { "type": "circle", "radius": 0.3 },
        "discs": { "type": "scatter", "source": 1, "mask": "@disc.mask", "mode": "over" }
    });
    let scratch = tile(nodes, json!({ "albedo": "@discs", "opacity": "@discs.mask" }));
    scratch.run("bake a.json --size 128 --out . --preset gltf");
    let image = scratch.image("a_albedo.png").values;
    assert!(image.chunks(4).any(|texel| (100.0..156.0).contains(&texel[3])));
    assert!(image.chunks(4).all(|texel| texel[..3] == [255.0; 3]));
    scratch.run("bake a.json --size 128 --out . --preset gltf --format ktx2");
    assert!(levels(&scratch, "albedo").concat().iter().all(|texel| texel[0] > 250.0));
}

#[test]
fn clear_texels_take_the_colour_nearby_and_regions_agree() {
    // Red discs on the left, and yellow ones on the right.
    let scratch = discs(json!([1, "@half", 0]));
    let bake = "bake a.json --size 200 --preset unity --antialias 1";
    scratch.run(&format!("{bake} --out whole"));
    scratch.run(&format!("{bake} --out part --region 29,13,131,171"));
    let whole = scratch.image("whole/a_albedo.png");
    assert!(whole.values.chunks(4).all(|texel| texel[0] == 255.0));
    // A disc spans pixels 12 to 27 of each 40.
    assert_eq!(whole.pixel(29, 20), [255.0, 0.0, 0.0, 0.0]);
    assert_eq!(whole.pixel(189, 20), [255.0, 255.0, 0.0, 0.0]);
    // Two fifths of the discs are yellow, and 0.4 is 170 in sRGB.
    assert!((whole.pixel(0, 0)[1] - 170.0).abs() < 6.0, "{:?}", whole.pixel(0, 0));
    assert!(scratch.image("part/a_albedo.png").values == whole.crop([29, 13], [102, 158]));
}

#[test]
fn a_cutout_keeps_its_coverage() {
    let nodes = json!({
        "stroke": { "type": "line", "width": 0.03 },
        "lines": { "type": "scatter", "source": "@stroke.mask", "frequency": 12 },
        "stripes": { "type": "wave", "frequency": [32, 0], "shape": "saw" },
        "regular": { "type": "threshold", "value": "@stripes", "level": 0.75 },
        "soft": { "type": "math", "op": "multiply", "a": "@regular", "b": 0.9 }
    });
    for (opacity, flags, part, is_kept) in [
        ("@lines", "--preset godot", 3, true),
        ("@regular", "--preset godot", 3, true),
        ("@regular", "--cutout on", 0, true),
        ("@regular", "--preset godot --cutout off", 3, false),
        ("@soft", "--preset godot", 3, false),
    ] {
        let scratch = tile(nodes.clone(), json!({ "opacity": opacity }));
        scratch.run(&format!("bake a.json --size 512 --out . --format ktx2 {flags}"));
        let levels = levels(&scratch, if part == 3 { "albedo" } else { "opacity" });
        let passing = |texels| mean(texels, |texel| f32::from(texel[part] >= 127.5));
        assert!(passing(&levels[0]) > 0.01);
        for (level, texels) in levels.iter().enumerate() {
            let drift = match is_kept {
                true => (passing(texels) - passing(&levels[0])).abs() - 0.5 / texels.len() as f32,
                false => {
                    (mean(texels, |it| it[part]) - mean(&levels[0], |it| it[part])).abs() / 255.0
                }
            };
            assert!(drift < 0.005, "{opacity} {flags}, level {level}: {drift}");
        }
        if part == 3 {
            let material = String::from_utf8(scratch.read("a.tres")).unwrap();
            assert_eq!(material.contains("alpha_scissor_threshold = 0.5"), is_kept);
        }
    }
}

#[test]
fn lost_slopes_go_into_roughness() {
    // Stripes that lean 0.2 to either side, and a flat normal that is too short.
    let nodes = json!({
        "stripes": { "type": "wave", "frequency": [16, 0], "shape": "square" },
        "lean": { "type": "remap", "value": "@stripes", "to": [-0.2, 0.2] }
    });
    // Each normal's z is the mean's length, r, and α² gains 2(1 − r²) / r(3 − r²).
    let r = 1.0 / 1.04_f32.sqrt();
    let widened = |from: f32| (from.powi(4) + 2.0 * (1.0 - r * r) / (r * (3.0 - r * r))).powf(0.25);
    let leaning = json!(["@lean", 0, 1]);
    for (outputs, flags, (map, part), [first, last]) in [
        (
            json!({ "normal": leaning, "roughness": 0.1 }),
            "--output roughness",
            ("roughness", 0),
            [0.1, widened(0.1)],
        ),
        (json!({ "normal": leaning }), "--preset unreal", ("orm", 1), [0.6, widened(0.6)]),
        (json!({ "normal": leaning }), "--preset unity", ("mask", 3), [0.4, 1.0 - widened(0.6)]),
        (
            json!({ "normal": [0.1, 0.2, 0.3], "roughness": 0 }),
            "--seed 0",
            ("roughness", 0),
            [0.0; 2],
        ),
    ] {
        let scratch = tile(nodes.clone(), outputs);
        scratch.run(&format!(
            "bake a.json --size 128x100 --out . --format ktx2 --depth 16 --antialias off {flags}"
        ));
        for (level, texels) in levels(&scratch, map).iter().enumerate() {
            let expected = if level < 3 { first } else { last };
            let found = mean(texels, |texel| texel[part] / 65_535.0);
            assert!((found - expected).abs() < 1e-3, "{flags}, level {level}: {found}");
        }
    }
}

#[test]
fn normals_are_unit_vectors_in_every_level() {
    let scratch = Scratch::material("tile");
    scratch.run("bake a.json --size 75 --out . --format ktx2 --depth 16 --output normal");
    for texel in levels(&scratch, "normal").concat() {
        let squared: f32 = texel[..3].iter().map(|part| (part / 32_767.5 - 1.0).powi(2)).sum();
        assert!((squared - 1.0).abs() < 1e-4);
    }
}

#[test]
fn threads_do_not_change_a_cutouts_bytes() {
    let scratch = discs(json!([1, "@half", 0]));
    for threads in [1, 3] {
        scratch.run(&format!(
            "bake a.json --size 2050x371 --format ktx2 --depth 16 --preset unity --output albedo \
             -o {threads} --threads {threads}"
        ));
    }
    assert!(scratch.read("1/a_albedo.ktx2") == scratch.read("3/a_albedo.ktx2"));
}
