//! Positions in their order, as lines or as the new cells of a table.

use std::ops::ControlFlow;

use super::convert::{Conversion, Convert, Lines};
use crate::{
    NoticeKind,
    jobs::{
        Result,
        input::{Source, table::StoredRow},
        output::{TableWriter, Writer},
        run::{Entry, Log, Sink, Verdict},
    },
    record::Seen,
    syntax::sniff::Notation,
};

pub(super) struct LineWriter<'a> {
    pub(super) out: Writer<'a>,
    pub(super) table: Option<TableWriter>,
    pub(super) seen: Option<Seen>,
    pub(super) has_warned: bool,
    pub(super) too_short: u64,
}

impl LineWriter<'_> {
    /// A table gets the row once for each line.
    #[inline]
    fn put(&mut self, lines: &[u8], row: Option<&StoredRow>) -> Result<()> {
        let Some(row) = row else {
            return self.out.put(lines);
        };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', lines) {
            self.put_row(row, Some(&lines[start..end]))?;
            start = end + 1;
        }
        Ok(())
    }

    fn put_row(&mut self, row: &StoredRow, cell: Option<&[u8]>) -> Result<()> {
        match &mut self.table {
            Some(table) => table.put(0, row, cell, &mut |_, origin, bytes| {
                self.out.put_either(origin, bytes)
            }),
            None => Ok(()),
        }
    }

    pub(super) fn finish(mut self, log: &mut Log) -> Result<()> {
        if let Some(table) = self.table {
            table.finish(1, &mut |_, origin, bytes| {
                self.out.put_either(origin, bytes)
            })?;
        }
        self.out.finish(log)
    }
}

impl Sink<Convert> for LineWriter<'_> {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        match &mut self.table {
            Some(table) => table.start(source),
            None => Ok(()),
        }
    }

    fn entry(&mut self, entry: Entry<'_, Convert>, log: &mut Log) -> Result<()> {
        log.inputs[entry.source.input].omits_text |= entry.batch.omits_text;
        match (entry.note, entry.row) {
            (Conversion::MayHaveLostSquare, _) if !self.has_warned => {
                self.has_warned = true;
                log.notice(
                    NoticeKind::NoEffect,
                    "a FEN with `-` does not say whether its last move was a double push, so the \
                     convention `always` leaves it as it is; only the moves can restore the square",
                );
            }
            (Conversion::TooShort, _) => self.too_short += entry.records,
            (Conversion::Unchanged, Some(row)) => return self.put_row(row, None),
            _ => {}
        }
        let Lines { text, keys, .. } = &*entry.batch;
        if self.seen.is_none() || *entry.verdict != Verdict::Taken {
            return self.put(&text[entry.range], entry.row);
        }
        let first = keys.partition_point(|(start, _)| *start < entry.range.start);
        *entry.verdict = Verdict::Ignored;
        for &(start, key) in keys[first..]
            .iter()
            .take_while(|(start, _)| *start < entry.range.end)
        {
            let is_new = |seen: &mut Seen| seen.repeat(key, ()).is_none();
            if self.seen.as_mut().is_some_and(is_new) {
                let line = text[start..].split_inclusive(|&byte| byte == b'\n').next();
                self.put(line.unwrap_or_default(), entry.row)?;
                *entry.verdict = Verdict::Taken;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
