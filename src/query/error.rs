//! What is wrong with a query, and where.

use std::ops::Range;

use crate::{ParseError, ParseErrorKind, syntax::text::printable};

/// Of a long query, this many characters are shown on either side of the start of the fault.
const CONTEXT: usize = 50;

/// What is wrong with some bytes of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) cause: String,
    pub(super) kind: ParseErrorKind,
}

impl Fault {
    pub(super) fn new(span: Range<usize>, cause: impl Into<String>) -> Fault {
        let (cause, kind) = (cause.into(), ParseErrorKind::Syntax);
        Fault { span, cause, kind }
    }

    /// The error displays with a caret under the place.
    pub(super) fn within(self, text: &str) -> ParseError {
        let span = self.span;
        let characters: Vec<char> = text.replace(['\n', '\r'], " ").chars().collect();
        let count_before = |offset: usize| {
            let starts = text.char_indices();
            starts.take_while(|(start, _)| *start < offset).count()
        };
        let start = count_before(span.start);
        let first = start.saturating_sub(CONTEXT);
        let last = characters.len().min(start + CONTEXT);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let (before, after) = (dots(first > 0), dots(last < characters.len()));
        let shown = printable(&String::from_iter(&characters[first..last]));
        let indent = " ".repeat(before.len() + start - first);
        let carets = "^".repeat((count_before(span.end).min(last) - start).max(1));
        let picture = format!("\n  {before}{shown}{after}\n  {indent}{carets}");
        ParseError::new(self.kind, span, self.cause).with_picture(picture)
    }
}
