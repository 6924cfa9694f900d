//! JUnit XML: a test case for each finding, and a passing one for each file that has none.

use std::io::{BufWriter, Seek, Write};

use anyhow::Result;
use quick_xml::escape::escape;
use tempfile::SpooledTempFile;

use super::{Reporter, Totals, full_message};
use crate::{
    cli::output::Output,
    lint::{Diagnostic, Severity},
    syntax::text::printable,
};

pub(super) struct Junit {
    is_strict: bool,
    /// Held back, since the opening tags give the counts.
    cases: BufWriter<SpooledTempFile>,
    tests: u64,
    failures: u64,
    errors: u64,
    is_file_reported: bool,
}

impl Junit {
    pub(super) fn new(is_strict: bool) -> Junit {
        Junit {
            is_strict,
            cases: BufWriter::new(SpooledTempFile::new(4 << 20)),
            tests: 0,
            failures: 0,
            errors: 0,
            is_file_reported: false,
        }
    }

    fn case(&mut self, file: &str, name: &str, body: &str) -> Result<()> {
        self.tests += 1;
        let (file, name) = (escape(printable(file)), escape(printable(name)));
        Ok(writeln!(
            self.cases,
            "    <testcase classname=\"{file}\" name=\"{name}\" file=\"{file}\">{body}</testcase>"
        )?)
    }
}

impl Reporter for Junit {
    fn finding(&mut self, _: &mut Output, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        let Diagnostic {
            line,
            column,
            severity,
            rule,
            message,
            ..
        } = diagnostic;
        let text = escape(format!(
            "{}:{line}:{column}: {severity}: {}",
            printable(file),
            full_message(diagnostic)
        ));
        let fails = self.is_strict || *severity == Severity::Error;
        self.failures += u64::from(fails);
        self.is_file_reported = true;
        let body = match fails {
            true => format!(
                "<failure type=\"{rule}\" message=\"{}\">{text}</failure>",
                escape(printable(message))
            ),
            false => format!("<system-out>{text}</system-out>"),
        };
        self.case(file, &format!("{rule} at {line}:{column}"), &body)
    }

    fn end_file(&mut self, file: &str) -> Result<()> {
        if std::mem::take(&mut self.is_file_reported) {
            Ok(())
        } else {
            self.case(file, file, "")
        }
    }

    fn failure(&mut self, _: &mut Output, file: &str, reason: &str) -> Result<()> {
        self.errors += 1;
        self.case(
            file,
            "unreadable",
            &format!("<error message=\"{}\"/>", escape(printable(reason))),
        )
    }

    fn finish(&mut self, out: &mut Output, totals: &Totals) -> Result<()> {
        let fails = totals.summary.errors > 0 || (self.is_strict && totals.summary.warnings > 0);
        if totals.hidden > 0 && fails {
            self.failures += 1;
            self.case(
                "chesskit",
                "findings that are not listed",
                &format!("<failure message=\"{}\"/>", totals.sentence()),
            )?;
        }
        let counts = format!(
            "name=\"chesskit\" tests=\"{}\" failures=\"{}\" errors=\"{}\"",
            self.tests, self.failures, self.errors
        );
        out.put(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>\n"
        ))?;
        self.cases.rewind()?;
        out.copy(self.cases.get_mut())?;
        out.put("  </testsuite>\n</testsuites>\n")
    }
}
