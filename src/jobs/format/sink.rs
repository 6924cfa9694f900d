//! Writes formatted records in order, either to the output or as a revision of their input.

use std::ops::ControlFlow;

use super::{Cuts, FormattedItem, Formatter};
use crate::{
    jobs::{
        Result,
        baseline::Baseline,
        input::Source,
        output::{Edges, Join, Rewriter, Seam, Writer},
        run::{Entry, Log, Sink, Verdict},
    },
    lint::{Diagnostic, Level, Severity, rules},
    syntax::{sniff::Notation, text::line_start},
};

pub(super) struct FormatWriter<'a> {
    pub(super) out: Writer<'a>,
    /// Whether the output gets the names of the inputs that would change.
    pub(super) lists_files: bool,
    pub(super) cuts: Cuts,
    /// For each input, whether it is written as UTF-8.
    pub(super) to_utf8: Vec<bool>,
    rewriter: Option<Rewriter>,
    baseline: Option<Baseline>,
    seam: Seam,
    /// Whether the last text was copied, and so may lack its line end.
    is_after_copy: bool,
    /// Whether the next text has another neighbour than it had in the input.
    is_after_gap: bool,
}

impl<'a> FormatWriter<'a> {
    pub(super) fn new(
        out: Writer<'a>,
        rewriter: Option<Rewriter>,
        baseline: Option<Baseline>,
    ) -> FormatWriter<'a> {
        FormatWriter {
            out,
            lists_files: false,
            cuts: Cuts::default(),
            to_utf8: Vec::new(),
            rewriter,
            baseline,
            seam: Seam::default(),
            is_after_copy: false,
            is_after_gap: false,
        }
    }

    /// What has to stand before `new`, so that a copied record before it reads back the same.
    fn separator(&mut self, note: &FormattedItem, new: &[u8]) -> Result<Vec<u8>> {
        if new.is_empty() {
            self.is_after_gap |= !note.is_continuation;
            return Ok(Vec::new());
        }
        let mut separator = Vec::new();
        if self.is_after_copy && !note.is_continuation {
            separator.extend(self.seam.blank_space(note.edges));
            self.seam.wrote(Edges::default(), &separator);
        }
        let is_after_gap = std::mem::take(&mut self.is_after_gap);
        let (edges, join) = match (note.is_copy, is_after_gap) {
            (true, false) => (note.edges, Join::Neighbour),
            (true, true) => (note.edges, Join::Changed),
            (false, _) => (note.edges.formatted_as(new), Join::Changed),
        };
        separator.extend(self.seam.before(edges, new, join)?);
        self.is_after_copy = note.is_copy || (self.is_after_copy && note.is_continuation);
        Ok(separator)
    }
}

/// Whether the finding makes the run fail. A finding that is a warning by default, such as an
/// unsupported variant, fails it too when it keeps a record from being formatted.
fn is_fault(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
        || rules::named(diagnostic.rule).is_some_and(|rule| rule.level == Level::Warn)
}

/// Drops the findings of a record that the baseline knows. A copy with no fault left is no failure.
pub(super) fn settle(
    baseline: &mut Option<Baseline>,
    source: &Source,
    verdict: &mut Verdict,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    if let Some(baseline) = baseline {
        baseline.excuse(&source.name, diagnostics)?;
    }
    if *verdict == Verdict::Copied && !diagnostics.iter().any(is_fault) {
        *verdict = Verdict::Taken;
    }
    Ok(())
}

impl Sink<Formatter> for FormatWriter<'_> {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.is_after_gap = true;
        // One output that has become UTF-8 stays so.
        self.out.encodings.to_utf8 &= self.rewriter.is_none();
        self.out.encodings.to_utf8 |= self.to_utf8[source.input];
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.start(source);
            self.seam = Seam::default();
            self.is_after_copy = false;
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Formatter>, _: &mut Log) -> Result<()> {
        settle(
            &mut self.baseline,
            entry.source,
            entry.verdict,
            entry.diagnostics,
        )?;
        let note = &entry.note;
        let mut origin = entry.origin();
        origin.was_ascii = note.was_ascii;
        if let Some(cuts) = &note.cuts {
            self.cuts += **cuts;
        }
        // A formatted record brings its own blank line.
        let is_spare = note.is_continuation && note.is_copy && !self.is_after_copy;
        let new = if is_spare {
            &[]
        } else {
            &entry.batch.new[entry.range]
        };
        let separator = self.separator(note, new)?;
        let Some(rewriter) = &mut self.rewriter else {
            self.out.put(separator)?;
            return self.out.put_text(origin, new);
        };
        let old = &entry.batch.old[note.old.clone()];
        rewriter.push(entry.source, &[], &separator, true, &mut self.out)?;
        rewriter.push_text(
            entry.source,
            origin,
            [old, new],
            note.is_continuation,
            &mut self.out,
        )
    }

    fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        diagnostics: &mut Vec<Diagnostic>,
        log: &mut Log,
    ) -> Result<()> {
        if let Some(baseline) = &mut self.baseline {
            baseline.excuse(&source.name, diagnostics)?;
        }
        let Some(rewriter) = &mut self.rewriter else {
            return Ok(());
        };
        if rewriter.end(source, is_complete, &mut self.out, log)? {
            log.report.files += 1;
            if self.lists_files {
                self.out.put(format!(
                    "{}: not in canonical form\n",
                    line_start(&source.name)
                ))?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
