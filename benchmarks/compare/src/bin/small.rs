//! Times the small inputs that games ask for against large ones, on one thread.
//!
//! Usage: `small [C_PROGRAM [WORD…]]`. The C program is `small.c`, built; `-` stands for none.
//! Words keep only the cases whose names have them all.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use matgraph::{Axis, Graph, Grid, Interval, Options, Sampler};
use serde_json::json;

/// The side of a large grid. As many scattered points are a large batch.
const LARGE: usize = 1024;

/// The small inputs in one timing. The grids are different parts of the large one.
const CALLS: usize = 64;

#[derive(Clone, Copy)]
enum Input {
    /// So many samples along each side.
    Grid(usize),
    Points(usize),
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let c_program = arguments.next().filter(|path| path != "-");
    let words: Vec<String> = arguments.collect();
    let terrain = include_str!("../../../../examples/terrain.matgraph.json");
    let graphs = [
        ("terrain", terrain.to_owned()),
        ("value ×6", fractal("value_noise")),
        ("gradient ×6", fractal("gradient_noise")),
    ];
    println!("Millions of samples a second.\n");
    println!("| case | large | Rust | ratio | C | ratio |\n|---|--:|--:|--:|--:|--:|");
    for ((name, text), gradient) in graphs.iter().flat_map(|graph| [(graph, false), (graph, true)])
    {
        let options = Options { gradient, ..Options::output("height") };
        let sampler = text.parse::<Graph>()?.sampler(&options)?;
        for (label, small, large) in [
            ("64² chunk", Input::Grid(64), Input::Grid(LARGE)),
            ("65² chunk", Input::Grid(65), Input::Grid(LARGE)),
            ("1,000 points", Input::Points(1000), Input::Points(LARGE * LARGE)),
        ] {
            let name = format!("{name}{}, {label}", if gradient { " with slopes" } else { "" });
            if !words.iter().all(|word| name.contains(word)) {
                continue;
            }
            let large = rate(&sampler, large, 1);
            let cells = |rate: f64| format!("{rate:.0} | {:.2}", rate / large);
            let rust = cells(rate(&sampler, small, CALLS));
            let c = match &c_program {
                Some(program) => cells(rate_in_c(program, text, gradient, small)?),
                None => "– | –".to_owned(),
            };
            println!("| {name} | {large:.0} | {rust} | {c} |");
        }
    }
    if words.is_empty() {
        single_calls(terrain.parse::<Graph>()?.sampler(&Options::output("height"))?);
    }
    Ok(())
}

fn fractal(noise: &str) -> String {
    let nodes = json!({
        "noise": { "type": noise, "frequency": 8 },
        "sum": { "type": "fractal", "source": "@noise", "octaves": 6 },
    });
    json!({ "matgraph": 1, "domain": "plane", "nodes": nodes, "outputs": { "height": "@sum" } })
        .to_string()
}

/// The seconds that a call takes, in the best of a third of a second of rounds of `calls`.
fn seconds(calls: usize, mut call: impl FnMut(usize)) -> f64 {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(330) {
        let round = Instant::now();
        (0..calls).for_each(&mut call);
        best = best.min(round.elapsed());
    }
    best.as_secs_f64() / calls as f64
}

fn rate(sampler: &Sampler, input: Input, calls: usize) -> f64 {
    let (Input::Grid(side) | Input::Points(side)) = input;
    let count = if let Input::Grid(_) = input { side * side } else { side };
    let mut results = vec![0.0; count * sampler.program().channels().len()];
    let steps = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let scattered = |index| steps.map(|step: f64| (index as f64 * step).fract() as f32);
    let points: Vec<[f32; 2]> = (0..count).map(scattered).collect();
    let part = |index: usize| Axis::between(0.0, 1.0, LARGE + 1).part(64 * index as i64, side);
    let call = |index: usize| match input {
        Input::Grid(_) => {
            let grid = Grid { x: part(index % 8), y: part(index / 8), z: Axis::at(0.0) };
            sampler.grid(&grid, black_box(&mut results));
        }
        Input::Points(_) => sampler.at_each(&points, black_box(&mut results)),
    };
    count as f64 / seconds(calls, call) / 1e6
}

fn rate_in_c(
    program: &str,
    graph: &str,
    gradient: bool,
    input: Input,
) -> Result<f64, Box<dyn Error>> {
    let (kind, size) = match input {
        Input::Grid(side) => ("grid", side),
        Input::Points(count) => ("points", count),
    };
    let slopes = if gradient { "slopes" } else { "plain" };
    let output = Command::new(program).args([graph, slopes, kind, &size.to_string()]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(str::from_utf8(&output.stdout)?.trim().parse()?)
}

fn single_calls(mut terrain: Sampler) {
    terrain.prepare();
    println!("\n| call, on the terrain's height | µs |\n|---|--:|");
    let mut row = |name: &str, call: fn(&mut Sampler, usize)| {
        println!("| {name} | {:.2} |", 1e6 * seconds(CALLS, |index| call(&mut terrain, index)));
    };
    row("`at`", |terrain, index| _ = black_box::<[f32; 1]>(terrain.at([index as f32 / 64.0, 0.3])));
    row("`set_parameter`", |terrain, _| terrain.set_parameter("twist", 0.16).expect("it has one"));
    row("`set_seed`", |terrain, _| terrain.set_seed(0));
    row("`bounds` of a chunk", |terrain, index| {
        let chunk = Grid::chunk([index as i32 % 8, index as i32 / 8], 1.0 / 16.0, 64);
        black_box::<[Interval; 1]>(terrain.bounds(chunk.region()));
    });
    row("`Sampler::new` and `prepare`", |terrain, _| Sampler::new(terrain.program()).prepare());
}
