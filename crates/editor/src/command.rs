//! The menus' commands, and their keys.

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};

use crate::action::Actions;
use crate::document::Item;
use crate::session::Session;

macro_rules! commands {
    ($($name:ident $label:literal $(($($modifier:ident)* + $key:ident))?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Command {
            $($name,)*
        }

        impl Command {
            const ALL: &[Self] = &[$(Self::$name,)*];

            fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                }
            }

            fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $(Self::$name => None $(.or(Some(KeyboardShortcut::new(
                        Modifiers::NONE $(| Modifiers::$modifier)*,
                        Key::$key,
                    ))))?,)*
                }
            }
        }
    };
}

commands! {
    New "New" (COMMAND + N),
    Open "Open…" (COMMAND + O),
    Import "Import a library…",
    Save "Save" (COMMAND + S),
    SaveAs "Save as…" (COMMAND SHIFT + S),
    Share "Copy a link to the graph",
    Export "Export…" (COMMAND + E),
    ExportAgain "Export again" (+ F5),
    Close "Close" (COMMAND + W),
    NextTab "Next tab" (CTRL + PageDown),
    PreviousTab "Previous tab" (CTRL + PageUp),
    Quit "Quit" (COMMAND + Q),
    Undo "Undo" (COMMAND + Z),
    Redo "Redo" (COMMAND SHIFT + Z),
    Cut "Cut" (COMMAND + X),
    Copy "Copy" (COMMAND + C),
    Paste "Paste" (COMMAND + V),
    Duplicate "Duplicate" (COMMAND + D),
    Delete "Delete" (+ Delete),
    Dissolve "Delete and reconnect" (ALT + Delete),
    SelectAll "Select all" (COMMAND + A),
    AddNode "Add node…" (+ Space),
    Find "Find a node…" (COMMAND + F),
    Rename "Rename" (+ F2),
    Mute "Mute" (+ M),
    AddFrame "Frame with a comment" (+ C),
    Group "Make group" (COMMAND + G),
    Ungroup "Dissolve group" (COMMAND SHIFT + G),
    Enter "Enter group" (+ I),
    Leave "Leave group" (+ U),
    Arrange "Arrange automatically" (+ L),
    AlignRow "Align in a row" (+ H),
    AlignColumn "Align in a column" (+ V),
    Distribute "Space evenly" (+ E),
    Fit "Zoom to fit" (+ Home),
    FitSelection "Zoom to selection" (+ F),
    Play "Play or pause" (SHIFT + Space),
    ResetPanes "Reset panes",
}

/// The other keys that people reach for.
const ALIASES: [(Modifiers, Key, Command); 6] = [
    (Modifiers::SHIFT, Key::A, Command::AddNode),
    (Modifiers::NONE, Key::X, Command::Delete),
    (Modifiers::SHIFT, Key::D, Command::Duplicate),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::ALT, Key::Backspace, Command::Dissolve),
    (Modifiers::NONE, Key::Backspace, Command::Delete),
];

impl Command {
    /// Whether this host has it. A browser pastes only when its own keys ask.
    pub(crate) fn is_offered(self) -> bool {
        match self {
            Self::Share => crate::IN_BROWSER,
            Self::Quit | Self::Paste => !crate::IN_BROWSER,
            _ => true,
        }
    }

    /// Its keys, unless a browser keeps those for itself.
    fn keys(self) -> Option<KeyboardShortcut> {
        use Command::*;
        let is_reserved = matches!(self, New | Close | Quit | NextTab | PreviousTab | ExportAgain);
        self.shortcut().filter(|_| !(crate::IN_BROWSER && is_reserved))
    }

    /// Whether it has anything to act on.
    pub(crate) fn is_enabled(self, session: Option<&Session>) -> bool {
        let Some(session) = session else {
            return matches!(
                self,
                Self::New | Self::Open | Self::Quit | Self::NextTab | Self::PreviousTab
            );
        };
        let selection = session.selection();
        let is_own = |item: &Item| matches!(item, Item::Node(_) | Item::Frame(_));
        match self {
            Self::Undo => session.history().can_undo(),
            Self::Redo => session.history().can_redo(),
            Self::Delete if session.selected_wire().is_some() => true,
            Self::AlignRow | Self::AlignColumn => selection.len() > 1,
            Self::Distribute => selection.len() > 2,
            Self::Cut | Self::Copy | Self::Duplicate | Self::Delete => selection.iter().any(is_own),
            Self::Dissolve | Self::Mute | Self::Group => !session.selected_nodes().is_empty(),
            Self::Rename => matches!(selection, [only] if is_own(only)),
            Self::Ungroup | Self::Enter => session.selected_group().is_some(),
            Self::Leave => session.group().is_some(),
            Self::FitSelection => !selection.is_empty(),
            _ => true,
        }
    }

    /// Whether it works while text is being typed.
    fn is_global(self) -> bool {
        use Command::*;
        matches!(
            self,
            New | Open
                | Save
                | SaveAs
                | Export
                | ExportAgain
                | Close
                | Quit
                | Find
                | NextTab
                | PreviousTab
        )
    }

    pub(crate) fn menu_item(self, ui: &mut Ui, session: Option<&Session>, actions: &mut Actions) {
        let keys = self.keys().map(|keys| ui.ctx().format_shortcut(&keys));
        let button = Button::new(self.label()).shortcut_text(keys.unwrap_or_default());
        let response =
            crate::widgets::named(ui.add_enabled(self.is_enabled(session), button), self.label());
        if response.clicked() {
            actions.command(self);
        }
    }

    fn of_key(modifiers: Modifiers, key: Key) -> Option<Self> {
        let keys = Self::ALL
            .iter()
            .filter_map(|&it| it.keys().map(|keys| (keys.modifiers, keys.logical_key, it)));
        keys.chain(ALIASES)
            .find(|&(held, wanted, _)| wanted == key && modifiers.matches_exact(held))
            .map(|(.., command)| command)
    }

    /// Whether a key's command leads to a field that is typed in next.
    pub(crate) fn opens_a_field(modifiers: Modifiers, key: Key) -> bool {
        use Command::*;
        matches!(
            Self::of_key(modifiers, key),
            Some(AddNode | Find | Rename | AddFrame | Open | Save | SaveAs)
        )
    }

    /// The commands whose keys were pressed. A paste comes with its text, and is left to the canvas.
    pub(crate) fn pressed(context: &egui::Context) -> Vec<Self> {
        let (is_typing, has_focus) =
            (context.text_edit_focused(), context.egui_wants_keyboard_input());
        let mut found = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let command = match *event {
                    Event::Cut => Some(Self::Cut),
                    Event::Copy => Some(Self::Copy),
                    Event::Key { key, pressed: true, modifiers, .. } => {
                        Self::of_key(modifiers, key).filter(|&it| it != Self::Paste)
                    }
                    _ => None,
                };
                let command = command.filter(|command| match command {
                    // A button takes Space, and a ramp or a curve Delete.
                    Self::AddNode | Self::Play | Self::Delete => !has_focus,
                    _ => !is_typing || command.is_global(),
                });
                found.extend(command);
                command.is_none()
            });
        });
        found
    }
}
