//! The other places that a finding points to, and the repairs that it offers.

use std::ops::Range;

use serde::Serialize;

use super::finding::Edit;
use crate::syntax::Span;

/// Another move in place of a written one, under which the rest of a broken line can be played.
///
/// It is a guess, so nothing applies it for you.
///
/// ```
/// let pgn = "1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6 4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6 *";
/// let mut found = Vec::new();
/// chesskit::Validator::new().validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))?;
/// let repair = &found[0].repairs()[0];
/// assert_eq!((repair.ply, &*repair.written, &*repair.san), (5, "Nfd2", "Nbd2"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// The place of the move in the game, from 1. In a variation, the moves that lead to it count
    /// too.
    pub ply: u32,
    /// The line of the written move, from 1.
    pub line: u64,
    /// Its first character within the line, from 1.
    pub column: u64,
    /// The move as it is written.
    pub written: String,
    /// The move to play instead, in English SAN. It serialises as `move`.
    #[serde(rename = "move")]
    pub san: String,
}

/// Another place that bears on a [`Diagnostic`](crate::Diagnostic): an earlier move, or another
/// game.
///
/// ```
/// let pgn = "1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6\n4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6 *";
/// let mut found = Vec::new();
/// chesskit::Validator::new().validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))?;
/// let place = &found[0].related()[0];
/// assert_eq!((found[0].line, place.line, &*place.message), (2, 1, "this may have been `Nbd2`"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// The name of the input, if it is not the diagnostic's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line, from 1.
    pub line: u64,
    /// The first character within the line, from 1.
    pub column: u64,
    /// The column after the last character on that line.
    pub end_column: u64,
    /// The number of the record in its input, from 1.
    pub record: Option<u64>,
    /// What there is to see.
    pub message: String,
    /// A printable stretch of the line, and the place's bytes within it. Earlier games are not
    /// kept, so they have none.
    #[serde(skip)]
    pub excerpt: Option<(String, Range<usize>)>,
    /// Whether no other place is likelier to hold the mistake.
    #[serde(skip)]
    pub is_likeliest: bool,
}

/// A place in a finding's own record that may be the real mistake, before its line is known.
#[derive(Clone, Debug)]
pub(crate) struct Suspect {
    pub(crate) span: Span,
    pub(crate) label: String,
    pub(crate) is_likeliest: bool,
    /// The ply and the SAN of a `Repair` at this place.
    pub(crate) repair: Option<(u32, String)>,
    /// The change that the guess stands for, in words and as edits. A move that is missing and
    /// unknown has none.
    pub(crate) correction: Option<(String, Vec<Edit>)>,
}
