//! Prints how accurate and how costly the default antialiasing is on each example.
//!
//! Usage: `bake_errors [SIZE [NAME…]]`. The errors are RMS, in 8-bit steps, against 16×16 samples in
//! 32,768 pixels from all over the image. The times are of filtering alone, with no files.

use std::time::Instant;

use matgraph::{Graph, Grid};
use matgraph_bake::Antialias;
use matgraph_conformance::area::{Reference, bake, cpu, cut, pieces, rms};

fn main() {
    let mut arguments = std::env::args().skip(1);
    let size = arguments.next().map_or(2048, |size| size.parse().expect("a size"));
    let (names, whole): (Vec<_>, _) = (arguments.collect(), Grid::image(size, size));
    println!(
        "| graph | `off`, ms | default, ms | each map: `off` / 3×3 / default |\n|---|--:|--:|---|"
    );
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    for example in matgraph_examples::ALL.iter().filter(|example| is_wanted(example.name)) {
        let graph: Graph = example.text.parse().unwrap();
        let (reference, parts) = (Reference::new(&graph), pieces(&whole, 1 << 15));
        let [(off, quick), (auto, slow)] = [Antialias::Off, Antialias::Auto].map(|antialias| {
            let start = Instant::now();
            let planes = bake(&mut cpu(&graph, antialias), antialias, &whole, &[whole]);
            let milliseconds = 1e3 * start.elapsed().as_secs_f64();
            (cut(&planes, &whole, &parts), milliseconds)
        });
        let [truth, uniform] = [16, 3].map(|side| reference.areas(&parts, side).means);
        let errors = reference.program().outputs().iter().map(|output| {
            let error = |planes: &[_]| {
                255.0 * rms(&planes[output.channels.clone()], &truth[output.channels.clone()])
            };
            format!(
                "{} {:.2} / {:.3} / {:.3}",
                output.name,
                error(&off),
                error(&uniform),
                error(&auto)
            )
        });
        let errors = errors.collect::<Vec<_>>().join("; ");
        println!("| {} | {quick:.0} | {slow:.0} | {errors} |", example.name);
    }
}
