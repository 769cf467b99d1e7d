//! The values in baked files.

use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn each_output_has_its_own_encoding() {
    let outputs = json!({
        "albedo": [0.5, 0, 1, 0.5], "emission": 0.5, "roughness": 0.5, "height": 0.5,
        "normal": [-1, 0, 0], "flow": [0.25, 1]
    });
    let scratch = Scratch::with(outputs, json!({}));
    for flags in ["auto", "deep --depth 16", "shallow --depth 8", "exr --format exr"] {
        scratch.run(&format!("bake a.json --size 5x3 --out {flags}"));
    }
    let expected: [(&str, u8, &str, &[f32]); _] = [
        ("auto/a_albedo.png", 8, "RGBA", &[188.0, 0.0, 255.0, 128.0]),
        ("auto/a_emission.png", 8, "RGB", &[188.0; 3]),
        ("auto/a_roughness.png", 8, "Y", &[128.0]),
        ("auto/a_height.png", 16, "Y", &[32768.0]),
        ("auto/a_normal.png", 8, "RGB", &[0.0, 128.0, 128.0]),
        ("auto/a_flow.png", 16, "RGB", &[16384.0, 65535.0, 0.0]),
        ("deep/a_albedo.png", 16, "RGBA", &[48192.0, 0.0, 65535.0, 32768.0]),
        ("shallow/a_height.png", 8, "Y", &[128.0]),
        ("exr/a_albedo.exr", 32, "RGBA", &[0.25, 0.0, 0.5, 0.5]),
        ("exr/a_height.exr", 32, "Y", &[0.5]),
        ("exr/a_normal.exr", 32, "RGB", &[0.0, 0.5, 0.5]),
        ("exr/a_flow.exr", 32, "RGB", &[0.25, 1.0, 0.0]),
    ];
    for (name, bits, channels, pixel) in expected {
        let image = scratch.image(name);
        assert_eq!(
            (image.size, image.bits, image.channels.as_str()),
            ([5, 3], bits, channels),
            "{name}"
        );
        assert_eq!(image.values, pixel.repeat(15), "{name}");
    }
}

#[test]
fn a_colour_comes_back_as_it_was_set() {
    let scratch = Scratch::with(json!({ "albedo": "$color" }), json!({}));
    scratch.run("bake a.json --size 1 --out . --set color=#01fe80");
    assert_eq!(scratch.image("a_albedo.png").values, [1.0, 254.0, 128.0]);
}

#[test]
fn a_height_ramp_has_no_terraces() {
    let scratch = Scratch::with(json!({ "height": "@slope" }), json!({}));
    scratch.run("bake a.json --size 4096x1 --out .");
    let values = scratch.image("a_height.png").values;
    assert_eq!((values.len(), values[0], values[4095]), (4096, 8.0, 65527.0));
    assert!(values.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_png_holds_the_rounded_values_of_the_exr() {
    let scratch = Scratch::material("tile");
    scratch.run("bake a.json --size 301x203 --out .");
    scratch.run("bake a.json --size 301x203 --out . --format exr");
    for (output, top) in [("height", 65535.0), ("normal", 255.0)] {
        let mut exact = scratch.image(&format!("a_{output}.exr"));
        exact.values.iter_mut().for_each(|value| *value *= top);
        assert!(scratch.image(&format!("a_{output}.png")).greatest_difference(&exact) <= 0.5);
    }
}

#[test]
fn data_that_may_leave_the_unit_range_becomes_an_exr() {
    let outputs = json!({ "height": "@scaled", "roughness": "@scaled", "emission": "@scaled", "far": "@at.x" });
    let scratch = Scratch::with(outputs, json!({}));
    scratch.run("bake a.json --size 4 --out low");
    assert_eq!(
        scratch.list("low"),
        ["a_emission.png", "a_far.exr", "a_height.png", "a_roughness.png"]
    );
    scratch.run("bake a.json --size 4 --out high --set gain=1.01");
    assert_eq!(
        scratch.list("high"),
        ["a_emission.exr", "a_far.exr", "a_height.exr", "a_roughness.png"]
    );
    let listed =
        scratch.run("bake a.json --size 4 --out asked --output far --output far --format png");
    assert_eq!(scratch.list("asked"), ["a_far.png"]);
    assert_eq!(listed.lines().count(), 1);
}

#[test]
fn a_region_is_part_of_the_whole() {
    let scratch = Scratch::material("plane");
    for antialias in ["auto", "off", "2"] {
        let bake = format!("bake a.json --size 256 --format exr --antialias {antialias}");
        scratch.run(&format!("{bake} --out whole"));
        scratch.run(&format!("{bake} --out part --region 37,101,200,256"));
        for name in scratch.list("whole") {
            let whole = scratch.image(&format!("whole/{name}"));
            assert!(
                scratch.image(&format!("part/{name}")).values == whole.crop([37, 101], [163, 155]),
                "{name}"
            );
        }
    }
}

#[test]
fn a_region_may_lie_outside_the_image() {
    let scratch = Scratch::with(json!({ "place": "@at" }), json!({}));
    scratch.run("bake a.json --size 4 --out . --region -2,4,0,5");
    assert_eq!(scratch.image("a_place.exr").values, [-0.375, 1.125, 0.0, -0.125, 1.125, 0.0]);
}

#[test]
fn threads_do_not_change_a_byte() {
    let scratch = Scratch::material("tile");
    // Large enough for one thread to need several bands.
    for threads in [1, 5] {
        scratch.run(&format!("bake a.json --size 1000x700 --out {threads} --threads {threads}"));
        scratch.run(&format!(
            "bake a.json --size 1000x700 --out {threads} --threads {threads} --format exr"
        ));
    }
    assert_eq!(scratch.list("1").len(), 8);
    for name in scratch.list("1") {
        assert!(scratch.read(&format!("1/{name}")) == scratch.read(&format!("5/{name}")), "{name}");
    }
}

#[test]
fn the_gpu_agrees_with_the_cpu() {
    let scratch = Scratch::material("tile");
    for backend in ["cpu", "gpu"] {
        scratch.run(&format!(
            "bake a.json --size 200x130 --format exr --out {backend} --backend {backend} --seed 3"
        ));
    }
    for name in scratch.list("cpu") {
        let [cpu, gpu] = ["cpu", "gpu"].map(|folder| scratch.image(&format!("{folder}/{name}")));
        assert!(cpu.greatest_difference(&gpu) < 1.0 / 1024.0, "{name}");
    }
}

#[test]
fn only_the_gpu_back_end_needs_an_adapter() {
    let scratch = Scratch::material("tile");
    for (backend, status) in [("gpu", 1), ("auto", 0)] {
        let mut bake =
            scratch.command(&format!("bake a.json --size 8 --out . --backend {backend}"));
        // The program is built without that back end, so this leaves no adapter.
        let result = bake.env("WGPU_BACKEND", "noop").output().unwrap();
        assert_eq!(result.status.code(), Some(status));
        assert_eq!(String::from_utf8_lossy(&result.stderr).contains("no GPU adapter"), status == 1);
    }
}

#[test]
fn supersampling_takes_the_mean_and_keeps_normals_whole() {
    let scratch = Scratch::with(json!({ "height": "@square", "normal": "@bumps" }), json!({}));
    scratch.run("bake a.json --size 2 --out . --format exr --antialias 2");
    assert_eq!(scratch.image("a_height.exr").values, [10.0 / 128.0, 74.0 / 128.0].repeat(2));
    for pixel in scratch.image("a_normal.exr").values.chunks(3) {
        let squared: f32 = pixel.iter().map(|part| (2.0 * part - 1.0).powi(2)).sum();
        assert!((squared - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_normal_is_a_unit_vector_and_flat_where_it_has_no_length() {
    for (normal, expected) in [
        (json!([0, 0, 0]), [0.5, 0.5, 1.0]),
        (json!([0, 3, 4]), [0.5, 0.8, 0.9]),
        (json!([0, 0.03, 0.04]), [0.5, 0.8, 0.9]),
    ] {
        let scratch = Scratch::with(json!({ "normal": normal }), json!({}));
        for antialias in ["auto", "off", "2"] {
            scratch
                .run(&format!("bake a.json --size 1 --out . --format exr --antialias {antialias}"));
            let found = scratch.image("a_normal.exr").values;
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
        }
    }
}

#[test]
fn dither_hides_bands_and_follows_the_pixel() {
    let outputs = json!({ "albedo": "@dark", "ao": "@dark", "roughness": 0.2, "metallic": 1 });
    let nodes = json!({
        "at": { "type": "position" },
        "dark": { "type": "ramp", "value": "@at.x", "stops": [[0, 0.01], [1, 0.018]] }
    });
    let scratch = Scratch::with(outputs, json!({ "nodes": nodes }));
    let bake = "bake a.json --size 512";
    for flags in ["plain", "fine --depth 16", "whole --dither", "part --dither --region 7,9,70,90"]
    {
        scratch.run(&format!("{bake} --out {flags}"));
    }
    for map in ["albedo", "ao"] {
        let image = |folder: &str| scratch.image(&format!("{folder}/a_{map}.png"));
        let fine = image("fine");
        // The greatest error in the mean of a block of 16×16, which is what the eye sees.
        let error = |folder: &str| {
            let (coarse, corners) =
                (image(folder), (0..1024).map(|at| [at % 32 * 16, at / 32 * 16]));
            let errors = corners.map(|corner| {
                let [a, b] = [&coarse, &fine].map(|image| image.crop(corner, [16, 16]));
                let sum: f32 = a.iter().zip(&b).map(|(a, b)| a - b / 257.0).sum();
                (sum / a.len() as f32).abs()
            });
            errors.fold(0.0, f32::max)
        };
        assert!(
            error("plain") > 0.3 && error("whole") < 0.05,
            "{map}: {} {}",
            error("plain"),
            error("whole")
        );
        assert!(image("part").values == image("whole").crop([7, 9], [63, 81]));
    }
    for map in ["roughness", "metallic"] {
        let [plain, whole] =
            ["plain", "whole"].map(|it| scratch.image(&format!("{it}/a_{map}.png")));
        assert!(plain == whole, "a value that is on a level stays there");
    }
}

#[test]
fn frames_are_spread_over_a_loop_a_duration_or_a_rate() {
    for (settings, flags, times) in [
        (json!({ "loop": 6 }), "--time 2", [2.0, 4.0, 0.0]),
        (json!({}), "--duration 1.5 --time -1", [-1.0, -0.5, 0.0]),
        (json!({}), "--fps 4", [0.0, 0.25, 0.5]),
    ] {
        let scratch = Scratch::with(json!({ "now": "@clock" }), settings);
        scratch.run(&format!("bake a.json --size 1 --out out --frames 3 {flags}"));
        let names = scratch.list("out");
        assert_eq!(names, ["a_now_0000.exr", "a_now_0001.exr", "a_now_0002.exr"]);
        let found: Vec<_> =
            names.iter().map(|name| scratch.image(&format!("out/{name}")).values[0]).collect();
        assert_eq!(found, times);
    }
}

#[test]
fn a_sheet_holds_the_frames_row_after_row() {
    let scratch = Scratch::with(json!({ "mix": ["@clock", "@at.x", "@at.y"] }), json!({}));
    for format in ["png", "exr"] {
        let bake = format!("bake a.json --size 7x40 --out . --format {format} --frames 5 --fps 8");
        scratch.run(&bake);
        for (flag, columns, rows) in [("--sheet", 3, 2), ("--sheet 2", 2, 3)] {
            scratch.run(&format!("{bake} {flag}"));
            let sheet = scratch.image(&format!("a_mix.{format}"));
            assert_eq!(sheet.size, [7 * columns, 40 * rows]);
            let cell =
                |index: usize| sheet.crop([index % columns * 7, index / columns * 40], [7, 40]);
            for frame in 0..5 {
                assert_eq!(
                    cell(frame),
                    scratch.image(&format!("a_mix_000{frame}.{format}")).values
                );
            }
            assert!(cell(5).iter().all(|&value| value == 0.0));
        }
    }
}

#[test]
fn bad_requests_are_refused_before_anything_is_written() {
    let scratch = Scratch::material("tile");
    for (flags, status, message) in [
        ("--size 0", 2, "--size"),
        ("--region 4,0,4,4", 2, "empty"),
        ("--sheet", 2, "--frames"),
        ("--time nan", 2, "finite"),
        ("--set gain", 2, "NAME=VALUE"),
        ("--size 1000000", 1, "limit of 65536"),
        ("--size 40000 --frames 4 --fps 1 --sheet", 1, "limit of 65536"),
        ("--frames 10001 --fps 1", 1, "limit of 10000"),
        ("--antialias 65", 1, "limit of 64"),
        ("--frames 4", 1, "no `loop`"),
        ("--set gian=2", 1, "did you mean `gain`?"),
        ("--set gain=1,2", 1, "takes 1 number"),
        ("--output hieght", 1, "did you mean `height`?"),
        ("missing.json", 1, "missing.json"),
    ] {
        scratch.expect(&format!("bake a.json --out out {flags}"), status, message);
        assert_eq!(scratch.list(""), ["a.json"]);
    }
}

#[test]
fn a_map_is_filtered_alike_whichever_others_are_baked() {
    let scratch = Scratch::new();
    // Its normal is so full of creases that every pixel is supersampled, which ao alone would not be.
    scratch.run("new tiles -o a.json");
    scratch.run("bake a.json --size 700 --out all");
    scratch.run("bake a.json --size 700 --out one --output ao");
    let [among, alone] = ["all", "one"].map(|folder| scratch.image(&format!("{folder}/a_ao.png")));
    assert!(among.values.iter().zip(&alone.values).all(|(a, b)| (a - b).abs() <= 1.0));
}
