//! A table of old values and new ones, as a spreadsheet or an editor saves it.

use std::{collections::HashMap, path::Path};

use xxhash_rust::xxh3::xxh3_128;

use crate::{
    Error,
    jobs::Result,
    syntax::{
        delimited::{SEPARATORS, Separator, likeliest_separator, read_row},
        text::{count_lines, excerpt},
    },
};

/// The separator is chosen by looking at this many rows.
const SAMPLED_ROWS: usize = 10_000;

/// Old values of a tag, each with the one that replaces it.
///
/// A value has to match in full, apart from spaces at its ends, and is replaced only once.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueMap {
    /// All old and new values, end to end, which saves two allocations for each row.
    text: String,
    /// Where each row's old value and new value end in `text`, in the order of the table.
    ends: Vec<[usize; 2]>,
    /// The rows by the hash of their old value, which is long enough to stand for the value.
    by_old: HashMap<[u8; 16], usize>,
    /// The file that it was read from.
    pub(crate) path: Option<Box<Path>>,
    /// The lines of that file whose second cell is empty.
    pub(super) unfilled: Vec<u64>,
}

#[derive(Default)]
struct Row {
    line: u64,
    old: String,
    new: String,
    cells: usize,
    /// The cells up to the last one with text. Spreadsheets pad rows with empty cells.
    filled: usize,
    has_unclosed_quote: bool,
}

impl Row {
    fn fits(&self) -> bool {
        self.cells >= 2 && self.filled <= 2
    }

    fn push(&mut self, cell: &str) {
        self.cells += 1;
        match self.cells {
            1 => self.old = cell.to_owned(),
            2 => self.new = cell.to_owned(),
            _ => {}
        }
        if !cell.is_empty() {
            self.filled = self.cells;
        }
    }
}

impl ValueMap {
    /// Adds a pair. It is an error if `old` already has another replacement, or if either value
    /// holds a line break.
    pub(super) fn insert(&mut self, old: &str, new: &str) -> Result<()> {
        let old = old.trim();
        super::check_value(old)?;
        super::check_value(new)?;
        match self.find(old) {
            Some(row) if self.row(row).1 != new => {
                let [old, first, second] =
                    [old, self.row(row).1, new].map(|text| excerpt(text.as_bytes()));
                let text = format!("`{old}` is to become both `{first}` and `{second}`");
                return Err(Error::Request(text));
            }
            Some(_) => {}
            None => {
                self.by_old.insert(hash(old), self.ends.len());
                self.ends.push([old, new].map(|value| {
                    self.text += value;
                    self.text.len()
                }));
            }
        }
        Ok(())
    }

    /// Reads the text of a table. An error comes with its line number.
    pub(crate) fn parse(text: &str) -> Result<ValueMap, (u64, String)> {
        let text = text.trim_start_matches('\u{feff}');
        let mut map = ValueMap::default();
        for row in read_rows(text, separator_of(text)) {
            if row.has_unclosed_quote {
                return Err((row.line, "a quote in this row is never closed".to_owned()));
            } else if !row.fits() {
                return Err((row.line, wrong_width(&row)));
            } else if row.new.is_empty() {
                map.unfilled.push(row.line);
            } else {
                map.insert(&row.old, &row.new)
                    .map_err(|error| (row.line, error.to_string()))?;
            }
        }
        if map.ends.is_empty() {
            return Err((1, "the table has no old value with a new one".to_owned()));
        }
        Ok(map)
    }

    /// The row of an old value.
    pub(super) fn find(&self, old: &str) -> Option<usize> {
        self.by_old.get(&hash(old.trim())).copied()
    }

    /// The old value and the new.
    pub(super) fn row(&self, index: usize) -> (&str, &str) {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.ends[before][1]);
        let [middle, end] = self.ends[index];
        (&self.text[start..middle], &self.text[middle..end])
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = (&str, &str)> {
        (0..self.ends.len()).map(|index| self.row(index))
    }
}

fn hash(value: &str) -> [u8; 16] {
    xxh3_128(value.as_bytes()).to_le_bytes()
}

/// The separator that gives most rows two columns. Names hold commas, so a tab or a semicolon wins
/// even if some rows were typed with spaces.
fn separator_of(text: &str) -> Separator {
    likeliest_separator(|separator| {
        let rows: Vec<Row> = read_rows(text, separator).take(SAMPLED_ROWS).collect();
        let fitting = rows.iter().filter(|row| row.fits()).count();
        let is_likely = fitting > 0 && 2 * fitting >= rows.len();
        let splits_a_row = rows.iter().any(|row| row.cells > 1);
        let rank = SEPARATORS.iter().position(|&it| Some(it) == separator);
        (is_likely, splits_a_row, rank)
    })
}

fn wrong_width(row: &Row) -> String {
    match row.filled {
        1 => "this row has one column, but needs the old value and the new, separated as in the \
              other rows by a tab, a semicolon or a comma"
            .to_owned(),
        count => format!(
            "this row has {count} columns, but needs only the old value and the new; \
             put a value that holds the separator between double quotes"
        ),
    }
}

/// The rows of the text, without empty ones and without Excel's `sep=;` line.
fn read_rows(text: &str, separator: Separator) -> impl Iterator<Item = Row> {
    let (mut rest, mut line) = (text.as_bytes(), 1);
    let rows = std::iter::from_fn(move || {
        let mut row = Row {
            line,
            ..Row::default()
        };
        let end = read_row(rest, separator, |_, cell| {
            row.push(String::from_utf8_lossy(cell).trim());
        });
        row.has_unclosed_quote = end.unclosed_quote.is_some();
        line += count_lines(rest.split_off(..end.length)?);
        (end.length > 0).then_some(row)
    });
    rows.filter(|row| {
        (row.filled > 0 || row.has_unclosed_quote)
            && !(row.line == 1 && row.old.starts_with("sep="))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let expected = [("Réti,R", "Réti, Richard"), ("Tal", "Tal, \"Misha\"")];
        for text in [
            "Réti,R\tRéti, Richard\nTal\tTal, \"Misha\"",
            "\u{feff}Réti,R\tRéti, Richard\t\r\n\t\t\r\n Tal \t\"Tal, \"\"Misha\"\"\"\t\r\n",
            "sep=;\rRéti,R;Réti, Richard\r\rTal;\"Tal, \"\"Misha\"\"\"\r",
            "Names,\n\"Réti,R\",\"Réti, Richard\"\nTal,\"Tal, \"\"Misha\"\"\"\n",
        ] {
            let map = ValueMap::parse(text).unwrap();
            assert_eq!(Vec::from_iter(map.rows()), expected, "{text}");
        }
    }

    #[test]
    fn a_faulty_row_is_refused_with_its_line() {
        for (text, line, cause) in [
            ("a\tb\n\nAlpha, A   Alpha\n", 3, "one column"),
            ("a,b\nAlpha,Alpha, A\n", 2, "3 columns"),
            ("a\tb\tc\n", 1, "3 columns"),
            ("a\tb\r\na\tc\r\n", 2, "both `b` and `c`"),
            ("a\tb\nc\t\"d\ne\tf\n", 2, "never closed"),
            ("a\tb\nc\t\"d\ne\"\n", 2, "line break"),
            ("\n", 1, "no old value"),
        ] {
            let error = ValueMap::parse(text).unwrap_err();
            assert!(error.0 == line && error.1.contains(cause), "{error:?}");
        }
    }
}
