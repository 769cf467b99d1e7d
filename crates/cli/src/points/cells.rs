//! A line's cells, and the numbers in them.

use anyhow::{Context, ensure};

/// What parts a line's cells. A line has one kind, so that `0,5 1` is never three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Semicolon,
    Comma,
    Tab,
    /// Any run of white space.
    Spaces,
}

impl Separator {
    /// In the order in which they are tried.
    pub(super) const ALL: [Self; 4] = [Self::Semicolon, Self::Comma, Self::Tab, Self::Spaces];

    fn is(self, letter: char) -> bool {
        match self {
            Self::Semicolon => letter == ';',
            Self::Comma => letter == ',',
            Self::Tab => letter == '\t',
            Self::Spaces => letter.is_whitespace(),
        }
    }

    pub(super) fn is_in(self, line: &str) -> bool {
        self == Self::Spaces || line.contains(|letter| self.is(letter))
    }

    /// The cells, less their quotation marks. A separator between those is text.
    pub(super) fn split(self, line: &str) -> impl Iterator<Item = &str> {
        let mut quotes = Quotes::default();
        let is_boundary = move |letter| !quotes.step(letter) && self.is(letter);
        let cells =
            line.split(is_boundary).filter(move |cell| self != Self::Spaces || !cell.is_empty());
        cells.map(|cell| cell.trim_matches(|letter: char| letter == '"' || letter.is_whitespace()))
    }
}

/// Follows a line's quotation marks. One that comes within a cell, as in `5" nail`, is only text.
#[derive(Default)]
struct Quotes {
    is_open: bool,
    is_within_cell: bool,
}

impl Quotes {
    /// Takes the next letter, and says whether a quoted cell is open after it.
    fn step(&mut self, letter: char) -> bool {
        if letter == '"' && (self.is_open || !self.is_within_cell) {
            // A doubled mark closes the cell and opens it again.
            (self.is_open, self.is_within_cell) = (!self.is_open, false);
        } else {
            self.is_within_cell = !matches!(letter, ';' | ',' | '\t' | ' ');
        }
        self.is_open
    }
}

/// Whether the line's last cell is quoted, and goes on in the next line.
pub(super) fn ends_in_quotes(line: &str) -> bool {
    let mut quotes = Quotes::default();
    line.contains('"') && line.chars().fold(false, |_, letter| quotes.step(letter))
}

/// Whether a cell is a word, and not a number or a spreadsheet's error such as `#N/A`.
pub(super) fn is_word(cell: &str) -> bool {
    let is_error = cell.starts_with('#') && cell.len() > 3 && !cell.contains(char::is_lowercase);
    let first = cell.chars().find(|letter| letter.is_alphanumeric());
    !is_error && cell.parse::<f32>().is_err() && first.is_some_and(char::is_alphabetic)
}

/// Reads numbers that all have one decimal mark: the first that it meets.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbers {
    mark: Option<char>,
}

impl Numbers {
    pub(super) fn have_commas(self) -> bool {
        self.mark == Some(',')
    }

    pub(super) fn read(&mut self, cell: &str, separator: Separator) -> anyhow::Result<f64> {
        let number = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
        let number =
            number.ok().filter(|number: &f64| (*number as f32).is_finite() && !cell.ends_with(','));
        let number = number.with_context(|| format!("`{cell:.40}` is not a finite number"))?;
        let Some(mark) = cell.chars().find(|letter| matches!(letter, '.' | ',')) else {
            return Ok(number);
        };
        // Spreadsheets use semicolons only where the comma is the decimal mark.
        let is_known = mark == '.' || self.have_commas() || separator == Separator::Semicolon;
        ensure!(
            is_known || !may_be_thousands(cell),
            "the comma in `{cell}` could mark decimals or thousands; write decimals with a point, and nothing between thousands"
        );
        ensure!(
            *self.mark.get_or_insert(mark) == mark,
            "`{cell:.40}` has another decimal mark than the numbers before it; use one mark, and nothing between thousands"
        );
        Ok(number)
    }
}

fn may_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '−', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
