use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::{Desk, HILLS};

#[test]
fn a_drag_is_one_step_to_undo() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node grain");
    let start = desk.rect("frequency").center();
    let frequencies = [60.0, 40.0].map(|distance| {
        desk.drag(start, start + vec2(distance, 0.0));
        desk.saved()["nodes"]["grain"]["frequency"].as_f64().unwrap()
    });
    assert!(8.0 < frequencies[0] && frequencies[0] < frequencies[1]);
    desk.keys(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.saved()["nodes"]["grain"]["frequency"].as_f64(), Some(frequencies[0]));
    desk.keys(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.saved()["nodes"]["grain"], json!({ "type": "value_noise" }));
}

#[test]
fn typed_values_may_leave_the_slider_and_are_kept_when_another_node_is_clicked() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    desk.set("lacunarity", "12,25");
    desk.set("octaves", "99");
    desk.set("persistence", "1e99");
    desk.keys(Modifiers::NONE, Key::F2);
    desk.0.event(Event::Text("Hügel".to_owned()));
    desk.click("Node grain");
    desk.click("Roll a new seed");
    let nodes = desk.saved()["nodes"].take();
    assert_eq!(
        nodes["Hügel"],
        json!({ "type": "fractal", "source": "@grain", "octaves": 32, "lacunarity": 12.25 })
    );
    assert_eq!(nodes["tint"]["value"], "@Hügel");
    assert!(nodes["grain"]["seed"].as_u64().unwrap() > 0);
}

#[test]
fn the_ramp_editor_adds_moves_colours_and_removes_stops() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node tint");
    let strip = desk.rect("stops");
    desk.click_at(strip.center(), PointerButton::Primary);
    let added = desk.saved()["nodes"]["tint"]["stops"][1].take();
    // Half of linear red is 188 in sRGB.
    assert_eq!(added, json!([0.5, "#bc0000"]));
    desk.drag(strip.center(), strip.center() - vec2(0.25 * (strip.width() - 14.0), 0.0));
    desk.set("colour", "0f8");
    desk.click_at(strip.left_center() + vec2(7.0, 0.0), PointerButton::Secondary);
    assert_eq!(desk.saved()["nodes"]["tint"]["stops"], json!([[0.25, "#00ff88"], [1, "#ff0000"]]));
}

#[test]
fn the_curve_editor_moves_a_point() {
    let mut desk = Desk::new(None);
    desk.add("curve", desk.spot(0.3, 0.3));
    let plot = desk.rect("points").shrink(7.0);
    desk.drag(plot.lerp_inside(vec2(0.5, 0.75)), plot.lerp_inside(vec2(0.25, 0.25)));
    assert_eq!(desk.saved()["nodes"]["curve"]["points"], json!([[0, 0], [0.25, 0.75], [1, 1]]));
}

#[test]
fn an_input_becomes_a_parameter_that_can_be_set_and_renamed() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    desk.click("More for persistence");
    desk.click("Expose as a parameter");
    desk.click("Expose");
    desk.click("Parameters");
    desk.set("persistence", "0.7");
    desk.click("More for persistence");
    desk.set("Parameter name", "roughness");
    let file = desk.saved();
    assert_eq!(file["parameters"]["roughness"]["default"], 0.7);
    assert_eq!(file["nodes"]["hills"]["persistence"], "$roughness");
}

#[test]
fn keys_act_on_what_has_the_cursor() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node tint");
    desk.click("stops");
    desk.keys(Modifiers::NONE, Key::Delete);
    desk.click("position");
    desk.0.event(Event::Text("0.3".to_owned()));
    desk.keys(Modifiers::NONE, Key::Escape);
    desk.set("position", "0.1/");
    desk.click("Name");
    desk.0.event(Event::Text("paint".to_owned()));
    assert_eq!(desk.saved()["nodes"]["paint"]["stops"], json!([[0, "#000000"], [1, "#ff0000"]]));
}

#[test]
fn a_cycle_and_a_misspelt_type_can_be_mended() {
    let text = HILLS
        .replace("\"value_noise\"", "\"value_noise\", \"seed\": \"@hills\"")
        .replace("\"ramp\"", "\"rammp\"");
    let mut desk = Desk::new(Some(&text));
    desk.drag(desk.rect("Input seed of grain").center(), desk.spot(0.5, 0.9));
    desk.click("Node tint");
    desk.click("type");
    desk.0.get_by_label("ramp").click_accesskit();
    desk.step();
    assert!(!desk.shows("error"));
    assert_eq!(desk.saved()["nodes"], HILLS.parse::<serde_json::Value>().unwrap()["nodes"]);
}
