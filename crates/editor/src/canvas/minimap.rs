//! A map of the whole canvas, shown while some of it is out of view.

use egui::{Align2, Pos2, Rect, Sense, StrokeKind, Ui, vec2};

use super::stage::Stage;
use crate::document::Item;
use crate::theme;
use crate::widgets::named;

const LARGEST: egui::Vec2 = vec2(190.0, 120.0);

/// Gives the place on the canvas that is being pressed on it.
pub(super) fn show(ui: &Ui, stage: &Stage) -> Option<Pos2> {
    let (layout, board) = (stage.session.layout(), &stage.session.board);
    let (items, seen) = (
        layout.items(board),
        Rect::from_min_max(stage.to_layout(stage.view.min), stage.to_layout(stage.view.max)),
    );
    let all = layout.bounds(board, &items).filter(|&all| !seen.contains_rect(all))?.expand(60.0);
    let scale = (LARGEST / all.size()).min_elem();
    let map = Align2::RIGHT_BOTTOM.align_size_within_rect(
        (all.size() * scale).max(vec2(40.0, 28.0)),
        stage.view.shrink(12.0),
    );
    let small = |rect: Rect| {
        Rect::from_center_size(
            map.center() + (rect.center() - all.center()) * scale,
            rect.size() * scale,
        )
    };
    let painter = ui.painter_at(map.expand(1.0));
    painter.rect(
        map,
        4,
        theme::PANEL.gamma_multiply(0.94),
        (1.0, theme::RAISED),
        StrokeKind::Outside,
    );
    for item in items {
        let color = match board.cards.get(&item) {
            _ if stage.is_selected(item) && !matches!(item, Item::Frame(_)) => theme::ACCENT,
            Some(card) => theme::category(card.category).gamma_multiply(0.6),
            None => theme::CARD,
        };
        painter.rect_filled(small(layout.rect(board, item)?), 0, color);
    }
    painter.rect_stroke(small(seen).intersect(map), 2, (1.0, theme::TEXT), StrokeKind::Inside);
    let response =
        named(ui.interact(map, ui.id().with("minimap"), Sense::click_and_drag()), "Minimap");
    Some(all.center() + (map.clamp(response.interact_pointer_pos()?) - map.center()) / scale)
}
