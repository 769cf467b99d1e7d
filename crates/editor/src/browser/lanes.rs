//! The page's side of the web workers. Each is a *lane*, in which requests wait their turn.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::parcel::Packer;
use super::serve::lane_of;
use crate::worker::{Job, Mailbox, Task};

#[wasm_bindgen(raw_module = "./lanes.js")]
extern "C" {
    /// Has a lane run a request of the task with this number. It fails if the web worker crashes.
    #[wasm_bindgen(catch)]
    async fn run(
        lane: &str,
        number: u32,
        kind: &str,
        parcel: Vec<u8>,
        on_reply: &Closure<dyn Fn(Vec<u8>)>,
    ) -> Result<(), JsValue>;

    /// Makes the request that a task is running stale.
    fn cancel(number: u32);

    /// Has a lane drop a task.
    fn forget(lane: &str, number: u32);

    /// Whether the lane has a web worker. A new one has no blobs.
    #[wasm_bindgen(js_name = isStarted)]
    fn is_started(lane: &str) -> bool;
}

thread_local! {
    static PACKERS: RefCell<BTreeMap<&'static str, Packer>> = RefCell::default();
    static TASKS: Cell<u32> = const { Cell::new(0) };
}

struct Connection<T: Task> {
    mailbox: Arc<Mailbox<T::Request, T::Reply>>,
    lane: &'static str,
    number: u32,
    is_running: Cell<bool>,
}

/// Has a web worker serve `mailbox`, and gives the call that must follow each change to that.
pub(crate) fn connect<T: Task>(mailbox: Arc<Mailbox<T::Request, T::Reply>>) -> Box<dyn Fn()> {
    let (lane, number) = (lane_of(type_name::<T>()), TASKS.replace(TASKS.get() + 1));
    let connection = Rc::new(Connection::<T> { mailbox, lane, number, is_running: false.into() });
    Box::new(move || match connection.is_running.replace(true) {
        true => cancel(number),
        false => wasm_bindgen_futures::spawn_local(connection.clone().drain()),
    })
}

impl<T: Task> Connection<T> {
    async fn drain(self: Rc<Self>) {
        let mailbox = self.mailbox.clone();
        let on_reply = Closure::new(move |bytes: Vec<u8>| {
            mailbox.reply(postcard::from_bytes(&bytes).expect("the same module wrote it"));
        });
        while let Some(request) = self.mailbox.take() {
            let parcel = PACKERS.with_borrow_mut(|packers| {
                if !is_started(self.lane) {
                    packers.remove(self.lane);
                }
                packers.entry(self.lane).or_default().pack(&request)
            });
            let parcel = parcel.expect("every path here is Unicode");
            let outcome = run(self.lane, self.number, type_name::<T>(), parcel, &on_reply).await;
            if let Some(reply) = outcome.err().and_then(|cause| T::failure(cause.as_string()?)) {
                self.mailbox.reply(reply);
            }
        }
        self.is_running.set(false);
    }
}

impl<T: Task> Drop for Connection<T> {
    fn drop(&mut self) {
        forget(self.lane, self.number);
    }
}
