//! The files that the user picks or drops, which are copied to the disk in memory.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use js_sys::{Array, Uint8Array};
use matgraph_export::Disk;
use wasm_bindgen::prelude::*;

use super::FILES;

thread_local! {
    static DROPPED: RefCell<Vec<PathBuf>> = RefCell::default();
}

/// The pairs of a name and bytes in an array of them.
pub(super) fn named_bytes(pairs: &Array) -> Vec<(String, Arc<[u8]>)> {
    let pair = |pair: Array| {
        Some((pair.get(0).as_string()?, pair.get(1).dyn_into::<Uint8Array>().ok()?.to_vec().into()))
    };
    pairs.iter().map(Array::unchecked_from_js).filter_map(pair).collect()
}

fn is_graph(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

/// Copies files in, and gives the paths of those that are to be opened: the graphs if there are any, since the
/// rest are then the images that they name.
///
/// With a graph, a file takes the place of any other of its name. Alone it gets a free name, since two folders
/// can each hold an `albedo.png`, and an open graph may use the other.
pub(super) fn add(files: &Array) -> Vec<PathBuf> {
    let files = named_bytes(files);
    let has_graph = files.iter().any(|(name, _)| is_graph(Path::new(name)));
    let add = |(name, bytes): (String, Arc<[u8]>)| {
        let wanted = Path::new(FILES).join(name);
        let numbered = (2..).map(|number| {
            let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
            let path = wanted.with_file_name(format!("{stem} {number}"));
            path.with_added_extension(wanted.extension().unwrap_or_default())
        });
        let is_free =
            |path: &PathBuf| has_graph || Disk.get(path).is_none_or(|other| other == bytes);
        let path = [wanted.clone()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .expect("the numbers never end");
        Disk.set(&path, Some(bytes));
        path
    };
    let paths: Vec<_> = files.into_iter().map(add).collect();
    paths.into_iter().filter(|path| is_graph(path) == has_graph).collect()
}

/// The function that JavaScript calls with the files of a drop.
pub(super) fn on_drop(context: &egui::Context) -> JsValue {
    let context = context.clone();
    let callback = Closure::<dyn Fn(Array)>::new(move |files| {
        open_later(add(&files));
        context.request_repaint();
    });
    callback.into_js_value()
}

/// Has the next frame take these as dropped.
pub(super) fn open_later(paths: Vec<PathBuf>) {
    DROPPED.with_borrow_mut(|dropped| dropped.extend(paths));
}

/// The files that have been dropped since the last call.
pub(crate) fn dropped() -> Vec<PathBuf> {
    DROPPED.take()
}
