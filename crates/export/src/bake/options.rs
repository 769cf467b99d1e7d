//! What to bake.

use matgraph::{Axis, Grid, Settings};

use crate::{Antialias, Depth, Error, Format, Preset, limits};

/// The choices in a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// The pixels across and down the unit square.
    pub size: [usize; 2],
    /// The part of that image to write, if not all of it.
    pub region: Option<Region>,
    /// Whether the image's first and last pixels lie on the unit square's edges, not half a pixel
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
    /// How detail finer than a pixel is treated.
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
            region: None,
            corners: false,
            outputs: Vec::new(),
            preset: None,
            range: None,
            format: None,
            depth: None,
            antialias: Antialias::Auto,
            frames: None,
            settings: Settings::default(),
        }
    }

    /// The pixels of one frame.
    pub(super) fn grid(&self) -> Result<Grid, Error> {
        // Only what is written is limited: a region may be a chunk of a far larger image.
        Error::check_size(self.size, usize::MAX)?;
        if self.corners && self.size.contains(&1) {
            return Err(Error::NoCorners);
        }
        let [x, y] = [0, 1].map(|axis| {
            let count = self.size[axis];
            let whole = match self.corners {
                true => Axis { origin: 0.0, count, ..Axis::pixels(count - 1) },
                false => Axis::pixels(count),
            };
            self.region.map_or(whole, |region| whole.part(region.first[axis], region.size[axis]))
        });
        Ok(Grid { x, y, z: Axis::at(0.0) })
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
