//! The node editor for [`matgraph`] graphs. [`run`] opens it in a window.
//!
//! | modules | job |
//! |---|---|
//! | `document` | the graph with its positions, every edit, and undo; draws nothing |
//! | `session`, `scene` | the selection and the group in view, and the mended graph that is previewed |
//! | `preview` | pictures, drawn on other threads |
//! | `canvas`, `inspector`, `views`, `start`, `dock` | the panes, which only read and queue actions |
//! | `action`, `command`, `apply` | those actions, and the one place that carries them out |
//! | `files`, `lifecycle`, `tabs`, `dialogs`, `picker`, `export` | opening, saving, recovery, reloading and exporting |
//! | `typeahead`, `system_fonts` | plugins that see egui's input and its output |

mod action;
mod apply;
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
mod system_fonts;
mod tabs;
mod theme;
mod typeahead;
mod views;
mod widgets;
mod window;

pub use editor::Editor;
pub use window::{Error, run};
