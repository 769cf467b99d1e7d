//! Carries out what the panes, the menus and the keys have asked for.

use std::path::Path;

use egui::{Rect, ViewportCommand, vec2};

use crate::action::{Action, Addition, Destination};
use crate::command::Command;
use crate::dock::{self, Pane};
use crate::document::{
    Alignment, Attach, Edit, Frame, History, Item, Refusal, measure, moved_text,
};
use crate::editor::{Editor, Open};
use crate::picker::Purpose;

impl Editor {
    /// Edits with the same `gesture` are one step to undo.
    pub(crate) fn apply(&mut self, action: Action, gesture: Option<u64>) {
        if let Err(refusal) = self.try_to_apply(action, gesture) {
            self.notices.warn(format!("Not done: {}.", crate::widgets::prose(&refusal.0)));
        }
    }

    fn try_to_apply(&mut self, action: Action, gesture: Option<u64>) -> Result<(), Refusal> {
        match (action, &mut self.open) {
            (Action::Go(destination), _) => self.go(destination),
            (Action::Pick(purpose), _) => self.pick(purpose),
            (Action::ShowTab(number), _) => self.show_tab(number),
            (Action::ForgetFolder(folder), _) => {
                self.preferences.folders.retain(|other| *other != folder);
                self.preferences.store(&self.home);
            }
            (Action::Notify(text), _) => self.notices.tell(text),
            (Action::Command(command), open) => {
                if command.is_enabled(open.as_ref().map(|open| &open.session)) {
                    self.run(command)?;
                }
            }
            (_, None) => {}
            (Action::Edit(edit), Some(open)) => open.session.edit(edit, gesture)?,
            (Action::Select(items), Some(open)) => open.session.select(items),
            (Action::SelectWire(sink), Some(open)) => open.session.select_wire(sink),
            (Action::AskName(naming), Some(open)) => {
                self.question = Some(naming.question(&open.session))
            }
            (Action::Leave(depth), Some(open)) => open.session.leave(depth),
            (Action::SetTime(time), Some(open)) => open.session.time = time,
            (Action::View(id, output), Some(open)) => {
                open.panes.flat.choose(&open.session, id, output)
            }
            (Action::Reveal { group, item }, Some(Open { session, panes, .. })) => {
                session.go_to(group.as_deref());
                if session.group() == group.as_deref() {
                    session.select(vec![item]);
                    panes.canvas.fit(session, &[item]);
                }
            }
            (Action::Add(addition, at, attach), Some(_)) => self.add(addition, at, attach)?,
        }
        Ok(())
    }

    fn add(
        &mut self,
        addition: Addition,
        at: Option<egui::Pos2>,
        attach: Option<Attach>,
    ) -> Result<(), Refusal> {
        let (file, kind) = match addition {
            Addition::Kind(kind) => (None, Some(kind)),
            Addition::File(path, group) => (Some(self.name_of(&path)), group),
        };
        let Some(Open { session, panes, file: own, .. }) = &mut self.open else { return Ok(()) };
        // The import and the node are one step to undo.
        let gesture = Some(u64::MAX - self.context.cumulative_frame_nr());
        let is_own = |file: &String| {
            own.path().is_some_and(|own| *file == crate::files::name_from(own, own))
        };
        let kind = match file.filter(|file| !is_own(file)) {
            None => {
                kind.ok_or_else(|| Refusal("a graph cannot be used inside itself".to_owned()))?
            }
            Some(file) => {
                let name = |graph: &matgraph::Graph| {
                    graph
                        .imports
                        .iter()
                        .find(|(_, known)| **known == file)
                        .map(|(name, _)| name.clone())
                };
                if name(session.graph()).is_none() {
                    session.edit(Edit::Import(file.clone()), gesture)?;
                }
                name(session.graph()).into_iter().chain(kind).collect::<Vec<_>>().join(".")
            }
        };
        let at = at.unwrap_or_else(|| {
            let mut at = panes.canvas.place(session) - vec2(measure::WIDTH, measure::PICTURE) / 2.0;
            while session.layout().positions.values().any(|other| other.distance(at) < 8.0) {
                at += vec2(28.0, 28.0);
            }
            at
        });
        session.edit(Edit::Add { kind, choice: None, at, attach }, gesture)
    }

    fn run(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::New => self.go(Destination::New),
            Command::Close => self.go(Destination::Close),
            Command::Quit => self.go(Destination::Quit),
            Command::Open => self.pick(Purpose::Open),
            Command::Import => self.pick(Purpose::Import(None)),
            Command::Save => self.save(None),
            Command::SaveAs => self.pick(Purpose::Save(None)),
            Command::Paste => self.context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::NextTab => self.step_tabs(1),
            Command::PreviousTab => self.step_tabs(-1),
            Command::ResetPanes => self.preferences.panes = dock::usual_arrangement(),
            _ => return self.run_on_document(command),
        }
        Ok(())
    }

    /// Exports with the last choices, and keeps them with the file's entry among the recent ones.
    pub(crate) fn export(&mut self) {
        let Some(Open { session, file, exporter, .. }) = &mut self.open else { return };
        exporter.start(session.linked().clone(), file.name(), session.time);
        if let Some(path) = file.path() {
            self.preferences.note(&self.home, path, exporter.last());
        }
    }

    fn run_on_document(&mut self, command: Command) -> Result<(), Refusal> {
        let folder = self.folder();
        let Some(open) = &mut self.open else { return Ok(()) };
        let Open { session, panes, exporter, .. } = open;
        let (items, nodes) = (session.selection().to_vec(), session.selected_nodes());
        match command {
            Command::Share => {
                #[cfg(target_family = "wasm")]
                {
                    self.context.copy_text(crate::browser::link_to(session).map_err(Refusal)?);
                    self.notices.tell("Copied a link that holds the graph.");
                }
            }
            Command::ExportAgain if exporter.last().is_some() => self.export(),
            Command::Export | Command::ExportAgain => exporter.open(&folder),
            Command::Undo => session.change(History::undo),
            Command::Redo => session.change(History::redo),
            Command::Copy | Command::Cut => {
                // Whole paths mean the same in any document.
                let text = session.linked_document().copied(session.group(), &items)?;
                let is_packed = !session.graph().packed.is_empty();
                self.context.copy_text(if is_packed {
                    text
                } else {
                    moved_text(text, session.origin(), Path::new(""))
                });
                if command == Command::Cut {
                    session.edit(Edit::Remove { items, reconnect: false }, None)?;
                }
            }
            Command::Delete if let Some(sink) = session.selected_wire().cloned() => {
                session.edit(Edit::Cut(vec![sink]), None)?
            }
            Command::AlignRow => session.edit(Edit::Align(items, Alignment::Row), None)?,
            Command::AlignColumn => session.edit(Edit::Align(items, Alignment::Column), None)?,
            Command::Distribute => session.edit(Edit::Align(items, Alignment::Even), None)?,
            Command::Find => {
                dock::reveal(&mut self.preferences.panes, Pane::Graph);
                panes.canvas.open_find(session);
            }
            Command::Delete | Command::Dissolve => session
                .edit(Edit::Remove { items, reconnect: command == Command::Dissolve }, None)?,
            Command::Duplicate => session.edit(Edit::Duplicate(items), None)?,
            Command::Mute => session.edit(Edit::Mute(nodes), None)?,
            Command::Group => session.edit(Edit::Group(nodes), None)?,
            Command::Ungroup => session.edit(Edit::Ungroup(nodes[0]), None)?,
            Command::Enter => session.enter(nodes[0]),
            Command::Leave => session.leave(session.path().count() - 1),
            Command::SelectAll => session.select(session.layout().items(&session.board)),
            Command::AddNode => panes.canvas.open_search(session, None),
            Command::Fit => panes.canvas.fit(session, &[]),
            Command::FitSelection => panes.canvas.fit(session, &items),
            Command::Play => session.is_playing ^= true,
            Command::Arrange => {
                session.edit(Edit::Arrange, None)?;
                panes.canvas.fit(session, &[] as &[Item]);
            }
            Command::AddFrame | Command::Rename => {
                if command == Command::AddFrame {
                    let empty = Rect::from_center_size(
                        panes.canvas.place(session).round(),
                        vec2(360.0, 280.0),
                    );
                    let rect = session.layout().around(&session.board, &items).unwrap_or(empty);
                    session.edit(
                        Edit::SetFrame(None, Frame { rect, text: "Comment".to_owned() }),
                        None,
                    )?;
                }
                dock::reveal(&mut self.preferences.panes, Pane::Inspector);
                panes.inspector.is_renaming = true;
            }
            Command::New | Command::Close | Command::Quit | Command::Open | Command::Import => {}
            Command::Save | Command::SaveAs | Command::Paste | Command::ResetPanes => {}
            Command::NextTab | Command::PreviousTab => {}
        }
        Ok(())
    }
}
