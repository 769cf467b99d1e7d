//! Reads points from text, one to a line.

mod cells;
mod header;
mod table;

use std::io::Read;

use anyhow::{Context, ensure};
use table::Table;

/// The most bytes read at once, and the longest line.
const BATCH_BYTES: usize = 1 << 20;

/// Takes whatever has arrived: large batches from a file, and single lines from a program that
/// waits for each answer.
pub(crate) struct Reader<R> {
    input: R,
    bytes: Vec<u8>,
    decoder: encoding_rs::Decoder,
    /// The start of a line whose end has not arrived.
    text: String,
    /// The lines so far.
    line: usize,
    /// Whether the last line ended in a carriage return, so that a line feed now ends none.
    after_return: bool,
    table: Table,
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(input: R) -> Self {
        let (bytes, decoder) = (vec![0; BATCH_BYTES], encoding_rs::UTF_8.new_decoder());
        Self {
            input,
            bytes,
            decoder,
            text: String::new(),
            line: 0,
            after_return: false,
            table: Table::default(),
        }
    }

    /// Replaces `coordinates`, a list for each axis, with the next points, and says whether more
    /// may follow. After an error they hold the points before the bad line.
    pub(crate) fn read(&mut self, coordinates: &mut [Vec<f64>]) -> anyhow::Result<bool> {
        coordinates.iter_mut().for_each(Vec::clear);
        let length = self.input.read(&mut self.bytes).context("cannot read standard input")?;
        let is_last = length == 0;
        self.text.reserve(self.decoder.max_utf8_buffer_length(length).unwrap_or_default());
        _ = self.decoder.decode_to_string(&self.bytes[..length], &mut self.text, is_last);
        if is_last {
            self.text.push('\n');
        }
        let end = self.text.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        for line in self.text[..end].split_inclusive(['\n', '\r']) {
            if std::mem::replace(&mut self.after_return, line.ends_with('\r')) && line == "\n" {
                continue;
            }
            self.line += 1;
            self.table.read(self.line, line.trim_end_matches(['\n', '\r']), coordinates)?;
        }
        if is_last {
            self.table.finish()?;
        }
        self.text.drain(..end);
        ensure!(
            self.text.len() <= BATCH_BYTES,
            "standard input, line {}: it is too long to be a point",
            self.line + 1
        );
        Ok(!is_last)
    }
}
