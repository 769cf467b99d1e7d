//! The names and places of the widgets, by which a script can drive the page. A canvas has no elements to find.

use std::cell::{Cell, RefCell};

use serde_json::{Value, json};

thread_local! {
    static CONTEXT: RefCell<Option<egui::Context>> = RefCell::default();
    static WIDGETS: RefCell<Vec<Value>> = RefCell::default();
    static IS_BUSY: Cell<bool> = const { Cell::new(true) };
}

/// JSON with `busy`, which is whether any picture or export is under way, and `widgets`, each with a
/// `name` and a `box` in CSS pixels. Nothing is recorded until the first call.
pub fn widgets() -> String {
    if let Some(context) = CONTEXT.with_borrow(Option::clone) {
        context.enable_accesskit();
        context.request_repaint();
    }
    WIDGETS.with_borrow(|widgets| json!({ "busy": IS_BUSY.get(), "widgets": widgets }).to_string())
}

pub(super) fn set_busy(is_busy: bool) {
    IS_BUSY.set(is_busy);
}

pub(super) struct Recorder;

impl Recorder {
    pub(super) fn new(context: &egui::Context) -> Self {
        CONTEXT.set(Some(context.clone()));
        Self
    }
}

impl egui::Plugin for Recorder {
    fn debug_name(&self) -> &'static str {
        "widget recorder"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        let named = tree.nodes.iter().filter_map(|(_, node)| {
            let (name, place) = (node.label().or(node.value())?, node.bounds()?);
            Some(json!({ "name": name, "box": [place.x0, place.y0, place.x1, place.y1] }))
        });
        WIDGETS.set(named.collect());
    }
}
