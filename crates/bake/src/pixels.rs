//! Where in a graph's space a picture's pixels lie.

use matgraph::{Axis, Grid};

/// A flat picture of a part of a solid's surface.
pub trait Chart: Sync {
    /// The position, tangent and bitangent at a place in the picture, where (0, 0) is its top left
    /// corner and (1, 1) its bottom right. A place may lie a little outside it.
    fn point(&self, place: [f32; 2]) -> [[f32; 3]; 3];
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

    /// What [`Evaluator::points`](crate::Evaluator::points) takes to sample `count` `places`, for a program
    /// with `parts` numbers in a point.
    ///
    /// A place is a pixel's column and row, and an offset from its centre in pixel widths. It gives
    /// the same bits in any [part](Self::part) that holds the pixel.
    pub fn coordinates(
        &self,
        parts: usize,
        places: impl Iterator<Item = ([usize; 2], [f64; 2])>,
        count: usize,
    ) -> Vec<Vec<f32>> {
        let along = |axis: &Axis, pixel: usize, offset: f64| {
            (axis.origin + ((axis.first + pixel as i64) as f64 + offset) * axis.step) as f32
        };
        let Grid { x, y, z } = self.grid;
        let (mut xs, mut ys) = (Vec::with_capacity(count), Vec::with_capacity(count));
        places.for_each(|([column, row], [right, down])| {
            xs.push(along(&x, column, right));
            ys.push(along(&y, row, down));
        });
        let Some(chart) = self.chart else {
            let zs = (parts > 2).then(|| vec![z.position(0); xs.len()]);
            return [xs, ys].into_iter().chain(zs).collect();
        };
        let mut coordinates = vec![vec![0.0; xs.len()]; parts];
        for (index, place) in xs.into_iter().zip(ys).enumerate() {
            let point = chart.point(place.into());
            let parts = coordinates.iter_mut().zip(point.as_flattened());
            parts.for_each(|(all, &part)| all[index] = part);
        }
        coordinates
    }
}
