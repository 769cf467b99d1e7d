//! Graph files that never change, each beside its golden values, so that no change to the engine
//! alters a saved graph's look unnoticed.
//!
//! The archive only grows. `nodes` is written from the registry and evaluated in every domain, `standard` uses each
//! entry of the library, `examples` holds copies, `features` has the rest of the format, and `defaults.txt` states what
//! anything that is left out of a file means.

mod cases;
mod coverage;
pub mod golden;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use matgraph::file::VERSION;
use matgraph::{Domain, Graph};

const ENDING: &str = ".matgraph.json";
const FOLDERS: [&str; 4] = ["nodes", "standard", "examples", "features"];

/// Those that a graph of `nodes` is frozen in, by the one that it is saved in.
fn domains(saved: Domain) -> &'static [Domain] {
    match saved {
        Domain::Tile => &[Domain::Tile, Domain::Plane, Domain::Volume],
        Domain::Plane => &[Domain::Tile, Domain::Plane],
        Domain::Volume | Domain::Tile3d => &[Domain::Volume, Domain::Tile3d],
    }
}

/// A folder of frozen graphs.
pub struct Archive(pub PathBuf);

/// One graph of an [`Archive`].
pub struct Frozen {
    /// The graph's file.
    pub path: PathBuf,
    /// The graph in each domain that it is frozen in.
    pub graphs: Vec<Graph>,
}

impl Frozen {
    /// The file of its golden values.
    pub fn golden_path(&self) -> PathBuf {
        self.path.with_extension("").with_extension("golden.txt")
    }
}

impl Archive {
    /// The repository's own.
    pub fn checked_in() -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen"))
    }

    /// Every graph.
    ///
    /// # Panics
    /// If one no longer loads.
    pub fn all(&self) -> Vec<Frozen> {
        FOLDERS.into_iter().flat_map(|folder| self.folder(folder)).collect()
    }

    /// What the engine offers and the archive lacks.
    pub fn gaps(&self) -> Vec<String> {
        let defaults = self.new_defaults().into_iter().map(|line| format!("the default {line}"));
        let examples = self.new_copies().into_iter().map(|(path, _)| path.display().to_string());
        self.unused().into_iter().chain(defaults).chain(examples).collect()
    }

    /// The lines of `defaults.txt` that no longer hold.
    pub fn changed_defaults(&self) -> Vec<String> {
        let (mut frozen, current) = (self.defaults(), coverage::defaults());
        frozen.retain(|line| !current.contains(line));
        frozen
    }

    /// Fills the [gaps](Self::gaps), gives golden values to each graph that has none, and lists the
    /// files that it wrote. It alters nothing that is there.
    pub fn freeze(&self) -> io::Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        let mut add = |path: PathBuf, text: &str| {
            File::create_new(&path)?.write_all(text.as_bytes()).map(|()| written.push(path))
        };
        FOLDERS.iter().try_for_each(|folder| fs::create_dir_all(self.0.join(folder)))?;
        let unused = self.unused();
        for node in coverage::settled_nodes() {
            if let Some(graph) = cases::graph(node, &unused) {
                add(self.free_path(node.name), &graph.to_json())?;
            }
        }
        self.new_copies().into_iter().try_for_each(|(path, text)| add(path, &text()))?;
        for frozen in self.all().iter().filter(|frozen| !frozen.golden_path().exists()) {
            add(frozen.golden_path(), &golden::text(&frozen.graphs))?;
        }
        let (path, lines) = (self.defaults_path(), self.new_defaults());
        if !lines.is_empty() {
            writeln!(
                File::options().append(true).create(true).open(&path)?,
                "{}",
                lines.join("\n")
            )?;
            written.push(path);
        }
        Ok(written)
    }

    fn folder(&self, folder: &str) -> Vec<Frozen> {
        let entries = fs::read_dir(self.0.join(folder)).into_iter().flatten();
        let paths = entries.map(|entry| entry.expect("the folder can be read").path());
        let paths: BTreeSet<_> =
            paths.filter(|path| path.to_string_lossy().ends_with(ENDING)).collect();
        let open = |path: PathBuf| {
            let graph =
                Graph::open(&path).unwrap_or_else(|errors| panic!("{}: {errors}", path.display()));
            let domains = if folder == "nodes" { domains(graph.domain) } else { &[graph.domain] };
            let graphs = domains.iter().map(|&domain| Graph { domain, ..graph.clone() }).collect();
            Frozen { path, graphs }
        };
        paths.into_iter().map(open).collect()
    }

    fn unused(&self) -> BTreeSet<String> {
        let files = self.folder("nodes");
        let used: BTreeSet<_> =
            files.iter().flat_map(|frozen| coverage::used(&frozen.graphs[0])).collect();
        &coverage::settled_nodes().flat_map(coverage::offered).collect::<BTreeSet<_>>() - &used
    }

    /// A node that gains a keyword gets a second file.
    fn free_path(&self, node: &str) -> PathBuf {
        let names =
            [node.to_owned()].into_iter().chain((2..).map(|count| format!("{node}_{count}")));
        let mut paths = names.map(|name| self.0.join("nodes").join(name + ENDING));
        paths.find(|path| !path.exists()).expect("the names never end")
    }

    /// The path of each example and standard entry that is missing, and what gives its text.
    fn new_copies(&self) -> Vec<(PathBuf, Box<dyn FnOnce() -> String>)> {
        let path = |folder, name: &str| self.0.join(folder).join(format!("{name}{ENDING}"));
        let mut all = Vec::<(_, Box<dyn FnOnce() -> String>)>::new();
        for each in
            matgraph_examples::ALL.iter().filter(|each| !coverage::OPEN.contains(&each.name))
        {
            let copy = || {
                let graph: Graph = each.text.parse().expect("an example loads");
                Graph { resolution: Some(cases::RESOLUTION), editor: None, ..graph }.to_json()
            };
            // Each format keeps a copy of its own. Those of format 1 have the bare name.
            all.push((path("examples", &format!("{}_{VERSION}", each.name)), Box::new(copy)));
        }
        for kind in coverage::settled_entries() {
            let path = path("standard", kind.trim_start_matches("std."));
            all.push((path, Box::new(move || cases::standard_graph(&kind).to_json())));
        }
        all.retain(|(path, _)| !path.exists());
        all
    }

    fn defaults_path(&self) -> PathBuf {
        self.0.join("defaults.txt")
    }

    fn defaults(&self) -> Vec<String> {
        let text = fs::read_to_string(self.defaults_path()).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    /// Those of which nothing is frozen. One that has changed is not new.
    fn new_defaults(&self) -> Vec<String> {
        let subject = |line: &String| line.split(' ').next().map(str::to_owned);
        let frozen: BTreeSet<_> = self.defaults().iter().map(subject).collect();
        coverage::defaults().into_iter().filter(|line| !frozen.contains(&subject(line))).collect()
    }
}
