//! How a texture is stored.

use matgraph::Interval;

use super::Format;
use crate::Depth;
use crate::packing::{Component, Content, Packing, Texture};

/// How far rounding may push a proven bound past 0..1 before storing it would count as clipping.
const SLACK: f32 = 2e-5;

/// A texture's packing, tied to a format.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(crate) name: String,
    pub(crate) packing: Packing,
    pub(crate) format: Format,
    pub(crate) depth: Depth,
    /// The range of the stored values, if it is more than whole numbers could hold.
    pub(crate) excess: Option<Interval>,
    /// Whether a KTX2 file may say that it is sRGB.
    pub(crate) declares_srgb: bool,
}

impl Map {
    /// A PNG.
    pub(crate) fn new(texture: &Texture, packing: Packing) -> Self {
        let (name, depth) = (texture.name.clone(), texture.depth);
        Self { name, packing, format: Format::Png, depth, excess: None, declares_srgb: true }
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

    /// The texture's channels.
    pub(crate) fn parts(&self) -> usize {
        self.packing.components.len()
    }

    /// The channels in a PNG or an EXR. A 2-vector gets a third, of zeros.
    pub(super) fn stored_channels(&self) -> usize {
        if self.parts() == 2 { 3 } else { self.parts() }
    }
}
