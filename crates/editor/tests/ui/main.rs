//! Drives the real interface.

mod canvas;
mod driver;
mod files;
mod habits;
mod images;
mod inspector;
mod language;
mod previews;
mod reuse;
mod viewport;

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use driver::Driver;
use egui::{PointerButton, Pos2, vec2};
use serde_json::Value;

/// An editor on a file in a folder of its own.
struct Desk {
    driver: Driver,
    path: PathBuf,
    folder: tempfile::TempDir,
}

/// Noise, a fractal of it, and a ramp of that, far enough apart to work between.
const HILLS: &str = r##"{
  "matgraph": 1,
  "nodes": {
    "grain": { "type": "value_noise" },
    "hills": { "type": "fractal", "source": "@grain" },
    "tint": { "type": "ramp", "value": "@hills", "stops": [[0, "#000000"], [1, "#ff0000"]] }
  },
  "outputs": { "albedo": "@tint", "height": "@hills" },
  "editor": { "positions": { "grain": [0, 0], "hills": [280, 0], "tint": [520, 0] }, "outputs": [760, 0] }
}"##;

impl Desk {
    /// With no text, the file does not exist yet.
    fn new(text: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("test.matgraph.json");
        if let Some(text) = text {
            std::fs::write(&path, text).unwrap();
        }
        Self { driver: Driver::new(folder.path(), Some(&path)), path, folder }
    }

    fn on_disk(&self) -> Value {
        std::fs::read_to_string(&self.path).unwrap().parse().unwrap()
    }

    fn saved(&mut self) -> Value {
        self.save();
        self.on_disk()
    }

    /// An empty place on the canvas, as parts of its width and height.
    fn spot(&self, across: f32, down: f32) -> Pos2 {
        self.rect("Canvas").lerp_inside(vec2(across, down))
    }

    /// Without this, its arguments could not borrow the desk.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.driver.drag(from, to);
    }

    fn wire(&mut self, from: &str, to: &str) {
        self.drag(self.rect(from).center(), self.rect(to).center());
    }

    fn add(&mut self, query: &str, at: Pos2) {
        self.click_at(at, PointerButton::Secondary);
        self.enter(query);
    }
}

impl Deref for Desk {
    type Target = Driver;
    fn deref(&self) -> &Driver {
        &self.driver
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Driver {
        &mut self.driver
    }
}
