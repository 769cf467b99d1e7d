//! `matgraph eval`

use std::path::PathBuf;

use matgraph::Options;
use matgraph::origin::Blocks;
use matgraph_export::Workload;
use rayon::prelude::*;

use crate::arguments::Evaluation;
use crate::source::Source;
use crate::{console, points};

/// The lines that one thread prints at a time.
const SHARE: usize = 1024;

/// Print an output's exact value at each point on standard input
#[derive(clap::Args)]
#[command(after_help = "\
A line holds x and y, and z for a volume, between spaces, tabs, commas or semicolons. Under a
header row, the columns are found by those names.

Examples:
  echo 0.25 0.5 | matgraph eval terrain.matgraph.json --output height --gradient
  matgraph eval terrain.matgraph.json --output albedo < points.csv")]
pub(crate) struct Eval {
    /// The graph file
    file: PathBuf,
    /// The output to evaluate
    #[arg(long, value_name = "NAME")]
    output: String,
    /// Follow the value with the derivatives of each of its parts along each axis
    #[arg(long)]
    gradient: bool,
    #[command(flatten)]
    evaluation: Evaluation,
}

impl Eval {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let devices = self.evaluation.start()?;
        let source = Source::open(&self.file, &self.evaluation.variation)?;
        let mut evaluator = source.with(|graph| {
            let program = graph.compile(&Options {
                gradient: self.gradient,
                vector_gradients: self.gradient,
                ..Options::output(&self.output)
            })?;
            let uniforms = program.uniforms(&self.evaluation.settings())?;
            // There may be only one point, and text costs more than the GPU could save.
            let mut evaluator = devices.evaluator(&program, Workload::Points(1))?;
            evaluator.set_uniforms(uniforms);
            Ok(evaluator)
        })?;
        let mut reader = points::Reader::new(std::io::stdin());
        let mut coordinates = vec![Vec::new(); evaluator.program().domain().dimensions()];
        let mut results = Vec::new();
        loop {
            let has_more = reader.read(&mut coordinates);
            let count = coordinates[0].len();
            results.resize(count * evaluator.program().channels().len(), 0.0);
            evaluator.points_f64(&coordinates, Blocks::FINEST, &mut results)?;
            if !console::stream(&lines(&results, count))? || !has_more? {
                return Ok(());
            }
        }
    }
}

/// A line for each of `count` points, with the shortest text that reads back as each float.
fn lines(results: &[f32], count: usize) -> Vec<u8> {
    let share = |start: usize| {
        let (mut text, mut digits) = (Vec::new(), zmij::Buffer::new());
        for point in start..count.min(start + SHARE) {
            for &value in results[point..].iter().step_by(count) {
                text.extend(digits.format(value).as_bytes());
                text.push(b' ');
            }
            text.pop();
            text.push(b'\n');
        }
        text
    };
    (0..count).into_par_iter().step_by(SHARE).map(share).collect::<Vec<_>>().concat()
}
