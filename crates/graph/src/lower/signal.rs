//! What a wire carries while a graph is lowered.

use matgraph_ir::build::Traced;

/// A float or a vector. Its parts are always exact: see [`super::antialias`].
#[derive(Clone, Copy)]
pub(crate) struct Signal<'a> {
    parts: [Traced<'a>; 4],
    width: usize,
}

impl<'a> Signal<'a> {
    pub(crate) fn from_fn(width: usize, mut part: impl FnMut(usize) -> Traced<'a>) -> Self {
        let mut parts = [part(0); 4];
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
