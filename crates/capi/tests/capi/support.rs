//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A path from the top of the repository.
pub(crate) fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

/// What a command prints when run from the top of the repository. It must succeed.
pub(crate) fn run(command: &mut Command) -> Vec<u8> {
    let output = command.current_dir(path("")).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [said, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{errors}\n{said:.2000}", output.status);
    output.stdout
}
