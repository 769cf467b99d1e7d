use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use egui::{ColorImage, Event, ImageData, Key, Modifiers};
use matgraph::{Graph, Options, Sampler};

use crate::{Desk, HILLS};

/// The pictures that the editor hands over to be drawn, by their textures' names.
#[derive(Clone, Default)]
pub(crate) struct Pictures(Arc<Mutex<Vec<Named>>>);

type Named = (String, Arc<ColorImage>);

impl egui::Plugin for Pictures {
    fn debug_name(&self) -> &'static str {
        "pictures"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        for (id, deltas) in &output.textures_delta.set {
            let name = context.tex_manager().read().meta(*id).map(|meta| meta.name.clone());
            for delta in deltas {
                let ImageData::Color(image) = &delta.image;
                self.0.lock().unwrap().push((name.clone().unwrap_or_default(), image.clone()));
            }
        }
    }
}

impl Pictures {
    /// Starts recording once the editor is at rest.
    pub(crate) fn of(desk: &mut Desk) -> Self {
        desk.settle();
        let pictures = Self::default();
        desk.0.ctx.add_plugin(pictures.clone());
        pictures
    }

    pub(crate) fn take(&self, wanted: &str) -> Vec<Arc<ColorImage>> {
        let mut all = self.0.lock().unwrap();
        all.extract_if(.., |(name, _)| name == wanted).map(|(_, image)| image).collect()
    }
}

#[test]
fn only_thumbnails_downstream_of_an_edit_are_redone() {
    let mut desk = Desk::new(Some(HILLS));
    let pictures = Pictures::of(&mut desk);
    let mut redone = |edit: &dyn Fn(&mut Desk)| {
        edit(&mut desk);
        desk.settle();
        pictures.take("thumbnail").len()
    };
    assert_eq!(redone(&|desk| desk.click("Node hills")), 0);
    assert_eq!(redone(&|desk| desk.set("octaves", "2")), 2);
    assert_eq!(redone(&|desk| desk.set("Name", "dales")), 0);
    assert_eq!(redone(&|desk| desk.click("Node grain")), 0);
    assert_eq!(redone(&|desk| desk.set("frequency", "3")), 3);
    assert_eq!(redone(&|desk| desk.keys(Modifiers::COMMAND, Key::Z)), 0);
}

#[test]
fn the_flat_view_is_evaluated_at_every_zoom_and_reads_exact_values() {
    let text = r#"{ "matgraph": 1, "domain": "plane", "nodes": { "at": { "type": "position" },
        "steep": { "type": "remap", "value": "@at.x", "from": [0.499, 0.501], "clamp": true } }, "outputs": { "height": "@steep" } }"#;
    let mut desk = Desk::new(Some(text));
    let (pictures, view) = (Pictures::of(&mut desk), desk.rect("2D picture"));
    desk.0.event(Event::PointerMoved(view.center()));
    desk.0.event(Event::Zoom(500.0));
    desk.step();
    desk.settle();
    // What was one pixel now holds the whole ramp.
    let image = pictures.take("2D view").pop().unwrap();
    assert_eq!(image.width(), view.width().ceil() as usize);
    let mut levels: Vec<u8> = image.pixels[..image.width()].iter().map(|pixel| pixel.r()).collect();
    levels.dedup();
    assert!(levels.is_sorted() && levels.len() > 240, "{levels:?}");

    let program = text
        .parse::<Graph>()
        .unwrap()
        .compile(&Options { gradient: true, ..Options::default() })
        .unwrap();
    let mut exact = [0.0; 3];
    Sampler::new(&program).point(&[0.5, 0.5], &mut exact);
    assert!(desk.shows(&format!("value  {:.4}\nslope  {:.1}  0", exact[0], exact[1])));
}

#[test]
fn tiling_repeats_the_unit_square() {
    let mut desk = Desk::new(Some(
        r#"{ "matgraph": 1, "nodes": { "at": { "type": "position" } }, "outputs": { "x": "@at.x" } }"#,
    ));
    let pictures = Pictures::of(&mut desk);
    desk.click("Tile 3×3");
    desk.settle();
    let image = pictures.take("2D view").pop().unwrap();
    let row = image.pixels[image.height() / 2 * image.width()..][..image.width()]
        .iter()
        .filter(|it| it.is_opaque());
    let levels: Vec<u8> = row.map(|pixel| pixel.r()).collect();
    assert_eq!(levels.windows(2).filter(|pair| pair[1] < pair[0]).count(), 2);
}

#[test]
fn a_half_built_graph_previews_what_it_can_and_saves_whole() {
    let text = HILLS
        .replace("\"value_noise\"", "\"perlin\"")
        .replace("\"source\"", "\"octave\": 3, \"source\"");
    let mut desk = Desk::new(Some(&text));
    let pictures = Pictures::of(&mut desk);
    assert!(desk.shows("2 errors"));
    desk.click("Node grain");
    assert!(desk.shows("there is no node type “perlin”"));
    desk.click("Node tint");
    desk.settle();
    // The fractal falls back on its default of one half.
    let image = pictures.take("2D view").pop().unwrap();
    assert_eq!(image[(image.width() / 2, image.height() / 2)], egui::Color32::from_rgb(188, 0, 0));
    assert_eq!(desk.saved()["nodes"], text.parse::<serde_json::Value>().unwrap()["nodes"]);
}

#[test]
fn a_graph_over_the_cost_limit_opens_with_its_preview_paused() {
    let layers = (1..8).map(|level| {
        format!(
            r#""n{level}": {{ "type": "fractal", "source": "@n{}", "octaves": 16 }}"#,
            level - 1
        )
    });
    let layers = layers.collect::<Vec<_>>().join(",");
    let text = format!(
        r#"{{ "matgraph": 1, "nodes": {{ "n0": {{ "type": "hash" }}, {layers} }}, "outputs": {{ "height": "@n7" }} }}"#
    );
    let mut desk = Desk::new(Some(&text));
    desk.settle();
    assert!(
        desk.shows("The preview is paused: a sample would cost more than the limit")
            && desk.shows("1 error")
    );
}

#[test]
fn playing_redraws_until_it_is_paused_and_then_the_editor_sleeps() {
    let mut desk =
        Desk::new(Some(&HILLS.replace("\"value_noise\"", "\"value_noise\", \"speed\": 1")));
    let pictures = Pictures::of(&mut desk);
    desk.click("Play");
    let frames = RefCell::new(Vec::new());
    desk.until("two frames", |_| {
        frames.borrow_mut().extend(pictures.take("2D view"));
        frames.borrow().windows(2).any(|pair| pair[0].size == pair[1].size && pair[0] != pair[1])
    });
    desk.click("Pause");
    desk.0.event(Event::PointerGone);
    desk.settle();
    desk.0.run();
    assert_eq!(
        desk.0.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn the_shader_and_the_costs_are_shown() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Shader");
    desk.settle();
    assert!(desk.shows("struct Material"));
    desk.click("Cost");
    desk.settle();
    assert!(desk.shows("grain costs") && desk.shows("operations a sample"));
}

#[test]
fn the_flat_view_shows_any_slice_at_any_place() {
    let mut desk = Desk::new(Some(
        r#"{ "matgraph": 2, "domain": "volume", "nodes": { "at": { "type": "position" } }, "outputs": { "where": "@at" } }"#,
    ));
    desk.click("Slice across");
    desk.click("across y");
    for (field, text) in
        [("Centre x", "4000"), ("Centre z", "-250"), ("Span", "0.01"), ("Slice at", "3")]
    {
        desk.set(field, text);
    }
    desk.settle();
    desk.0.event(Event::PointerMoved(desk.rect("2D picture").center()));
    desk.step();
    assert!(desk.shows("value  4000  3.000  -250.0"));
}
