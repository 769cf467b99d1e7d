//! Keeps keys in order with the fields that they are meant for.
//!
//! A key or a click that opens a field takes a few frames to give it the cursor. On a busy machine what is
//! typed next arrives in those frames, or in the same one, where it would run as shortcuts. So it waits here.

use std::collections::VecDeque;

use egui::{Event, Key, RawInput};

use crate::command::Command;

/// The frames that a field needs after the one in which it was asked for.
const FRAMES: u8 = 2;

#[derive(Default)]
pub(crate) struct Typeahead {
    waiting: VecDeque<Event>,
    frames_left: u8,
    /// Whether Tab is to open the search, as it does over the canvas, rather than move the focus.
    pub(crate) takes_tab: bool,
}

impl egui::Plugin for Typeahead {
    fn debug_name(&self) -> &'static str {
        "typeahead"
    }

    fn input_hook(&mut self, context: &egui::Context, input: &mut RawInput) {
        let (has_focus, is_typing) =
            (context.egui_wants_keyboard_input(), context.text_edit_focused());
        let mut is_holding = self.frames_left > 0;
        self.frames_left = self.frames_left.saturating_sub(1);
        self.waiting.extend(input.events.drain(..));
        let is_key = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) | Event::Ime(_)
            )
        };
        while let Some(mut event) =
            self.waiting.pop_front_if(|event| !(is_holding && is_key(event)))
        {
            if let Event::Key { key: key @ Key::Tab, modifiers, .. } = &mut event
                && self.takes_tab
                && !has_focus
                && modifiers.is_none()
            {
                *key = Key::Space;
            }
            let is_shortcut = matches!(event, Event::Key { key, modifiers, pressed: true, .. } if !is_typing && Command::opens_a_field(modifiers, key));
            let moves_cursor = is_shortcut
                || matches!(
                    event,
                    Event::PointerButton { pressed: false, .. }
                        | Event::Key { key: Key::Enter, pressed: true, .. }
                );
            if is_shortcut {
                // Its own letter.
                self.waiting.pop_front_if(
                    |event| matches!(event, Event::Text(text) if text.chars().count() == 1),
                );
            }
            if moves_cursor {
                (is_holding, self.frames_left) = (true, FRAMES);
            }
            input.events.push(event);
        }
        if self.frames_left > 0 || !self.waiting.is_empty() {
            context.request_repaint();
        }
    }
}
