//! A thread that only ever works on the newest request.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use thread_priority::ThreadPriority;

/// Out of 99: below the usual on every system.
const PRIORITY: u8 = 22;

pub(crate) struct Worker<Request, Reply> {
    shared: Arc<Shared<Request, Reply>>,
    /// Of the last request.
    key: Option<u64>,
}

/// The worker's side of one request.
pub(crate) struct Job<'a, Request, Reply>(&'a Shared<Request, Reply>);

struct Shared<Request, Reply> {
    state: Mutex<State<Request, Reply>>,
    changed: Condvar,
    context: egui::Context,
}

struct State<Request, Reply> {
    next: Option<Request>,
    replies: Vec<Reply>,
    is_working: bool,
    is_closed: bool,
}

impl<Request, Reply> Shared<Request, Reply> {
    fn lock(&self) -> MutexGuard<'_, State<Request, Reply>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sleeps until there is a request, or gives `None` once the worker is dropped.
    fn take(&self) -> Option<Request> {
        let mut state = self.lock();
        state.is_working = false;
        self.changed.notify_all();
        let waited = self.changed.wait_while(state, |state| !state.is_superseded());
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.is_working = true;
        state.next.take().filter(|_| !state.is_closed)
    }
}

impl<Request, Reply> State<Request, Reply> {
    fn is_busy(&self) -> bool {
        self.is_working || self.next.is_some()
    }

    fn is_superseded(&self) -> bool {
        self.next.is_some() || self.is_closed
    }
}

impl<Request: Send + 'static, Reply: Send + 'static> Worker<Request, Reply> {
    pub(crate) fn new(
        context: &egui::Context,
        mut work: impl FnMut(Request, &Job<Request, Reply>) + Send + 'static,
    ) -> Self {
        let state = State { next: None, replies: Vec::new(), is_working: false, is_closed: false };
        let shared =
            Shared { state: state.into(), changed: Condvar::new(), context: context.clone() };
        let (shared, key) = (Arc::new(shared), None);
        let theirs = shared.clone();
        std::thread::spawn(move || {
            // The window's thread must not wait for a core. On Linux the threads that this one
            // starts, rayon's and a software adapter's, give way too.
            _ = PRIORITY.try_into().map(|low| ThreadPriority::Crossplatform(low).set_for_current());
            while let Some(request) = theirs.take() {
                // A fault has been printed by now, and need not cost the user this view for good.
                _ = catch_unwind(AssertUnwindSafe(|| work(request, &Job(&theirs))));
            }
        });
        Self { shared, key }
    }

    /// Replaces any request that is waiting.
    pub(crate) fn send(&mut self, request: Request) {
        self.shared.lock().next = Some(request);
        self.shared.changed.notify_all();
    }

    /// [`Self::send`], unless the last request had the same `key`.
    pub(crate) fn want(&mut self, key: u64, request: impl FnOnce() -> Request) {
        if self.key.replace(key) != Some(key) {
            self.send(request());
        }
    }

    /// Oldest first.
    pub(crate) fn replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.shared.lock().replies)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.shared.lock().is_busy()
    }

    /// Waits for the work in hand, but not for ever.
    pub(crate) fn finish(&self) {
        let (state, limit) = (self.shared.lock(), Duration::from_secs(5));
        drop(self.shared.changed.wait_timeout_while(state, limit, |state| state.is_busy()));
    }
}

impl<Request, Reply> Drop for Worker<Request, Reply> {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.changed.notify_all();
    }
}

impl<Request, Reply> Job<'_, Request, Reply> {
    /// Whether nobody wants the rest of this work.
    pub(crate) fn is_stale(&self) -> bool {
        self.0.lock().is_superseded()
    }

    /// Leaves the cores to more urgent work for a while, and says whether to go on.
    pub(crate) fn rest(&self, time: Duration) -> bool {
        let waited =
            self.0.changed.wait_timeout_while(self.0.lock(), time, |it| !it.is_superseded());
        !waited.unwrap_or_else(PoisonError::into_inner).0.is_superseded()
    }

    pub(crate) fn reply(&self, reply: Reply) {
        self.0.lock().replies.push(reply);
        self.0.context.request_repaint();
    }
}
