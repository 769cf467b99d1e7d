//! `matgraph bench`

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use matgraph::{Grid, InstructionSet, Options, Profile, Program, Sampler, Uniforms};
use matgraph_export::{Antialias, Error, Evaluator, Filter, Workload, filter};
use serde_json::json;

use crate::arguments::{Evaluation, antialias, size};
use crate::console;
use crate::profile::Report;
use crate::source::Source;

/// The floats of points and results that may be held: 4 GiB.
const MOST_FLOATS: usize = 1 << 30;
/// Repeats go on until there have been this many, and they have taken this long.
const REPEATS: usize = 3;
const DURATION: Duration = Duration::from_millis(500);
/// Long enough for about ten thousand looks, which fix a share to within half a point.
const PROFILE_DURATION: Duration = Duration::from_secs(1);

/// Measure how fast a graph compiles and evaluates
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph bench bricks.matgraph.json --profile
  matgraph bench terrain.matgraph.json --output height --points --threads 1 --json")]
pub(crate) struct Bench {
    /// The graph file
    file: PathBuf,
    /// Evaluate only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// The samples across the unit square
    #[arg(long, value_name = "N|WxH", default_value = "1024", value_parser = size)]
    size: [usize; 2],
    /// Scatter the samples instead of putting them on a grid
    #[arg(long)]
    points: bool,
    /// Evaluate each float's derivatives too
    #[arg(long)]
    gradient: bool,
    /// As for bake [default: auto, or off with --points]
    #[arg(long, value_name = "auto|off|N", value_parser = antialias)]
    antialias: Option<Antialias>,
    /// Also show where one CPU thread spends its time, by step and by node
    #[arg(long)]
    profile: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    evaluation: Evaluation,
}

struct Timings {
    is_on_gpu: bool,
    /// The first sample, for which the CPU plans the program and the GPU compiles it.
    first: Duration,
    repeats: Vec<Duration>,
}

impl Bench {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let devices = self.evaluation.start()?;
        let antialias =
            self.antialias.unwrap_or(if self.points { Antialias::Off } else { Antialias::Auto });
        Error::check_antialias(antialias)?;
        let is_supersampled = matches!(antialias, Antialias::Supersample(2..));
        ensure!(!(is_supersampled && self.points), "scattered points cannot be supersampled");

        let start = Instant::now();
        let source = Source::open(&self.file, &self.evaluation.variation)?;
        let options = Options { gradient: self.gradient, ..antialias.options(&self.outputs) };
        let program = source.with(|graph| Ok(graph.compile(&options)?))?;
        let compiling = start.elapsed();

        let grid = Grid::image(self.size[0], self.size[1]);
        let samples = self.size[0].saturating_mul(self.size[1]);
        let floats = program.channels().len() + self.coordinates(&program);
        Error::check_range("the number of samples", samples, MOST_FLOATS / floats.max(1))?;
        let workload = if self.points {
            Workload::Points(samples)
        } else {
            Workload::Grids(grid, antialias.samples())
        };
        let timings = source.with(|_| {
            let uniforms = program.uniforms(&self.evaluation.settings())?;
            devices.run(&program, workload, |evaluator| {
                evaluator
                    .set_uniforms(Uniforms { footprint: grid.footprint(), ..uniforms.clone() });
                self.measure(evaluator, &grid, antialias)
            })
        })?;

        let best = timings.repeats.iter().min().expect("there is always a repeat").as_secs_f64();
        let rate = samples as f64 / best.max(1e-9);
        let compile_ms = 1e3 * (compiling + timings.first).as_secs_f64();
        let adapter = if timings.is_on_gpu { Some(devices.gpu()?.name()) } else { None };
        let (instruction_set, threads) =
            (InstructionSet::best().name(), rayon::current_num_threads());
        let profile = self.profile.then(|| self.profile(&program, &grid)).transpose()?;
        let report = profile.map(|profile| Report::new(&profile, &source.graph));
        if self.json {
            return console::print_json(&json!({
                "points_per_second": rate,
                "compile_ms": compile_ms,
                "backend": if timings.is_on_gpu { "gpu" } else { "cpu" },
                "adapter": adapter,
                "instruction_set": instruction_set,
                "threads": threads,
                "points": samples,
                "channels": program.channels().len(),
                "repeats": timings.repeats.len(),
                "profile": report.map(|report| report.json()),
            }));
        }
        let backend = adapter.map_or_else(
            || format!("cpu, {instruction_set}, {threads} thread(s)"),
            |name| format!("gpu, {name}"),
        );
        console::print(&format!(
            "points_per_second  {rate:.0} ({:.1} million)\n\
             compile_ms         {compile_ms:.2}\n\
             backend            {backend}\n{}",
            rate / 1e6,
            report.map(|report| report.text()).unwrap_or_default()
        ))
    }

    /// The floats that are given for each sample.
    fn coordinates(&self, program: &Program) -> usize {
        if self.points { program.domain().dimensions() } else { 0 }
    }

    /// Random points in the unit square or cube, or none for a grid.
    fn scattered(&self, program: &Program, samples: usize) -> Vec<Vec<f32>> {
        let mut random = fastrand::Rng::with_seed(0);
        let part = |_| (0..samples).map(|_| random.f32()).collect();
        (0..self.coordinates(program)).map(part).collect()
    }

    fn profile(&self, program: &Program, grid: &Grid) -> anyhow::Result<Profile> {
        let mut sampler = Sampler::new(program);
        sampler.set(&self.evaluation.settings())?;
        let points = self.scattered(program, grid.samples());
        let points: Vec<&[f32]> = points.iter().map(Vec::as_slice).collect();
        Ok(match self.points {
            true => sampler.profile_points(&points, PROFILE_DURATION),
            false => sampler.profile_grid(grid, PROFILE_DURATION),
        })
    }

    fn measure(
        &self,
        evaluator: &mut dyn Evaluator,
        grid: &Grid,
        antialias: Antialias,
    ) -> Result<Timings, Error> {
        let is_on_gpu = evaluator.cpu().is_none();
        let program = evaluator.program().clone();
        let buffers = |samples: usize| {
            (self.scattered(&program, samples), vec![0.0; samples * filter::planes(&program)])
        };
        let mut time = |grid: &Grid, (points, results): &mut (Vec<Vec<f32>>, Vec<f32>)| {
            let start = Instant::now();
            match self.points {
                true => evaluator.points(points, results)?,
                false => {
                    let pixels = (*grid).into();
                    Filter::new(evaluator, antialias, &pixels)
                        .pixels(evaluator, &pixels, results)?
                }
            }
            black_box(results);
            Ok::<_, Error>(start.elapsed())
        };
        let first = time(&Grid::image(1, 1), &mut buffers(1))?;
        let mut buffers = buffers(grid.samples());
        let (start, mut repeats) = (Instant::now(), Vec::new());
        while repeats.len() < REPEATS || start.elapsed() < DURATION {
            repeats.push(time(grid, &mut buffers)?);
        }
        Ok(Timings { is_on_gpu, first, repeats })
    }
}
