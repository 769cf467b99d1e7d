//! What a wire carries while a graph is lowered.

use matgraph_ir::build::Traced;
use matgraph_ir::number::Number;

/// A float, a vector or a whole material. Its parts are always exact: see [`super::antialias`].
#[derive(Clone, Copy)]
pub(crate) struct Signal<'a> {
    parts: [Traced<'a>; Signal::MATERIAL],
    width: usize,
}

impl<'a> Signal<'a> {
    /// The width of a material, which a Space node carries as it does any vector.
    pub(crate) const MATERIAL: usize = 15;

    pub(crate) fn from_fn(width: usize, mut part: impl FnMut(usize) -> Traced<'a>) -> Self {
        let mut parts = [part(0); Signal::MATERIAL];
        (1..width).for_each(|index| parts[index] = part(index));
        Self { parts, width }
    }

    pub(crate) fn from_parts(parts: &[Traced<'a>]) -> Self {
        Self::from_fn(parts.len(), |index| parts[index])
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn parts(&self) -> &[Traced<'a>] {
        &self.parts[..self.width]
    }

    /// One part. A float is every part of itself.
    pub(crate) fn part(&self, index: usize) -> Traced<'a> {
        self.parts[index]
    }

    /// The first `N` parts.
    pub(crate) fn array<const N: usize>(&self) -> [Traced<'a>; N] {
        std::array::from_fn(|index| self.parts[index])
    }

    pub(crate) fn map(self, function: impl Fn(Traced<'a>) -> Traced<'a>) -> Self {
        Self::from_fn(self.width, |index| function(self.parts[index]))
    }

    /// The same, with another value for one part.
    pub(crate) fn with(mut self, index: usize, part: Traced<'a>) -> Self {
        self.parts[index] = part;
        self
    }

    /// The one of `choices` at `index`, which rounds down and is held within them.
    pub(crate) fn pick(choices: &[Self], index: Traced<'a>) -> Self {
        let later = choices.iter().zip(0..).skip(1);
        later.fold(choices[0], |earlier, (&choice, place)| {
            earlier.zip(choice, |earlier, own| {
                index.if_less(index.constant(place as f32), earlier, own)
            })
        })
    }

    /// Combines two signals part by part. A float widens.
    pub(crate) fn zip(
        self,
        other: Self,
        function: impl Fn(Traced<'a>, Traced<'a>) -> Traced<'a>,
    ) -> Self {
        Self::from_fn(self.width.max(other.width), |index| {
            function(self.parts[index], other.parts[index])
        })
    }
}

impl<'a> From<Traced<'a>> for Signal<'a> {
    fn from(float: Traced<'a>) -> Self {
        Self::from_fn(1, |_| float)
    }
}
