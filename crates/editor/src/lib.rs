//! The node editor for [`matgraph`] graphs. `run` opens it in a window, and
//! `browser::start` in a page.
//!
//! | modules | job |
//! |---|---|
//! | `document` | the graph with its positions, every edit, and undo; draws nothing |
//! | `session`, `scene` | the selection and the group in view, and the mended graph that is previewed |
//! | `preview`, `worker` | pictures, and the threads or web workers that draw them |
//! | `canvas`, `inspector`, `views`, `start`, `dock` | the panes, which only read and queue actions |
//! | `action`, `command`, `apply` | those actions, and the one place that carries them out |
//! | `files`, `lifecycle`, `tabs`, `dialogs`, `picker`, `export` | opening, saving, recovery, reloading and exporting |
//! | `window`, `browser` | the two hosts |
//! | `typeahead`, `system_fonts` | plugins that see egui's input and its output |

mod action;
mod apply;
#[cfg(target_family = "wasm")]
pub mod browser;
mod canvas;
mod command;
mod dialogs;
mod dock;
mod document;
mod editor;
mod export;
mod files;
mod inspector;
mod lifecycle;
mod menus;
mod notices;
mod picker;
mod preview;
mod scene;
mod session;
mod start;
#[cfg(not(target_family = "wasm"))]
mod system_fonts;
mod tabs;
mod theme;
mod typeahead;
mod views;
mod widgets;
#[cfg(not(target_family = "wasm"))]
mod window;
mod worker;

pub use editor::Editor;
#[cfg(not(target_family = "wasm"))]
pub use window::{Error, run};

/// Whether this is the editor for browsers.
const IN_BROWSER: bool = cfg!(target_family = "wasm");
