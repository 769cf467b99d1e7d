//! Meshes, read by the gltf crate and held to the geometry that they should have.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::image::Image;
use crate::scratch::Scratch;

const SHAPES: [&str; 3] = ["plane", "sphere", "cube"];

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    uv: Vec2,
    /// Tangent, bitangent and normal, as the specification builds them.
    frame: Mat3,
}

struct Glb(gltf::Gltf);

impl Glb {
    fn export(scratch: &Scratch, flags: &str) -> Self {
        scratch.run(&format!("mesh a.json -o a.glb {flags}"));
        Self(gltf::Gltf::from_slice(&scratch.read("a.glb")).unwrap())
    }

    fn primitives(&self) -> impl Iterator<Item = gltf::Primitive<'_>> {
        self.0.meshes().flat_map(|mesh| mesh.primitives())
    }

    fn triangles(&self, primitive: &gltf::Primitive) -> Vec<[Corner; 3]> {
        let reader = primitive.reader(|_| self.0.blob.as_deref());
        let frames = reader.read_normals().unwrap().zip(reader.read_tangents().unwrap());
        let places =
            reader.read_positions().unwrap().zip(reader.read_tex_coords(0).unwrap().into_f32());
        let corner = |((position, uv), (normal, tangent))| {
            let (normal, tangent) = (Vec3::from_array(normal), Vec4::from_array(tangent));
            let (sign, tangent) = (tangent.w, tangent.truncate());
            let frame = Mat3::from_cols(tangent, normal.cross(tangent) * sign, normal);
            Corner { position: Vec3::from_array(position), uv: Vec2::from_array(uv), frame }
        };
        let corners: Vec<_> = places.zip(frames).map(corner).collect();
        let indices = reader.read_indices().unwrap().into_u32();
        indices.map(|index| corners[index as usize]).collect::<Vec<_>>().as_chunks().0.to_vec()
    }

    fn all_triangles(&self) -> Vec<[Corner; 3]> {
        self.primitives().flat_map(|primitive| self.triangles(&primitive)).collect()
    }

    fn image(&self, scratch: &Scratch, texture: &gltf::Texture) -> Image {
        let gltf::image::Source::View { view, .. } = texture.source().source() else {
            panic!("the image is not embedded")
        };
        scratch
            .write("texture.png", &self.0.blob.as_ref().unwrap()[view.offset()..][..view.length()]);
        scratch.image("texture.png")
    }

    /// Each triangle, and the normal that a renderer lights its centre with.
    fn shading(&self, scratch: &Scratch) -> Vec<([Corner; 3], Vec3)> {
        let shade = |primitive: gltf::Primitive| {
            let map =
                self.image(scratch, &primitive.material().normal_texture().unwrap().texture());
            self.triangles(&primitive).into_iter().map(move |corners| {
                let uv = corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0;
                let [x, y] = [0, 1].map(|axis| (uv[axis] * map.size[axis] as f32) as usize);
                let frame: Mat3 = corners.iter().map(|corner| corner.frame).sum();
                (corners, (frame * (Vec3::from_slice(map.pixel(x, y)) / 127.5 - 1.0)).normalize())
            })
        };
        self.primitives().flat_map(shade).collect()
    }
}

/// A graph displaced by `amount` × a sine wave of this frequency.
fn waves(domain: &str, frequency: Value, amount: f32) -> Scratch {
    let nodes = json!({
        "wave": { "type": "wave", "frequency": frequency },
        "lift": { "type": "displace", "height": "@wave", "amount": amount }
    });
    let outputs = json!({ "displacement": "@lift", "normal": "@lift.normal" });
    Scratch::with(outputs, json!({ "domain": domain, "nodes": nodes }))
}

/// The displacement of [`waves`], and its gradient.
fn wave(position: Vec3, frequency: Vec3, amount: f32) -> (f32, Vec3) {
    let frequency = frequency * TAU;
    let (sine, cosine) = position.dot(frequency).sin_cos();
    (amount * (0.5 + 0.5 * sine), frequency * (0.5 * amount * cosine))
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

#[test]
fn a_plane_has_the_exact_heights_and_normals() {
    let glb =
        Glb::export(&waves("plane", json!([1, 2]), 0.2), "--subdivisions 200 --texture-size 8");
    let triangles = glb.all_triangles();
    assert_eq!(triangles.len(), 2 * 200 * 200);
    for Corner { position, uv, frame } in triangles.into_iter().flatten() {
        let (height, slope) = wave(uv.extend(0.0), Vec3::new(1.0, 2.0, 0.0), 0.2);
        assert!(position.distance(Vec3::new(uv.x - 0.5, height, uv.y - 0.5)) < 1e-4);
        assert!(degrees(frame.z_axis, Vec3::new(-slope.x, 1.0, -slope.y)) < 0.1);
        assert!(degrees(frame.x_axis, Vec3::new(1.0, slope.x, 0.0)) < 0.1);
    }
}

#[test]
fn relief_counts_once_however_it_is_shared_between_mesh_and_map() {
    let (scratch, frequency) = (waves("volume", json!([1, 2, -1]), 0.1), Vec3::new(1.0, 2.0, -1.0));
    for (shape, subdivisions) in [("plane", 3), ("plane", 12), ("sphere", 12), ("sphere", 48)] {
        let flags = format!("--shape {shape} --subdivisions {subdivisions} --texture-size 432");
        for (corners, normal) in Glb::export(&scratch, &flags).shading(&scratch) {
            let uv = corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0;
            let expected = if shape == "plane" {
                let slope = wave(uv.extend(0.0), frequency, 0.1).1;
                Vec3::new(-slope.x, 1.0, -slope.y)
            } else {
                let (around, down) = (TAU * (uv.x - 0.5), PI * uv.y);
                let out =
                    Vec3::new(down.sin() * around.sin(), down.cos(), down.sin() * around.cos());
                out - wave(out / PI, frequency, 0.1).1.reject_from(out)
            };
            assert!(degrees(normal, expected) < 1.5, "{flags} at {uv}: {normal} for {expected}");
        }
    }
}

#[test]
fn vertex_normals_are_those_of_the_displaced_surface() {
    for (domain, frequency) in [("tile", json!([1, 1])), ("volume", json!([1, 1, -1]))] {
        let scratch = waves(domain, frequency, 0.1);
        for shape in SHAPES {
            let flags = format!("--shape {shape} --subdivisions 128 --texture-size 4");
            let triangles = Glb::export(&scratch, &flags).all_triangles();
            let is_right = |[a, b, c]: &&[Corner; 3]| {
                let face = (b.position - a.position).cross(c.position - a.position);
                degrees(face, (a.frame + b.frame + c.frame).z_axis) < 1.0
            };
            // The rest lie along seams and creases, where the surface has no one normal.
            let share = triangles.iter().filter(is_right).count() as f32 / triangles.len() as f32;
            assert!(share > 0.9, "{domain} {shape}: {share}");
        }
    }
}

#[test]
fn closed_shapes_have_no_cracks() {
    for domain in ["tile", "plane", "volume"] {
        let scratch = Scratch::material(domain);
        for shape in ["sphere", "cube"] {
            let glb = Glb::export(
                &scratch,
                &format!("--shape {shape} --subdivisions 13 --texture-size 4"),
            );
            let mut edges = HashMap::new();
            for triangle in glb.all_triangles() {
                let [a, b, c] = triangle.map(|corner| corner.position.to_array().map(f32::to_bits));
                [[a, b], [b, c], [c, a]]
                    .into_iter()
                    .for_each(|edge| *edges.entry(edge).or_insert(0) += 1);
            }
            let is_closed =
                edges.iter().all(|(&[a, b], &uses)| uses == 1 && edges.contains_key(&[b, a]));
            assert!(edges.len() > 1000 && is_closed, "{domain} {shape}");
        }
    }
}

#[test]
fn a_height_alone_gives_the_previews_relief() {
    let scratch = Scratch::with(json!({ "height": "@at.x" }), json!({}));
    let glb = Glb::export(&scratch, "--subdivisions 4 --texture-size 64");
    for (corners, normal) in glb.shading(&scratch) {
        assert!((corners[0].position.y - 0.05 * corners[0].uv.x).abs() < 1e-6);
        assert!(degrees(normal, Vec3::new(-0.05, 1.0, 0.0)) < 0.5);
    }
}

#[test]
fn a_height_in_metres_has_the_normals_of_its_texture_set() {
    let scratch = Scratch::with(json!({ "height": "@scaled" }), json!({}));
    scratch.run("bake a.json --size 96 --out . --preset gltf --set gain=100");
    let baked = scratch.image("a_normal.png");
    let glb = Glb::export(&scratch, "--subdivisions 8 --texture-size 96 --set gain=100");
    for (corners, normal) in glb.shading(&scratch) {
        let texel = corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0 * 96.0;
        let bump = Vec3::from_slice(baked.pixel(texel.x as usize, texel.y as usize)) / 127.5 - 1.0;
        assert!(degrees(normal, Vec3::new(bump.x, bump.z, -bump.y)) < 1.5);
        assert!((0.0..0.052).contains(&corners[0].position.y));
    }
}

#[test]
fn the_material_has_the_graphs_values() {
    let outputs = json!({
        "albedo": [0.5, 0, 1], "opacity": 0.25, "roughness": 0.4, "emission": [8, 4, 0]
    });
    let scratch = Scratch::with(outputs, json!({ "domain": "tile" }));
    let glb = Glb::export(&scratch, "--shape cube --subdivisions 1 --texture-size 1");
    assert_eq!((glb.primitives().count(), glb.0.images().count()), (6, 3));
    for material in glb.primitives().map(|primitive| primitive.material()) {
        let pixel = |info: Option<gltf::texture::Info>| {
            glb.image(&scratch, &info.unwrap().texture()).values
        };
        let surface = material.pbr_metallic_roughness();
        assert_eq!(pixel(surface.base_color_texture()), [188.0, 0.0, 255.0, 64.0]);
        assert_eq!(pixel(surface.metallic_roughness_texture()), [255.0, 102.0, 0.0]);
        assert_eq!(pixel(material.emissive_texture()), [255.0, 188.0, 0.0]);
        assert_eq!(
            (material.emissive_factor(), material.emissive_strength()),
            ([1.0; 3], Some(8.0))
        );
        assert_eq!(material.alpha_mode(), gltf::material::AlphaMode::Blend);
    }
}

#[test]
fn bad_requests_are_refused() {
    let scratch = Scratch::material("tile");
    scratch.expect("mesh a.json -o a.glb --subdivisions 0", 2, "above 0");
    scratch.expect("mesh a.json -o a.json", 2, ".glb");
    scratch.expect("mesh a.json -o a.glb --subdivisions 2897", 1, "limit of 2896");
    scratch.expect("mesh a.json -o a.glb --shape cube --subdivisions 2000", 1, "limit of 1182");
    scratch.expect("mesh a.json -o a.glb --texture-size 9000", 1, "texture size");
    scratch.expect("mesh a.json -o a.glb --set gian=1", 1, "did you mean");
    assert_eq!(scratch.list(""), ["a.json"]);
}
