//! Where in a graph's space each texel of a shape lies.

use std::ops::ControlFlow;

use glam::{UVec2, Vec2, Vec3};
use matgraph::{Domain, Grid, Uniforms};
use matgraph_bake::{Baker, Chart, Picture, Pixels, filter};
use matgraph_gpu::render::{Layout, Shape, Vertex};

use crate::{Antialias, Error, Evaluator, Workload, limits};

/// The rows evaluated at once.
const BAND_ROWS: usize = 128;

/// Each chart's place in a `plane` graph: the cube unfolded, so that its faces join where they can.
const UNFOLDED: [[i64; 2]; 6] = [[0, 0], [1, 0], [2, 0], [-1, 0], [0, -1], [0, 1]];

/// The pictures that cover a shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Charts {
    pub(crate) layout: Layout,
    /// The texels across and down one picture.
    pub(crate) size: [usize; 2],
    /// The shape whose points are sampled, where a grid will not do.
    solid: Option<Shape>,
    /// The texels in a unit of length.
    resolution: usize,
}

impl Charts {
    pub(crate) fn new(domain: Domain, shape: Shape, resolution: usize) -> Result<Self, Error> {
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
    pub(crate) fn is_solid(&self) -> bool {
        self.solid.is_some()
    }

    pub(crate) fn workload(&self, antialias: Antialias) -> Workload {
        let pictures = self.layout.pictures() as usize * antialias.samples();
        match self.solid {
            Some(_) => Workload::Points(self.size[0] * self.size[1] * pictures),
            None => Workload::Grids(self.grid(0), pictures),
        }
    }

    /// Every texel of each of the program's channels.
    pub(crate) fn evaluate(
        &self,
        evaluator: &mut dyn Evaluator,
        antialias: Antialias,
        uniforms: &Uniforms,
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<Vec<f32>>, Error> {
        let footprint = [1.0 / self.resolution as f32; 3];
        let frames = [Uniforms { footprint, ..uniforms.clone() }];
        let mut channels = vec![Vec::new(); filter::planes(evaluator.program())];
        let (pictures, mut bands) = (self.layout.pictures(), Vec::new());
        for chart in 0..pictures {
            let solid = self.solid.map(|shape| Solid(shape, chart));
            let pixels = match &solid {
                Some(solid) => {
                    Pixels { grid: Grid::image(self.size[0], self.size[1]), chart: Some(solid) }
                }
                None => self.grid(chart).into(),
            };
            let picture =
                Picture { band_rows: BAND_ROWS, ..Picture::new(pixels, antialias, &frames) };
            let mut baker = Baker::new(picture, evaluator.program());
            loop {
                Error::go_on(progress(
                    (f64::from(chart) + baker.progress()) / f64::from(pictures),
                ))?;
                if !baker.step(evaluator, &mut bands)? {
                    break;
                }
                for (index, channel) in channels.iter_mut().enumerate() {
                    bands[0].plane(index).for_each(|plane| channel.extend_from_slice(plane));
                }
            }
        }
        Ok(channels)
    }

    fn grid(&self, chart: u32) -> Grid {
        let [x, y] = UNFOLDED[chart as usize].map(|place| place * self.resolution as i64);
        let unit = Grid::image(self.resolution, self.resolution);
        Grid { x: unit.x.part(x, self.size[0]), y: unit.y.part(y, self.size[1]), ..unit }
    }

    /// What a program is given at each of these places on `shape`, with a list for each part: x, y
    /// and z, then on a solid the tangent and bitangent.
    pub(crate) fn coordinates(
        &self,
        shape: Shape,
        places: impl ExactSizeIterator<Item = Vertex>,
    ) -> Vec<Vec<f32>> {
        let mut coordinates = vec![vec![0.0; places.len()]; if self.is_solid() { 9 } else { 3 }];
        for (index, Vertex { point, uv, chart }) in places.enumerate() {
            let position = match self.layout {
                _ if self.is_solid() => point.position,
                Layout::Tile => (uv * tiles(shape)).extend(0.0),
                Layout::Charts(_) => {
                    let corner = Vec2::from(UNFOLDED[chart as usize].map(|place| place as f32));
                    (corner + uv * tiles(shape)).extend(0.0)
                }
            };
            let parts = [position, point.tangent, point.bitangent].map(|each| each.to_array());
            let parts = coordinates.iter_mut().zip(parts.as_flattened());
            parts.for_each(|(all, &part)| all[index] = part);
        }
        coordinates
    }

    /// The derivatives by u and v, at a place on `shape`, of a value with this gradient.
    pub(crate) fn slopes(&self, shape: Shape, place: &Vertex, gradient: Vec3) -> Vec2 {
        if !self.is_solid() {
            return gradient.truncate() * tiles(shape);
        }
        let across = place.point.tangent * shape.row_length(place.uv.y);
        Vec2::new(gradient.dot(across), gradient.dot(place.point.bitangent))
    }
}

/// One chart of a solid shape.
struct Solid(Shape, u32);

impl Chart for Solid {
    fn point(&self, [u, v]: [f32; 2]) -> [[f32; 3]; 3] {
        let point = self.0.point(self.1, u, v);
        [point.position, point.tangent, point.bitangent].map(Vec3::into)
    }
}

fn tiles(shape: Shape) -> Vec2 {
    UVec2::from(shape.tiles()).as_vec2()
}
