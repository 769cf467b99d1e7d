//! The images and fonts that a graph names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use matgraph_filters::pictures::Picture;

use crate::description::TextKind;
use crate::{Sources, limits};

/// The files that have been read for a graph, by [`Graph::link`](crate::Graph::link). Clones share
/// their contents.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<(String, TextKind), Entry>);

#[derive(Clone, Debug)]
struct Entry {
    /// What the sources were asked for.
    path: PathBuf,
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

    /// The place of each file that was asked for, whether or not it could be read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.values().map(|entry| &*entry.path)
    }

    /// Has the next [`Graph::link`](crate::Graph::link) read a file again.
    pub fn forget(&mut self, path: &Path) {
        self.0.retain(|_, entry| entry.path != path);
    }

    /// A number that changes with the content of the file that a graph names `name`.
    pub fn signature(&self, name: &str) -> u64 {
        let named = self.0.iter().filter(|((own, _), _)| own == name);
        named.fold(0, |all, (_, entry)| all ^ entry.signature)
    }

    /// A file's content or why it has none, if it has been asked for.
    pub(crate) fn get(&self, name: &str, kind: TextKind) -> Option<&Result<File, String>> {
        self.0.get(&(name.to_owned(), kind)).map(|entry| &entry.content)
    }

    /// Holds just the files of `names`, and reads those that it lacks.
    pub(crate) fn read(
        &mut self,
        sources: &dyn Sources,
        graph: &Path,
        names: Vec<(String, TextKind)>,
    ) {
        let mut before = std::mem::take(&mut self.0);
        let mut room = limits::IMAGE_BYTES;
        for key @ (name, kind) in &names {
            if self.0.contains_key(key) {
                continue;
            }
            let path = Self::path(graph, name);
            let entry =
                before.remove(key).filter(|entry| entry.path == path).unwrap_or_else(|| {
                    let content = read(sources, &path, *kind, room);
                    Entry {
                        signature: matgraph_ir::pipeline::hash(format!("{content:?}")),
                        content,
                        path,
                    }
                });
            room = room.saturating_sub(match &entry.content {
                Ok(File::Picture(picture)) => picture.bytes(),
                Ok(File::Font(bytes)) => bytes.len() as u64,
                Err(_) => 0,
            });
            self.0.insert(key.clone(), entry);
        }
    }
}

fn read(sources: &dyn Sources, path: &Path, kind: TextKind, room: u64) -> Result<File, String> {
    let most = limits::IMAGE_FILE_BYTES.min(room.try_into().unwrap_or(usize::MAX));
    let bytes = sources.read_linked(path, most).map_err(|error| error.to_string())?;
    if kind == TextKind::Font {
        return Ok(File::Font(bytes.into()));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Picture::decode(&bytes, &extension, room).map(File::Picture)
}
