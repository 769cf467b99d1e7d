//! The open documents, of which one is in view, or none while the start screen is.

use egui::{RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use crate::action::{Action, Actions, Destination};
use crate::editor::{Editor, Open};
use crate::widgets;

impl Editor {
    /// Every open document, in the order of the tabs.
    pub(crate) fn tabs(&self) -> Vec<&Open> {
        let mut all: Vec<&Open> = self.open.iter().chain(&self.behind).collect();
        all.sort_by_key(|open| open.number);
        all
    }

    /// Brings the document with this number into view, or with `None` the start screen.
    pub(crate) fn show_tab(&mut self, number: Option<u64>) {
        self.behind.extend(self.open.take());
        self.open = self.behind.extract_if(.., |open| Some(open.number) == number).next();
    }

    /// Goes on by `step` tabs, round the end.
    pub(crate) fn step_tabs(&mut self, step: isize) {
        let numbers: Vec<u64> = self.tabs().iter().map(|open| open.number).collect();
        let place =
            self.open.as_ref().and_then(|open| numbers.iter().position(|&it| it == open.number));
        let next =
            place.map_or(0, |place| (place as isize + step).rem_euclid(numbers.len() as isize));
        self.show_tab(numbers.get(next as usize).copied());
    }

    pub(crate) fn show_tab_bar(&self, ui: &mut Ui, actions: &mut Actions) {
        let (tabs, current) = (self.tabs(), self.open.as_ref().map(|open| open.number));
        if tabs.is_empty() {
            return;
        }
        ui.separator();
        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for open in tabs {
                let (title, is_current) = (open.title(), Some(open.number) == current);
                let text =
                    if is_current { RichText::new(&title) } else { RichText::new(&title).weak() };
                let tab =
                    widgets::named(ui.selectable_label(is_current, text), &format!("Tab {title}"));
                let is_closed =
                    widgets::icon_button(ui, icons::X, &format!("Close {}", open.file.name()))
                        .clicked()
                        || tab.middle_clicked();
                if tab.clicked() || is_closed {
                    actions.push(Action::ShowTab(Some(open.number)));
                }
                if is_closed {
                    actions.push(Action::Go(Destination::Close));
                }
                open.file.path().inspect(|path| _ = tab.on_hover_text(path.display().to_string()));
                ui.add_space(6.0);
            }
            if widgets::icon_toggle(ui, icons::PLUS, "Examples and recent files", current.is_none())
                .clicked()
            {
                actions.push(Action::ShowTab(None));
            }
        });
    }
}
