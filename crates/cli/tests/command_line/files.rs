//! Where files go, and what is left after a failure.

use serde_json::json;

use crate::scratch::{Scratch, graph};

#[test]
fn names_cannot_leave_the_folder() {
    let scratch = Scratch::new();
    let outputs = json!({ "../x": 0, "a/b": 0, "c:\\d": 0, "CON": 0, "größe": 0 });
    scratch.write("CON.x.matgraph.json", graph(json!({ "ao": 1 })).to_string());
    scratch.write("a.matgraph.json", graph(outputs).to_string());
    scratch.run("bake a.matgraph.json CON.x.matgraph.json --size 1 --out out/maps");
    let names =
        ["_CON.x_ao.png", "a_.._x.png", "a_CON.png", "a_a_b.png", "a_c__d.png", "a_größe.png"];
    assert_eq!(scratch.list("out/maps"), names);
    assert_eq!(scratch.list("out"), ["maps"]);
}

#[test]
fn names_that_windows_refuses_are_changed() {
    let scratch = Scratch::with(json!({ "a<b>|?*\"\n. ": 0 }), json!({}));
    scratch.run("bake a.json --size 1 --out odd");
    assert_eq!(scratch.list("odd"), ["a_a_b______. .png"]);
    // A material's file has no output's name after the graph's.
    for name in ["nul", "Com1", "LPT²", "CONIN$", "com10"] {
        scratch.write(&format!("{name}.json"), graph(json!({ "ao": 1 })).to_string());
        let listed = scratch.run(&format!("bake {name}.json --size 1 --out out --preset godot"));
        let start = if name == "com10" { "" } else { "_" };
        assert!(
            listed.contains("tres") && scratch.list("out").contains(&format!("{start}{name}.tres"))
        );
    }
}

#[test]
fn an_export_cannot_replace_its_own_graph() {
    let scratch = Scratch::material("tile");
    let text = scratch.read("a.json");
    scratch.write("stone", &text);
    for command in ["shader stone --target wgsl", "mesh stone", "render a.json stone"] {
        scratch.expect(&format!("{command} -o ./stone"), 1, "would replace the graph");
    }
    scratch.expect("render stone -o a.json", 2, "only .png");
    assert_eq!([scratch.read("stone"), scratch.read("a.json")], [text.clone(), text]);
}

#[test]
fn a_file_from_powershell_in_any_script_bakes_and_formats_as_a_clean_one() {
    let scratch = Scratch::material("tile");
    let text = String::from_utf8(scratch.read("a.json")).unwrap().replace('\n', "\r\n");
    let wide =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    scratch.write("材料/камень.json", wide);
    scratch.run("bake a.json 材料/камень.json --size 8 --out 画");
    assert_eq!(scratch.read("画/камень_albedo.png"), scratch.read("画/a_albedo.png"));
    scratch.run("fmt a.json 材料/камень.json");
    assert_eq!(scratch.read("材料/камень.json"), scratch.read("a.json"));
}

#[test]
fn formatting_leaves_a_file_that_it_would_harm() {
    let scratch = Scratch::new();
    let plain = graph(json!({})).to_string();
    let mut full = graph(json!({}));
    full["note"] = "x".repeat(matgraph::limits::FILE_BYTES - plain.len() - 20).into();
    for (text, cause) in [
        (format!("// mine\n{plain}"), "comments"),
        (plain.replacen('{', r#"{"author":"me","#, 1), "unknown key"),
        (plain.replacen('{', r#"{"domain":"tile","#, 1), "duplicate key"),
        (full.to_string(), "could not be read again"),
    ] {
        scratch.write("a.json", &text);
        scratch.expect("fmt a.json", 1, cause);
        assert!(scratch.read("a.json") == text.as_bytes(), "{cause}");
    }
}

#[test]
fn files_that_would_collide_are_refused() {
    for outputs in [
        json!({ "wet": 0, "WET": 1 }),
        json!({ "a/b": 0, "a_b": 1 }),
        json!({ "É": 0, "e\u{301}": 1 }),
    ] {
        let scratch = Scratch::with(outputs, json!({}));
        scratch.expect("bake a.json --out out", 1, "would both be written");
        assert_eq!(scratch.list(""), ["a.json"]);
    }
    let scratch = Scratch::material("tile");
    scratch.write("other/A.matgraph.json", scratch.read("a.json"));
    scratch.expect("bake a.json other/A.matgraph.json --out out", 1, "would both be written");
    assert_eq!(scratch.list(""), ["a.json", "other"]);
}

#[test]
fn a_failure_leaves_no_temporary_file() {
    let scratch = Scratch::material("tile");
    scratch.write("out/a_albedo.png/in_the_way", "");
    scratch.expect("bake a.json --size 8 --out out", 1, "a_albedo.png");
    assert_eq!(scratch.list("out"), ["a_albedo.png"]);
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(scratch: &Scratch, name: &str) -> u32 {
        scratch.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn baked_files_have_ordinary_permissions() {
        let scratch = Scratch::material("tile");
        scratch.run("bake a.json --size 1 --out .");
        assert_eq!(mode(&scratch, "a_height.png"), mode(&scratch, "a.json"));
    }

    #[test]
    fn a_bake_writes_through_links_and_keeps_permissions() {
        let scratch = Scratch::material("tile");
        scratch.run("bake a.json --size 4 --out plain");
        scratch.write("game/old.png", "old");
        scratch.write("out/a_normal.png", "old");
        for file in ["game/old.png", "out/a_normal.png"] {
            fs::set_permissions(scratch.path(file), fs::Permissions::from_mode(0o640)).unwrap();
        }
        symlink("../game/old.png", scratch.path("out/a_albedo.png")).unwrap();
        symlink("../game/link.png", scratch.path("out/a_height.png")).unwrap();
        symlink("new.png", scratch.path("game/link.png")).unwrap();
        scratch.run("bake a.json --size 4 --out out");
        assert_eq!(scratch.read("game/old.png"), scratch.read("plain/a_albedo.png"));
        assert_eq!(scratch.read("game/new.png"), scratch.read("plain/a_height.png"));
        assert!(scratch.path("out/a_albedo.png").is_symlink());
        assert_eq!(["game/old.png", "out/a_normal.png"].map(|it| mode(&scratch, it)), [0o640; 2]);

        let graph = scratch.read("a.json");
        symlink("a.json", scratch.path("a_albedo.png")).unwrap();
        scratch.expect("bake a.json --size 4 --out .", 1, "would replace the graph");
        assert_eq!(scratch.read("a.json"), graph);
        fs::remove_file(scratch.path("a_albedo.png")).unwrap();
        symlink("a_albedo.png", scratch.path("a_albedo.png")).unwrap();
        scratch.expect("bake a.json --size 4 --out .", 1, "symbolic links");
    }

    #[test]
    fn a_later_run_clears_a_dead_runs_hidden_files_but_not_a_live_ones() {
        let scratch = Scratch::material("tile");
        scratch.write("out/.matgraph-my-own-notes.tmp", "");
        let hidden = || {
            let mut names = scratch.list("out");
            names.retain(|name| name.starts_with('.'));
            names
        };
        let slow = "bake a.json --size 16384 --antialias 8 --threads 1 --backend cpu --out out";
        let mut other = scratch.command(slow).spawn().unwrap();
        // It starts to write only once it holds all four of its files.
        let is_written =
            |name: &String| scratch.path("out").join(name).metadata().unwrap().len() > 0;
        while !hidden().iter().any(is_written) {
            assert_eq!(other.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let before = hidden();
        let beside = scratch.feed("bake a.json --size 1 --out out", "");
        other.kill().unwrap();
        other.wait().unwrap();
        assert_eq!((beside.status, before.len(), hidden()), (Some(0), 5, before));

        scratch.run("bake a.json --size 1 --out out");
        assert_eq!(hidden(), [".matgraph-my-own-notes.tmp"]);
    }

    #[test]
    fn formatting_keeps_links_and_permissions() {
        let scratch = Scratch::material("tile");
        fs::set_permissions(scratch.path("a.json"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("a.json", scratch.path("link.json")).unwrap();
        scratch.run("fmt link.json");
        scratch.run("fmt --check a.json");
        assert!(scratch.path("link.json").is_symlink());
        assert_eq!(mode(&scratch, "a.json"), 0o640);
    }
}
