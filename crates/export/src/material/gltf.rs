//! Materials in glTF's JSON.

use crate::Shape;
use glam::Vec2;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Material;
use crate::glb::Glb;

const STRENGTH: &str = "KHR_materials_emissive_strength";
const URI_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');

const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;

/// A file with one material, on a plane, since most importers pass over a material that nothing
/// uses. Each map is given by its name and its file's.
pub(super) fn library(material: &Material, maps: &[(&str, &str)]) -> String {
    let uri = |file| utf8_percent_encode(file, URI_ESCAPES).to_string();
    let images = maps.iter().map(|&(_, file)| json!({ "uri": uri(file) })).collect();
    let textures: Vec<_> = maps.iter().map(|&(map, _)| map).zip(0..).collect();
    let mut document = document(material, &[textures], images, [true; 2]);
    let (mut glb, mesh) = (Glb::default(), Shape::Plane.mesh(1));
    let corners = mesh.displaced_points(&[0.0; 4], &[Vec2::ZERO; 4]);
    glb.scene(&mut document, material.name, Shape::Plane, &mesh, &corners);
    glb.finish_as_text(document)
}

/// A document with a material for each of `variants`, which give each map's name and its place
/// among `images`. `wraps` says whether those repeat across and down.
pub(crate) fn document(
    material: &Material,
    variants: &[Vec<(&str, usize)>],
    images: Vec<Value>,
    wraps: [bool; 2],
) -> Value {
    let [across, down] = wraps.map(|wraps| if wraps { REPEAT } else { CLAMP_TO_EDGE });
    let texture = |source| json!({ "sampler": 0, "source": source });
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "matgraph" },
        "materials": Value::from_iter(variants.iter().map(|maps| describe(material, maps))),
        "textures": Value::from_iter((0..images.len()).map(texture)),
        "images": images,
        "samplers": [{
            "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": across, "wrapT": down
        }],
    });
    if material.emission_strength > 1.0 {
        document["extensionsUsed"] = json!([STRENGTH]);
    }
    document
}

fn describe(material: &Material, maps: &[(&str, usize)]) -> Value {
    let mut described = json!({ "name": material.name });
    for &(map, index) in maps {
        let texture = json!({ "index": index });
        // The factors of colour, metallic and roughness are 1 by default, but emission's is 0.
        match map {
            "albedo" => described["pbrMetallicRoughness"]["baseColorTexture"] = texture,
            "orm" => {
                described["pbrMetallicRoughness"]["metallicRoughnessTexture"] = texture.clone();
                described["occlusionTexture"] = texture;
            }
            "normal" => described["normalTexture"] = texture,
            "emission" => {
                described["emissiveTexture"] = texture;
                described["emissiveFactor"] = json!([1, 1, 1]);
            }
            _ => {}
        }
    }
    if material.emission_strength > 1.0 {
        described["extensions"][STRENGTH]["emissiveStrength"] = material.emission_strength.into();
    }
    if !material.is_opaque {
        described["alphaMode"] = "BLEND".into();
    }
    described
}
