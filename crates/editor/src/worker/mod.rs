//! Work in the background, only ever on the newest request: on a thread or, in a browser, in a web worker.

mod mailbox;
pub(crate) mod transfer;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use mailbox::Mailbox;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) struct Worker<Request, Reply> {
    mailbox: Arc<Mailbox<Request, Reply>>,
    /// Of the last request.
    key: Option<u64>,
    /// Has the other side look in the mailbox. A thread needs none, since it waits on that.
    #[cfg(target_family = "wasm")]
    wake: Box<dyn Fn()>,
}

/// The worker's side of one request.
pub(crate) trait Job<Reply>: Sync {
    /// Whether nobody wants the rest of this work.
    fn is_stale(&self) -> bool;

    /// Leaves the cores to more urgent work for a while, and says whether to go on.
    fn rest(&self, time: Duration) -> bool;

    fn reply(&self, reply: Reply);
}

/// Work that a web worker can do too. It shares no memory with the page, so it starts from the task's
/// default, and requests and replies are copied. `browser/serve.rs` lists every task.
pub(crate) trait Task: Default + Send + 'static {
    type Request: Serialize + DeserializeOwned + Send + 'static;
    type Reply: Serialize + DeserializeOwned + Send + 'static;

    fn run(&mut self, request: Self::Request, job: &dyn Job<Self::Reply>);

    /// What to reply in its place if it crashes, as for lack of memory.
    fn failure(_cause: String) -> Option<Self::Reply> {
        None
    }
}

impl<Request: Send + 'static, Reply: Send + 'static> Worker<Request, Reply> {
    pub(crate) fn new<T>(context: &egui::Context, task: T) -> Self
    where
        T: Task<Request = Request, Reply = Reply>,
    {
        let mailbox = Arc::new(Mailbox::new(context));
        cfg_select! {
            target_family = "wasm" => {
                drop(task);
                Self { wake: crate::browser::connect::<T>(mailbox.clone()), mailbox, key: None }
            }
            _ => {
                let mut task = task;
                mailbox.serve(move |request, job| task.run(request, job), T::failure);
                Self { mailbox, key: None }
            }
        }
    }

    /// For work that only the desktop has.
    pub(crate) fn on_thread(
        context: &egui::Context,
        work: impl FnMut(Request, &dyn Job<Reply>) + Send + 'static,
    ) -> Self {
        let mailbox = Arc::new(Mailbox::new(context));
        mailbox.serve(work, |_| None);
        Self {
            mailbox,
            key: None,
            #[cfg(target_family = "wasm")]
            wake: Box::new(|| ()),
        }
    }

    /// Replaces any request that is waiting.
    pub(crate) fn send(&mut self, request: Request) {
        self.mailbox.put(request);
        #[cfg(target_family = "wasm")]
        (self.wake)();
    }

    /// [`Self::send`], unless the last request had the same `key`.
    pub(crate) fn want(&mut self, key: u64, request: impl FnOnce() -> Request) {
        if self.key.replace(key) != Some(key) {
            self.send(request());
        }
    }

    /// Oldest first.
    pub(crate) fn replies(&mut self) -> Vec<Reply> {
        self.mailbox.replies()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.mailbox.is_busy()
    }

    /// Waits for the work in hand, but not for ever. A page cannot wait at all.
    pub(crate) fn finish(&self) {
        if !crate::IN_BROWSER {
            self.mailbox.wait_until_idle(Duration::from_secs(5));
        }
    }
}

impl<Request, Reply> Drop for Worker<Request, Reply> {
    fn drop(&mut self) {
        self.mailbox.close();
        #[cfg(target_family = "wasm")]
        (self.wake)();
    }
}
