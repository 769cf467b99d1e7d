//! What the engine checks share. `scripts/check-engines` installs the judges and runs the checks.
//!
//! Everything here panics on failure, a missing program included, so that no check can skip.

pub mod godot;
mod picture;
pub mod programs;

use std::path::{Path, PathBuf};

use matgraph::Graph;
pub use picture::Picture;

/// The `checks` folder, which holds the scripts and `node_modules`.
pub fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// An empty folder `target/checks/NAME`. It outlives the test, so that its pictures can be viewed.
pub fn scratch(name: &str) -> PathBuf {
    let folder = home().with_file_name("target").join("checks").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).expect("an old scratch folder can be removed");
    }
    std::fs::create_dir_all(&folder).expect("a scratch folder can be made");
    folder
}

/// The graph with buffers that a software driver loads quickly.
pub fn with_small_buffers(graph: Graph) -> Graph {
    Graph { resolution: Some(96), ..graph }
}

/// Every example with its name, in the order of the names.
pub fn examples() -> Vec<(String, Graph)> {
    let folder = std::fs::read_dir(home().with_file_name("examples")).expect("the examples");
    let open = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_str()?.strip_suffix(".matgraph.json")?.to_owned();
        Some((name, with_small_buffers(Graph::open(entry.path()).expect("an example loads"))))
    };
    let mut examples: Vec<_> = folder.flatten().filter_map(open).collect();
    examples.sort_by(|a, b| a.0.cmp(&b.0));
    assert!(!examples.is_empty(), "there are no examples");
    examples
}
