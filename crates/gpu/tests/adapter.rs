//! `scripts/test` runs this first, to learn whether it must install a software driver.

use matgraph_gpu::{Adapters, Gpu};

#[test]
fn there_is_an_adapter() {
    assert!(!Gpu::open(Adapters::Any).unwrap().name().is_empty());
}
