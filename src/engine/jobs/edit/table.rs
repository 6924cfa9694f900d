//! A table of old values and new ones, as a spreadsheet or an editor saves it.

use std::{collections::HashMap, path::Path};

use csv_core::{ReadFieldResult, ReaderBuilder};
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    engine::{Error, Result, input::display_name, read_text},
    syntax::text::excerpt,
};

/// Names hold commas, so those come last.
const DELIMITERS: [u8; 3] = *b"\t;,";

/// Old values of a tag, each with the one that replaces it. [`Edit`](super::Edit) has an example.
///
/// A value has to match in full, apart from spaces at its ends, and is replaced only once.
#[derive(Clone, Debug, Default)]
pub struct ValueMap {
    /// All old and new values, end to end, which saves two allocations for each row.
    text: String,
    /// Where each row's old value and new value end in `text`, in the order of the table.
    ends: Vec<[usize; 2]>,
    /// The rows by the hash of their old value, which is long enough to stand for the value.
    by_old: HashMap<[u8; 16], usize>,
    /// The file that it was read from.
    pub(super) path: Option<Box<Path>>,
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
    /// A map that replaces nothing.
    pub fn new() -> ValueMap {
        ValueMap::default()
    }

    /// Adds a pair. It is an error if `old` already has another replacement, or if either value
    /// holds a line break.
    pub fn insert(&mut self, old: &str, new: &str) -> Result<()> {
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

    /// Reads two columns that are separated by tabs, semicolons or commas, and quoted as in CSV.
    ///
    /// A row whose second cell is empty replaces nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<ValueMap> {
        let path = path.as_ref();
        let name = display_name(path);
        let mut map = ValueMap::parse(read_text(path)?)
            .map_err(|(line, cause)| Error::Settings(format!("{name}:{line}: {cause}")))?;
        map.path = Some(path.into());
        Ok(map)
    }

    /// An error has its line.
    fn parse(mut text: String) -> Result<ValueMap, (u64, String)> {
        for line_end in ["\r\n", "\r"] {
            text = text.replace(line_end, "\n");
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut map = ValueMap::new();
        for row in read_rows(text, delimiter_of(text)) {
            if !row.fits() {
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

/// The first delimiter that gives most rows two columns. Rows that were typed with spaces must not
/// hand a table with tabs to the commas in its names.
fn delimiter_of(text: &str) -> u8 {
    let is_likely = |delimiter: &u8| {
        let (mut all, mut fitting) = (0_usize, 0);
        for row in read_rows(text, *delimiter) {
            all += 1;
            fitting += usize::from(row.fits());
        }
        fitting > 0 && 2 * fitting >= all
    };
    let splits_a_row = |delimiter: &u8| read_rows(text, *delimiter).any(|row| row.cells > 1);
    let likely = DELIMITERS.into_iter().find(is_likely);
    likely
        .or_else(|| DELIMITERS.into_iter().find(splits_a_row))
        .unwrap_or(DELIMITERS[0])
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

/// Without empty rows, and without Excel's `sep=;`.
fn read_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut rest = text.as_bytes();
    let mut cell = vec![0; rest.len() + 1];
    let mut line = 1;
    let rows = std::iter::from_fn(move || {
        let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let mut row = Row {
            line: line + blank_lines as u64,
            ..Row::default()
        };
        let mut length = 0;
        loop {
            let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
            line += memchr::memchr_iter(b'\n', &rest[..read]).count() as u64;
            rest = &rest[read..];
            length += written;
            let record_end = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::End | ReadFieldResult::OutputFull => return None,
            };
            row.push(String::from_utf8_lossy(&cell[..length]).trim());
            length = 0;
            if record_end {
                return Some(row);
            }
        }
    });
    rows.filter(|row| row.filled > 0 && !(row.line == 1 && row.old.starts_with("sep=")))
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
            let map = ValueMap::parse(text.to_owned()).unwrap();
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
            ("a\tb\nc\t\"d\ne\tf\n", 2, "line break"),
            ("\n", 1, "no old value"),
        ] {
            let error = ValueMap::parse(text.to_owned()).unwrap_err();
            assert!(error.0 == line && error.1.contains(cause), "{error:?}");
        }
    }
}
