//! A sheet of the material at other seeds, to pick one from.

use std::sync::Arc;

use egui::{Id, ScrollArea, Ui};
use matgraph::{Graph, material};

use super::tiles::{self, Tile};
use crate::action::Actions;
use crate::document::{Edit, Property};
use crate::preview::Thumbnails;
use crate::scene::{Probe, Signature, signature};
use crate::session::Session;

/// The seeds on a sheet.
const COUNT: u32 = 12;

#[derive(Default)]
pub(crate) struct Variations {
    page: u32,
    /// For the signature and the page, each seed with its colour.
    sheet: Option<((Signature, u32), Sheet)>,
}

type Sheet = Vec<(u32, Probe)>;

impl Variations {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        ui.horizontal(|ui| {
            self.page -=
                u32::from(ui.add_enabled(self.page > 0, egui::Button::new("Previous")).clicked());
            self.page += u32::from(ui.button("More").clicked());
            ui.weak("Click one to take its seed.");
        });
        let (graph, key) = (&session.scene.material, (session.scene.signature, self.page));
        self.sheet.take_if(|(known, _)| *known != key);
        let (_, sheet) = self.sheet.get_or_insert_with(|| {
            let probe = |seed: u32| {
                let graph = Arc::new(Graph { seed, ..Graph::clone(graph) });
                Some((
                    seed,
                    Probe::output(
                        graph.clone(),
                        &material::color_output(&graph)?,
                        signature(&graph),
                    )?,
                ))
            };
            (key, (key.1 * COUNT..(key.1 + 1) * COUNT).filter_map(probe).collect())
        });
        if sheet.is_empty() {
            ui.weak("The material has no outputs yet.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            tiles::grid(ui, 92.0, sheet, |ui, (seed, probe), side| {
                let name = format!("Seed {seed}");
                let tile = Tile {
                    name: &name,
                    caption: &name,
                    place: Id::new(("variation", seed % COUNT)),
                    is_chosen: *seed == graph.seed,
                    color: None,
                };
                if tile.show(ui, side, thumbnails, || Some(probe.clone())).clicked() {
                    actions.edit(Edit::Property(Property::Seed(*seed)));
                }
            });
        });
    }
}
