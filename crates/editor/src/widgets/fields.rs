//! Fields that text is typed into.

use egui::{FontId, Response, TextEdit, Ui, vec2};

use super::named;

/// A field for a name, which gives the new one once typing ends.
pub(crate) fn name_field(
    ui: &mut Ui,
    label: &str,
    name: &str,
    font: FontId,
) -> (Response, Option<String>) {
    let id = ui.id().with(label);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| name.to_owned());
    let field = TextEdit::singleline(&mut text).id(id).font(font).desired_width(f32::INFINITY);
    let response = named(ui.add(field.margin(vec2(8.0, 3.0))), label);
    if response.gained_focus() {
        focus_all(&response);
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    let has_focus = response.has_focus();
    ui.data_mut(|data| match has_focus {
        true => _ = data.insert_temp(id, text.clone()),
        false => data.remove::<String>(id),
    });
    (response, Some(text).filter(|text| is_done && text != name))
}

/// A field for a comment, which gives each change.
pub(crate) fn note_field(ui: &mut Ui, note: Option<&str>) -> (Response, Option<String>) {
    let mut text = note.unwrap_or_default().to_owned();
    let field =
        TextEdit::multiline(&mut text).hint_text("Note").desired_rows(2).margin(vec2(8.0, 4.0));
    let response = named(ui.add(field.desired_width(f32::INFINITY)), "Note");
    let changed = response.changed().then_some(text);
    (response, changed)
}

/// Puts the cursor in a text field, with all its text selected.
pub(crate) fn focus_all(response: &Response) {
    use egui::text::{CCursor, CCursorRange};
    if !response.has_focus() {
        response.request_focus();
    }
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    state
        .cursor
        .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX / 2))));
    state.store(&response.ctx, response.id);
}
