//! Rust's side of compare.py. For each line of its input, it samples a graph once and prints the
//! seconds of CPU time that took.
//!
//! Usage: in_rust GRAPH grid|points SIDE

use std::error::Error;
use std::hint::black_box;

use cpu_time::ProcessTime;
use matgraph::{Graph, Grid, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, graph, layout, side] = &arguments[..] else {
        return Err("usage: in_rust GRAPH grid|points SIDE".into());
    };
    let (sampler, side) = (graph.parse::<Graph>()?.sampler(&Options::default())?, side.parse()?);
    let steps = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let place = |index| steps.map(|step: f64| (index as f64 * step).fract() as f32);
    let points: Vec<_> = (0..side * side).map(place).collect();
    let mut results = vec![0.0; side * side];
    for _ in std::io::stdin().lines() {
        let start = ProcessTime::now();
        match layout.as_str() {
            "grid" => sampler.grid(&Grid::image(side, side), &mut results),
            _ => sampler.at_each(&points, &mut results),
        }
        black_box(&results);
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
