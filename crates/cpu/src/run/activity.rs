//! What the interpreter is doing, for a sampling profiler to read from another thread.

use std::sync::atomic::{AtomicU32, Ordering};

use matgraph_ir::code::Value;

/// Work that no instruction stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chore {
    /// Placing positions, and finding the way through a grid.
    SetUp,
    /// Laying out packed rows.
    Packing,
    /// Writing results.
    Output,
}

impl Chore {
    pub(crate) const ALL: [Self; 3] = [Self::SetUp, Self::Packing, Self::Output];
}

/// The number of a [`Chore`], or after those, of an instruction. Noting one costs a single store.
#[derive(Default)]
pub(crate) struct Activity(AtomicU32);

impl Activity {
    #[inline(always)]
    pub(crate) fn chore(&self, chore: Chore) {
        self.0.store(chore as u32, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn instruction(&self, label: Value) {
        self.0.store((Chore::ALL.len() + label.index()) as u32, Ordering::Relaxed);
    }

    pub(crate) fn number(&self) -> usize {
        self.0.load(Ordering::Relaxed) as usize
    }
}
