//! The worker's loop over the rows of a table, which is to a block what `read_items` is to a chunk.

use std::{ops::ControlFlow, sync::Arc};

use super::{
    Batch, Context, Job, Out, Tables,
    numbering::{Count, CountLink},
    worker::{ChunkWorker, Mark, PACKET_WEIGHT, Packet},
};
use crate::{
    engine::{
        input::{
            Source,
            table::{Block, Format, StoredRow, Table},
        },
        output::Origin,
        pipeline::Emit,
    },
    lint::{self, About, Location},
    record::{Content, Item, Place, Row, RowText, Unread},
    syntax::{
        encoding::StoredOffsets,
        text::{count_columns, count_lines},
    },
};

impl<J: Job> ChunkWorker<J> {
    pub(super) fn read_rows(
        &mut self,
        block: &Arc<Block>,
        source: &Source,
        count_link: Option<CountLink>,
        packet: &mut Packet<J>,
        emit: Emit<'_, Packet<J>>,
    ) -> ControlFlow<()> {
        let Some(table) = &source.table else {
            return ControlFlow::Continue(());
        };
        // Without a link nobody knows the number here, and the sink fills it in.
        let mut record = match count_link {
            Some(count_link) => Some(records_before(table, block, &count_link)?),
            None => None,
        };
        let content = Content::Records(table.first_notation);
        packet.start = block.is_first.then_some(content);
        let is_copied = self.job.tables() == Tables::Copied;
        let mut latest = table.first_notation;
        let mut lines = block.lines_before;
        let mut bytes = block.bytes_before;
        let (mut row, mut text) = (Row::default(), RowText::default());
        for index in 0..block.len() {
            let (stored, guess) = block.decoded(index);
            let stored = &stored[..];
            let (line, row_start) = (lines + 1, bytes);
            bytes += block.text(index).len() as u64;
            lines += count_lines(stored).max(1);
            let is_record = table.is_record(block, index);
            row.clear();
            let fault = match is_record {
                true => table.read_row(block, index, stored, &mut row).err(),
                false => None,
            };
            let is_unfinished = !stored.ends_with(b"\n") && !stored.ends_with(b"\r");
            if fault.is_some() && is_unfinished && self.keeps_partial {
                packet.has_cut_game = true;
                break;
            }
            let notation = table.notation_of(&row);
            // No batch holds both, since their rows may have different columns.
            if is_record && std::mem::replace(&mut latest, notation) != notation {
                let event = packet.continuation();
                emit(packet)?;
                packet.event = event;
                packet.switch = Some(notation);
            }
            text.compose(&row, notation);
            let item = match fault {
                Some(fault) => Item::Unread {
                    text: stored,
                    reason: Unread::Row(fault),
                },
                None if !is_record && !is_copied => continue,
                None => text.item(&mut self.items, &row, notation, self.options),
            };
            record = record.map(|before| before + u64::from(is_record));
            let has_cells = is_record && !matches!(table.format, Format::Lines);
            let mut context = Context {
                source,
                place: Place {
                    file: &source.name,
                    record: record.unwrap_or(0),
                    line: if source.starts_late { 0 } else { line },
                    row: has_cells.then_some(&row),
                    guess,
                },
                notation: Some(notation),
                selection: &self.selection,
                on_invalid: self.on_invalid,
                out: Out {
                    start: packet.batch.len(),
                    packet,
                    emit: &mut |packet| emit(packet),
                    is_playable: None,
                    is_closed: false,
                    guess,
                    row: is_copied.then(|| StoredRow {
                        block: Arc::clone(block),
                        index,
                        origin: Origin::of(source, guess),
                        cell: row.main.map(|cell| row.source(cell)),
                    }),
                },
            };
            let handled = self.job.item(&item, &mut context);
            let mut out = context.out;
            let mark = Mark {
                verdict: handled.verdict,
                note: handled.note,
                records: u64::from(is_record),
                batch_end: out.packet.batch.len(),
                diagnostics: handled.findings.len(),
                guess,
                row: out.row.take(),
            };
            out.packet.marks.push(mark);
            if !handled.findings.is_empty() {
                let mut columns = Columns::new(table, stored, &row, &text);
                let mut offsets = StoredOffsets::new(guess, stored);
                let locate = |offset| {
                    let (bytes, characters) = columns.before(offset);
                    Location::new(row_start + offsets.of(bytes) as u64, line - 1, characters)
                };
                let about = About::of(&item, guess);
                lint::locate_in_row(about, handled.findings, locate, &mut out.packet.diagnostics);
            }
            if out.packet.weight() >= PACKET_WEIGHT {
                out.pass_on();
            }
            if out.is_closed {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

/// Tells the next worker at once how many records come before its own. Breaks if the run has ended.
fn records_before(table: &Table, block: &Block, count_link: &CountLink) -> ControlFlow<(), u64> {
    let own = (0..block.len()).filter(|&index| table.is_record(block, index));
    let own = own.count() as u64;
    let Ok(before) = count_link.before.recv() else {
        return ControlFlow::Break(());
    };
    let records = before.records + own;
    // The last block has nobody to tell.
    let _ = count_link.after.send(Count { records, ..before });
    ControlFlow::Continue(before.records)
}

/// Finds the columns of a record's findings in the row as it is stored. It goes on from the last
/// one, so that many findings in a long cell take linear time.
struct Columns<'a> {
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

impl<'a> Columns<'a> {
    fn new(table: &Table, stored: &'a [u8], row: &'a Row, text: &'a RowText) -> Columns<'a> {
        Columns {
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
