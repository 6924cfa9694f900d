//! Gathering records under their keys, and writing them in their new order.

use super::{KeyMaker, KeyedItem, piece::Piece};
use crate::{
    Control, NoticeKind,
    host::sorter::Sorter,
    jobs::{
        Result, counted,
        input::Source,
        output::{Encodings, Join, Seam, TextOrigin, Writer},
        run::{Entry, Log, Sink, Verdict},
    },
    syntax::{leaf::BYTE_ORDER_MARK, sniff::Notation},
};

/// How much of the records stays in memory. The rest goes to a temporary file.
const MEMORY: usize = 64 << 20;

/// Text between records gets the key of the record before it, and so stays behind that. Text before
/// the first record of an input has the empty key, and comes first.
pub(super) struct Gatherer {
    sorter: Sorter,
    /// `None` after a record that is not written.
    latest_key: Option<Vec<u8>>,
    next_number: u64,
    /// The records whose selection depends on moves that cannot be replayed.
    left_out: u64,
    is_at_start: bool,
    /// The first input, and whether it starts with a byte-order mark.
    first: Option<(TextOrigin, bool)>,
    /// The encodings of the output.
    encodings: Encodings,
}

impl Gatherer {
    pub(super) fn new(encodings: Encodings) -> Gatherer {
        Gatherer {
            sorter: Sorter::new(MEMORY),
            latest_key: None,
            next_number: 0,
            left_out: 0,
            is_at_start: false,
            first: None,
            encodings,
        }
    }

    /// The records after the first `limit` are counted as dropped.
    pub(super) fn write(
        self,
        out: &mut Writer<'_>,
        limit: Option<u64>,
        control: Control,
        log: &mut Log,
    ) -> Result<()> {
        if self.left_out > 0 {
            let records = counted(self.left_out, "record");
            let text = format!("{records} left out, since the selection depends on the moves");
            log.notice(NoticeKind::Dropped, text);
        }
        let mut sorted = self.sorter.finish(control)?;
        out.encodings = self.encodings;
        if let Some((origin, true)) = self.first {
            out.put_text(origin, BYTE_ORDER_MARK)?;
        }
        let mut seam = Seam::matching_line_ends();
        let mut records = 0;
        let mut neighbour = None;
        while !out.is_closed()
            && let Some((_, value)) = sorted.next()?
        {
            let piece = Piece::read(value)?;
            records += u64::from(piece.is_record);
            if limit.is_some_and(|limit| records > limit) {
                if piece.is_record {
                    log.drop_record(piece.origin.input as usize, piece.is_selected);
                }
                continue;
            }
            let join = if neighbour == Some(piece.number) {
                Join::Neighbour
            } else {
                Join::Apart
            };
            out.put(seam.before(piece.edges, piece.text, join)?)?;
            out.put_text(piece.origin, piece.text)?;
            neighbour = Some(piece.number + 1);
        }
        Ok(())
    }
}

impl Sink<KeyMaker> for Gatherer {
    fn start(&mut self, _: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.latest_key = Some(Vec::new());
        self.next_number += 1;
        self.is_at_start = true;
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, KeyMaker>, _: &mut Log) -> Result<()> {
        let origin = entry.origin();
        let KeyedItem { key, edges } = entry.note;
        let mut text = &entry.batch[key.end..entry.range.end];
        self.encodings.foresee(origin, text);
        // The mark belongs to the file. In its middle, other programs would stumble over it.
        if std::mem::take(&mut self.is_at_start) {
            let unmarked = text.strip_prefix(BYTE_ORDER_MARK);
            self.first.get_or_insert((origin, unmarked.is_some()));
            text = unmarked.unwrap_or(text);
        }
        self.next_number += 1;
        let is_record = entry.records > 0;
        if is_record && key.is_empty() {
            self.latest_key = None;
            self.left_out += u64::from(*entry.verdict == Verdict::LeftOut);
        } else if is_record {
            let latest = self.latest_key.get_or_insert_default();
            entry.batch[key].clone_into(latest);
        }
        let Some(key) = &self.latest_key else {
            return Ok(());
        };

        let piece = Piece {
            number: self.next_number,
            origin,
            is_record,
            edges,
            is_selected: *entry.verdict == Verdict::Taken,
            text,
        };
        piece.hold(key, &mut self.sorter)
    }
}
