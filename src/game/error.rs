//! Why an edit was refused.

use crate::{ParseError, ParseErrorKind, syntax::pgn::MAX_DEPTH};

pub(crate) fn unknown_node() -> ParseError {
    let message = "the move has been removed, or is of another game";
    ParseError::without_span(ParseErrorKind::UnknownNode, message)
}

pub(super) fn refused(message: impl Into<String>) -> ParseError {
    ParseError::without_span(ParseErrorKind::RefusedEdit, message)
}

/// Deeper variations could not be read back.
pub(super) fn too_deep() -> ParseError {
    refused(format!("variations would nest more than {MAX_DEPTH} deep"))
}
