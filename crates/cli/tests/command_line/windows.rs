//! A Windows build of the program, under Wine, writes what this build does.

use std::process::{Command, Output};

use crate::scratch::Scratch;

fn on_windows(scratch: &Scratch, arguments: &str) -> Output {
    let program = std::env::var_os("MATGRAPH_EXE").expect("MATGRAPH_EXE names the Windows build");
    let mut command = Command::new("wine");
    command.arg(program).args(arguments.split(' ')).current_dir(scratch.path(""));
    command.env("LC_ALL", "C.UTF-8").output().unwrap()
}

fn run_on_windows(scratch: &Scratch, arguments: &str) {
    let output = on_windows(scratch, arguments);
    assert!(output.status.success(), "{arguments}: {output:?}");
}

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    let bricks = matgraph_examples::ALL.iter().find(|example| example.name == "bricks").unwrap();
    scratch.write("材料/größe.matgraph.json", bricks.text.replace('\n', "\r\n"));
    scratch
}

#[test]
#[ignore = "scripts/check-windows builds the program and runs this"]
fn bakes_are_the_same() {
    for flags in ["--preset gltf", "--preset godot", "--format exr", "--format r16 --output height"]
    {
        let scratch = scratch();
        // The default takes up to a million samples, too many for an unoptimised build.
        let flags = format!("--size 24 --antialias 2 --backend cpu {flags}");
        scratch.run(&format!("bake 材料/größe.matgraph.json --out here {flags}"));
        scratch.write("out/画/.matgraph-a1b2c3.tmp", "left by a dead run");
        // The second run replaces the files of the first.
        for seed in ["--seed 9 ", ""] {
            let bake = format!(r"bake 材料\größe.matgraph.json --out out\画 {seed}{flags}");
            run_on_windows(&scratch, &bake);
        }
        assert_eq!(scratch.list("out/画"), scratch.list("here"));
        for name in scratch.list("here") {
            let [theirs, ours] = ["out/画", "here"].map(|at| scratch.read(&format!("{at}/{name}")));
            assert!(theirs == ours, "{name} differs with {flags}");
        }
    }
}

#[test]
#[ignore = "scripts/check-windows builds the program and runs this"]
fn shaders_are_the_same_and_errors_are_clear() {
    let scratch = scratch();
    for target in matgraph_codegen::Target::ALL.map(|target| target.keyword()) {
        let shader = format!("shader 材料/größe.matgraph.json --target {target}");
        run_on_windows(&scratch, &format!("{shader} -o out/shader"));
        assert!(scratch.read("out/shader") == scratch.run(&shader).as_bytes(), "{target}");
    }
    for (arguments, cause) in [
        ("shader missing.json --target hlsl", "cannot read the file"),
        (
            r"shader 材料/größe.matgraph.json --target hlsl -o 材料\größe.matgraph.json",
            "the graph itself",
        ),
    ] {
        let output = on_windows(&scratch, arguments);
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && messages.contains(cause), "{output:?}");
    }
}
