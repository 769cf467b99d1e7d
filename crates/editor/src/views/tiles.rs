//! A grid of small pictures with captions.

use egui::epaint::RectShape;
use egui::{Align2, Color32, FontId, Id, Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2};
use matgraph::nodes::Category;

use crate::preview::Thumbnails;
use crate::scene::Probe;
use crate::theme;
use crate::widgets::{WHOLE, elided, named, paint};

const GAP: f32 = 6.0;

/// Shows each item in a square of the side that it is given, which is at least `least_side`.
pub(super) fn grid<T>(
    ui: &mut Ui,
    least_side: f32,
    items: &[T],
    mut show: impl FnMut(&mut Ui, &T, f32),
) {
    let columns = ((ui.available_width() + GAP) / (least_side + GAP)).floor().max(1.0);
    let side = ((ui.available_width() + GAP) / columns - GAP).floor();
    for row in items.chunks(columns as usize) {
        ui.horizontal(|ui| row.iter().for_each(|item| show(ui, item, side)));
    }
}

pub(super) struct Tile<'a> {
    /// For screen readers.
    pub(super) name: &'a str,
    pub(super) caption: &'a str,
    /// See [`Thumbnails::get`].
    pub(super) place: Id,
    pub(super) is_chosen: bool,
    /// Tints it until there is a picture.
    pub(super) color: Option<Category>,
}

impl Tile<'_> {
    /// `probe` is called only while it is in view.
    pub(super) fn show(
        &self,
        ui: &mut Ui,
        side: f32,
        thumbnails: &mut Thumbnails,
        probe: impl FnOnce() -> Option<Probe>,
    ) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(side, side + 18.0), Sense::click_and_drag());
        let response = named(response, self.name);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let texture = probe()
            .and_then(|probe| thumbnails.get(self.place, probe, side * ui.pixels_per_point(), 0.0));
        let picture = |place: Rect| match texture {
            Some(shown) => {
                RectShape::filled(place, 5, Color32::WHITE).with_texture(shown.texture, WHOLE)
            }
            None => RectShape::filled(place, 5, theme::category(self.color).gamma_multiply(0.2)),
        };
        let (painter, place) = (ui.painter(), Rect::from_min_size(rect.min, Vec2::splat(side)));
        painter.add(picture(place));
        if response.hovered() || self.is_chosen {
            painter.rect_stroke(
                place,
                5,
                (if self.is_chosen { 2.5 } else { 1.5 }, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
        let caption =
            elided(painter, self.caption, FontId::proportional(11.0), theme::TEXT, side + 2.0);
        paint(painter, rect.center_bottom(), Align2::CENTER_BOTTOM, caption);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let above =
                ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id));
            above.add(picture(Rect::from_min_size(pointer + Vec2::splat(10.0), Vec2::splat(48.0))));
        }
        response
    }
}
