//! The fuzz targets, on inputs that are the same in every run.

use fastrand::Rng;
use matgraph::Lexeme;
use matgraph_conformance::language::Snippet;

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
fn the_parser_survives_damaged_code() {
    let (snippets, mut random) = (Snippet::all(), Rng::with_seed(2));
    let words = |snippet: &Snippet| {
        let code = snippet.node()["code"].as_str().unwrap().to_owned();
        Lexeme::split(&code).into_iter().map(|(span, _)| code[span].to_owned()).collect::<Vec<_>>()
    };
    let all: Vec<Vec<String>> = snippets.iter().map(words).collect();
    for own in all.iter().cycle().take(12_000) {
        let (mut own, other) = (own.clone(), random.choice(&all).unwrap());
        for _ in 0..random.usize(1..3) {
            let (from, to) = (random.usize(..other.len() - 4), random.usize(..own.len() - 4));
            let [added, removed] =
                if random.bool() { [1, 1] } else { [random.usize(..4), random.usize(..4)] };
            own.splice(to..to + removed, other[from..from + added].iter().cloned());
        }
        matgraph_fuzz::expression(own.concat().as_bytes());
    }
    noise(matgraph_fuzz::expression, 200);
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
