//! The start screen: the gallery, recent files, and edits that a crash left behind.

use std::time::Duration;

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, ColorImage, Frame, Rect, RichText, ScrollArea, Sense, StrokeKind,
    TextureHandle, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icons;
use matgraph::Graph;
use matgraph_examples::ALL as EXAMPLES;
use matgraph_gpu::render::{Shape, Sky, View};

use crate::action::{Action, Actions, Destination};
use crate::command::Command;
use crate::files::{Orphan, Preferences};
use crate::preview::lit::{Adapter, Light, Request, Studio, Subject};
use crate::preview::upload;
use crate::theme;
use crate::widgets::{self, WHOLE, elided, named, paint};
use crate::worker::{Job, Task, Worker};

const LEAST_SIDE: f32 = 150.0;
const GAP: f32 = 14.0;

pub(crate) struct Start {
    /// It is asked for the next example only while the screen is showing.
    worker: Worker<(usize, u32), (usize, Option<ColorImage>)>,
    pictures: Vec<Option<TextureHandle>>,
    drawn: usize,
}

/// The shape that shows a graph best.
pub(crate) fn usual_shape(graph: &Graph) -> Shape {
    if graph.domain == matgraph::Domain::Plane { Shape::Plane } else { Shape::Sphere }
}

/// Draws the examples.
#[derive(Default)]
pub(crate) struct Gallery(Studio);

impl Task for Gallery {
    /// An example's number, and the picture's side.
    type Request = (usize, u32);
    type Reply = (usize, Option<ColorImage>);

    fn run(&mut self, (index, side): Self::Request, job: &dyn Job<Self::Reply>) {
        let picture = EXAMPLES[index].text.parse::<Graph>().ok().and_then(|graph| {
            let subject = Subject::Shape(usual_shape(&graph));
            self.0
                .still(&Request {
                    placement: Default::default(),
                    graph: graph.into(),
                    signature: index as u64,
                    focus: Default::default(),
                    time: 0.0,
                    view: View::new(&subject.stand_in()),
                    subject,
                    subdivisions: 96,
                    light: Light::Sky(Sky::Studio),
                    size: [side; 2],
                })
                .ok()
        });
        job.reply((index, picture));
    }
}

impl Start {
    pub(crate) fn new(context: &egui::Context, adapter: Adapter) -> Self {
        let worker = Worker::new(context, Gallery(Studio::new(adapter, None)));
        Self { worker, pictures: vec![None; EXAMPLES.len()], drawn: 0 }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.drawn < EXAMPLES.len()
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        preferences: &Preferences,
        orphans: &mut Vec<Orphan>,
        actions: &mut Actions,
    ) {
        for (index, picture) in self.worker.replies() {
            if let Some(picture) = picture {
                upload(ui.ctx(), &mut self.pictures[index], "gallery", picture)
            }
            self.drawn = index + 1;
        }
        if self.is_busy() {
            let order = (self.drawn, (1.4 * LEAST_SIDE * ui.pixels_per_point()) as u32);
            self.worker.want(self.drawn as u64, || order);
        }
        let margin = |fill| Frame::new().fill(fill).inner_margin(26);
        egui::Panel::left("start")
            .exact_size(290.0)
            .resizable(false)
            .frame(margin(theme::PANEL))
            .show(ui, |ui| {
                ScrollArea::vertical().show(ui, |ui| sidebar(ui, preferences, orphans, actions));
            });
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| margin(theme::CANVAS).show(ui, |ui| self.gallery(ui, actions)));
        });
    }

    fn gallery(&self, ui: &mut Ui, actions: &mut Actions) {
        ui.heading("Start from an example");
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let columns = ((ui.available_width() + GAP) / (LEAST_SIDE + GAP)).floor().clamp(1.0, 7.0);
        let side = ((ui.available_width() + GAP) / columns - GAP).floor();
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            for (example, picture) in EXAMPLES.iter().zip(&self.pictures) {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(side, side + 22.0), Sense::click());
                let (painter, place) =
                    (ui.painter(), Rect::from_min_size(rect.min, Vec2::splat(side)));
                painter.add(match picture {
                    Some(picture) => RectShape::filled(place, 8, Color32::WHITE)
                        .with_texture(picture.id(), WHOLE),
                    None => RectShape::filled(place, 8, theme::PANEL),
                });
                if response.hovered() {
                    painter.rect_stroke(place, 8, (2.0, theme::ACCENT), StrokeKind::Inside);
                }
                let name = example.name.replace('_', " ");
                let name = name[..1].to_uppercase() + &name[1..];
                paint(
                    painter,
                    rect.left_bottom() + vec2(2.0, 0.0),
                    Align2::LEFT_BOTTOM,
                    elided(painter, &name, theme::bold(13.0), theme::TEXT, side),
                );
                if named(response, &name).clicked() {
                    actions.push(Action::Go(Destination::Example(*example)));
                }
            }
        });
    }
}

fn sidebar(
    ui: &mut Ui,
    preferences: &Preferences,
    orphans: &mut Vec<Orphan>,
    actions: &mut Actions,
) {
    ui.label(RichText::new("matgraph").font(theme::bold(28.0)));
    ui.weak("Procedural materials from graphs of noise");
    ui.add_space(14.0);
    for (glyph, text, command) in [
        (icons::PLUS, "New material", Command::New),
        (icons::FOLDER_OPEN, "Open a file", Command::Open),
    ] {
        let button = egui::Button::new((theme::icon(glyph), text))
            .min_size(vec2(ui.available_width(), 32.0));
        if named(ui.add(button), text).clicked() {
            actions.command(command);
        }
    }
    ui.label(RichText::new("You can also drop a graph file on this window.").small().weak());

    if !orphans.is_empty() {
        widgets::section(ui, "Unsaved edits");
    }
    let mut chosen = None;
    for (index, orphan) in orphans.iter().enumerate() {
        ui.label(summary(orphan));
        ui.horizontal(|ui| {
            if widgets::primary(ui, "Recover").clicked() {
                chosen = Some((index, true));
            }
            if ui.button("Discard").clicked() {
                chosen = Some((index, false));
            }
        });
    }
    match chosen.map(|(index, recovers)| (orphans.remove(index), recovers)) {
        Some((orphan, true)) => actions.push(Action::Go(Destination::Recovered(orphan))),
        Some((orphan, false)) => orphan.discard(),
        None => {}
    }

    if !preferences.recent.is_empty() {
        widgets::section(ui, "Recent");
    }
    for path in &preferences.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let response = ui
            .add(egui::Button::selectable(false, &*name).truncate())
            .on_hover_text(path.display().to_string());
        if response.clicked() {
            actions.push(Action::Go(Destination::File(path.clone())));
        }
    }
}

/// What was being edited, and when.
pub(crate) fn summary(orphan: &Orphan) -> String {
    let name = orphan
        .origin()
        .and_then(|origin| origin.path.file_name())
        .map_or("A new material".into(), |name| name.to_string_lossy());
    let units = [(24 * 60 * 60, "days"), (60 * 60, "hours"), (60, "minutes")];
    let unit =
        units.into_iter().find(|&(seconds, _)| orphan.age >= Duration::from_secs(2 * seconds));
    let age = unit.map_or("a moment".to_owned(), |(seconds, unit)| {
        format!("{} {unit}", orphan.age.as_secs() / seconds)
    });
    format!("{name}, {age} ago")
}
