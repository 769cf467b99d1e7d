//! The 3D view.

use std::sync::Arc;

use egui::{ColorImage, Event, Key, Modifiers};

use crate::Desk;
use crate::files::drop_file;
use crate::previews::Pictures;

/// Red and black squares, a thousand to a side.
const CHECKS: &str = r#"{ "matgraph": 2, "nodes": { "checks": { "type": "expression",
    "code": "vec3(mod(floor(position.x * 1000.0) + floor(position.y * 1000.0), 2.0), 0.0, 0.0)" } }, "outputs": { "albedo": "@checks", "roughness": 0.2 } }"#;

fn finished(desk: &mut Desk, pictures: &Pictures) -> Arc<ColorImage> {
    desk.settle();
    assert!(!desk.shows("Refining"));
    pictures.take("3D view").pop().expect("a new picture")
}

#[test]
fn it_is_evaluated_at_every_zoom_and_says_when_it_is_refining() {
    let mut desk = Desk::new(Some(CHECKS));
    let (pictures, view) = (Pictures::of(&mut desk), desk.rect("3D picture"));
    desk.click("Shown map");
    desk.click("albedo");
    desk.0.event(Event::PointerMoved(view.center()));
    desk.0.event(Event::Zoom(100.0));
    desk.0.step();
    assert!(desk.shows("Refining the 3D picture"));
    let image = finished(&mut desk, &pictures);
    assert_eq!(image.width(), view.width().round() as usize);
    let pure = image.pixels.iter().filter(|pixel| !(3..253).contains(&pixel.r())).count();
    let red = image.pixels.iter().filter(|pixel| pixel.r() > 128).count();
    assert!(
        pure * 10 > image.pixels.len() * 9 && (4..=5).contains(&(red * 10 / image.pixels.len())),
        "{pure} {red}"
    );
}

#[test]
fn each_control_changes_the_picture() {
    let mut desk = Desk::new(Some(&CHECKS.replace("1000.0", "4.0")));
    let (pictures, mut seen) = (Pictures::of(&mut desk), Vec::new());
    let mesh = desk.folder.path().join("wedge.OBJ");
    std::fs::write(
        &mesh,
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    )
    .unwrap();
    let steps: [&dyn Fn(&mut Desk); 8] = [
        &|desk| desk.click("Cylinder"),
        &|desk| ["Light", "sunset"].into_iter().for_each(|label| desk.click(label)),
        &|desk| desk.set("rotation", "90"),
        &|desk| desk.set("exposure", "1"),
        &|desk| desk.click("aces"),
        &|desk| desk.click("Ground shadow"),
        &|desk| {
            desk.keys(Modifiers::NONE, Key::Escape);
            desk.click("Surface");
            desk.set("tiling", "3");
        },
        &|desk| drop_file(desk, &mesh),
    ];
    for (number, step) in steps.into_iter().enumerate() {
        step(&mut desk);
        let image = finished(&mut desk, &pictures);
        assert!(!seen.contains(&image), "step {number}");
        seen.push(image);
    }
    std::fs::write(&mesh, "not a mesh").unwrap();
    drop_file(&mut desk, &mesh);
    desk.settle();
    assert!(desk.shows("wedge.OBJ: it holds no whole triangles"));
}
