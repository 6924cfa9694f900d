//! The header of a table with commas, semicolons or tabs, and the rows under it.

use std::io;

use super::{
    Columns,
    columns::{Chosen, invalid},
    text::{RowEnd, TextRows},
};
use crate::{
    fields::FieldType,
    record::{CellKind, Row, RowFault},
    syntax::{
        Span,
        delimited::{self, SEPARATORS, Separator, is_chess, is_name_of_chess},
        leaf::skip_blank,
        pgn,
    },
};

/// A title and notes may stand above the header, in this many rows.
const MAX_ROWS_ABOVE: usize = 50;
const MAX_HEADER: usize = 1 << 20;
pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();
/// The columns of Lichess's puzzles that hold whole numbers.
const PUZZLE_NUMBERS: [&str; 4] = ["Rating", "RatingDeviation", "Popularity", "NbPlays"];

#[derive(Debug)]
pub(crate) struct Header {
    pub(crate) separator: Separator,
    /// The name and the kind of each column, without the unnamed ones at the end.
    columns: Vec<(String, CellKind)>,
    /// The number of cells in the header, with the unnamed ones at its end.
    width: usize,
    chosen: Chosen,
    /// The header as it is stored. A table without one has numbers for names.
    pub(crate) line: Option<Vec<u8>>,
    /// How many lines above the header hold text.
    pub(crate) lines_skipped: u64,
}

impl Header {
    /// Takes the rows up to the first that names one of the columns, and puts them in `head`.
    pub(crate) fn find(
        rows: &mut TextRows,
        columns: &Columns,
        head: &mut Vec<u8>,
    ) -> io::Result<Header> {
        // What was probably meant as the header.
        let mut widest: Vec<String> = Vec::new();
        let mut lines_skipped = 0;
        for _ in 0..=MAX_ROWS_ABOVE {
            // Where the row ends depends on the separator, which is not known yet.
            for separator in SEPARATORS {
                rows.row_end = RowEnd::OutsideQuotes(Some(separator));
                rows.peek()?;
            }
            let text = without_bom(rows.peek()?);
            let text = &text[..text.len().min(MAX_HEADER)];
            let (separator, names) = delimited::sniff(text, |names| columns.is_among(names));
            let end = delimited::read_row(text, separator, |_, _| {});
            let line = without_line_end(&text[..end.length]).to_vec();
            // Excel reads a first line `sep=;` as the separator's name.
            let has_text = !line.starts_with(b"sep=") && width(&names) > 0;
            if let Some(number) = columns.first_number()
                && has_text
                && let Some(header) = Header::of_numbers(text, number, columns)?
            {
                rows.row_end = RowEnd::OutsideQuotes(header.separator);
                return Ok(header);
            } else if end.length == 0 || end.length == MAX_HEADER {
                break;
            }
            rows.row_end = RowEnd::OutsideQuotes(separator);
            head.extend(rows.take_row()?);
            if columns.is_among(&names) || (has_text && columns.first_number().is_some()) {
                if end.unclosed_quote.is_some() {
                    return Err(invalid("a quote in the header is never closed"));
                }
                let header = Header::new(separator, names, Some(line), columns)?;
                return Ok(Header {
                    lines_skipped,
                    ..header
                });
            } else if line.starts_with(b"{\"") {
                return Err(invalid(
                    "text that is not JSON stands before the first row; delete it",
                ));
            } else if let Some(index) = names.iter().position(|name| is_chess(name)) {
                if widest.len() < names.len() {
                    return Err(invalid(format!(
                        "there is no header, so a column's name is its number; \
                         column {} holds chess",
                        index + 1
                    )));
                }
                break;
            }
            lines_skipped += u64::from(has_text);
            if has_text && width(&names) > width(&widest) {
                widest = names;
            }
        }
        match columns.choose(&widest) {
            Err(error) if !widest.is_empty() => Err(error),
            _ => Err(invalid(
                "there is no header: a table starts with a line that names its columns",
            )),
        }
    }

    /// The columns of a table that starts with `text`, if the one with this number is asked for.
    /// `None` if the first row is plainly a header. In doubt the row is taken for data, so that no
    /// record is lost.
    fn of_numbers(text: &[u8], number: usize, columns: &Columns) -> io::Result<Option<Header>> {
        let is_record = |cell: &String| is_chess(cell) || pgn::starts_game(cell.as_bytes());
        let is_name = |cell: &String| cell.split(['_', ' ']).any(is_name_of_chess);
        let (separator, cells) =
            delimited::sniff(text, |cells| cells.get(number - 1).is_some_and(is_record));
        let names: Vec<String> = (1..=cells.len()).map(|it| it.to_string()).collect();
        // pandas names columns by numbers that count from 0.
        let counts_up = (cells.iter().filter(|cell| !cell.is_empty()).enumerate())
            .all(|(index, cell)| [index, index + 1].iter().any(|it| it.to_string() == *cell));
        if counts_up || cells.get(number - 1).is_some_and(is_name) {
            return Ok(None);
        }
        Header::new(separator, names, None, columns).map(Some)
    }

    fn new(
        separator: Separator,
        mut names: Vec<String>,
        line: Option<Vec<u8>>,
        columns: &Columns,
    ) -> io::Result<Header> {
        let width = names.len();
        let count = names.iter().rposition(|name| !name.is_empty());
        names.truncate(count.map_or(0, |last| last + 1));
        let is_of_puzzles = names.iter().any(|name| name == "PuzzleId");
        let with_kind = |name: String| match PUZZLE_NUMBERS.contains(&name.as_str()) {
            true if is_of_puzzles => (name, CellKind::Integer),
            _ => (name, CellKind::Text),
        };
        Ok(Header {
            separator,
            chosen: columns.choose(&names)?,
            columns: names.into_iter().map(with_kind).collect(),
            width,
            line,
            lines_skipped: 0,
        })
    }

    pub(crate) fn column_types(&self) -> Vec<(String, FieldType)> {
        let with_type = |(name, kind): &(String, CellKind)| match kind {
            CellKind::Integer => (name.clone(), FieldType::Integer),
            _ => (name.clone(), FieldType::Text),
        };
        self.columns.iter().map(with_type).collect()
    }

    pub(crate) fn is_like(&self, other: &Header) -> bool {
        self.separator == other.separator && self.columns == other.columns
    }

    /// Whether a row holds data. Spreadsheets leave rows of bare separators, and joined files
    /// repeat their header.
    pub(crate) fn is_record(&self, text: &[u8]) -> bool {
        let is_filling = |byte: &u8| Some(*byte) == self.separator || byte.is_ascii_whitespace();
        let is_header = Some(without_line_end(without_bom(text))) == self.line.as_deref();
        !is_header && !skip_blank(text).iter().all(is_filling)
    }

    pub(crate) fn read_row(&self, text: &[u8], row: &mut Row) -> Result<(), RowFault> {
        let mut found = 0;
        let end = delimited::read_row(text, self.separator, |place, value| {
            if let Some((name, kind)) = self.columns.get(found) {
                let source = Span::new(place.start, place.end);
                let cell = row.push(name, source, |out| out.extend_from_slice(value));
                row.set_kind(cell, *kind);
            }
            found += 1;
        });
        if let Some(quote) = end.unclosed_quote {
            return Err(RowFault::UnclosedQuote(quote as u32));
        } else if found < self.columns.len() || found > self.width {
            let (found, expected) = (found as u32, self.width as u32);
            return Err(RowFault::Cells { found, expected });
        }
        row.has_decimal_comma = self.separator == Some(b';');
        row.main = self.chosen.main;
        row.moves = self.chosen.moves;
        Ok(())
    }
}

fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix(BOM).unwrap_or(line)
}

fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

fn width(names: &[String]) -> usize {
    names.iter().filter(|name| !name.is_empty()).count()
}
