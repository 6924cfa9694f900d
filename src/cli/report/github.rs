//! The workflow commands by which GitHub Actions annotates a file.

use super::{Reporter, Result, message_with_places, sentence};
use crate::{Diagnostic, Summary, Writer, text::printable};

pub(super) struct Github;

/// The percent sign goes first, or the other escapes would be escaped again.
fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}

impl Reporter for Github {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        let Diagnostic {
            line,
            column,
            end_column,
            severity,
            rule,
            ..
        } = diagnostic;
        let place = format!(
            "file={},line={line},endLine={line},col={column},endColumn={end_column}",
            property(file)
        );
        // The log shows only the message, and holds the findings past the ten that become
        // annotations.
        let message = format!(
            "{}:{line}:{column}: {}",
            printable(file),
            message_with_places(file, diagnostic)
        );
        out.put(format!(
            "::{severity} {place},title={rule}::{}\n",
            data(&message)
        ))
    }

    fn failure(&mut self, out: &mut Writer<'_>, file: &str, reason: &str) -> Result<()> {
        out.put(format!(
            "::error file={},title=unreadable::{}\n",
            property(file),
            data(&printable(reason))
        ))
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Summary, _: u64) -> Result<()> {
        out.put(format!("chesskit: {}\n", sentence(totals)))
    }
}
