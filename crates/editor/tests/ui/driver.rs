//! Works the editor as a user does: by what is on the screen, with a pointer and keys.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use matgraph_editor::Editor;

/// Far longer than anything takes; it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Driver(pub(crate) Harness<'static, Editor>);

impl Driver {
    /// An editor whose own files are kept in `folder/home`.
    pub(crate) fn new(folder: &Path, file: Option<&Path>) -> Self {
        Self::of(|context| Editor::new(context, &folder.join("home"), file))
    }

    pub(crate) fn of(make: impl FnOnce(&egui::Context) -> Editor) -> Self {
        let builder = Harness::builder().with_size([1920.0, 1080.0]).with_max_steps(1000);
        let mut driver = Self(builder.build_eframe(|creation| make(&creation.egui_ctx)));
        driver.step();
        driver
    }

    /// Enough frames for an action to be carried out and its result laid out.
    pub(crate) fn step(&mut self) {
        self.0.run_steps(3);
    }

    pub(crate) fn until(&mut self, what: &str, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self.step();
    }

    pub(crate) fn settle(&mut self) {
        // What has just come in can start more work.
        for _ in 0..2 {
            self.until("the editor to rest", |driver| !driver.0.state().is_busy());
        }
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Of the topmost widget with this label.
    pub(crate) fn rect(&self, label: &str) -> Rect {
        self.0.get_all_by_label(label).last().unwrap().rect()
    }

    /// Of the topmost widget with this in its label.
    pub(crate) fn rect_containing(&self, text: &str) -> Rect {
        self.0.get_all_by_label_contains(text).last().unwrap().rect()
    }

    pub(crate) fn button(&mut self, at: Pos2, button: PointerButton, pressed: bool) {
        self.0.event(Event::PointerMoved(at));
        self.0.event(Event::PointerButton { pos: at, button, pressed, modifiers: Modifiers::NONE });
        self.0.step();
    }

    pub(crate) fn click_at(&mut self, at: Pos2, button: PointerButton) {
        self.button(at, button, true);
        self.button(at, button, false);
        self.step();
    }

    pub(crate) fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center(), PointerButton::Primary);
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        for step in 1..=6 {
            self.0.event(Event::PointerMoved(from.lerp(to, step as f32 / 6.0)));
            self.0.step();
        }
        self.button(to, PointerButton::Primary, false);
        self.step();
    }

    pub(crate) fn keys(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.step();
    }

    /// Types into the field that has the cursor, and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.step();
        self.keys(Modifiers::NONE, Key::Enter);
    }

    /// Types a value into a slider or a text field.
    pub(crate) fn set(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    pub(crate) fn save(&mut self) {
        self.keys(Modifiers::COMMAND, Key::S);
    }
}
