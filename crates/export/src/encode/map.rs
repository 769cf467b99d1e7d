//! How a texture is stored, and its values on the way there.

use std::borrow::Cow;

use matgraph::Interval;

use super::{Band, Format};
use crate::Depth;
use crate::packing::{Content, Texture, quantize};

/// How far rounding may push a proven bound past 0..1 before storing it would count as clipping.
const SLACK: f32 = 2e-5;

/// A texture, tied to the channels of a [`Band`] and to a format.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(crate) name: String,
    pub(crate) format: Format,
    pub(crate) content: Content,
    pub(crate) depth: Depth,
    /// The range of the stored values, if it is more than whole numbers could hold.
    pub(crate) excess: Option<Interval>,
    /// Whether a KTX2 file may say that it is sRGB.
    pub(crate) declares_srgb: bool,
    parts: Vec<Part>,
}

/// `offset` + `scale` × a band's channel.
#[derive(Clone, Copy, Debug)]
struct Part {
    channel: Option<usize>,
    scale: f32,
    offset: f32,
}

impl Map {
    /// A PNG. `channel` gives the band's channel for an output's part.
    pub(crate) fn new(texture: &Texture, mut channel: impl FnMut(&str, usize) -> usize) -> Self {
        let parts = texture.channels.iter().map(|each| Part {
            channel: each.source.as_ref().map(|(output, part)| channel(output, *part)),
            scale: each.scale,
            offset: each.offset,
        });
        let Texture { content, depth, .. } = *texture;
        let (name, parts) = (texture.name.clone(), parts.collect());
        Self { name, format: Format::Png, content, depth, excess: None, declares_srgb: true, parts }
    }

    /// The range of one part's values, given those of the band's channels.
    pub(crate) fn bounds(&self, part: usize, channels: &[Interval]) -> Interval {
        let Part { channel, scale, offset } = self.parts[part];
        let source = channel.map_or(Interval::new(0.0, 0.0), |channel| channels[channel]);
        let [one, other] = [source.low, source.high].map(|end| offset + scale * end);
        Interval::new(one.min(other), one.max(other))
    }

    /// What [`Self::excess`] is when the band's channels have these bounds.
    pub(crate) fn find_excess(&self, channels: &[Interval]) -> Option<Interval> {
        let all = (0..self.parts()).map(|part| self.bounds(part, channels));
        let all = all.reduce(|a, b| Interval::new(a.low.min(b.low), a.high.max(b.high)))?;
        let fits = all.low >= -SLACK && all.high <= 1.0 + SLACK;
        (matches!(self.content, Content::Light | Content::Data) && !fits).then_some(all)
    }

    /// The same map with its values divided by `strength`.
    pub(crate) fn dimmed(&self, strength: f32) -> Self {
        let dim = |part: &Part| Part { scale: part.scale / strength, ..*part };
        Self { parts: self.parts.iter().map(dim).collect(), ..self.clone() }
    }

    /// The texture's channels.
    pub(crate) fn parts(&self) -> usize {
        self.parts.len()
    }

    /// The channels in a PNG or an EXR. A 2-vector gets a third, of zeros.
    pub(super) fn stored_channels(&self) -> usize {
        if self.parts() == 2 { 3 } else { self.parts() }
    }

    /// A row of one part's linear values. Past the last part come zeros, and then an alpha of 1.
    pub(super) fn line<'a>(&self, band: &'a Band, part: usize, row: usize) -> Cow<'a, [f32]> {
        let padding = Part { channel: None, scale: 0.0, offset: if part == 3 { 1.0 } else { 0.0 } };
        let Part { channel, scale, offset } = self.parts.get(part).copied().unwrap_or(padding);
        let Some(channel) = channel else { return vec![offset; band.width()].into() };
        let mut cells = band.line(channel, row);
        let mut line = Cow::Borrowed(cells.next().unwrap_or_default());
        cells.for_each(|cell| line.to_mut().extend_from_slice(cell));
        match (scale, offset) {
            (1.0, 0.0) => line,
            _ => line.iter().map(|value| offset + scale * value).collect(),
        }
    }

    /// Replaces `levels` with [`Self::line`] as whole numbers.
    pub(super) fn levels(&self, band: &Band, part: usize, row: usize, levels: &mut Vec<u16>) {
        levels.clear();
        let is_srgb = self.content.is_srgb() && part < 3;
        quantize(&self.line(band, part, row), is_srgb, self.depth, levels);
    }
}
