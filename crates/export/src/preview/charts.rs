//! Where in a graph's space each texel of a shape lies.

use matgraph::{Axis, Domain, Grid, Uniforms};
use matgraph_gpu::render::{Layout, Shape};

use crate::{Error, Evaluator, Workload, limits};

/// The rows evaluated at once.
const BAND_ROWS: usize = 128;

/// Each chart's place in a `plane` graph: the cube unfolded, so that its faces join where they can.
const UNFOLDED: [[i64; 2]; 6] = [[0, 0], [1, 0], [2, 0], [-1, 0], [0, -1], [0, 1]];

/// The pictures that cover a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charts {
    pub(super) layout: Layout,
    /// The texels across and down one picture.
    pub(super) size: [usize; 2],
    /// The shape whose points are sampled, where a grid will not do.
    solid: Option<Shape>,
    /// The texels in a unit of length.
    resolution: usize,
}

impl Charts {
    pub(super) fn new(domain: Domain, shape: Shape, resolution: usize) -> Result<Self, Error> {
        let (layout, tiles) = match domain {
            Domain::Tile => (Layout::Tile, [1, 1]),
            Domain::Plane | Domain::Volume => (Layout::Charts(shape), shape.tiles()),
        };
        let limit = (limits::TEXELS / (layout.pictures() * tiles[0] * tiles[1]) as usize).isqrt();
        Error::check_range("the texture size", resolution, limit)?;
        let solid = (domain == Domain::Volume && shape != Shape::Plane).then_some(shape);
        Ok(Self { layout, size: tiles.map(|tiles| tiles as usize * resolution), solid, resolution })
    }

    /// Whether the program must be compiled for a surface.
    pub(super) fn is_solid(&self) -> bool {
        self.solid.is_some()
    }

    pub(super) fn workload(&self) -> Workload {
        let pictures = self.layout.pictures() as usize;
        match self.solid {
            Some(_) => Workload::Points(self.size[0] * self.size[1] * pictures),
            None => Workload::Grids(self.grid(0, 0, self.size[1]), pictures),
        }
    }

    /// Every texel of each of the program's channels.
    pub(super) fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        uniforms: &Uniforms,
    ) -> Result<Vec<Vec<f32>>, Error> {
        let footprint = [1.0 / self.resolution as f32; 3];
        evaluator.set_uniforms(Uniforms { footprint, ..uniforms.clone() });
        let mut channels = vec![Vec::new(); evaluator.program().channels().len()];
        let ([width, height], mut results) = (self.size, Vec::new());
        for chart in 0..self.layout.pictures() {
            for top in (0..height).step_by(BAND_ROWS) {
                let rows = BAND_ROWS.min(height - top);
                results.resize(width * rows * channels.len(), 0.0);
                match self.solid {
                    Some(shape) => {
                        evaluator.points(&self.points(shape, chart, top, rows), &mut results)?
                    }
                    None => evaluator.grid(&self.grid(chart, top, rows), &mut results)?,
                }
                let planes = channels.iter_mut().zip(results.chunks(width * rows));
                planes.for_each(|(channel, plane)| channel.extend_from_slice(plane));
            }
        }
        Ok(channels)
    }

    fn grid(&self, chart: u32, top: usize, rows: usize) -> Grid {
        let [x, y] = UNFOLDED[chart as usize].map(|place| place * self.resolution as i64);
        let unit = Grid::image(self.resolution, self.resolution);
        Grid { x: unit.x.part(x, self.size[0]), y: unit.y.part(y + top as i64, rows), ..unit }
    }

    /// The parts of each texel's position, tangent and bitangent.
    fn points(&self, shape: Shape, chart: u32, top: usize, rows: usize) -> Vec<Vec<f32>> {
        let [across, down] = self.size.map(Axis::pixels);
        let mut coordinates = vec![vec![0.0; across.count * rows]; 9];
        for texel in 0..across.count * rows {
            let (u, v) =
                (across.position(texel % across.count), down.position(top + texel / across.count));
            let point = shape.point(chart, u, v);
            let parts =
                [point.position, point.tangent, point.bitangent].map(|each| each.to_array());
            coordinates
                .iter_mut()
                .zip(parts.as_flattened())
                .for_each(|(all, &part)| all[texel] = part);
        }
        coordinates
    }
}
