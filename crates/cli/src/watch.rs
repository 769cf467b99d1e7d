//! `--watch`

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use matgraph::{DiskSources, Files, Graph, file};
use matgraph_export::Watcher;

use crate::{console, interrupt};

/// The flag of every command that exports.
#[derive(clap::Args)]
pub(crate) struct Watch {
    /// Export again each time the graph or a file that it uses is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

impl Watch {
    /// Calls `export` with all of `files`; or, when watching, with each one now and after each save.
    pub(crate) fn run(
        &self,
        files: &[PathBuf],
        mut export: impl FnMut(&[PathBuf]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if !self.watch {
            return export(files);
        }
        // Watching starts first, so that a save during the first export is not missed.
        let (sender, saves) = mpsc::channel();
        let watcher = |(index, file): (usize, &PathBuf)| {
            let sender = sender.clone();
            Watcher::new(file, move || _ = sender.send(index))
        };
        let _watchers = files.iter().enumerate().map(watcher).collect::<Result<Vec<_>, _>>()?;
        let mut linked: Vec<Vec<Watcher>> = files.iter().map(|_| Vec::new()).collect();
        let mut saved: Vec<_> = (0..files.len()).collect();
        let folder = std::env::current_dir();
        loop {
            // Relative paths lead nowhere from a working folder that was removed and made again.
            _ = folder.as_ref().map(std::env::set_current_dir);
            for index in saved {
                // A file in a folder that is not there cannot be watched, and the export says so.
                linked[index] = linked_files(&files[index])
                    .iter()
                    .filter_map(|file| watcher((index, file)).ok())
                    .collect();
                let result = export(&files[index..=index]);
                interrupt::resume();
                result.unwrap_or_else(|error| console::show_error(&error));
            }
            console::show_note("waiting for the next save; Ctrl-C stops");
            saved = std::iter::once(saves.recv()?).chain(saves.try_iter()).collect();
            saved.sort_unstable();
            saved.dedup();
        }
    }
}

/// The libraries, images and fonts that a graph file names.
fn linked_files(graph: &Path) -> Vec<PathBuf> {
    let draft = file::read_text(graph).and_then(|text| Graph::draft(&text));
    let Ok(mut draft) = draft else { return Vec::new() };
    draft.link_imports(&DiskSources, graph);
    draft.file_names().iter().map(|name| Files::path(graph, name)).collect()
}
