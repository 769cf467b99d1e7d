//! Lists the standard library's files, so that adding an entry is adding a file.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=std");
    let mut entries = Vec::new();
    if std::env::var_os("CARGO_FEATURE_STANDARD_LIBRARY").is_some() {
        for shelf in std::fs::read_dir("std")? {
            for file in std::fs::read_dir(shelf?.path()).into_iter().flatten() {
                let path = file?.path();
                let name = last_part(&path).strip_suffix(".matgraph.json").map(str::to_owned);
                entries.extend(name.zip(path.parent().map(last_part)));
            }
        }
    }
    entries.sort();
    let mut table = format!("static ENTRIES: [Entry; {}] = [\n", entries.len());
    for (name, shelf) in entries {
        _ = writeln!(table, "    entry!({shelf:?}, {name:?}),");
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("standard.rs"), table + "];\n")
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
