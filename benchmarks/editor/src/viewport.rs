//! Times the 3D view on a GPU, from an edit to a finished picture with as many pixels as 1920×1080.

use std::time::{Duration, Instant};

use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup};
use eframe::wgpu::{DeviceDescriptor, Instance, PollType};
use egui::{Event, PointerButton, vec2};
use matgraph_editor::Editor;
use serde_json::Value;

use crate::Bench;

pub(crate) fn time(files: impl Iterator<Item = String>) {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        setup.device_descriptor = std::sync::Arc::new(|adapter| DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        });
    }
    let instance = Instance::default();
    let window = RenderState::create(&configuration, &instance, None, Default::default());
    let window = pollster::block_on(window).expect("an adapter");
    println!(
        "{}: median ms to the first and the finished picture\n",
        window.adapter.get_info().name
    );
    println!("| graph | slider | first | finished |\n|---|---|--:|--:|");
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let graph: Value = serde_json::from_str(&text).unwrap();
        let mut bench = Bench::open(&text, |context, home, path| {
            Editor::on_device(context, home, Some(path), &window)
        });
        bench.zoom = (1920.0 * 1080.0 / bench.labels["3D picture"].area()).sqrt();
        bench.settle();
        bench.context.enable_accesskit();
        let parameters = graph["parameters"].as_object().into_iter().flatten();
        let numbers =
            parameters.filter(|(_, it)| it["default"].is_number()).map(|(name, _)| name.as_str());
        let sliders = numbers.take(1).chain(["seed"]).chain(graph.get("loop").map(|_| "time"));
        for slider in sliders {
            let [first, finished] =
                drag(&mut bench, &window, slider).map(|time| time.as_secs_f64() * 1e3);
            let note = if bench.labels.contains_key("Drawn by the GPU") { "" } else { " (CPU)" };
            println!("| {file} | {slider}{note} | {first:.1} | {finished:.1} |");
        }
    }
}

fn drag(bench: &mut Bench, window: &RenderState, slider: &str) -> [Duration; 2] {
    let (start, mut waits) = (bench.labels[slider].center(), [Vec::new(), Vec::new()]);
    bench.press(start, PointerButton::Primary, true);
    for step in 1..=9 {
        bench.settle();
        let edit = Instant::now();
        // The edit is carried out after its frame, and the next one orders the picture.
        bench.frame(vec![Event::PointerMoved(start + vec2(6.0 + 4.0 * step as f32, 0.0))]);
        bench.frame(Vec::new());
        let mut first = None;
        while let Some(progress) = progress(bench) {
            if progress > 0.0 {
                first.get_or_insert(edit.elapsed());
            }
        }
        window.device.poll(PollType::wait_indefinitely()).unwrap();
        waits[0].push(first.unwrap_or(edit.elapsed()));
        waits[1].push(edit.elapsed());
    }
    bench.press(start, PointerButton::Primary, false);
    waits.map(|mut waits| {
        waits.sort();
        waits[waits.len() / 2]
    })
}

/// Draws a frame, and says how far an unfinished picture has come.
fn progress(bench: &mut Bench) -> Option<f64> {
    bench.labels.clear();
    bench.values.clear();
    bench.frame(Vec::new());
    bench.values.get("Refining the 3D picture").copied()
}
