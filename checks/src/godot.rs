//! A Godot project that takes pictures of materials.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::{Picture, programs};

/// One of Godot's renderers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renderer {
    /// Vulkan, the default on desktops.
    ForwardPlus,
    /// OpenGL, for old devices and the web.
    Compatibility,
}

impl Renderer {
    /// Both.
    pub const ALL: [Self; 2] = [Self::ForwardPlus, Self::Compatibility];

    /// Godot's names for its driver and its method.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::ForwardPlus => ["vulkan", "forward_plus"],
            Self::Compatibility => ["opengl3", "gl_compatibility"],
        }
    }
}

/// A project in a [scratch folder](crate::scratch).
pub struct Project {
    /// What `res://` stands for.
    pub folder: PathBuf,
}

impl Project {
    /// An empty project.
    pub fn new(name: &str) -> Self {
        let project = Self { folder: crate::scratch(name) };
        project.write("project.godot", "config_version=5\n");
        project.write("photographer.gd", include_str!("../godot/photographer.gd"));
        project
    }

    /// Adds a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.join(name), contents).expect("a scratch file can be written");
    }

    /// Imports the project's images and meshes, as the editor does on opening it.
    pub fn import(&self) {
        self.run(Command::new(programs::godot()).args(["--headless", "--import"]));
    }

    /// Takes a picture for each shot, and leaves it in the project as `METHOD/NAME.png`.
    /// `godot/photographer.gd` says what a shot holds.
    pub fn photograph(&self, renderer: Renderer, shots: &[Value]) -> Vec<Picture> {
        let [driver, method] = renderer.names();
        self.write("shots.json", Value::from(shots).to_string());
        let mut command = programs::on_hidden_display(programs::godot());
        command.args(["--rendering-driver", driver, "--rendering-method", method]);
        // A script that fails would otherwise leave Godot running.
        command.args(["--quit-after", &(100 + 10 * shots.len()).to_string()]);
        self.run(command.args(["--audio-driver", "Dummy", "--script", "photographer.gd"]));
        // Godot falls back to another renderer unasked, and then the folder has another name.
        let open = |shot: &Value| {
            let name = shot["name"].as_str().expect("a shot has a name");
            Picture::open(&self.folder.join(method).join(format!("{name}.png")))
        };
        shots.iter().map(open).collect()
    }

    /// What Godot holds of each of these textures, as `godot/inspector.gd` gives it.
    pub fn inspect(&self, files: &[String]) -> Value {
        self.write("inspector.gd", include_str!("../godot/inspector.gd"));
        let mut command = programs::on_hidden_display(programs::godot());
        command.args(["--audio-driver", "Dummy", "--quit-after", "10", "--script", "inspector.gd"]);
        self.run_with(&mut command, files);
        let text = std::fs::read(self.folder.join("textures.json")).expect("the script wrote it");
        serde_json::from_slice(&text).expect("it is JSON")
    }

    fn run(&self, command: &mut Command) {
        self.run_with(command, &[]);
    }

    /// Godot ends with status 0 after most errors, so its messages are searched too.
    fn run_with(&self, command: &mut Command, arguments: &[String]) {
        let log = programs::run(command.arg("--path").arg(&self.folder).arg("--").args(arguments));
        self.write("godot.log", &log);
        let errors: Vec<&str> = log.lines().filter(|line| line.contains("ERROR")).collect();
        assert!(
            errors.is_empty(),
            "see {:?}:\n{}",
            self.folder.join("godot.log"),
            errors.join("\n")
        );
    }
}
