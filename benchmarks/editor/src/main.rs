//! Times the editor at 1920×1080, by feeding it input and watching what it hands over to be drawn.
//!
//! A frame's time is all of the UI thread's work up to the triangles. Putting those on a screen is
//! left out, as that is the GPU's.

mod viewport;

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use matgraph_editor::Editor;
use serde_json::{Value, json};

/// A material of `count` nodes: layers of warped fractal noise, each blended over the last.
fn material(count: usize, is_packed: bool) -> Value {
    let mut nodes = json!({ "base": { "type": "voronoi", "jitter": "$knob" } });
    let mut last = "@base".to_owned();
    for layer in 0..(count - 5) / 5 {
        let name = |part: &str| format!("{part}{layer}");
        let wire = |part: &str| format!("@{part}{layer}");
        nodes[name("noise")] =
            json!({ "type": "gradient_noise", "seed": layer, "frequency": 3 + layer % 9 });
        nodes[name("layers")] = json!({ "type": "fractal", "source": wire("noise") });
        nodes[name("bent")] =
            json!({ "type": "directional_warp", "source": wire("layers"), "by": wire("noise") });
        nodes[name("mask")] = json!({ "type": "levels", "value": wire("bent"), "black": 0.3 });
        nodes[name("mix")] = json!({ "type": "blend", "a": last, "b": wire("mask"), "t": 0.05 });
        last = wire("mix");
    }
    nodes["height"] = json!({ "type": "smooth", "value": last });
    nodes["tint"] = json!({ "type": "ramp", "value": "@height" });
    nodes["rough"] = json!({ "type": "remap", "value": "@height", "to": [0.4, 0.9] });
    nodes["surface"] = json!({ "type": "displace", "height": "@height", "amount": 0.05 });
    let outputs = json!({ "albedo": "@tint", "roughness": "@rough", "normal": "@surface.normal", "displacement": "@surface" });
    // In rows, as many as possible are in view at once. Otherwise the editor lays them out.
    let names = nodes.as_object().into_iter().flatten().zip(0..);
    let positions: Value = names
        .map(|((name, _), at)| (name.clone(), json!([at % 28 * 170, at / 28 * 250])))
        .collect();
    let editor =
        if is_packed { json!({ "positions": positions, "outputs": [-200, 0] }) } else { json!({}) };
    json!({ "matgraph": 1, "editor": editor, "parameters": { "knob": { "default": 0.2 } }, "nodes": nodes, "outputs": outputs })
}

struct Bench {
    context: egui::Context,
    editor: Editor,
    start: Instant,
    frames: Vec<Duration>,
    /// When each picture came, by its texture's name.
    pictures: HashMap<String, Vec<Instant>>,
    labels: HashMap<String, Rect>,
    values: HashMap<String, f64>,
    /// The pixels in a point.
    zoom: f32,
    _folder: tempfile::TempDir,
}

impl Bench {
    fn new(nodes: usize, is_packed: bool) -> Self {
        Self::open(&material(nodes, is_packed).to_string(), |context, home, path| {
            let start = Instant::now();
            let editor = Editor::new(context, home, Some(path));
            println!("| {nodes} nodes: opening | {:.1} | |", start.elapsed().as_secs_f64() * 1e3);
            editor
        })
    }

    fn open(text: &str, make: impl FnOnce(&egui::Context, &Path, &Path) -> Editor) -> Self {
        let (context, folder) = (egui::Context::default(), tempfile::tempdir().unwrap());
        let path = folder.path().join("material.json");
        std::fs::write(&path, text).unwrap();
        let (start, editor) = (Instant::now(), make(&context, folder.path(), &path));
        let (frames, pictures, labels, values) = Default::default();
        let mut bench = Self {
            context,
            editor,
            start,
            frames,
            pictures,
            labels,
            values,
            zoom: 1.0,
            _folder: folder,
        };
        bench.settle();
        bench.read_labels();
        bench
    }

    fn frame(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let mut input = RawInput {
            screen_rect,
            events,
            time: Some(self.start.elapsed().as_secs_f64()),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.zoom);
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        self.frames.push(start.elapsed());
        for (id, _) in output.textures_delta.set.drain() {
            let name = self.context.tex_manager().read().meta(id).map(|meta| meta.name.clone());
            self.pictures.entry(name.unwrap_or_default()).or_default().push(Instant::now());
        }
        output.textures_delta.clear();
        for (_, node) in
            output.platform_output.accesskit_update.into_iter().flat_map(|update| update.nodes)
        {
            let rect = node.bounds().map(|it| {
                Rect::from_x_y_ranges(it.x0 as f32..=it.x1 as f32, it.y0 as f32..=it.y1 as f32)
            });
            self.labels.extend(node.label().map(str::to_owned).zip(rect));
            self.values.extend(node.label().map(str::to_owned).zip(node.numeric_value()));
        }
    }

    fn read_labels(&mut self) {
        self.context.enable_accesskit();
        (0..2).for_each(|_| self.frame(Vec::new()));
        self.context.disable_accesskit();
    }

    /// Draws a frame whenever the editor asks for one, as a window does, until `is_done`.
    fn run(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            std::thread::sleep(Duration::from_micros(500));
            if self.context.has_requested_repaint() {
                self.frame(Vec::new());
            }
        }
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            self.frame(Vec::new());
            self.run(|bench| !bench.editor.is_busy());
        }
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame(vec![
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE },
        ]);
    }

    /// The frames of a drag of two seconds, at sixty a second.
    fn drag(&mut self, from: Pos2, button: PointerButton) -> Vec<Duration> {
        self.press(from, button, true);
        self.frames.clear();
        for step in 0..120 {
            self.frame(vec![Event::PointerMoved(from + vec2(10.0 + step as f32, 0.0))]);
            std::thread::sleep(Duration::from_micros(16_667).saturating_sub(self.frames[step]));
        }
        let frames = std::mem::take(&mut self.frames);
        self.press(from, button, false);
        self.settle();
        frames
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at =
        |part: f64| times[((times.len() - 1) as f64 * part).round() as usize].as_secs_f64() * 1e3;
    println!("| {what} | {:.1} | {:.1} |", at(0.5), at(0.95));
}

/// From an edit that changes every output to its first and last pictures.
fn previews(nodes: usize) {
    let mut bench = Bench::new(nodes, false);
    let (knob, mut waits) = (bench.labels["knob"].center(), <[Vec<Duration>; 5]>::default());
    bench.press(knob, PointerButton::Primary, true);
    for step in 1..=20 {
        bench.pictures.clear();
        let start = Instant::now();
        bench.frame(vec![Event::PointerMoved(knob + vec2(4.0 + 5.0 * step as f32, 0.0))]);
        bench.settle();
        let [flat, lit, thumbnails] =
            ["2D view", "3D view", "thumbnail"].map(|name| &bench.pictures[name]);
        let times = [flat.first(), lit.first(), flat.last(), lit.last(), thumbnails.last()];
        waits
            .iter_mut()
            .zip(times)
            .for_each(|(waits, time)| waits.extend(time.map(|&time| time - start)));
    }
    let thumbnails = format!("the {} thumbnails downstream", bench.pictures["thumbnail"].len());
    for (what, waits) in [
        "first 2D picture",
        "first 3D picture",
        "sharp 2D picture",
        "sharp 3D picture",
        &thumbnails,
    ]
    .iter()
    .zip(waits)
    {
        report(&format!("{nodes} nodes: an edit to {what}"), waits);
    }
}

fn frames(nodes: usize) {
    let mut bench = Bench::new(nodes, true);
    let (canvas, knob) = (bench.labels["Canvas"].center(), bench.labels["knob"].center());
    report(
        &format!("{nodes} nodes: a frame while panning"),
        bench.drag(canvas, PointerButton::Middle),
    );
    report(
        &format!("{nodes} nodes: a frame while dragging a slider"),
        bench.drag(knob, PointerButton::Primary),
    );
    bench.frame(vec![
        Event::PointerMoved(canvas),
        Event::Zoom(3.5 * (nodes as f32 / 500.0).clamp(1.0, 3.0)),
    ]);
    let (key, modifiers) = (Key::A, Modifiers::COMMAND);
    bench.frame(vec![Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    }]);
    bench.settle();
    bench.read_labels();
    let card = bench
        .labels
        .iter()
        .filter(|(label, _)| label.starts_with("Node "))
        .map(|(_, rect)| rect.center());
    let card = card
        .min_by(|a, b| a.distance(canvas).total_cmp(&b.distance(canvas)))
        .expect("a node is in view");
    report(
        &format!("{nodes} nodes: a frame while moving all, zoomed in"),
        bench.drag(card, PointerButton::Primary),
    );

    bench.frame(vec![Event::PointerGone]);
    let start = Instant::now();
    bench.run(|_| start.elapsed() > Duration::from_secs(2));
    bench.frames.clear();
    bench.run(|_| start.elapsed() > Duration::from_secs(4));
    println!("| {nodes} nodes: frames drawn in two idle seconds | {} | |", bench.frames.len());
}

/// Arguments are other numbers of nodes to time frames for, or `gpu` and graph files.
fn main() {
    if std::env::args().nth(1).is_some_and(|first| first == "gpu") {
        return viewport::time(std::env::args().skip(2));
    }
    println!("| what | median, ms | 95th percentile, ms |\n|---|--:|--:|");
    let counts: Vec<usize> =
        std::env::args().skip(1).map(|count| count.parse().expect("a number of nodes")).collect();
    if counts.is_empty() {
        previews(100);
        frames(500);
    }
    counts.into_iter().for_each(frames);
}
