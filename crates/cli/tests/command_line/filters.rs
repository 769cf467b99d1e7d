//! Graphs with images and filters.

use serde_json::{Value, json};

use crate::scratch::Scratch;

/// A PNG of 13 × 7 colours that differ from pixel to pixel, by `seed`.
pub(crate) fn photograph(seed: u64) -> Vec<u8> {
    let (mut file, mut random) = (Vec::new(), fastrand::Rng::with_seed(seed));
    let mut encoder = png::Encoder::new(&mut file, 13, 7);
    encoder.set_color(png::ColorType::Rgb);
    let bytes: Vec<u8> = (0..3 * 13 * 7).map(|_| random.u8(..)).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    file
}

/// A folder with the graph `work/a.json`, whose image lies in another folder.
pub(crate) fn with_photograph(outputs: Value) -> Scratch {
    let scratch = Scratch::new();
    let graph = json!({
        "matgraph": 2,
        "parameters": { "haze": { "default": 0.05 } },
        "nodes": {
            "photo": { "type": "image", "file": "..\\art\\a_albedo.png" },
            "soft": { "type": "blur", "source": "@photo.value", "radius": "$haze" },
        },
        "outputs": outputs,
    });
    scratch.write("work/a.json", format!("{graph:#}"));
    scratch.write("art/a_albedo.png", photograph(1));
    scratch
}

#[test]
fn an_image_passes_through_a_default_bake_unchanged() {
    let scratch = with_photograph(json!({ "albedo": "@photo" }));
    for backend in ["cpu", "gpu"] {
        scratch.run(&format!("bake work/a.json --size 13x7 --out out --backend {backend}"));
        assert_eq!(scratch.image("out/a_albedo.png"), scratch.image("art/a_albedo.png"));
    }
}

#[test]
fn an_export_never_replaces_an_image_that_it_reads() {
    let scratch = with_photograph(json!({ "albedo": "@soft" }));
    scratch.expect("bake work/a.json --size 8 --out art", 1, "a_albedo.png");
    scratch.expect("render work/a.json --size 8 -o art/a_albedo.png", 1, "a_albedo.png");
    assert_eq!(scratch.read("art/a_albedo.png"), photograph(1));
}

#[test]
fn a_bake_s_buffers_have_its_size_unless_it_is_told() {
    let scratch = with_photograph(json!({ "height": "@soft" }));
    let baked = |flags: &str| {
        scratch.run(&format!("bake work/a.json --size 40 --out out --format exr{flags}"));
        scratch.image("out/a_height.exr")
    };
    assert!(baked("") == baked(" --resolution 40") && baked("") != baked(" --resolution 8"));
    assert_eq!(baked(" --region 8,4,24,24").values, baked("").crop([8, 4], [16, 20]));
}

#[test]
fn every_command_that_evaluates_takes_buffers() {
    let scratch = with_photograph(json!({ "height": "@soft" }));
    let value = |backend: &str| -> f32 {
        let outcome = scratch.feed(
            &format!(
                "eval work/a.json --output height --resolution 64 --set haze=2 --backend {backend}"
            ),
            "0.3 0.6",
        );
        outcome.output.trim().parse().unwrap()
    };
    // So wide a blur leaves the mean.
    let mean =
        scratch.image("art/a_albedo.png").values.iter().step_by(3).sum::<f32>() / (255.0 * 91.0);
    assert!((value("cpu") - mean).abs() < 0.01 && (value("gpu") - mean).abs() < 0.01);
    scratch.run("mesh work/a.json --resolution 64 --subdivisions 4 --texture-size 16 -o a.glb");
    scratch.run("render work/a.json --resolution 64 --size 16 --texture-size 16 -o a.png");
    assert_eq!(scratch.list("."), ["a.glb", "a.png", "art", "work"]);
}

#[test]
fn a_shader_has_its_texture_beside_it_or_is_refused() {
    let scratch = with_photograph(json!({ "albedo": "@soft" }));
    let shader = "shader work/a.json --resolution 32 --target";
    scratch.expect(
        &format!("{shader} godot -o out/a.gdshader"),
        0,
        "frozen the parameter \"haze\"",
    );
    assert_eq!(
        scratch.list("out"),
        ["a.gdshader", "a.gdshader.tres", "a_buffers.png", "a_buffers.png.import"]
    );
    assert!(scratch.run(&format!("{shader} html")).contains("data:image/png;base64,"));
    scratch.expect(&format!("{shader} shadertoy"), 1, "node `soft`");
    scratch.expect(&format!("{shader} wgsl"), 1, "--out");
}

#[test]
fn a_missing_image_is_named_with_its_node() {
    let scratch = with_photograph(json!({ "albedo": "@soft" }));
    std::fs::remove_file(scratch.path("art/a_albedo.png")).unwrap();
    for (command, words) in
        [("check work/a.json", "node `photo`"), ("bake work/a.json --out out", "a_albedo.png")]
    {
        scratch.expect(command, 1, words);
    }
    assert!(scratch.list("out").is_empty());
}
