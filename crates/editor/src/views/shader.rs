//! The generated shader.

use std::sync::Arc;
use std::time::Duration;

use egui::text::LayoutJob;
use egui::{FontId, ScrollArea, TextFormat, Ui};
use egui_phosphor::regular as icons;
use matgraph::{Graph, Options, Settings};
use matgraph_codegen::{ShaderOptions, Target, shader};
use serde::{Deserialize, Serialize};

use crate::action::{Action, Actions};
use crate::scene::hash;
use crate::session::Session;
use crate::worker::{Job, Task, Worker, transfer};
use crate::{theme, widgets};

/// After an edit, the pictures go first.
const PAUSE: Duration = Duration::from_millis(100);

type Lines = Result<Vec<String>, String>;

fn lines(graph: &Graph, target: Target) -> Lines {
    let has_buffers =
        || graph.compile(&Options::default()).is_ok_and(|it| !it.buffers().is_empty());
    if target == Target::Html && has_buffers() {
        return Err(
            "This page holds its textures, so it is too long to show. Export it.".to_owned()
        );
    }
    let text = shader(graph, &Settings::default(), &ShaderOptions::new(target));
    Ok(text.map_err(|error| error.to_string())?.lines().map(str::to_owned).collect())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    #[serde(with = "transfer::graph")]
    graph: Arc<Graph>,
    /// Its place in [`Target::ALL`].
    target: usize,
}

#[derive(Default)]
pub(crate) struct Printer;

impl Task for Printer {
    type Request = Request;
    type Reply = Lines;

    fn run(&mut self, Request { graph, target }: Request, job: &dyn Job<Lines>) {
        if job.rest(PAUSE) {
            job.reply(lines(&graph, Target::ALL[target]));
        }
    }
}

pub(crate) struct Shader {
    worker: Worker<Request, Lines>,
    target: Target,
    /// Names count here, so it is the graph itself and not its signature that is watched.
    graph: Arc<Graph>,
    lines: Lines,
}

impl Shader {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let worker = Worker::new(context, Printer);
        Self { worker, target: Target::Wgsl, graph: Arc::default(), lines: Ok(Vec::new()) }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let is_current = !self.worker.is_busy();
        if let Some(lines) = self.worker.replies().pop() {
            self.lines = lines;
        }
        super::toolbar(ui, |ui| {
            let copy = |ui: &mut Ui| {
                let button = ui.add_enabled_ui(is_current && self.lines.is_ok(), |ui| {
                    widgets::icon_button(ui, icons::COPY, "Copy the shader")
                });
                if let (true, Ok(lines)) = (button.inner.clicked(), &self.lines) {
                    ui.ctx().copy_text(lines.join("\n") + "\n");
                    actions.push(Action::Notify(format!("Copied {} lines.", lines.len())));
                }
            };
            widgets::split(
                ui,
                |ui| {
                    widgets::choice(ui, "Shader target", &mut self.target, Target::ALL, |it| {
                        it.label()
                    })
                },
                copy,
            );
        });
        let graph = session.linked().clone();
        let target = Target::ALL.iter().position(|&it| it == self.target).unwrap_or_default();
        self.worker
            .want(hash((Arc::as_ptr(&graph), target)), || Request { graph: graph.clone(), target });
        // Holding it keeps its address from being used again.
        self.graph = graph;

        egui::Frame::new().fill(theme::CANVAS).inner_margin(8).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let (font, lines) =
                (FontId::monospace(11.5), self.lines.as_deref().unwrap_or_default());
            if let Some(error) = self.lines.as_ref().err() {
                ui.colored_label(theme::ERROR, error);
            }
            let height = ui.fonts_mut(|fonts| fonts.row_height(&font));
            ScrollArea::both().auto_shrink(false).show_rows(ui, height, lines.len(), |ui, rows| {
                for line in &lines[rows] {
                    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
                    let mut job = LayoutJob::default();
                    job.append(code, 0.0, TextFormat::simple(font.clone(), theme::TEXT));
                    job.append(comment, 0.0, TextFormat::simple(font.clone(), theme::PARAMETER));
                    ui.add(egui::Label::new(job).extend());
                }
            });
        });
    }
}
