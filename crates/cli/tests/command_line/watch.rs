//! `--watch`

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::json;

use crate::scratch::{Scratch, graph};

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// The running program, and the lines of its messages.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        let mut command = scratch.command(&format!("{arguments} --watch"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (messages, (sender, lines)) = (child.stderr.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(messages).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self(child, lines)
    }

    /// Waits for exports until `is_done` holds for the messages of one.
    fn until(&self, is_done: impl Fn(&str) -> bool) {
        let line = || self.1.recv_timeout(PATIENCE).expect("an export");
        let round = || std::iter::repeat_with(line).take_while(|line| !line.contains("waiting"));
        while !is_done(&round().collect::<String>()) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn grey(level: f64) -> String {
    graph(json!({ "albedo": level })).to_string()
}

#[test]
fn each_save_is_exported_and_a_broken_one_harms_nothing() {
    for (arguments, file) in [
        ("bake a.json --size 4 --out .", "a_albedo.png"),
        ("mesh a.json --subdivisions 1 --texture-size 4 -o a.glb", "a.glb"),
        ("shader a.json --target wgsl -o a.wgsl", "a.wgsl"),
    ] {
        let scratch = Scratch::new();
        let [light, dark] = [0.75, 0.25].map(|level| {
            scratch.write("a.json", grey(level));
            scratch.run(arguments);
            scratch.read(file)
        });
        assert_ne!(light, dark);
        fs::remove_file(scratch.path(file)).unwrap();
        let watching = Watching::start(&scratch, arguments);
        watching.until(|_| scratch.read(file) == dark);

        scratch.write("a.json.new", grey(0.75));
        fs::rename(scratch.path("a.json.new"), scratch.path("a.json")).unwrap();
        watching.until(|_| scratch.read(file) == light);

        scratch.write("a.json", graph(json!({ "albedo": "@nowhere" })).to_string());
        watching.until(|messages| messages.contains("nowhere"));
        fs::remove_file(scratch.path("a.json")).unwrap();
        watching.until(|messages| messages.contains("a.json") && !messages.contains("nowhere"));
        assert_eq!(scratch.read(file), light);

        scratch.write("a.json", grey(0.25));
        watching.until(|_| scratch.read(file) == dark);
    }
}

#[test]
fn the_graphs_folder_may_go_and_come_back() {
    let scratch = Scratch::new();
    scratch.write("art/stone/a.json", grey(0.0));
    let watching = Watching::start(&scratch, "bake art/stone/a.json --size 1 --out .");
    watching.until(|_| true);
    let save = |level: f64| {
        scratch.write("art/stone/a.json", grey(level));
        watching.until(|_| scratch.image("a_albedo.png").values == [255.0 * level as f32; 3]);
    };
    // Each return is followed by a plain save, which the new folder must report.
    fs::remove_dir_all(scratch.path("art")).unwrap();
    watching.until(|messages| messages.contains("a.json"));
    [1.0, 0.0].into_iter().for_each(save);
    fs::remove_dir_all(scratch.path("art")).unwrap();
    [1.0, 0.0].into_iter().for_each(save);
    fs::rename(scratch.path("art"), scratch.path("old")).unwrap();
    [1.0, 0.0].into_iter().for_each(save);
}

#[cfg(unix)]
#[test]
fn the_working_folder_may_go_and_come_back() {
    let scratch = Scratch::new();
    scratch.write("a.json", grey(0.0));
    let watching = Watching::start(&scratch, "bake a.json --size 1 --out .");
    watching.until(|_| true);
    fs::remove_dir_all(scratch.path("")).unwrap();
    scratch.write("a.json", grey(1.0));
    watching.until(|_| scratch.path("a_albedo.png").exists());
    assert_eq!(scratch.image("a_albedo.png").values, [255.0; 3]);
}

#[test]
fn only_the_saved_graph_is_baked_again() {
    let scratch = Scratch::new();
    scratch.write("a.json", grey(0.0));
    scratch.write("b.json", "{");
    let watching = Watching::start(&scratch, "bake b.json a.json --size 1 --out .");
    watching.until(|messages| messages.contains("b.json"));
    fs::remove_file(scratch.path("a_albedo.png")).unwrap();
    scratch.write("b.json", grey(1.0));
    watching.until(|_| scratch.path("b_albedo.png").exists());
    assert_eq!(scratch.list(""), ["a.json", "b.json", "b_albedo.png"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_an_interrupt_ends_the_wait() {
    use std::os::unix::process::ExitStatusExt;

    let scratch = Scratch::new();
    scratch.write("real/a.json", grey(0.0));
    std::os::unix::fs::symlink("real/a.json", scratch.path("link.json")).unwrap();
    let mut watching = Watching::start(&scratch, "bake link.json --size 1 --out .");
    watching.until(|_| true);
    scratch.write("real/a.json", grey(1.0));
    watching.until(|_| scratch.image("link_albedo.png").values == [255.0; 3]);
    crate::scratch::interrupt(&watching.0);
    assert_eq!(watching.0.wait().unwrap().signal(), Some(2));
}

#[test]
fn a_saved_image_is_exported_too() {
    let scratch = crate::filters::with_photograph(json!({ "albedo": "@photo" }));
    let watching = Watching::start(&scratch, "bake work/a.json --size 13x7 --out out");
    let is_same = |_: &str| scratch.image("out/a_albedo.png") == scratch.image("art/a_albedo.png");
    watching.until(is_same);
    scratch.write("art/a_albedo.png", crate::filters::photograph(2));
    watching.until(is_same);
}

#[test]
fn a_saved_library_is_exported_too() {
    let scratch = crate::imports::with_library();
    let watching = Watching::start(&scratch, "bake main.json --size 1 --out .");
    watching.until(|_| true);
    scratch.write("work/a.json", graph(json!({ "albedo": 1, "ao": 1 })).to_string());
    watching.until(|_| scratch.image("main_albedo.png").values == [255.0; 3]);
}
