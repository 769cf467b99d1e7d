//! The standard library.
//!
//! Each entry is a file, `std/SHELF/NAME.matgraph.json`. Its group `NAME` is the type `std.NAME`, and its
//! main network is an example of it. A file is parsed when its entry is first used.

use std::sync::OnceLock;

use super::{Graph, Library};

/// The name under which every graph has the standard library.
pub(crate) const STANDARD: &str = "std";

struct Entry {
    name: &'static str,
    shelf: &'static str,
    text: &'static str,
    library: OnceLock<Library>,
}

#[cfg(feature = "standard-library")]
macro_rules! entry {
    ($shelf:literal, $name:literal) => {
        Entry {
            name: $name,
            shelf: $shelf,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/std/",
                $shelf,
                "/",
                $name,
                ".matgraph.json"
            )),
            library: OnceLock::new(),
        }
    };
}

// `ENTRIES`, in order of name.
include!(concat!(env!("OUT_DIR"), "/standard.rs"));

/// The entries' names, without the library's.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(|entry| entry.name)
}

/// The file of an entry.
pub(super) fn library(name: &str) -> Option<&'static Library> {
    let Entry { shelf, text, library, .. } =
        &ENTRIES[ENTRIES.binary_search_by_key(&name, |it| it.name).ok()?];
    Some(library.get_or_init(|| {
        let graph = Graph::draft(text).expect("a test reads every entry");
        let file = format!("{STANDARD}/{shelf}/{name}.matgraph.json");
        Library {
            shelf: Some(shelf),
            ..Library::new(graph, file.into(), String::new(), (*text).into())
        }
    }))
}
