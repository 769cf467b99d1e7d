//! Counts what wgpu reports doing. That is for the whole process, so this test has one to itself.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "ui/driver.rs"]
mod driver;

use std::sync::Mutex;

static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("wgpu_core")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            CALLS.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// The shaders, the pipelines and the submissions since the last call.
fn counts() -> [usize; 3] {
    let calls = std::mem::take(&mut *CALLS.lock().unwrap());
    ["create_shader_module", "_pipeline ->", "Queue::submit"]
        .map(|name| calls.iter().filter(|call| call.contains(name)).count())
}

#[test]
fn a_slider_drag_redraws_the_lit_view_and_compiles_no_shader() {
    log::set_logger(&Recorder).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bricks.json");
    std::fs::write(&path, matgraph_examples::ALL[0].text).unwrap();
    let mut editor = driver::Driver::new(folder.path(), Some(&path));
    editor.settle();
    assert!(counts().iter().all(|&count| count > 0), "the renderer's own shader is counted");

    let slider = editor.rect("wear").center();
    editor.drag(slider, slider + egui::vec2(80.0, 0.0));
    editor.settle();
    let [shaders, pipelines, submissions] = counts();
    assert_eq!([shaders, pipelines], [0, 0]);
    assert!(submissions > 0);
}
