//! A table of old values and new ones, as a spreadsheet or an editor saves it.

use std::{collections::HashMap, path::Path};

use csv_core::{ReadFieldResult, ReaderBuilder};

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
    /// Old and new, in the order of the table.
    pub(super) rows: Vec<(String, String)>,
    by_old: HashMap<String, usize>,
    /// The file that it was read from.
    pub(super) path: Option<Box<Path>>,
    /// The lines of that file whose second cell is empty.
    pub(super) unfilled: Vec<u64>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    /// Spreadsheets pad rows with empty cells.
    fn filled(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    fn fits(&self) -> bool {
        self.cells.len() >= 2 && self.filled() <= 2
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
            Some(row) if self.rows[row].1 != new => {
                let [old, first, second] =
                    [old, &self.rows[row].1, new].map(|text| excerpt(text.as_bytes()));
                let text = format!("`{old}` is to become both `{first}` and `{second}`");
                return Err(Error::Request(text));
            }
            Some(_) => {}
            None => {
                self.by_old.insert(old.to_owned(), self.rows.len());
                self.rows.push((old.to_owned(), new.to_owned()));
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
        let mut map = ValueMap::parse(&read_text(path)?)
            .map_err(|(line, cause)| Error::Settings(format!("{name}:{line}: {cause}")))?;
        map.path = Some(path.into());
        Ok(map)
    }

    /// An error has its line.
    fn parse(text: &str) -> Result<ValueMap, (u64, String)> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.trim_start_matches('\u{feff}');
        let readings = DELIMITERS.map(|delimiter| read_rows(text, delimiter));
        // Rows that were typed with spaces must not hand a table with tabs to the commas in its
        // names.
        let is_likely = |rows: &&Vec<Row>| {
            let fitting = rows.iter().filter(|row| row.fits()).count();
            fitting > 0 && 2 * fitting >= rows.len()
        };
        let is_split = |rows: &&Vec<Row>| rows.iter().any(|row| row.cells.len() > 1);
        let rows = (readings.iter().find(is_likely))
            .or_else(|| readings.iter().find(is_split))
            .unwrap_or(&readings[0]);
        let mut map = ValueMap::new();
        for row in rows {
            if !row.fits() {
                return Err((row.line, wrong_width(row)));
            } else if row.cells[1].is_empty() {
                map.unfilled.push(row.line);
            } else {
                map.insert(&row.cells[0], &row.cells[1])
                    .map_err(|error| (row.line, error.to_string()))?;
            }
        }
        if map.rows.is_empty() {
            return Err((1, "the table has no old value with a new one".to_owned()));
        }
        Ok(map)
    }

    /// The row of an old value.
    pub(super) fn find(&self, old: &str) -> Option<usize> {
        self.by_old.get(old.trim()).copied()
    }
}

fn wrong_width(row: &Row) -> String {
    match row.filled() {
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
fn read_rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let mut rest = text.as_bytes();
    let mut cell = vec![0; rest.len() + 1];
    let (mut length, mut line, mut first_line) = (0, 1, None);
    loop {
        let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let row_line = *first_line.get_or_insert(line + blank_lines as u64);
        let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
        line += memchr::memchr_iter(b'\n', &rest[..read]).count() as u64;
        rest = &rest[read..];
        length += written;
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::End | ReadFieldResult::OutputFull => return rows,
        };
        cells.push(String::from_utf8_lossy(&cell[..length]).trim().to_owned());
        length = 0;
        if record_end {
            let row = Row {
                line: row_line,
                cells: std::mem::take(&mut cells),
            };
            let names_separator = row_line == 1 && row.cells[0].starts_with("sep=");
            if row.filled() > 0 && !names_separator {
                rows.push(row);
            }
            first_line = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let expected = [("Réti,R", "Réti, Richard"), ("Tal", "Tal, \"Misha\"")]
            .map(|(old, new)| (old.to_owned(), new.to_owned()));
        for text in [
            "Réti,R\tRéti, Richard\nTal\tTal, \"Misha\"",
            "\u{feff}Réti,R\tRéti, Richard\t\r\n\t\t\r\n Tal \t\"Tal, \"\"Misha\"\"\"\t\r\n",
            "sep=;\rRéti,R;Réti, Richard\r\rTal;\"Tal, \"\"Misha\"\"\"\r",
            "Names,\n\"Réti,R\",\"Réti, Richard\"\nTal,\"Tal, \"\"Misha\"\"\"\n",
        ] {
            assert_eq!(ValueMap::parse(text).unwrap().rows, expected, "{text}");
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
            let error = ValueMap::parse(text).unwrap_err();
            assert!(error.0 == line && error.1.contains(cause), "{error:?}");
        }
    }
}
