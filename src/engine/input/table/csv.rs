//! The header of a table with commas, semicolons or tabs, and the rows under it.

use std::io;

use super::{
    Columns,
    columns::{Chosen, invalid},
    text::TextRows,
};
use crate::{
    record::{Row, RowFault},
    syntax::{
        Span,
        delimited::{self, SEPARATORS, Separator},
        leaf::skip_blank,
        pgn,
        sniff::looks_like_position,
    },
};

/// A title and notes may stand above the header, in this many lines.
const MAX_LINES_ABOVE: usize = 50;
const MAX_LINE: usize = 1 << 20;
pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub(crate) struct Header {
    pub(super) separator: Separator,
    /// Without the empty ones at the end.
    names: Vec<String>,
    /// How many cells it has, those included.
    width: usize,
    chosen: Chosen,
    line: Vec<u8>,
    /// How many lines above it hold text.
    pub(super) lines_skipped: u64,
}

impl Header {
    /// Takes the lines of `rows` up to the first that names one of the columns, and puts them in
    /// `head`.
    pub(super) fn find(
        rows: &mut TextRows,
        columns: &Columns,
        head: &mut Vec<u8>,
    ) -> io::Result<Header> {
        // What was probably meant as the header.
        let mut widest: Vec<String> = Vec::new();
        let mut lines_skipped = 0;
        for _ in 0..=MAX_LINES_ABOVE {
            let whole_line = rows.take_line()?;
            if whole_line.is_empty() || whole_line.len() > MAX_LINE {
                break;
            }
            head.extend_from_slice(&whole_line);
            let line = without_line_end(without_bom(&whole_line));
            if let Some(separator) = separator_of(line, columns) {
                let mut names = delimited::names(line, separator);
                let width = names.len();
                let count = names.iter().rposition(|name| !name.is_empty());
                names.truncate(count.map_or(0, |last| last + 1));
                return Ok(Header {
                    separator,
                    chosen: columns.choose(&names)?,
                    names,
                    width,
                    line: line.to_vec(),
                    lines_skipped,
                });
            }
            let names = delimited::names(line, delimited::likeliest_separator(line));
            if line.starts_with(b"{\"") {
                return Err(invalid(
                    "text that is not JSON stands before the first row; delete it",
                ));
            } else if names.iter().any(|name| is_chess(name.as_bytes())) {
                break;
            }
            // Excel reads a first line `sep=;` as the separator's name.
            let has_text = !line.starts_with(b"sep=") && width(&names) > 0;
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

    pub(super) fn is_like(&self, other: &Header) -> bool {
        self.separator == other.separator && self.names == other.names
    }

    /// Spreadsheets leave rows of bare separators, and joined files repeat their header.
    pub(super) fn is_record(&self, text: &[u8]) -> bool {
        let is_filling = |byte: &u8| Some(*byte) == self.separator || byte.is_ascii_whitespace();
        let is_header = without_line_end(without_bom(text)) == self.line;
        !is_header && !skip_blank(text).iter().all(is_filling)
    }

    pub(super) fn read_row(&self, text: &[u8], row: &mut Row) -> Result<(), RowFault> {
        let mut found = 0;
        for cell in delimited::cells(text, self.separator) {
            if let Some(name) = self.names.get(found) {
                let source = Span::new(cell.range.start, cell.range.end);
                row.push(name, source, |out| cell.write_value(text, out));
            }
            found += 1;
        }
        if found < self.names.len() || found > self.width {
            let (found, expected) = (found as u32, self.width as u32);
            return Err(RowFault::Cells { found, expected });
        }
        row.main = self.chosen.main;
        row.moves = self.chosen.moves;
        Ok(())
    }
}

/// The separator under which the line names one of the columns, if there is one.
fn separator_of(line: &[u8], columns: &Columns) -> Option<Separator> {
    let choices = SEPARATORS.into_iter().rev().map(Some).chain([None]);
    let named = choices.map(|separator| (separator, delimited::names(line, separator)));
    let fitting = named.filter(|(_, names)| columns.is_among(names));
    Some(fitting.max_by_key(|(_, names)| names.len())?.0)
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

fn is_chess(text: &[u8]) -> bool {
    looks_like_position(text) || (text.contains(&b' ') && pgn::starts_game(text))
}
