//! Where in a graph's space each texel of a shape lies.

use std::ops::ControlFlow;

use glam::{DVec2, UVec2, Vec2, Vec3};
use matgraph::{Domain, Graph, Grid, Uniforms};
use matgraph_bake::{Baker, Chart, Picture, Pixels, SurfacePoint, filter};

use super::{Layout, Shape, Vertex};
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
    surface: Option<Shape>,
    /// Whether the graph is sampled at those points, rather than by their UVs.
    is_solid: bool,
    /// The texels in a unit of length.
    resolution: usize,
}

impl Charts {
    pub(crate) fn new(graph: &Graph, shape: Shape, resolution: usize) -> Result<Self, Error> {
        let reads_geometry = graph.reads_geometry();
        let (layout, tiles) = match graph.domain == Domain::Tile && !reads_geometry {
            true => (Layout::Tile, [1, 1]),
            false => (Layout::Charts(shape), shape.tiles()),
        };
        let limit = (limits::TEXELS / (layout.pictures() * tiles[0] * tiles[1]) as usize).isqrt();
        Error::check_range("the texture size", resolution, limit)?;
        let is_solid = graph.domain.dimensions() == 3 && (shape != Shape::Plane || reads_geometry);
        let surface = (is_solid || reads_geometry).then_some(shape);
        Ok(Self {
            layout,
            size: tiles.map(|tiles| tiles as usize * resolution),
            surface,
            is_solid,
            resolution,
        })
    }

    /// Whether the program must be compiled for a surface.
    pub(crate) fn is_on_surface(&self) -> bool {
        self.surface.is_some()
    }

    pub(crate) fn workload(&self, antialias: Antialias) -> Workload {
        let pictures = self.layout.pictures() as usize * antialias.samples();
        match self.surface {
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
            let solid = self.surface.map(|shape| OnShape(self, shape, chart));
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

    /// What a program is given at a place on `shape`.
    pub(crate) fn point(&self, shape: Shape, Vertex { point, uv, chart }: Vertex) -> SurfacePoint {
        let corner = if self.layout == Layout::Tile { [0; 2] } else { UNFOLDED[chart as usize] };
        let flat = DVec2::from(corner.map(|place| place as f64)) + (uv * tiles(shape)).as_dvec2();
        let usual = if self.is_solid { point.position.as_dvec3() } else { flat.extend(0.0) };
        SurfacePoint {
            position: usual.into(),
            in_space: point.position.into(),
            frame: [point.tangent, point.bitangent, point.normal].map(Vec3::into),
        }
    }

    /// The derivatives by u and v, at a place on `shape`, of a value with this gradient.
    pub(crate) fn slopes(&self, shape: Shape, place: &Vertex, gradient: Vec3) -> Vec2 {
        if !self.is_solid {
            return gradient.truncate() * tiles(shape);
        }
        let across = place.point.tangent * shape.row_length(place.uv.y);
        Vec2::new(gradient.dot(across), gradient.dot(place.point.bitangent))
    }
}

/// One chart of a shape.
struct OnShape<'a>(&'a Charts, Shape, u32);

impl Chart for OnShape<'_> {
    fn point(&self, place: [f64; 2]) -> SurfacePoint {
        let (&Self(charts, shape, chart), uv) = (self, DVec2::from(place).as_vec2());
        charts.point(shape, Vertex { point: shape.point(chart, uv.x, uv.y), uv, chart })
    }
}

fn tiles(shape: Shape) -> Vec2 {
    UVec2::from(shape.tiles()).as_vec2()
}
