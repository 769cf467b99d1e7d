//! Several files at once, and what goes from one to another.

use egui::{Event, Key, Modifiers, OutputCommand, ViewportCommand, ViewportId};
use matgraph::{Graph, Options};
use serde_json::json;

use crate::driver::Driver;
use crate::files::drop_file;
use crate::previews::Pictures;
use crate::{Desk, HILLS};

fn with_level(level: f64) -> String {
    json!({
        "matgraph": 2,
        "parameters": { "level": { "default": level } },
        "groups": { "wear": { "nodes": { "mask": { "type": "value", "value": "$level" } }, "outputs": { "mask": "@mask" } } },
        "nodes": { "wear": { "type": "wear" }, "own": { "type": "value", "value": "$level" } },
        "outputs": { "ao": "@own" },
    })
    .to_string()
}

#[test]
fn a_pasted_group_keeps_the_value_of_a_parameter_whose_name_is_taken() {
    let mut source = Desk::new(Some(&with_level(0.25)));
    source.click("Node wear");
    source.0.event(Event::Copy);
    source.0.step();
    let commands = &source.0.output().platform_output.commands;
    let copied = commands.iter().find_map(|it| {
        if let OutputCommand::CopyText(text) = it { Some(text.clone()) } else { None }
    });
    let mut desk = Desk::new(Some(&with_level(0.75)));
    desk.0.event(Event::Paste(copied.unwrap()));
    desk.step();
    let mut file = desk.saved();
    file["outputs"] = json!({ "ours": "@wear", "pasted": "@wear_2" });
    let sampler = file.to_string().parse::<Graph>().unwrap().sampler(&Options::default()).unwrap();
    assert_eq!(sampler.at([0.0, 0.0]), [0.75, 0.25]);
}

#[test]
fn a_new_group_takes_parameters_as_inputs_its_nodes_name_and_a_picture() {
    let text = HILLS
        .replace("\"@grain\" }", "\"@grain\", \"persistence\": \"$level\" }")
        .replace("\"nodes\"", "\"parameters\": { \"level\": { \"default\": 0.7 } }, \"nodes\"");
    let mut desk = Desk::new(Some(&text));
    let pictures = Pictures::of(&mut desk);
    desk.click("Node hills");
    desk.keys(Modifiers::COMMAND, Key::G);
    desk.set("Name", "dales");
    desk.settle();
    let file = desk.saved();
    assert_eq!(
        file["nodes"]["dales"],
        json!({ "type": "dales", "grain": "@grain", "level": "$level" })
    );
    assert_eq!(file["groups"]["dales"]["inputs"]["level"]["default"], 0.7);
    assert!(desk.shows("Library dales"));
    // At its defaults it would be black.
    assert!(
        pictures
            .take("thumbnail")
            .iter()
            .all(|image| image.pixels.iter().any(|pixel| pixel.r() > 60))
    );
}

#[test]
fn files_open_in_tabs_that_keep_their_edits_until_they_are_closed() {
    let mut desk = Desk::new(Some(HILLS));
    let other = desk.folder.path().join("other.matgraph.json");
    std::fs::write(&other, with_level(0.5)).unwrap();
    desk.set("seed", "7");
    drop_file(&mut desk, &other);
    assert!(desk.shows("Node wear") && !desk.shows("Node hills"));
    let own = desk.path.clone();
    drop_file(&mut desk, &own);
    assert!(desk.shows("Node hills") && desk.shows("Tab test (unsaved)"));
    desk.click("Tab other");

    // Quitting asks about the one behind.
    desk.keys(Modifiers::COMMAND, Key::Q);
    assert!(desk.shows("Save the changes to test?"));
    desk.click("Cancel");
    desk.click("Close test");
    desk.click("Save changes");
    assert!(desk.on_disk()["seed"] == 7 && desk.shows("Node wear") && !desk.shows("Tab test"));
    assert!(
        !desk.0.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::Close)
    );
}

#[test]
fn the_library_lists_a_folder_and_imports_what_is_picked() {
    let mut desk = Desk::new(None);
    let (home, shelf) = (desk.folder.path().join("home"), desk.folder.path().join("shelf"));
    std::fs::create_dir_all(shelf.join("deeper")).unwrap();
    std::fs::write(shelf.join("deeper/paint.matgraph.json"), with_level(0.25)).unwrap();
    std::fs::write(shelf.join("package.json"), "{}").unwrap();
    std::fs::create_dir_all(&home).unwrap();
    std::fs::write(home.join("preferences.json"), json!({ "folders": [shelf] }).to_string())
        .unwrap();
    desk.driver = Driver::new(desk.folder.path(), Some(&desk.path));
    desk.settle();
    assert!(!desk.shows("Library package"));
    desk.click("Library paint.wear");
    let file = desk.saved();
    assert_eq!(
        (&file["imports"], &file["nodes"]),
        (
            &json!({ "paint": "shelf/deeper/paint.matgraph.json" }),
            &json!({ "wear": { "type": "paint.wear" } })
        )
    );
    desk.click("Stop listing shelf");
    desk.settle();
    assert!(!desk.shows("Stop listing"));
}

#[test]
fn a_standard_entry_is_copied_into_the_file_to_be_changed() {
    let mut desk = Desk::new(None);
    desk.add("high pass", desk.spot(0.3, 0.3));
    desk.click("Copy into this file");
    desk.click("Enter the group");
    assert!(desk.shows("Node coarse"));
    assert_eq!(desk.saved()["nodes"]["high_pass"]["type"], "high_pass");
}
