//! A web worker's side: it runs the tasks that the page sends.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::parcel::Unpacker;
use crate::preview::{flat, lit, reading, thumbnails};
use crate::views::{cost, shader};
use crate::worker::{Job, Task};
use crate::{export, session, start};

#[wasm_bindgen(raw_module = "./job.js")]
extern "C" {
    #[wasm_bindgen(js_name = isStale)]
    fn is_stale() -> bool;
    fn rest(milliseconds: f64) -> bool;
    fn reply(bytes: Vec<u8>);
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

/// A task's type, its lane, and what runs a request of it.
type Kind = (&'static str, &'static str, fn(u32, &[u8]) -> Result<(), String>);

/// Those that the user watches together have lanes apart.
fn kinds() -> [Kind; 9] {
    fn kind<T: Task>(lane: &'static str) -> Kind {
        (type_name::<T>(), lane, run::<T>)
    }
    [
        kind::<flat::Painter>("2D view"),
        kind::<reading::Reader>("2D view"),
        kind::<lit::Studio>("3D view"),
        kind::<start::Gallery>("3D view"),
        kind::<thumbnails::Painter>("thumbnails"),
        kind::<session::Checker>("checks"),
        kind::<shader::Printer>("checks"),
        kind::<cost::Meter>("checks"),
        kind::<export::Writer>("export"),
    ]
}

fn find(name: &str) -> Kind {
    kinds().into_iter().find(|&(own, ..)| own == name).expect("every task is listed")
}

pub(super) fn lane_of(name: &str) -> &'static str {
    find(name).1
}

thread_local! {
    static TASKS: RefCell<BTreeMap<u32, Box<dyn Any>>> = RefCell::default();
    static UNPACKER: RefCell<Unpacker> = RefCell::default();
}

/// In a web worker, runs one request of the task with this number, or with no `kind` drops the task.
pub fn serve(number: u32, kind: Option<&str>, parcel: &[u8]) -> Result<(), String> {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
    match kind {
        Some(kind) => find(kind).2(number, parcel)?,
        None => drop(TASKS.with_borrow_mut(|tasks| tasks.remove(&number))),
    }
    Ok(())
}

fn run<T: Task>(number: u32, parcel: &[u8]) -> Result<(), String> {
    let request = UNPACKER.with_borrow_mut(|unpacker| unpacker.unpack(parcel))?;
    TASKS.with_borrow_mut(|tasks| {
        let task = tasks.entry(number).or_insert_with(|| Box::new(T::default()));
        task.downcast_mut::<T>().expect("a task keeps its type").run(request, &Page);
    });
    Ok(())
}

/// The page that asked for the work in hand.
struct Page;

impl<Reply: Serialize> Job<Reply> for Page {
    fn is_stale(&self) -> bool {
        is_stale()
    }

    fn rest(&self, time: Duration) -> bool {
        rest(1e3 * time.as_secs_f64())
    }

    fn reply(&self, value: Reply) {
        reply(postcard::to_stdvec(&value).expect("a reply is plain data"));
    }
}
