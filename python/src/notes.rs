//! What a run has to say besides its results. It becomes one Python warning.

use std::ffi::CString;

use chesskit::{Message, NoticeKind, Report};
use pyo3::{create_exception, exceptions::PyUserWarning, prelude::*};

create_exception!(
    chesskit,
    DataWarning,
    PyUserWarning,
    "Records were left out, values did not fit their type, or an option had no effect."
);

const MAX_FINDINGS: usize = 5;
const MAX_NOTICES: usize = 20;

#[derive(Default)]
pub struct Notes {
    /// These are no cause for a warning.
    pub summaries: Vec<String>,
    /// How to go on with an analysis that has stopped.
    pub unfinished: Option<String>,
    findings: Vec<String>,
    more_findings: u64,
    notices: Vec<String>,
    more_notices: u64,
    invalid: u64,
    skipped: u64,
    has_faults: bool,
}

impl Notes {
    pub fn add(&mut self, message: Message) {
        match message {
            Message::Finding { .. } if self.findings.len() == MAX_FINDINGS => {
                self.more_findings += 1;
            }
            Message::Finding { .. } => self.findings.push(message.to_string()),
            Message::Notice {
                kind: NoticeKind::Summary,
                text,
            } => self.summaries.push(text),
            Message::Notice {
                kind: NoticeKind::Unfinished,
                text,
            } => self.unfinished = Some(format!("{text}; to go on, give that file as cache=")),
            // That a search could be faster is no cause for a warning.
            Message::Notice {
                kind: NoticeKind::NoIndex,
                ..
            } => {}
            _ if self.notices.len() == MAX_NOTICES => self.more_notices += 1,
            Message::Notice {
                kind: NoticeKind::AssumedEncoding,
                text,
            } => {
                let hint =
                    "if names look wrong, give its encoding, as in encoding=\"windows-1251\"";
                self.notices.push(format!("{text}; {hint}"));
            }
            Message::Notice {
                kind: NoticeKind::UnusableIndex,
                text,
            } => self
                .notices
                .push(format!("{text}; chesskit.index makes a new one")),
            _ => self.notices.push(message.to_string()),
        }
    }

    pub fn count(&mut self, report: &Report) {
        self.invalid = report.invalid;
        self.skipped = report.skipped;
        self.has_faults = report.has_faults();
    }

    /// `treatment` says what became of the invalid records, as in "left out".
    pub fn text(&self, treatment: &str) -> Option<String> {
        let records = |count: u64| match count {
            1 => "1 invalid record".to_owned(),
            _ => format!("{count} invalid records"),
        };
        let mut lines = Vec::new();
        if self.invalid > 0 {
            lines.push(format!("{} {treatment}", records(self.invalid)));
        }
        if self.skipped > 0 {
            lines.push(format!("{} skipped", records(self.skipped)));
        }
        lines.extend_from_slice(&self.findings);
        if self.more_findings > 0 {
            let count = self.more_findings;
            lines.push(format!("and {count} more; chesskit.validate lists them"));
        }
        lines.extend_from_slice(&self.notices);
        if self.more_notices > 0 {
            lines.push(format!("and {} more notes", self.more_notices));
        }
        lines.extend(self.unfinished.clone());
        (!lines.is_empty()).then(|| lines.join("\n  "))
    }

    pub fn has_faults(&self) -> bool {
        self.has_faults
    }
}

/// It fails if the user's filter turns the warning into an error.
pub fn warn(py: Python<'_>, text: &str) -> PyResult<()> {
    let text = CString::new(without_nul(text))?;
    PyErr::warn(py, &py.get_type::<DataWarning>(), &text, 1)
}

/// Text that can be a C string.
pub fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
