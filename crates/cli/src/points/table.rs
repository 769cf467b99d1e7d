//! Lines as a table: any titles, perhaps a header, and then a point in each row.

use std::borrow::Cow;

use anyhow::{Context, anyhow, bail, ensure};

use super::cells::{Numbers, Separator, ends_in_quotes, is_word};
use super::header::{AXES, Columns};

/// The most bytes in a row that runs over several lines. A spreadsheet's cell holds 32,767 letters.
const LONGEST_ROW: usize = 1 << 16;

/// What spreadsheets put before a row of sums.
const TOTALS: [&str; 4] = ["total", "grand total", "subtotal", "sum"];

#[derive(Default)]
pub(super) struct Table {
    /// What the last header names, if it is split by each of [`Separator::ALL`].
    columns: [Option<Columns>; 4],
    /// The fault in the lines so far, unless a header follows and shows them to be titles.
    doubt: Option<anyhow::Error>,
    /// A row so far, and its first line's number, while a quoted cell runs on over a line's end.
    unfinished: Option<(usize, String)>,
    numbers: Numbers,
    /// That of the last point, if there has been one.
    separator: Option<Separator>,
}

impl Table {
    /// Adds the line's point, if it has one, to `coordinates`: a list for each axis.
    pub(super) fn read(
        &mut self,
        number: usize,
        line: &str,
        coordinates: &mut [Vec<f64>],
    ) -> anyhow::Result<()> {
        let (number, text) = match self.unfinished.take() {
            Some((first, start)) => (first, Cow::Owned(start + " " + line)),
            None => (number, Cow::Borrowed(line)),
        };
        // Only under a header can there be a column of text.
        if self.columns[0].is_some() && ends_in_quotes(&text) && !is_comment(&text) {
            let is_too_long = text.len() > LONGEST_ROW;
            self.unfinished = Some((number, text.into_owned()));
            return if is_too_long { self.finish() } else { Ok(()) };
        }
        self.read_row(number, &text, coordinates)
    }

    /// Fails if the input has left something open.
    pub(super) fn finish(&mut self) -> anyhow::Result<()> {
        self.end_titles()?;
        match self.unfinished {
            Some((number, _)) => {
                bail!("standard input, line {number}: a quoted cell is never closed")
            }
            None => Ok(()),
        }
    }

    fn read_row(
        &mut self,
        number: usize,
        line: &str,
        coordinates: &mut [Vec<f64>],
    ) -> anyhow::Result<()> {
        let is_blank = line.chars().all(|letter| letter.is_whitespace() || ",;\"".contains(letter));
        if is_blank || is_comment(line) {
            return Ok(());
        }
        let locate = |error: anyhow::Error| error.context(format!("standard input, line {number}"));
        let (axes, is_first) = (coordinates.len(), self.separator.is_none());
        match self.point(line, axes) {
            Ok(point) => {
                self.end_titles()?;
                coordinates.iter_mut().zip(point).for_each(|(all, part)| all.push(part));
            }
            Err(error) if is_first && has_words(line) => match header(line, axes) {
                // Under a header that names the axes, a line of other words is a bad row.
                Some(Ok(columns)) if columns[0].is_some() || self.columns[0].is_none() => {
                    (self.columns, self.doubt) = (columns, None);
                }
                Some(Err(error)) => self.doubt = Some(locate(error)),
                Some(Ok(_)) | None => _ = self.doubt.get_or_insert(locate(error)),
            },
            Err(error) => return self.end_titles().and(Err(locate(error))),
        }
        Ok(())
    }

    /// Fails if a line was taken for a title, and no header came after it.
    fn end_titles(&mut self) -> anyhow::Result<()> {
        self.doubt.take().map_or(Ok(()), Err)
    }

    /// The point, by the first separator that makes sense of the line.
    fn point(&mut self, line: &str, axes: usize) -> anyhow::Result<[f64; 3]> {
        let mut fault = None;
        for (separator, columns) in Separator::ALL.into_iter().zip(&self.columns) {
            // Among decimal commas, `0,5` is a row that lacks a number.
            let is_allowed = !self.numbers.have_commas() || self.separator == Some(separator);
            if is_allowed && (separator.is_in(line) || self.numbers.have_commas()) {
                let mut numbers = self.numbers;
                match row(line, separator, columns.as_ref(), axes, &mut numbers) {
                    Ok(point) => {
                        (self.numbers, self.separator) = (numbers, Some(separator));
                        return Ok(point);
                    }
                    // The fault in `1,234 5` is not that `234 5` is no number.
                    Err(_) if separator == Separator::Comma && has_spaced_numbers(line) => {}
                    Err(error) => _ = fault.get_or_insert(error),
                }
            }
        }
        Err(fault.unwrap_or_else(|| anyhow!("it has no point")))
            .with_context(|| format!("in `{line:.80}`"))
    }
}

fn row(
    line: &str,
    separator: Separator,
    columns: Option<&Columns>,
    axes: usize,
    numbers: &mut Numbers,
) -> anyhow::Result<[f64; 3]> {
    let places = columns.map_or(&[0, 1, 2][..axes], |columns| &columns.places);
    // Empty cells at the end of a row do not count.
    let (mut cells, mut count) = ([""; 3], 0);
    for (place, cell) in separator.split(line).enumerate().filter(|cell| !cell.1.is_empty()) {
        count = place + 1;
        if let Some(axis) = places.iter().position(|&wanted| wanted == place) {
            cells[axis] = cell;
        } else if TOTALS.iter().any(|total| cell.trim_end_matches(':').eq_ignore_ascii_case(total))
        {
            bail!("this looks like a row of totals; remove it, or give the point another name");
        }
    }
    match columns {
        // Spaces cannot show an empty cell, so a row must have them all.
        Some(columns) => ensure!(
            count == columns.count || count < columns.count && separator != Separator::Spaces,
            "expected {} columns, as the header has, but found {count}",
            columns.count
        ),
        None => ensure!(
            count == axes,
            "expected {axes} numbers ({}), but found {count}",
            AXES[..axes].join(" ")
        ),
    }
    let mut point = [0.0; 3];
    for (axis, cell) in cells[..axes].iter().enumerate() {
        ensure!(!cell.is_empty(), "the cell for {} is empty", AXES[axis]);
        point[axis] = numbers.read(cell, separator)?;
    }
    Ok(point)
}

/// A comment needs its space, or a spreadsheet's `#N/A` would drop a point in silence.
fn is_comment(line: &str) -> bool {
    line.trim() == "#" || line.trim_start().starts_with("# ")
}

fn has_spaced_numbers(line: &str) -> bool {
    let is_spaced = |cell: &str| cell.contains(char::is_whitespace);
    !has_words(line) && Separator::Comma.split(line).any(is_spaced)
}

fn has_words(line: &str) -> bool {
    Separator::ALL.into_iter().any(|separator| separator.split(line).any(is_word))
}

/// What the line says of the columns, if it is a header: one that names the axes, or has no number.
fn header(line: &str, axes: usize) -> Option<anyhow::Result<[Option<Columns>; 4]>> {
    let named = |separator| Columns::named(line, separator, axes);
    let separators = || Separator::ALL.into_iter().filter(|separator| separator.is_in(line));
    let columns = match separators().find_map(|separator| named(separator).transpose()) {
        Some(Ok(columns)) => columns,
        Some(Err(error)) => return Some(Err(error)),
        None => {
            let is_label = |cell: &str| is_word(cell) || !cell.contains(char::is_alphanumeric);
            return separators().next()?.split(line).all(is_label).then(|| Ok(Default::default()));
        }
    };
    // Rows may have another separator than the header, and runs of tabs count as one among spaces.
    let each = |separator| match separator {
        Separator::Spaces if !line.contains([',', ';']) => named(separator).ok().flatten(),
        _ => None,
    };
    Some(Ok(Separator::ALL.map(|separator| each(separator).or(Some(columns.clone())))))
}
