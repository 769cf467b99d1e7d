//! Lit pictures.

use serde_json::json;

use crate::scratch::Scratch;

const SMALL: &str = "--size 48 --texture-size 64";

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
    scratch.expect("render a.json -o a.png --texture-size 100000", 1, "texture size");
    assert_eq!(scratch.list(""), ["a.json"]);
}
