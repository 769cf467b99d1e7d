//! How each output is stored, and the file formats.

mod band;
mod exr;
mod png;
mod quantize;
mod zlib;

use std::fs::File;
use std::io;
use std::ops::Range;

pub(crate) use band::Band;
use matgraph::program::ProgramOutput;
use matgraph::{Interval, KNOWN_OUTPUTS};

/// How far rounding may push a proven bound past 0..1 before a PNG would count as clipping it.
const SLACK: f32 = 2e-5;

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Whole numbers that stand for 0..1.
    Png,
    /// Linear 32-bit floats.
    Exr,
}

impl Format {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
        }
    }
}

/// The bits in each channel of a PNG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// 256 levels.
    Eight,
    /// 65,536 levels.
    Sixteen,
}

/// What is done to a value before it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transfer {
    Linear,
    /// In a PNG only.
    Srgb,
    /// 0.5 + 0.5·n
    Normal,
}

/// An output, and how it is stored.
#[derive(Debug)]
pub(crate) struct Map {
    pub(crate) output: String,
    pub(crate) format: Format,
    depth: Depth,
    transfer: Transfer,
    channels: Range<usize>,
}

/// Rows that are compressed and ready to be written.
pub(crate) enum Piece {
    Png(zlib::Part),
    Exr(Vec<::exr::block::chunk::Chunk>),
}

/// One map of one image, in some format.
pub(crate) trait Encoder: Sync {
    /// Compresses some of a band's rows. This needs no other rows, so any thread can do it.
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece>;

    /// Writes a file from all of this encoder's pieces, in order.
    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()>;
}

impl Map {
    /// `bounds` are those of all the program's channels.
    pub(crate) fn new(
        output: &ProgramOutput,
        bounds: &[Interval],
        format: Option<Format>,
        depth: Option<Depth>,
    ) -> Self {
        let name = output.name.as_str();
        let is_known = KNOWN_OUTPUTS.iter().any(|&(known, _)| known == name);
        let is_data = !is_known || matches!(name, "height" | "displacement");
        let fits = |bounds: &Interval| bounds.low >= -SLACK && bounds.high <= 1.0 + SLACK;
        let needs_floats =
            (is_data || name == "emission") && !bounds[output.channels.clone()].iter().all(fits);
        Self {
            output: name.to_owned(),
            format: format.unwrap_or(if needs_floats { Format::Exr } else { Format::Png }),
            depth: depth.unwrap_or(if is_data { Depth::Sixteen } else { Depth::Eight }),
            transfer: match name {
                "albedo" | "emission" => Transfer::Srgb,
                "normal" => Transfer::Normal,
                _ => Transfer::Linear,
            },
            channels: output.channels.clone(),
        }
    }

    pub(crate) fn encoder(&self, size: [usize; 2]) -> Box<dyn Encoder + '_> {
        match self.format {
            Format::Png => Box::new(png::Png { map: self, size }),
            Format::Exr => Box::new(exr::Exr::new(self, size)),
        }
    }

    /// The channels in the file. A 2-vector gets a third, of zeros.
    fn stored_channels(&self) -> usize {
        if self.channels.len() == 2 { 3 } else { self.channels.len() }
    }

    /// The transfer of one of the file's channels. Alpha is always linear.
    fn transfer(&self, part: usize) -> Transfer {
        if part == 3 { Transfer::Linear } else { self.transfer }
    }
}

fn pack_normal(part: f32) -> f32 {
    0.5 + 0.5 * part
}
