//! KTX2 files, read from the specification's offsets and decoded by bcdec.

use serde_json::json;

use crate::image::Image;
use crate::scratch::Scratch;

/// Numbers of `VkFormat`.
const R16: usize = 70;
const RGBA16: usize = 91;
const R32: usize = 100;
const RGBA32: usize = 109;
const BC4: usize = 139;
const BC5: usize = 141;
const BC6H: usize = 143;
const BC7: usize = 145;
const BC7_SRGB: usize = 146;

pub(crate) struct Ktx2(pub(crate) Vec<u8>);

impl Ktx2 {
    fn word(&self, offset: usize) -> usize {
        u32::from_le_bytes(*self.0[offset..].first_chunk().unwrap()) as usize
    }

    pub(crate) fn levels(&self) -> usize {
        self.word(40)
    }

    /// The format, and the descriptor's colour model and transfer function.
    fn format(&self) -> (usize, u8, u8) {
        assert_eq!(self.0[..12], *b"\xabKTX 20\xbb\r\n\x1a\n");
        let descriptor = &self.0[self.word(48)..];
        (self.word(12), descriptor[12], descriptor[14])
    }

    /// A level's size, and its pixels with four values each.
    pub(crate) fn level(&self, level: usize) -> ([usize; 2], Vec<[f32; 4]>) {
        let size @ [width, height] = [20, 24].map(|at| (self.word(at) >> level).max(1));
        let (start, format) = (self.word(80 + 24 * level), self.word(12));
        let (side, bytes) = match format {
            R16 => (1, 2),
            R32 => (1, 4),
            RGBA16 => (1, 8),
            RGBA32 => (1, 16),
            BC4 => (4, 8),
            _ => (4, 16),
        };
        let length = width.div_ceil(side) * height.div_ceil(side) * bytes;
        assert_eq!((self.word(88 + 24 * level), start % bytes.max(4)), (length, 0));
        assert_eq!(level == 0, start + length == self.0.len());
        let blocks: Vec<_> = self.0[start..][..length].chunks(bytes).map(decoder(format)).collect();
        let pixel = |index: usize| {
            let (x, y) = (index % width, index / width);
            let block = &blocks[y / side * width.div_ceil(side) + x / side];
            let mut parts = block.chunks(block.len() / (side * side));
            let parts = parts.nth(y % side * side + x % side).unwrap();
            std::array::from_fn(|part| parts.get(part).copied().unwrap_or(0.0))
        };
        (size, (0..width * height).map(pixel).collect())
    }
}

fn decoder(format: usize) -> impl Fn(&[u8]) -> Vec<f32> {
    move |block| {
        let levels = |channels: usize, decode: &dyn Fn(&mut [u8], usize)| {
            let mut pixels = vec![0; 16 * channels];
            decode(&mut pixels, 4 * channels);
            pixels.into_iter().map(f32::from).collect()
        };
        match format {
            R16 | RGBA16 => {
                block.as_chunks().0.iter().map(|&all| u16::from_le_bytes(all).into()).collect()
            }
            R32 | RGBA32 => {
                block.as_chunks().0.iter().map(|&all| f32::from_le_bytes(all)).collect()
            }
            BC4 => levels(1, &|pixels, pitch| bcdec_rs::bc4(block, pixels, pitch, false)),
            BC5 => levels(2, &|pixels, pitch| bcdec_rs::bc5(block, pixels, pitch, false)),
            BC6H => {
                let mut pixels = vec![0.0; 48];
                bcdec_rs::bc6h_float(block, &mut pixels, 12, false);
                pixels
            }
            _ => levels(4, &|pixels, pitch| bcdec_rs::bc7(block, pixels, pitch)),
        }
    }
}

/// The root mean square difference over the first `channels`.
fn error(pixels: &[[f32; 4]], image: &Image, channels: usize) -> f32 {
    let pairs = pixels.iter().zip(image.values.chunks(image.channels.len()));
    let squares = pairs.flat_map(|(a, b)| (0..channels).map(|part| (a[part] - b[part]).powi(2)));
    (squares.sum::<f32>() / (pixels.len() * channels) as f32).sqrt()
}

#[test]
fn each_map_has_its_format_and_the_pixels_of_its_png() {
    let outputs = json!({
        "albedo": "@tint", "roughness": "@hills", "normal": "@bumps", "height": "@hills",
        "far": "@at.y", "place": ["@at.x", "@at.y", -1]
    });
    let scratch = Scratch::with(outputs, json!({}));
    for (antialias, size, levels) in
        [("off", [301, 141], 9), ("auto", [301, 141], 9), ("off", [9, 2], 4)]
    {
        let bake =
            format!("bake a.json --out . --antialias {antialias} --size {}x{}", size[0], size[1]);
        scratch.run(&format!("{bake} --format ktx2"));
        scratch.run(&bake);
        // BC4 and BC5 have eight levels in a block, and unfiltered noise spans most of the range.
        for (map, extension, format, channels, tolerance) in [
            ("albedo", "png", (BC7_SRGB, 134, 2), 3, 1.5),
            ("roughness", "png", (BC4, 131, 1), 1, 10.0),
            ("normal", "png", (BC5, 132, 1), 2, 10.0),
            ("height", "png", (R16, 1, 1), 1, 0.5),
            ("far", "exr", (R32, 1, 1), 1, 1e-6),
            ("place", "exr", (RGBA32, 1, 1), 3, 1e-6),
        ] {
            let file = Ktx2(scratch.read(&format!("a_{map}.ktx2")));
            assert_eq!((file.format(), file.levels()), (format, levels), "{map}");
            let (found, pixels) = file.level(0);
            let error = error(&pixels, &scratch.image(&format!("a_{map}.{extension}")), channels);
            assert!(found == size && error <= tolerance, "{map} {size:?}: {error}");
        }
    }
}

#[test]
fn the_smallest_levels_keep_the_mean_colour() {
    let scratch = Scratch::new();
    scratch.write("a.json", include_str!("../../../../examples/tiles.matgraph.json"));
    scratch.run("bake a.json --size 256 --out . --format ktx2 --output albedo");
    let file = Ktx2(scratch.read("a_albedo.ktx2"));
    let mean = |level: usize, part: usize| {
        let pixels = file.level(level).1;
        let light: f32 = pixels.iter().map(|pixel| pixel[part].powf(2.2)).sum();
        (light / pixels.len() as f32).powf(1.0 / 2.2)
    };
    for (level, part) in (1..9).flat_map(|level| [0, 1, 2].map(|part| (level, part))) {
        assert!((mean(level, part) - mean(0, part)).abs() < 4.0, "level {level}");
    }
}

#[test]
fn the_levels_of_a_region_cover_that_region() {
    let scratch = Scratch::with(json!({ "height": "@at.x" }), json!({}));
    scratch.run("bake a.json --size 4 --region -8,0,-4,1 --out . --format ktx2");
    let file = Ktx2(scratch.read("a_height.ktx2"));
    let row = |level| file.level(level).1.iter().map(|pixel| pixel[0]).collect::<Vec<_>>();
    assert_eq!((row(1), row(2)), (vec![-1.75, -1.25], vec![-1.5]));
}

#[test]
fn packed_maps_keep_alpha_and_emission_keeps_its_brightness() {
    let outputs = json!({ "opacity": "@hills", "roughness": "@hills", "emission": [40, 2, 0.5] });
    let scratch = Scratch::with(outputs, json!({}));
    for format in ["ktx2", "auto"] {
        scratch.run(&format!("bake a.json --size 130 --out . --preset unity --format {format}"));
    }
    for (map, format) in [("albedo", BC7_SRGB), ("mask", BC7)] {
        let file = Ktx2(scratch.read(&format!("a_{map}.ktx2")));
        assert_eq!(file.format().0, format);
        assert!(error(&file.level(0).1, &scratch.image(&format!("a_{map}.png")), 4) < 1.5);
    }
    let emission = Ktx2(scratch.read("a_emission.ktx2"));
    assert_eq!(emission.format(), (BC6H, 133, 1));
    assert!(error(&emission.level(0).1, &scratch.image("a_emission.exr"), 3) < 0.2);
}

#[test]
fn threads_do_not_change_a_byte() {
    let scratch = Scratch::material("tile");
    for threads in [1, 3] {
        scratch.run(&format!(
            "bake a.json --size 2050x270 --format ktx2 -o {threads} --threads {threads}"
        ));
    }
    for name in ["a_albedo.ktx2", "a_normal.ktx2", "a_height.ktx2"] {
        assert!(scratch.read(&format!("1/{name}")) == scratch.read(&format!("3/{name}")), "{name}");
    }
}

#[test]
fn a_sheet_is_refused() {
    let bake = "bake a.json --out out --format ktx2 --frames 4 --fps 1 --sheet";
    Scratch::material("tile").expect(bake, 1, "would mix its frames");
}
