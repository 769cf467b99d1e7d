//! Image files and text.

use image::{DynamicImage, GrayImage, ImageFormat, RgbImage, Rgba32FImage, RgbaImage};
use matgraph::{Graph, Grid, Options, Problems};
use matgraph_bake::Antialias;
use matgraph_conformance::area::{bake, cpu};
use matgraph_conformance::filtering::{PICTURE, encode, load_with};
use serde_json::{Value, json};

use super::{file, graph, mean, samples, worst};
use crate::back_ends::cpu_grid;

/// A graph in which the node `photo` reads the file `name`.
fn with_photo(mut nodes: Value, wire: &str, name: &str, bytes: &[u8]) -> Result<Graph, Problems> {
    nodes["photo"]["type"] = "image".into();
    nodes["photo"]["file"] = name.into();
    load_with(&file("tile", 64, nodes, wire).to_string(), &name.replace('\\', "/"), bytes)
}

/// A default bake of this size.
fn baked(graph: &Graph, [width, height]: [usize; 2]) -> Vec<f64> {
    let whole = Grid::image(width, height);
    bake(&mut cpu(graph, Antialias::Auto), Antialias::Auto, &whole, &[whole])
        .concat()
        .into_iter()
        .map(f64::from)
        .collect()
}

fn noise() -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(45, 31, |_, _| [(); 4].map(|()| random.u8(1..)).into())
}

/// Some channels of an image, one after another.
fn planes(image: &DynamicImage, channels: std::ops::Range<usize>) -> Vec<f64> {
    let pixels = image.to_rgba32f();
    channels
        .flat_map(|channel| pixels.pixels().map(move |pixel| f64::from(pixel[channel])))
        .collect()
}

fn linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

#[test]
fn an_image_comes_back_unchanged_from_a_bake_of_its_size() {
    use ImageFormat::*;
    let source = DynamicImage::from(noise());
    let (grey, rgb) = (DynamicImage::from(source.to_luma8()), DynamicImage::from(source.to_rgb8()));
    let cases = [
        (source.clone(), Png, "a.png"),
        (grey.clone(), Png, "A.PNG"),
        (source.to_luma_alpha16().into(), Png, "maps\\deep.png"),
        (source.to_rgb16().into(), Tiff, "a.tif"),
        (source.clone(), WebP, "a.webp"),
        (source.clone(), Tga, "A.TGA"),
        (grey, Tga, "a.tga"),
        (rgb.clone(), Bmp, "a.bmp"),
        (rgb, Png, "misnamed.jpg"),
    ];
    for (image, format, name) in cases {
        let expected = [
            ("data", planes(&image, 0..3)),
            ("value", planes(&image, 0..1)),
            ("alpha", planes(&image, 3..4)),
            ("color", planes(&image, 0..3).into_iter().map(linear).collect()),
        ];
        for (output, expected) in expected {
            let graph =
                with_photo(json!({}), &format!("@photo.{output}"), name, &encode(&image, format));
            let error = worst(&baked(&graph.unwrap(), [45, 31]), &expected);
            assert!(error < 0.4 / 65535.0, "{name}: {output} is {error} out");
        }
    }
}

#[test]
fn floats_are_linear_and_unbounded() {
    let light = Rgba32FImage::from_fn(4, 4, |_, _| [6.0, 0.25, 0.5, 0.5].into());
    let rgb = DynamicImage::from(DynamicImage::from(light.clone()).to_rgb32f());
    // An EXR's colours are premultiplied.
    for (image, format, red) in
        [(light.into(), ImageFormat::OpenExr, 12.0), (rgb, ImageFormat::Hdr, 6.0)]
    {
        let graph = with_photo(json!({}), "@photo.color", "sky", &encode(&image, format)).unwrap();
        assert!(worst(&samples(&graph, 1), &[red, red / 24.0, red / 12.0]) < 1e-4, "{format:?}");
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let left_is_white = RgbImage::from_fn(32, 16, |x, _| [if x < 16 { 255 } else { 0 }; 3].into());
    let plain = encode(&left_is_white.into(), ImageFormat::Jpeg);
    // One tag, orientation 6: a quarter turn clockwise.
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = [&plain[..2], exif, &plain[2..]].concat();
    for (bytes, expected) in [(plain, [1.0, 0.0, 1.0, 0.0]), (turned, [1.0, 1.0, 0.0, 0.0])] {
        let graph = with_photo(json!({}), "@photo.value", "a.JPG", &bytes).unwrap();
        assert!(worst(&samples(&graph, 2), &expected) < 0.02);
    }
}

#[test]
fn shrinking_does_not_alias() {
    let stripes =
        GrayImage::from_fn(1020, 1020, |x, y| [if (x + 2 * y) % 3 == 0 { 255 } else { 0 }].into());
    let graph =
        with_photo(json!({}), "@photo.value", "a.png", &encode(&stripes.into(), ImageFormat::Png))
            .unwrap();
    for side in [17, 64, 113] {
        let live = graph.sampler(&Options { antialias: true, ..Options::default() }).unwrap();
        for found in [baked(&graph, [side; 2]), cpu_grid(&live, &Grid::image(side, side))] {
            let error = worst(&found, &vec![1.0 / 3.0; side * side]);
            assert!(error < 0.03, "{error} at {side}");
        }
    }
}

#[test]
fn alpha_leaves_no_fringe() {
    let red_on_clear_green = RgbaImage::from_fn(16, 16, |x, y| {
        if (5..11).contains(&x) && y > 3 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }.into()
    });
    let bytes = encode(&red_on_clear_green.into(), ImageFormat::Png);
    let nodes = json!({
        "both": { "type": "combine", "x": "@photo.color.x", "y": "@photo.color.y", "z": "@photo.color.z", "w": "@photo.alpha" },
        "soft": { "type": "blur", "source": "@both", "radius": 0.05 },
        "over": { "type": "blend", "a": [1, 0, 0], "b": "@photo.color", "t": "@photo.alpha" },
        "soft_over": { "type": "blend", "a": [1, 0, 0, 1], "b": "@soft", "t": 1 },
    });
    for (wire, side) in [("@over", 100), ("@over", 5), ("@soft_over", 100)] {
        let found = baked(&with_photo(nodes.clone(), wire, "a.png", &bytes).unwrap(), [side; 2]);
        let expected = [vec![1.0; side * side], vec![0.0; side * side]].concat();
        assert!(worst(&found[..expected.len()], &expected) < 1e-3, "{wire} at {side}");
    }
}

#[test]
fn wrap_says_what_lies_beyond() {
    let ends = GrayImage::from_fn(8, 8, |x, _| [if x < 4 { 51 } else { 204 }].into());
    let bytes = encode(&ends.into(), ImageFormat::Png);
    for (wrap, expected) in [("repeat", 0.2), ("clamp", 0.8), ("clear", 0.0)] {
        let mut graph =
            with_photo(json!({ "photo": { "wrap": wrap } }), "@photo.value", "a.png", &bytes)
                .unwrap();
        graph.domain = matgraph::Domain::Plane;
        let [found] = graph.sampler(&Options::default()).unwrap().at([3.25, 0.5]);
        assert!((found - expected).abs() < 1e-6, "{wrap}: {found}");
    }
}

#[test]
fn an_svg_is_drawn_at_the_resolution() {
    let svg = br##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><circle cx="5" cy="5" r="4" fill="#f00"/></svg>"##;
    let covered = mean(&samples(&with_photo(json!({}), "@photo.alpha", "a.SVG", svg).unwrap(), 64));
    assert!((covered - std::f64::consts::PI * 0.16).abs() < 0.005, "{covered}");
}

#[test]
fn a_bad_file_is_refused_with_its_node_and_name() {
    let jpeg = encode(&DynamicImage::from(noise()).to_rgb8().into(), ImageFormat::Jpeg);
    // A TGA header for 30,000 × 30,000 pixels, and none of them.
    let huge = [&[0, 0, 2][..], &[0; 9], &[0x30, 0x75, 0x30, 0x75, 24, 0]].concat();
    let linking = br#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><image href="other.png"/></svg>"#;
    let cases: [(&str, &[u8], &str); 7] = [
        ("cut.png", &PICTURE[..PICTURE.len() / 2], "cut short"),
        ("cut.jpg", &jpeg[..jpeg.len() * 3 / 4], "cut short"),
        ("empty.png", b"", "cut short"),
        ("notes.txt", b"hello", "no PNG"),
        ("huge.tga", &huge, "limit"),
        ("cut.svg", b"<svg", "cut short"),
        ("linking.svg", linking, "other.png"),
    ];
    for (name, bytes, reason) in cases {
        let message = with_photo(json!({}), "@photo", name, bytes).unwrap_err().to_string();
        assert!(["photo", name, reason].iter().all(|it| message.contains(it)), "{message}");
    }
}

#[test]
fn files_come_only_from_sources_and_must_be_regular() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("there.png"), &*PICTURE).unwrap();
    std::fs::create_dir(folder.path().join("folder.png")).unwrap();
    let text = |name: &str| {
        file("tile", 8, json!({ "photo": { "type": "image", "file": name } }), "@photo").to_string()
    };
    let open = |name: &str| {
        std::fs::write(folder.path().join("graph.json"), text(name)).unwrap();
        Graph::open(folder.path().join("graph.json"))
    };
    assert!(open("there.png").unwrap().compile(&Options::default()).is_ok());
    assert!(open("gone.png").unwrap_err().to_string().contains("gone.png"));
    assert!(open("folder.png").unwrap_err().to_string().contains("not a regular file"));
    let whole_path = text(folder.path().join("there.png").to_str().unwrap());
    let unlinked = Graph::from_bytes(whole_path.as_bytes()).unwrap();
    assert!(
        unlinked
            .compile(&Options::default())
            .unwrap_err()
            .to_string()
            .contains("has not been read")
    );
}

fn lettering(fields: Value) -> Graph {
    let mut nodes = json!({ "label": fields });
    nodes["label"]["type"] = "text".into();
    graph(&file("plane", 64, nodes, "@label"))
}

/// The left, top, right and bottom of the ink.
fn ink(fields: Value) -> [f64; 4] {
    let found = samples(&lettering(fields), 500);
    let inked = || (0..found.len()).filter(|&at| found[at] > 0.5);
    let (xs, ys) = (|| inked().map(|at| at % 500), || inked().map(|at| at / 500));
    [xs().min(), ys().min(), xs().max(), ys().max()].map(|it| (it.unwrap() as f64 + 0.5) / 500.0)
}

#[test]
fn text_has_its_size_and_its_place() {
    let [left, top, right, bottom] = ink(json!({ "text": "HH", "size": 0.4 }));
    // Inter's capitals are 1,490 of 2,048 units tall.
    assert!((bottom - top - 0.4 * 1490.0 / 2048.0).abs() < 0.005, "{top} to {bottom}");
    assert!((left + right - 1.0).abs() < 0.01 && (top + bottom - 1.0).abs() < 0.01);
    assert!((0.5..0.53).contains(&ink(json!({ "text": "H", "align": "left" }))[0]));
    assert!((0.47..0.5).contains(&ink(json!({ "text": "H", "align": "right" }))[2]));
    assert!(ink(json!({ "text": "H\nH" }))[1] < ink(json!({ "text": "H" }))[1] - 0.1);
    assert_eq!(mean(&samples(&lettering(json!({ "text": "" })), 16)), 0.0);
}

#[test]
fn any_text_stays_text() {
    for text in ["<b>&amp;</text>", "@home", "$5", "#ff0000", "@label"] {
        let saved = lettering(json!({ "text": text })).to_json();
        assert_eq!(saved.parse::<Value>().unwrap()["nodes"]["label"]["text"], text);
        let [left, _, right, _] = ink(json!({ "text": text, "size": 0.1 }));
        assert!(right - left > 0.035 * text.len() as f64, "{text} is {} wide", right - left);
    }
    let message =
        lettering(json!({ "text": "石" })).compile(&Options::default()).unwrap_err().to_string();
    assert!(message.contains("label") && message.contains("has no `石`"), "{message}");
}
