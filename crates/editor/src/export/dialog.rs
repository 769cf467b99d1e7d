//! The export dialog.

use egui::{Id, Modal, TextEdit, Ui, vec2};
use matgraph::Graph;
use matgraph_codegen::Target;
use matgraph_export::{
    Antialias, BakeOptions, Depth, Format, Frames, MeshOptions, Preset, Region, Shape, Sheet,
    Timing, limits,
};

use super::{Choices, Exporter, Kind};
use crate::widgets::{self, Slider, labelled, named};

const SIZES: [usize; 8] = [128, 256, 512, 1024, 2048, 4096, 8192, 16_384];

/// What the dialog needs of the editor.
pub(crate) enum Request {
    Start,
    PickFolder,
}

impl Exporter {
    pub(crate) fn show_dialog(
        &mut self,
        context: &egui::Context,
        graph: &Graph,
    ) -> Option<Request> {
        if !self.is_open {
            return None;
        }
        let modal =
            Modal::new(Id::new("export")).frame(egui::Frame::window(&context.global_style()));
        let shown = modal.show(context, |ui| self.choices.show(ui, graph));
        if let Some(Request::Start) = shown.inner {
            self.last = Some(self.choices.clone());
        }
        self.is_open = !shown.should_close() && !matches!(shown.inner, Some(Request::Start));
        shown.inner
    }
}

impl Choices {
    fn show(&mut self, ui: &mut Ui, graph: &Graph) -> Option<Request> {
        ui.set_width(400.0);
        ui.heading("Export");
        ui.horizontal(|ui| {
            for kind in [Kind::Textures, Kind::Shader, Kind::Mesh] {
                named(
                    ui.selectable_value(&mut self.kind, kind, format!("{kind:?}")),
                    &format!("Export {kind:?}").to_lowercase(),
                );
            }
        });
        ui.separator();
        ui.scope(|ui| {
            ui.set_min_height(230.0);
            match self.kind {
                Kind::Textures => {
                    textures(ui, &mut self.bake, graph);
                    terrain(ui, &mut self.bake, &mut self.chunk);
                }
                Kind::Shader => self.shader(ui),
                Kind::Mesh => mesh(ui, &mut self.mesh),
            }
        });
        ui.separator();
        let mut request = None;
        labelled(ui, "folder", |ui| {
            let browse = |ui: &mut Ui| {
                let button = widgets::icon_button(
                    ui,
                    egui_phosphor::regular::FOLDER_OPEN,
                    "Choose a folder",
                );
                request = button.clicked().then_some(Request::PickFolder);
            };
            widgets::split(ui, |ui| text_field(ui, "folder", &mut self.folder), browse);
        });
        labelled(ui, "again", |ui| ui.checkbox(&mut self.follows_saves, "on every save"));
        ui.add_space(6.0);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if widgets::primary(ui, "Export now").clicked() {
                request = Some(Request::Start);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        };
        widgets::split(ui, |ui| ui.weak("F5 exports again with these choices."), buttons);
        request
    }

    fn shader(&mut self, ui: &mut Ui) {
        row(ui, "target", &mut self.shader.target, Target::ALL, |target| target.label());
        if self.shader.target.is_library() {
            labelled(ui, "prefix", |ui| text_field(ui, "prefix", &mut self.prefix));
        }
        labelled(ui, "loops", |ui| {
            ui.checkbox(&mut self.shader.unroll, "write out: faster, but longer")
        });
    }
}

fn text_field(ui: &mut Ui, name: &str, text: &mut String) {
    named(
        ui.add(TextEdit::singleline(text).margin(vec2(8.0, 3.0)).desired_width(f32::INFINITY)),
        name,
    );
}

fn row<T: PartialEq + Clone, Text: Into<String>>(
    ui: &mut Ui,
    label: &str,
    current: &mut T,
    all: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> Text,
) {
    labelled(ui, label, |ui| widgets::choice(ui, label, current, all, text));
}

/// [`row`], with a first choice that leaves it to the exporter.
fn optional<T: PartialEq + Copy>(
    ui: &mut Ui,
    [label, none]: [&str; 2],
    current: &mut Option<T>,
    all: &[T],
    keyword: fn(T) -> &'static str,
) {
    row(ui, label, current, [None].into_iter().chain(all.iter().copied().map(Some)), |it| {
        it.map_or(none, keyword)
    });
}

fn count(ui: &mut Ui, label: &str, count: &mut usize, [usual, most]: [usize; 2]) {
    let mut number = *count as f64;
    labelled(ui, label, |ui| {
        named(
            Slider { label: "", range: (1.0, usual as f64), is_whole: true }.show(ui, &mut number),
            label,
        )
    });
    *count = (number as usize).clamp(1, most);
}

fn textures(ui: &mut Ui, bake: &mut BakeOptions, graph: &Graph) {
    optional(
        ui,
        ["engine", "none: a map for each output"],
        &mut bake.preset,
        &Preset::ALL,
        Preset::keyword,
    );
    // Terrain chunks are one pixel over a power of two.
    let extra = usize::from(bake.corners);
    let mut side = bake.size[0] - extra;
    row(ui, "size", &mut side, SIZES, |side| format!("{0} × {0}", side + extra));
    optional(
        ui,
        ["format", "PNG, or EXR where that would clip"],
        &mut bake.format,
        &Format::ALL,
        Format::keyword,
    );
    optional(ui, ["bits", "as suits each map"], &mut bake.depth, &Depth::ALL, Depth::keyword);
    let filters = [
        Antialias::Auto,
        Antialias::Off,
        Antialias::Supersample(2),
        Antialias::Supersample(4),
        Antialias::Supersample(8),
    ];
    row(ui, "antialiasing", &mut bake.antialias, filters, |filter| match filter {
        Antialias::Supersample(side) => format!("{side} × {side} samples"),
        other => format!("{other:?}").to_lowercase(),
    });
    let mut output = bake.outputs.pop().filter(|name| graph.main.outputs().contains_key(name));
    let all = [None].into_iter().chain(graph.main.outputs().keys().cloned().map(Some));
    row(ui, "outputs", &mut output, all, |it| {
        it.as_ref().map_or("all".to_owned(), |name| format!("only {name}"))
    });
    bake.outputs.extend(output);
    bake.size = [side + extra; 2];

    let (mut frames, mut is_sheet) =
        bake.frames.map_or((1, false), |it| (it.count, it.sheet.is_some()));
    count(ui, "frames", &mut frames, [64, limits::FRAMES]);
    let (timing, words) = if graph.loop_seconds.is_some() {
        (Timing::Loop, "over the loop")
    } else {
        (Timing::Rate(30.0), "30 a second")
    };
    if frames > 1 {
        labelled(ui, words, |ui| ui.checkbox(&mut is_sheet, "side by side in one image"));
    }
    bake.frames = (frames > 1).then(|| Frames {
        count: frames,
        timing,
        sheet: is_sheet.then(Sheet::default),
    });
}

fn terrain(ui: &mut Ui, bake: &mut BakeOptions, chunk: &mut [f64; 2]) {
    let pair = |ui: &mut Ui, labels: [&str; 2], values: &mut [f64; 2], is_whole| {
        ui.columns(2, |columns| {
            for ((ui, label), value) in columns.iter_mut().zip(labels).zip(values) {
                Slider { label, range: (-8.0, 8.0), is_whole }.show(ui, value);
            }
        });
    };
    let side = bake.size[0] - usize::from(bake.corners);
    egui::CollapsingHeader::new("Terrain").show_unindented(ui, |ui| {
        labelled(ui, "edges", |ui| ui.checkbox(&mut bake.corners, "shared with the next chunk"));
        labelled(ui, "chunk", |ui| pair(ui, ["across", "down"], chunk, true));
        let mut range = bake.range.map(|range| range.map(f64::from));
        let mut has_range = range.is_some();
        labelled(ui, "heights", |ui| ui.checkbox(&mut has_range, "store a range as 0 to 1"));
        range = has_range.then(|| range.unwrap_or([0.0, 1.0]));
        if let Some(range) = &mut range {
            labelled(ui, "", |ui| pair(ui, ["lowest", "highest"], range, false));
        }
        bake.range = range.map(|range| range.map(|end| end as f32));
    });
    bake.size = [side + usize::from(bake.corners); 2];
    let first = chunk.map(|index| i64::from(index as i32) * side as i64);
    bake.region = (first != [0; 2]).then_some(Region { first, size: bake.size });
}

fn mesh(ui: &mut Ui, mesh: &mut MeshOptions) {
    row(ui, "shape", &mut mesh.shape, Shape::ALL, |shape| shape.keyword());
    count(
        ui,
        "subdivisions",
        &mut mesh.subdivisions,
        [512, MeshOptions::most_subdivisions(mesh.shape)],
    );
    row(
        ui,
        "texture size",
        &mut mesh.texture_size,
        SIZES.into_iter().filter(|&side| side <= MeshOptions::largest_texture_size(mesh.shape)),
        |side| format!("{side} × {side}"),
    );
}
