//! The fuzz targets, on inputs that are the same in every run.

use fastrand::Rng;

fn noise(target: fn(&[u8]), runs: u64) {
    for seed in 0..runs {
        let mut bytes = [0; 600];
        Rng::with_seed(seed).fill(&mut bytes);
        target(&bytes);
    }
}

#[test]
fn the_loader_survives_damaged_examples() {
    let mut random = Rng::with_seed(1);
    for example in matgraph_examples::ALL.iter().cycle().take(2000) {
        let mut bytes = example.text.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let [from, to] = [(); 2].map(|()| random.usize(..bytes.len() - 12));
            let piece = bytes[from..from + random.usize(..12)].to_vec();
            bytes.splice(to..to + random.usize(..12), piece);
        }
        matgraph_fuzz::loader(&bytes);
    }
}

#[test]
fn places_count_from_after_every_byte_order_mark() {
    matgraph_fuzz::loader("\u{feff}\u{feff}é".as_bytes());
}

#[test]
fn the_compiler_survives_random_graphs() {
    noise(matgraph_fuzz::compiler, 1500);
}

#[test]
fn the_interpreter_survives_random_programs() {
    noise(matgraph_fuzz::interpreter, 3000);
}
