//! What each engine's own loaders can read.

use crate::Preset;

/// The forms of file that an engine takes. Where it lacks one, a map is stored in another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loader {
    /// A 16-bit PNG at its full precision.
    pub(crate) reads_deep_png: bool,
    /// A 16-bit PNG or an EXR with one channel.
    pub(crate) reads_deep_grey: bool,
    /// A 16-bit PNG as sRGB.
    pub(crate) reads_deep_srgb: bool,
    /// An EXR's colours as premultiplied by its alpha.
    pub(crate) reads_premultiplied: bool,
    /// KTX2 formats that say they are sRGB.
    pub(crate) reads_srgb_formats: bool,
    /// KTX2 formats of 16-bit levels.
    pub(crate) reads_words: bool,
    pub(crate) reads_bc6h: bool,
    /// A compressed texture whose sides are not multiples of a block's.
    pub(crate) reads_partial_blocks: bool,
}

impl Loader {
    /// One that reads all that the formats allow.
    pub(crate) const ANY: Self = Self {
        reads_deep_png: true,
        reads_deep_grey: true,
        reads_deep_srgb: true,
        reads_premultiplied: true,
        reads_srgb_formats: true,
        reads_words: true,
        reads_bc6h: true,
        reads_partial_blocks: true,
    };

    pub(crate) fn of(preset: Option<Preset>) -> Self {
        match preset {
            // That of three.js, on WebGL.
            Some(Preset::Gltf) => Self {
                reads_words: false,
                reads_bc6h: false,
                reads_partial_blocks: false,
                ..Self::ANY
            },
            // Godot 4.6 refuses BC7's sRGB format, and decodes a texture by how it is used.
            Some(Preset::Godot) => Self {
                reads_deep_png: false,
                reads_premultiplied: false,
                reads_srgb_formats: false,
                ..Self::ANY
            },
            Some(Preset::Bevy) => Self {
                reads_deep_grey: false,
                reads_deep_srgb: false,
                reads_premultiplied: false,
                reads_partial_blocks: false,
                ..Self::ANY
            },
            Some(Preset::Unity | Preset::Unreal) | None => Self::ANY,
        }
    }
}
