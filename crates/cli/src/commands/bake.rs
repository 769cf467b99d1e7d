//! `matgraph bake`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use matgraph_export::{
    self as export, Antialias, BakeOptions, Depth, Format, Frames, Preset, Region, SpriteSheet,
    Timing,
};

use crate::arguments::{Evaluation, antialias, choice, count, finite, keywords, positive};
use crate::source::Source;
use crate::view::ViewFlags;
use crate::watch::Watch;
use crate::{console, progress};

/// Write each output as an image, DIR/NAME_OUTPUT.png, or write an engine's texture set
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph bake bricks.matgraph.json --out maps --size 2048 --seed 7
  matgraph bake bricks.matgraph.json --out game/bricks --preset godot --watch
  matgraph bake terrain.matgraph.json --out land --output height --size 1025 --corners --format r16
  matgraph bake terrain.matgraph.json --out chunk --output height --size 256 --region -256,0,0,256
  matgraph bake earth.matgraph.json --out maps --projection equirect --radius 6371000 --size 4096
  matgraph bake cloud.matgraph.json --out sky --output density --size 128x128x128
  matgraph bake lava.matgraph.json --out sprites --size 128 --frames 16 --sheet")]
pub(crate) struct Bake {
    /// The graph files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    view: ViewFlags,
    /// Write only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// Write only these pixels, ends excluded; they may lie outside the image
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    region: Option<Region>,
    /// Put the first and last pixels on the picture's edges, so that terrain chunks share them
    #[arg(long)]
    corners: bool,
    /// Pack the maps as this engine wants them
    #[arg(long, value_name = "ENGINE", value_parser = keywords(Preset::ALL, Preset::keyword))]
    preset: Option<Preset>,
    /// The file format; auto is PNG unless that could clip data, and r16 and r32 are raw heightmaps
    #[arg(long, default_value = "auto", value_parser = format())]
    // The full path stops clap from taking the `Option` to mean that the flag is absent.
    format: std::option::Option<Format>,
    /// The bits in a channel of a PNG or KTX2 [default: 16 for height, displacement and your own outputs, else 8]
    #[arg(long, value_parser = keywords(Depth::ALL, Depth::keyword))]
    depth: Option<Depth>,
    /// Store these values of height, displacement and your own outputs as 0 and 1
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    range: Option<[f32; 2]>,
    /// Dither whole numbers, to hide the bands in shallow gradients
    #[arg(long)]
    dither: bool,
    /// Make KTX2 mipmaps for an alpha test at 0.5; auto does so in a preset whose opacity is only 0 and 1
    #[arg(long, default_value = "auto", value_parser = choice(&[("auto", None), ("on", Some(true)), ("off", Some(false))]))]
    cutout: std::option::Option<bool>,
    /// Filter fine detail, take exact samples, or average N×N of them; auto is off for --corners, r16 and r32
    #[arg(long, value_name = "auto|off|N", default_value = "auto", value_parser = antialias)]
    antialias: Antialias,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    animation: Animation,
    #[command(flatten)]
    evaluation: Evaluation,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
struct Animation {
    /// Write N frames from --time on, spread over the graph's loop
    #[arg(long, value_name = "N", value_parser = count)]
    frames: Option<usize>,
    /// Spread the frames over this time instead
    #[arg(long, value_name = "SECONDS", value_parser = positive, requires = "frames")]
    duration: Option<f64>,
    /// Take this many frames a second instead
    #[arg(long, value_parser = positive, requires = "frames", conflicts_with = "duration")]
    fps: Option<f64>,
    /// Put the frames side by side in one image
    #[arg(long, value_name = "COLUMNS", value_parser = count, requires = "frames")]
    sheet: Option<Option<usize>>,
}

impl Bake {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let devices = self.evaluation.start()?;
        let (view, size) = self.view.view()?;
        let options = BakeOptions {
            size,
            view,
            region: self.region,
            corners: self.corners,
            outputs: self.outputs,
            preset: self.preset,
            range: self.range,
            format: self.format,
            depth: self.depth,
            dither: self.dither,
            cutout: self.cutout,
            antialias: self.antialias,
            frames: self.animation.frames(),
            settings: self.evaluation.settings(),
        };
        let plan = |source: &Source| {
            source
                .with(|graph| export::Bake::new(graph, &export::graph_name(&source.path), &options))
        };
        // A save of one graph must not overwrite the files of another that is being watched.
        let mut latest = BTreeMap::<PathBuf, export::Bake>::new();
        self.watch.run(&self.files, |files| {
            let sources = Source::open_all(files, &self.evaluation.variation)?;
            let bakes = sources.iter().map(plan).collect::<Result<Vec<_>, _>>()?;
            // A map's name may be a link to a graph.
            for path in bakes.iter().flat_map(export::Bake::files).map(|file| self.out.join(file.1))
            {
                if path.is_symlink() {
                    sources.iter().try_for_each(|source| source.protect_from(&path))?;
                }
            }
            latest.retain(|file, _| !files.contains(file));
            export::refuse_collisions(latest.values().chain(&bakes))?;
            latest.extend(files.iter().cloned().zip(bakes));
            for bake in files.iter().map(|file| &latest[file]) {
                let notes = bake.write(&self.out, &devices, progress::bar(bake.name())?)?;
                notes.iter().for_each(|note| console::show_note(&note.to_string()));
                let paths =
                    bake.files().map(|(_, file)| format!("{}\n", self.out.join(file).display()));
                console::print(&paths.collect::<String>())?;
            }
            Ok(())
        })
    }
}

impl Animation {
    fn frames(&self) -> Option<Frames> {
        let timing = self.duration.map(Timing::Duration).or(self.fps.map(Timing::Rate));
        let sheet = self.sheet.map(|columns| SpriteSheet { columns });
        Some(Frames { count: self.frames?, timing: timing.unwrap_or(Timing::Loop), sheet })
    }
}

fn format() -> impl TypedValueParser<Value = Option<Format>> {
    let named = Format::ALL.map(|format| (format.keyword(), Some(format)));
    choice(&[&[("auto", None)], &named[..]].concat())
}

fn range(text: &str) -> Result<[f32; 2], String> {
    let (low, high) = text.split_once(',').ok_or("expected two numbers, as in -100,400")?;
    Ok([finite(low)? as f32, finite(high)? as f32])
}

fn region(text: &str) -> Result<Region, &'static str> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x0, y0, x1, y1]) if x0 < x1 && y0 < y1 => Ok(Region {
            first: [x0, y0].map(i64::from),
            size: [x1.abs_diff(x0), y1.abs_diff(y0)].map(|side| side as usize),
        }),
        Some([_, _, _, _]) => Err("the region is empty: X1 must be above X0, and Y1 above Y0"),
        _ => Err("expected four whole numbers within ±2147483647, as in 0,0,256,256"),
    }
}
