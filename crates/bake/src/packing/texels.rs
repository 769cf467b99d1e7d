//! From a band's floats to a texture's numbers.

use std::borrow::Cow;
use std::ops::Range;

use half::f16;
use matgraph::{Interval, Program};

use super::quantize::{dither, quantize};
use super::{Content, Depth, Texture};
use crate::Band;

/// A texture, tied to the channels of a [`Band`].
#[derive(Clone, Debug)]
pub struct Packing {
    /// What its values mean.
    pub content: Content,
    /// Whether whole numbers hold its red, green and blue as sRGB. Alpha is always linear.
    pub is_srgb: bool,
    /// Whether whole numbers are dithered.
    pub is_dithered: bool,
    /// From one to four.
    pub components: Vec<Component>,
}

/// One number of a texel, whose linear value is `offset` + `scale` × a band's channel.
#[derive(Clone, Copy, Debug)]
pub struct Component {
    /// Without one, the value is `offset`.
    pub channel: Option<usize>,
    /// Multiplies the channel.
    pub scale: f32,
    /// Is added after that.
    pub offset: f32,
}

/// How one number of a texel is stored. All are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// One of 256 levels over 0..1.
    Byte,
    /// One of 65,536 levels over 0..1.
    Word,
    /// A half float, held to what one can be and at 0.
    Half,
    /// A float.
    Float,
}

impl Sample {
    /// Its size.
    pub fn bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Word | Self::Half => 2,
            Self::Float => 4,
        }
    }
}

impl Packing {
    /// For bands of `program`.
    ///
    /// # Panics
    /// If the program lacks an output that the texture holds.
    pub fn new(texture: &Texture, program: &Program) -> Self {
        Self::with_channels(texture, |name, part| {
            program.output(name).expect("it was compiled for this texture").channels.start + part
        })
    }

    /// For bands in which `channel` finds each part of an output.
    pub fn with_channels(texture: &Texture, mut channel: impl FnMut(&str, usize) -> usize) -> Self {
        let components = texture.channels.iter().map(|each| Component {
            channel: each.source.as_ref().map(|(output, part)| channel(output, *part)),
            scale: each.scale,
            offset: each.offset,
        });
        let content = texture.content;
        Self {
            content,
            is_srgb: content.is_color(),
            is_dithered: false,
            components: components.collect(),
        }
    }

    /// The red, green, blue or alpha of a texel that has room for it. A lone component is grey;
    /// otherwise a colour that is left over is 0, and alpha is 1.
    pub fn component(&self, part: usize) -> Component {
        let padding = Component { channel: None, scale: 0.0, offset: f32::from(part == 3) };
        match self.components[..] {
            [grey] if part < 3 => grey,
            _ => self.components.get(part).copied().unwrap_or(padding),
        }
    }

    /// Whether whole numbers hold this part as sRGB.
    pub fn is_srgb_part(&self, part: usize) -> bool {
        self.is_srgb && part < 3
    }

    /// The range of one part's values, given those of the band's channels.
    pub fn bounds(&self, part: usize, channels: &[Interval]) -> Interval {
        let Component { channel, scale, offset } = self.component(part);
        let source = channel.map_or(Interval::new(0.0, 0.0), |channel| channels[channel]);
        let [one, other] = [source.low, source.high].map(|end| offset + scale * end);
        Interval::new(one.min(other), one.max(other))
    }

    /// A row of one part's linear values.
    pub fn line<'a>(&self, band: &'a Band, part: usize, row: usize) -> Cow<'a, [f32]> {
        let Component { channel, scale, offset } = self.component(part);
        let Some(channel) = channel else { return vec![offset; band.width()].into() };
        let mut cells = band.line(channel, row);
        let mut line = Cow::Borrowed(cells.next().unwrap_or_default());
        cells.for_each(|cell| line.to_mut().extend_from_slice(cell));
        match (scale, offset) {
            (1.0, 0.0) => line,
            _ => line.iter().map(|value| offset + scale * value).collect(),
        }
    }

    /// Replaces `levels` with [`Self::line`] as whole numbers. What lies outside 0..1 is clipped.
    pub fn levels(
        &self,
        band: &Band,
        part: usize,
        row: usize,
        depth: Depth,
        levels: &mut Vec<u16>,
    ) {
        levels.clear();
        let (line, is_srgb) = (self.line(band, part, row), self.is_srgb_part(part));
        match self.is_dithered {
            true => dither(&line, band.places(row), is_srgb, depth, levels),
            false => quantize(&line, is_srgb, depth, levels),
        }
    }

    /// Some of a band's rows, with `parts` samples in each texel.
    pub fn texels(&self, band: &Band, rows: Range<usize>, sample: Sample, parts: usize) -> Vec<u8> {
        let row_bytes = band.width() * parts * sample.bytes();
        let (mut bytes, mut levels) = (vec![0; rows.len() * row_bytes], Vec::new());
        // The sign is masked, because the greater of 0 and −0 may be either.
        let half = |value: f32| {
            (f16::from_f32(value.clamp(0.0, f16::MAX.to_f32_const())).to_bits() & 0x7fff)
                .to_le_bytes()
        };
        for (row, to) in rows.zip(bytes.chunks_mut(row_bytes)) {
            for part in 0..parts {
                match sample {
                    Sample::Byte => {
                        self.levels(band, part, row, Depth::Eight, &mut levels);
                        scatter(to, part, &levels, |level| [level as u8]);
                    }
                    Sample::Word => {
                        self.levels(band, part, row, Depth::Sixteen, &mut levels);
                        scatter(to, part, &levels, u16::to_le_bytes);
                    }
                    Sample::Half => scatter(to, part, &self.line(band, part, row), half),
                    Sample::Float => {
                        scatter(to, part, &self.line(band, part, row), f32::to_le_bytes);
                    }
                }
            }
        }
        bytes
    }
}

/// Stores each value as one part of its texel in `row`.
fn scatter<T: Copy, const BYTES: usize>(
    row: &mut [u8],
    part: usize,
    values: &[T],
    store: impl Fn(T) -> [u8; BYTES],
) {
    let texels = row.chunks_exact_mut(row.len() / values.len());
    for (texel, &value) in texels.zip(values) {
        texel[part * BYTES..][..BYTES].copy_from_slice(&store(value));
    }
}
