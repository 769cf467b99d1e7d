//! Godot 4's text resources.

use super::{CUTOFF, Material};
use crate::packing::to_srgb;

/// Left to itself, Godot imports a picture with no mipmaps, and with more changes once its editor
/// sees the picture in 3D. It fills in the settings that are not given.
pub(super) const IMPORT: &str = r#"[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=true
roughness/mode=1
detect_3d/compress_to=0
"#;

/// The same for a texture whose bytes must reach a shader as they are.
pub(crate) const DATA_IMPORT: &str = r#"[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=false
roughness/mode=1
process/fix_alpha_border=false
detect_3d/compress_to=0
"#;

/// `BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS`
const BLENDED: u8 = 4;
/// `BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR`
const CUT_OUT: u8 = 2;
/// `BaseMaterial3D.EMISSION_OP_MULTIPLY`
const MULTIPLY: u8 = 1;
/// `BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC`
const ANISOTROPIC: u8 = 5;

/// A material with these maps, each given by its name and its file's.
pub(super) fn resource(material: &Material, maps: &[(&str, &str)]) -> String {
    let mut lines =
        vec![r#"[gd_resource type="ORMMaterial3D" format=3]"#.to_owned(), String::new()];
    // A baked file's name holds no quote, backslash or control character.
    lines.extend(maps.iter().map(|(map, file)| {
        format!(r#"[ext_resource type="Texture2D" path="./{file}" id="{map}"]"#)
    }));
    lines.push(format!("\n[resource]\ntexture_filter = {ANISOTROPIC}"));
    lines.extend((!material.is_opaque).then(|| match material.is_cutout {
        true => format!("transparency = {CUT_OUT}\nalpha_scissor_threshold = {CUTOFF}"),
        false => format!("transparency = {BLENDED}"),
    }));
    for &(map, _) in maps {
        lines.push(format!(r#"{map}_texture = ExtResource("{map}")"#));
        lines.extend(match map {
            "orm" => Some("ao_enabled = true".to_owned()),
            "normal" => Some("normal_enabled = true".to_owned()),
            "emission" => Some(emission(material.emission_strength)),
            _ => None,
        });
    }
    lines.join("\n") + "\n"
}

/// The strength goes in the colour, which is sRGB. The Compatibility renderer would take an energy
/// multiplier for sRGB too, and glow far brighter than the others.
fn emission(strength: f32) -> String {
    let level = if strength > 1.0 { to_srgb(strength) } else { 1.0 };
    format!(
        "emission_enabled = true\nemission_operator = {MULTIPLY}\n\
         emission = Color({level}, {level}, {level}, 1)"
    )
}
