//! A shape cut into triangles, and its displacement.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

use super::shape::{POLE_FADE, SPHERE_RADIUS};
use super::shape::{Point, Shape};

/// How far from a cube's edge displacement starts to lean towards the next face.
const EDGE_MARGIN: f32 = 0.25;

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    /// Its place and frame.
    pub(crate) point: Point,
    /// Its place in the chart, in 0..1. Multiply by [`Shape::tiles`] for a repeating tile.
    pub(crate) uv: Vec2,
    /// The chart it belongs to.
    pub(crate) chart: u32,
}

/// A shape cut into triangles.
#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    /// Chart after chart, row after row. Charts share no vertices.
    pub(crate) vertices: Vec<Vertex>,
    /// Three to a triangle, anticlockwise from outside, chart after chart.
    pub(crate) indices: Vec<u32>,
    shape: Shape,
    /// The columns and rows of quads in a chart.
    segments: [u32; 2],
    /// For each vertex, the first one at the same place.
    welds: Vec<usize>,
}

impl Shape {
    /// A mesh with `subdivisions` segments along a tile's edge: at least enough to make the shape,
    /// and at most `MAX_SUBDIVISIONS`.
    pub(crate) fn mesh(self, subdivisions: u32) -> Mesh {
        let segments @ [columns, rows] = self.segments(subdivisions);
        let mut mesh =
            Mesh { vertices: vec![], indices: vec![], shape: self, segments, welds: vec![] };
        let mut borders = HashMap::new();
        for (chart, row) in (0..self.charts()).flat_map(|c| (0..=rows).map(move |row| (c, row))) {
            for column in 0..=columns {
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let mut point = self.point(chart, uv.x, uv.y);
                let index = mesh.vertices.len();
                let mut weld = index;
                if column % columns == 0 || row % rows == 0 {
                    // A cube's vertices lie on whole numbers at this scale, safe from rounding.
                    let place = (point.position * (4 * rows) as f32).round().as_ivec3();
                    (weld, point.position) =
                        *borders.entry(place).or_insert((index, point.position));
                }
                mesh.vertices.push(Vertex { point, uv, chart });
                mesh.welds.push(weld);
                if column < columns && row < rows {
                    let (above, below) = (index as u32, index as u32 + columns + 1);
                    // One triangle of each quad that touches a pole has no area.
                    if self != Self::Sphere || row > 0 {
                        mesh.indices.extend([above, below, above + 1]);
                    }
                    if self != Self::Sphere || row + 1 < rows {
                        mesh.indices.extend([above + 1, below, below + 1]);
                    }
                }
            }
        }
        mesh
    }
}

impl Mesh {
    /// Each vertex once moved along its normal, with the directions of the displaced surface.
    ///
    /// The surface stays closed whatever the displacement. Vertices at one place move as one, by
    /// their mean; near a cube's edge the direction leans so that both faces meet there; and near
    /// a pole, where a picture is squeezed into spikes, the relief fades.
    ///
    /// For each vertex, `amounts` has the displacement and `slopes` its derivatives by u and v.
    pub(crate) fn displaced_points(&self, amounts: &[f32], slopes: &[Vec2]) -> Vec<Point> {
        let means = self.means(amounts.iter().copied());
        // A sphere is smooth across its seam, and a cube's edges stay sharp.
        let shared = |index| if self.shape == Shape::Sphere { self.welds[index] } else { index };
        let mut normals = vec![Vec3::ZERO; self.vertices.len()];
        let mut tangents = Vec::with_capacity(self.vertices.len());
        for (index, &slopes) in slopes.iter().enumerate() {
            let (_, [across, down]) = self.moved(index, &means, slopes);
            normals[shared(index)] += down.cross(across).normalize_or_zero();
            tangents.push(across);
        }
        let point = |(index, Vertex { point, uv, .. }): (usize, &Vertex)| {
            // A pole's row has no length, and the slopes there have no one direction.
            let is_pole = self.shape.row_length(uv.y) == 0.0;
            let normal = normals[shared(index)].try_normalize().filter(|_| !is_pole);
            let normal = normal.unwrap_or(point.normal);
            let along = if is_pole { point.tangent } else { tangents[index] };
            let tangent = along.reject_from_normalized(normal).try_normalize();
            let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
            let position = self.moved(self.welds[index], &means, Vec2::ZERO).0;
            Point { position, normal, tangent, bitangent: tangent.cross(normal) }
        };
        self.vertices.iter().enumerate().map(point).collect()
    }

    /// The vertices of the triangle that holds a place in a chart, each with its weight there.
    pub(crate) fn corners(&self, chart: u32, uv: Vec2) -> [(usize, f32); 3] {
        let segments = UVec2::from(self.segments);
        let place = uv * segments.as_vec2();
        let quad = place.as_uvec2().min(segments - 1);
        let Vec2 { x, y } = place - quad.as_vec2();
        let above = ((chart * (segments.y + 1) + quad.y) * (segments.x + 1) + quad.x) as usize;
        let below = above + segments.x as usize + 1;
        if x + y <= 1.0 {
            [(above, 1.0 - x - y), (below, y), (above + 1, x)]
        } else {
            [(above + 1, 1.0 - y), (below, 1.0 - x), (below + 1, x + y - 1.0)]
        }
    }

    /// For each vertex, the mean amount of all that are at its place.
    fn means(&self, amounts: impl Iterator<Item = f32>) -> Vec<f32> {
        let mut sums = vec![(0.0, 0.0); self.vertices.len()];
        for (amount, &weld) in amounts.zip(&self.welds) {
            sums[weld] = (sums[weld].0 + amount, sums[weld].1 + 1.0);
        }
        self.welds.iter().map(|&weld| sums[weld].0 / sums[weld].1).collect()
    }

    /// Where a vertex goes, and the derivatives of that by u and v.
    fn moved(&self, index: usize, means: &[f32], mut slopes: Vec2) -> (Vec3, [Vec3; 2]) {
        let Vertex { point, uv, .. } = self.vertices[index];
        let mut amount = means[index];
        // The direction of movement, how fast it spreads along u and v, and the least amount, which
        // stops a closed shape from turning inside out.
        let (direction, spread, least) = match self.shape {
            Shape::Plane => (point.normal, Vec2::ZERO, f32::MIN),
            Shape::Sphere => {
                let (pole, away) = if uv.y < 0.5 { (0, 1.0) } else { (means.len() - 1, -1.0) };
                let (pinch, gap) = (self.shape.pinch(uv.y), means[pole] - amount);
                amount += gap * pinch.powi(2);
                slopes = slopes * (1.0 - pinch.powi(2))
                    - Vec2::Y * (away * 2.0 * pinch * gap / POLE_FADE);
                (point.normal, Vec2::splat(1.0 / SPHERE_RADIUS), -SPHERE_RADIUS)
            }
            Shape::Cube => {
                let lean = uv.map(|t| (t - t.clamp(EDGE_MARGIN, 1.0 - EDGE_MARGIN)) / EDGE_MARGIN);
                let sideways = point.tangent * lean.x + point.bitangent * lean.y;
                let spread = lean.map(|lean| if lean == 0.0 { 0.0 } else { 1.0 / EDGE_MARGIN });
                (point.normal + sideways, spread, -0.5)
            }
        };
        if amount < least {
            (amount, slopes) = (least, Vec2::ZERO);
        }
        let stretch = (1.0 + spread * amount) * Vec2::new(self.shape.row_length(uv.y), 1.0);
        let across = point.tangent * stretch.x + direction * slopes.x;
        let down = point.bitangent * stretch.y + direction * slopes.y;
        (point.position + direction * amount, [across, down])
    }
}

#[test]
fn displaced_meshes_are_watertight() {
    for shape in [Shape::Sphere, Shape::Cube] {
        for subdivisions in [0, 1, 2, 7, 30] {
            let mesh = shape.mesh(subdivisions);
            // These match at no edge.
            let amounts = mesh
                .vertices
                .iter()
                .map(|it| 0.075 * (it.uv.element_sum() + (it.chart % 3) as f32) - 0.1);
            let points = mesh.displaced_points(
                &amounts.collect::<Vec<_>>(),
                &vec![Vec2::ZERO; mesh.vertices.len()],
            );
            let bits = |index: u32| points[index as usize].position.to_array().map(f32::to_bits);
            let mut edges = HashMap::new();
            for &[a, b, c] in mesh.indices.as_chunks().0 {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((bits(from), bits(to))).or_insert(0) += 1;
                    *edges.entry((bits(to), bits(from))).or_insert(0) -= 1;
                }
            }
            assert!(edges.values().all(|&balance| balance == 0), "{shape:?} {subdivisions}");
        }
    }
}
