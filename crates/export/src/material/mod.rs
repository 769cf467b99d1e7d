//! The files that tell an engine how to put a set of maps together.

pub(crate) mod gltf;
mod godot;

pub(crate) use godot::DATA_IMPORT as GODOT_DATA_IMPORT;

use crate::encode::Map;
use crate::{Format, Preset};

/// The alpha from which a cut-out's texels show.
pub(crate) const CUTOFF: f32 = 0.5;

/// What a material needs beside its maps.
pub(crate) struct Material<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_opaque: bool,
    /// Whether the mipmaps are made for an alpha test at [`CUTOFF`].
    pub(crate) is_cutout: bool,
    /// What the emission map is multiplied by.
    pub(crate) emission_strength: f32,
}

/// A kind of material file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MaterialFile {
    Gltf,
    Godot,
}

impl MaterialFile {
    /// The one that goes with maps in `format`, if there is one.
    pub(crate) fn new(preset: Preset, format: Option<Format>) -> Option<Self> {
        match preset {
            // glTF takes no EXR, and no KTX2 but Basis Universal's.
            Preset::Gltf if matches!(format, Some(Format::Exr | Format::Ktx2)) => None,
            Preset::Gltf => Some(Self::Gltf),
            Preset::Godot => Some(Self::Godot),
            Preset::Bevy | Preset::Unity | Preset::Unreal => None,
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Gltf => "gltf",
            Self::Godot => "tres",
        }
    }

    /// The file's text. Each map comes with the name of its file, in the same folder.
    pub(crate) fn text(self, material: &Material, files: &[(&Map, String)]) -> String {
        let used = files.iter().filter(|(map, _)| is_used(&map.name));
        let used: Vec<_> = used.map(|(map, file)| (map.name.as_str(), file.as_str())).collect();
        match self {
            Self::Gltf => gltf::library(material, &used),
            Self::Godot => godot::resource(material, &used),
        }
    }

    /// The name and text of the import settings for a map in `file`, if it needs any.
    pub(crate) fn import(self, map: &Map, file: &str) -> Option<(String, String)> {
        let is_imported = matches!(map.format, Format::Png | Format::Exr);
        (matches!(self, Self::Godot) && is_imported)
            .then(|| (format!("{file}.import"), godot::IMPORT.to_owned()))
    }
}

/// Whether materials have a place for the map with this name.
pub(crate) fn is_used(map: &str) -> bool {
    matches!(map, "albedo" | "orm" | "normal" | "emission")
}

/// What to divide these values by to bring them to 1 at most.
pub(crate) fn emission_strength(values: &[f32]) -> f32 {
    values.iter().copied().fold(1.0, f32::max)
}
