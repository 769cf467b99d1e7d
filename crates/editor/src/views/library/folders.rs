//! The graphs in the folders that the user has added to the library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Id, Ui};
use egui_phosphor::regular as icons;
use matgraph::Graph;
use matgraph_export::graph_name;

use super::{LEAST_SIDE, heading, offer};
use crate::action::{Action, Actions, Addition};
use crate::preview::Thumbnails;
use crate::scene::{Probe, draft, hash, signature};
use crate::views::tiles::{self, Tile};
use crate::widgets;
use crate::worker::Worker;

/// How deep a folder is searched, and the most names in it that are looked at.
const DEPTH: usize = 4;
const MOST_NAMES: usize = 5000;

/// A whole graph, or a group in one.
struct Found {
    path: PathBuf,
    group: Option<String>,
    name: String,
    help: String,
    probe: Option<Probe>,
}

type Listing = Vec<(PathBuf, Vec<Found>)>;

pub(super) struct Folders {
    worker: Worker<Vec<PathBuf>, Listing>,
    listing: Listing,
    /// Counts the times when files may have changed.
    epoch: u64,
    last_frame: u64,
}

impl Folders {
    pub(super) fn new(context: &egui::Context) -> Self {
        let worker = Worker::on_thread(context, |folders: Vec<PathBuf>, job| {
            let list = |folder: PathBuf| {
                let files = graph_files(&folder).into_iter().take_while(|_| !job.is_stale());
                (folder, files.flat_map(|path| contents(&path)).collect())
            };
            let listing = folders.into_iter().map(list).collect();
            if !job.is_stale() {
                job.reply(listing);
            }
        });
        Self { worker, listing: Vec::new(), epoch: 0, last_frame: 0 }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Reads the folders again whenever the user comes back from another window or another tab.
    pub(super) fn follow(&mut self, context: &egui::Context, folders: &[PathBuf]) {
        let frame = context.cumulative_frame_nr();
        let was_away = std::mem::replace(&mut self.last_frame, frame) + 1 < frame;
        self.epoch += u64::from(
            was_away || context.input(|input| input.events.contains(&Event::WindowFocused(true))),
        );
        self.worker.want(hash((folders, self.epoch)), || folders.to_vec());
        if let Some(listing) = self.worker.replies().pop() {
            self.listing = listing;
        }
    }

    /// Says whether anything matches `query`.
    pub(super) fn show(
        &self,
        ui: &mut Ui,
        query: &str,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) -> bool {
        let (query, mut has_any) = (query.trim().to_lowercase(), false);
        for (folder, all) in &self.listing {
            let matches: Vec<_> = all
                .iter()
                .filter(|it| {
                    [&it.name, &it.help].iter().any(|text| text.to_lowercase().contains(&query))
                })
                .collect();
            if matches.is_empty() && !query.is_empty() {
                continue;
            }
            has_any = true;
            let title = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
            widgets::split(
                ui,
                |ui| heading(ui, &title, None),
                |ui| {
                    if widgets::icon_button(ui, icons::X, &format!("Stop listing {title}"))
                        .clicked()
                    {
                        actions.push(Action::ForgetFolder(folder.clone()));
                    }
                },
            );
            tiles::grid(ui, LEAST_SIDE, &matches, |ui, found, side| {
                let Found { path, group, name, help, probe } = found;
                let (label, caption) = (
                    format!("Library {name}"),
                    name.rsplit('.').next().unwrap_or_default().replace('_', " "),
                );
                let tile = Tile {
                    name: &label,
                    caption: &caption,
                    place: Id::new((path, group)),
                    is_chosen: false,
                    color: None,
                };
                let response = tile.show(ui, side, thumbnails, || probe.clone());
                offer(response, Addition::File(path.clone(), group.clone()), [name, help], actions);
            });
        }
        has_any
    }
}

fn graph_files(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).max_depth(DEPTH).sort_by_file_name().into_iter();
    let names = walk
        .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = names.take(MOST_NAMES).flatten().map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && path.is_file()
        })
        .collect()
}

/// A file that is not a sound graph has none.
fn contents(path: &Path) -> Vec<Found> {
    let Ok(graph) = Graph::open(path) else { return Vec::new() };
    let (graph, file) = (Arc::new(draft(&graph)), graph_name(path));
    let whole = (!graph.main.outputs().is_empty())
        .then(|| (None, &graph.main, Probe::color(graph.clone(), signature(&graph))));
    let groups = graph.groups.iter().map(|(name, group)| {
        let used = graph.main.nodes().find(|(_, node)| node.kind() == name);
        let as_used = used.and_then(|(id, _)| crate::scene::Scene::new(&graph, &[]).probe(id, 0));
        let example = || {
            graph
                .example(name)
                .map(Arc::new)
                .and_then(|it| Probe::color(it.clone(), signature(&it)))
        };
        (Some(name.clone()), group, as_used.or_else(example))
    });
    let found = whole.into_iter().chain(groups).map(|(group, network, probe)| Found {
        path: path.to_owned(),
        name: group.as_ref().map_or(file.clone(), |group| format!("{file}.{group}")),
        group,
        help: network.note.clone().unwrap_or_else(|| path.display().to_string()),
        probe,
    });
    found.collect()
}
