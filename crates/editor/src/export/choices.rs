//! What the export dialog asks, in a form that can be kept from one run to the next.

use matgraph::{Graph, Settings};
use matgraph_codegen::{PrefixError, ShaderOptions, Target};
use matgraph_export::{
    Antialias, BakeOptions, Depth, Format, Frames, MeshOptions, Preset, Region, Shape, SpriteSheet,
    Timing,
};

/// The frames in a second of a graph that has no loop.
pub(super) const FRAME_RATE: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum Kind {
    Textures,
    Shader,
    Mesh,
}

/// Each choice from a list is its keyword on the command line. An empty one is left to the exporter.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Choices {
    pub(super) kind: Kind,
    pub(super) folder: String,
    pub(super) follows_saves: bool,
    pub(super) preset: String,
    pub(super) side: usize,
    pub(super) format: String,
    pub(super) depth: String,
    pub(super) dither: bool,
    /// The samples along a pixel's side, or 0 to filter.
    pub(super) samples: usize,
    pub(super) output: Option<String>,
    pub(super) frames: usize,
    pub(super) is_sheet: bool,
    /// Whether there is one more pixel each way, on the far edge.
    pub(super) corners: bool,
    /// Which unit square to bake, counted right and down.
    pub(super) chunk: [f64; 2],
    pub(super) range: Option<[f64; 2]>,
    pub(super) target: String,
    pub(super) prefix: String,
    pub(super) unroll: bool,
    pub(super) shape: String,
    pub(super) subdivisions: usize,
    pub(super) texture_size: usize,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            kind: Kind::Textures,
            folder: String::new(),
            follows_saves: false,
            preset: String::new(),
            side: 2048,
            format: String::new(),
            depth: String::new(),
            dither: false,
            samples: 0,
            output: None,
            frames: 1,
            is_sheet: false,
            corners: false,
            chunk: [0.0; 2],
            range: None,
            target: Target::Godot.keyword().to_owned(),
            prefix: String::new(),
            unroll: false,
            shape: Shape::Plane.keyword().to_owned(),
            subdivisions: MeshOptions::SUBDIVISIONS,
            texture_size: MeshOptions::TEXTURE_SIZE,
        }
    }
}

fn find<T: Copy>(all: &[T], keyword: fn(T) -> &'static str, wanted: &str) -> Option<T> {
    all.iter().copied().find(|&it| keyword(it) == wanted)
}

impl Choices {
    pub(super) fn bake(&self, graph: &Graph, settings: Settings) -> BakeOptions {
        let size = [self.side + usize::from(self.corners); 2];
        let first = self.chunk.map(|index| i64::from(index as i32) * self.side as i64);
        let timing = graph.loop_seconds.map_or(Timing::Rate(FRAME_RATE), |_| Timing::Loop);
        let frames =
            Frames { count: self.frames, timing, sheet: self.is_sheet.then(SpriteSheet::default) };
        BakeOptions {
            view: Default::default(),
            size,
            region: (first != [0; 2]).then_some(Region { first, size }),
            corners: self.corners,
            outputs: self.output.iter().cloned().collect(),
            preset: find(&Preset::ALL, Preset::keyword, &self.preset),
            range: self.range.map(|range| range.map(|end| end as f32)),
            format: find(&Format::ALL, Format::keyword, &self.format),
            depth: find(&Depth::ALL, Depth::keyword, &self.depth),
            dither: self.dither,
            cutout: None,
            antialias: match self.samples {
                0 => Antialias::Auto,
                1 => Antialias::Off,
                side => Antialias::Supersample(side),
            },
            frames: (self.frames > 1).then_some(frames),
            settings,
        }
    }

    pub(super) fn target(&self) -> Target {
        find(&Target::ALL, Target::keyword, &self.target).unwrap_or(Target::Godot)
    }

    pub(super) fn shader(&self) -> Result<ShaderOptions, PrefixError> {
        Ok(ShaderOptions {
            prefix: self.prefix.trim().parse()?,
            unroll: self.unroll,
            ..ShaderOptions::new(self.target())
        })
    }

    pub(super) fn shape(&self) -> Shape {
        find(&Shape::ALL, Shape::keyword, &self.shape).unwrap_or(Shape::Plane)
    }

    pub(super) fn mesh(&self, settings: Settings) -> MeshOptions {
        let Self { subdivisions, texture_size, .. } = *self;
        MeshOptions { shape: self.shape(), subdivisions, texture_size, settings }
    }
}
