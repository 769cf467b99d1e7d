//! What the JavaScript in `site` calls. `site/matgraph.d.ts` has the same functions.

use matgraph_editor::browser;
use wasm_bindgen::prelude::*;

/// See [`browser::start`].
#[wasm_bindgen]
pub async fn start(
    canvas: web_sys::HtmlCanvasElement,
    stored: js_sys::Array,
) -> Result<(), JsValue> {
    browser::start(canvas, stored).await
}

/// See [`browser::serve`].
#[wasm_bindgen]
pub fn serve(number: u32, kind: Option<String>, parcel: &[u8]) -> Result<(), String> {
    browser::serve(number, kind.as_deref(), parcel)
}

/// See [`browser::widgets`].
#[wasm_bindgen]
pub fn widgets() -> String {
    browser::widgets()
}
