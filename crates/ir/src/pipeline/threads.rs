//! Sharing a pass among threads.

use std::sync::{Mutex, PoisonError};

/// How many threads a pass may use, the caller's included.
///
/// They are started for the pass, rather than taken from a pool. Buffers are built on first use, so
/// a pool's own threads may all be waiting for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(pub usize);

impl Threads {
    /// Does `work` on each of `items`, in any order.
    pub fn for_each<T>(
        self,
        items: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) {
        let (helpers, items) = (self.0.min(items.len()).saturating_sub(1), Mutex::new(items));
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        std::thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            (0..helpers).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, drain)));
            drain();
        });
    }

    /// The results of `work` on `0..count`, in order.
    pub fn map<T: Send>(self, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
        self.for_each(results.iter_mut().enumerate(), |(index, result)| {
            *result = Some(work(index))
        });
        results.into_iter().flatten().collect()
    }
}
