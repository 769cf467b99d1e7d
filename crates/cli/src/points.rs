//! Reads points from text, one to a line.

use std::io::Read;

use anyhow::{Context, anyhow, bail, ensure};

const AXES: [&str; 3] = ["x", "y", "z"];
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
    may_be_header: bool,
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
            may_be_header: true,
        }
    }

    /// Replaces `coordinates`, a list for each axis, with the next points, and says whether more
    /// may follow. After an error they hold the points before the bad line.
    pub(crate) fn read(&mut self, coordinates: &mut [Vec<f32>]) -> anyhow::Result<bool> {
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
            read_line(line, &mut self.may_be_header, coordinates)
                .with_context(|| format!("standard input, line {}", self.line))?;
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

fn read_line(
    line: &str,
    may_be_header: &mut bool,
    coordinates: &mut [Vec<f32>],
) -> anyhow::Result<()> {
    let line = line
        .trim_start()
        .trim_end_matches(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'));
    // A comment needs its space, or a spreadsheet's `#N/A` would drop a point in silence.
    if matches!(line.split_whitespace().next(), None | Some("#")) {
        return Ok(());
    }
    if std::mem::take(may_be_header) && fields(line).all(is_label) {
        return check_header(line);
    }
    let (mut point, mut count) = ([0.0; 3], 0);
    for field in fields(line) {
        point[count.min(2)] = number(field, line)?;
        count += 1;
    }
    let axes = &AXES[..coordinates.len()];
    ensure!(
        count == axes.len(),
        "expected {} numbers ({}), but found {count}",
        axes.len(),
        axes.join(" ")
    );
    coordinates.iter_mut().zip(point).for_each(|(all, part)| all.push(part));
    Ok(())
}

/// A line has one kind of separator, so that `0,5 1` is never taken for three numbers.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let separator = [';', ','].into_iter().find(|&separator| line.contains(separator));
    line.split(move |letter: char| separator.map_or(letter.is_whitespace(), |only| letter == only))
        .filter(move |field| separator.is_some() || !field.is_empty())
        .map(|field| field.trim().trim_matches('"'))
}

fn is_label(field: &str) -> bool {
    let first = field.chars().find(|letter| letter.is_alphanumeric());
    field.parse::<f32>().is_err() && !first.is_some_and(char::is_numeric)
}

/// Columns are taken by position, so a header that says otherwise must not pass.
fn check_header(line: &str) -> anyhow::Result<()> {
    for (column, label) in fields(line).enumerate() {
        if AXES
            .iter()
            .position(|axis| label.eq_ignore_ascii_case(axis))
            .is_some_and(|axis| axis != column)
        {
            bail!(
                "`{label}` is column {}, but the columns must be x, y and z in that order",
                column + 1
            );
        }
    }
    Ok(())
}

fn number(field: &str, line: &str) -> anyhow::Result<f32> {
    field.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
        let is_mixed =
            field.contains(',') || line.contains(',') && field.contains(char::is_whitespace);
        let help = match is_mixed {
            true => "; write decimals with a point, not a comma, and use one kind of separator",
            false => "",
        };
        anyhow!("`{field:.40}` in `{line:.80}` is not a finite number{help}")
    })
}
