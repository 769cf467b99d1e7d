//! Lit pictures.

use serde_json::json;

use crate::scratch::Scratch;

const SMALL: &str = "--size 48 --samples 2";

#[test]
fn every_domain_shows_on_every_shape() {
    for domain in ["tile", "plane", "volume"] {
        let scratch = Scratch::material(domain);
        scratch.run(&format!(
            "render a.json a.json a.json -o all.png --shape plane,sphere,cube {SMALL}"
        ));
        let sheet = scratch.image("all.png");
        assert_eq!(sheet.size, [96, 96]);
        let is_red = |[x, y]: [usize; 2]| sheet.pixel(x, y)[0] > 1.5 * sheet.pixel(x, y)[2];
        assert_eq!(
            [[24, 24], [72, 24], [20, 72], [72, 72], [0, 0]].map(is_red),
            [true, true, true, false, false],
            "{domain}"
        );
    }
}

#[test]
fn a_graph_with_no_albedo_shows_its_data() {
    let draw = |outputs, flags: &str| {
        let scratch = Scratch::with(outputs, json!({}));
        scratch.run(&format!("render a.json -o a.png {SMALL}{flags}"));
        scratch.image("a.png")
    };
    let green = draw(json!({ "flow": [0, 1] }), " --yaw -30 --pitch -10");
    assert!(green.pixel(24, 24)[1] > 1.5 * green.pixel(24, 24)[0]);
    let [raised, flat] =
        ["", " --no-displace"].map(|flags| draw(json!({ "height": "@hills" }), flags));
    assert!(raised.greatest_difference(&flat) > 10.0);
    assert!(flat.greatest_difference(&draw(json!({ "albedo": "@hills" }), "")) > 10.0);
}

#[test]
fn bad_requests_are_refused() {
    let scratch = Scratch::material("tile");
    scratch.expect("render a.json -o a.png --shape cube,plane", 2, "one for each");
    scratch.expect("render a.json -o a.png --size 100000", 1, "limit of 16384");
    scratch.expect("render a.json -o a.png --zoom 2000", 2, "from 0.01 to 1000");
    assert_eq!(scratch.list(""), ["a.json"]);
}

#[test]
fn each_flag_of_the_light_and_the_view_changes_the_picture() {
    let scratch = Scratch::material("tile");
    scratch.run("mesh a.json -o ball.glb --shape sphere --subdivisions 4 --texture-size 4");
    scratch.run("bake a.json --out . --size 16x8 --output albedo --format exr");
    let flags = [
        "",
        "--shape cylinder",
        "--mesh ball.glb",
        "--environment sunset",
        "--environment a_albedo.exr",
        "--rotation 90",
        "--exposure -1",
        "--tone-map agx",
        "--tiling 3",
        "--zoom 4",
        "--channel normal",
        "--pitch 60",
        "--pitch 60 --no-ground",
    ];
    let pictures = flags.map(|flags| {
        scratch.run(format!("render a.json -o a.png --size 32 --samples 2 {flags}").trim());
        scratch.image("a.png")
    });
    for (index, picture) in pictures.iter().enumerate() {
        assert!(
            pictures[..index].iter().all(|other| other.greatest_difference(picture) > 4.0),
            "{}",
            flags[index]
        );
    }
}

#[test]
fn a_bad_mesh_or_panorama_is_refused_by_name() {
    let scratch = Scratch::material("tile");
    scratch.run("mesh a.json -o a.glb --subdivisions 4 --texture-size 4");
    scratch.run("bake a.json --out . --size 8 --output albedo --format exr");
    scratch.write("cut.glb", &scratch.read("a.glb")[..900]);
    for (flags, message) in [
        ("--mesh cut.glb", "cannot read cut.glb"),
        ("--mesh a.json", "a GLB or an OBJ"),
        ("--environment a_albedo.exr", "twice as wide"),
        ("--environment a.glb", "neither an HDR nor an EXR"),
        ("--environment dusk", "studio, daylight"),
    ] {
        scratch.expect(&format!("render a.json -o a.png {flags}"), 1, message);
    }
}
