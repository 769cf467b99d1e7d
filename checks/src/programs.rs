//! Finding and running other people's programs.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

/// The program that the environment variable `setting` names, or else the first of `names` on the
/// `PATH`.
pub fn find(setting: &str, names: &[&str]) -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let on_path = |name: &&str| {
        std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file())
    };
    (std::env::var_os(setting).map(PathBuf::from))
        .or_else(|| names.iter().find_map(on_path))
        .unwrap_or_else(|| panic!("put {} on the PATH, or set {setting}", names.join(" or ")))
}

/// Godot 4.
pub fn godot() -> PathBuf {
    find("GODOT", &["godot4", "godot"])
}

/// Chromium or Chrome.
pub fn chromium() -> PathBuf {
    find("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"])
}

/// Node.js, about to run a script in the `checks` folder.
pub fn node(script: &str) -> Command {
    let mut command = Command::new(find("NODE", &["node"]));
    command.arg(crate::home().join(script));
    command
}

/// `program` on a display of its own, which nobody sees.
pub fn on_hidden_display(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(find("XVFB_RUN", &["xvfb-run"]));
    command.arg("--auto-servernum").arg(program);
    command
}

/// Runs a command, which must succeed, and gives its standard output and then its standard error.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?} ended with {}:\n{text}", output.status);
    text
}
