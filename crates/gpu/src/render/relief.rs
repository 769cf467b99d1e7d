//! The displacement map. It stays on the CPU, where vertices that meet can be moved as one.

use glam::{UVec2, Vec2, Vec3};

use super::resources::finite;
use super::{Layout, Shape, Vertex};

/// A copy of the displacement map.
pub(super) struct Relief {
    size: UVec2,
    layout: Layout,
    values: Vec<f32>,
}

impl Relief {
    pub(super) fn new(size: [u32; 2], layout: Layout, values: &[f32]) -> Self {
        Self { size: size.into(), layout, values: values.iter().copied().map(finite).collect() }
    }

    fn texel(&self, picture: u32, x: i32, y: i32) -> f32 {
        let inside = |index: i32, count: u32, wraps: bool| match index {
            _ if (0..count as i32).contains(&index) => index as usize,
            _ if wraps => index.rem_euclid(count as i32) as usize,
            _ => index.clamp(0, count as i32 - 1) as usize,
        };
        let [across, down] = self.layout.wraps();
        let row = (picture * self.size.y) as usize + inside(y, self.size.y, down);
        self.values[row * self.size.x as usize + inside(x, self.size.x, across)]
    }

    /// The displacement of a vertex of `shape.mesh(subdivisions)`. A tent filter as wide as the
    /// mesh's spacing keeps finer detail from turning into jagged edges.
    pub(super) fn sample(&self, shape: Shape, subdivisions: u32, vertex: &Vertex) -> f32 {
        let (picture, texels) = match self.layout {
            Layout::Tile => (0, (self.size * UVec2::from(shape.tiles())).as_vec2()),
            Layout::Charts(_) => (vertex.chart, self.size.as_vec2()),
        };
        let centre = vertex.uv * texels - 0.5;
        let radius = (texels / UVec2::from(shape.segments(subdivisions)).as_vec2()).max(Vec2::ONE);
        let (first, last) = ((centre - radius).ceil().as_ivec2(), (centre + radius).as_ivec2());
        let (mut sum, mut total) = (0.0, 0.0);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let tent = radius - (Vec2::new(x as f32, y as f32) - centre).abs();
                sum += tent.element_product() * self.texel(picture, x, y);
                total += tent.element_product();
            }
        }
        sum / total
    }

    /// A normal map by central differences, for a material that brings none.
    pub(super) fn normals(&self) -> [Vec<f32>; 3] {
        let mut channels = [(); 3].map(|()| Vec::with_capacity(self.values.len()));
        let size = self.size.as_vec2();
        for row in 0..self.size.y * self.layout.pictures() {
            let (picture, y) = (row / self.size.y, (row % self.size.y) as i32);
            let row_length = match self.layout {
                Layout::Charts(shape) => shape.row_length((y as f32 + 0.5) / size.y),
                Layout::Tile => 1.0,
            };
            let at = |x, y| self.texel(picture, x, y);
            for x in 0..self.size.x as i32 {
                let across = (at(x + 1, y) - at(x - 1, y)) * size.x / (2.0 * row_length);
                let down = (at(x, y + 1) - at(x, y - 1)) * size.y / 2.0;
                let normal = Vec3::new(-across, down, 1.0).normalize().to_array();
                channels.iter_mut().zip(normal).for_each(|(channel, part)| channel.push(part));
            }
        }
        channels
    }
}
