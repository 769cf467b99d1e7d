//! The GPU benchmark's hand-written shader compiles. Only the benchmark runs it.

use matgraph_gpu::{Adapters, Gpu, pipeline};

#[test]
fn the_baseline_compiles() {
    let device = Gpu::open(Adapters::Any).unwrap().device;
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    pipeline(&device, include_str!("../../../benchmarks/handwritten_fbm.wgsl"));
    assert!(pollster::block_on(errors.pop()).is_none());
}
