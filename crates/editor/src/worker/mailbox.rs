//! What the two sides of a [`Worker`](super::Worker) share, and the thread that serves it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Job;

pub(crate) struct Mailbox<Request, Reply> {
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

impl<Request, Reply> State<Request, Reply> {
    fn is_busy(&self) -> bool {
        self.is_working || self.next.is_some()
    }

    fn is_superseded(&self) -> bool {
        self.next.is_some() || self.is_closed
    }
}

impl<Request, Reply> Mailbox<Request, Reply> {
    pub(super) fn new(context: &egui::Context) -> Self {
        let state = State { next: None, replies: Vec::new(), is_working: false, is_closed: false };
        Self { state: state.into(), changed: Condvar::new(), context: context.clone() }
    }

    fn lock(&self) -> MutexGuard<'_, State<Request, Reply>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn put(&self, request: Request) {
        self.lock().next = Some(request);
        self.changed.notify_all();
    }

    /// Ends the work in hand, and starts on the request that is waiting, if there is one.
    pub(crate) fn take(&self) -> Option<Request> {
        let mut state = self.lock();
        let request = state.next.take().filter(|_| !state.is_closed);
        state.is_working = request.is_some();
        self.changed.notify_all();
        request
    }

    pub(super) fn replies(&self) -> Vec<Reply> {
        std::mem::take(&mut self.lock().replies)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.lock().is_busy()
    }

    pub(super) fn wait_until_idle(&self, limit: Duration) {
        drop(self.changed.wait_timeout_while(self.lock(), limit, |state| state.is_busy()));
    }

    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_all();
    }

    /// Sleeps until there is a request, and says so, or until the worker is dropped.
    fn wait_for_request(&self) -> bool {
        let waited = self.changed.wait_while(self.lock(), |state| !state.is_superseded());
        !waited.unwrap_or_else(PoisonError::into_inner).is_closed
    }
}

impl<Request: Send + 'static, Reply: Send + 'static> Mailbox<Request, Reply> {
    /// Starts a thread that does `work` on each request, and replies with `failure` if that panics.
    pub(super) fn serve(
        self: &Arc<Self>,
        mut work: impl FnMut(Request, &dyn Job<Reply>) + Send + 'static,
        failure: fn(String) -> Option<Reply>,
    ) {
        let mailbox = self.clone();
        std::thread::spawn(move || {
            #[cfg(not(target_family = "wasm"))]
            give_way();
            while mailbox.wait_for_request() {
                while let Some(request) = mailbox.take() {
                    // A fault has been printed by now, and need not cost the user this view for good.
                    if catch_unwind(AssertUnwindSafe(|| work(request, &*mailbox))).is_err()
                        && let Some(reply) = failure("the editor met a fault of its own".to_owned())
                    {
                        mailbox.reply(reply);
                    }
                }
            }
        });
    }
}

/// The window's thread must not wait for a core. On Linux the threads that this one starts, rayon's
/// and a software adapter's, give way too.
#[cfg(not(target_family = "wasm"))]
fn give_way() {
    /// Out of 99: below the usual on every system.
    const PRIORITY: u8 = 22;
    let set = |low| thread_priority::ThreadPriority::Crossplatform(low).set_for_current();
    _ = PRIORITY.try_into().map(set);
}

impl<Request: Send, Reply: Send> Job<Reply> for Mailbox<Request, Reply> {
    fn is_stale(&self) -> bool {
        self.lock().is_superseded()
    }

    fn rest(&self, time: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(self.lock(), time, |it| !it.is_superseded());
        !waited.unwrap_or_else(PoisonError::into_inner).0.is_superseded()
    }

    fn reply(&self, reply: Reply) {
        self.lock().replies.push(reply);
        self.context.request_repaint();
    }
}
