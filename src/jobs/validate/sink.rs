//! Findings and fixed text in their order.

use std::ops::ControlFlow;

use super::{
    FindingSink, Validate,
    check::{Check, CheckedItem, FixedChunk},
};
use crate::{
    Diagnostic, InputError, Summary,
    jobs::{
        Result,
        baseline::Baseline,
        input::Source,
        output::{Join, Rewriter, Seam, TextOrigin, Writer},
        run::{Entry, Log, Sink},
    },
    syntax::sniff::Notation,
};

pub(super) struct Reporter<'a, 'b> {
    pub(super) out: Writer<'a>,
    pub(super) baseline: Option<Baseline>,
    pub(super) summary: Summary,
    keeps_fixes: bool,
    rewriter: Option<Rewriter>,
    seam: Seam,
    /// How the next text follows what the output has.
    join: Join,
    /// The fixes in the current source, which count once it has been written.
    pending_fixes: u64,
    findings: &'b mut dyn FindingSink,
}

impl<'a, 'b> Reporter<'a, 'b> {
    pub(super) fn new(
        job: &Validate,
        out: Writer<'a>,
        baseline: Option<Baseline>,
        findings: &'b mut dyn FindingSink,
    ) -> Self {
        Reporter {
            out,
            baseline,
            summary: Summary::default(),
            keeps_fixes: job.keeps_fixes(),
            rewriter: job.revision.map(Rewriter::new),
            seam: Seam::matching_line_ends(),
            join: Join::Apart,
            pending_fixes: 0,
            findings,
        }
    }

    fn report(&mut self, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        if let Some(baseline) = &mut self.baseline {
            self.summary.baselined += baseline.excuse(&source.name, diagnostics)?;
        }
        self.summary.count(diagnostics);
        for diagnostic in diagnostics.drain(..) {
            self.findings.finding(&source.name, diagnostic)?;
        }
        Ok(())
    }

    fn write(&mut self, source: &Source, chunk: FixedChunk, texts: &[u8]) -> Result<()> {
        self.pending_fixes += chunk.fixes;
        if let Some(rewriter) = &mut self.rewriter {
            let (old, new) = (&texts[chunk.old], &texts[chunk.new]);
            return rewriter.push(source, old, new, false, &mut self.out);
        }
        for (place, guess, edges) in chunk.items {
            let (text, join) = (
                &texts[place],
                std::mem::replace(&mut self.join, Join::Neighbour),
            );
            self.out.put(self.seam.before(edges, text, join)?)?;
            self.out.put_text(TextOrigin::of(source, guess), text)?;
        }
        Ok(())
    }
}

impl Sink<Check> for Reporter<'_, '_> {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.summary.files += 1;
        self.join = Join::Apart;
        if let Some(baseline) = &mut self.baseline {
            baseline.note_file(&source.name);
        }
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.start(source);
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Check>, _: &mut Log) -> Result<()> {
        self.summary.records += entry.records;
        match entry.note {
            CheckedItem::Checked => {}
            CheckedItem::Skipped => self.summary.skipped += entry.records,
            CheckedItem::Fixed(chunk) => self.write(entry.source, *chunk, entry.batch)?,
        }
        self.report(entry.source, entry.diagnostics)
    }

    fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        diagnostics: &mut Vec<Diagnostic>,
        log: &mut Log,
    ) -> Result<()> {
        self.report(source, diagnostics)?;
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.end(source, is_complete, &mut self.out, log)?;
        }
        let fixes = std::mem::take(&mut self.pending_fixes);
        if is_complete && self.keeps_fixes {
            self.summary.fixed += fixes;
        }
        self.findings.end_file(&source.name)
    }

    fn failure(&mut self, error: &InputError) -> Result<()> {
        self.findings.failure(&error.name, &error.cause)
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        let text = self.out.flush()?;
        let findings = self.findings.flush()?;
        // Where the job is to write something, it goes on although nobody reads the findings.
        Ok(if text.is_break() || self.keeps_fixes {
            text
        } else {
            findings
        })
    }
}
