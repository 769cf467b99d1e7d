//! The outputs that engines and the renderer know, and their defaults.

/// What an output's values mean, which decides how they are filtered and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A colour in 0..1.
    Color,
    /// A colour that may be brighter than 1.
    Light,
    /// A unit vector, stored as 0.5 + 0.5·n.
    Normal,
    /// Numbers that mean nothing outside 0..1.
    Fractions,
    /// Numbers of any size.
    Data,
}

/// An output that engines and the renderer know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownOutput {
    /// Its name in a graph's `outputs`.
    pub name: &'static str,
    /// What its values mean.
    pub content: Content,
    /// Each part's value where the graph gives none and no fallback applies.
    pub default: &'static [f64],
}

/// The output that stands for all the maps of a whole material.
pub const WHOLE: &str = "material";

/// How far a `height` of 1 moves a surface whose graph says nothing else about its relief.
pub const RELIEF: f64 = 0.05;

/// Every known output.
pub const OUTPUTS: &[KnownOutput] = &[
    KnownOutput { name: "albedo", content: Content::Color, default: &[0.5; 3] },
    KnownOutput { name: "opacity", content: Content::Fractions, default: &[1.0] },
    KnownOutput { name: "roughness", content: Content::Fractions, default: &[0.6] },
    KnownOutput { name: "metallic", content: Content::Fractions, default: &[0.0] },
    KnownOutput { name: "ao", content: Content::Fractions, default: &[1.0] },
    KnownOutput { name: "normal", content: Content::Normal, default: &[0.0, 0.0, 1.0] },
    KnownOutput { name: "height", content: Content::Data, default: &[0.0] },
    KnownOutput { name: "displacement", content: Content::Data, default: &[0.0] },
    KnownOutput { name: "emission", content: Content::Light, default: &[0.0; 3] },
];

/// The outputs, each with a part, that can give a material its alpha. The first that it has counts.
pub const ALPHA: [(&str, usize); 2] = [("opacity", 0), ("albedo", 3)];

/// The known output with this name.
pub fn known(name: &str) -> Option<&'static KnownOutput> {
    OUTPUTS.iter().find(|output| output.name == name)
}

/// The names of the outputs that shade a pixel. The other known ones shape the surface.
pub fn shading_outputs() -> impl Iterator<Item = &'static str> {
    OUTPUTS.iter().filter(|output| output.content != Content::Data).map(|output| output.name)
}

/// The [default](KnownOutput::default) of one part of an output, or 0 if it has none.
pub fn default(name: &str, part: usize) -> f32 {
    known(name).and_then(|output| output.default.get(part)).map_or(0.0, |&value| value as f32)
}

impl KnownOutput {
    /// Its number of parts. `albedo` may have one more, its alpha.
    pub fn width(&self) -> usize {
        self.default.len()
    }
}

impl Content {
    /// What the output with this name holds. The user's own are data.
    pub fn of(name: &str) -> Self {
        known(name).map_or(Self::Data, |output| output.content)
    }

    /// Whether it is a colour, which whole numbers hold as sRGB. Alpha is always linear.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Light)
    }
}

/// A set of known outputs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Maps(u16);

impl Maps {
    pub(crate) fn of(name: &str) -> Self {
        Self(OUTPUTS.iter().position(|output| output.name == name).map_or(0, |place| 1 << place))
    }

    pub(crate) fn has(self, name: &str) -> bool {
        self.0 & Self::of(name).0 != 0
    }

    pub(crate) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub(crate) fn without(self, name: &str) -> Self {
        Self(self.0 & !Self::of(name).0)
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        OUTPUTS.iter().map(|output| output.name).filter(move |name| self.has(name))
    }
}
