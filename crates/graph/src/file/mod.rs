//! The JSON graph file.

mod link;
mod read;
mod schema;
mod size;
mod syntax;
mod texts;
mod upgrade;
mod write;

use std::path::Path;

pub use schema::schema;
pub use syntax::locate;
pub use write::literal;

use crate::problem::Lines;
use crate::{DiskSources, Graph, MemorySources, Problem, Problems, Sources, limits};

/// The format version that this release writes. It reads every version up to this one.
pub const VERSION: u32 = 2;

/// A file's text. It is UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, Problems> {
    size::check_bytes(bytes)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|letter| letter == '\0' || is_damaged && letter == char::REPLACEMENT_CHARACTER)
    {
        None => Ok(unmarked(&text).to_owned()),
        Some(at) => {
            let mut problem = Problem::error(&[], "the file is not UTF-8 text");
            problem.location = Some(Lines::new(&text).location(at..at));
            Err(problem.with_help("save it with the encoding UTF-8").into())
        }
    }
}

/// Reads and [decodes](decode) a file, but no more of it than a graph may hold.
pub fn load_text(sources: &dyn Sources, name: &Path) -> Result<String, Problems> {
    let read = |most: usize| {
        sources.read(name, most + 1).map_err(|error| {
            Problems::from(Problem::error(&[], format!("cannot read the file: {error}")))
        })
    };
    let bytes = read(limits::FILE_BYTES)?;
    decode(&if size::limit(&bytes) > limits::FILE_BYTES {
        read(limits::PACKED_BYTES)?
    } else {
        bytes
    })
}

/// [`load_text`] from the disk.
pub fn read_text(path: &Path) -> Result<String, Problems> {
    load_text(&DiskSources, path)
}

/// Every error and warning in a file's text, in the order of their places.
pub fn check(text: &str) -> Vec<Problem> {
    problems(text, text.parse())
}

/// [`check`] for the text of the file `name`, with the files that it names.
pub fn check_linked(text: &str, sources: &dyn Sources, name: &Path) -> Vec<Problem> {
    problems(text, Graph::from_text(text, sources, name))
}

fn problems(text: &str, graph: Result<Graph, Problems>) -> Vec<Problem> {
    let mut problems = match graph {
        Ok(graph) => graph.problems(),
        Err(Problems(problems)) => return problems,
    };
    locate(unmarked(text), &mut problems);
    problems
}

/// Tools that join or convert files can leave more than one byte-order mark.
fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl std::str::FromStr for Graph {
    type Err = Problems;

    fn from_str(text: &str) -> Result<Self, Problems> {
        parse(text, |graph| match graph.packed.is_empty() {
            true => graph.named_files().1.err(),
            false => graph.link(&MemorySources::default(), "").err(),
        })
    }
}

fn parse(
    text: &str,
    check: impl FnOnce(&mut Graph) -> Option<Problems>,
) -> Result<Graph, Problems> {
    let text = unmarked(text);
    size::check_bytes(text.as_bytes())?;
    size::check_contents(text)?;
    let (mut graph, mut problems) = read::read(text)?;
    problems.extend(check(&mut graph).into_iter().flat_map(|more| more.0));
    if problems.is_empty() {
        return Ok(graph);
    }
    locate(text, &mut problems);
    Err(Problems(problems))
}

impl Graph {
    /// Reads a graph that may be half built, to edit it. Only what [`Self::to_json`] could not
    /// write again is refused, and a file that is over a limit on size.
    pub fn draft(text: &str) -> Result<Self, Problems> {
        parse(text, |_| None)
    }

    /// Reads a graph from a file's bytes, and checks it. It touches no disk, so a graph with images
    /// or imports must then be [linked](Self::link), unless it is [packed](Self::pack).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problems> {
        decode(bytes)?.parse()
    }

    /// Reads a graph, its imports and its images from the disk, and checks them.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load(&DiskSources, path)
    }

    /// Reads the graph that `sources` has under `name`, its imports and its images, and checks them.
    pub fn load(sources: &dyn Sources, name: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::from_text(&load_text(sources, name.as_ref())?, sources, name.as_ref())
    }

    /// [`Self::load`], for a file whose `text` has been read already.
    pub fn from_text(text: &str, sources: &dyn Sources, name: &Path) -> Result<Self, Problems> {
        parse(text, |graph| graph.link(sources, name).err())
    }
}
