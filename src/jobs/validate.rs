//! Finding what is wrong, and fixing what can be fixed.

use std::ops::{ControlFlow, Range};

use serde::Serialize;

use super::{Baseline, Revision};
use crate::{
    Database, Error, Input, InputError, Output, Results,
    jobs::{
        Result,
        input::{Access, Source},
        output::{Content, Rewriter, Writer},
        run::{Context, Entry, Job, Log, Queue, Requirements, Sink, Tables, Verdict},
    },
    lint::{self, Diagnostic, Finding, Summary, fix},
    record::{Chunk, Item, Items, ReadOptions},
    syntax::{
        encoding::{encode, stored},
        sniff::Notation,
    },
};

/// What to do about findings that have a fix. [`Validate`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fixing {
    /// Only report them.
    #[default]
    Off,
    /// Write the fixed text to the output, and report what remains.
    ToOutput,
    /// Replace each file that changes, and report what remains.
    InPlace,
    /// Write the fixes to the output as a patch, and report everything.
    Diff,
}

/// Checks every record against the [rules](Database::rules), as `chesskit validate` does.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::{Fixing, Validate}};
///
/// let mut job = Validate::default();
/// job.fixing = Fixing::ToOutput;
/// let mut fixed = Vec::new();
/// let database = Database::new([Input::text("1. e4 d5 2. Bb5 *")]);
/// let totals = job.run(database, Output::writer(&mut fixed), |file, finding| println!("{file}:{finding}"))?;
/// assert_eq!((totals.fixed, &fixed[..]), (1, &b"1. e4 d5 2. Bb5+ *"[..]));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Validate {
    /// What to do about findings that have a fix.
    pub fixing: Fixing,
    /// The findings that are known, and pass.
    pub baseline: Option<Baseline>,
}

/// What a validation has found and done. It serialises to the command line's JSON summary.
/// [`Validate`] has an example.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// The records and their findings.
    #[serde(flatten)]
    pub summary: Summary,
    /// Inputs that could not be read to their end.
    pub unreadable: u64,
    /// Findings that the baseline excuses. They are in no other count.
    pub baselined: u64,
    /// Entries of the baseline that matched nothing.
    pub stale: u64,
    /// Findings that were fixed. They are in no other count.
    pub fixed: u64,
}

/// Gets the findings of a validation in their order.
pub(crate) trait FindingSink {
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<()>;

    /// The file has been read to its end.
    fn end_file(&mut self, _file: &str) -> Result<()> {
        Ok(())
    }

    fn failure(&mut self, _: &InputError) -> Result<()> {
        Ok(())
    }

    /// Breaks if nobody is reading any more.
    fn flush(&mut self) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }
}

impl<F: FnMut(&str, Diagnostic)> FindingSink for F {
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<()> {
        self(file, diagnostic);
        Ok(())
    }
}

impl Validate {
    /// Gives each finding to `report`, with the name of its input. `output` gets the fixed text or
    /// the patch, and nothing if neither is asked for.
    pub fn run(
        self,
        database: Database,
        output: Output<'_>,
        mut report: impl FnMut(&str, Diagnostic),
    ) -> Result<Totals> {
        self.run_into(database, output, &mut report)
    }

    pub(crate) fn run_into(
        self,
        database: Database,
        output: Output<'_>,
        findings: &mut dyn FindingSink,
    ) -> Result<Totals> {
        check_whole(&database)?;
        if self.fixing != Fixing::Off && database.reads_rows() {
            return Err(Error::Request(
                "only PGN, FEN and EPD are fixed, and not the rows of a table or single lines"
                    .to_owned(),
            ));
        }
        let revision = match self.fixing {
            Fixing::InPlace => Some(Revision::Write),
            Fixing::Diff => Some(Revision::Diff),
            Fixing::Off | Fixing::ToOutput => None,
        };
        if self.fixing == Fixing::InPlace {
            if database.inputs.iter().any(Input::is_stream) {
                return Err(Error::Request(
                    "only files can be fixed in place".to_owned(),
                ));
            }
        }
        let content = if self.fixing == Fixing::ToOutput {
            Content::Records
        } else {
            Content::Other
        };
        let mut sink = Reporter {
            fixing: self.fixing,
            out: output.open(&database, content)?,
            rewriter: revision.map(Rewriter::new),
            pending_fixes: 0,
            baseline: self.baseline,
            totals: Totals::default(),
            findings,
        };
        let job = Check::new(self.fixing, &database);
        let is_partial = database.is_partial();
        let mut log = database.run(job, &mut sink)?;
        let Reporter {
            out,
            baseline,
            mut totals,
            ..
        } = sink;
        totals.unreadable = log.report.unreadable;
        let is_whole = totals.unreadable == 0 && !log.is_stopped() && !is_partial;
        if let Some(baseline) = baseline {
            totals.stale = baseline.0.finish(is_whole, &mut log)?;
        }
        out.finish(&mut log)?;
        Ok(totals)
    }
}

fn check_whole(database: &Database) -> Result<()> {
    if database.selection.is_empty() && database.limit.is_none() {
        return Ok(());
    }
    Err(Error::Request(
        "a validation takes every record, and so no selection and no limit".to_owned(),
    ))
}

impl Database {
    /// Every finding under the [rules](Database::rules), with the name of its input.
    ///
    /// ```
    /// let mut findings = chesskit::Database::open("fixtures/late-capture.pgn").findings()?;
    /// let (_file, finding) = findings.next().unwrap()?;
    /// assert_eq!((finding.line, finding.rule), (4, "illegal-move"));
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn findings(self) -> Result<Results<(String, Diagnostic)>> {
        check_whole(&self)?;
        let job = Check::new(Fixing::Off, &self);
        Ok(self.pull(job, FindingQueue::default(), |sink| &mut sink.0))
    }
}

#[derive(Clone, PartialEq, Eq)]
enum Note {
    Checked,
    /// A game of a variant that is not supported.
    Skipped,
    /// Where a whole chunk stands in the batch, as it was and as it is now.
    Fixed {
        old: Range<usize>,
        new: Range<usize>,
        fixes: u64,
    },
}

#[derive(Clone)]
struct Check {
    fixing: Fixing,
    items: Items,
    options: ReadOptions,
}

impl Check {
    fn new(fixing: Fixing, database: &Database) -> Check {
        Check {
            fixing,
            items: Items::default(),
            options: database.options.record,
        }
    }
}

impl Job for Check {
    type Batch = Vec<u8>;
    type Note = Note;

    fn requirements(&self) -> Requirements {
        Requirements {
            access: match self.fixing {
                Fixing::InPlace => Access::Rewrite,
                Fixing::ToOutput => Access::Copy,
                Fixing::Diff => Access::Diff,
                Fixing::Off => Access::Read,
            },
            tables: Tables::Read,
            ..Requirements::default()
        }
    }

    fn revise(&mut self, chunk: &mut Chunk, source: &Source, texts: &mut Vec<u8>) -> Option<Note> {
        if self.fixing == Fixing::Off {
            return None;
        }
        let start = texts.len();
        let mut new_text = Vec::with_capacity(chunk.text().len());
        let mut offset = 0;
        let mut fixes = 0;
        let options = source.settings.options(self.options);
        while let Some(item) = self.items.at(chunk, offset, options) {
            let (guess, _) = chunk.guess_at(offset);
            let old_text = stored(guess, item.text());
            texts.extend_from_slice(&old_text);
            if let Some(fixed) = fix::fix_record(&item, &source.settings)
                && let Some(bytes) = encode(guess, &fixed.text)
            {
                new_text.extend_from_slice(&bytes);
                fixes += fixed.fixes;
            } else {
                new_text.extend_from_slice(&old_text);
            }
            offset += item.text().len();
        }
        let old = start..texts.len();
        texts.extend_from_slice(&new_text);
        let new = old.end..texts.len();
        // Under a patch the file stays as it is, so its findings are those of the old text.
        if self.fixing != Fixing::Diff {
            chunk.set_text(&new_text);
            chunk.decode(&mut self.items);
        }
        Some(Note::Fixed { old, new, fixes })
    }

    #[inline]
    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Check>,
    ) -> Result<(Verdict, Note, Vec<Finding>)> {
        let note = if Summary::is_skipped(item) {
            Note::Skipped
        } else {
            Note::Checked
        };
        Ok((
            Verdict::Taken,
            note,
            lint::check(item, &context.source.settings),
        ))
    }

    #[inline]
    fn merges(&self, earlier: &Note, later: &Note) -> bool {
        earlier == later
    }
}

struct Reporter<'a, 'b> {
    fixing: Fixing,
    out: Writer<'a>,
    rewriter: Option<Rewriter>,
    /// The fixes in the current source, which count once it has been written.
    pending_fixes: u64,
    baseline: Option<Baseline>,
    totals: Totals,
    findings: &'b mut dyn FindingSink,
}

impl Reporter<'_, '_> {
    fn report(&mut self, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        if let Some(baseline) = &mut self.baseline {
            self.totals.baselined += baseline.0.excuse(&source.name, diagnostics)?;
        }
        self.totals.summary.count(diagnostics);
        for diagnostic in diagnostics.drain(..) {
            self.findings.finding(&source.name, diagnostic)?;
        }
        Ok(())
    }
}

impl Sink<Check> for Reporter<'_, '_> {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.totals.summary.files += 1;
        if let Some(baseline) = &mut self.baseline {
            baseline.0.note_file(&source.name);
        }
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.start(source);
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Check>, _: &mut Log) -> Result<()> {
        self.totals.summary.records += entry.records;
        match entry.note {
            Note::Checked => {}
            Note::Skipped => self.totals.summary.skipped += entry.records,
            Note::Fixed { old, new, fixes } => {
                let (old, new) = (&entry.batch[old], &entry.batch[new]);
                self.pending_fixes += fixes;
                match &mut self.rewriter {
                    Some(rewriter) => {
                        rewriter.push(entry.source, old, new, false, &mut self.out)?
                    }
                    None => self.out.put(new)?,
                }
            }
        }
        self.report(entry.source, entry.diagnostics)
    }

    fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        diagnostics: &mut Vec<Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        self.report(source, diagnostics)?;
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.end(source, is_complete, &mut self.out)?;
        }
        let fixes = std::mem::take(&mut self.pending_fixes);
        if is_complete && self.fixing != Fixing::Diff {
            self.totals.fixed += fixes;
        }
        self.findings.end_file(&source.name)
    }

    fn failure(&mut self, error: &InputError) -> Result<()> {
        self.findings.failure(error)
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        let text = self.out.flush()?;
        let findings = self.findings.flush()?;
        // Where the job is to write something, it goes on although nobody reads the findings.
        let is_writing = matches!(self.fixing, Fixing::InPlace | Fixing::ToOutput);
        Ok(if text.is_break() || is_writing {
            text
        } else {
            findings
        })
    }
}

#[derive(Default)]
struct FindingQueue(Queue<(String, Diagnostic)>);

impl FindingQueue {
    fn push(&mut self, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        self.0.extend(
            diagnostics
                .drain(..)
                .map(|diagnostic| Ok((source.name.clone(), diagnostic))),
        );
        Ok(())
    }
}

impl Sink<Check> for FindingQueue {
    fn entry(&mut self, entry: Entry<'_, Check>, _: &mut Log) -> Result<()> {
        self.push(entry.source, entry.diagnostics)
    }

    fn end(
        &mut self,
        source: &Source,
        _: bool,
        diagnostics: &mut Vec<Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        self.push(source, diagnostics)
    }
}
