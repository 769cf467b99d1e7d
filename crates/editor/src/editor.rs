//! The whole program's state, and one frame of it.

use std::path::{Path, PathBuf};

use eframe::egui_wgpu::RenderState;
use egui::{Align, Event, Frame, Layout, Panel, Ui, ViewportCommand, vec2};
use matgraph::Files;
use matgraph_export::MODEL_EXTENSIONS;

use crate::action::{Action, Actions, Destination};
use crate::command::Command;
use crate::dialogs::Question;
use crate::dock::Panes;
use crate::document::Edit;
use crate::export::Exporter;
use crate::files::{self, File, Orphan, Preferences};
use crate::notices::Notices;
use crate::picker::Picker;
use crate::session::Session;
use crate::start::Start;
#[cfg(not(target_family = "wasm"))]
use crate::system_fonts::SystemFonts;
use crate::typeahead::Typeahead;
use crate::views::Graphics;
use crate::{menus, theme, views};

/// The node editor, for an [`eframe`] window or any other [`egui`] host.
pub struct Editor {
    pub(crate) context: egui::Context,
    /// Holds the preferences and the copies of unsaved edits.
    pub(crate) home: PathBuf,
    pub(crate) preferences: Preferences,
    pub(crate) graphics: Graphics,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) has_system_dialogs: bool,
    /// The document in view.
    pub(crate) open: Option<Open>,
    /// Those of the other tabs.
    pub(crate) behind: Vec<Open>,
    /// How many documents have been opened.
    pub(crate) opened: u64,
    pub(crate) orphans: Vec<Orphan>,
    pub(crate) question: Option<Question>,
    pub(crate) picker: Option<Picker>,
    pub(crate) notices: Notices,
    pub(crate) is_quitting: bool,
    start: Start,
    /// Counts presses and changes of focus. The edits between two are one step to undo.
    gesture: (u64, Option<egui::Id>),
    title: String,
    /// Commands that wait a frame.
    delayed: Vec<Command>,
}

/// A document, and all that belongs to it.
pub(crate) struct Open {
    /// Its place among all that have been opened.
    pub(crate) number: u64,
    pub(crate) session: Session,
    pub(crate) file: File,
    pub(crate) panes: Panes,
    pub(crate) exporter: Exporter,
}

impl Editor {
    /// Starts on `file`, or else on the start screen. Preferences and copies of unsaved edits are
    /// kept in the folder `home`.
    pub fn new(context: &egui::Context, home: &Path, file: Option<&Path>) -> Self {
        Self::with_graphics(context, home, file, Graphics::own())
    }

    /// The same, but its 3D view is evaluated and drawn on the device that egui paints with, and nothing is read back.
    pub fn on_device(
        context: &egui::Context,
        home: &Path,
        file: Option<&Path>,
        window: &RenderState,
    ) -> Self {
        Self::with_graphics(context, home, file, Graphics::of_window(window, true))
    }

    pub(crate) fn with_graphics(
        context: &egui::Context,
        home: &Path,
        file: Option<&Path>,
        graphics: Graphics,
    ) -> Self {
        theme::install(context);
        context.add_plugin(Typeahead::default());
        #[cfg(not(target_family = "wasm"))]
        context.add_plugin(SystemFonts::new(context));
        let mut editor = Self {
            context: context.clone(),
            home: home.to_owned(),
            preferences: Preferences::load(home),
            start: Start::new(context, graphics.adapter.clone()),
            graphics,
            #[cfg(not(target_family = "wasm"))]
            has_system_dialogs: false,
            behind: Vec::new(),
            opened: 0,
            open: None,
            orphans: files::orphans(home),
            question: None,
            picker: None,
            notices: Notices::default(),
            is_quitting: false,
            gesture: (0, None),
            title: String::new(),
            delayed: Vec::new(),
        };
        if let Some(file) = file {
            editor.open_or_create(file)
        }
        editor
    }

    /// Whether a picture, a check, an autosave or an export is still under way.
    pub fn is_busy(&self) -> bool {
        #[cfg(not(target_family = "wasm"))]
        if self.context.with_plugin(|fonts: &mut SystemFonts| fonts.is_busy()) == Some(true) {
            return true;
        }
        self.open.as_ref().map_or(self.start.is_busy(), |open| {
            open.session.is_busy()
                || open.panes.is_busy()
                || open.exporter.is_busy()
                || open.file.autosave.is_busy()
        })
    }

    /// Draws a frame, and acts on its input.
    pub fn show(&mut self, ui: &mut Ui) {
        // The fonts that `new` asked for come with the next frame.
        if !ui.fonts(|fonts| fonts.families().contains(&theme::bold(1.0).family)) {
            return ui.ctx().request_repaint();
        }
        let mut actions = Actions::default();
        self.receive();
        self.listen(&mut actions);
        self.show_panels(ui, &mut actions);
        self.show_dialogs();
        self.notices.show(ui.ctx());

        let gesture = self.gesture();
        if !actions.0.is_empty() {
            ui.ctx().request_repaint();
        }
        actions.0.into_iter().for_each(|action| self.apply(action, gesture));
        for open in self.open.iter_mut().chain(&mut self.behind) {
            open.file.protect(open.session.document())
        }
        let takes_tab = !self.is_asking()
            && self.open.as_ref().is_some_and(|open| open.panes.canvas.has_pointer());
        self.context.with_plugin(|typeahead: &mut Typeahead| typeahead.takes_tab = takes_tab);
        self.set_title();
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.question.is_some()
            || self.picker.is_some()
            || self.open.as_ref().is_some_and(|open| open.exporter.is_open)
    }

    /// Turns keys, dropped files and the window's close button into actions.
    fn listen(&mut self, actions: &mut Actions) {
        let context = &self.context;
        if context.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.picker = None;
            actions.push(Action::Go(Destination::Quit));
        }
        if self.is_asking() {
            return;
        }
        let (mut pressed, is_typing) = (Command::pressed(context), context.text_edit_focused());
        // What is being typed must reach the document before a command acts on that.
        if is_typing && !pressed.is_empty() {
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
            self.delayed.append(&mut pressed);
        } else {
            self.delayed.drain(..).chain(pressed).for_each(|command| actions.command(command));
        }
        let dropped: Vec<PathBuf> = cfg_select! {
            target_family = "wasm" => crate::browser::dropped(),
            _ => context.input(|input| {
                input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
            }),
        };
        let is_among = |path: &Path, known: &[&str]| {
            path.extension()
                .is_some_and(|it| known.iter().any(|known| it.eq_ignore_ascii_case(known)))
        };
        for (index, path) in dropped.into_iter().enumerate() {
            let name = self.name_of(&path);
            match &mut self.open {
                Some(open) if is_among(&path, &Files::IMAGE_EXTENSIONS) => {
                    let at =
                        open.panes.canvas.place(&open.session) + vec2(28.0, 28.0) * index as f32;
                    actions.edit(Edit::AddImage(name, at));
                }
                Some(open) if is_among(&path, &MODEL_EXTENSIONS) => open.panes.lit.set_mesh(path),
                _ => actions.push(Action::Go(Destination::File(path))),
            }
        }
        let Some(open) = self.open.as_mut().filter(|_| !is_typing) else {
            return;
        };
        for event in context.input(|input| input.events.clone()) {
            if let Event::Paste(text) = event {
                let text = open
                    .file
                    .path()
                    .map_or(text.clone(), |own| crate::document::moved_text(text, own, own));
                actions.edit(Edit::Paste(text, open.panes.canvas.place(&open.session)));
            }
        }
    }

    /// Takes what other threads have done, and moves time on.
    fn receive(&mut self) {
        self.notice_changes_on_disk();
        let Some(Open { session, file, exporter, .. }) = &mut self.open else { return };
        session.receive();
        if let Some(cause) = file.autosave.failure() {
            self.notices.warn(format!("Unsaved edits are not safe from a crash: {cause}"))
        }
        if self.question.is_none() {
            match exporter.outcome() {
                Some(Ok(text)) => self.notices.tell(text),
                Some(Err(cause)) => {
                    self.question = Some(Question::Failure("The export failed".to_owned(), cause))
                }
                None => {}
            }
        }
        if session.is_playing {
            let time =
                session.time + f64::from(self.context.input(|input| input.stable_dt.min(0.25)));
            session.time =
                session.scene.material.loop_seconds.map_or(time, |span| time.rem_euclid(span));
            self.context.request_repaint();
        }
    }

    fn show_panels(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let bar = Frame::new().fill(theme::PANEL).inner_margin(vec2(6.0, 4.0));
        Panel::top("menus").frame(bar).show(ui, |ui| {
            let session = self.open.as_ref().map(|open| &open.session);
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                menus::show(ui, session, &self.preferences, actions);
                self.show_tab_bar(ui, actions);
            });
        });
        let Some(Open { session, panes, exporter, number, .. }) = &mut self.open else {
            return self.start.show(ui, &self.preferences, &mut self.orphans, actions);
        };
        Panel::bottom("status").frame(bar).show(ui, |ui| {
            ui.horizontal(|ui| {
                views::status::show(ui, session, actions);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    exporter.show_progress(ui)
                });
            });
        });
        let Preferences { panes: tree, folders, .. } = &mut self.preferences;
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ui.push_id(*number, |ui| panes.show(ui, tree, (session, folders), actions))
        });
    }

    /// The drag or the run of typing that is going on.
    fn gesture(&mut self) -> Option<u64> {
        let focus =
            self.context.memory(egui::Memory::focused).filter(|_| self.context.text_edit_focused());
        let (is_pressed, is_held) = self.context.input(|input| {
            (input.pointer.any_pressed(), input.pointer.any_down() || input.pointer.any_released())
        });
        let is_new_field = focus.is_some() && focus != self.gesture.1;
        self.gesture = (self.gesture.0 + u64::from(is_pressed || is_new_field), focus);
        (is_held || focus.is_some()).then_some(self.gesture.0)
    }

    fn set_title(&mut self) {
        let title = self
            .open
            .as_ref()
            .map_or("matgraph".to_owned(), |open| format!("{} – matgraph", open.title()));
        if title != self.title {
            cfg_select! {
                target_family = "wasm" => crate::browser::set_title(&title),
                _ => self.context.send_viewport_cmd(ViewportCommand::Title(title.clone())),
            }
            self.title = title;
        }
    }
}

impl Open {
    pub(crate) fn is_saved(&self) -> bool {
        self.file.is_saved(self.session.document())
    }

    pub(crate) fn title(&self) -> String {
        format!("{}{}", self.file.name(), if self.is_saved() { "" } else { " (unsaved)" })
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::CANVAS.to_normalized_gamma_f32()
    }
}
