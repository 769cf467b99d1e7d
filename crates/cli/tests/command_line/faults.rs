//! Every command that writes, on a full disk, in a read-only folder, and when it is stopped.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use crate::scratch::{Scratch, interrupt};

/// Each command, and a file in `out` that it writes.
const WRITERS: [(&str, &str); 11] = [
    ("bake a.json --out out --size 64", "a_height.png"),
    ("bake a.json --out out --size 64 --format exr", "a_height.exr"),
    ("bake a.json --out out --size 64 --format ktx2", "a_height.ktx2"),
    ("bake a.json --out out --size 64 --format r16", "a_height.r16"),
    ("bake a.json --out out --size 64 --preset godot", "a_normal.png"),
    ("bake a.json --out out --size 64 --preset gltf --frames 2 --fps 1", "a_normal_0000.png"),
    ("shader a.json --target wgsl -o out/a.wgsl", "a.wgsl"),
    ("mesh a.json --subdivisions 8 --texture-size 8 -o out/a.glb", "a.glb"),
    ("render a.json --size 64 --texture-size 8 -o out/a.png", "a.png"),
    ("fmt out/a.json", "a.json"),
    ("new -o out/new.json", "other.json"),
];

/// A material, with a copy of it as `earlier` in `out`.
fn scratch(earlier: &str) -> Scratch {
    let scratch = Scratch::material("tile");
    scratch.write(&format!("out/{earlier}"), scratch.read("a.json"));
    scratch
}

#[track_caller]
fn assert_unharmed(scratch: &Scratch, earlier: &str) {
    assert_eq!(scratch.list("out"), [earlier]);
    assert!(scratch.read(&format!("out/{earlier}")) == scratch.read("a.json"), "{earlier}");
}

#[track_caller]
fn assert_fails(command: &mut Command, cause: &str) {
    let result = command.output().unwrap();
    let messages = String::from_utf8_lossy(&result.stderr);
    assert!(result.status.code() == Some(1) && messages.contains(cause), "{command:?}: {result:?}");
}

fn set_mode(scratch: &Scratch, name: &str, mode: u32) {
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn running_out_of_room_leaves_only_the_earlier_file() {
    for (arguments, earlier) in WRITERS {
        let (scratch, mut shell) = (scratch(earlier), Command::new("sh"));
        let script = format!("ulimit -f 1; exec \"$0\" {arguments}");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_matgraph")]).current_dir(scratch.path(""));
        // The driver's own cache would meet the limit first.
        assert_fails(shell.env("MESA_SHADER_CACHE_DISABLE", "true"), "File too large");
        assert_unharmed(&scratch, earlier);
    }
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    const NOBODY: u32 = 65_534;
    // Root may write anywhere, and another user may not be able to reach the built program.
    let home = Scratch::new();
    let program = home.path("matgraph");
    Command::new("cp").arg(env!("CARGO_BIN_EXE_matgraph")).arg(&program).status().unwrap();
    set_mode(&home, "", 0o755);
    for (arguments, earlier) in WRITERS {
        let (scratch, mut command) = (scratch(earlier), Command::new(&program));
        set_mode(&scratch, "", 0o755);
        set_mode(&scratch, "out", 0o555);
        if program.metadata().unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        command.args(arguments.split(' ')).current_dir(scratch.path(""));
        assert_fails(&mut command, "cannot write out/");
        assert_unharmed(&scratch, earlier);
        set_mode(&scratch, "out", 0o755);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    for (arguments, earlier) in WRITERS.into_iter().filter(|(it, _)| !it.starts_with("new")) {
        let scratch = scratch(earlier);
        set_mode(&scratch, &format!("out/{earlier}"), 0o444);
        assert_fails(&mut scratch.command(arguments), "read-only");
        assert_unharmed(&scratch, earlier);
    }
}

/// The other commands write their file in one step at the end, which a full disk tests above.
#[test]
fn a_bake_that_is_stopped_leaves_the_earlier_file() {
    let bakes = WRITERS.into_iter().filter(|(arguments, _)| arguments.starts_with("bake"));
    for ((arguments, earlier), is_killed) in bakes.flat_map(|bake| [(bake, false), (bake, true)]) {
        let scratch = scratch(earlier);
        let long = arguments.replace("64", "16384 --antialias 4 --backend cpu");
        let mut child = scratch.command(&long).spawn().unwrap();
        while scratch.list("out").len() == 1 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        if is_killed {
            child.kill().unwrap();
            child.wait().unwrap();
            let hidden =
                scratch.list("out").into_iter().filter(|name| name.starts_with(".matgraph-"));
            hidden.for_each(|name| fs::remove_file(scratch.path("out").join(name)).unwrap());
        } else {
            interrupt(&child);
            assert_eq!(child.wait().unwrap().signal(), Some(2));
        }
        assert_unharmed(&scratch, earlier);
    }
}
