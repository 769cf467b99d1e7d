//! A sampler's buffers, kept up to date with its settings.

use std::sync::Arc;

use matgraph::pipeline::{self, Cache, Passes};
use matgraph::{InstructionSet, Program, Uniforms};

use crate::device::guarded;
use crate::passes::{GpuPasses, SharedPlane};
use crate::{DeviceError, Gpu};

pub(crate) struct Buffers {
    /// With `None`, the CPU builds them.
    on_gpu: Option<(GpuPasses, Cache<SharedPlane>)>,
    planes: Vec<Arc<SharedPlane>>,
    /// The [state](pipeline::state) of the settings that those were built at.
    state: Option<u64>,
}

impl Buffers {
    pub(crate) fn new(gpu: &Gpu, builds_on_gpu: bool) -> Self {
        let on_gpu = builds_on_gpu.then(|| (GpuPasses::new(gpu), Cache::default()));
        Self { on_gpu, planes: Vec::new(), state: None }
    }

    /// A plane for each of the program's buffers.
    pub(crate) fn planes(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        uniforms: &Uniforms,
    ) -> Result<&[Arc<SharedPlane>], DeviceError> {
        let state = Some(pipeline::state(&pipeline::sources(program.buffers()), uniforms));
        if state != self.state && !program.buffers().is_empty() {
            self.planes = self.build(gpu, program, uniforms)?;
            self.state = state;
        }
        Ok(&self.planes)
    }

    /// The same for any of a graph's programs, which share what their passes have made.
    pub(crate) fn build(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        uniforms: &Uniforms,
    ) -> Result<Vec<Arc<SharedPlane>>, DeviceError> {
        Ok(match &mut self.on_gpu {
            // Only the CPU's passes keep their precision late in time.
            Some((passes, cache)) if !uniforms.is_late() => {
                let built =
                    guarded(&gpu.device, || cache.build(passes, program.buffers(), uniforms));
                // What a failure leaves behind may be invalid.
                built
                    .inspect_err(|_| (*passes, *cache) = (GpuPasses::new(gpu), Cache::default()))?
            }
            _ => {
                let cpu = &mut Passes { instruction_set: InstructionSet::best(), go_on: &|| true };
                let planes = program
                    .cache()
                    .build(cpu, program.buffers(), uniforms)
                    .expect("nothing stops it");
                let shared = |plane| {
                    self.planes
                        .iter()
                        .find(|known| known.is(&plane))
                        .cloned()
                        .unwrap_or_else(|| Arc::new(SharedPlane::on_host(plane)))
                };
                planes.into_iter().map(shared).collect()
            }
        })
    }
}
