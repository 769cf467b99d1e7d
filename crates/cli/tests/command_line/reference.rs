//! The node reference in `docs` is what the registry gives now.

use std::path::Path;

use crate::image::Image;
use crate::scratch::Scratch;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
const STALE: &str = "is stale or missing: run scripts/pictures";

#[test]
fn the_page_is_current() {
    let page = std::fs::read_to_string(Path::new(DOCS).join("nodes.md")).unwrap_or_default();
    let expected = Scratch::new().run("nodes --markdown");
    assert!(page.lines().eq(expected.lines()), "docs/nodes.md {STALE}");
}

#[test]
fn each_node_has_a_current_picture_that_shows_something() {
    let (scratch, folder) = (Scratch::new(), Path::new(DOCS).join("images/nodes"));
    let all: Vec<serde_json::Value> = serde_json::from_str(&scratch.run("nodes --json")).unwrap();
    for name in all.iter().map(|node| node["type"].as_str().unwrap()) {
        scratch.write("example.json", scratch.run(&format!("nodes {name} --example")));
        scratch.run(&format!("bake example.json --out {name} --size 96 --format png --depth 8"));
        let expected = scratch.image(&format!("{name}/{}", scratch.list(name)[0]));
        let mut pixels = expected.values.chunks(expected.channels.len());
        assert!(pixels.any(|pixel| pixel != expected.pixel(0, 0)), "{name} has a flat picture");

        let path = folder.join(format!("{name}.png"));
        let is_current = |found: Image| {
            (found.size, &found.channels) == (expected.size, &expected.channels)
                && found.greatest_difference(&expected) <= 2.0
        };
        assert!(path.exists() && is_current(Image::open(&path)), "the picture of {name} {STALE}");
    }
    assert_eq!(folder.read_dir().unwrap().count(), all.len(), "a picture {STALE}");
}
