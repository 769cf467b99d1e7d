//! What to bake.

use matgraph::{Graph, Options, Settings};
use matgraph_bake::Pixels;

use super::view::{Layer, View};
use crate::{Antialias, Depth, Error, Format, Preset, limits};

/// The choices in a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// The pixels across and down the view.
    pub size: [usize; 2],
    /// Which part of the graph's space it shows.
    pub view: View,
    /// The part of that image to write, if not all of it.
    pub region: Option<Region>,
    /// Whether the image's first and last pixels lie on the view's edges, not half a pixel
    /// inside them, so that neighbouring chunks of terrain share a row.
    pub corners: bool,
    /// The outputs to write. None means all. A map that packs one of them is written whole.
    pub outputs: Vec<String>,
    /// The engine whose conventions the maps follow. Without one, each output is a map.
    pub preset: Option<Preset>,
    /// The values of `height`, `displacement` and the user's own outputs that are stored as 0 and 1.
    /// Formats of whole numbers then clip what lies outside.
    pub range: Option<[f32; 2]>,
    /// The format of every map. Without one, a map is a PNG unless that could clip its data.
    pub format: Option<Format>,
    /// The depth of every PNG and KTX2 file. Without one, each output has its usual depth.
    pub depth: Option<Depth>,
    /// Whether whole numbers are dithered, which hides the bands in a shallow gradient.
    pub dither: bool,
    /// Whether mipmaps keep the share of texels whose alpha passes 0.5, rather than the mean alpha.
    /// Without a choice, a preset's do if the alpha is only ever 0 or 1.
    pub cutout: Option<bool>,
    /// How detail finer than a pixel is treated. Heightmaps, which are bakes with `corners` or in a
    /// raw format, and volumes take exact samples under [`Antialias::Auto`].
    pub antialias: Antialias,
    /// An animation that starts at the time in `settings`, in place of one picture.
    pub frames: Option<Frames>,
    /// Parameters, seed and time.
    pub settings: Settings,
}

/// A rectangle of pixels, which may lie outside the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its top left pixel.
    pub first: [i64; 2],
    /// Its width and height.
    pub size: [usize; 2],
}

/// The frames of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frames {
    /// How many there are.
    pub count: usize,
    /// How far apart they are.
    pub timing: Timing,
    /// Puts them all in one image for each output, row after row.
    pub sheet: Option<SpriteSheet>,
}

/// How far apart frames are. The end of a span is left out, since a loop starts again there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// Spread over the graph's `loop`.
    Loop,
    /// Spread over this many seconds.
    Duration(f64),
    /// This many to a second.
    Rate(f64),
}

/// The layout of pictures side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpriteSheet {
    /// The pictures in a row. Without this, there are about as many rows as columns.
    pub columns: Option<usize>,
}

impl BakeOptions {
    /// Every output of a still picture, with every other choice left automatic.
    pub fn new(size: [usize; 2]) -> Self {
        Self {
            size,
            view: View::default(),
            region: None,
            corners: false,
            outputs: Vec::new(),
            preset: None,
            range: None,
            format: None,
            depth: None,
            dither: false,
            cutout: None,
            antialias: Antialias::Auto,
            frames: None,
            settings: Settings::default(),
        }
    }

    pub(super) fn layers(&self, graph: &Graph) -> Result<Vec<Layer>, Error> {
        let is_flat_file =
            self.view.depth().is_some() && matches!(self.format, Some(Format::Png | Format::Exr));
        let faults = [
            (self.preset.is_some(), "a preset"),
            (self.frames.is_some_and(|frames| frames.sheet.is_some()), "a sprite sheet"),
            (self.region.is_some() && self.view.depth().is_none(), "a region"),
            (is_flat_file, "the format png or exr: use ktx2, r16 or r32"),
        ];
        match self.view.layered_kind().zip(faults.into_iter().find(|fault| fault.0)) {
            Some((kind, (_, what))) => Err(Error::Unsuited(kind, what)),
            None => self.view.layers(graph.domain, self.size, self.corners),
        }
    }

    /// The pixels of a layer that are written.
    pub(super) fn written(region: Option<Region>, layer: &Layer) -> Pixels<'_> {
        region.map_or(layer.pixels(), |Region { first, size }| layer.pixels().part(first, size))
    }

    /// How to compile `outputs`.
    pub(super) fn compiling(&self, outputs: &[String]) -> Options {
        match self.view {
            View::Sphere(..) => self.filtering().chart_options(outputs),
            View::Flat { slice: Some((slice, _)), .. } => {
                Options { slice, ..self.filtering().options(outputs) }
            }
            View::Flat { .. } | View::Volume { .. } => self.filtering().options(outputs),
        }
    }

    /// The format that is asked for. A volume's is KTX2 unless another is.
    pub(super) fn chosen_format(&self) -> Option<Format> {
        self.format.or(self.view.depth().map(|_| Format::Ktx2))
    }

    /// The filtering to use. A heightmap's samples are vertices, which must be where `eval` and a
    /// neighbouring chunk of another size have them.
    pub(super) fn filtering(&self) -> Antialias {
        let is_heightmap =
            self.corners || self.view.depth().is_some() || self.format.is_some_and(Format::is_raw);
        match self.antialias {
            Antialias::Auto if is_heightmap => Antialias::Off,
            chosen => chosen,
        }
    }

    pub(super) fn has_mipmaps(&self) -> bool {
        self.format == Some(Format::Ktx2) && self.view.depth().is_none()
    }
}

impl Frames {
    /// Each frame's seconds after the first.
    pub(super) fn delays(&self, loop_seconds: Option<f64>) -> Result<Vec<f64>, Error> {
        Error::check_range("the number of frames", self.count, limits::FRAMES)?;
        let (seconds, frames) = match self.timing {
            Timing::Loop => (loop_seconds.ok_or(Error::NoLoop)?, self.count as f64),
            Timing::Duration(seconds) => (seconds, self.count as f64),
            Timing::Rate(rate) => (1.0, rate),
        };
        Ok((0..self.count).map(|frame| frame as f64 * seconds / frames).collect())
    }
}

impl SpriteSheet {
    /// The columns and rows that hold `count` pictures of `size`, if no side is over `limit` pixels.
    pub(crate) fn cells(
        self,
        count: usize,
        size: [usize; 2],
        limit: usize,
    ) -> Result<[usize; 2], Error> {
        let columns = self.columns.unwrap_or((count as f64).sqrt().ceil() as usize).max(1);
        let cells = [columns, count.div_ceil(columns)];
        Error::check_size([0, 1].map(|axis| cells[axis].saturating_mul(size[axis])), limit)?;
        Ok(cells)
    }
}
