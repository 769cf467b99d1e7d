//! The editor in a web page. `crates/web` has the JavaScript that these modules call.
//!
//! ```text
//! page: the editor ─request, graphs, files▶ web worker: the same module, which runs a task
//!         │        ◀─────── replies ───────
//!   disk in memory ─▶ IndexedDB
//! ```
//!
//! Threads would need shared memory, and that needs special headers from the server.

pub(crate) mod autosave;
mod download;
mod lanes;
mod link;
mod page;
mod parcel;
mod picker;
mod serve;
mod uploads;
mod widgets;

pub(crate) use download::{Download, download_graph};
pub(crate) use lanes::connect;
pub(crate) use link::link_to;
pub(crate) use page::set_title;
pub use page::start;
pub(crate) use picker::Picker;
pub use serve::serve;
pub(crate) use uploads::dropped;
pub use widgets::widgets;

use std::path::Path;
use std::sync::Arc;

use matgraph::{Graph, Problems};
use matgraph_export::Disk;

use crate::session::Session;

/// The folder of the user's files, on the disk in memory.
const FILES: &str = "/files";

/// The document's text with every file that it names inside it, since those are only in this browser.
fn packed_text(session: &Session) -> Result<String, Problems> {
    let graph: &Graph = session.graph();
    if graph.files.paths().next().is_none() {
        return Ok(session.document().to_json());
    }
    // Until it is saved, a document names its files by their whole paths.
    let origin = Path::new(FILES).join("packed");
    let linked = session.linked_document();
    let moved = linked.moved(session.origin(), &origin).unwrap_or(linked);
    Ok(moved.with_graph(&Arc::new(moved.graph.pack(&Disk, &origin)?)).to_json())
}
