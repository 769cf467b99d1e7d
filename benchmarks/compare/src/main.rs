//! Times matgraph on one thread, from a JSON graph, in turn with the peers, and prints two tables.
//!
//! Usage: `compare PEERS_PROGRAM INSTRUCTION_SET SEED [WORD…]`. Words keep only the cases whose
//! names have them all.

#[path = "../../case.rs"]
mod case;

use std::error::Error;
use std::hint::black_box;
use std::process::Command;

use case::{Case, Layout, Noise, TURN, WARP, cases};
use matgraph::{Axis, Graph, Grid, InstructionSet, Options, Sampler};
use serde_json::json;

/// How often each side is timed. They take turns, so that both meet the machine's quiet moments.
const TURNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [peers, set, seed, words @ ..] = &arguments[..] else {
        return Err("usage: compare PEERS_PROGRAM INSTRUCTION_SET SEED [WORD…]".into());
    };
    let set = InstructionSet::available().into_iter().find(|known| known.name() == set);
    let set = set.ok_or("this CPU has no such instruction set")?;
    println!("Millions of samples a second, with {}.\n", set.name());
    println!("| case | quick-noise | FastNoise2 | matgraph | ratio |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for (number, case) in cases(seed.parse()?).iter().enumerate() {
        let name = name(case);
        if !words.iter().all(|word| name.contains(word)) {
            continue;
        }
        let options = Options { gradient: case.slopes, ..Options::default() };
        let sampler = graph(case).parse::<Graph>()?.sampler(&options)?.with_instruction_set(set);
        let mut best = [0.0_f64; 3];
        for _ in 0..TURNS {
            let output = Command::new(peers).args([seed, &number.to_string()]).output()?;
            let speeds = str::from_utf8(&output.stdout)?.split_whitespace().map(str::parse);
            let [quick, fast] = speeds.collect::<Result<Vec<f64>, _>>()?[..] else {
                return Err(String::from_utf8(output.stderr)?.into());
            };
            best = [best[0].max(quick), best[1].max(fast), best[2].max(time(case, &sampler))];
        }
        let ratio = best[2] / best[0].max(best[1]);
        let [quick, fast, own] =
            best.map(|speed| if speed > 0.0 { format!("{speed:.0}") } else { "–".to_owned() });
        println!("| {name} | {quick} | {fast} | {own} | {ratio:.2}× |");
        ratios.push((case.group, ratio));
    }
    println!("\n| against the faster peer | geometric mean | worst |\n|---|--:|--:|");
    for group in ratios.chunk_by(|a, b| a.0 == b.0) {
        let mean = (group.iter().map(|case| case.1.ln()).sum::<f64>() / group.len() as f64).exp();
        let worst = group.iter().map(|case| case.1).fold(f64::MAX, f64::min);
        println!("| {} | {mean:.2}× | {worst:.2}× |", group[0].0);
    }
    Ok(())
}

fn name(case: &Case) -> String {
    let Case { group, noise, layout, octaves, size, cell, .. } = case;
    let power = if *layout == Layout::Cube { '³' } else { '²' };
    match noise {
        Noise::Voxels => format!("{group}: {size}{power}"),
        _ => format!("{group}: {noise:?} ×{octaves}, {size}{power}, cells of {cell:.0}"),
    }
    .to_lowercase()
}

fn graph(case: &Case) -> String {
    let kind = match case.noise {
        Noise::Value => "value_noise",
        Noise::Gradient | Noise::Turned | Noise::Warped => "gradient_noise",
        Noise::Simplex => "simplex_noise",
        Noise::Voronoi => "voronoi",
        Noise::Voxels => return include_str!("../../voxels.matgraph.json").to_owned(),
    };
    let mut nodes = json!({
        "noise": { "type": kind, "frequency": 1.0 / case.cell },
        "layers": { "type": "fractal", "source": "@noise", "octaves": case.octaves },
    });
    let mut result = "@result";
    if case.noise == Noise::Warped {
        nodes["x"] = json!({ "type": "reseed", "source": "@layers", "id": 1 });
        nodes["y"] = json!({ "type": "reseed", "source": "@layers", "id": 2 });
        nodes["result"] = json!({ "type": "warp", "source": "@layers", "offset": ["@x", "@y"], "amount": 2.0 * WARP * case.cell });
    } else if case.noise == Noise::Turned {
        nodes["result"] = json!({ "type": "transform", "source": "@layers", "rotate": TURN });
    } else {
        result = "@layers";
    }
    let domain = if case.layout == Layout::Cube { "volume" } else { "plane" };
    json!({ "matgraph": 2, "domain": domain, "nodes": nodes, "outputs": { "height": result } })
        .to_string()
}

fn time(case: &Case, sampler: &Sampler) -> f64 {
    // The results start on a cache line, as the peers' do.
    let count = case.samples() * sampler.program().channels().len();
    let mut buffer = vec![0.0; count + 16];
    let start = buffer.as_ptr().align_offset(64);
    let results = &mut buffer[start..][..count];
    let axis = Axis { origin: 0.0, step: 1.0, first: 0, count: case.size };
    let (square, [xs, ys]) = (Grid { x: axis, y: axis, ..Grid::image(1, 1) }, case.points());
    case.time(|| match case.layout {
        Layout::Grid => sampler.grid(&square, black_box(results)),
        Layout::Cube => sampler.grid(&Grid { z: axis, ..square }, black_box(results)),
        Layout::Points => sampler.points(&[&xs, &ys], black_box(results)),
        Layout::Single => {
            for (result, (&x, &y)) in results.iter_mut().zip(xs.iter().zip(&ys)) {
                sampler.point(&[x, y], std::slice::from_mut(black_box(result)));
            }
        }
    })
}
