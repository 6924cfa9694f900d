//! Finding what is wrong, and fixing what can be fixed.

mod check;
mod sink;

use std::{io, ops::ControlFlow, path::PathBuf};

use self::{check::Check, sink::Reporter};
use super::{Result, Revision, baseline, output::Content};
use crate::{Database, Diagnostic, Error, Output, Summary, Validator};

/// Checks every record against the [rules](Database::rules), as `chesskit validate` does.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Validate};
///
/// let mut job = Validate::default();
/// job.fix = true;
/// let (mut fixed, mut findings) = (Vec::new(), Vec::new());
/// let database = Database::new([Input::text("1. e4 d5 2. Bb5 Ke7 *\n\n1. e4 d5 2. Bb5 *")]);
/// let summary = job.run(database, Output::writer(&mut fixed), &mut findings)?;
/// assert!(fixed.ends_with(b"1. e4 d5 2. Bb5+ *"));
/// assert_eq!((summary.errors, findings.last().unwrap().1.rule), (1, "illegal-move"));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Validate {
    /// Whether to fix what has a fix, and report only what remains. The output gets the fixed text.
    pub fix: bool,
    /// Whether to convert the fixed text that the output gets to UTF-8, where it is not.
    pub to_utf8: bool,
    /// With one, the fixes replace the inputs or make a patch, whatever `fix` says. Where the inputs
    /// stay as they are, all their findings are reported.
    pub revision: Option<Revision>,
    /// A file of findings that are known, and pass.
    pub baseline: Option<PathBuf>,
    /// Whether every finding passes, and a run that reads all its inputs writes them to `baseline`.
    pub update_baseline: bool,
}

/// Gets findings in their order. A `Vec` gathers them, each with the name of its input.
/// [`Validate`] has an example.
pub trait FindingSink {
    /// Takes a finding of the input with this name. An error ends the job.
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<()>;

    /// The file has been read to its end.
    fn end_file(&mut self, _file: &str) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That also becomes a message or an error.
    fn failure(&mut self, _file: &str, _cause: &io::Error) -> Result<()> {
        Ok(())
    }

    /// More findings may be long in coming. It breaks if nobody is reading any more.
    fn flush(&mut self) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }
}

impl FindingSink for Vec<(String, Diagnostic)> {
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<()> {
        self.push((file.to_owned(), diagnostic));
        Ok(())
    }
}

impl Database {
    /// Sets the levels of rules, and the en-passant convention that is required, for all inputs.
    pub fn rules(mut self, validator: &Validator) -> Database {
        for input in &mut self.inputs {
            input.settings.overrule(&validator.settings);
        }
        self
    }
}

impl Validate {
    /// `output` gets the fixed text or the patch, and nothing if neither is asked for.
    pub fn run(
        self,
        mut database: Database,
        output: Output<'_>,
        findings: &mut dyn FindingSink,
    ) -> Result<Summary> {
        self.check(&database)?;
        let baseline = baseline::open(
            self.baseline.as_deref(),
            self.update_baseline,
            &mut database,
        )?;
        let content = if self.writes_text() {
            Content::Records
        } else {
            Content::Other
        };
        let mut out = output.open(&database, content)?;
        out.encodings.to_utf8 |= self.converts_text();
        let mut sink = Reporter::new(&self, out, baseline, findings);
        let job = Check::new(self.clone(), &database);
        // Fixing needs every token, so the job has taken its own options before this.
        database.options.record.proves_moves = !database.reads_rows();
        let is_partial = database.is_partial();
        let mut log = database.run(job, &mut sink)?;
        let Reporter {
            out,
            baseline,
            mut summary,
            ..
        } = sink;
        summary.unreadable = log.report.unreadable;
        let is_whole = summary.unreadable == 0 && !log.is_stopped() && !is_partial;
        if let Some(baseline) = baseline {
            summary.stale = baseline.finish(is_whole, &mut log)?;
        }
        out.finish(&mut log)?;
        Ok(summary)
    }

    fn check(&self, database: &Database) -> Result<()> {
        let fault = if !database.selection.is_empty() || database.limit.is_some() {
            "a validation takes every record, and so no selection and no limit"
        } else if self.makes_fixes() && database.reads_rows() {
            "only PGN, FEN and EPD are fixed, and not the rows of a table or single lines"
        } else if self.update_baseline && self.baseline.is_none() {
            "there is no baseline to update"
        } else {
            return Revision::check(self.revision, database);
        };
        Err(Error::Request(fault.to_owned()))
    }

    fn makes_fixes(&self) -> bool {
        self.fix || self.revision.is_some()
    }

    /// Whether the output gets the fixed text.
    fn writes_text(&self) -> bool {
        self.fix && self.revision.is_none()
    }

    fn converts_text(&self) -> bool {
        self.to_utf8 && self.writes_text()
    }

    /// Whether the fixed text is kept, so that the findings are those of that text.
    fn keeps_fixes(&self) -> bool {
        self.writes_text() || self.revision == Some(Revision::Write)
    }
}
