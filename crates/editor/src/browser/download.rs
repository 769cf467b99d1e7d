//! Handing files to the user.

use std::io::{Cursor, Write};
use std::path::Path;

use matgraph_export::Disk;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use zip::write::SimpleFileOptions;

use crate::notices::Notices;
use crate::session::Session;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Download {
    name: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Download {
    /// Takes all the files out of `folder`. Several become an archive with this `stem`.
    pub(crate) fn take(folder: &Path, stem: &str) -> zip::result::ZipResult<Option<Self>> {
        let take = |path: std::path::PathBuf| {
            let bytes = Disk.get(&path)?;
            Disk.set(&path, None);
            Some((path.file_name()?.to_string_lossy().into_owned(), bytes))
        };
        let mut files: Vec<_> = Disk.list(folder).into_iter().filter_map(take).collect();
        if files.len() <= 1 {
            return Ok(files.pop().map(|(name, bytes)| Self { name, bytes: bytes.to_vec() }));
        }
        // Images are compressed already, so they are only stored.
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            archive.start_file(name, SimpleFileOptions::default())?;
            archive.write_all(&bytes)?;
        }
        Ok(Some(Self { name: format!("{stem}.zip"), bytes: archive.finish()?.into_inner() }))
    }

    /// Gives what to tell the user.
    pub(crate) fn start(&self) -> String {
        download(&self.name, &self.bytes);
        format!("Downloaded {}", self.name)
    }
}

/// Downloads the document that has just been saved at `path`.
pub(crate) fn download_graph(session: &Session, path: &Path, notices: &mut Notices) {
    let text = super::packed_text(session).unwrap_or_else(|problems| {
        notices.warn(format!(
            "The download lacks the graph's images and libraries: {}",
            problems.0[0]
        ));
        session.document().to_json()
    });
    download(&path.file_name().unwrap_or_default().to_string_lossy(), text.as_bytes());
}
