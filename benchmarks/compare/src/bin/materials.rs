//! Times whole materials on one thread, in turn with the same program built from another commit.
//!
//! Usage: `materials INSTRUCTION_SET BASELINE_PROGRAM BASELINE_EXAMPLES [WORD]`, from the
//! repository's root. Both sides read the baseline's examples. With `materials INSTRUCTION_SET` alone, it
//! times the graph on its standard input, which is how each side is run.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use matgraph::{Graph, Grid, InstructionSet, Options, Sampler};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How often each side is timed. They take turns, so that both meet the machine's quiet moments.
const TURNS: usize = 3;

/// The picture of which some bands of rows are timed. It is no round number.
const SIDE: usize = 1900;

/// The examples that only show a node, and are no materials.
const NOT_GALLERY: [&str; 4] = ["animated_fractal", "hash_noise", "interpolations", "sine_waves"];

/// Single nodes, with all their outputs.
const NODES: [(&str, &str); 2] = [
    (
        "`voronoi`",
        r#"{ "matgraph": 1, "nodes": { "v": { "type": "voronoi", "frequency": 23 } },
             "outputs": { "a": "@v", "b": "@v.second", "c": "@v.edge", "d": "@v.id", "e": "@v.local" } }"#,
    ),
    (
        "`scatter`",
        r#"{ "matgraph": 1, "nodes": { "n": { "type": "gradient_noise", "frequency": 3 }, "c": { "type": "circle" },
               "s": { "type": "scatter", "source": "@n", "mask": "@c.mask", "frequency": 13 } },
             "outputs": { "a": "@s", "b": "@s.mask", "c": "@s.id", "d": "@s.local" } }"#,
    ),
];

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [set] => time(set, &std::io::read_to_string(std::io::stdin())?),
        [set, baseline, examples, words @ ..] => compare(set, baseline, examples.as_ref(), words),
        _ => Err("usage: materials INSTRUCTION_SET BASELINE_PROGRAM BASELINE_EXAMPLES".into()),
    }
}

/// The seconds of the best of at least three repeats.
fn best(mut work: impl FnMut()) -> f64 {
    let (start, mut best, mut repeats) = (Instant::now(), f64::MAX, 0);
    while repeats < 3 || start.elapsed() < Duration::from_millis(20) {
        let repeat = Instant::now();
        work();
        (best, repeats) = (best.min(repeat.elapsed().as_secs_f64()), repeats + 1);
    }
    best
}

/// Prints millions of samples a second on a grid and at points, and the first sample's milliseconds.
fn time(set: &str, text: &str) -> Result<()> {
    let set = InstructionSet::available().into_iter().find(|known| known.name() == set);
    let sampler = || -> Result<Sampler> {
        let set = set.ok_or("this CPU has no such instruction set")?;
        Ok(text.parse::<Graph>()?.sampler(&Options::default())?.with_instruction_set(set))
    };
    let (ready, whole) = (sampler()?, Grid::image(SIDE, SIDE));
    let channels = ready.program().channels().len();
    let bands = [0, 1, 2].map(|band| Grid { y: whole.y.part(100 + 700 * band, 48), ..whole });
    let mut results = vec![0.0; bands[0].samples() * channels];
    let grid = best(|| bands.iter().for_each(|band| ready.grid(band, black_box(&mut results))));

    let count = 1 << 14;
    let steps =
        &[0.754_877_7_f32, 0.569_840_3, 0.430_159_7][..ready.program().domain().dimensions()];
    let part = |&step: &f32| (0..count).map(|index| (index as f32 * step).fract()).collect();
    let parts: Vec<Vec<f32>> = steps.iter().map(part).collect();
    let parts: Vec<&[f32]> = parts.iter().map(Vec::as_slice).collect();
    let points = best(|| ready.points(&parts, black_box(&mut results[..count * channels])));

    let one = Grid::image(1, 1);
    let first = best(|| _ = sampler().map(|new| new.grid(&one, &mut results[..channels])));
    let on_grid = (bands.len() * bands[0].samples()) as f64;
    println!("{} {} {}", on_grid / grid / 1e6, count as f64 / points / 1e6, first * 1e3);
    Ok(())
}

/// What [`time`] prints in another process.
fn run(program: &Path, set: &str, text: &str) -> Result<[f64; 3]> {
    let mut command = Command::new(program);
    let mut child = command.arg(set).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no input")?.write_all(text.as_bytes())?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    let numbers: Vec<f64> = output.split_whitespace().flat_map(str::parse).collect();
    numbers.try_into().map_err(|_| format!("{} failed", program.display()).into())
}

fn compare(set: &str, baseline: &str, examples: &Path, words: &[String]) -> Result<()> {
    let mut graphs = Vec::new();
    for entry in std::fs::read_dir(examples)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let name = file.strip_suffix(".matgraph.json").filter(|name| !NOT_GALLERY.contains(name));
        if let Some(name) = name {
            graphs.push((name.to_owned(), std::fs::read_to_string(examples.join(&file))?));
        }
    }
    graphs.sort();
    graphs.extend(NODES.map(|(name, text)| (name.to_owned(), text.to_owned())));
    graphs.retain(|(name, _)| words.is_empty() || words.iter().any(|word| name.contains(word)));

    println!("Millions of samples a second, with {set}, and each figure over the baseline's.\n");
    println!("| graph | grid | | points | | first sample, ms | |\n|---|--:|--:|--:|--:|--:|--:|");
    let (programs, mut gallery) = ([baseline.into(), std::env::current_exe()?], Vec::new());
    for (name, text) in &graphs {
        let mut bests = [[0.0, 0.0, f64::MAX]; 2];
        for side in (0..2 * TURNS).map(|turn| turn % 2) {
            let ([grid, points, first], best) = (run(&programs[side], set, text)?, bests[side]);
            bests[side] = [grid.max(best[0]), points.max(best[1]), first.min(best[2])];
        }
        let ratios = [0, 1, 2].map(|figure| bests[1][figure] / bests[0][figure]);
        let cells = [0, 1, 2].map(|at| format!("{:.1} | {:.2}×", bests[1][at], ratios[at]));
        println!("| {name} | {} |", cells.join(" | "));
        gallery.extend((!name.starts_with('`')).then_some(ratios));
    }
    let mean =
        |at: usize| gallery.iter().map(|all| all[at].ln() / gallery.len() as f64).sum::<f64>();
    let means = [0, 1, 2].map(|at| format!("{:.2}×", mean(at).exp()));
    println!("| the gallery's geometric mean | | {} |", means.join(" | | "));
    Ok(())
}
