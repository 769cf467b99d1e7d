//! glTF's binary container, and the geometry in it.

use crate::mesh::{Mesh, Point, Shape};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A file's binary data so far, and the lists that describe it.
#[derive(Default)]
pub(crate) struct Glb {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Glb {
    /// Adds a PNG file, and gives its entry for `images`.
    pub(crate) fn image(&mut self, name: &str, png: &[u8]) -> Value {
        json!({ "name": name, "mimeType": "image/png", "bufferView": self.view([png]) })
    }

    /// Adds a scene of one mesh. Each chart is a primitive, with the material of its number.
    pub(crate) fn scene(
        &mut self,
        document: &mut Value,
        name: &str,
        shape: Shape,
        mesh: &Mesh,
        points: &[Point],
    ) {
        let charts = shape.charts() as usize;
        // All charts are cut alike, so the first one's triangles and texture coordinates serve all.
        let count = points.len() / charts;
        let indices = self.accessor(mesh.indices[..mesh.indices.len() / charts].iter().copied());
        let uvs = self.accessor(mesh.vertices[..count].iter().map(|vertex| vertex.uv.to_array()));
        let primitive = |(chart, points): (usize, &[Point])| {
            let positions = || points.iter().map(|point| point.position);
            let position = self.accessor(positions().map(<[f32; 3]>::from));
            self.accessors[position]["min"] =
                json!(positions().fold(Vec3::MAX, Vec3::min).as_ref());
            self.accessors[position]["max"] =
                json!(positions().fold(Vec3::MIN, Vec3::max).as_ref());
            let normal = self.accessor(points.iter().map(|point| point.normal.to_array()));
            // With a fourth part of 1, green points along normal × tangent: up the picture.
            let tangents = points.iter().map(|point| point.tangent.extend(1.0).to_array());
            let attributes = json!({
                "POSITION": position, "NORMAL": normal, "TANGENT": self.accessor(tangents),
                "TEXCOORD_0": uvs
            });
            json!({ "attributes": attributes, "indices": indices, "material": chart })
        };
        let primitives = Value::from_iter(points.chunks(count).enumerate().map(primitive));
        document["meshes"] = json!([{ "name": name, "primitives": primitives }]);
        document["nodes"] = json!([{ "name": name, "mesh": 0 }]);
        document["scenes"] = json!([{ "nodes": [0] }]);
        document["scene"] = 0.into();
    }

    /// The whole file. The limits on triangles and texels keep its length within 32 bits.
    pub(crate) fn finish(mut self, mut document: Value) -> Vec<u8> {
        self.describe(&mut document);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let total = 28 + text.len() + self.data.len();
        let header = [*b"glTF", 2_u32.to_le_bytes(), length(total), length(text.len()), *b"JSON"];
        let start = [header.as_flattened(), &text, &length(self.data.len()), b"BIN\0"].concat();
        self.data.splice(..0, start);
        self.data
    }

    /// The whole as a `.gltf` file's text, with the data inside it.
    pub(crate) fn finish_as_text(mut self, mut document: Value) -> String {
        self.describe(&mut document);
        let data = BASE64_STANDARD.encode(&self.data);
        document["buffers"][0]["uri"] =
            format!("data:application/octet-stream;base64,{data}").into();
        format!("{document:#}\n")
    }

    fn describe(&mut self, document: &mut Value) {
        document["accessors"] = std::mem::take(&mut self.accessors).into();
        document["bufferViews"] = std::mem::take(&mut self.views).into();
        document["buffers"] = json!([{ "byteLength": self.data.len() }]);
    }

    /// Adds indices, or vectors of floats, and gives their number among the accessors.
    fn accessor<T: Pod>(&mut self, items: impl ExactSizeIterator<Item = T>) -> usize {
        let (kind, component, target) = match size_of::<T>() / 4 {
            1 => ("SCALAR".to_owned(), UNSIGNED_INT, ELEMENT_ARRAY_BUFFER),
            parts => (format!("VEC{parts}"), FLOAT, ARRAY_BUFFER),
        };
        let items: Vec<T> = items.collect();
        let words: &[u32] = bytemuck::cast_slice(&items);
        let view = self.view(words.iter().map(|word| word.to_le_bytes()));
        self.views[view]["target"] = target.into();
        if target == ARRAY_BUFFER {
            self.views[view]["byteStride"] = size_of::<T>().into();
        }
        self.accessors.push(json!({
            "bufferView": view, "componentType": component, "count": items.len(), "type": kind
        }));
        self.accessors.len() - 1
    }

    /// Adds bytes, and gives their number among the buffer views.
    fn view(&mut self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> usize {
        let start = self.data.len();
        parts.into_iter().for_each(|part| self.data.extend_from_slice(part.as_ref()));
        let length = self.data.len() - start;
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }
}
