//! A function for each command, whose keywords are the command's flags. `job::Request` runs them.

pub mod analyse;
pub mod answers;
pub mod convert;
pub mod index;
pub mod records;
pub mod validate;

use chesskit::PgnOptions;
use pyo3::prelude::*;

use crate::{keywords::Keywords, words};

/// Sets only what has been given, so that a configuration decides the rest.
fn pgn_options(keywords: &mut Keywords<'_>) -> PyResult<PgnOptions> {
    let mut options = PgnOptions::default();
    for part in keywords.names("strip")? {
        options = options.strip(words::parse("strip", &part)?);
    }
    if let Some(layout) = keywords.word("layout")? {
        options = options.layout(layout);
    }
    if let Some(width) = keywords.take("width")? {
        options = options.width(width);
    }
    if let Some(notation) = keywords.word("notation")? {
        options = options.notation(notation);
    }
    if let Some(has_comments) = keywords.take("fen_comments")? {
        options = options.fen_comments(has_comments);
    }
    Ok(options)
}
