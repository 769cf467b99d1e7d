//! What the interpreter is doing, for a sampling profiler to read from another thread.

use std::sync::atomic::{AtomicUsize, Ordering};

use matgraph_ir::code::Value;

use crate::plan::Link;

/// Work that no instruction stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chore {
    /// Placing positions, and finding the way through a grid.
    SetUp,
    /// Writing results.
    Output,
}

impl Chore {
    pub(crate) const ALL: [Self; 2] = [Self::SetUp, Self::Output];
}

/// The number of a [`Chore`], or after those, of an instruction; or the address of a [`Link`].
/// Noting one costs a single store.
#[derive(Default)]
pub(crate) struct Activity(AtomicUsize);

impl Activity {
    #[inline(always)]
    pub(crate) fn chore(&self, chore: Chore) {
        self.0.store(chore as usize, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn instruction(&self, label: Value) {
        self.0.store(Chore::ALL.len() + label.index(), Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn link(&self, link: &Link) {
        self.0.store(std::ptr::from_ref(link).addr(), Ordering::Relaxed);
    }

    pub(crate) fn number(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}
