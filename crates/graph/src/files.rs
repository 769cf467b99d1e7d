//! The images, fonts and libraries that a graph names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use matgraph_filters::pictures::Picture;

use crate::description::TextKind;
use crate::{Library, Problem, Sources, limits};

/// The files that have been read for a graph, by [`Graph::link`](crate::Graph::link). Clones share
/// their contents.
#[derive(Clone, Debug, Default)]
pub struct Files {
    entries: BTreeMap<(String, TextKind), Entry>,
    pub(crate) libraries: Libraries,
}

/// The bytes of files, by their [normalized] names.
pub(crate) type Packed = BTreeMap<String, Arc<[u8]>>;

/// A library, or what is wrong with it.
pub(crate) type Loaded = Result<Arc<Library>, Vec<Problem>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Libraries {
    /// Those that the graph itself imports, by the names that it writes.
    pub(crate) by_name: BTreeMap<String, Loaded>,
    /// Those and all that they import, with their names from the graph's folder.
    pub(crate) all: Vec<(String, Loaded)>,
    /// The files inside the graph and inside them.
    pub(crate) packed: Packed,
    /// The graph's path, imports and packed files when these were read.
    pub(crate) origin: Option<(PathBuf, IndexMap<String, String>, Packed)>,
}

/// Gives the bytes of a file that a graph names.
pub(crate) struct Fetcher<'a> {
    pub(crate) sources: &'a dyn Sources,
    pub(crate) graph: &'a Path,
    pub(crate) packed: Packed,
}

impl Fetcher<'_> {
    pub(crate) fn fetch(&self, name: &str, most: usize) -> std::io::Result<Arc<[u8]>> {
        match self.packed.get(&normalized(name)) {
            Some(bytes) => Ok(bytes.clone()),
            None => self.sources.read_linked(&Files::path(self.graph, name), most).map(Arc::from),
        }
    }
}

/// The name, from the graph's own folder, of a file that a library in `folder` names. The folder is
/// empty or ends in a slash.
pub(crate) fn joined(folder: &str, name: &str) -> String {
    let name = name.trim().replace('\\', "/");
    // Even a whole path stays inside a packed library.
    let root = &folder[..folder.rfind("!/").map_or(0, |at| at + 2)];
    format!("{}{name}", if Path::new(&name).has_root() { root } else { folder })
}

/// `name` with plain slashes, and with no `.` or needless `..`.
pub(crate) fn normalized(name: &str) -> String {
    let mut parts = Vec::<&str>::new();
    for (index, part) in name.trim().split(['/', '\\']).enumerate() {
        match (part, parts.last()) {
            ("..", Some(last)) if !matches!(*last, "" | "..") && !last.ends_with('!') => {
                _ = parts.pop()
            }
            ("", _) if index > 0 => {}
            (".", _) => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[derive(Clone, Debug)]
struct Entry {
    /// What the sources were asked for.
    path: PathBuf,
    /// Its bytes, if they came from inside the graph instead.
    packed: Option<Arc<[u8]>>,
    /// Or why there is none.
    content: Result<File, String>,
    /// Stands for the content.
    signature: u64,
}

/// A file's content.
#[derive(Clone)]
pub(crate) enum File {
    Picture(Picture),
    Font(Arc<[u8]>),
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Picture(picture) => picture.fmt(formatter),
            Self::Font(bytes) => {
                write!(formatter, "Font({:016x})", matgraph_ir::pipeline::hash(bytes))
            }
        }
    }
}

impl Files {
    /// How the names of the images that can be read usually end.
    pub const IMAGE_EXTENSIONS: [&str; 12] =
        ["png", "jpg", "jpeg", "exr", "tga", "webp", "hdr", "tif", "tiff", "bmp", "svg", "svgz"];

    /// Where a file is that the graph at `graph` names. Either kind of slash separates folders.
    pub fn path(graph: &Path, name: &str) -> PathBuf {
        graph.parent().unwrap_or(Path::new("")).join(name.trim().replace('\\', "/"))
    }

    /// The name of the graph file that they were read from beside, once the graph has been linked.
    pub fn origin(&self) -> Option<&Path> {
        self.libraries.origin.as_ref().map(|(origin, ..)| origin.as_path())
    }

    /// The place of each file that was asked for, whether or not it could be read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let read = self.entries.values().filter(|entry| entry.packed.is_none());
        read.map(|entry| entry.path.clone()).chain(self.library_paths())
    }

    fn library_paths(&self) -> impl Iterator<Item = PathBuf> {
        let Libraries { all, packed, origin, .. } = &self.libraries;
        let read = all.iter().filter(|(name, _)| !packed.contains_key(&normalized(name)));
        read.filter_map(|(name, _)| Some(Self::path(&origin.as_ref()?.0, name)))
    }

    /// Has the next [`Graph::link`](crate::Graph::link) read a file again.
    pub fn forget(&mut self, path: &Path) {
        self.entries.retain(|_, entry| entry.path != path);
        if self.library_paths().any(|library| library == path) {
            self.libraries = Libraries::default();
        }
    }

    /// A number that changes with the content of the file that a graph names `name`.
    pub fn signature(&self, name: &str) -> u64 {
        let named = self.entries.iter().filter(|((own, _), _)| own == name);
        named.fold(0, |all, (_, entry)| all ^ entry.signature)
    }

    /// A number that changes with any library, and with any image that one may name.
    pub fn signature_of_libraries(&self) -> u64 {
        let libraries =
            self.libraries.all.iter().map(|(_, it)| it.as_ref().ok().map(|it| it.signature));
        let images = self.entries.values().map(|entry| Some(entry.signature));
        matgraph_ir::pipeline::hash(libraries.chain(images).collect::<Vec<_>>())
    }

    /// A file's content or why it has none, if it has been asked for.
    pub(crate) fn get(&self, name: &str, kind: TextKind) -> Option<&Result<File, String>> {
        self.entries.get(&(name.to_owned(), kind)).map(|entry| &entry.content)
    }

    /// Holds just the files of `names`, and reads those that it lacks.
    pub(crate) fn read(
        &mut self,
        sources: &dyn Sources,
        graph: &Path,
        names: Vec<(String, TextKind)>,
    ) {
        let mut before = std::mem::take(&mut self.entries);
        let fetcher = Fetcher { sources, graph, packed: self.libraries.packed.clone() };
        let mut room = limits::IMAGE_BYTES;
        for key @ (name, kind) in &names {
            if self.entries.contains_key(key) {
                continue;
            }
            let (path, packed) =
                (Self::path(graph, name), fetcher.packed.get(&normalized(name)).cloned());
            let entry = before
                .remove(key)
                .filter(|entry| entry.path == path && entry.packed == packed)
                .unwrap_or_else(|| {
                    let content = read(&fetcher, name, *kind, room);
                    Entry {
                        signature: matgraph_ir::pipeline::hash(format!("{content:?}")),
                        content,
                        path,
                        packed,
                    }
                });
            room = room.saturating_sub(match &entry.content {
                Ok(File::Picture(picture)) => picture.bytes(),
                Ok(File::Font(bytes)) => bytes.len() as u64,
                Err(_) => 0,
            });
            self.entries.insert(key.clone(), entry);
        }
    }
}

fn read(fetcher: &Fetcher, name: &str, kind: TextKind, room: u64) -> Result<File, String> {
    let most = limits::IMAGE_FILE_BYTES.min(room.try_into().unwrap_or(usize::MAX));
    let bytes = fetcher.fetch(name, most).map_err(|error| error.to_string())?;
    if kind == TextKind::Font {
        return Ok(File::Font(bytes));
    }
    let extension = Path::new(name.trim()).extension().unwrap_or_default().to_string_lossy();
    Picture::decode(&bytes, &extension, room).map(File::Picture)
}
