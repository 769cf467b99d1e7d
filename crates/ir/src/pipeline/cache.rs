//! Builds buffers, and finds those that are built already.

use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::schedule::{Schedule, Step};
use super::{Buffer, Pass};
use crate::program::Uniforms;

/// The bytes that a cache keeps unless it is told otherwise.
const CAPACITY: u64 = 256 << 20;

/// What runs passes.
pub trait Backend {
    /// How it holds a buffer.
    type Plane;
    /// Why it may stop.
    type Error;

    /// The results of `pass` whose numbers are `wanted`, in that order.
    fn run(
        &mut self,
        pass: &Pass,
        inputs: &[Arc<Self::Plane>],
        wanted: &[usize],
        uniforms: &Uniforms,
    ) -> Result<Vec<Self::Plane>, Self::Error>;
}

/// The buffers that have been built for a graph and its copies.
///
/// Any buffer that is still in use is found again. Besides those, it keeps the last version of what
/// programs read, and of what a change of parameter, seed or time would start from.
pub struct Cache<Plane> {
    state: Mutex<State<Plane>>,
    finished: Condvar,
}

struct State<Plane> {
    /// By their pass's key and their number.
    in_use: FxHashMap<(u64, usize), Weak<Plane>>,
    /// With their bytes, by signature, the least lately used first.
    kept: IndexMap<u64, (Arc<Plane>, u64), FxBuildHasher>,
    /// The keys of the passes that some thread is running.
    running: FxHashSet<u64>,
    capacity: u64,
    keeps_all: bool,
    passes_run: u64,
}

/// A thread's claim to run a pass.
struct Claim<'a, Plane>(&'a Cache<Plane>, u64);

impl<Plane> Drop for Claim<'_, Plane> {
    fn drop(&mut self) {
        self.0.lock().running.remove(&self.1);
        self.0.finished.notify_all();
    }
}

impl<Plane> Default for Cache<Plane> {
    fn default() -> Self {
        let (in_use, kept, running) = <_>::default();
        let state =
            State { in_use, kept, running, capacity: CAPACITY, keeps_all: false, passes_run: 0 };
        Self { state: Mutex::new(state), finished: Condvar::new() }
    }
}

impl<Plane> fmt::Debug for Cache<Plane> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Cache").finish_non_exhaustive()
    }
}

impl<Plane> Cache<Plane> {
    /// A cache for a graph that is being edited. It keeps every pass's results, up to `bytes`, so
    /// that an edit runs only the passes downstream of it.
    pub fn for_editing(bytes: u64) -> Self {
        let cache = Self::default();
        cache.set_capacity(bytes);
        cache.lock().keeps_all = true;
        cache
    }

    /// Limits the bytes that it keeps alive. They are 256 MiB at first.
    pub fn set_capacity(&self, bytes: u64) {
        let mut state = self.lock();
        state.capacity = bytes;
        state.trim();
    }

    /// How many passes have been run for it.
    pub fn passes_run(&self) -> u64 {
        self.lock().passes_run
    }

    /// The bytes that it keeps alive.
    pub fn bytes_kept(&self) -> u64 {
        self.lock().kept.values().map(|kept| kept.1).sum()
    }

    /// The planes of `buffers`, running only the passes whose results are not at hand.
    pub fn build<B: Backend<Plane = Plane>>(
        &self,
        backend: &mut B,
        buffers: &[Buffer],
        uniforms: &Uniforms,
    ) -> Result<Vec<Arc<Plane>>, B::Error> {
        let mut live = FxHashMap::<u64, Arc<Plane>>::default();
        let schedule = Schedule::new(buffers, |buffer| {
            let found = self.lock().find(buffer, uniforms);
            found.map(|plane| live.insert(buffer.signature(), plane)).is_some()
        });
        for step in &schedule.steps {
            let inputs = step.pass.inputs.iter().map(|input| live[&input.signature()].clone());
            let inputs: Vec<Arc<Plane>> = inputs.collect();
            let results = self.run(backend, step, &inputs, uniforms)?;
            live.extend(step.wanted.iter().map(|buffer| buffer.signature()).zip(results));
            let mut state = self.lock();
            for (input, plane) in step.pass.inputs.iter().zip(&inputs) {
                if state.keeps_all || input.pass.sources != step.pass.sources {
                    state.keep(input, plane);
                }
            }
            step.freed.iter().for_each(|buffer| drop(live.remove(&buffer.signature())));
        }
        let planes: Vec<_> = buffers.iter().map(|it| live[&it.signature()].clone()).collect();
        let mut state = self.lock();
        buffers.iter().zip(&planes).for_each(|(buffer, plane)| state.keep(buffer, plane));
        Ok(planes)
    }

    /// The results of a step. If another thread is making them, this one waits.
    fn run<B: Backend<Plane = Plane>>(
        &self,
        backend: &mut B,
        step: &Step,
        inputs: &[Arc<Plane>],
        uniforms: &Uniforms,
    ) -> Result<Vec<Arc<Plane>>, B::Error> {
        let key = step.pass.key(uniforms);
        let waited = self.finished.wait_while(self.lock(), |state| state.running.contains(&key));
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if let Some(all) = step.wanted.iter().map(|buffer| state.find(buffer, uniforms)).collect() {
            return Ok(all);
        }
        state.running.insert(key);
        drop(state);
        let _claim = Claim(self, key);
        let wanted: Vec<usize> = step.wanted.iter().map(|buffer| buffer.output).collect();
        let results = backend.run(step.pass, inputs, &wanted, uniforms)?;
        let results: Vec<Arc<Plane>> = results.into_iter().map(Arc::new).collect();
        let mut state = self.lock();
        state.passes_run += 1;
        state.in_use.retain(|_, plane| plane.strong_count() > 0);
        let keys = wanted.into_iter().map(|output| (key, output));
        state.in_use.extend(keys.zip(results.iter().map(Arc::downgrade)));
        drop(state);
        Ok(results)
    }

    fn lock(&self) -> MutexGuard<'_, State<Plane>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Plane> State<Plane> {
    fn find(&self, buffer: &Buffer, uniforms: &Uniforms) -> Option<Arc<Plane>> {
        self.in_use.get(&(buffer.pass.key(uniforms), buffer.output))?.upgrade()
    }

    fn keep(&mut self, buffer: &Buffer, plane: &Arc<Plane>) {
        self.kept.shift_remove(&buffer.signature());
        self.kept.insert(buffer.signature(), (plane.clone(), buffer.bytes()));
        self.trim();
    }

    fn trim(&mut self) {
        let mut bytes: u64 = self.kept.values().map(|kept| kept.1).sum();
        while bytes > self.capacity {
            bytes -= self.kept.shift_remove_index(0).map_or(0, |(_, kept)| kept.1);
        }
    }
}
