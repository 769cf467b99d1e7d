//! Counts what wgpu reports doing. That is for the whole process, so this test has one to itself.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "ui/driver.rs"]
mod driver;

use std::sync::Mutex;

use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use matgraph_editor::Editor;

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

/// The shaders, the pipelines, the read-backs and the submissions since the last call.
fn counts() -> [usize; 4] {
    let calls = std::mem::take(&mut *CALLS.lock().unwrap());
    ["create_shader_module", "_pipeline ->", "map_async", "Queue::submit"]
        .map(|name| calls.iter().filter(|call| call.contains(name)).count())
}

const WALL: &str = r##"{ "matgraph": 2, "resolution": 64, "parameters": { "wear": { "default": 0.3, "min": 0, "max": 1 } }, "nodes": {
    "wall": { "type": "bricks", "roundness": "$wear" }, "cached": { "type": "cache", "source": "@wall" },
    "tint": { "type": "ramp", "value": "@cached", "stops": [[0, "#000000"], [1, "#ff0000"]] },
    "relief": { "type": "displace", "height": "@wall", "amount": 0.02 } }, "outputs": { "albedo": "@tint", "displacement": "@relief" } }"##;

#[test]
fn no_drag_compiles_a_shader_and_the_gpu_reads_nothing_back() {
    log::set_logger(&Recorder).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wall.json");
    std::fs::write(&path, WALL).unwrap();
    let (instance, configuration) =
        (eframe::wgpu::Instance::default(), WgpuConfiguration::default());
    let window = pollster::block_on(RenderState::create(
        &configuration,
        &instance,
        None,
        Default::default(),
    ))
    .unwrap();
    for on_gpu in [false, true] {
        let home = tempfile::tempdir().unwrap();
        let mut editor = driver::Driver::of(|context| match on_gpu {
            true => Editor::on_device(context, home.path(), Some(&path), &window),
            false => Editor::new(context, home.path(), Some(&path)),
        });
        editor.settle();
        assert!(counts().iter().all(|&count| count > 0), "the renderer's own work is counted");
        // A parameter, the seed, an input at its default, one that is set, and a ramp's stop.
        for (node, slider) in [
            (None, "wear"),
            (None, "seed"),
            (Some("wall"), "mortar"),
            (Some("relief"), "amount"),
            (Some("tint"), "position"),
        ] {
            node.inspect(|name| editor.click(&format!("Node {name}")));
            editor.settle();
            counts();
            let start = editor.rect(slider).center();
            editor.drag(start, start + egui::vec2(30.0, 0.0));
            editor.until("the picture", |editor| !editor.shows("Refining the 3D"));
            let [shaders, pipelines, read_backs, submissions] = counts();
            assert!(
                submissions > 0 && [shaders, pipelines] == [0, 0],
                "{slider}: {shaders} shaders, {pipelines} pipelines, {submissions} submissions"
            );
            assert_eq!(
                (editor.shows("Drawn by the GPU"), read_backs == 0),
                (on_gpu, on_gpu),
                "{slider}"
            );
        }
    }
}
