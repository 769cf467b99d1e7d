//! The threads that do the work while the GIL is released.
//!
//! rayon's global pool is never used: its threads do not survive a fork, as `multiprocessing` makes,
//! and work that is given to it in the child would wait for ever.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// As for the command line's `--threads`.
const MOST_THREADS: i64 = 1024;

/// A main thread's, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

/// How long Ctrl-C can go unseen.
const PATIENCE: Duration = Duration::from_millis(50);

struct State {
    /// 0 means one for each core.
    threads: usize,
    /// With the process that its threads are in.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

/// It is only locked with the GIL held, so no fork finds it locked.
static STATE: Mutex<State> = Mutex::new(State { threads: 0, pool: None });

impl State {
    fn retire(&mut self) {
        // Dropping a parent's pool would take locks that its lost threads may hold.
        std::mem::forget(self.pool.take().filter(|(process, _)| *process != std::process::id()));
    }
}

/// Sets how many threads later calls use. `None` means one for each core.
#[pyfunction]
pub(crate) fn set_threads(count: Option<i64>) -> PyResult<()> {
    if count.is_some_and(|count| !(1..=MOST_THREADS).contains(&count)) {
        return Err(PyValueError::new_err(format!("the threads must be from 1 to {MOST_THREADS}")));
    }
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    state.threads = count.unwrap_or(0) as usize;
    state.retire();
    Ok(())
}

fn pool(_: Python<'_>) -> PyResult<Arc<ThreadPool>> {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = state.pool.as_ref().filter(|it| it.0 == std::process::id()) {
        return Ok(pool.clone());
    }
    state.retire();
    let built = ThreadPoolBuilder::new().num_threads(state.threads).stack_size(STACK_BYTES).build();
    let pool = Arc::new(built.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    state.pool = Some((std::process::id(), pool.clone()));
    Ok(pool)
}

/// Does `work` in the pool. It is given a function that turns false once Ctrl-C is pressed.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&(dyn Fn(f64) -> bool + Sync)) -> T + Send,
) -> PyResult<T> {
    let (pool, is_stopped) = (pool(py)?, &AtomicBool::new(false));
    let outcome = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| _ = sender.send(work(&|_| !is_stopped.load(Ordering::Relaxed))));
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {}
                    ended => return ended.ok().map(Ok),
                }
                if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals()) {
                    is_stopped.store(true, Ordering::Relaxed);
                    return Some(Err(signal));
                }
            }
        })
    });
    outcome.expect("work that gives nothing has panicked, and so has its scope")
}
