//! Reading the files that a graph names, and packing them into it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{decode, size};
use crate::files::{Fetcher, Libraries, Loaded, joined, normalized};
use crate::{Files, Graph, Library, Problem, Problems, Sources, limits};

impl Graph {
    /// Reads the libraries, images and fonts that it names, from beside the graph file `name`, and
    /// checks the graph. Those that it has from there already are not read again.
    pub fn link(&mut self, sources: &dyn Sources, name: impl AsRef<Path>) -> Result<(), Problems> {
        self.link_imports(sources, &name);
        let (names, errors) = self.named_files();
        let has_files = !names.is_empty() || self.files.paths().next().is_some();
        self.files.read(sources, name.as_ref(), names);
        if has_files { self.resolve().map(drop) } else { errors }
    }

    /// The first half of [`Self::link`], which reads no image. [`Self::file_names`] then lists all
    /// that the graph needs, as far as its libraries could be read.
    pub fn link_imports(&mut self, sources: &dyn Sources, name: impl AsRef<Path>) {
        let origin = Some((name.as_ref().to_owned(), self.imports.clone(), self.packed.clone()));
        if self.files.libraries.origin == origin {
            return;
        }
        let own = name.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut linker = Linker {
            fetcher: Fetcher { sources, graph: name.as_ref(), packed: self.packed.clone() },
            loaded: BTreeMap::new(),
            chain: vec![own],
            bytes: 0,
        };
        let by_name = linker.imports(self, "");
        let (all, packed) = (linker.loaded.into_values().collect(), linker.fetcher.packed);
        self.files.libraries = Libraries { by_name, all, packed, origin };
    }

    /// The graph with every file that it needs inside it, so that [`Self::to_json`] gives one file
    /// that [`Self::from_bytes`] can load.
    pub fn pack(&self, sources: &dyn Sources, name: impl AsRef<Path>) -> Result<Self, Problems> {
        let mut graph = self.clone();
        graph.link(sources, &name)?;
        let fetcher = Fetcher { sources, graph: name.as_ref(), packed: self.packed.clone() };
        // Base 64 takes four bytes for three.
        let (mut packed, mut room) =
            (BTreeMap::new(), (limits::PACKED_BYTES - limits::FILE_BYTES) / 4 * 3);
        for file in graph.file_names() {
            let key = normalized(&file);
            // A packed library brings its own.
            let is_held =
                graph.files.libraries.packed.contains_key(&key) && !self.packed.contains_key(&key);
            if !is_held && !packed.contains_key(&key) {
                let bytes = fetcher.fetch(&file, room).map_err(|error| {
                    let most = limits::PACKED_BYTES >> 20;
                    Problem::error(
                        &[],
                        format!("cannot pack `{file}` in the limit of {most} MiB: {error}"),
                    )
                })?;
                room = room.saturating_sub(bytes.len());
                packed.insert(key, bytes);
            }
        }
        Ok(Self { packed, ..graph })
    }
}

struct Linker<'a> {
    fetcher: Fetcher<'a>,
    /// By [normalized] name: the name as it was first written, and what came of it.
    loaded: BTreeMap<String, (String, Loaded)>,
    /// The files that are being read, from the graph's own.
    chain: Vec<String>,
    /// The text of the libraries so far.
    bytes: usize,
}

impl Linker<'_> {
    /// The libraries of a graph whose names start from `folder`, by those names.
    fn imports(&mut self, graph: &Graph, folder: &str) -> BTreeMap<String, Loaded> {
        graph
            .imports
            .values()
            .map(|name| (name.clone(), self.library(&joined(folder, name))))
            .collect()
    }

    fn library(&mut self, name: &str) -> Loaded {
        let (key, fail) =
            (normalized(name), |message: String| Err(vec![Problem::error(&[], message)]));
        if self.chain.contains(&key) {
            return fail(format!("the imports make a cycle: {} → {key}", self.chain.join(" → ")));
        } else if let Some((_, known)) = self.loaded.get(&key) {
            return known.clone();
        } else if self.chain.len() > limits::IMPORT_DEPTH {
            return fail(format!(
                "imports are nested past the limit of {} levels",
                limits::IMPORT_DEPTH
            ));
        } else if self.loaded.len() + self.chain.len() > limits::LIBRARIES {
            return fail(format!("the graph is over the limit of {} libraries", limits::LIBRARIES));
        }
        self.chain.push(key);
        let loaded = match self.fetcher.fetch(name, limits::PACKED_BYTES) {
            Ok(bytes) => self.read(name, &bytes),
            Err(error) => fail(format!("cannot read `{name}`: {error}")),
        };
        self.loaded
            .insert(self.chain.pop().expect("it was pushed"), (name.to_owned(), loaded.clone()));
        loaded
    }

    fn read(&mut self, name: &str, bytes: &[u8]) -> Loaded {
        let file = Files::path(self.fetcher.graph, name);
        let inside = |problems: Vec<Problem>, text: &Arc<str>| -> Vec<_> {
            // A few are enough, and a web of libraries would multiply them.
            problems
                .into_iter()
                .take(16)
                .map(|problem| problem.through_import(&[], &file, text))
                .collect()
        };
        self.bytes += size::graph_bytes(bytes);
        if self.bytes > limits::FILE_BYTES {
            let message = format!(
                "the libraries together are over the size limit of {} MiB",
                limits::FILE_BYTES >> 20
            );
            return Err(vec![Problem::error(&[], message)]);
        }
        let text: Arc<str> =
            decode(bytes).map_err(|problems| inside(problems.0, &"".into()))?.into();
        let mut graph = Graph::draft(&text).map_err(|problems| inside(problems.0, &text))?;
        // A packed library's files lie in a folder of their own, which no other name leads into.
        let folder = match graph.packed.is_empty() {
            true => name[..name.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
            false => format!("{name}!/"),
        };
        let packed = std::mem::take(&mut graph.packed).into_iter();
        self.fetcher
            .packed
            .extend(packed.map(|(name, bytes)| (normalized(&joined(&folder, &name)), bytes)));
        graph.files.libraries.by_name = self.imports(&graph, &folder);
        let problems = graph.import_errors();
        if !problems.is_empty() {
            return Err(inside(problems, &text));
        }
        Ok(Arc::new(Library::new(graph, file, folder, text)))
    }
}
