//! A field to type in, over a list of what matches.

use egui::{
    Align2, Area, FontId, Frame, Id, Key, Modifiers, Order, Pos2, ScrollArea, Sense, TextEdit, Ui,
    vec2,
};
use matgraph::nodes::Category;

use crate::theme;
use crate::widgets::{elided, named, paint};

const WIDTH: f32 = 300.0;

pub(super) struct Row<'a> {
    pub(super) name: &'a str,
    pub(super) detail: &'a str,
    pub(super) category: Option<Category>,
}

pub(super) enum Outcome {
    Open,
    Picked(usize),
    Dismissed,
}

pub(super) struct List {
    pub(super) screen: Pos2,
    /// What the field is called, and what picking a row does.
    words: [&'static str; 2],
    query: String,
    highlighted: usize,
    is_new: bool,
}

impl List {
    pub(super) fn new(screen: Pos2, words: [&'static str; 2]) -> Self {
        Self { screen, words, query: String::new(), highlighted: 0, is_new: true }
    }

    /// `rank` says how well an item matches what has been typed, the best least.
    pub(super) fn show<T, Rank: Ord>(
        &mut self,
        context: &egui::Context,
        items: &[T],
        rank: impl Fn(&T, &str) -> Option<Rank>,
        row: impl Fn(&T) -> Row,
    ) -> Outcome {
        let area = Area::new(Id::new("search"))
            .order(Order::Foreground)
            .fixed_pos(self.screen)
            .fade_in(false);
        let shown = area.show(context, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| self.contents(ui, items, rank, row)).inner
        });
        let is_dismissed = context.input(|input| {
            let is_outside =
                input.pointer.press_origin().is_some_and(|at| !shown.response.rect.contains(at));
            input.key_pressed(Key::Escape) || input.pointer.any_pressed() && is_outside
        });
        match shown.inner {
            Some(index) => Outcome::Picked(index),
            None if !std::mem::take(&mut self.is_new) && is_dismissed => Outcome::Dismissed,
            None => Outcome::Open,
        }
    }

    fn contents<T, Rank: Ord>(
        &mut self,
        ui: &mut Ui,
        items: &[T],
        rank: impl Fn(&T, &str) -> Option<Rank>,
        row: impl Fn(&T) -> Row,
    ) -> Option<usize> {
        ui.set_width(WIDTH);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field =
            TextEdit::singleline(&mut self.query).hint_text(self.words[0]).margin(vec2(8.0, 5.0));
        let field = named(ui.add(field.desired_width(f32::INFINITY)), self.words[0]);
        field.request_focus();

        let mut found: Vec<_> = items
            .iter()
            .enumerate()
            .filter_map(|(index, item)| Some((rank(item, &self.query)?, index)))
            .collect();
        found.sort_unstable();
        let step = (self.highlighted + usize::from(down)).saturating_sub(usize::from(up));
        self.highlighted =
            if field.changed() { 0 } else { step.min(found.len().saturating_sub(1)) };
        let mut picked = found.get(self.highlighted).filter(|_| enter).map(|&(_, index)| index);
        ScrollArea::vertical()
            .min_scrolled_height(280.0)
            .max_height(280.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, &(_, index)) in found.iter().enumerate() {
                    let response = self.row(ui, &row(&items[index]), place == self.highlighted);
                    picked = picked.or(response.clicked().then_some(index));
                    if place == self.highlighted && (up || down || field.changed()) {
                        response.scroll_to_me(None);
                    }
                }
                if found.is_empty() {
                    ui.weak("No node matches.");
                }
            });
        picked
    }

    fn row(&self, ui: &mut Ui, row: &Row, is_highlighted: bool) -> egui::Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 40.0), Sense::click());
        let painter = ui.painter();
        if is_highlighted || response.hovered() {
            painter.rect_filled(rect, 4, if is_highlighted { theme::FILL } else { theme::CARD });
        }
        if ui.is_rect_visible(rect) {
            painter.circle_filled(rect.min + vec2(12.0, 13.0), 4.0, theme::category(row.category));
            for (text, font, color, down) in [
                (row.name, theme::bold(13.0), theme::TEXT, 13.0),
                (row.detail, FontId::proportional(11.0), theme::DIM, 29.0),
            ] {
                paint(
                    painter,
                    rect.min + vec2(24.0, down),
                    Align2::LEFT_CENTER,
                    elided(painter, text, font, color, rect.width() - 32.0),
                );
            }
        }
        named(response, &format!("{} {}", self.words[1], row.name))
    }
}
