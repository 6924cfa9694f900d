//! Stepping through the rows of a table, each of which becomes an ordinary item.

use std::{borrow::Cow, ops::ControlFlow, sync::Arc};

use super::{
    cursor::{Cursor, Found, Reading, Scratch},
    numbering::{Count, CountLink},
};
use crate::{
    jobs::{
        input::{
            Source,
            table::{Block, Format, StoredRow, Table},
        },
        output::TextOrigin,
    },
    lint::{self, About, Diagnostic, Finding, Location},
    record::{Item, Place, Row, RowText, TagTest, Unread},
    syntax::{
        delimited::line_length,
        encoding::{Guess, StoredOffsets},
        sniff::Notation,
        text::{count_columns, count_lines},
    },
};

pub(super) struct RowCursor<'a> {
    source: &'a Source,
    table: &'a Table,
    block: &'a Arc<Block>,
    reading: Reading,
    /// The next row, and the records, lines and bytes before it. Records are counted only if the
    /// job needs their numbers.
    index: usize,
    records: Option<u64>,
    lines: u64,
    bytes: u64,
    /// The notation of the latest record.
    notation: Notation,
    is_cut_off: bool,
}

/// What it takes to find the place of a finding in a row.
pub(super) struct RowView<'a> {
    /// The row as it is stored, converted to UTF-8.
    stored: &'a [u8],
    guess: Guess,
    row: &'a Row,
    text: &'a RowText,
    lines_before: u64,
    bytes_before: u64,
}

impl<'a> RowCursor<'a> {
    /// Breaks if the run has ended.
    pub(super) fn new(
        source: &'a Source,
        table: &'a Table,
        block: &'a Arc<Block>,
        reading: Reading,
        link: Option<CountLink>,
    ) -> ControlFlow<(), RowCursor<'a>> {
        let mut records = None;
        if let Some(link) = link {
            let own = (0..block.len()).filter(|&index| table.is_record(block, index));
            let own = own.count() as u64;
            let before = link.wait(false)?;
            records = Some(before.records);
            link.pass_on(Count {
                records: before.records + own,
                ..before
            });
        }
        ControlFlow::Continue(RowCursor {
            source,
            table,
            block,
            reading,
            index: 0,
            records,
            lines: block.lines_before,
            bytes: block.bytes_before,
            notation: table.first_notation,
            is_cut_off: false,
        })
    }

    /// Moves past the next row that the job wants. Gives its index, whether it is a record, and
    /// the lines and bytes before it.
    fn advance(&mut self) -> Option<(usize, bool, u64, u64)> {
        while self.index < self.block.len() {
            let (index, lines, bytes) = (self.index, self.lines, self.bytes);
            let text = self.block.text(index);
            self.index += 1;
            // Nearly every row is one line, and finding its end is quicker than counting.
            let is_one_line = line_length(text, true) == Some(text.len());
            self.lines += if is_one_line { 1 } else { count_lines(text) };
            self.bytes += text.len() as u64;
            let is_record = self.table.is_record(self.block, index);
            if is_record || self.reading.copies_rows {
                return Some((index, is_record, lines, bytes));
            }
        }
        None
    }
}

impl<'a> Cursor<'a> for RowCursor<'a> {
    fn peek<'b>(&mut self, scratch: &'b mut Scratch, _: Option<TagTest<'_>>) -> Option<Found<'b>>
    where
        'a: 'b,
    {
        let (index, is_record, lines_before, bytes_before) = self.advance()?;
        let (source, table, block) = (self.source, self.table, self.block);
        let (stored, guess) = block.decoded(index);
        let stored: &[u8] = match stored {
            Cow::Borrowed(stored) => stored,
            Cow::Owned(decoded) => {
                scratch.decoded = decoded;
                &scratch.decoded
            }
        };
        scratch.row.clear();
        let mut fault = None;
        if is_record {
            fault = table.read_row(block, index, stored, &mut scratch.row).err();
        }
        let is_unfinished = !stored.ends_with(b"\n") && !stored.ends_with(b"\r");
        if fault.is_some() && is_unfinished && self.reading.keeps_partial {
            self.is_cut_off = true;
            return None;
        }
        let row = &scratch.row;
        let notation = table.notation_of(row);
        scratch.row_text.compose(row, notation);
        let text = &scratch.row_text;
        let item = match fault {
            Some(fault) => Item::Unread {
                text: stored,
                reason: Unread::Row(fault),
            },
            None => text.item(&mut scratch.items, row, notation, self.reading.options),
        };
        self.records = self.records.map(|before| before + u64::from(is_record));
        let has_cells = is_record && !matches!(table.format, Format::Lines);
        let knows_start = !source.starts_late;
        Some(Found {
            item,
            place: Place {
                file: &source.name,
                // Without a count nobody knows the number here, and the sink fills it in.
                record: self.records.unwrap_or(0),
                line: if knows_start { lines_before + 1 } else { 0 },
                offset: (knows_start && table.is_text()).then_some(bytes_before),
                row: has_cells.then_some(row),
                guess,
            },
            notation: Some(notation),
            is_record,
            changes_notation: is_record
                && std::mem::replace(&mut self.notation, notation) != notation,
            row: self.reading.copies_rows.then(|| StoredRow {
                block: Arc::clone(block),
                index,
                origin: TextOrigin::of(source, guess),
                cell: row.main.map(|cell| row.source(cell)),
            }),
            row_view: Some(RowView {
                stored,
                guess,
                row,
                text,
                lines_before,
                bytes_before,
            }),
        })
    }

    fn finish(self) -> (bool, Option<Location>) {
        (self.is_cut_off, None)
    }

    fn pass(
        &mut self,
        item: &Item<'_>,
        row_view: Option<RowView<'_>>,
        findings: Vec<Finding>,
        located: &mut Vec<Diagnostic>,
    ) {
        let Some(view) = row_view.filter(|_| !findings.is_empty()) else {
            return;
        };
        let guess = view.guess;
        let mut columns = ColumnFinder::new(self.table, view.stored, view.row, view.text);
        let mut offsets = StoredOffsets::new(guess, view.stored);
        let locate = |offset| {
            let (bytes, characters) = columns.before(offset);
            let bytes = view.bytes_before + offsets.of(bytes) as u64;
            Location::new(bytes, view.lines_before, characters)
        };
        lint::locate_in_row(About::of(item, guess), findings, locate, located);
    }
}

/// Finds the columns of a record's findings in the row as it is stored. Each search goes on from
/// the previous finding, so that many findings in a long cell take linear time.
struct ColumnFinder<'a> {
    stored: &'a [u8],
    escape: Option<u8>,
    row: &'a Row,
    text: &'a RowText,
    /// The cell, the offsets in its value and in the stored row, and the characters before those.
    cell: Option<usize>,
    in_value: usize,
    in_row: usize,
    count: u64,
}

impl<'a> ColumnFinder<'a> {
    fn new(table: &Table, stored: &'a [u8], row: &'a Row, text: &'a RowText) -> ColumnFinder<'a> {
        ColumnFinder {
            stored,
            escape: table.escape(),
            row,
            text,
            cell: None,
            in_value: 0,
            in_row: 0,
            count: 0,
        }
    }

    /// How many bytes and characters stand before this offset of the record's text. Arrow's rows
    /// have no text, so there they are those of the cell.
    fn before(&mut self, offset: usize) -> (usize, u64) {
        let Some((cell, in_value)) = self.text.origin(offset) else {
            // A row that could not be taken apart is its own record.
            let before = &self.stored[..offset.min(self.stored.len())];
            return (before.len(), count_columns(before));
        };
        let stored = match self.stored {
            [] => self.row.value_of(cell),
            stored => stored,
        };
        if self.cell != Some(cell) || in_value < self.in_value {
            self.cell = Some(cell);
            self.in_value = 0;
            self.in_row = self.row.source(cell).start();
            self.count = count_columns(&stored[..self.in_row]);
        }
        let from = self.in_row;
        while self.in_value < in_value && self.in_row < stored.len() {
            let (stored_length, length) = lengths(&stored[self.in_row..], self.escape);
            self.in_row = stored.len().min(self.in_row + stored_length);
            self.in_value += length;
        }
        self.count += count_columns(&stored[from..self.in_row]);
        (self.in_row, self.count)
    }
}

/// How many bytes the next escape or plain byte has, as it is stored and in the value.
fn lengths(stored: &[u8], escape: Option<u8>) -> (usize, usize) {
    match (stored, escape) {
        ([b'"', b'"', ..], Some(b'"')) => (2, 1),
        ([b'\\', b'u', digits @ ..], Some(b'\\')) => {
            let digits = str::from_utf8(&digits[..digits.len().min(4)]).unwrap_or_default();
            let unit = u32::from_str_radix(digits, 16).ok();
            // Each half of a surrogate pair stands for two of the character's four bytes.
            (6, unit.and_then(char::from_u32).map_or(2, char::len_utf8))
        }
        ([b'\\', ..], Some(b'\\')) => (2, 1),
        _ => (1, 1),
    }
}
