//! A graph inside a link: its text, compressed by zlib and then in URL-safe base 64, after `#graph=`.
//! What follows the `#` never reaches a server.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use wasm_bindgen::prelude::*;

use crate::Editor;
use crate::dialogs::Question;
use crate::document::Document;
use crate::session::Session;

/// The most characters of code. Firefox takes a link of up to 1,048,576.
const LONGEST: usize = 1_000_000;
/// The most bytes of text in a link.
const LARGEST: usize = 8 << 20;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// The page's own address, with this code.
    #[wasm_bindgen(js_name = linkWith)]
    fn link_with(code: &str) -> String;
}

pub(crate) fn link_to(session: &Session) -> Result<String, String> {
    let text = super::packed_text(session).map_err(|problems| problems.0[0].message.clone())?;
    let code =
        (text.len() <= LARGEST).then(|| BASE64.encode(compress_to_vec_zlib(text.as_bytes(), 9)));
    let code = code.filter(|code| code.len() <= LONGEST);
    Ok(link_with(
        &code.ok_or(
            "the graph and its images are too large for a link; save it and send the file",
        )?,
    ))
}

/// Opens the graph in a tab of its own, as unsaved work.
pub(super) fn open(editor: &mut Editor, code: &str) {
    match read(code) {
        Ok(document) => editor.begin(document, "shared", None).file.set_saved(None),
        Err(cause) => {
            editor.question = Some(Question::Failure("The link cannot be opened".to_owned(), cause))
        }
    }
}

fn read(code: &str) -> Result<Document, String> {
    const DAMAGED: &str = "It is damaged or cut short. Ask for it again, or for the file.";
    if code.len() > LONGEST {
        return Err(format!("It is over the limit of {LONGEST} characters."));
    }
    // A link at the end of a sentence is often copied with the full stop.
    let code = code.trim_end_matches(['.', ',', ')', '=']);
    let compressed = BASE64.decode(code).map_err(|_| DAMAGED)?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&compressed, LARGEST).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => {
                    format!("Its graph is over the limit of {} MiB.", LARGEST >> 20)
                }
                _ => DAMAGED.to_owned(),
            }
        })?;
    let document = matgraph::file::decode(&bytes).and_then(|text| Document::parse(&text));
    document.map_err(|problems| problems.to_string())
}
