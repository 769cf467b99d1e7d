//! Starting the editor on a canvas.

use std::cell::RefCell;
use std::path::Path;

use js_sys::{Array, Uint8Array};
use matgraph_export::{Disk, Watcher};
use wasm_bindgen::prelude::*;

use super::{link, uploads, widgets};
use crate::Editor;
use crate::action::Destination;

/// The folder of the preferences and of unsaved edits, on the disk in memory.
const HOME: &str = "/home";

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(js_name = setTitle)]
    pub(crate) fn set_title(title: &str);

    /// Calls back with each drop of files, each link that the page is opened at, and each warning.
    fn listen(on_drop: JsValue, on_link: JsValue, on_warning: JsValue);

    /// Shows a message that stays, in place of the editor.
    fn fail(cause: &str);
}

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    /// Keeps a file for later visits, or with no bytes forgets it.
    fn store(path: &str, bytes: Option<Uint8Array>);
}

/// What the page has been given since the last frame.
enum Event {
    Link(String),
    Warning(String),
}

thread_local! {
    static EVENTS: RefCell<Vec<Event>> = RefCell::default();
}

/// Runs the editor on `canvas`. `stored` has a path and bytes for each file that an earlier visit kept.
pub async fn start(canvas: web_sys::HtmlCanvasElement, stored: Array) -> Result<(), JsValue> {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    fastrand::seed((js_sys::Math::random() * u64::MAX as f64) as u64);
    for (path, bytes) in uploads::named_bytes(&stored) {
        Disk.set(Path::new(&path), Some(bytes));
    }
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Page::new(&creation.egui_ctx))));
    eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), create).await
}

struct Page {
    editor: Editor,
    _keeper: Watcher,
}

impl Page {
    fn new(context: &egui::Context) -> Self {
        let keeper = Watcher::all(|path| {
            store(&path.to_string_lossy(), Disk.get(path).map(|bytes| bytes[..].into()));
        });
        let queue = |event: fn(String) -> Event| {
            let context = context.clone();
            let callback = Closure::<dyn Fn(String)>::new(move |text| {
                EVENTS.with_borrow_mut(|events| events.push(event(text)));
                context.request_repaint();
            });
            callback.into_js_value()
        };
        listen(uploads::on_drop(context), queue(Event::Link), queue(Event::Warning));
        context.add_plugin(widgets::Recorder::new(context));
        let mut editor = Editor::new(context, Path::new(HOME), None);
        // A reload is no accident to ask about.
        for orphan in std::mem::take(&mut editor.orphans) {
            editor.arrive(Destination::Recovered(orphan));
        }
        Self { editor, _keeper: keeper }
    }
}

impl eframe::App for Page {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let editor = &mut self.editor;
        if !editor.is_asking() {
            for event in EVENTS.take() {
                match event {
                    Event::Link(code) => link::open(editor, &code),
                    Event::Warning(text) => editor.notices.warn(text),
                }
            }
        }
        editor.show(ui);
        widgets::set_busy(editor.is_busy());
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.editor.clear_color(visuals)
    }
}
