//! A bake's pixels against plain means over their areas, taken from a finer grid.

use matgraph::{Axis, Graph, Grid, Options, Program, Sampler, Uniforms};
use matgraph_bake::{Antialias, Baker, Cpu, Evaluator, Picture, Threads};

/// An image in memory: for each channel, its pixels.
pub type Planes = Vec<Vec<f32>>;

/// Bakes some parts of `whole`, and gives their pixels one part after another.
pub fn bake(
    evaluator: &mut dyn Evaluator,
    antialias: Antialias,
    whole: &Grid,
    parts: &[Grid],
) -> Planes {
    let frames = [Uniforms::defaults(evaluator.program())];
    let (mut planes, mut bands) =
        (vec![Vec::new(); evaluator.program().channels().len()], Vec::new());
    for &part in parts {
        let picture = Picture { whole: *whole, ..Picture::new(part.into(), antialias, &frames) };
        let mut baker = Baker::new(picture, evaluator.program());
        while baker.step(evaluator, &mut bands).unwrap() {
            for (channel, plane) in planes.iter_mut().enumerate() {
                bands[0].plane(channel).for_each(|rows| plane.extend_from_slice(rows));
            }
        }
    }
    planes
}

/// The CPU's evaluator for a bake of all outputs.
pub fn cpu(graph: &Graph, antialias: Antialias) -> Cpu {
    Cpu::new(graph.sampler(&antialias.options(&[])).unwrap(), Threads::Pool)
}

/// Exact samples of a graph that has no alpha.
pub struct Reference(Sampler);

/// What evenly spaced samples find in each pixel.
#[derive(Default)]
pub struct Areas {
    /// Their means. A normal's is brought to unit length.
    pub means: Planes,
    /// Their least values.
    pub least: Planes,
    /// Their greatest values.
    pub greatest: Planes,
}

impl Reference {
    /// Compiles every output.
    pub fn new(graph: &Graph) -> Self {
        Self(graph.sampler(&Options { unit_normal: true, ..Options::default() }).unwrap())
    }

    /// The outputs and their channels.
    pub fn program(&self) -> &Program {
        self.0.program()
    }

    /// From `side` × `side` samples in each pixel of `parts`.
    pub fn areas(&self, parts: &[Grid], side: usize) -> Areas {
        let empty = vec![Vec::new(); self.program().channels().len()];
        let mut areas = Areas { means: empty.clone(), least: empty.clone(), greatest: empty };
        let finer = |axis: Axis| {
            let (edge, step) =
                (axis.origin + (axis.first as f64 - 0.5) * axis.step, axis.step / side as f64);
            Axis { origin: edge + 0.5 * step, step, first: 0, count: axis.count * side }
        };
        let mut samples = Vec::new();
        for (part, row) in
            parts.iter().flat_map(|part| (0..part.y.count).map(move |row| (part, row)))
        {
            let grid = Grid { x: finer(part.x), y: finer(part.y.part(row as i64, 1)), z: part.z };
            samples.resize(grid.samples() * areas.means.len(), 0.0);
            self.0.grid_parallel(&grid, &mut samples);
            for (channel, plane) in samples.chunks(grid.samples()).enumerate() {
                let mut columns = vec![(0.0, f32::MAX, f32::MIN); grid.x.count];
                for line in plane.chunks(grid.x.count) {
                    for (column, &value) in columns.iter_mut().zip(line) {
                        *column =
                            (column.0 + f64::from(value), column.1.min(value), column.2.max(value));
                    }
                }
                for pixel in columns.chunks(side) {
                    let sum: f64 = pixel.iter().map(|column| column.0).sum();
                    areas.means[channel].push((sum / (side * side) as f64) as f32);
                    areas.least[channel].push(pixel.iter().map(|it| it.1).fold(f32::MAX, f32::min));
                    areas.greatest[channel]
                        .push(pixel.iter().map(|it| it.2).fold(f32::MIN, f32::max));
                }
            }
        }
        if let Some(normal) = self.program().output("normal") {
            let planes = &mut areas.means[normal.channels.clone()];
            for pixel in 0..planes[0].len() {
                let length = planes.iter().map(|plane| plane[pixel].powi(2)).sum::<f32>().sqrt();
                planes.iter_mut().for_each(|plane| plane[pixel] /= length);
            }
        }
        areas
    }
}

/// The root of the mean squared difference between two lists of planes.
pub fn rms(a: &[Vec<f32>], b: &[Vec<f32>]) -> f64 {
    let squares = a
        .iter()
        .flatten()
        .zip(b.iter().flatten())
        .map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2));
    (squares.sum::<f64>() / (a.len() * a[0].len()) as f64).sqrt()
}

/// The mean of a plane.
pub fn mean(plane: &[f32]) -> f64 {
    plane.iter().copied().map(f64::from).sum::<f64>() / plane.len() as f64
}

/// About `pixels` of an image, in pieces of rows from all over it; or all of it if it is smaller.
pub fn pieces(whole: &Grid, pixels: usize) -> Vec<Grid> {
    if whole.samples() <= pixels {
        return vec![*whole];
    }
    let (mut random, width) = (fastrand::Rng::with_seed(1), whole.x.count.min(64));
    let piece = |_| Grid {
        x: whole.x.part(random.usize(..=whole.x.count - width) as i64, width),
        y: whole.y.part(random.usize(..whole.y.count) as i64, 1),
        ..*whole
    };
    (0..pixels / width).map(piece).collect()
}

/// The pixels of `parts` out of the planes of `whole`.
pub fn cut(planes: &Planes, whole: &Grid, parts: &[Grid]) -> Planes {
    let places = parts.iter().flat_map(|part| {
        let starts = (0..part.y.count)
            .map(|row| (part.y.first as usize + row) * whole.x.count + part.x.first as usize);
        starts.flat_map(|start| start..start + part.x.count)
    });
    planes.iter().map(|plane| places.clone().map(|at| plane[at]).collect()).collect()
}
