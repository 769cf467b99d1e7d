//! Prints the speeds of quick-noise and of FastNoise2 for one case, or 0 for a peer that has no
//! such feature.
//!
//! Usage: `peers SEED NUMBER`

#[path = "../../case.rs"]
#[expect(dead_code, reason = "only the other side reads a case's group")]
mod case;
mod fastnoise;
mod quick;

use std::hint::black_box;

use case::{Case, cases};

fn main() {
    let argument = |index| std::env::args().nth(index).and_then(|text| text.parse::<u64>().ok());
    let case = cases(argument(1).expect("a seed"))[argument(2).expect("a case") as usize];
    println!("{} {}", quick::speed(&case), fastnoise::speed(&case));
}

/// One buffer for each sample that a point takes, starting on a cache line.
fn time(case: &Case, mut sample: impl FnMut(usize, &mut [f32])) -> f64 {
    let mut buffers = vec![vec![0.0; case.samples() + 16]; if case.slopes { 3 } else { 1 }];
    case.time(|| {
        for (tap, buffer) in buffers.iter_mut().enumerate() {
            let start = buffer.as_ptr().align_offset(64);
            sample(tap, black_box(&mut buffer[start..][..case.samples()]));
        }
    })
}
