//! Every node type, with a picture.

use std::sync::Arc;

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, FontId, Rect, RichText, ScrollArea, Sense, StrokeKind, TextEdit, Ui, Vec2,
    vec2,
};
use matgraph::{Graph, nodes};
use rustc_hash::FxHashMap;

use crate::action::{Action, Actions};
use crate::canvas::{Carried, Entry};
use crate::document::Edit;
use crate::preview::Thumbnails;
use crate::scene::{Probe, Signature, hash};
use crate::session::Session;
use crate::theme;
use crate::widgets::{WHOLE, elided, named, paint};

const LEAST_SIDE: f32 = 74.0;
const GAP: f32 = 6.0;
const STANDARD: &str = "Standard library";

#[derive(Default)]
pub(crate) struct Library {
    query: String,
    /// Each type's example, once it has come into view.
    probes: FxHashMap<String, (Signature, Option<Probe>)>,
}

impl Library {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        let field =
            TextEdit::singleline(&mut self.query).hint_text("Filter").margin(vec2(8.0, 3.0));
        named(ui.add(field.desired_width(f32::INFINITY)), "Filter the library");
        let mut entries = Entry::all(session);
        entries.retain(|entry| entry.rank(&self.query).is_some());
        // Where and when are of use only once there is something to move.
        entries.sort_by_key(|entry| {
            (
                entry.rank(&self.query),
                entry.category == Some(nodes::Category::Input),
                title(entry, session.graph()) == STANDARD,
                entry.category,
            )
        });
        if entries.is_empty() {
            ui.weak("No node matches.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let columns = ((ui.available_width() + GAP) / (LEAST_SIDE + GAP)).floor().max(1.0);
            let side = ((ui.available_width() + GAP) / columns - GAP).floor();
            for section in
                entries.chunk_by(|a, b| title(a, session.graph()) == title(b, session.graph()))
            {
                let title = title(&section[0], session.graph());
                ui.label(
                    RichText::new(title.to_uppercase())
                        .font(theme::bold(10.5))
                        .color(theme::category(section[0].category)),
                );
                for row in section.chunks(columns as usize) {
                    ui.horizontal(|ui| {
                        row.iter().for_each(|entry| {
                            self.tile(ui, (session, entry), side, thumbnails, actions)
                        })
                    });
                }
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
        let (rect, response) =
            ui.allocate_exact_size(vec2(side, side + 18.0), Sense::click_and_drag());
        let response = named(response, &format!("Library {}", entry.kind));
        response.dnd_set_drag_payload(Carried(entry.kind.clone()));
        if response.clicked() {
            actions.push(Action::AddHere(entry.kind.clone()));
        }
        if session.graph().groups.contains_key(&entry.kind) {
            response.context_menu(|ui| {
                if ui.button("Remove the group").clicked() {
                    actions.edit(Edit::RemoveGroup(entry.kind.clone()));
                }
            });
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let signature = entry
            .built_in
            .map_or_else(|| session.scene.signature_of_kind(&entry.kind), |kind| hash(kind.name));
        let known = self.probes.entry(entry.kind.clone()).or_default();
        if known.0 != signature {
            let example = session.scene.material.example(&entry.kind).map(Arc::new);
            let probe = |graph: Arc<Graph>| {
                Probe::output(graph.clone(), graph.main.outputs().keys().next()?, signature)
            };
            *known = (signature, example.and_then(probe));
        }
        let probe = known.1.clone();
        let texture = probe.and_then(|probe| {
            thumbnails.get(egui::Id::new(&entry.kind), probe, side * ui.pixels_per_point(), 0.0)
        });
        let picture = |place: Rect| match texture {
            Some((texture, _)) => {
                RectShape::filled(place, 5, Color32::WHITE).with_texture(texture, WHOLE)
            }
            None => {
                RectShape::filled(place, 5, theme::category(entry.category).gamma_multiply(0.2))
            }
        };
        let (painter, place) = (ui.painter(), Rect::from_min_size(rect.min, Vec2::splat(side)));
        painter.add(picture(place));
        if entry.category.is_none() && texture.is_none() {
            let (glyph, font) =
                (egui_phosphor::regular::TREE_STRUCTURE, theme::icon_font(0.4 * side));
            painter.text(place.center(), Align2::CENTER_CENTER, glyph, font, theme::category(None));
        }
        if response.hovered() {
            painter.rect_stroke(place, 5, (1.5, theme::ACCENT), StrokeKind::Inside);
        }
        let name = elided(
            painter,
            &entry.name().rsplit('.').next().unwrap_or_default().replace('_', " "),
            FontId::proportional(11.0),
            theme::TEXT,
            side + 2.0,
        );
        paint(painter, rect.center_bottom(), Align2::CENTER_BOTTOM, name);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let above =
                ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id));
            above.add(picture(Rect::from_min_size(pointer + Vec2::splat(10.0), Vec2::splat(48.0))));
        }
        response.on_hover_ui(|ui| {
            ui.label(RichText::new(&entry.kind).font(theme::bold(13.0)));
            ui.weak(&entry.help);
        });
    }
}

/// The section that an entry is listed in.
fn title(entry: &Entry, graph: &Graph) -> String {
    match (entry.category, graph.import_of(&entry.kind)) {
        (Some(category), _) => format!("{category:?}"),
        (_, Some(library)) => library.to_owned(),
        _ if graph.groups.contains_key(&entry.kind) => "Groups".to_owned(),
        _ => STANDARD.to_owned(),
    }
}
