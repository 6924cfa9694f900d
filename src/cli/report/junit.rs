//! JUnit XML: a test case for each finding, and a passing one for each file that has none.

use std::io::{self, BufWriter, Seek};

use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use tempfile::SpooledTempFile;

use super::{Reporter, Result, message_with_places, sentence};
use crate::{Diagnostic, Severity, Summary, Writer, text::printable};

/// Cases are held back, since the opening tags give the counts.
type Cases = quick_xml::Writer<BufWriter<SpooledTempFile>>;

pub(super) struct Junit {
    is_strict: bool,
    cases: Cases,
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
            cases: Cases::new(BufWriter::new(SpooledTempFile::new(4 << 20))),
            tests: 0,
            failures: 0,
            errors: 0,
            reported_file: None,
        }
    }

    fn case(
        &mut self,
        file: &str,
        name: &str,
        content: impl FnOnce(&mut Cases) -> io::Result<()>,
    ) -> Result<()> {
        self.tests += 1;
        let (file, name) = (printable(file), printable(name));
        self.cases.write_event(space("\n    "))?;
        self.cases
            .create_element("testcase")
            .with_attributes([("classname", &*file), ("name", &*name), ("file", &*file)])
            .write_inner_content(content)?;
        Ok(())
    }

    /// A case that has nothing but a message. `kind` is `failure` or `error`.
    fn bare_case(&mut self, file: &str, name: &str, kind: &str, message: &str) -> Result<()> {
        self.case(file, name, |xml| {
            xml.create_element(kind)
                .with_attribute(("message", &*printable(message)))
                .write_empty()?;
            Ok(())
        })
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
        let text = format!(
            "{}:{line}:{column}: {severity}: {}",
            printable(file),
            message_with_places(file, diagnostic)
        );
        let fails = self.is_strict || *severity == Severity::Error;
        self.failures += u64::from(fails);
        self.reported_file = Some(file.to_owned());
        self.case(file, &format!("{rule} at {line}:{column}"), |xml| {
            let element = if fails {
                xml.create_element("failure")
                    .with_attributes([("type", *rule), ("message", &*printable(message))])
            } else {
                xml.create_element("system-out")
            };
            element.write_text_content(BytesText::new(&text))?;
            Ok(())
        })
    }

    fn end_file(&mut self, file: &str) -> Result<()> {
        if self.reported_file.take().as_deref() == Some(file) {
            Ok(())
        } else {
            self.case(file, file, |_| Ok(()))
        }
    }

    fn failure(&mut self, _: &mut Writer<'_>, file: &str, reason: &str) -> Result<()> {
        self.errors += 1;
        self.reported_file = Some(file.to_owned());
        self.bare_case(file, "unreadable", "error", reason)
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Summary, hidden: u64) -> Result<()> {
        let fails = totals.errors > 0 || (self.is_strict && totals.warnings > 0);
        if hidden > 0 && fails {
            self.failures += 1;
            let name = "findings that are not listed";
            self.bare_case("chesskit", name, "failure", &sentence(totals))?;
        }
        let [suites, suite] = ["testsuites", "testsuite"].map(|name| {
            BytesStart::new(name).with_attributes([
                ("name", "chesskit"),
                ("tests", &self.tests.to_string()),
                ("failures", &self.failures.to_string()),
                ("errors", &self.errors.to_string()),
            ])
        });
        out.put(to_xml([
            Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)),
            space("\n"),
            Event::Start(suites.borrow()),
            space("\n  "),
            Event::Start(suite.borrow()),
        ])?)?;
        let cases = self.cases.get_mut();
        cases.rewind()?;
        out.copy(cases.get_mut())?;
        out.put(to_xml([
            space("\n  "),
            Event::End(suite.to_end()),
            space("\n"),
            Event::End(suites.to_end()),
            space("\n"),
        ])?)
    }
}

fn space(text: &str) -> Event<'_> {
    Event::Text(BytesText::new(text))
}

fn to_xml<'a>(events: impl IntoIterator<Item = Event<'a>>) -> io::Result<Vec<u8>> {
    let mut xml = quick_xml::Writer::new(Vec::new());
    for event in events {
        xml.write_event(event)?;
    }
    Ok(xml.into_inner())
}
