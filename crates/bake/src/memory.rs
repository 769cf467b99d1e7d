//! A graph's pictures and texture sets in one call, with the values that `matgraph bake` writes.
//!
//! This is the way in for bindings: all that a caller can get wrong is an [`Error`], never a panic.
//!
//! ```
//! use matgraph::Graph;
//! use matgraph_bake::memory::{Request, SetOptions};
//! use matgraph_bake::packing::Preset;
//!
//! let graph: Graph = r#"{ "matgraph": 2, "nodes": {}, "outputs": { "ao": 0.2 } }"#.parse()?;
//! let request = Request::new([8, 4]);
//!
//! let images = request.images(&graph, &["ao".to_owned()])?;
//! assert_eq!(images[0].values.len(), 8 * 4);
//! assert!(images[0].values.iter().all(|value| (value - 0.2).abs() < 1e-6));
//!
//! let options = SetOptions { mipmaps: true, ..SetOptions::new(Preset::Godot) };
//! let set = request.textures(&graph, options)?;
//! let orm = set.map("orm").expect("every set has one");
//! assert_eq!(orm.levels.len(), 4);
//! assert_eq!(orm.levels[3], [51, 153, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use matgraph::{
    Axis, Graph, Grid, Interval, Options, Problems, Program, Sampler, Settings, SettingsError,
    Slice, Uniforms,
};

use crate::packing::{Content, Packing, Preset, Sample};
use crate::{Antialias, Baker, Band, Cpu, Picture, Roles, Threads, mip_sizes, whole};

/// The most pixels along a side.
pub const SIDE: usize = 16_384;

/// The most bytes in the results of one call. WebAssembly has 4 GiB for everything.
pub const BYTES: usize = if usize::BITS > 32 { u32::MAX as usize } else { 1 << 30 };

/// The most samples along a side of a supersampled pixel.
pub const SUPERSAMPLING: usize = 64;

/// The alpha test that a cut-out's mipmaps are made for.
pub const CUTOFF: f32 = 0.5;

/// The most texels across a buffer whose size follows the picture's.
const LARGEST_BUFFER: usize = 8192;

/// The pixels in a band: enough to share among threads, and few enough to stop soon when asked.
const BAND_PIXELS: usize = 1 << 18;

/// Which pixels to bake, and how.
#[derive(Clone)]
pub struct Request<'a> {
    /// The pixels across and down.
    pub size: [usize; 2],
    /// Where the picture starts and ends, along its x and its y.
    pub bounds: [[f64; 2]; 2],
    /// In a volume, the axis that it lies across, and where on that. The default is z = 0.
    pub slice: Option<(Slice, f64)>,
    /// Whether the first and last pixels lie on the bounds, as a heightmap's do, and not half a pixel
    /// inside them. [`Antialias::Auto`] then takes exact samples.
    pub corners: bool,
    /// How detail finer than a pixel is treated.
    pub antialias: Antialias,
    /// Parameters, seed and time.
    pub settings: Settings,
    /// The threads to work on.
    pub threads: Threads,
    /// Is told the part done before each band of rows, and gives `false` to cancel.
    pub go_on: &'a (dyn Fn(f64) -> bool + Sync),
}

/// One output's filtered, linear values.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The output.
    pub name: String,
    /// The floats in a pixel, from one to four.
    pub parts: usize,
    /// Pixel after pixel, from the top left.
    pub values: Vec<f32>,
}

/// How to pack a texture set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetOptions {
    /// The engine whose conventions the maps follow.
    pub preset: Preset,
    /// Whether each map has every mipmap down to 1×1.
    pub mipmaps: bool,
    /// Whether texels of three parts get a fourth, of 1, as most graphics APIs need.
    pub padded: bool,
}

/// A material's textures.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureSet {
    /// In the order of [`Preset::textures`].
    pub maps: Vec<Map>,
    /// Whether the alpha is proven to be 1 everywhere.
    pub is_opaque: bool,
    /// Whether the alpha is only ever 0 or 1. Mipmaps then keep their coverage at [`CUTOFF`].
    pub is_cutout: bool,
}

/// One texture of a [`TextureSet`].
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// Such as `albedo`, `orm` or `normal`.
    pub name: String,
    /// What its values mean.
    pub content: Content,
    /// Bytes, which are sRGB in a colour; but linear half floats for light, and floats for data, so
    /// that neither is clipped.
    pub sample: Sample,
    /// The samples in a texel, from one to four.
    pub parts: usize,
    /// The texels of the picture from its top left, and then of each mipmap. See [`mip_sizes`].
    pub levels: Vec<Vec<u8>>,
}

/// Why nothing was baked.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Graph(#[from] Problems),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("{what} must be from 1 to {limit}, not {given}")]
    OutOfRange { what: &'static str, given: usize, limit: usize },
    #[error("the results would take over {} MiB; ask for less at a time", BYTES.div_ceil(1 << 20))]
    TooLarge,
    #[error("bounds must be finite, and each end must lie beyond its start")]
    EmptyBounds,
    #[error("samples on the corners need at least two along each side")]
    NoCorners,
    #[error("only a volume has slices, and this graph's domain is `{0}`")]
    NotSolid(&'static str),
    #[error("the bake was cancelled")]
    Cancelled,
}

/// The product of `factors`, if that many floats are within [`BYTES`].
pub fn floats(factors: impl IntoIterator<Item = usize>) -> Result<usize, Error> {
    let count = factors.into_iter().fold(1, usize::saturating_mul);
    (count <= BYTES / 4).then_some(count).ok_or(Error::TooLarge)
}

/// The centres of `count` pixels between two ends. With `corners`, the first and last lie on them.
pub fn axis([start, end]: [f64; 2], count: usize, corners: bool) -> Result<Axis, Error> {
    let unit = match corners {
        true if count < 2 => return Err(Error::NoCorners),
        true => Axis { origin: 0.0, count, ..Axis::pixels(count - 1) },
        false => Axis::pixels(count),
    };
    let span = end - start;
    if !(span > 0.0 && (span as f32).is_normal() && (start as f32).is_finite()) {
        return Err(Error::EmptyBounds);
    }
    Ok(Axis { origin: start + unit.origin * span, step: unit.step * span, ..unit })
}

fn check_range(what: &'static str, given: usize, limit: usize) -> Result<(), Error> {
    (1..=limit).contains(&given).then_some(()).ok_or(Error::OutOfRange { what, given, limit })
}

impl SetOptions {
    /// With no mipmaps and no padding.
    pub fn new(preset: Preset) -> Self {
        Self { preset, mipmaps: false, padded: false }
    }
}

impl TextureSet {
    /// The map with this name.
    pub fn map(&self, name: &str) -> Option<&Map> {
        self.maps.iter().find(|map| map.name == name)
    }
}

impl Request<'_> {
    /// The unit square, filtered, at the graph's own settings, on all the threads of this build.
    pub fn new(size: [usize; 2]) -> Self {
        Self {
            size,
            bounds: [[0.0, 1.0]; 2],
            slice: None,
            corners: false,
            antialias: Antialias::Auto,
            settings: Settings::default(),
            threads: Threads::ALL,
            go_on: &|_| true,
        }
    }

    /// A picture of each of `outputs`, or of all the graph's if there are none.
    pub fn images(&self, graph: &Graph, outputs: &[String]) -> Result<Vec<Image>, Error> {
        let (graph, grid) = self.check(graph)?;
        let compiled = Roles::outputs(&graph, outputs, false);
        let program = graph.compile(&self.options(&compiled))?;
        let needs_all = !outputs.is_empty() && self.filtering() == Antialias::Auto;
        let all = needs_all.then(|| graph.compile(&self.options(&[])).ok()).flatten();
        let is_asked = |name: &String| outputs.is_empty() || outputs.contains(name);
        let asked: Vec<_> = program.outputs().iter().filter(|each| is_asked(&each.name)).collect();
        floats([grid.samples(), asked.iter().map(|output| output.channels.len()).sum()])?;

        let mut images = Vec::from_iter(asked.iter().map(|output| Image {
            name: output.name.clone(),
            parts: output.channels.len(),
            values: vec![0.0; grid.samples() * output.channels.len()],
        }));
        let frames = [program.uniforms(&self.settings)?];
        let picture = Picture { all_outputs: all.as_ref(), ..self.picture(grid, &frames) };
        self.run(picture, &program, |band| {
            for (image, output) in images.iter_mut().zip(&asked) {
                let rows = &mut image.values[band.top * band.width() * image.parts..];
                for (part, channel) in output.channels.clone().enumerate() {
                    let plane = band.plane(channel).next().expect("there is one frame");
                    let pixels = rows.chunks_exact_mut(image.parts);
                    pixels.zip(plane).for_each(|(pixel, &value)| pixel[part] = value);
                }
            }
        })?;
        Ok(images)
    }

    /// An engine's textures, with a normal map from the height if the graph has none of its own.
    pub fn textures(&self, graph: &Graph, options: SetOptions) -> Result<TextureSet, Error> {
        let SetOptions { preset, mipmaps, padded } = options;
        let (graph, grid) = self.check(graph)?;
        let (material, outputs) = whole::material::<Error>(&graph, &self.settings, mipmaps)?;
        // A fault is told of the user's own graph, which is the one with places in a file.
        let program = material
            .compile(&self.options(&outputs))
            .map_err(|all| graph.compile(&self.options(&[])).err().unwrap_or(all))?;
        let frames = [program.uniforms(&self.settings)?];

        let levels = if mipmaps { mip_sizes(self.size).count() } else { 1 };
        let (mut maps, mut packings) = (Vec::new(), Vec::new());
        for mut texture in preset.textures(&whole::widths(&program)) {
            whole::fit_depth::<Error>(&mut texture, preset, &graph, &self.settings)?;
            packings.push(Packing::new(&texture, &program));
            let sample = match texture.content {
                Content::Light => Sample::Half,
                Content::Data => Sample::Float,
                Content::Color | Content::Normal | Content::Fractions => Sample::Byte,
            };
            let parts = texture.channels.len() + usize::from(padded && texture.channels.len() == 3);
            let (name, content) = (texture.name, texture.content);
            maps.push(Map { name, content, sample, parts, levels: vec![Vec::new(); levels] });
        }
        let texels = mip_sizes(self.size).take(levels).map(|[width, height]| width * height);
        let texel_bytes: usize = maps.iter().map(|map| map.parts * map.sample.bytes()).sum();
        floats([texels.sum::<usize>().div_ceil(4), texel_bytes])?;

        let lowest = |alpha: usize| program.bounds(&frames[0], [Interval::ALL; 3])[alpha].low;
        let is_opaque = Roles::new(&program).alpha.is_none_or(|alpha| lowest(alpha) >= 1.0);
        let is_cutout = !is_opaque
            && whole::has_cutout(&graph, &program, self.options(&[]), &frames[0], &grid.into())?;
        let cutoff = is_cutout.then_some(CUTOFF);
        self.run(Picture { mipmaps, cutoff, ..self.picture(grid, &frames) }, &program, |band| {
            self.threads.for_each(maps.iter_mut().zip(&packings), |(map, packing)| {
                let texels = packing.texels(band, 0..band.rows, map.sample, map.parts);
                map.levels[band.level].extend(texels);
            });
        })?;
        Ok(TextureSet { maps, is_opaque, is_cutout })
    }

    /// The pixels, and the graph with their resolution for its buffers, unless it states one.
    fn check(&self, graph: &Graph) -> Result<(Graph, Grid), Error> {
        let [width, height] = self.size;
        check_range("the width", width, SIDE)?;
        check_range("the height", height, SIDE)?;
        if let Antialias::Supersample(side) = self.antialias {
            check_range("the supersampling", side, SUPERSAMPLING)?;
        }
        if self.slice.is_some() && graph.domain.dimensions() == 2 {
            return Err(Error::NotSolid(graph.domain.keyword()));
        }
        let place = self.slice.map_or(0.0, |(_, place)| place);
        if !(place as f32).is_finite() {
            return Err(SettingsError::NotFinite("a slice's place".to_owned()).into());
        }
        let grid = Grid {
            x: axis(self.bounds[0], width, self.corners)?,
            y: axis(self.bounds[1], height, self.corners)?,
            z: Axis::at(place),
        };
        let resolution = graph.resolution.or(Some(width.max(height).min(LARGEST_BUFFER) as u32));
        Ok((Graph { resolution, ..graph.clone() }, grid))
    }

    fn filtering(&self) -> Antialias {
        match self.antialias {
            Antialias::Auto if self.corners => Antialias::Off,
            chosen => chosen,
        }
    }

    fn options(&self, outputs: &[String]) -> Options {
        let slice = self.slice.map(|(slice, _)| slice).unwrap_or_default();
        Options { slice, ..self.filtering().options(outputs) }
    }

    fn picture<'a>(&self, grid: Grid, frames: &'a [Uniforms]) -> Picture<'a> {
        let band_rows = (BAND_PIXELS / grid.x.count).max(64);
        Picture { band_rows, ..Picture::new(grid.into(), self.filtering(), frames) }
    }

    fn run(
        &self,
        picture: Picture,
        program: &Program,
        mut store: impl FnMut(&Band),
    ) -> Result<(), Error> {
        let mut evaluator = Cpu::new(Sampler::new(program), self.threads);
        let (mut baker, mut bands) = (Baker::new(picture, program), Vec::new());
        while (self.go_on)(baker.progress()) {
            if !baker.step(&mut evaluator, &mut bands).expect("the CPU never fails") {
                return Ok(());
            }
            bands.iter().for_each(&mut store);
        }
        Err(Error::Cancelled)
    }
}
