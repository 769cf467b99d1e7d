//! One interface to both back ends.

use matgraph::{Grid, Program, Sampler, Uniforms};

use crate::Threads;

/// A program on some back end. Results are planar, as [`Sampler`] gives them.
pub trait Evaluator: Send {
    /// The program that it evaluates.
    fn program(&self) -> &Program;

    /// Whether it runs on a GPU.
    fn is_gpu(&self) -> bool;

    /// The threads for the work around it, such as averaging its results.
    fn threads(&self) -> Threads;

    /// See [`Sampler::set_uniforms`].
    fn set_uniforms(&mut self, uniforms: Uniforms);

    /// See [`Sampler::points`].
    fn points(&mut self, coordinates: &[Vec<f32>], results: &mut [f32]) -> Result<(), DeviceError>;

    /// See [`Sampler::grid`].
    fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError>;
}

/// Why the GPU could not do its work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// None of the wanted kind was found.
    #[error("no GPU adapter was found: install a Vulkan, Metal or DirectX 12 driver")]
    NoAdapter,
    /// A sample is more than a shader can safely do.
    #[error("the graph is over the GPU's limit of {limit} {what}; evaluate it on the CPU")]
    TooLarge {
        /// The most allowed.
        limit: u64,
        /// What is counted.
        what: &'static str,
    },
    /// It was lost, ran out of memory or refused the work.
    #[error("the GPU failed: {0}")]
    Failed(String),
}

impl DeviceError {
    /// A failure with this cause.
    pub fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

/// The interpreter as an [`Evaluator`]. It never fails.
#[derive(Clone, Debug)]
pub struct Cpu {
    sampler: Sampler,
    threads: Threads,
}

impl Cpu {
    /// Runs `sampler` on `threads`.
    pub fn new(sampler: Sampler, threads: Threads) -> Self {
        Self { sampler, threads }
    }
}

impl Evaluator for Cpu {
    fn program(&self) -> &Program {
        self.sampler.program()
    }

    fn is_gpu(&self) -> bool {
        false
    }

    fn threads(&self) -> Threads {
        self.threads
    }

    fn set_uniforms(&mut self, uniforms: Uniforms) {
        self.sampler.set_uniforms(uniforms);
    }

    fn points(&mut self, coordinates: &[Vec<f32>], results: &mut [f32]) -> Result<(), DeviceError> {
        let coordinates: Vec<&[f32]> = coordinates.iter().map(Vec::as_slice).collect();
        match self.threads {
            _ if results.is_empty() => {}
            Threads::Caller => self.sampler.points(&coordinates, results),
            #[cfg(feature = "threads")]
            Threads::Pool => self.sampler.points_parallel(&coordinates, results),
        }
        Ok(())
    }

    fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError> {
        match self.threads {
            Threads::Caller => self.sampler.grid(grid, results),
            #[cfg(feature = "threads")]
            Threads::Pool => self.sampler.grid_parallel(grid, results),
        }
        Ok(())
    }
}
