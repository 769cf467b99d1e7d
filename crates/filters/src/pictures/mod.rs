//! Image files and text, as filters with no inputs.
//!
//! The decoders are behind the features `images` and `svg`. Without one, its files are refused.

mod channels;
#[cfg(feature = "images")]
mod decode;
#[cfg(feature = "svg")]
mod svg;
mod text;
#[cfg(feature = "svg")]
mod typeset;

use std::sync::Arc;

use matgraph_ir::pipeline::hash;

pub use channels::{Channel, Channels};
pub use text::{Align, Lettering};

/// The most pixels in an image.
pub const MOST_PIXELS: u64 = 1 << 28;

/// The most pixels along a side of one.
pub const LONGEST_SIDE: u32 = 1 << 15;

/// The numbers of a raster image, pixel after pixel.
enum Samples {
    #[cfg_attr(not(any(feature = "images", feature = "svg")), expect(dead_code))]
    Bytes(Vec<u8>),
    #[cfg_attr(not(feature = "images"), expect(dead_code))]
    Words(Vec<u16>),
    /// Linear light, rather than sRGB.
    #[cfg_attr(not(feature = "images"), expect(dead_code))]
    Floats(Vec<f32>),
}

/// Decoded pixels.
struct Raster {
    size: [usize; 2],
    /// 1 for grey, 2 for grey and alpha, 3 for RGB and 4 for RGBA.
    parts: usize,
    samples: Samples,
    is_premultiplied: bool,
}

#[derive(Clone)]
enum Content {
    #[cfg_attr(not(feature = "images"), expect(dead_code))]
    Raster(Arc<Raster>),
    #[cfg(feature = "svg")]
    Svg(Arc<resvg::usvg::Tree>),
}

/// An image file that has been read.
#[derive(Clone)]
pub struct Picture {
    content: Content,
    /// Stands for the file's bytes.
    signature: u64,
}

impl Picture {
    /// Decodes a file, whatever its `extension` says, though only that tells a TGA or an SVG. One
    /// whose pixels would take more than `room` bytes is refused from its header.
    pub fn decode(bytes: &[u8], extension: &str, room: u64) -> Result<Self, String> {
        let is_svg = ["svg", "svgz"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        let content = if is_svg { vector(bytes)? } else { raster(bytes, extension, room)? };
        Ok(Self { content, signature: hash(bytes) })
    }

    /// The memory that its pixels take.
    pub fn bytes(&self) -> u64 {
        self.raster().map_or(0, |raster| match &raster.samples {
            Samples::Bytes(all) => size_of_val(&all[..]),
            Samples::Words(all) => size_of_val(&all[..]),
            Samples::Floats(all) => size_of_val(&all[..]),
        }) as u64
    }

    /// Its width and height, unless it is an SVG and so has any.
    pub fn size(&self) -> Option<[usize; 2]> {
        self.raster().map(|raster| raster.size)
    }

    /// Whether it has an alpha channel.
    pub fn has_alpha(&self) -> bool {
        self.raster().is_none_or(|raster| raster.parts % 2 == 0)
    }

    /// Whether its red stands for its green and blue too.
    pub fn is_grey(&self) -> bool {
        self.raster().is_some_and(|raster| raster.parts < 3)
    }

    fn raster(&self) -> Option<&Raster> {
        match &self.content {
            Content::Raster(raster) => Some(raster),
            #[cfg(feature = "svg")]
            Content::Svg(_) => None,
        }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Picture({:016x})", self.signature)
    }
}

#[cfg(feature = "images")]
fn raster(bytes: &[u8], extension: &str, room: u64) -> Result<Content, String> {
    Ok(Content::Raster(Arc::new(decode::decode(bytes, extension, room)?)))
}

#[cfg(not(feature = "images"))]
fn raster(_: &[u8], _: &str, _: u64) -> Result<Content, String> {
    Err(lacks("images"))
}

#[cfg(feature = "svg")]
fn vector(bytes: &[u8]) -> Result<Content, String> {
    Ok(Content::Svg(Arc::new(svg::parse(bytes, None)?)))
}

#[cfg(not(feature = "svg"))]
fn vector(_: &[u8]) -> Result<Content, String> {
    Err(lacks("svg"))
}

#[cfg(not(all(feature = "images", feature = "svg")))]
fn lacks(feature: &str) -> String {
    format!("this program was built without matgraph's feature `{feature}`")
}
