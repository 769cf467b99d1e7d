//! Times matgraph by itself, on the CPU.
//!
//! Usage: `survey nodes` for each node type alone, `survey sizes` for graphs of growing size, or
//! `survey FILE…` for whole materials.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use matgraph::nodes::{self, Category, Kind, NodeType};
use matgraph::{Graph, Grid, Options, Sampler};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("nodes") => each_node(),
        Some("sizes") => sizes(),
        _ => materials(&arguments),
    }
}

/// The seconds of the best of at least three repeats.
fn best(mut work: impl FnMut()) -> f64 {
    let (start, mut best, mut repeats) = (Instant::now(), f64::MAX, 0);
    while repeats < 3 || start.elapsed() < Duration::from_millis(60) {
        let repeat = Instant::now();
        work();
        (best, repeats) = (best.min(repeat.elapsed().as_secs_f64()), repeats + 1);
    }
    best
}

/// Millions of samples a second.
fn grid_speed(sampler: &Sampler, size: usize, run: fn(&Sampler, &Grid, &mut [f32])) -> f64 {
    let grid = Grid::image(size, size);
    let mut results = vec![0.0; grid.samples() * sampler.program().channels().len()];
    grid.samples() as f64 / best(|| run(sampler, &grid, black_box(&mut results))) / 1e6
}

fn point_speed(sampler: &Sampler) -> f64 {
    let part =
        |step: f32| (0..1 << 16).map(|index| (index as f32 * step).fract()).collect::<Vec<_>>();
    let (xs, ys) = (part(0.754_877_7), part(0.569_840_3));
    let mut results = vec![0.0; xs.len() * sampler.program().channels().len()];
    xs.len() as f64 / best(|| sampler.points(&[&xs, &ys], black_box(&mut results))) / 1e6
}

/// The milliseconds from a file's text to the first sample of a grid.
fn first_sample(text: &str) -> Result<f64> {
    let options = Options { antialias: true, flat_pixels: true, ..Options::default() };
    let run = || {
        let sampler = Sampler::new(&text.parse::<Graph>()?.compile(&options)?);
        sampler.grid(&Grid::image(1, 1), &mut vec![0.0; sampler.program().channels().len()]);
        Ok::<_, matgraph::Problems>(())
    };
    run()?;
    Ok(1e3 * best(|| _ = black_box(run())))
}

fn materials(files: &[String]) -> Result<()> {
    let threads = rayon::current_num_threads();
    println!("All outputs, millions of samples a second. Grids are 2048².\n");
    println!(
        "| graph | first sample, ms | exact | antialiased | its cost | {threads} threads | points |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for file in files {
        let text = std::fs::read_to_string(file)?;
        let graph: Graph = text.parse()?;
        let sampler = |antialias| {
            graph
                .compile(&Options { antialias, flat_pixels: true, ..Options::default() })
                .map(|program| Sampler::new(&program))
        };
        let (exact, filtered) = (sampler(false)?, sampler(true)?);
        let [off, on] = [&exact, &filtered].map(|sampler| grid_speed(sampler, 2048, Sampler::grid));
        let scaling = grid_speed(&filtered, 2048, Sampler::grid_parallel) / on;
        let points = if graph.domain.dimensions() == 2 {
            format!("{:.0}", point_speed(&exact))
        } else {
            "–".to_owned()
        };
        let name =
            file.rsplit(['/', '\\']).next().unwrap_or(file).trim_end_matches(".matgraph.json");
        let (first, cost) = (first_sample(&text)?, 100.0 * (off / on - 1.0));
        println!(
            "| {name} | {first:.1} | {off:.0} | {on:.0} | {cost:.0}% | {scaling:.1}× | {points} |"
        );
    }
    Ok(())
}

/// A node at its defaults, fed with gradient noise if it is not a generator.
fn alone(node: &NodeType) -> Value {
    let mut subject = json!({ "type": node.name });
    if matches!(
        node.category,
        Category::Space | Category::Math | Category::Color | Category::Surface
    ) {
        let signals = node.inputs.iter().filter(|input| matches!(input.kind, Kind::Number { .. }));
        let is_fed = |index: usize, name: &str| {
            index == 0 || ["b", "offset", "by", "height", "height_a"].contains(&name)
        };
        for (index, input) in
            signals.enumerate().filter(|(index, input)| is_fed(*index, input.name))
        {
            subject[input.name] = if index == 0 { "@first" } else { "@second" }.into();
        }
    }
    subject
}

fn each_node() -> Result<()> {
    println!("Millions of samples a second, all outputs, exact. Grids are 1024².\n");
    println!(
        "| node | grid | points | slowest keyword | grid | points |\n|---|--:|--:|---|--:|--:|"
    );
    for node in nodes::ALL.iter().filter(|node| !node.has_passes()) {
        let speeds = |subject: &Value| -> Result<[f64; 2]> {
            let outputs: Value = node
                .outputs
                .iter()
                .map(|output| (output.name, format!("@it.{}", output.name)))
                .collect();
            let nodes = json!({ "first": { "type": "gradient_noise" }, "second": { "type": "gradient_noise", "seed": 1 }, "it": subject });
            let graph: Graph =
                json!({ "matgraph": 2, "nodes": nodes, "outputs": outputs }).to_string().parse()?;
            let sampler = Sampler::new(&graph.compile(&Options::default())?);
            Ok([grid_speed(&sampler, 1024, Sampler::grid), point_speed(&sampler)])
        };
        let [grid, points] = speeds(&alone(node))?;
        let mut slowest = (String::from("| |"), f64::MAX);
        for input in node.inputs {
            let Kind::Keyword { choices, .. } = input.kind else { continue };
            for &choice in choices {
                let mut subject = alone(node);
                subject[input.name] = choice.into();
                let [grid, points] = speeds(&subject)?;
                if grid < slowest.1 {
                    slowest = (format!("{choice} | {grid:.0} | {points:.0}"), grid);
                }
            }
        }
        println!("| {} | {grid:.0} | {points:.0} | {} |", node.name, slowest.0);
    }
    Ok(())
}

fn sizes() -> Result<()> {
    println!("| nodes | chain, ms | fan, ms |\n|--:|--:|--:|");
    for count in [100, 1000, 10_000] {
        // A chain of blends, transforms and ramps; and noises that are added up one by one.
        let chain = |index: usize, last: String| match index % 3 {
            0 => json!({ "type": "blend", "a": last, "b": 0.3, "t": 0.01, "mode": "screen" }),
            1 => json!({ "type": "transform", "source": last, "translate": 0.01 }),
            _ => json!({ "type": "ramp", "value": last, "stops": [[0, 0.01], [1, 0.99]] }),
        };
        let fan = |index: usize, last: String| match index % 2 {
            0 => json!({ "type": "math", "a": last, "b": format!("@n{}", index.max(2) - 2) }),
            _ => json!({ "type": "value_noise", "seed": index }),
        };
        let time = |node: &dyn Fn(usize, String) -> Value| {
            let mut nodes: Value = (1..=count)
                .map(|index| (format!("n{index}"), node(index, format!("@n{}", index - 1))))
                .collect();
            nodes["n0"] = json!({ "type": "value_noise" });
            first_sample(&json!({ "matgraph": 2, "nodes": nodes, "outputs": { "sum": format!("@n{count}") } }).to_string())
        };
        println!("| {count} | {:.1} | {:.1} |", time(&chain)?, time(&fan)?);
    }
    Ok(())
}
