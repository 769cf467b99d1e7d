//! How a texture is stored.

use matgraph::Interval;

use super::{Format, Loader};
use crate::Depth;
use crate::packing::{Component, Content, Packing, Sample, Texture};

/// How far rounding may push a proven bound past 0..1 before storing it would count as clipping.
pub(crate) const SLACK: f32 = 2e-5;

/// The pictures in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layers {
    One,
    /// The six of a cube map.
    Faces,
    /// Those of a volume, which has no mipmaps and is not compressed.
    Slices(usize),
}

/// A texture's packing, tied to a format.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(crate) name: String,
    pub(crate) packing: Packing,
    pub(crate) format: Format,
    pub(crate) depth: Depth,
    pub(crate) layers: Layers,
    /// The range of the stored values, if it is more than whole numbers could hold.
    pub(crate) excess: Option<Interval>,
    pub(crate) loader: Loader,
    /// The parts whose proven bounds leave 0..1, each with its output.
    pub(crate) unbounded: Vec<(usize, String)>,
}

impl Map {
    /// A PNG.
    pub(crate) fn new(texture: &Texture, packing: Packing) -> Self {
        let (name, depth) = (texture.name.clone(), texture.depth);
        Self {
            name,
            packing,
            format: Format::Png,
            depth,
            layers: Layers::One,
            excess: None,
            loader: Loader::ANY,
            unbounded: Vec::new(),
        }
    }

    pub(crate) fn content(&self) -> Content {
        self.packing.content
    }

    /// What [`Self::excess`] is when the band's channels have these bounds.
    pub(crate) fn find_excess(&self, channels: &[Interval]) -> Option<Interval> {
        let all = (0..self.parts()).map(|part| self.packing.bounds(part, channels));
        let all = all.reduce(|a, b| Interval::new(a.low.min(b.low), a.high.max(b.high)))?;
        let fits = all.low >= -SLACK && all.high <= 1.0 + SLACK;
        (matches!(self.content(), Content::Light | Content::Data) && !fits).then_some(all)
    }

    /// The same map with its values divided by `strength`.
    pub(crate) fn dimmed(&self, strength: f32) -> Self {
        let mut dimmed = self.clone();
        for Component { scale, .. } in &mut dimmed.packing.components {
            *scale /= strength;
        }
        dimmed
    }

    /// Whether its file holds whole numbers, and so nothing outside 0..1.
    pub(crate) fn holds_levels(&self) -> bool {
        match self.format {
            Format::Png | Format::R16 => true,
            Format::Exr | Format::R32 => false,
            Format::Ktx2 => matches!(super::ktx2::sample(self), Sample::Byte | Sample::Word),
        }
    }

    /// Whether an EXR holds its colours times its alpha, as OpenEXR specifies.
    pub(super) fn is_premultiplied(&self) -> bool {
        self.loader.reads_premultiplied && self.content() == Content::Color && self.parts() == 4
    }

    /// The texture's channels.
    pub(crate) fn parts(&self) -> usize {
        self.packing.components.len()
    }

    /// The channels in a PNG or an EXR. A 2-vector gets a third, of zeros.
    pub(super) fn stored_channels(&self) -> usize {
        let is_deep = self.format == Format::Exr || self.depth == Depth::Sixteen;
        match self.parts() {
            1 if is_deep && !self.loader.reads_deep_grey => 3,
            2 => 3,
            parts => parts,
        }
    }
}
