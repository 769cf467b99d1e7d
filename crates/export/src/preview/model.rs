//! Reads a user's mesh to show a material on.

use std::path::Path;

use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use matgraph_gpu::render::{Model, Triangles};

use crate::{Error, limits};

/// What [`read_model`] reads.
pub const MODEL_EXTENSIONS: [&str; 2] = ["glb", "obj"];

/// Reads all the triangles of a binary glTF or a Wavefront OBJ file.
pub fn read_model(path: &Path) -> Result<Model, Error> {
    super::read(path, |bytes| {
        let parts = if bytes.starts_with(b"glTF") { from_glb(bytes) } else { from_obj(bytes) }?;
        check_size(parts.iter().map(|part| part.indices.len()).sum())?;
        Model::new(&parts).ok_or_else(|| {
            "it holds no whole triangles; a mesh must be a GLB or an OBJ file".to_owned()
        })
    })
}

fn check_size(count: usize) -> Result<(), String> {
    let limit = limits::MODEL_TRIANGLES;
    if count <= limit { Ok(()) } else { Err(format!("it is over the limit of {limit} triangles")) }
}

fn from_obj(bytes: &[u8]) -> Result<Vec<Triangles>, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let no_materials = |_: &Path| Ok(Default::default());
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, no_materials)
            .map_err(|error| error.to_string())?;
    let vectors = |floats: &[f32]| floats.as_chunks().0.iter().copied().map(Vec3::from).collect();
    let parts = models.iter().map(|tobj::Model { mesh, .. }| Triangles {
        positions: vectors(&mesh.positions),
        normals: vectors(&mesh.normals),
        uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
        colors: mesh
            .vertex_color
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| [red, green, blue, 1.0])
            .collect(),
        indices: mesh.indices.as_chunks().0.to_vec(),
    });
    Ok(parts.collect())
}

fn from_glb(bytes: &[u8]) -> Result<Vec<Triangles>, String> {
    let file = gltf::Gltf::from_slice(bytes).map_err(|error| error.to_string())?;
    let roots =
        file.default_scene().or(file.scenes().next()).into_iter().flat_map(|scene| scene.nodes());
    let mut pending: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut parts, mut size, mut is_seen) = (Vec::new(), 0, vec![false; file.nodes().len()]);
    while let Some((node, outer)) = pending.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err("its nodes do not form a tree".to_owned());
        }
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, transform)));
        for primitive in node
            .mesh()
            .into_iter()
            .flat_map(|mesh| mesh.primitives())
            .filter(|it| it.mode() == Mode::Triangles)
        {
            let counts = primitive
                .attributes()
                .map(|(_, it)| it.count())
                .chain(primitive.indices().map(|it| it.count()));
            size = counts.max().unwrap_or(0).div_ceil(3).saturating_add(size);
            check_size(size)?;
            parts.push(
                triangles(&primitive, file.blob.as_deref(), transform)
                    .ok_or("a mesh in it is damaged, compressed or in another file")?,
            );
        }
    }
    Ok(parts)
}

fn triangles(
    primitive: &gltf::Primitive,
    blob: Option<&[u8]>,
    transform: Mat4,
) -> Option<Triangles> {
    use DataType::{F32, U8, U16, U32};
    // The reader panics on any other type.
    let is_readable = |(semantic, accessor): (Semantic, gltf::Accessor)| match (
        semantic,
        accessor.dimensions(),
        accessor.data_type(),
    ) {
        _ if accessor.count() == 0 => false,
        (Semantic::Positions | Semantic::Normals, shape, kind) => {
            (shape, kind) == (Dimensions::Vec3, F32)
        }
        (Semantic::TexCoords(0), shape, kind) => {
            shape == Dimensions::Vec2 && matches!(kind, U8 | U16 | F32)
        }
        (Semantic::Colors(0), shape, kind) => {
            matches!((shape, kind), (Dimensions::Vec3 | Dimensions::Vec4, U8 | U16 | F32))
        }
        _ => true,
    };
    let has_indices = primitive.indices().is_none_or(|it| {
        it.count() > 0
            && matches!((it.dimensions(), it.data_type()), (Dimensions::Scalar, U8 | U16 | U32))
    });
    if !has_indices || !primitive.attributes().all(is_readable) {
        return None;
    }
    let reader = primitive
        .reader(|buffer| blob.filter(|_| matches!(buffer.source(), gltf::buffer::Source::Bin)));
    let positions: Vec<Vec3> =
        reader.read_positions()?.map(|at| transform.transform_point3(at.into())).collect();
    let corners: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices()?.into_u32().collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let (turn, is_mirrored) =
        (Mat3::from_mat4(transform).inverse().transpose(), transform.determinant() < 0.0);
    Some(Triangles {
        positions,
        normals: reader
            .read_normals()
            .into_iter()
            .flatten()
            .map(|normal| turn * Vec3::from(normal))
            .collect(),
        uvs: reader
            .read_tex_coords(0)
            .into_iter()
            .flat_map(|all| all.into_f32())
            .map(Vec2::from)
            .collect(),
        colors: reader.read_colors(0).into_iter().flat_map(|all| all.into_rgba_f32()).collect(),
        indices: corners
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
            .collect(),
    })
}
