//! Runs the passes that make a program's buffers.

use std::sync::{Arc, OnceLock};

use matgraph_ir::code::Source;
use matgraph_ir::pipeline::{self, Backend, Frame, Operation, Pass, Plane, Threads};
use matgraph_ir::program::{Program, Uniforms};

use crate::{Grid, InstructionSet, Sampler};

/// The rows that a thread fills at once. Each band starts its lattices afresh.
const BAND: usize = 64;

/// The building of buffers was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// A sampler's buffers.
#[derive(Clone)]
pub(crate) struct Buffers {
    /// The settings that they depend on, and their present [state](pipeline::state).
    sources: Arc<[Source]>,
    state: u64,
    /// Clones share it until their states differ, so what one builds is there for all.
    built: Arc<OnceLock<Vec<Arc<Plane>>>>,
    /// Those before a change of settings, which keep the unchanged ones from being built again.
    earlier: Option<Arc<OnceLock<Vec<Arc<Plane>>>>>,
}

impl Buffers {
    pub(crate) fn new(program: &Program, uniforms: &Uniforms) -> Self {
        let sources: Arc<[Source]> = pipeline::sources(program.buffers()).into();
        let built = if program.buffers().is_empty() { Vec::new().into() } else { OnceLock::new() };
        Self {
            state: pipeline::state(&sources, uniforms),
            sources,
            built: Arc::new(built),
            earlier: None,
        }
    }

    /// Forgets the planes if they are for other settings.
    #[inline]
    pub(crate) fn refresh(&mut self, uniforms: &Uniforms) {
        if self.sources.is_empty() {
            return;
        }
        let state = pipeline::state(&self.sources, uniforms);
        if std::mem::replace(&mut self.state, state) != state {
            let before = std::mem::take(&mut self.built);
            if before.get().is_some() {
                self.earlier = Some(before);
            }
        }
    }

    pub(crate) fn set(&mut self, planes: Vec<Arc<Plane>>) {
        self.built = Arc::new(planes.into());
    }

    #[inline]
    pub(crate) fn build(
        &self,
        program: &Program,
        uniforms: &Uniforms,
        instruction_set: InstructionSet,
        go_on: &dyn Fn() -> bool,
    ) -> Result<&[Arc<Plane>], Cancelled> {
        if let Some(planes) = self.built.get() {
            return Ok(planes);
        }
        let backend = &mut Passes { instruction_set, go_on };
        let planes = program.cache().build(backend, program.buffers(), uniforms)?;
        Ok(self.built.get_or_init(|| planes))
    }
}

/// The interpreter, as what runs passes.
pub struct Passes<'a> {
    /// For the programs among them.
    pub instruction_set: InstructionSet,
    /// Is asked before each pass.
    pub go_on: &'a dyn Fn() -> bool,
}

impl Passes<'_> {
    /// As many as rayon would use, with the feature `threads`, and else only the caller's.
    pub fn threads() -> Threads {
        #[cfg(feature = "threads")]
        return Threads(rayon::current_num_threads());
        #[cfg(not(feature = "threads"))]
        Threads(1)
    }
}

impl Backend for Passes<'_> {
    type Plane = Plane;
    type Error = Cancelled;

    fn run(
        &mut self,
        pass: &Pass,
        inputs: &[Arc<Plane>],
        wanted: &[usize],
        uniforms: &Uniforms,
    ) -> Result<Vec<Plane>, Cancelled> {
        if !(self.go_on)() {
            return Err(Cancelled);
        }
        Ok(match &pass.operation {
            Operation::Filter(filter) => {
                let inputs: Vec<&Plane> = inputs.iter().map(Arc::as_ref).collect();
                filter.run(&inputs, wanted, Self::threads())
            }
            Operation::Fill(program, frame) => {
                let program = program.with_channels(wanted);
                let mut sampler = Sampler::from(program).with_instruction_set(self.instruction_set);
                sampler.set_uniforms(uniforms.clone());
                sampler.set_planes(inputs.to_vec());
                fill(&sampler, frame)
            }
        })
    }
}

fn fill(sampler: &Sampler, frame: &Frame) -> Vec<Plane> {
    let grid = &Grid::from(*frame);
    let count = sampler.program().channels().len();
    Plane::from_bands(frame.size, count, (BAND, Passes::threads()), |top, bands| {
        let rows = top..frame.size[1].min(top + BAND);
        let strips = Sampler::strips(grid, bands.iter_mut().map(|band| &mut **band));
        for (strip, mut parts) in strips.into_iter().enumerate() {
            sampler.tile(grid, strip, rows.clone(), &mut parts);
        }
    })
}
