//! Kills an editor while it edits and while it saves, and then starts another.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "ui/driver.rs"]
mod driver;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use driver::Driver;
use matgraph::Graph;

const FILE: &str = "test.matgraph.json";

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, role, folder] = &arguments[..]
        && let Some(work) = role.strip_prefix("victim-")
    {
        return victim(Path::new(folder), work == "saves");
    }
    for round in 0..12 {
        kill_and_recover(round % 2 == 1, Duration::from_millis(round * 13));
    }
    println!("test result: ok. 12 editors were killed, and nothing saved or autosaved was lost");
}

/// Counts up the graph's seed for ever. It prints each seed that is safe on disk.
fn victim(folder: &Path, saves: bool) {
    let mut editor = Driver::new(folder, Some(&folder.join(FILE)));
    for seed in 1.. {
        editor.set("seed", &seed.to_string());
        if saves {
            // Nearly all the time now goes on saving.
            (0..20)
                .for_each(|_| editor.0.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::S));
            editor.step();
            println!("{seed}");
        } else if let Some(copy) = autosaved(folder) {
            println!("{}", copy.seed);
        }
    }
}

fn autosaved(folder: &Path) -> Option<Graph> {
    let mut files =
        std::fs::read_dir(folder.join("home/recovery")).ok()?.map(|entry| entry.unwrap().path());
    Graph::open(files.find(|path| path.extension().is_some_and(|it| it == "json"))?).ok()
}

fn kill_and_recover(saves: bool, delay: Duration) {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join(FILE));
    // A large file takes long enough to write for a kill to land in the middle.
    let note = "words ".repeat(500_000);
    let original = format!(
        r#"{{ "matgraph": 1, "nodes": {{ "a": {{ "type": "hash", "note": "{note}" }} }}, "outputs": {{}} }}"#
    );
    std::fs::write(&path, &original).unwrap();

    let mut victim = Command::new(std::env::current_exe().unwrap());
    let victim = victim.arg(if saves { "victim-saves" } else { "victim-edits" }).arg(folder);
    let mut victim = victim.stdout(Stdio::piped()).spawn().unwrap();
    let mut safe = BufReader::new(victim.stdout.take().unwrap())
        .lines()
        .map_while(|line| line.ok()?.parse::<u32>().ok());
    let first = safe.next().expect("the editor gets as far as one safe edit");
    std::thread::sleep(delay);
    victim.kill().unwrap();
    victim.wait().unwrap();
    let safe = safe.last().unwrap_or(first);

    if saves {
        assert!(
            Graph::open(&path).unwrap().seed >= safe,
            "the file is whole, and no older than the last save"
        );
    } else {
        assert!(std::fs::read_to_string(&path).unwrap() == original, "the file is untouched");
    }
    let mut editor = Driver::new(folder, Some(&path));
    assert!(saves || editor.shows("Recover unsaved edits?"));
    if editor.shows("Recover unsaved edits?") {
        editor.click("Recover");
    }
    editor.save();
    let graph = Graph::open(&path).unwrap();
    assert!(graph.seed >= safe, "{} is older than {safe}", graph.seed);
    assert!(graph.main.nodes().next().unwrap().1.note() == Some(&note));
    editor.settle();
    assert!(autosaved(folder).is_none(), "a saved document needs no copy");
}
