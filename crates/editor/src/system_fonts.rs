//! Finds a font on the system for each letter that the built-in ones lack.
//!
//! Nothing is read until such a letter is drawn, since the fonts for Chinese, Japanese and Korean are large.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontFamily, FontId, FullOutput, Shape, Ui};
use rustc_hash::FxHashSet;
use skrifa::MetadataProvider;

use crate::theme;
use crate::worker::Worker;

/// Letters before this are Latin, Greek or Cyrillic.
const FIRST: char = '\u{530}';
/// The private use area, where the icons are.
const ICONS: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';

pub(crate) struct SystemFonts {
    worker: Worker<Vec<char>, FontInsert>,
    seen: FxHashSet<char>,
    /// Those of them that are yet to be looked for.
    new: Vec<char>,
}

impl SystemFonts {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let mut database = None;
        let worker = Worker::on_thread(context, move |mut letters: Vec<char>, job| {
            let database = database.get_or_insert_with(|| {
                let mut database = fontdb::Database::new();
                database.load_system_fonts();
                database
            });
            while let Some(font) = best(database, &mut letters) {
                job.reply(font);
            }
        });
        Self { worker, seen: FxHashSet::default(), new: Vec::new() }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.new.is_empty() || self.worker.is_busy()
    }

    fn notice(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.notice(shape)),
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                let foreign = text
                    .galley
                    .text()
                    .chars()
                    .filter(|letter| *letter >= FIRST && !ICONS.contains(letter));
                self.new.extend(foreign.filter(|&letter| self.seen.insert(letter)));
            }
            _ => {}
        }
    }
}

/// The plainest font with the most of `letters`, which are taken from the list.
fn best(database: &fontdb::Database, letters: &mut Vec<char>) -> Option<FontInsert> {
    let covered = |face: &fontdb::FaceInfo| {
        let of = |bytes: &[u8], index| {
            let font = skrifa::FontRef::from_index(bytes, index)
                .ok()
                .filter(|font| font.outline_glyphs().format().is_some())?;
            let map = font.charmap();
            Some(
                letters
                    .iter()
                    .copied()
                    .filter(|&letter| map.map(letter).is_some())
                    .collect::<Vec<_>>(),
            )
        };
        database.with_face_data(face.id, of).flatten().filter(|found| !found.is_empty())
    };
    let candidates = database.faces().filter_map(|face| Some((covered(face)?, face)));
    let (found, face) = candidates.max_by_key(|(found, face)| {
        let is_sans = !face.post_script_name.contains("Serif") && !face.monospaced;
        (
            found.len(),
            face.style == fontdb::Style::Normal,
            u16::MAX - face.weight.0.abs_diff(400),
            is_sans,
        )
    })?;
    letters.retain(|letter| !found.contains(letter));
    let data = database.with_face_data(face.id, |bytes, index| FontData {
        index,
        ..FontData::from_owned(bytes.to_vec())
    })?;
    let families = [FontFamily::Proportional, FontFamily::Monospace, theme::bold(1.0).family];
    let families =
        families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    Some(FontInsert::new(&face.post_script_name, data, families.into()))
}

impl egui::Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        // Asked first, so that no reply comes between this and the next line.
        let is_idle = !self.worker.is_busy();
        let fonts = self.worker.replies();
        if is_idle && fonts.is_empty() {
            let mut missing = std::mem::take(&mut self.new);
            missing.retain(|&letter| {
                !ui.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter))
            });
            if !missing.is_empty() {
                self.worker.send(missing);
            }
        }
        for font in fonts {
            ui.ctx().add_font(font);
            ui.ctx().request_repaint();
        }
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut FullOutput) {
        output.shapes.iter().for_each(|clipped| self.notice(&clipped.shape));
        if !self.new.is_empty() {
            context.request_repaint();
        }
    }
}
