//! What is wrong with a query, and where.

use std::{fmt, ops::Range};

use crate::syntax::text::printable;

/// Of a long query, this many characters are shown on either side of the start of the fault.
const CONTEXT: usize = 50;

/// A query, condition, field or position that cannot be used. It displays with a caret under the
/// place.
///
/// ```
/// let error = chesskit::Selection::new().query("check and materal(\"KvK\")").unwrap_err();
/// assert_eq!(error.span(), 10..17);
/// assert!(error.cause().contains("did you mean `material`?"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError {
    text: String,
    fault: Fault,
}

/// A `QueryError` without the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) cause: String,
}

impl Fault {
    pub(super) fn new(span: Range<usize>, cause: impl Into<String>) -> Fault {
        let cause = cause.into();
        Fault { span, cause }
    }

    pub(super) fn within(self, text: &str) -> QueryError {
        QueryError {
            text: text.to_owned(),
            fault: self,
        }
    }
}

impl QueryError {
    /// The bytes of the text that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.fault.span.clone()
    }

    /// What is wrong, without the text and the caret.
    pub fn cause(&self) -> &str {
        &self.fault.cause
    }
}

impl fmt::Display for QueryError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = self.span();
        let characters: Vec<char> = self.text.replace(['\n', '\r'], " ").chars().collect();
        let count_before = |offset: usize| {
            let starts = self.text.char_indices();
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
        let cause = self.cause();
        write!(
            formatter,
            "{cause}\n  {before}{shown}{after}\n  {indent}{carets}"
        )
    }
}

impl std::error::Error for QueryError {}
