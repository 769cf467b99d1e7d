//! What an artist brings from other node editors.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use serde_json::json;

use crate::previews::Pictures;
use crate::{Desk, HILLS};

fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

/// The middle of the wire from `grain` to `hills`.
fn first_wire(desk: &Desk) -> egui::Pos2 {
    desk.rect("Output value of grain")
        .center()
        .lerp(desk.rect("Input source of hills").center(), 0.5)
}

#[test]
fn space_and_tab_open_the_search() {
    let mut desk = Desk::new(Some(HILLS));
    for (opener, name) in [(Key::Space, "voronoi"), (Key::Tab, "weave")] {
        let at = desk.spot(0.3, 0.8);
        desk.0.event(Event::PointerMoved(at));
        desk.step();
        desk.keys(Modifiers::NONE, opener);
        desk.enter(name);
        assert_eq!(desk.saved()["nodes"][name]["type"], name);
    }
}

#[test]
fn text_that_comes_in_one_frame_with_the_searchs_key_is_typed_into_it() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    let mut events = vec![key(Key::Space, Modifiers::NONE), Event::Text(" ".to_owned())];
    // As shortcuts, these would mute, enter and delete.
    events.extend(
        [(Key::M, "m"), (Key::I, "i"), (Key::X, "x")]
            .into_iter()
            .flat_map(|(own, text)| [key(own, Modifiers::NONE), Event::Text(text.to_owned())]),
    );
    events.push(key(Key::Enter, Modifiers::NONE));
    desk.0.input_mut().events.extend(events);
    desk.0.run_steps(10);
    let nodes = desk.saved()["nodes"].take();
    assert_eq!(
        (&nodes["hills"], &nodes["blend"]["type"]),
        (&json!({ "type": "fractal", "source": "@grain" }), &json!("blend"))
    );
}

#[test]
fn a_wire_is_selected_and_deleted_or_cut() {
    let mut desk = Desk::new(Some(HILLS));
    let middle = first_wire(&desk);
    desk.click_at(middle, PointerButton::Primary);
    desk.keys(Modifiers::NONE, Key::Delete);
    assert_eq!(desk.saved()["nodes"]["hills"], json!({ "type": "fractal" }));
    desk.keys(Modifiers::COMMAND, Key::Z);

    let (button, modifiers) = (PointerButton::Secondary, Modifiers::COMMAND);
    desk.0.event(Event::PointerMoved(middle - vec2(0.0, 60.0)));
    desk.0.event_modifiers(
        Event::PointerButton { pos: middle - vec2(0.0, 60.0), button, pressed: true, modifiers },
        modifiers,
    );
    for down in [-40.0, -20.0, 20.0, 60.0] {
        desk.0.event_modifiers(Event::PointerMoved(middle + vec2(3.0, down)), modifiers);
    }
    desk.button(middle + vec2(3.0, 60.0), button, false);
    desk.step();
    let nodes = desk.saved()["nodes"].take();
    assert_eq!(
        (&nodes["hills"], &nodes["tint"]["value"]),
        (&json!({ "type": "fractal" }), &json!("@hills"))
    );
}

#[test]
fn a_dragged_wire_gets_a_reroute_dot_that_is_saved() {
    let mut desk = Desk::new(Some(HILLS));
    let (middle, nodes) = (first_wire(&desk), desk.saved()["nodes"].take());
    desk.drag(middle, middle + vec2(0.0, 150.0));
    let file = desk.saved();
    assert_eq!(
        (file["editor"]["routes"]["hills"]["source"].as_array().unwrap().len(), &file["nodes"]),
        (1, &nodes)
    );
    let mut desk = Desk::new(Some(&file.to_string()));
    let dot = desk.rect("Reroute dot").center();
    desk.click_at(dot, PointerButton::Secondary);
    desk.click("Remove its reroute dots");
    assert!(desk.saved()["editor"].get("routes").is_none());
}

/// Thirty nodes in a row, far wider than the canvas.
fn chain() -> String {
    let nodes = (0..30).map(|at| (format!("step{at}"), json!({ "type": "smooth", "value": if at == 0 { json!(0.5) } else { json!(format!("@step{}", at - 1)) } })));
    json!({ "matgraph": 2, "nodes": serde_json::Value::from_iter(nodes), "outputs": { "height": "@step29" } }).to_string()
}

#[test]
fn a_wide_graph_opens_readable_and_is_crossed_by_finding_or_by_the_minimap() {
    let mut desk = Desk::new(Some(&chain()));
    assert!(desk.rect("Node step29").width() > 95.0 && !desk.shows("Node step7"));
    desk.keys(Modifiers::COMMAND, Key::F);
    desk.enter("step7");
    assert!(desk.rect("Node step7").contains(desk.rect("Canvas").center()));
    let end = desk.rect("Minimap").right_center() - vec2(3.0, 0.0);
    desk.click_at(end, PointerButton::Primary);
    assert!(desk.shows("Node step29") && !desk.shows("Node step7"));
}

#[test]
fn nodes_are_aligned_and_spaced() {
    let mut desk = Desk::new(Some(&HILLS.replace("[280, 0]", "[200, 90]")));
    desk.drag(
        desk.rect("Node grain").left_top() - vec2(15.0, 15.0),
        desk.rect("Node tint").center(),
    );
    desk.click("Align in a row");
    desk.click("Space evenly");
    assert_eq!(
        desk.saved()["editor"]["positions"],
        json!({ "grain": [0, 0], "hills": [260, 0], "tint": [520, 0] })
    );
}

#[test]
fn number_fields_take_sums_and_whole_numbers_step() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    desk.set("lacunarity", "5/2");
    desk.click("Node grain");
    let slider = desk.rect("frequency").center();
    desk.drag(slider, slider + vec2(37.0, 0.0));
    let nodes = desk.saved()["nodes"].take();
    assert_eq!(nodes["hills"]["lacunarity"], 2.5);
    assert!(nodes["grain"]["frequency"].as_u64().is_some_and(|cells| cells > 4), "{nodes}");
}

#[test]
fn parameters_are_named_ordered_grouped_and_kept_as_variants() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    for (input, name) in [("persistence", "grit"), ("lacunarity", "spread")] {
        desk.click(&format!("More for {input}"));
        desk.click("Expose as a parameter");
        desk.enter(name);
    }
    desk.click("Parameters");
    desk.click("More for spread");
    desk.click("Move up");
    desk.click("Save as a variant…");
    desk.enter("soft");
    desk.set("grit", "0.9");
    desk.click("More for grit");
    desk.set("Section", "Wear");
    let file = desk.saved();
    assert!(file["parameters"].as_object().unwrap().keys().eq(["spread", "grit"]));
    assert_eq!(
        (&file["parameters"]["grit"]["section"], &file["variants"]),
        (&json!("Wear"), &json!({ "soft": { "spread": 2, "grit": 0.5 } }))
    );
    desk.keys(Modifiers::NONE, Key::Escape);
    desk.click("Variant soft");
    assert_eq!(desk.saved()["parameters"]["grit"]["default"], 0.5);
}

#[test]
fn an_input_beside_a_colour_is_picked_by_hsv_or_with_the_eyedropper() {
    let mut desk = Desk::new(Some(HILLS));
    desk.drag(desk.rect("Output value of tint").center(), desk.spot(0.6, 0.7));
    desk.enter("blend");
    desk.click("Pick b");
    for (field, text) in [("brightness", "100"), ("hue", "120"), ("saturation", "50")] {
        desk.set(field, text);
    }
    desk.keys(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.saved()["nodes"]["blend"]["b"], "#80ff80");

    desk.click("Take b from the window");
    let mut image = egui::ColorImage::filled([1920, 1080], egui::Color32::BLACK);
    image[(300, 200)] = egui::Color32::from_rgb(1, 2, 3);
    desk.0.event(Event::Screenshot {
        viewport_id: egui::ViewportId::ROOT,
        user_data: Default::default(),
        image: image.into(),
    });
    desk.step();
    desk.click_at(egui::pos2(300.5, 200.5), PointerButton::Primary);
    assert_eq!(desk.saved()["nodes"]["blend"]["b"], "#010203");
}

#[test]
fn levels_are_set_on_a_histogram() {
    let mut desk = Desk::new(Some(HILLS));
    desk.drag(desk.rect("Output value of hills").center(), desk.spot(0.6, 0.7));
    desk.enter("levels");
    desk.settle();
    let plot = desk.rect("Histogram of the input");
    desk.drag(plot.right_center() - vec2(8.0, 0.0), plot.center());
    assert_eq!(desk.saved()["nodes"]["levels"]["white"], 0.5);
}

#[test]
fn a_variation_is_picked_from_a_sheet() {
    let mut desk = Desk::new(Some(HILLS));
    let pictures = Pictures::of(&mut desk);
    desk.click("Variations");
    desk.settle();
    let sheet = pictures.take("thumbnail");
    assert!(sheet.len() >= 8 && sheet.windows(2).all(|pair| pair[0] != pair[1]));
    desk.click("More");
    desk.click("Seed 14");
    assert_eq!(desk.saved()["seed"], 14);
}

#[test]
fn fine_noise_shows_its_grain_in_a_thumbnail() {
    let mut desk = Desk::new(Some(HILLS));
    let pictures = Pictures::of(&mut desk);
    desk.click("Node grain");
    desk.set("frequency", "900");
    desk.settle();
    let spread = |image: &std::sync::Arc<egui::ColorImage>| {
        let levels = image.pixels.iter().map(|pixel| pixel.r());
        levels.clone().max().unwrap() - levels.min().unwrap()
    };
    let spreads: Vec<u8> = pictures.take("thumbnail").iter().map(spread).collect();
    assert!(spreads.len() == 3 && spreads.iter().all(|&spread| spread > 80), "{spreads:?}");
}

#[test]
fn a_ramp_of_small_numbers_is_brightened() {
    let mut desk =
        Desk::new(Some(&HILLS.replace("\"#000000\"", "0").replace("\"#ff0000\"", "0.022")));
    desk.click("Node tint");
    let strip = desk.rect("stops");
    let meshes =
        desk.0.output().shapes.iter().filter_map(|it| {
            if let egui::Shape::Mesh(mesh) = &it.shape { Some(mesh) } else { None }
        });
    let brightest = meshes
        .flat_map(|mesh| &mesh.vertices)
        .filter(|it| strip.contains(it.pos))
        .map(|it| it.color.r())
        .max();
    assert!(brightest > Some(100), "{brightest:?}");
}

#[test]
fn names_in_chinese_japanese_and_korean_get_the_systems_fonts() {
    let mut desk = Desk::new(Some(&HILLS.replace("grain", "石のかたち돌")));
    desk.settle();
    let has_glyphs =
        desk.0.ctx.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), "石の돌"));
    assert!(has_glyphs, "the system needs such a font, which scripts/test installs on Linux");
}

#[test]
fn a_new_node_covers_no_other() {
    let mut desk = Desk::new(None);
    desk.add("circle", desk.spot(0.2, 0.3));
    desk.add("star", desk.spot(0.2, 0.3) - vec2(30.0, 40.0));
    assert!(!desk.rect("Node circle").intersects(desk.rect("Node star")));
}

#[test]
fn a_mask_goes_to_a_new_blends_amount_and_a_click_sets_a_map() {
    let mut desk = Desk::new(None);
    desk.add("circle", desk.spot(0.1, 0.3));
    desk.drag(desk.rect("Output mask of circle").center(), desk.spot(0.3, 0.5));
    desk.enter("blend");
    desk.add("material", desk.spot(0.6, 0.1));
    desk.click("Set metallic");
    desk.set("metallic", "1");
    let nodes = desk.saved()["nodes"].take();
    assert_eq!(
        (&nodes["blend"]["t"], &nodes["material"]["metallic"]),
        (&"@circle.mask".into(), &1.into())
    );
}
