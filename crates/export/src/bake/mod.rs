//! Bakes a graph's outputs to image files.

mod notes;
mod options;
mod plan;
mod stream;
mod view;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use matgraph::{Graph, Grid, Program, Settings, Uniforms};
use matgraph_bake::{Baker, Picture};
pub use notes::Note;
pub use options::{BakeOptions, Frames, Region, SpriteSheet, Timing};

use crate::encode::Map;
use crate::material::{Material, emission_strength};
use crate::names::file_name;
use crate::packing::Content;
use crate::{
    Antialias, Devices, Error, Format, Preset, Workload, limits, protect_inputs, refuse_collisions,
    write_whole,
};
use plan::Storage;
use stream::{Stream, band_rows};
use view::Layer;
pub use view::{Projection, View};

/// The most texels across a buffer whose size follows the image's. A region of a vast image still
/// needs all of each buffer.
const LARGEST_BUFFER: usize = 8192;

/// The part of the progress that goes to finding emission's strength, where that is done.
const MEASURING: f64 = 0.2;

/// A bake that has been compiled and checked, and is ready to be written.
#[derive(Debug)]
pub struct Bake {
    name: String,
    program: Program,
    /// The program with every output, if that is another.
    all_outputs: Option<Program>,
    storage: Storage,
    /// Emission alone, if its strength must be found first.
    emission: Option<Program>,
    /// The pixels of one frame.
    grid: Grid,
    region: Option<Region>,
    layers: Vec<Layer>,
    /// How many of those share a file.
    layers_in_file: usize,
    has_mipmaps: bool,
    antialias: Antialias,
    frames: Vec<Uniforms>,
    /// The frames across and down one image.
    cells: [usize; 2],
    is_sequence: bool,
    /// The graph's images and fonts.
    inputs: Vec<PathBuf>,
}

impl Bake {
    /// Does all that can be refused, and writes nothing. The files' names will start with `name`.
    ///
    /// Unless the graph states a resolution, its buffers get the image's.
    pub fn new(graph: &Graph, name: &str, options: &BakeOptions) -> Result<Self, Error> {
        let layers = options.layers(graph)?;
        let grid = BakeOptions::written(options.region, &layers[0]).grid;
        let footprint =
            [layers[0].globe.map_or(0.0, |globe| globe.footprint(options.size) as f32); 3];
        let resolution = graph
            .resolution
            .or(Some(options.size[0].max(options.size[1]).min(LARGEST_BUFFER) as u32));
        let graph = &Graph { resolution, ..graph.clone() };
        let size = [grid.x.count, grid.y.count];
        let (count, sheet) =
            options.frames.map_or((1, None), |frames| (frames.count, frames.sheet));
        let delays = options.frames.map_or(Ok(vec![0.0]), |all| all.delays(graph.loop_seconds))?;
        let pictures = if sheet.is_some() { count } else { 1 };
        let cells = sheet.unwrap_or_default().cells(pictures, size, limits::IMAGE_SIDE)?;
        Error::check_antialias(options.antialias)?;
        let has_mipmaps = options.has_mipmaps();
        if has_mipmaps && sheet.is_some() {
            return Err(Error::SheetWithMipmaps);
        }
        if has_mipmaps && options.preset == Some(Preset::Bevy) && size[1] == 1 {
            return Err(Error::OneRowForBevy);
        }

        let (program, textures) = plan::compile(graph, options)?;
        Error::check_range("the number of outputs", program.outputs().len(), limits::OUTPUTS)?;
        let settings = &options.settings;
        let frame = |delay| {
            let uniforms =
                program.uniforms(&Settings { time: settings.time + delay, ..settings.clone() });
            uniforms.map(|uniforms| Uniforms { footprint, ..uniforms })
        };
        let frames: Vec<_> = delays.into_iter().map(frame).collect::<Result<_, _>>()?;
        let storage = Storage::new(graph, &program, textures, &frames[0], options)?;
        let emission = || plan::compile_outputs(graph, &["emission".to_owned()], options);
        let bake = Self {
            name: name.to_owned(),
            program,
            all_outputs: plan::all_outputs(graph, options),
            emission: storage.dims_emission.then(emission).transpose()?,
            storage,
            grid,
            region: options.region,
            layers_in_file: if options.chosen_format() == Some(Format::Ktx2)
                || options.view.depth().is_some()
            {
                layers.len()
            } else {
                1
            },
            layers,
            has_mipmaps,
            antialias: options.filtering(),
            frames,
            cells,
            is_sequence: options.frames.is_some() && sheet.is_none(),
            inputs: graph.files.paths().collect(),
        };
        refuse_collisions([&bake])?;
        Ok(bake)
    }

    /// What the files' names start with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What each file holds and its name, in the order they are written. It holds a map, which
    /// without a preset is an output, or its `import` settings, or the `material`.
    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        (0..self.image_count()).flat_map(move |image| {
            let maps = self.storage.maps.iter();
            let maps = maps.map(move |map| (map.name.as_str(), self.map_file(map, image)));
            let imports = self.imports(image).map(|(file, _)| ("import", file));
            maps.chain(imports).chain(self.material_file(image).map(|file| ("material", file)))
        })
    }

    /// Writes the files into `folder`, making it if need be, and gives what its user should be told.
    ///
    /// `progress` is told the part done, up to 1, and may cancel. The maps of an image get their
    /// names together, once all are whole; after an error nothing else is left behind.
    pub fn write(
        &self,
        folder: &Path,
        devices: &Devices,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<Note>, Error> {
        if !self.inputs.is_empty() {
            self.files()
                .try_for_each(|(_, file)| protect_inputs(&self.inputs, &folder.join(file)))?;
        }
        let (mut strength, mut start) = (1.0, 0.0);
        if let Some(emission) = &self.emission {
            strength = self.strength(emission, devices, &mut |part| progress(MEASURING * part))?;
            start = MEASURING;
        }
        let dim =
            |map: &Map| map.dimmed(if map.content() == Content::Light { strength } else { 1.0 });
        let maps: Vec<_> = self.storage.maps.iter().map(dim).collect();
        let mut notes = devices.run(&self.program, self.workload(), |evaluator| {
            let mut stream = Stream::new(self, &maps, evaluator);
            let count = self.image_count() as f64;
            self.images().enumerate().try_for_each(|(image, contents)| {
                let path = |map| folder.join(self.map_file(map, image));
                let paths: Vec<_> = maps.iter().map(path).collect();
                let whole = |part| 1.0 - (1.0 - start) * (1.0 - (image as f64 + part) / count);
                stream.write(contents, &paths, &mut |part| progress(whole(part)))?;
                self.write_material(folder, image, strength)
            })?;
            Ok::<_, Error>(stream.clipped())
        })?;
        notes.extend(self.format_notes(folder));
        Ok(notes)
    }

    /// The brightest emission in any frame. Its proven bound could be so far above that as to
    /// leave the map black.
    fn strength(
        &self,
        emission: &Program,
        devices: &Devices,
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<f32, Error> {
        let picture = Picture {
            band_rows: band_rows(self, emission, rayon::current_num_threads()),
            ..self.picture(&self.frames, &self.layers[0])
        };
        let channels = &emission.output("emission").expect("it was compiled for that").channels;
        devices.run(emission, self.workload(), |evaluator| {
            let (mut baker, mut bands) = (Baker::new(picture, emission), Vec::new());
            let mut strength = 1.0_f32;
            Error::go_on(progress(0.0))?;
            while baker.step(evaluator, &mut bands)? {
                let planes = channels.clone().flat_map(|channel| bands[0].plane(channel));
                strength = planes.map(emission_strength).fold(strength, f32::max);
                Error::go_on(progress(baker.progress()))?;
            }
            Ok(strength)
        })
    }

    fn write_material(&self, folder: &Path, image: usize, strength: f32) -> Result<(), Error> {
        for (file, text) in self.imports(image) {
            // Once the engine has them they hold the texture's identity and the user's choices.
            if !folder.join(&file).exists() {
                write_whole(&folder.join(file), text.as_bytes())?;
            }
        }
        let Some((kind, file)) = self.storage.material.zip(self.material_file(image)) else {
            return Ok(());
        };
        let files = self.storage.maps.iter().map(|map| (map, self.map_file(map, image)));
        let material = Material {
            name: &self.name,
            is_opaque: self.storage.is_opaque,
            is_cutout: self.storage.is_cutout,
            emission_strength: strength,
        };
        write_whole(&folder.join(file), kind.text(&material, &files.collect::<Vec<_>>()).as_bytes())
    }

    /// Why `auto` chose EXR for a map, and which files of the format that it passed over are there.
    fn format_notes(&self, folder: &Path) -> impl Iterator<Item = Note> {
        self.storage.maps.iter().filter(|_| self.storage.is_automatic).flat_map(move |map| {
            let file = self.map_file(map, 0);
            let other = if map.format == Format::Exr { Format::Png } else { Format::Exr };
            let older = self.map_file(&Map { format: other, ..map.clone() }, 0);
            let is_left = folder.join(&older).exists();
            let reason = Note::on_format(map, &file);
            reason.into_iter().chain(is_left.then_some(Note::Superseded { older, file }))
        })
    }

    /// One image of `frames`, less its layout and its mipmaps.
    fn picture<'a>(&'a self, frames: &'a [Uniforms], layer: &'a Layer) -> Picture<'a> {
        Picture {
            whole: layer.whole,
            all_outputs: self.all_outputs.as_ref(),
            ..Picture::new(BakeOptions::written(self.region, layer), self.antialias, frames)
        }
    }

    fn workload(&self) -> Workload {
        let times = self.frames.len() * self.layers.len() * self.antialias.samples();
        match self.layers[0].globe {
            Some(_) => Workload::Points(self.grid.samples() * times),
            None => Workload::Grids(self.grid, times),
        }
    }

    /// The frames and the layers in each image.
    fn images(&self) -> impl Iterator<Item = (&[Uniforms], &[Layer])> {
        let frames = self.frames.chunks(self.cells[0] * self.cells[1]);
        frames.flat_map(|frames| {
            self.layers.chunks(self.layers_in_file).map(move |layers| (frames, layers))
        })
    }

    fn image_count(&self) -> usize {
        self.images().count()
    }

    fn image_size(&self) -> [usize; 2] {
        [self.cells[0] * self.grid.x.count, self.cells[1] * self.grid.y.count]
    }

    fn map_file(&self, map: &Map, image: usize) -> String {
        let apart = self.layers.len() / self.layers_in_file;
        let face =
            self.layers[image % apart].globe.and_then(|globe| globe.face).filter(|_| apart > 1);
        let stem = format!(
            "{}_{}{}",
            self.name,
            map.name,
            face.map(|face| format!("_{}", face.name)).unwrap_or_default()
        );
        file_name(&stem, self.is_sequence.then_some(image / apart), map.format.keyword())
    }

    fn material_file(&self, image: usize) -> Option<String> {
        let extension = self.storage.material?.extension();
        Some(file_name(&self.name, self.is_sequence.then_some(image), extension))
    }

    /// The name and text of each file of import settings.
    fn imports(&self, image: usize) -> impl Iterator<Item = (String, String)> {
        // A height has no place in the material file, so it needs its settings even with none.
        let import = move |map: &Map| {
            let is_data = map.content() == Content::Data;
            let kind = if is_data { self.storage.engine } else { self.storage.material };
            kind?.import(map, &self.map_file(map, image))
        };
        self.storage.maps.iter().filter_map(import)
    }
}
