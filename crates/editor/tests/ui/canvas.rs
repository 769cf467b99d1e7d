use egui::{Event, Key, Modifiers, OutputCommand, vec2};
use serde_json::json;

use crate::{Desk, HILLS};

#[test]
fn a_wire_that_would_break_the_graph_is_refused_with_the_reason() {
    let mut desk = Desk::new(Some(HILLS));
    let before = desk.saved();
    desk.wire("Output value of tint", "Input source of hills");
    assert!(desk.shows("would make a cycle"));
    desk.wire("Output value of tint", "Input roughness of Material");
    assert!(desk.shows("expected a number, not a vector of 3"));
    assert_eq!(desk.saved(), before);
}

#[test]
fn a_wire_let_go_over_nothing_offers_only_what_fits() {
    let mut desk = Desk::new(Some(HILLS));
    desk.drag(desk.rect("Output value of tint").center(), desk.spot(0.6, 0.7));
    assert!(desk.shows("Add hsv"));
    assert!(!desk.shows("Add voronoi") && !desk.shows("Add displace"));
    desk.enter("multiply");
    assert_eq!(
        desk.saved()["nodes"]["multiply"],
        json!({ "type": "math", "op": "multiply", "a": "@tint", "b": 1 })
    );

    desk.drag(desk.rect("Input normal of Material").center(), desk.spot(0.8, 0.3));
    desk.enter("displace");
    assert_eq!(desk.saved()["outputs"]["normal"], "@displace.normal");
}

#[test]
fn a_wire_can_be_moved_to_a_hidden_input_or_pulled_off() {
    let mut desk = Desk::new(Some(HILLS));
    let (start, card) = (desk.rect("Input source of hills").center(), desk.rect("Node hills"));
    desk.button(start, egui::PointerButton::Primary, true);
    desk.0.event(Event::PointerMoved(card.center()));
    desk.step();
    let end = desk.rect("Input persistence of hills").center();
    desk.button(end, egui::PointerButton::Primary, false);
    desk.drag(desk.rect("Input height of Material").center(), desk.spot(0.5, 0.9));
    let file = desk.saved();
    assert_eq!(file["nodes"]["hills"], json!({ "type": "fractal", "persistence": "@grain" }));
    assert_eq!(file["outputs"], json!({ "albedo": "@tint" }));
}

#[test]
fn a_node_dropped_on_a_wire_is_inserted_and_can_be_dissolved() {
    let mut desk = Desk::new(Some(HILLS));
    desk.add("terrace", desk.spot(0.3, 0.7));
    let middle = desk
        .rect("Output value of grain")
        .center()
        .lerp(desk.rect("Input source of hills").center(), 0.5);
    desk.drag(desk.rect("Node terrace").center(), middle);
    let file = desk.saved();
    assert_eq!(
        (&file["nodes"]["terrace"]["value"], &file["nodes"]["hills"]["source"]),
        (&json!("@grain"), &json!("@terrace"))
    );
    assert!(desk.rect("Node terrace").right() < desk.rect("Node hills").left());

    desk.keys(Modifiers::NONE, Key::M);
    assert_eq!(desk.saved()["nodes"]["terrace"]["muted"], true);
    desk.keys(Modifiers::ALT, Key::Delete);
    assert_eq!(desk.saved()["nodes"], HILLS.parse::<serde_json::Value>().unwrap()["nodes"]);
}

#[test]
fn a_node_can_be_dragged_in_from_the_library() {
    let mut desk = Desk::new(None);
    desk.drag(desk.rect("Library voronoi").center(), desk.spot(0.3, 0.3));
    assert!(desk.rect("Node voronoi").contains(desk.spot(0.3, 0.3)));
}

#[test]
fn a_box_selects_and_the_clipboard_holds_a_graph() {
    let mut desk = Desk::new(Some(HILLS));
    desk.drag(
        desk.rect("Node grain").left_top() - vec2(20.0, 20.0),
        desk.rect("Node hills").center(),
    );
    desk.0.event(Event::Copy);
    desk.0.step();
    let copied =
        desk.0.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    assert_eq!(copied.as_ref().unwrap().parse::<matgraph::Graph>().unwrap().main.nodes().len(), 2);
    desk.0.event(Event::Paste(copied.unwrap()));
    desk.step();
    desk.keys(Modifiers::COMMAND, Key::D);
    let file = desk.saved();
    assert_eq!(
        (&file["nodes"]["hills_2"]["source"], &file["nodes"]["hills_3"]["source"]),
        (&json!("@grain_2"), &json!("@grain_3"))
    );
    desk.0.event(Event::Paste("hello".to_owned()));
    desk.step();
    assert!(desk.shows("does not hold a graph"));
}

#[test]
fn a_group_is_made_entered_given_an_input_and_dissolved() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node hills");
    desk.keys(Modifiers::COMMAND, Key::G);
    desk.keys(Modifiers::NONE, Key::I);
    assert!(desk.shows("Output grain of Inputs") && !desk.shows("Node tint"));
    desk.click("Node hills");
    desk.click("More for octaves");
    desk.click("Expose as an input of the group");
    desk.click("Expose");
    desk.keys(Modifiers::NONE, Key::U);
    desk.set("octaves", "7");
    assert_eq!(
        desk.saved()["nodes"]["group"],
        json!({ "type": "group", "grain": "@grain", "octaves": 7 })
    );
    desk.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    let file = desk.saved();
    assert_eq!(
        file["nodes"]["hills"],
        json!({ "type": "fractal", "source": "@grain", "octaves": 7 })
    );
    assert!(file.get("groups").is_none());
}

#[test]
fn a_frame_takes_a_comment_and_carries_its_nodes() {
    let mut desk = Desk::new(Some(HILLS));
    desk.click("Node grain");
    desk.keys(Modifiers::NONE, Key::C);
    desk.0.event(Event::Text("The base".to_owned()));
    desk.step();
    let title = desk.rect("Node grain").center_top() - vec2(0.0, 35.0);
    desk.drag(title, title + vec2(0.0, 120.0));
    let editor = desk.saved()["editor"].take();
    assert_eq!(
        (&editor["frames"][0]["text"], &editor["positions"]["grain"]),
        (&json!("The base"), &json!([0, 120]))
    );
}
