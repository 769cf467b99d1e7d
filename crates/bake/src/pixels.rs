//! Where in a graph's space a picture's pixels lie.

use matgraph::origin::Blocks;
use matgraph::program::{Geometry, Source};
use matgraph::{Axis, Grid};

use crate::{DeviceError, Evaluator};

/// A flat picture of a part of a solid's surface.
pub trait Chart: Sync {
    /// What lies at a place in the picture, where (0, 0) is its top left corner and (1, 1) its bottom
    /// right. A place may lie a little outside it.
    fn point(&self, place: [f64; 2]) -> SurfacePoint;
}

/// One place on a surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    /// Where the graph is sampled.
    pub position: [f64; 3],
    /// Where the surface is, which a 2D graph's `geometry` gives.
    pub in_space: [f32; 3],
    /// The directions in which the picture's x and y grow, and the outward one.
    pub frame: [[f32; 3]; 3],
}

impl SurfacePoint {
    /// A list for each of `sources`, which are a program's [parts of a point](matgraph::Program::point_sources).
    pub fn coordinates(sources: &[Source], points: impl Iterator<Item = Self>) -> Vec<Vec<f64>> {
        let mut coordinates = vec![Vec::with_capacity(points.size_hint().0); sources.len()];
        points.for_each(|point| {
            coordinates
                .iter_mut()
                .zip(sources)
                .for_each(|(all, &source)| all.push(point.part(source)))
        });
        coordinates
    }

    fn part(&self, source: Source) -> f64 {
        let (vector, axis) = match source {
            Source::Position(axis) => return self.position[usize::from(axis)],
            Source::Tangent(axis) => (self.frame[0], axis),
            Source::Bitangent(axis) => (self.frame[1], axis),
            Source::Geometry(Geometry::Normal, axis) => (self.frame[2], axis),
            Source::Geometry(Geometry::Position, axis) => (self.in_space, axis),
            Source::Geometry(Geometry::Color, _) => return 1.0,
            _ => unreachable!("a bake's parameters do not vary"),
        };
        vector[usize::from(axis)].into()
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    /// Their centres: positions in the graph, or with a `chart`, places in it. It has one slice.
    pub grid: Grid,
    /// The surface that they cover, if they do not lie in a plane of x and y. The program must then
    /// be compiled with [`Antialias::chart_options`](crate::Antialias::chart_options).
    pub chart: Option<&'a dyn Chart>,
}

impl From<Grid> for Pixels<'_> {
    fn from(grid: Grid) -> Self {
        Self { grid, chart: None }
    }
}

impl Pixels<'_> {
    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.grid.x.count, self.grid.y.count]
    }

    /// A rectangle of them from the pixel `first` on. It may reach outside them.
    pub fn part(self, first: [i64; 2], [width, height]: [usize; 2]) -> Self {
        let (x, y) = (self.grid.x.part(first[0], width), self.grid.y.part(first[1], height));
        Self { grid: Grid { x, y, ..self.grid }, ..self }
    }

    /// Samples `count` `places`, into a plane of `results` for each channel.
    ///
    /// A place is a pixel's column and row, and an offset from its centre in pixel widths. It gives
    /// the same bits in any [part](Self::part) that holds the pixel.
    pub fn sample(
        &self,
        evaluator: &mut dyn Evaluator,
        places: impl Iterator<Item = ([usize; 2], [f64; 2])>,
        count: usize,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let along = |axis: &Axis, pixel: usize, offset: f64| {
            axis.origin + ((axis.first + pixel as i64) as f64 + offset) * axis.step
        };
        let (Grid { x, y, z }, axes) = (self.grid, evaluator.program().domain().dimensions());
        let places = places
            .map(|([column, row], [right, down])| [along(&x, column, right), along(&y, row, down)]);
        if let Some(chart) = self.chart {
            let coordinates = SurfacePoint::coordinates(
                &evaluator.program().point_sources(),
                places.map(|place| chart.point(place)),
            );
            return evaluator.points_f64(
                &coordinates,
                Blocks::for_step(evaluator.uniforms().footprint[0].into()),
                results,
            );
        }
        let (blocks, depth) = (self.grid.blocks(axes), (axes == 3).then(|| z.exact_position(0)));
        let ends = [x, y]
            .into_iter()
            .flat_map(|axis| [along(&axis, 0, -1.0), along(&axis, axis.count, 0.0)]);
        match ends.chain(depth).all(|end| end.abs() < blocks.reach()) {
            true => evaluator.points(&planar(places, depth, count, |part| part as f32), results),
            false => {
                evaluator.far_points(&planar(places, depth, count, |part| part), blocks, results)
            }
        }
    }
}

/// A list for each axis.
fn planar<T: Copy>(
    places: impl Iterator<Item = [f64; 2]>,
    depth: Option<f64>,
    count: usize,
    convert: impl Fn(f64) -> T,
) -> Vec<Vec<T>> {
    let (mut xs, mut ys) = (Vec::with_capacity(count), Vec::with_capacity(count));
    places.for_each(|[x, y]| {
        xs.push(convert(x));
        ys.push(convert(y));
    });
    [xs, ys].into_iter().chain(depth.map(|z| vec![convert(z); count])).collect()
}
