//! JUnit XML: a test case for each finding, and a passing one for each file that has none.

use std::io::{BufWriter, Seek, Write};

use quick_xml::escape::escape;

use super::{Reporter, Totals, full_message, sentence};
use crate::{
    engine::{
        Result,
        output::{Spool, Writer},
    },
    lint::{Diagnostic, Severity},
    syntax::text::printable,
};

pub(super) struct Junit {
    is_strict: bool,
    /// Held back, since the opening tags give the counts.
    cases: BufWriter<Spool>,
    tests: u64,
    failures: u64,
    errors: u64,
    /// The latest file that has a case already.
    reported_file: Option<String>,
}

impl Junit {
    pub(super) fn new(is_strict: bool) -> Junit {
        Junit {
            is_strict,
            cases: BufWriter::new(Spool::new(4 << 20)),
            tests: 0,
            failures: 0,
            errors: 0,
            reported_file: None,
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
    fn finding(&mut self, _: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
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
        self.reported_file = Some(file.to_owned());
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
        if self.reported_file.take().as_deref() == Some(file) {
            Ok(())
        } else {
            self.case(file, file, "")
        }
    }

    fn failure(&mut self, _: &mut Writer<'_>, file: &str, reason: &str) -> Result<()> {
        self.errors += 1;
        self.reported_file = Some(file.to_owned());
        self.case(
            file,
            "unreadable",
            &format!("<error message=\"{}\"/>", escape(printable(reason))),
        )
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Totals, hidden: u64) -> Result<()> {
        let fails = totals.summary.errors > 0 || (self.is_strict && totals.summary.warnings > 0);
        if hidden > 0 && fails {
            self.failures += 1;
            self.case(
                "chesskit",
                "findings that are not listed",
                &format!("<failure message=\"{}\"/>", sentence(totals)),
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
