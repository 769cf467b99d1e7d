//! Times one filter on one picture, for `benchmarks/filters.py`.
//!
//! Usage: `filters NAME RADIUS THREADS < PICTURE`, where the picture is a square of raw 32-bit floats.
//! It prints the best time in milliseconds.

use std::error::Error;
use std::hint::black_box;
use std::io::Read;
use std::time::Instant;

use matgraph::pipeline::{Filter, Plane, Threads};
use matgraph::program::Edge;
use matgraph_filters::{Blur, Distance, Grow, Islands};

const REPEATS: usize = 7;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, radius, threads] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: filters NAME RADIUS THREADS < PICTURE".into());
    };
    let (radius, threads, mut bytes) = (radius.parse()?, Threads(threads.parse()?), Vec::new());
    std::io::stdin().read_to_end(&mut bytes)?;
    let texels: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let picture = Plane::new([texels.len().isqrt(); 2], texels);
    let (edge, side) = (Edge::Clamp, picture.size()[0] as f32);
    let (filter, numbers): (&dyn Filter, &[f32]) = match name.as_str() {
        "blur" => (&Blur(edge), &[radius, radius, 0.0]),
        "grow" => (&Grow(edge), &[radius]),
        "distance" => (&Distance { edge, texel: 1.0, diagonal: side.hypot(side) }, &[]),
        "islands" => (&Islands { edge, texel: 1.0, extent: side }, &[]),
        _ => return Err(format!("there is no filter `{name}`").into()),
    };
    let numbers: Vec<Plane> = numbers.iter().map(|&it| Plane::new([1, 1], vec![it])).collect();
    let inputs: Vec<&Plane> = [&picture].into_iter().chain(&numbers).collect();
    let time = |_| {
        let start = Instant::now();
        black_box(filter.run(&inputs, &[0], threads));
        start.elapsed()
    };
    println!("{}", 1e3 * (0..REPEATS).map(time).min().unwrap_or_default().as_secs_f64());
    Ok(())
}
