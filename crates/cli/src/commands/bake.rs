//! `matgraph bake`

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use matgraph_export::{
    self as export, Antialias, BakeOptions, Depth, Format, Frames, Region, Sheet, Timing,
};

use crate::arguments::{Evaluation, antialias, choice, count, positive, size};
use crate::source::Source;
use crate::{console, interrupt};

const PROGRESS_STEPS: u64 = 1000;

/// Write each output as an image, DIR/NAME_OUTPUT.png or .exr
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph bake bricks.matgraph.json --out maps --size 2048 --seed 7
  matgraph bake terrain.matgraph.json --out chunk --output height --size 256 --region -256,0,0,256
  matgraph bake lava.matgraph.json --out sprites --size 128 --frames 16 --sheet")]
pub(crate) struct Bake {
    /// The graph files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The pixels across the unit square
    #[arg(long, value_name = "N|WxH", default_value = "1024", value_parser = size)]
    size: [usize; 2],
    /// Write only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// Write only these pixels, ends excluded; they may lie outside the image
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    region: Option<Region>,
    /// The file format; auto is PNG unless that could clip data
    #[arg(long, default_value = "auto", value_parser = choice(&[("auto", None), ("png", Some(Format::Png)), ("exr", Some(Format::Exr))]))]
    // The full path stops clap from taking the `Option` to mean that the flag is absent.
    format: std::option::Option<Format>,
    /// The bits in a PNG's channel [default: 16 for height, displacement and your own outputs, else 8]
    #[arg(long, value_parser = choice(&[("8", Depth::Eight), ("16", Depth::Sixteen)]))]
    depth: Option<Depth>,
    /// Filter fine detail, take exact samples, or average N×N of them
    #[arg(long, value_name = "auto|off|N", default_value = "auto", value_parser = antialias)]
    antialias: Antialias,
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
        let options = BakeOptions {
            size: self.size,
            region: self.region,
            outputs: self.outputs,
            format: self.format,
            depth: self.depth,
            antialias: self.antialias,
            frames: self.animation.frames(),
            settings: self.evaluation.settings(),
        };
        let plan = |source: &Source| {
            source
                .with(|graph| export::Bake::new(graph, &export::graph_name(&source.path), &options))
        };
        let bakes =
            Source::open_all(&self.files)?.iter().map(plan).collect::<Result<Vec<_>, _>>()?;
        export::refuse_collisions(&bakes)?;

        interrupt::defer()?;
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3}")?;
        for bake in &bakes {
            let bar = ProgressBar::new(PROGRESS_STEPS)
                .with_style(style.clone())
                .with_message(bake.name().to_owned())
                .with_finish(ProgressFinish::AndClear);
            bake.write(&self.out, &devices, move |part| {
                bar.set_position((part * PROGRESS_STEPS as f64) as u64);
                interrupt::poll()
            })?;
            let paths =
                bake.files().map(|(_, file)| format!("{}\n", self.out.join(file).display()));
            console::print(&paths.collect::<String>())?;
        }
        Ok(())
    }
}

impl Animation {
    fn frames(&self) -> Option<Frames> {
        let timing = self.duration.map(Timing::Duration).or(self.fps.map(Timing::Rate));
        let sheet = self.sheet.map(|columns| Sheet { columns });
        Some(Frames { count: self.frames?, timing: timing.unwrap_or(Timing::Loop), sheet })
    }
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
