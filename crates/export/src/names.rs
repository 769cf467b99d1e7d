//! The names of baked files. They are the same on every system, and valid on all.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::{Bake, Error, limits};

/// The name of a graph's file, less `.matgraph.json` or `.json`.
pub fn graph_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let without = |ending: &str| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    };
    without(".matgraph.json").or_else(|| without(".json")).unwrap_or(&name).to_owned()
}

/// `STEM.ext` or `STEM_0000.ext`: always one plain part of a path.
pub(crate) fn file_name(stem: &str, frame: Option<usize>, extension: &str) -> String {
    let frame = frame.map(|frame| format!("_{frame:04}")).unwrap_or_default();
    let is_special = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name = format!("{stem}{frame}.{extension}").replace(is_special, "_");
    if is_device(&name) { format!("_{name}") } else { name }
}

/// Windows takes `CON.anything` for the console, and likewise for its other devices.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let is_port =
        |number: &str| number.parse().is_ok_and(|digit| "0123456789¹²³".contains::<char>(digit));
    ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"].contains(&&*stem)
        || ["COM", "LPT"].iter().any(|port| stem.strip_prefix(port).is_some_and(is_port))
}

/// Succeeds if all files of these bakes can lie in one folder, even where letter case is ignored.
pub fn refuse_collisions<'a>(bakes: impl IntoIterator<Item = &'a Bake>) -> Result<(), Error> {
    let describe = |(graph, output)| format!("map `{output}` of `{graph}`");
    let mut owners = HashMap::new();
    for bake in bakes {
        for (output, file) in bake.files() {
            Error::check_range("the length of a file's name", file.len(), limits::NAME_BYTES)?;
            let owner = (bake.name(), output);
            // Going by way of capitals also joins letters with two small forms, such as σ and ς.
            // macOS takes é and an e with a combining accent for the same letter.
            let folded: String = file.to_uppercase().to_lowercase().nfd().collect();
            if let Some(first) = owners.insert(folded, owner) {
                let (first, second) = (describe(first), describe(owner));
                return Err(Error::Collision { first, second, file });
            }
        }
    }
    Ok(())
}

/// Refuses to write to any of `inputs`, which are a graph's images and fonts, under whatever name.
pub fn protect_inputs(inputs: &[PathBuf], out: &Path) -> Result<(), Error> {
    let is_same = |input: &PathBuf| {
        input.canonicalize().is_ok_and(|input| out.canonicalize().is_ok_and(|out| out == input))
    };
    if inputs.iter().any(is_same) { Err(Error::IsInput(out.to_owned())) } else { Ok(()) }
}
