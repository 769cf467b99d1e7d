//! What a new user meets first: `new`, the help and completions.

use matgraph_examples::ALL;

use crate::scratch::Scratch;

/// The commands that `--help` lists.
fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.run("--help");
    let rows = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next()).filter(|&name| name != "help");
    let names: Vec<_> = names.map(str::to_owned).collect();
    assert!(names.len() > 10, "{help}");
    names
}

#[test]
fn a_new_graph_is_the_example_and_bakes() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("new"), "bricks.matgraph.json\n");
    assert!(
        scratch.run("bake bricks.matgraph.json --out . --size 1").contains("bricks_albedo.png")
    );
    let list = scratch.run("new --list");
    for (example, line) in ALL.iter().zip(list.lines()) {
        assert!(line.starts_with(example.name) && line.ends_with('.'), "{line}");
        scratch.run(&format!("new {0} -o art/{0}.json", example.name));
        assert_eq!(scratch.read(&format!("art/{}.json", example.name)), example.text.as_bytes());
    }
    assert_eq!(scratch.list("art").len(), ALL.len());
    scratch.expect("new lave", 2, "lava");
}

#[test]
fn a_new_graph_replaces_nothing() {
    let scratch = Scratch::new();
    scratch.write("lava.matgraph.json", "mine");
    scratch.expect("new lava", 1, "exists");
    assert_eq!(scratch.list(""), ["lava.matgraph.json"]);
    assert_eq!(scratch.read("lava.matgraph.json"), b"mine");
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual() {
    let (scratch, manual) = (Scratch::new(), include_str!("../../../../docs/command-line.md"));
    for command in commands(&scratch) {
        let help = scratch.run(&format!("{command} --help"));
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("matgraph {command}")), "{help}");
        assert!(manual.contains(&format!("`{command}")), "{command}");
    }
}

#[test]
fn completions_know_every_command() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = scratch.run(&format!("completions {shell}"));
        for word in commands(&scratch).iter().map(String::as_str).chain(["subdivisions"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}
