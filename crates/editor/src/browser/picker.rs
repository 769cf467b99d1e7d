//! Asks for a file with the browser's own dialog, or for the name to save under.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Id, Key, Modal, TextEdit};
use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::{FILES, uploads};
use crate::picker::Purpose;
use crate::{Editor, widgets};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// Gives a name and bytes for each file that is picked.
    async fn pick(accept: &str, many: bool) -> JsValue;
}

enum Dialog {
    /// With the files, once it has closed.
    Files(Rc<RefCell<Option<Vec<PathBuf>>>>),
    Name(String),
}

pub(crate) struct Picker {
    dialog: Dialog,
    pub(crate) purpose: Purpose,
}

impl Picker {
    pub(crate) fn new(editor: &Editor, purpose: Purpose, file_name: &str) -> Self {
        if let Purpose::Save(_) = purpose {
            return Self { dialog: Dialog::Name(file_name.to_owned()), purpose };
        }
        // A graph's images and libraries can be picked along with it.
        let many = matches!(purpose, Purpose::Open | Purpose::Import(_));
        let extensions = purpose.filter().filter(|_| !many).map_or(&[][..], |(_, all)| all);
        let accept = extensions.iter().map(|it| format!(".{it}")).collect::<Vec<_>>().join(",");
        let (answer, context) = (Rc::new(RefCell::new(None)), editor.context.clone());
        let theirs = answer.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let files = Array::unchecked_from_js(pick(&accept, many).await);
            theirs.replace(Some(uploads::add(&files)));
            context.request_repaint();
        });
        Self { dialog: Dialog::Files(answer), purpose }
    }

    /// Once it has closed, gives what was picked.
    pub(crate) fn show(&mut self, context: &egui::Context) -> Option<Option<PathBuf>> {
        match (&mut self.dialog, &self.purpose) {
            (Dialog::Name(name), _) => ask_name(context, name),
            (Dialog::Files(answer), purpose) => {
                let Some(mut paths) = answer.take() else {
                    return crate::picker::wait(context).then_some(None);
                };
                let last = paths.pop();
                // Nothing says which of several graphs is the library of which, so each gets a tab.
                if let Purpose::Open = purpose {
                    uploads::open_later(paths);
                }
                Some(last)
            }
        }
    }
}

fn ask_name(context: &egui::Context, name: &mut String) -> Option<Option<PathBuf>> {
    let modal = Modal::new(Id::new("picker")).frame(egui::Frame::window(&context.global_style()));
    let shown = modal.show(context, |ui| {
        ui.set_width(420.0);
        ui.heading("Save as");
        ui.label("The graph is downloaded, and this browser keeps a copy.");
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let field = widgets::named(
            ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY)),
            "File name",
        );
        let is_entered = is_entered && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) {
            widgets::focus_all(&field);
        }
        ui.add_space(10.0);
        let is_clicked = ui.horizontal(|ui| {
            let is_clicked = widgets::primary(ui, "Download").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            is_clicked
        });
        is_entered || is_clicked.inner
    });
    let name = name.trim().replace(['/', '\\'], "_");
    let is_named = shown.inner && !name.trim_matches('.').is_empty();
    if is_named {
        Some(Some(Path::new(FILES).join(name)))
    } else {
        shown.should_close().then_some(None)
    }
}
