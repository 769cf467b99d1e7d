//! Opening, saving, reloading and leaving documents, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use matgraph::{Graph, Input, Problems};
use matgraph_export::exists;

use crate::action::{Action, Destination};
use crate::dialogs::{Answer, Question};
use crate::dock::Panes;
use crate::document::{Document, Edit};
use crate::editor::{Editor, Open};
use crate::export::{Exporter, Request};
use crate::files::{Change, ENDING, File, Orphan, digest, name_from, read_text};
use crate::picker::{Picker, Purpose};
use crate::session::Session;
use crate::start::usual_shape;

const UNTITLED: &str = "untitled";

impl Editor {
    /// Opens a file that was named on the command line. One that does not exist is made on saving.
    pub(crate) fn open_or_create(&mut self, path: &Path) {
        if exists(path) {
            return self.arrive(Destination::File(path.to_owned()));
        }
        let path = absolute(path);
        let open = self.begin(Document::new(Graph::default()), UNTITLED, None);
        open.file.bind(&path, None);
        open.session.set_origin(&path);
        self.offer_recovery(&path);
    }

    pub(crate) fn go(&mut self, destination: Destination) {
        let is_at_stake = |open: &&Open| !open.is_saved() || open.exporter.is_busy();
        if let (Destination::Quit, Some(open)) =
            (&destination, self.open.iter().chain(&self.behind).find(is_at_stake))
        {
            self.show_tab(Some(open.number));
        }
        match self
            .open
            .as_ref()
            .filter(|_| matches!(destination, Destination::Close | Destination::Quit))
        {
            Some(open) if open.exporter.is_busy() => {
                self.question = Some(Question::Exporting(destination))
            }
            Some(open) if !open.is_saved() => self.question = Some(Question::Unsaved(destination)),
            _ => self.arrive(destination),
        }
    }

    pub(crate) fn arrive(&mut self, destination: Destination) {
        match destination {
            Destination::New => _ = self.begin(Document::new(Graph::default()), UNTITLED, None),
            Destination::Example(example) => match Document::parse(example.text) {
                Ok(document) => _ = self.begin(document, example.name, None),
                Err(problems) => self.cannot_open(example.name, &problems),
            },
            Destination::File(path) => {
                let path = absolute(&path);
                if let Some(open) = self.tab_of(&path) {
                    return self.show_tab(Some(open.number));
                }
                match read_text(&path)
                    .and_then(|text| Ok((Document::parse_at(&text, &path)?, text)))
                {
                    Ok((document, text)) => {
                        self.begin(document, UNTITLED, None);
                        self.bind(&path, Some(digest(&text)));
                        self.preferences.note(&self.home, &path, None);
                        self.offer_recovery(&path);
                    }
                    Err(problems) => self.cannot_open(path.display(), &problems),
                }
            }
            Destination::Recovered(orphan) => match Document::parse(&orphan.text) {
                Ok(document) => {
                    let origin = orphan.origin().cloned();
                    // It takes the place of the file as it was saved.
                    if let Some(open) = origin
                        .as_ref()
                        .and_then(|it| self.tab_of(&it.path))
                        .filter(|open| open.is_saved())
                    {
                        self.show_tab(Some(open.number));
                        self.close();
                    }
                    self.begin(document, UNTITLED, Some(orphan)).file.set_saved(None);
                    if let Some(origin) = origin {
                        self.bind(&origin.path, origin.known);
                    }
                }
                Err(problems) => self.cannot_open("the unsaved edits", &problems),
            },
            Destination::Close => {
                let closed = self.open.as_ref().map_or(0, |open| open.number);
                self.close();
                self.show_tab(
                    self.behind
                        .iter()
                        .map(|open| open.number)
                        .min_by_key(|number| number.abs_diff(closed)),
                );
            }
            Destination::Quit if !self.behind.is_empty() => {
                self.close();
                self.step_tabs(1);
                self.go(Destination::Quit);
            }
            Destination::Quit => {
                self.close();
                self.preferences.store(&self.home);
                self.is_quitting = true;
                self.context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    pub(crate) fn begin(
        &mut self,
        document: Document,
        name: &str,
        orphan: Option<Orphan>,
    ) -> &mut Open {
        // An empty document that nothing has been done to is not worth a tab.
        if self.open.as_ref().is_some_and(|open| {
            open.file.path().is_none()
                && open.is_saved()
                && open.session.network().nodes().len() == 0
        }) {
            self.close();
        }
        self.show_tab(None);
        self.opened += 1;
        let context = &self.context;
        let panes = Panes::new(context, &self.graphics, usual_shape(&document.graph));
        let (session, mut file) =
            (Session::new(context, document), File::new(context, &self.home, name, orphan));
        file.set_saved(Some(session.document()));
        self.open.insert(Open {
            number: self.opened,
            session,
            file,
            panes,
            exporter: Exporter::new(context, None),
        })
    }

    fn tab_of(&self, path: &Path) -> Option<&Open> {
        self.tabs().into_iter().find(|open| open.file.path() == Some(path))
    }

    /// Gives the open document its file, and the choices that it was last exported with.
    fn bind(&mut self, path: &Path, known: Option<u64>) {
        if let Some(open) = &mut self.open {
            open.file.bind(path, known);
            open.session.set_origin(path);
            open.exporter =
                Exporter::new(&self.context, self.preferences.exports.get(path).cloned());
        }
    }

    fn close(&mut self) {
        if let Some(mut open) = self.open.take() {
            open.exporter.stop();
            open.file.autosave.discard();
        }
    }

    pub(crate) fn cannot_open(&mut self, name: impl std::fmt::Display, problems: &Problems) {
        self.question = Some(Question::Failure(
            "The file cannot be opened".to_owned(),
            format!("{name}\n\n{problems}"),
        ));
    }

    fn offer_recovery(&mut self, path: &Path) {
        let found = self
            .orphans
            .iter()
            .position(|orphan| orphan.origin().is_some_and(|it| it.path == path));
        self.question = found.map(|index| Question::Recover(self.orphans.remove(index)));
    }

    /// How the open document names a file. Until it is saved, that is by the whole path.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        let origin = self.open.as_ref().and_then(|open| open.file.path());
        name_from(origin.unwrap_or(Path::new("")), &absolute(path))
    }

    /// Where pickers start.
    pub(crate) fn folder(&self) -> PathBuf {
        let own = self.open.as_ref().and_then(|open| open.file.path());
        let file = own.or(self.preferences.recent.first().map(PathBuf::as_path));
        file.and_then(Path::parent)
            .filter(|it| it.is_dir())
            .map_or_else(|| absolute(Path::new(".")), Path::to_owned)
    }

    pub(crate) fn pick(&mut self, purpose: Purpose) {
        let name = self.open.as_ref().map(|open| open.file.name()).filter(|name| name != UNTITLED);
        let name = name.map_or(String::new(), |name| format!("{name}.{ENDING}"));
        self.picker = Some(Picker::new(self, purpose, &name));
    }

    /// Saves, and if that succeeds goes on to `then`.
    pub(crate) fn save(&mut self, then: Option<Destination>) {
        let Some(Open { file, .. }) = &self.open else { return };
        match file.path().map(Path::to_owned) {
            Some(path) if file.would_lose_changes(&path) => {
                self.question = Some(Question::Overwrite(path, then))
            }
            Some(path) => self.write(&path, then),
            None => self.pick(Purpose::Save(then)),
        }
    }

    fn write(&mut self, path: &Path, then: Option<Destination>) {
        if self.behind.iter().any(|other| other.file.path() == Some(path)) {
            let cause = format!("{} is open in another tab. Close that first.", path.display());
            self.question = Some(Question::Failure("The file was not saved".to_owned(), cause));
            return;
        }
        let Some(open) = &mut self.open else { return };
        let from = Some(open.session.origin()).filter(|&from| from != path);
        let moved =
            from.and_then(|from| open.session.linked_document().moved(from, path)).map(Arc::new);
        match open.file.save(path, moved.as_ref().unwrap_or(open.session.document())) {
            Ok(()) => {
                if let Some(moved) = moved {
                    open.session.replace(Document::clone(&moved));
                    open.file.set_saved(Some(open.session.document()));
                }
                open.session.set_origin(path);
                #[cfg(target_family = "wasm")]
                crate::browser::download_graph(&open.session, path, &mut self.notices);
                self.preferences.note(&self.home, path, open.exporter.last());
                if open.exporter.follows_saves() && then.is_none() {
                    self.export();
                }
                if let Some(then) = then {
                    self.arrive(then)
                }
            }
            Err(cause) => {
                self.question = Some(Question::Failure("The file was not saved".to_owned(), cause))
            }
        }
    }

    pub(crate) fn notice_changes_on_disk(&mut self) {
        let Some(open) = self
            .open
            .as_mut()
            .filter(|_| matches!(self.question, None | Some(Question::Reload(_))))
        else {
            return;
        };
        match open.file.change() {
            Some(Change::Written(text)) if open.is_saved() => self.reload(text),
            Some(Change::Written(text)) => self.question = Some(Question::Reload(text)),
            Some(Change::Removed) => {
                self.notices.warn("The file is no longer on disk. Save to write it again.");
            }
            None => {}
        }
    }

    fn reload(&mut self, text: String) {
        let Some(Open { file, session, .. }) = &mut self.open else { return };
        match Document::parse_at(&text, session.origin()) {
            Ok(document) => {
                session.replace(document);
                file.acknowledge(&text);
                file.set_saved(Some(session.document()));
                self.notices.tell("Reloaded the file, which had changed on disk.");
            }
            Err(problems) => {
                file.set_saved(None);
                self.notices.warn(format!(
                    "The file has changed on disk, and cannot be read: {}",
                    problems.0[0]
                ));
            }
        }
    }

    /// Shows the topmost dialog, and acts on what comes of it.
    pub(crate) fn show_dialogs(&mut self) {
        let context = self.context.clone();
        if let Some(mut question) = self.question.take() {
            let name = self.open.as_ref().map(|open| open.file.name()).unwrap_or_default();
            match question.ask(&context, &name) {
                Some(answer) => self.answer(question, answer),
                None => self.question = Some(question),
            }
        } else if let Some(mut picker) = self.picker.take() {
            match picker.show(&context) {
                Some(path) => _ = path.map(|path| self.picked(picker.purpose, path)),
                None => self.picker = Some(picker),
            }
        } else if let Some(open) = &mut self.open {
            match open.exporter.show_dialog(&context, open.session.graph()) {
                Some(Request::Start) => self.export(),
                Some(Request::PickFolder) => self.pick(Purpose::ExportFolder),
                None => {}
            }
        }
    }

    fn answer(&mut self, question: Question, answer: Answer) {
        self.context.request_repaint();
        match (question, answer) {
            (Question::Exporting(then), Answer::Yes) => {
                self.open.iter_mut().for_each(|open| open.exporter.stop());
                self.go(then);
            }
            (Question::Exporting(_), Answer::No | Answer::Cancel) => {}
            (Question::Unsaved(then), Answer::Yes) => self.save(Some(then)),
            (Question::Unsaved(then), Answer::No) => self.arrive(then),
            (Question::Reload(text), Answer::Yes) => self.reload(text),
            (Question::Reload(text), Answer::No) => {
                if let Some(Open { file, .. }) = &mut self.open {
                    file.acknowledge(&text);
                    file.set_saved(None);
                }
            }
            (Question::Overwrite(path, then), Answer::Yes) => self.write(&path, then),
            (Question::Recover(orphan), Answer::Yes) => self.arrive(Destination::Recovered(orphan)),
            (Question::Recover(orphan), Answer::No) => orphan.discard(),
            (Question::Recover(orphan), Answer::Cancel) => self.orphans.push(orphan),
            (Question::Name(naming, name), Answer::Yes) => {
                self.apply(Action::Edit(naming.edit(name)), None)
            }
            (Question::Name(..), Answer::No | Answer::Cancel) => {}
            (Question::Unsaved(_) | Question::Reload(_), Answer::Cancel) => {}
            (Question::Overwrite(..), Answer::No | Answer::Cancel) | (Question::Failure(..), _) => {
            }
        }
    }

    fn picked(&mut self, purpose: Purpose, path: PathBuf) {
        self.context.request_repaint();
        match purpose {
            Purpose::Open => self.go(Destination::File(path)),
            Purpose::Mesh => _ = self.open.as_mut().map(|open| open.panes.lit.set_mesh(path)),
            Purpose::Environment => {
                _ = self.open.as_mut().map(|open| open.panes.lit.set_environment(path))
            }
            Purpose::LibraryFolder => {
                let folders = &mut self.preferences.folders;
                // JSON cannot hold a path that is not Unicode.
                folders.extend(
                    Some(absolute(&path))
                        .filter(|new| !folders.contains(new) && new.to_str().is_some()),
                );
                self.preferences.store(&self.home);
            }
            Purpose::Image(sink) | Purpose::Font(sink) => {
                let name = Input::Keyword(self.name_of(&path));
                self.apply(Action::Edit(Edit::Set(sink, Some(name))), None);
            }
            Purpose::Import(name) => {
                let file = self.name_of(&path);
                let edit = match name {
                    Some(name) => Edit::SetImport(name, Some(file)),
                    None => Edit::Import(file),
                };
                self.apply(Action::Edit(edit), None);
            }
            Purpose::ExportFolder => {
                _ = self.open.as_mut().map(|open| open.exporter.set_folder(&path))
            }
            Purpose::Save(then)
                if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) =>
            {
                self.write(&path, then)
            }
            // The picker has asked about replacing only the name as it was typed.
            Purpose::Save(then) => match path.with_added_extension(ENDING) {
                path if exists(&path) => self.question = Some(Question::Overwrite(path, then)),
                path => self.write(&path, then),
            },
        }
    }
}

/// One spelling for each file, by which its unsaved edits are found again.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
