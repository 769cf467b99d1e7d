//! A triangle mesh that stays closed however it is displaced. Nothing here knows of the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec2, Vec3};

/// Vertices in the same cell of a grid this fine, or in a cell beside it, are one place.
const WELD_CELLS: f32 = 65_536.0;

/// `surface.wgsl` has the same fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub(super) position: Vec3,
    /// How it moves for a displacement of 1.
    pub(super) direction: Vec3,
    pub(super) normal: Vec3,
    /// The direction in which u grows.
    pub(super) tangent: Vec3,
    /// v grows along tangent × normal × this, which is −1 where the picture is mirrored.
    pub(super) handedness: f32,
    pub(super) uv: Vec2,
    /// Linear.
    pub(super) color: [u8; 4],
}

impl Vertex {
    pub(super) fn new(position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2) -> Self {
        Self { position, direction: normal, normal, tangent, handedness: 1.0, uv, color: [255; 4] }
    }

    fn midpoint(self, other: Self) -> Self {
        Self {
            position: self.position.midpoint(other.position),
            direction: self.direction.midpoint(other.direction),
            normal: self.normal.midpoint(other.normal),
            tangent: self.tangent.midpoint(other.tangent),
            handedness: self.handedness,
            uv: self.uv.midpoint(other.uv),
            color: std::array::from_fn(|part| self.color[part].midpoint(other.color[part])),
        }
    }
}

/// A mesh as a file gives it. A list of attributes is empty, or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// In any unit, with y up.
    pub positions: Vec<Vec3>,
    /// Without them, it is shaded smooth.
    pub normals: Vec<Vec3>,
    /// With v down. Without them, each triangle is mapped along its nearest axis.
    pub uvs: Vec<Vec2>,
    /// Linear.
    pub colors: Vec<[f32; 4]>,
    /// Anticlockwise from outside.
    pub indices: Vec<[u32; 3]>,
}

/// A mesh that is ready to draw.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<[u32; 3]>,
    /// For each vertex, the first at the same place, whose displacement it shares.
    pub(super) leaders: Vec<u32>,
    /// The length of a unit of UV, on average.
    pub(super) tile: f32,
    /// The furthest that a vertex may sink, which stops a closed shape from turning inside out.
    pub(super) depth: f32,
    /// The leaders by their cell, while it is being built.
    places: HashMap<IVec3, u32>,
}

impl Model {
    /// Scales the parts, together, to a longest side of 1 about the origin. It gives `None` if they have
    /// no triangle with an area, or one that names a missing vertex.
    pub fn new(parts: &[Triangles]) -> Option<Self> {
        let places = parts.iter().flat_map(|part| &part.positions).filter(|at| at.is_finite());
        let (low, high) =
            places.fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let fitted = |at: Vec3| (at - low.midpoint(high)) / (high - low).max_element();
        let (mut model, mut areas, mut outwards) = (Self::empty(0.25), Vec2::ZERO, Vec::new());
        for part in parts {
            // A vertex is split where the picture is mirrored, or mapped along another axis.
            let mut known = HashMap::new();
            for &corners in &part.indices {
                let [Some(&a), Some(&b), Some(&c)] =
                    corners.map(|index| part.positions.get(index as usize))
                else {
                    return None;
                };
                let places @ [a, b, c] = [a, b, c].map(fitted);
                let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                let axis = if part.uvs.is_empty() { normal.abs().max_position() } else { 0 };
                let projected = |at: Vec3| {
                    0.5 + [Vec2::new(at.z, -at.y), Vec2::new(at.x, at.z), Vec2::new(at.x, -at.y)]
                        [axis]
                };
                let uvs = [0, 1, 2].map(|at| {
                    part.uvs.get(corners[at] as usize).copied().unwrap_or(projected(places[at]))
                });
                let (first, second) = (uvs[1] - uvs[0], uvs[2] - uvs[0]);
                // With v down, an anticlockwise triangle has a negative area unless it is mirrored.
                let turn = first.perp_dot(second);
                let tangent =
                    (((b - a) * second.y - (c - a) * first.y) * turn.signum()).normalize_or_zero();
                areas += Vec2::new((b - a).cross(c - a).length(), turn.abs());
                let indices = [0, 1, 2].map(|at| {
                    let index =
                        *known.entry((corners[at], axis, turn > 0.0)).or_insert_with(|| {
                            let own = part
                                .normals
                                .get(corners[at] as usize)
                                .map_or(Vec3::ZERO, |it| it.normalize_or_zero());
                            let color = part
                                .colors
                                .get(corners[at] as usize)
                                .unwrap_or(&[1.0; 4])
                                .map(|it| (it * 255.0 + 0.5) as u8);
                            outwards.push(Vec3::ZERO);
                            model.add(
                                Vertex {
                                    handedness: -turn.signum(),
                                    color,
                                    ..Vertex::new(places[at], own, Vec3::ZERO, uvs[at])
                                },
                                true,
                            )
                        });
                    let angle = (places[(at + 1) % 3] - places[at])
                        .angle_between(places[(at + 2) % 3] - places[at]);
                    model.vertices[index as usize].tangent += tangent * angle;
                    outwards[model.leaders[index as usize] as usize] += normal * angle;
                    index
                });
                model.indices.push(indices);
            }
        }
        for (vertex, &leader) in model.vertices.iter_mut().zip(&model.leaders) {
            vertex.direction = outwards[leader as usize].normalize_or(Vec3::Y);
            vertex.normal = vertex.normal.normalize_or(vertex.direction);
            vertex.tangent = vertex.tangent.normalize_or(vertex.normal.any_orthonormal_vector());
        }
        model.tile =
            Some((areas.x / areas.y).sqrt()).filter(|tile| tile.is_normal()).unwrap_or(1.0);
        (!model.indices.is_empty()).then_some(model)
    }

    pub(super) fn empty(depth: f32) -> Self {
        let (vertices, indices, leaders, places) = <_>::default();
        Self { vertices, indices, leaders, tile: 1.0, depth, places }
    }

    /// Adds a grid of quads, given the vertex at each place in the unit square.
    pub(super) fn add_patch(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> Vertex) {
        for (row, column) in
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
        {
            let own = vertex(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32));
            let above = self.add(own, column % columns == 0 || row % rows == 0);
            if column < columns && row < rows {
                let below = above + columns + 1;
                // Each diagonal points to the middle, or the corners of a disc would be slivers.
                let quad = match (2 * column < columns) == (2 * row < rows) {
                    true => [[above, below, below + 1], [above, below + 1, above + 1]],
                    false => [[above, below, above + 1], [above + 1, below, below + 1]],
                };
                self.indices.extend(
                    quad.map(|[a, b, c]| if own.handedness > 0.0 { [a, b, c] } else { [a, c, b] }),
                );
            }
        }
    }

    /// Only a vertex that `may_meet` another is looked for among the others.
    fn add(&mut self, mut vertex: Vertex, may_meet: bool) -> u32 {
        let (index, mut leader) = (self.vertices.len() as u32, None);
        if may_meet {
            let cell = vertex.position * WELD_CELLS;
            let mut near = (0..8).map(|at| {
                (cell - 0.5).floor().as_ivec3() + IVec3::new(at & 1, at >> 1 & 1, at >> 2)
            });
            leader = near.find_map(|cell| self.places.get(&cell).copied());
            self.places.extend(leader.is_none().then(|| (cell.floor().as_ivec3(), index)));
        }
        if let Some(&Vertex { position, direction, .. }) =
            leader.map(|at| &self.vertices[at as usize])
        {
            (vertex.position, vertex.direction) = (position, direction);
        }
        self.vertices.push(vertex);
        self.leaders.push(leader.unwrap_or(index));
        index
    }

    /// Cuts each triangle into four, for as long as that leaves no more than `most`.
    pub(super) fn subdivided(model: &Arc<Self>, most: usize) -> Arc<Self> {
        let mut model = model.clone();
        while 4 * model.indices.len() <= most {
            let (finer, mut middles, mut leaders) =
                (Arc::make_mut(&mut model), HashMap::new(), HashMap::new());
            for [a, b, c] in std::mem::take(&mut finer.indices) {
                let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| {
                    *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
                        let (index, ends) = (
                            finer.vertices.len() as u32,
                            [from, to].map(|end| finer.leaders[end as usize]),
                        );
                        finer.vertices.push(
                            finer.vertices[from as usize].midpoint(finer.vertices[to as usize]),
                        );
                        finer.leaders.push(
                            *leaders
                                .entry((ends[0].min(ends[1]), ends[0].max(ends[1])))
                                .or_insert(index),
                        );
                        index
                    })
                });
                finer.indices.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
            }
        }
        model
    }

    /// About the length of an edge, in units of UV.
    pub(super) fn spacing(&self) -> f32 {
        let some = self.indices.iter().step_by(self.indices.len() / 64 + 1);
        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| self.vertices[index as usize].position);
            (b - a).cross(c - a).length()
        };
        (some.clone().map(area).sum::<f32>() / some.len() as f32).sqrt() / self.tile
    }
}
