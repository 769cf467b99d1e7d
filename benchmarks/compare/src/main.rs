//! Times matgraph on one thread, from a JSON graph, in turn with the peers, and prints a table.
//!
//! Usage: `compare PEERS_PROGRAM [WORD…]`. Words keep only the cases whose names have them all.

#[path = "../../case.rs"]
mod case;

use std::error::Error;
use std::hint::black_box;
use std::process::Command;

use case::{Case, Layout, Noise, WARP, cases};
use matgraph::{Axis, Graph, Grid, InstructionSet, Options, Sampler};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let peers = arguments.next().ok_or("the first argument is the peers' program")?;
    let words: Vec<String> = arguments.collect();
    let sets: Vec<_> = InstructionSet::available().into_iter().take(2).collect();
    let second = sets[sets.len() - 1];
    println!("Millions of samples a second.\n");
    println!(
        "| case | quick-noise | FastNoise2 | matgraph, {} | ratio | matgraph, {} |",
        sets[0].name(),
        second.name()
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (number, case) in cases().iter().enumerate() {
        let name = name(case);
        if !words.iter().all(|word| name.contains(word)) {
            continue;
        }
        let output = Command::new(&peers).arg(number.to_string()).output()?;
        let speeds: Vec<f64> = str::from_utf8(&output.stdout)?
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        let [quick, fast] = speeds[..] else {
            return Err(String::from_utf8(output.stderr)?.into());
        };
        let sampler = Sampler::new(
            &graph(case)
                .to_string()
                .parse::<Graph>()?
                .compile(&Options { gradient: case.slopes, ..Options::default() })?,
        );
        let [best, other] =
            [sets[0], second].map(|set| time(case, &sampler.clone().with_instruction_set(set)));
        let peer = |speed: f64| if speed > 0.0 { format!("{speed:.0}") } else { "–".to_owned() };
        println!(
            "| {name} | {} | {} | {best:.0} | {:.2}× | {other:.0} |",
            peer(quick),
            peer(fast),
            best / quick.max(fast)
        );
    }
    Ok(())
}

fn name(case: &Case) -> String {
    let Case { noise, layout, octaves, size, cells, slopes } = case;
    let (slopes, power) = (
        if *slopes { " with slopes" } else { "" },
        if *layout == Layout::Cube { '³' } else { '²' },
    );
    format!("{noise:?} ×{octaves}{slopes}, {layout:?} {size}{power}, {cells} cells").to_lowercase()
}

fn graph(case: &Case) -> serde_json::Value {
    let kind = match case.noise {
        Noise::Value => "value_noise",
        Noise::Gradient | Noise::Warped => "gradient_noise",
        Noise::Simplex => "simplex_noise",
        Noise::Voronoi => "voronoi",
    };
    let domain = match case.layout {
        Layout::Tile => "tile",
        Layout::Cube => "volume",
        Layout::Grid | Layout::Points | Layout::Single => "plane",
    };
    let mut nodes = json!({
        "noise": { "type": kind, "frequency": case.cells },
        "result": { "type": "fractal", "source": "@noise", "octaves": case.octaves },
    });
    if case.noise == Noise::Warped {
        nodes["layers"] = nodes["result"].take();
        nodes["x"] = json!({ "type": "reseed", "source": "@layers", "id": 1 });
        nodes["y"] = json!({ "type": "reseed", "source": "@layers", "id": 2 });
        nodes["result"] = json!({ "type": "warp", "source": "@layers", "offset": ["@x", "@y"], "amount": 2.0 * WARP / case.cells });
    }
    json!({ "matgraph": 1, "domain": domain, "nodes": nodes, "outputs": { "height": "@result" } })
}

fn time(case: &Case, sampler: &Sampler) -> f64 {
    // The results start on a cache line, as the peers' do.
    let count = case.samples() * sampler.program().channels().len();
    let mut buffer = vec![0.0; count + 16];
    let start = buffer.as_ptr().align_offset(64);
    let results = &mut buffer[start..][..count];
    let (square, [xs, ys]) = (Grid::image(case.size, case.size), case.points());
    case.time(|| match case.layout {
        Layout::Grid | Layout::Tile => sampler.grid(&square, black_box(results)),
        Layout::Cube => {
            sampler.grid(&Grid { z: Axis::pixels(case.size), ..square }, black_box(results))
        }
        Layout::Points => sampler.points(&[&xs, &ys], black_box(results)),
        Layout::Single => {
            for (result, (&x, &y)) in results.iter_mut().zip(xs.iter().zip(&ys)) {
                sampler.point(&[x, y], std::slice::from_mut(black_box(result)));
            }
        }
    })
}
