//! A GPU that its driver reports as lost, by way of `lost_gpu.c`. `Device::destroy` takes another
//! path through wgpu.

use std::process::{Command, Output};

use serde_json::json;

use crate::scratch::Scratch;

/// The calls in which a driver can first report the loss.
const CALLS: [&str; 3] = ["vkWaitSemaphores", "vkQueueSubmit", "vkGetSemaphoreCounterValue"];

/// A material as `a.json`, and the mock in `driver`.
fn scratch() -> Scratch {
    let scratch = Scratch::material("tile");
    scratch.write("driver/mock.c", include_str!("lost_gpu.c"));
    let loader = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap().stdout;
    let loader = format!("-DLOADER={:?}", String::from_utf8(loader).unwrap().trim());
    let mut build = Command::new("cc");
    build.args(["-shared", "-fPIC", "mock.c", "-o", "libvulkan.so.1", "-ldl", &loader]);
    assert!(build.current_dir(scratch.path("driver")).status().unwrap().success());
    scratch
}

/// Runs a command on the mock, which must come to lose its device. Gives its status and messages.
fn losing(scratch: &Scratch, mut command: Command, call: &str) -> (Option<i32>, String) {
    command.env("LD_LIBRARY_PATH", scratch.path("driver")).env("LOSE_IN", call);
    let Output { status, stderr, .. } = command.output().unwrap();
    let messages = String::from_utf8(stderr).unwrap();
    let is_lost = messages.contains("mock: the device is lost");
    assert!(is_lost && !messages.contains("panicked"), "{command:?}: {status}: {messages}");
    (status.code(), messages)
}

#[test]
fn work_that_needs_the_gpu_fails_clearly_and_leaves_nothing() {
    let scratch = scratch();
    scratch.write("lose", "");
    for arguments in [
        "bake a.json --size 16 --backend gpu --out out",
        "mesh a.json --texture-size 16 --backend gpu -o out/a.glb",
        "render a.json --size 16 --texture-size 16 -o out/a.png",
    ] {
        for call in CALLS {
            let (status, messages) = losing(&scratch, scratch.command(arguments), call);
            assert!(
                status == Some(1) && messages.contains("the GPU failed"),
                "{arguments}, {call}: {status:?}, {messages}"
            );
            assert_eq!(scratch.list("out"), [""; 0]);
        }
    }
}

#[test]
fn auto_goes_on_with_the_cpu() {
    let scratch = scratch();
    scratch.write("lose", "");
    // Work enough that `auto` prefers a GPU to one thread of any CPU.
    let nodes = json!({
        "a": { "type": "simplex_noise" },
        "b": { "type": "fractal", "source": "@a", "octaves": 12 },
        "c": { "type": "fractal", "source": "@b", "octaves": 12, "lacunarity": 1.1 },
    });
    let graph =
        json!({ "matgraph": 1, "domain": "volume", "nodes": nodes, "outputs": { "ao": "@c" } });
    scratch.write("slow.json", graph.to_string());
    let bake = "bake slow.json --size 2560 --antialias off --out";
    let command = scratch.command(&format!("{bake} auto --threads 1"));
    let (status, messages) = losing(&scratch, command, CALLS[0]);
    assert_eq!(status, Some(0), "{messages}");
    scratch.run(&format!("{bake} cpu --backend cpu"));
    assert_eq!(scratch.list("auto"), ["slow_ao.png"]);
    assert!(scratch.read("auto/slow_ao.png") == scratch.read("cpu/slow_ao.png"));
}

/// Opens the editor in a window of its own X server, and then runs a shell script.
#[cfg(feature = "editor")]
fn in_the_editor(scratch: &Scratch, script: &str) -> Command {
    const OPEN: &str = r#"
timeout 120 "$0" edit a.json &
until xdotool search --onlyvisible --name '^a.*matgraph' windowfocus --sync; do
  kill -0 $! || exit 9
  sleep 0.1
done
xdotool mousemove 400 300
"#;
    let mut command = Command::new("xvfb-run");
    // Otherwise the server starts again when the first xdotool leaves, and refuses the editor.
    command.args(["--auto-servernum", "--server-args=-screen 0 1280x1024x24 -noreset"]);
    command.args(["sh", "-c", &format!("{OPEN}{script}"), env!("CARGO_BIN_EXE_matgraph")]);
    command.current_dir(scratch.path("")).env("XDG_DATA_HOME", scratch.path("home"));
    command.env_remove("WAYLAND_DISPLAY");
    command
}

/// Deletes every node, undoes that and does it again, each time waiting for the window's title to
/// show it. The GPU is then lost at once, while the next copy is not yet due.
#[cfg(feature = "editor")]
const EDIT: &str = r#"
saved=$(xdotool getwindowfocus getwindowname)
is_saved() { kill -0 $! || exit 9; [ "$(xdotool getwindowfocus getwindowname)" = "$saved" ]; }
while is_saved; do xdotool key ctrl+a sleep 0.1 key Delete sleep 0.1; done
until is_saved; do xdotool key ctrl+z sleep 0.05; done
while is_saved; do xdotool key ctrl+y sleep 0.05; done
touch lose
while kill -0 $! 2>/dev/null; do xdotool mousemove_relative 1 0 sleep 0.02; done
wait $!
"#;

#[cfg(feature = "editor")]
#[test]
#[ignore = "scripts/check-engines installs Xvfb and xdotool, and runs this"]
fn the_editor_keeps_the_work() {
    let scratch = scratch();
    let (status, messages) = losing(&scratch, in_the_editor(&scratch, EDIT), "vkQueueSubmit");
    assert!(
        status == Some(1) && messages.contains("unsaved edits are kept"),
        "{status:?}: {messages}"
    );
    let copies = scratch.list("home/matgraph/recovery");
    let copy = copies.iter().find(|name| name.ends_with(".json")).expect("a copy");
    let copy = scratch.read(&format!("home/matgraph/recovery/{copy}"));
    let copy: serde_json::Value = serde_json::from_slice(&copy).unwrap();
    assert_eq!(copy["nodes"], json!({}));
}

/// Each new size starts a picture, so the next one comes while the 3D view's thread is drawing.
#[cfg(feature = "editor")]
const RESIZE: &str = r#"
for step in $(seq 60); do
  xdotool getwindowfocus windowsize $((800 + step * 3)) $((600 + step % 7 * 10)) sleep 0.1 || exit 9
done
touch lose
while kill -0 $! 2>/dev/null; do xdotool mousemove_relative 1 0 sleep 0.02; done
wait $!
"#;

#[cfg(feature = "editor")]
#[test]
#[ignore = "scripts/check-engines installs Xvfb and xdotool, and runs this"]
fn the_editor_is_resized_while_it_draws() {
    let scratch = scratch();
    let (status, messages) = losing(&scratch, in_the_editor(&scratch, RESIZE), "vkQueueSubmit");
    assert!(status == Some(1) && messages.contains("the GPU was lost"), "{status:?}: {messages}");
}
