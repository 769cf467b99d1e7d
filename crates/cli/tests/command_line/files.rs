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
fn files_that_would_collide_are_refused() {
    for outputs in [json!({ "wet": 0, "WET": 1 }), json!({ "a/b": 0, "a_b": 1 })] {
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
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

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
    fn an_interrupt_leaves_only_the_earlier_files() {
        let scratch = Scratch::material("tile");
        scratch.write("out/a_height.png", "earlier");
        let bake = "bake a.json --out out --size 65536 --antialias 4 --backend cpu";
        let mut child = scratch.command(bake).spawn().unwrap();
        while scratch.list("out").len() == 1 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        crate::scratch::interrupt(&child);
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        assert_eq!(scratch.list("out"), ["a_height.png"]);
        assert_eq!(scratch.read("out/a_height.png"), b"earlier");
    }

    #[test]
    fn running_out_of_room_leaves_only_the_earlier_files() {
        let scratch = Scratch::material("tile");
        for format in ["png", "exr", "ktx2", "r16"] {
            let earlier = format!("a_height.{format}");
            scratch.write(&format!("{format}/{earlier}"), "earlier");
            let script = format!(
                "trap '' XFSZ; ulimit -f 64; \"$0\" bake a.json --out {format} --format {format}"
            );
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_matgraph")])
                .current_dir(scratch.path(""));
            let result = shell.output().unwrap();
            assert_eq!(result.status.code(), Some(1));
            assert!(
                String::from_utf8_lossy(&result.stderr).contains("File too large"),
                "{result:?}"
            );
            assert_eq!(scratch.read(&format!("{format}/{earlier}")), b"earlier");
            assert_eq!(scratch.list(format), [earlier]);
        }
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
