//! The bar along the bottom: time, and the graph's problems.

use egui::{RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use matgraph::Severity;

use crate::action::{Action, Actions};
use crate::command::Command;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, Slider};

/// The seconds that the slider spans at a time, where there is no loop.
const STRETCH: f64 = 10.0;

pub(crate) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (glyph, name) =
        if session.is_playing { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
    if widgets::icon_button(ui, glyph, name).clicked() {
        actions.command(Command::Play);
    }
    if widgets::icon_button(ui, icons::SKIP_BACK, "Back to the start").clicked() {
        actions.push(Action::SetTime(0.0));
    }
    let mut time = (session.time * 100.0).round() / 100.0;
    let end =
        session.scene.material.loop_seconds.unwrap_or((time / STRETCH).ceil().max(1.0) * STRETCH);
    ui.allocate_ui(egui::vec2(250.0, theme::ROW), |ui| {
        let slider = Slider { label: "time", range: (0.0, end), is_whole: false };
        if slider.show(ui, &mut time).changed() {
            actions.push(Action::SetTime(time));
        }
    });
    problems(ui, session, actions);
}

fn problems(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let Some(worst) = session.problems().map(|problem| problem.severity).min() else { return };
    let count = session.problems().filter(|problem| problem.severity == worst).count();
    let text = format!("{count} {worst}{}", if count == 1 { "" } else { "s" });
    let color = theme::severity(worst);
    let menu = ui.menu_button(
        (theme::icon(icons::WARNING).color(color), RichText::new(&text).color(color)),
        |ui| {
            ui.set_width(460.0);
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for problem in session.problems() {
                    let color = if problem.severity == Severity::Error {
                        theme::ERROR
                    } else {
                        theme::TEXT
                    };
                    let button = egui::Button::new(
                        RichText::new(widgets::prose(&problem.summary())).color(color),
                    )
                    .wrap();
                    if let (true, Some(item)) = (ui.add(button).clicked(), session.culprit(problem))
                    {
                        actions.push(Action::Reveal {
                            group: problem.group().map(str::to_owned),
                            item,
                        });
                    }
                }
            });
        },
    );
    widgets::named(menu.response, &text);
}
