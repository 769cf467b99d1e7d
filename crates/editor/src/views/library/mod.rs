//! Every node type with a picture, and the graphs in the user's folders.

mod folders;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Id, RichText, ScrollArea, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;
use folders::Folders;
use matgraph::Graph;
use matgraph::nodes::Category;
use rustc_hash::FxHashMap;

use super::tiles::{self, Tile};
use crate::action::{Action, Actions, Addition};
use crate::canvas::Entry;
use crate::document::Edit;
use crate::picker::Purpose;
use crate::preview::Thumbnails;
use crate::scene::{Probe, Signature, hash};
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, named};

const LEAST_SIDE: f32 = 74.0;

pub(crate) struct Library {
    query: String,
    /// Each type's example, once it has come into view.
    probes: FxHashMap<String, (Signature, Option<Probe>)>,
    /// A browser has none.
    folders: Option<Folders>,
}

impl Library {
    pub(crate) fn new(context: &egui::Context) -> Self {
        Self {
            query: String::new(),
            probes: FxHashMap::default(),
            folders: (!crate::IN_BROWSER).then(|| Folders::new(context)),
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.folders.as_ref().is_some_and(Folders::is_busy)
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        (session, folders): (&Session, &[PathBuf]),
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        let field =
            TextEdit::singleline(&mut self.query).hint_text("Filter").margin(vec2(8.0, 3.0));
        let add = |ui: &mut Ui| {
            if !crate::IN_BROWSER
                && widgets::icon_button(ui, icons::FOLDER_PLUS, "List a folder of graphs").clicked()
            {
                actions.push(Action::Pick(Purpose::LibraryFolder));
            }
        };
        widgets::split(
            ui,
            |ui| named(ui.add(field.desired_width(f32::INFINITY)), "Filter the library"),
            add,
        );
        let entries = Entry::all(session)
            .into_iter()
            .filter_map(|entry| Some((entry.rank(&self.query)?, entry)));
        let mut entries: Vec<_> = entries.collect();
        // Where and when are of use only once there is something to move.
        entries.sort_by_key(|(rank, entry)| {
            (*rank, entry.shelf, entry.category == Some(Category::Input), entry.category)
        });
        let entries: Vec<Entry> = entries.into_iter().map(|(_, entry)| entry).collect();
        self.folders.iter_mut().for_each(|listed| listed.follow(ui.ctx(), folders));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let graph = session.graph();
            let has_files = self
                .folders
                .as_ref()
                .is_some_and(|it| it.show(ui, &self.query, thumbnails, actions));
            if entries.is_empty() && !has_files {
                ui.weak("No node matches.");
            }
            for section in entries.chunk_by(|a, b| title(a, graph) == title(b, graph)) {
                heading(ui, &title(&section[0], graph), section[0].category);
                tiles::grid(ui, LEAST_SIDE, section, |ui, entry, side| {
                    self.tile(ui, (session, entry), side, thumbnails, actions)
                });
            }
        });
    }

    fn tile(
        &mut self,
        ui: &mut Ui,
        (session, entry): (&Session, &Entry),
        side: f32,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        let (name, caption) = (
            format!("Library {}", entry.kind),
            entry.name().rsplit('.').next().unwrap_or_default().replace('_', " "),
        );
        let tile = Tile {
            name: &name,
            caption: &caption,
            place: Id::new(&entry.kind),
            is_chosen: false,
            color: entry.category,
        };
        let response = tile.show(ui, side, thumbnails, || self.probe(session, entry));
        if session.graph().groups.contains_key(&entry.kind) {
            response.context_menu(|ui| {
                if ui.button("Remove the group").clicked() {
                    actions.edit(Edit::RemoveGroup(entry.kind.clone()));
                }
            });
        }
        offer(response, Addition::Kind(entry.kind.clone()), [&entry.kind, &entry.help], actions);
    }

    fn probe(&mut self, session: &Session, entry: &Entry) -> Option<Probe> {
        // A group is shown as it is used, since at its defaults it may have nothing to work on.
        let is_group = session.graph().groups.contains_key(&entry.kind);
        if let Some((id, _)) =
            session.network().nodes().find(|(_, node)| is_group && node.kind() == entry.kind)
        {
            return session.scene.probe(id, 0);
        }
        let is_fixed = entry.built_in.is_some() || entry.shelf.is_some();
        let signature =
            if is_fixed { hash(&entry.kind) } else { session.scene.signature_of_kind(&entry.kind) };
        let known = self.probes.entry(entry.kind.clone()).or_default();
        if known.0 != signature {
            *known = (
                signature,
                session
                    .scene
                    .material
                    .example(&entry.kind)
                    .and_then(|it| Probe::color(Arc::new(it), signature)),
            );
        }
        known.1.clone()
    }
}

fn heading(ui: &mut Ui, title: &str, category: Option<Category>) {
    ui.label(
        RichText::new(title.to_uppercase())
            .font(theme::bold(10.5))
            .color(theme::category(category)),
    );
}

/// Makes a tile add something when it is clicked, or dragged to the canvas.
fn offer(
    response: egui::Response,
    addition: Addition,
    [name, help]: [&str; 2],
    actions: &mut Actions,
) {
    if response.clicked() {
        actions.push(Action::Add(addition.clone(), None, None));
    }
    response.dnd_set_drag_payload(addition);
    response.on_hover_ui(|ui| {
        ui.label(RichText::new(name).font(theme::bold(13.0)));
        ui.weak(help);
    });
}

/// The section that an entry is listed in.
fn title(entry: &Entry, graph: &Graph) -> String {
    match (entry.category, entry.shelf) {
        (Some(category), _) => format!("{category:?}"),
        (_, Some(shelf)) => format!("Standard {shelf}"),
        _ => graph.import_of(&entry.kind).unwrap_or("Groups").to_owned(),
    }
}
