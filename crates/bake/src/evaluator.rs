//! One interface to both back ends.

use matgraph::origin::Blocks;
use matgraph::{Grid, Program, Sampler, Uniforms};

use crate::Threads;

/// A program on some back end. Results are planar, as [`Sampler`] gives them.
pub trait Evaluator: Send {
    /// The program that it evaluates.
    fn program(&self) -> &Program;

    /// Itself, if it runs on the CPU.
    fn cpu(&self) -> Option<&Cpu>;

    /// The same back end, at the same uniforms, for the program's [detail](Program::detail).
    fn detail(&mut self) -> Option<&mut dyn Evaluator>;

    /// See [`Sampler::uniforms`].
    fn uniforms(&self) -> &Uniforms;

    /// The threads for the work around it, such as averaging its results.
    fn threads(&self) -> Threads;

    /// See [`Sampler::set_uniforms`].
    fn set_uniforms(&mut self, uniforms: Uniforms);

    /// See [`Sampler::points`].
    fn points(&mut self, coordinates: &[Vec<f32>], results: &mut [f32]) -> Result<(), DeviceError>;

    /// See [`Sampler::points_in_blocks`].
    fn far_points(
        &mut self,
        coordinates: &[Vec<f64>],
        blocks: Blocks,
        results: &mut [f32],
    ) -> Result<(), DeviceError>;

    /// The same, but as quick as [`Self::points`] if all lie near the origin.
    fn points_f64(
        &mut self,
        coordinates: &[Vec<f64>],
        blocks: Blocks,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let positions = &coordinates[..self.program().domain().dimensions()];
        if positions.iter().any(|all| {
            all.iter().fold(false, |is_far, part| is_far | (part.abs() >= blocks.reach()))
        }) {
            return self.far_points(coordinates, blocks, results);
        }
        let narrowed: Vec<Vec<f32>> =
            coordinates.iter().map(|all| all.iter().map(|&part| part as f32).collect()).collect();
        self.points(&narrowed, results)
    }

    /// See [`Sampler::grid`].
    fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError>;
}

/// Why the GPU could not do its work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// None of the wanted kind was found.
    #[error("no GPU adapter was found: install a Vulkan, Metal, DirectX 12 or OpenGL driver")]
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
    detail: Option<Box<Self>>,
}

impl Cpu {
    /// Runs `sampler` on `threads`.
    pub fn new(sampler: Sampler, threads: Threads) -> Self {
        let detail =
            sampler.program().detail().map(|detail| Self::new(Sampler::new(detail), threads));
        Self { sampler, threads, detail: detail.map(Box::new) }
    }

    /// The same, on other threads.
    pub fn with_threads(self, threads: Threads) -> Self {
        let detail = self.detail.map(|detail| Box::new(detail.with_threads(threads)));
        Self { threads, detail, ..self }
    }
}

impl Evaluator for Cpu {
    fn program(&self) -> &Program {
        self.sampler.program()
    }

    fn cpu(&self) -> Option<&Cpu> {
        Some(self)
    }

    fn detail(&mut self) -> Option<&mut dyn Evaluator> {
        let (detail, uniforms) = (self.detail.as_deref_mut()?, self.sampler.uniforms());
        if detail.uniforms() != uniforms {
            detail.set_uniforms(uniforms.clone());
        }
        Some(detail)
    }

    fn uniforms(&self) -> &Uniforms {
        self.sampler.uniforms()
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

    fn far_points(
        &mut self,
        coordinates: &[Vec<f64>],
        blocks: Blocks,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let coordinates: Vec<&[f64]> = coordinates.iter().map(Vec::as_slice).collect();
        match self.threads {
            Threads::Caller => self.sampler.points_in_blocks(&coordinates, blocks, results),
            #[cfg(feature = "threads")]
            Threads::Pool => self.sampler.points_f64_parallel(&coordinates, blocks, results),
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
