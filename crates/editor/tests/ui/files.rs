use std::fs;
use std::ops::ControlFlow;

use egui::{Key, Modifiers, ViewportCommand, ViewportId};
use matgraph::Graph;
use matgraph_export::{Backend, Bake, BakeOptions, Devices};
use serde_json::json;

use crate::driver::Driver;
use crate::{Desk, HILLS};

fn export_to(desk: &mut Desk, folder: &std::path::Path) {
    desk.click("folder");
    desk.keys(Modifiers::COMMAND, Key::A);
    desk.enter(folder.to_str().unwrap());
    desk.click("Export now");
}

#[test]
fn a_material_is_built_from_nothing_saved_reopened_and_exported() {
    let mut desk = Desk::new(None);
    desk.add("gradient", desk.spot(0.1, 0.3));
    desk.drag(desk.rect("Output value of gradient_noise").center(), desk.spot(0.3, 0.45));
    desk.enter("fractal");
    desk.set("octaves", "6");
    desk.add("ramp", desk.spot(0.6, 0.15));
    desk.wire("Output value of fractal", "Input value of ramp");
    desk.wire("Output value of ramp", "Input albedo of Material");
    desk.wire("Output value of fractal", "Input height of Material");
    desk.wire("Output value of fractal", "Input metallic of Material");
    desk.keys(Modifiers::COMMAND, Key::Z);
    desk.keys(Modifiers::COMMAND, Key::Z);
    desk.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    let file = desk.saved();
    let nodes = json!({
        "gradient_noise": { "type": "gradient_noise" },
        "fractal": { "type": "fractal", "source": "@gradient_noise", "octaves": 6 },
        "ramp": { "type": "ramp", "value": "@fractal" },
    });
    assert_eq!(
        (&file["nodes"], &file["outputs"]),
        (&nodes, &json!({ "albedo": "@ramp", "height": "@fractal" }))
    );

    // A second run finds it among the recent files.
    desk.driver = Driver::new(desk.folder.path(), None);
    desk.click("test.matgraph.json");
    assert!(desk.shows("Node fractal"));
    let [out, expected] = ["out", "expected"].map(|name| desk.folder.path().join(name));
    desk.keys(Modifiers::COMMAND, Key::E);
    desk.click("size");
    desk.click("256 × 256");
    export_to(&mut desk, &out);
    desk.until("the export", |desk| desk.shows("Wrote 2 files"));
    let matches_a_bake = |desk: &Desk| {
        let bake =
            Bake::new(&Graph::open(&desk.path).unwrap(), "test", &BakeOptions::new([256; 2]))
                .unwrap();
        bake.write(&expected, &Devices::new(Backend::Cpu), |_| ControlFlow::Continue(())).unwrap();
        bake.files().all(|(_, name)| {
            fs::read(out.join(&name)).unwrap() == fs::read(expected.join(&name)).unwrap()
        })
    };
    assert!(matches_a_bake(&desk));

    // The choices outlast the run.
    desk.driver = Driver::new(desk.folder.path(), Some(&desk.path));
    desk.set("seed", "5");
    desk.save();
    assert!(!matches_a_bake(&desk));
    desk.keys(Modifiers::NONE, Key::F5);
    desk.settle();
    assert!(matches_a_bake(&desk));
}

#[test]
fn shaders_and_meshes_are_exported_and_may_follow_each_save() {
    let mut desk = Desk::new(Some(HILLS));
    let out = desk.folder.path().join("out");
    for (tab, name, start) in
        [("export mesh", "test.glb", "glTF"), ("export shader", "test.gdshader", "//")]
    {
        desk.keys(Modifiers::COMMAND, Key::E);
        desk.click(tab);
        if start == "//" {
            desk.click("on every save");
        }
        export_to(&mut desk, &out);
        desk.settle();
        assert!(fs::read(out.join(name)).unwrap().starts_with(start.as_bytes()));
    }
    desk.set("seed", "4321");
    desk.save();
    desk.settle();
    assert!(fs::read_to_string(out.join("test.gdshader")).unwrap().contains("4321"));
}

#[test]
fn a_cancelled_export_leaves_nothing_behind() {
    let mut desk = Desk::new(Some(HILLS));
    let out = desk.folder.path().join("out");
    desk.keys(Modifiers::COMMAND, Key::E);
    desk.click("size");
    desk.click("16384 × 16384");
    desk.click("antialiasing");
    desk.click("8 × 8 samples");
    export_to(&mut desk, &out);
    desk.keys(Modifiers::COMMAND, Key::Q);
    assert!(desk.shows("Stop the export?"));
    desk.click("Cancel");
    desk.click("Cancel the export");
    desk.until("the export to stop", |desk| desk.shows("The export was cancelled"));
    assert_eq!(fs::read_dir(out).into_iter().flatten().count(), 0);
}

#[test]
fn an_example_is_saved_under_a_new_name() {
    let mut desk = Desk::new(Some(HILLS));
    desk.keys(Modifiers::COMMAND, Key::W);
    desk.click("Lava");
    desk.save();
    desk.keys(Modifiers::COMMAND, Key::A);
    desk.enter("fire v1.2");
    let lava = matgraph_examples::ALL.iter().find(|example| example.name == "lava").unwrap();
    assert_eq!(
        fs::read_to_string(desk.folder.path().join("fire v1.2.matgraph.json")).unwrap(),
        lava.text
    );
}

#[test]
fn unsaved_work_is_not_dropped_unasked() {
    let mut desk = Desk::new(Some(HILLS));
    desk.set("seed", "7");
    desk.0
        .input_mut()
        .viewports
        .get_mut(&ViewportId::ROOT)
        .unwrap()
        .events
        .push(egui::ViewportEvent::Close);
    desk.0.step();
    assert!(
        desk.0.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose)
    );
    desk.step();
    desk.click("Cancel");
    assert!(desk.shows("test (unsaved)"));

    desk.keys(Modifiers::COMMAND, Key::W);
    desk.click("Save changes");
    assert!(desk.on_disk()["seed"] == 7 && !desk.shows("Node hills"));

    desk.keys(Modifiers::COMMAND, Key::N);
    desk.set("seed", "8");
    desk.settle();
    desk.keys(Modifiers::COMMAND, Key::W);
    desk.click("Don't save");
    desk.driver = Driver::new(desk.folder.path(), None);
    assert!(!desk.shows("Recover"));
}

#[test]
fn a_file_changed_on_disk_reloads_or_asks() {
    let mut desk = Desk::new(Some(HILLS));
    fs::write(&desk.path, HILLS.replace("grain", "sand")).unwrap();
    desk.until("the reload", |desk| desk.shows("Node sand"));

    desk.set("seed", "7");
    fs::write(&desk.path, HILLS.replace("grain", "silt")).unwrap();
    desk.until("the question", |desk| desk.shows("Keep my edits"));
    desk.click("Reload");
    assert!(desk.shows("Node silt"));
    desk.keys(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.saved()["seed"], 7);

    // Text that cannot be opened is neither taken nor written over unasked.
    fs::write(&desk.path, "{ half typed").unwrap();
    desk.until("the warning", |desk| desk.shows("cannot be read"));
    desk.save();
    assert!(desk.shows("Node sand") && fs::read_to_string(&desk.path).unwrap() == "{ half typed");
    desk.click("Replace");
    assert_eq!(desk.on_disk()["seed"], 7);
}

#[test]
fn a_file_whose_folder_comes_back_is_reloaded_unasked() {
    let mut desk = Desk::new(None);
    let (folder, path) = (desk.folder.path().join("art"), desk.folder.path().join("art/a.json"));
    let write = |text: &str| fs::create_dir_all(&folder).and_then(|()| fs::write(&path, text));
    write(HILLS).unwrap();
    desk.driver = Driver::new(desk.folder.path(), Some(&path));
    fs::remove_dir_all(&folder).unwrap();
    desk.until("the warning", |desk| desk.shows("no longer on disk"));
    for name in ["sand", "silt"] {
        write(&HILLS.replace("grain", name)).unwrap();
        desk.until("the reload", |desk| desk.shows(&format!("Node {name}")));
    }
    desk.settle();
}

#[derive(Debug)]
pub(crate) struct Dropped(pub(crate) std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(crate) fn drop_file(desk: &mut Desk, path: &std::path::Path) {
    desk.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.to_owned())));
    desk.step();
}

#[test]
fn a_dropped_file_opens_as_people_save_it_or_says_what_is_wrong() {
    let mut desk = Desk::new(None);
    let drop = |desk: &mut Desk, bytes: Vec<u8>| {
        let path = desk.folder.path().join("größe.json");
        fs::write(&path, bytes).unwrap();
        drop_file(desk, &path);
    };
    drop(&mut desk, HILLS.replace("\"nodes\": {", "\"nodes\": { // noise").into());
    assert!(desk.shows("line 3") && desk.shows("comment"));
    desk.click("OK");
    let text = format!("\u{feff}{}", HILLS.replace('\n', "\r\n"));
    drop(&mut desk, text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    assert!(desk.shows("Node hills"));
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_document() {
    let mut desk = Desk::new(None);
    desk.set("seed", "7");
    fs::create_dir(&desk.path).unwrap();
    desk.keys(Modifiers::COMMAND, Key::W);
    desk.click("Save changes");
    assert!(desk.shows("The file was not saved"));
    desk.click("OK");
    assert!(desk.shows("test (unsaved)"));
}

#[test]
fn recovered_edits_do_not_replace_a_newer_file_unasked() {
    let mut desk = Desk::new(Some(HILLS));
    desk.set("seed", "7");
    desk.settle();
    // An editor that is dropped has had no chance to tidy up.
    desk.driver = Driver::new(&desk.folder.path().join("elsewhere"), None);
    fs::write(&desk.path, HILLS.replace("grain", "sand")).unwrap();
    let lock = fs::read_dir(desk.folder.path().join("home/recovery"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let lock = { lock }.find(|path| path.extension().is_some_and(|it| it == "origin")).unwrap();
    desk.until("its thread to end", |_| fs::File::open(&lock).unwrap().try_lock().is_ok());
    desk.driver = Driver::new(desk.folder.path(), Some(&desk.path));
    desk.click("Recover");
    desk.save();
    assert!(desk.shows("Replace the file?") && desk.on_disk()["nodes"].get("sand").is_some());
}
