//! A program's shaders: plain ones, and [rebased](matgraph::origin) ones for far away or late.

use matgraph::origin::{Origin, Rebased};
use matgraph::{Program, Uniforms};
use matgraph_codegen::Samples;

use crate::DeviceError;
use crate::device::guarded;
use crate::kernel::Kernel;

pub(crate) struct Forms {
    pub(crate) program: Program,
    is_animated: bool,
    rebased: Option<Rebased>,
    /// Plain and rebased, each for points and for grids.
    kernels: [[Option<Kernel>; 2]; 2],
}

impl Forms {
    pub(crate) fn new(program: &Program) -> Self {
        Self {
            program: program.clone(),
            is_animated: program.is_animated(),
            rebased: None,
            kernels: <_>::default(),
        }
    }

    /// The kernel for positions that are given from `origin`, compiled if this is its first use, with
    /// its program and its uniforms.
    pub(crate) fn at(
        &mut self,
        device: &wgpu::Device,
        samples: Samples,
        uniforms: &Uniforms,
        origin: Origin,
    ) -> Result<(&Kernel, &Program, Uniforms), DeviceError> {
        let is_rebased = !origin.is_zero() || self.is_animated && uniforms.is_late();
        let (program, uniforms) = if is_rebased {
            let rebased = self.rebased.get_or_insert_with(|| Rebased::new(&self.program, true));
            (&rebased.program, rebased.uniforms(uniforms, origin))
        } else {
            (&self.program, uniforms.clone())
        };
        let kernel = match &mut self.kernels[usize::from(is_rebased)]
            [usize::from(samples == Samples::Grid)]
        {
            Some(kernel) => kernel,
            slot => slot.insert(guarded(device, || Kernel::new(device, program, samples))?),
        };
        Ok((kernel, program, uniforms))
    }
}
