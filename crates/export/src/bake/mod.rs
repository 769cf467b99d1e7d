//! Bakes a graph's outputs to image files.

mod options;
mod stream;

use std::ops::ControlFlow;
use std::path::Path;

use matgraph::{Graph, Grid, Interval, Program, Settings, Uniforms};
pub use options::{Antialias, BakeOptions, Frames, Region, Sheet, Timing};

use crate::encode::Map;
use crate::names::file_name;
use crate::{Devices, Error, Workload, limits, refuse_collisions};
use stream::Stream;

/// A bake that has been compiled and checked, and is ready to be written.
#[derive(Debug)]
pub struct Bake {
    name: String,
    program: Program,
    maps: Vec<Map>,
    /// The pixels of one frame.
    grid: Grid,
    /// The samples along a pixel's side.
    supersampling: usize,
    frames: Vec<Uniforms>,
    /// The frames across and down one image.
    cells: [usize; 2],
    is_sequence: bool,
}

impl Bake {
    /// Does all that can be refused, and writes nothing. The files' names will start with `name`.
    pub fn new(graph: &Graph, name: &str, options: &BakeOptions) -> Result<Self, Error> {
        // Only what is written is limited: a region may be a chunk of a far larger image.
        Error::check_size(options.size, usize::MAX)?;
        let grid = options.grid();
        let (count, sheet) =
            options.frames.map_or((1, None), |frames| (frames.count, frames.sheet));
        let delays = options.frames.map_or(Ok(vec![0.0]), |all| all.delays(graph.loop_seconds))?;
        let cells = sheet.unwrap_or_default().cells(
            if sheet.is_some() { count } else { 1 },
            [grid.x.count, grid.y.count],
            limits::IMAGE_SIDE,
        )?;
        let supersampling = options.antialias.side()?;

        let program = graph.compile(&options.antialias.options(&options.outputs))?;
        Error::check_range("the number of outputs", program.outputs().len(), limits::OUTPUTS)?;
        let settings = &options.settings;
        let frame =
            |delay| program.uniforms(&Settings { time: settings.time + delay, ..settings.clone() });
        let frames: Vec<_> = delays.into_iter().map(frame).collect::<Result<_, _>>()?;

        // Bounds that hold anywhere and at any time give all chunks and frames one format.
        let bounds = program.bounds(&frames[0], [Interval::ALL; 3]);
        let map = |output| Map::new(output, &bounds, options.format, options.depth);
        let maps = program.outputs().iter().map(map).collect();
        let is_sequence = options.frames.is_some() && sheet.is_none();
        let name = name.to_owned();
        let bake = Self { name, program, maps, grid, supersampling, frames, cells, is_sequence };
        refuse_collisions([&bake])?;
        Ok(bake)
    }

    /// What the files' names start with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The output and the name of each file, in the order they are written.
    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        (0..self.images().len()).flat_map(move |image| {
            self.maps.iter().map(move |map| (map.output.as_str(), self.file_name(map, image)))
        })
    }

    /// Writes the files into `folder`, making it if need be.
    ///
    /// `progress` is told the part done, up to 1, and may cancel. The maps of an image get their
    /// names together, once all are whole; after an error nothing else is left behind.
    pub fn write(
        &self,
        folder: &Path,
        devices: &Devices,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let workload = Workload::Grids(self.grid, self.frames.len() * self.supersampling.pow(2));
        devices.run(&self.program, workload, |evaluator| {
            let mut stream = Stream::new(self, evaluator);
            let count = self.images().len() as f64;
            self.images().enumerate().try_for_each(|(image, frames)| {
                let path = |map| folder.join(self.file_name(map, image));
                let paths: Vec<_> = self.maps.iter().map(path).collect();
                stream.write(frames, &paths, &mut |part| progress((image as f64 + part) / count))
            })
        })
    }

    /// The frames in each image.
    fn images(&self) -> impl ExactSizeIterator<Item = &[Uniforms]> {
        self.frames.chunks(self.cells[0] * self.cells[1])
    }

    fn image_size(&self) -> [usize; 2] {
        [self.cells[0] * self.grid.x.count, self.cells[1] * self.grid.y.count]
    }

    fn file_name(&self, map: &Map, image: usize) -> String {
        file_name(&self.name, &map.output, self.is_sequence.then_some(image), map.format)
    }
}
