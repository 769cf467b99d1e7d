//! A folder to run the program in.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::image::Image;

pub(crate) struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) output: String,
    pub(crate) messages: String,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with the graph `a.json`: the nodes of [`graph`], these outputs and these settings.
    pub(crate) fn with(outputs: Value, settings: Value) -> Self {
        let (scratch, mut graph) = (Self::new(), graph(outputs));
        graph.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        scratch.write("a.json", format!("{graph:#}"));
        scratch
    }

    /// A folder with a full material as `a.json`.
    pub(crate) fn material(domain: &str) -> Self {
        let outputs = json!({ "albedo": "@tint", "height": "@hills", "normal": "@bumps", "displacement": "@lift" });
        Self::with(outputs, json!({ "domain": domain }))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn image(&self, name: &str) -> Image {
        Image::open(&self.path(name))
    }

    /// The sorted names in a folder, hidden ones too; none if it does not exist.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_matgraph"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        let result = self.command(arguments).stdin(file).output().unwrap();
        let [output, messages] =
            [result.stdout, result.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: result.status.code(), output, messages }
    }

    /// Runs a command that must succeed, and gives its standard output.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        let outcome = self.feed(arguments, "");
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.messages);
        outcome.output
    }

    /// Runs a command that must end with this status, and say this.
    #[track_caller]
    pub(crate) fn expect(&self, arguments: &str, status: i32, message: &str) {
        let outcome = self.feed(arguments, "");
        assert!(
            outcome.status == Some(status) && outcome.messages.contains(message),
            "{arguments}: {outcome:?}"
        );
    }
}

/// A plane with nodes whose values are easy to predict, and a noisy material.
pub(crate) fn graph(outputs: Value) -> Value {
    json!({
        "matgraph": 1,
        "domain": "plane",
        "parameters": { "gain": { "default": 1 }, "color": { "default": "#336699" } },
        "nodes": {
            "at": { "type": "position" },
            "clock": { "type": "time" },
            "square": { "type": "math", "op": "multiply", "a": "@at.x", "b": "@at.x" },
            "slope": { "type": "smooth", "value": "@at.x", "curve": "linear" },
            "grain": { "type": "value_noise" },
            "hills": { "type": "fractal", "source": "@grain", "octaves": 6 },
            "scaled": { "type": "math", "op": "multiply", "a": "@hills", "b": "$gain" },
            "tint": { "type": "ramp", "value": "@hills", "stops": [[0, "#801000"], [1, "#ff6030"]] },
            "bumps": { "type": "normal", "height": "@hills" },
            "lift": { "type": "displace", "height": "@hills", "amount": 0.1 }
        },
        "outputs": outputs
    })
}

/// Does what Ctrl-C does.
#[cfg(unix)]
pub(crate) fn interrupt(child: &std::process::Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
}
