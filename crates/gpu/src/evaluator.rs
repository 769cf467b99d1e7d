//! The GPU as a back end for bakes.

use matgraph::origin::Blocks;
use matgraph::{Grid, Program, Uniforms};
use matgraph_bake::{Accelerator, Cpu, Evaluator, Threads};

use crate::{Adapters, DeviceError, Gpu, GpuSampler};

impl Accelerator for Gpu {
    fn open() -> Result<Self, DeviceError> {
        Self::open(Adapters::Any)
    }

    fn is_software(&self) -> bool {
        self.is_software()
    }

    fn evaluator(&self, program: &Program) -> Box<dyn Evaluator> {
        Box::new(GpuSampler::for_baking(self, program))
    }
}

impl Evaluator for GpuSampler {
    fn program(&self) -> &Program {
        self.program()
    }

    fn cpu(&self) -> Option<&Cpu> {
        None
    }

    fn detail(&mut self) -> Option<&mut dyn Evaluator> {
        Some(self.detail_sampler()?)
    }

    fn uniforms(&self) -> &Uniforms {
        self.uniforms()
    }

    fn threads(&self) -> Threads {
        Threads::Pool
    }

    fn set_uniforms(&mut self, uniforms: Uniforms) {
        self.set_uniforms(uniforms);
    }

    fn points(&mut self, coordinates: &[Vec<f32>], results: &mut [f32]) -> Result<(), DeviceError> {
        self.points(&coordinates.iter().map(Vec::as_slice).collect::<Vec<_>>(), results)
    }

    fn far_points(
        &mut self,
        coordinates: &[Vec<f64>],
        blocks: Blocks,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        self.points_in_blocks(
            &coordinates.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            blocks,
            results,
        )
    }

    fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError> {
        self.grid(grid, results)
    }
}
