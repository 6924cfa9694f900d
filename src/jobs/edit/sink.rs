//! Writes edited games in order, either to the output or as a revision of their input.

use std::ops::ControlFlow;

use super::Editor;
use crate::{
    jobs::{
        Result,
        input::Source,
        output::{Join, Rewriter, Seam, Writer},
        run::{Entry, Log, Sink, Verdict},
    },
    lint::Diagnostic,
    syntax::sniff::Notation,
};

pub(super) struct EditWriter<'a> {
    out: Writer<'a>,
    rewriter: Option<Rewriter>,
    /// Whether a source that cannot be read to its end stays as it was.
    pub(super) is_in_place: bool,
    limit: Option<u64>,
    seam: Seam,
    /// Whether the next text starts another input within one output.
    is_at_start: bool,
    /// How many games of the current source have changed.
    changed: u64,
}

impl<'a> EditWriter<'a> {
    pub(super) fn new(out: Writer<'a>, rewriter: Option<Rewriter>, limit: Option<u64>) -> Self {
        EditWriter {
            out,
            rewriter,
            is_in_place: false,
            limit,
            seam: Seam::matching_line_ends(),
            is_at_start: false,
            changed: 0,
        }
    }

    pub(super) fn finish(self, log: &mut Log) -> Result<()> {
        log.report.changed += self.changed;
        self.out.finish(log)
    }
}

impl Sink<Editor> for EditWriter<'_> {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.is_at_start = self.rewriter.is_none();
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.start(source);
            self.seam = Seam::matching_line_ends();
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Editor>, log: &mut Log) -> Result<()> {
        let note = &entry.note;
        let mut origin = entry.origin();
        origin.was_ascii = note.was_ascii;
        let old = &entry.batch[note.old.clone()];
        let mut new = &entry.batch[note.new.clone()];
        let is_past_limit = self.limit.is_some_and(|limit| log.report.selected >= limit);
        if is_past_limit && entry.records > 0 {
            *entry.verdict = Verdict::Ignored;
            entry.diagnostics.clear();
            if note.is_changed {
                new = old;
            }
        } else {
            self.changed += u64::from(note.is_changed);
        }
        let join = if std::mem::take(&mut self.is_at_start) {
            Join::Apart
        } else if note.is_changed && !is_past_limit {
            Join::Changed
        } else {
            Join::Neighbour
        };
        let separator = self.seam.before(note.edges, new, join)?;
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.push(entry.source, &[], &separator, true, &mut self.out)?;
            return rewriter.push_text(entry.source, origin, [old, new], false, &mut self.out);
        }
        self.out.put(separator)?;
        self.out.put_text(origin, new)
    }

    fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        _: &mut Vec<Diagnostic>,
        log: &mut Log,
    ) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        if is_complete || !self.is_in_place {
            log.report.changed += changed;
        }
        if let Some(rewriter) = &mut self.rewriter {
            log.report.files += u64::from(rewriter.end(source, is_complete, &mut self.out, log)?);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
