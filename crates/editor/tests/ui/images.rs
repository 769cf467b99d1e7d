//! Image files in a graph.

use std::fs;
use std::sync::Arc;

use egui::{Color32, Key, Modifiers};
use serde_json::json;

use crate::Desk;
use crate::files::Dropped;
use crate::previews::Pictures;

fn filled(color: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><rect width="1" height="1" fill="{color}"/></svg>"#
    )
}

/// Waits for a thumbnail of one colour.
pub(crate) fn await_thumbnail(desk: &mut Desk, pictures: &Pictures, color: Color32) {
    desk.until("the thumbnail", |_| {
        pictures.take("thumbnail").iter().any(|image| image.pixels.iter().all(|it| *it == color))
    });
}

#[test]
fn a_dropped_image_becomes_a_node_that_follows_its_file() {
    let mut desk = Desk::new(None);
    let (pictures, path) = (Pictures::of(&mut desk), desk.folder.path().join("art/Logo.SVG"));
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, filled("red")).unwrap();
    desk.0.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
    await_thumbnail(&mut desk, &pictures, Color32::RED);
    assert_eq!(
        desk.saved()["nodes"],
        json!({ "Logo": { "type": "image", "file": "art/Logo.SVG" } })
    );
    fs::write(&path, filled("blue")).unwrap();
    await_thumbnail(&mut desk, &pictures, Color32::BLUE);
}

#[test]
fn a_missing_image_marks_its_node_and_can_be_found_again() {
    let text = r#"{ "matgraph": 2, "nodes": { "logo": { "type": "image", "file": "old.svg" } }, "outputs": { "albedo": "@logo" } }"#;
    let mut desk = Desk::new(Some(text));
    let pictures = Pictures::of(&mut desk);
    assert!(desk.shows("1 error"));
    fs::write(desk.folder.path().join("new.svg"), filled("lime")).unwrap();
    desk.click("Node logo");
    desk.click("Find the file");
    desk.until("the folder's files", |desk| desk.shows("new.svg"));
    let entry = desk.rect_containing("new.svg").center();
    desk.click_at(entry, egui::PointerButton::Primary);
    desk.keys(Modifiers::NONE, Key::Enter);
    await_thumbnail(&mut desk, &pictures, Color32::GREEN);
    assert!(!desk.shows("1 error"));
    assert_eq!(desk.saved()["nodes"]["logo"]["file"], "new.svg");
}
