//! The desktop's file dialogs.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Align2;
use egui_file_dialog::{DialogState, FileDialog};

use super::Purpose;
use crate::Editor;

enum Dialog {
    /// The system's own, which answers on another thread.
    System(Receiver<Option<PathBuf>>),
    /// Drawn in the window.
    Own(Box<FileDialog>),
}

pub(crate) struct Picker {
    dialog: Dialog,
    pub(crate) purpose: Purpose,
}

/// Whether the system has file dialogs. On Linux they are a service of the desktop, which a bare X server lacks.
pub(crate) fn system_has_dialogs() -> bool {
    !cfg!(target_os = "linux")
        || std::env::var_os("XDG_CURRENT_DESKTOP").is_some_and(|name| !name.is_empty())
}

impl Picker {
    pub(crate) fn new(editor: &Editor, purpose: Purpose, file_name: &str) -> Self {
        match editor.has_system_dialogs {
            true => Self::system(&editor.context, purpose, &editor.folder(), file_name),
            false => Self::own(purpose, &editor.folder(), file_name),
        }
    }

    fn system(context: &egui::Context, purpose: Purpose, folder: &Path, file_name: &str) -> Self {
        let mut dialog = rfd::AsyncFileDialog::new().set_directory(folder);
        if let Some((name, extensions)) = purpose.filter() {
            let spellings: Vec<String> =
                extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
            dialog = dialog.add_filter(name, &spellings);
        }
        let (sender, receiver) = channel();
        let answer = {
            let context = context.clone();
            move |picked: Option<rfd::FileHandle>| {
                _ = sender.send(picked.map(PathBuf::from));
                context.request_repaint();
            }
        };
        // macOS needs the dialog to be made on this thread.
        let asked: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
            match (&purpose, purpose.filter()) {
                (Purpose::Save(_), _) => Box::pin(dialog.set_file_name(file_name).save_file()),
                (_, Some(_)) => Box::pin(dialog.pick_file()),
                (_, None) => Box::pin(dialog.pick_folder()),
            };
        std::thread::spawn(move || answer(pollster::block_on(asked)));
        Self { dialog: Dialog::System(receiver), purpose }
    }

    fn own(purpose: Purpose, folder: &Path, file_name: &str) -> Self {
        let dialog =
            FileDialog::new().initial_directory(folder.to_owned()).default_file_name(file_name);
        let mut dialog =
            dialog.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([720.0, 420.0]);
        match (&purpose, purpose.filter()) {
            (Purpose::Save(_), _) => dialog.save_file(),
            (_, Some((name, extensions))) => {
                dialog = dialog
                    .add_file_filter_extensions(name, extensions.to_vec())
                    .default_file_filter(name);
                dialog.pick_file();
            }
            (_, None) => dialog.pick_directory(),
        }
        Self { dialog: Dialog::Own(Box::new(dialog)), purpose }
    }

    /// Once it has closed, gives what was picked.
    pub(crate) fn show(&mut self, context: &egui::Context) -> Option<Option<PathBuf>> {
        match &mut self.dialog {
            Dialog::Own(dialog) => {
                (*dialog.update(context).state() != DialogState::Open).then(|| dialog.take_picked())
            }
            Dialog::System(answer) => match answer.try_recv() {
                Err(TryRecvError::Empty) => super::wait(context).then_some(None),
                answer => Some(answer.ok().flatten()),
            },
        }
    }
}
