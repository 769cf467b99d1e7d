//! Reading a graph's files through Godot, which knows `res://`, `user://` and packs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use matgraph::Sources;

/// Godot's file system.
#[derive(Default)]
pub(crate) struct GodotSources {
    /// Every path that was asked for, even in vain.
    pub(crate) asked: RefCell<BTreeSet<String>>,
}

impl Sources for GodotSources {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut path = name.to_string_lossy().replace('\\', "/");
        // `Path` takes the slashes of `res://` for one separator.
        for root in ["res:", "user:"] {
            if let Some(rest) = path.strip_prefix(root) {
                path = format!("{root}//{}", rest.trim_start_matches('/'));
            }
        }
        let path = GString::from(&path).simplify_path();
        self.asked.borrow_mut().insert(path.to_string());
        if !FileAccess::file_exists(&path) {
            return Err(io::Error::new(io::ErrorKind::NotFound, format!("there is no {path}")));
        }
        let mut bytes = Vec::new();
        GFile::open(&path, ModeFlags::READ)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
