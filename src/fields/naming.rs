//! Names that cannot be used as fields.

use std::fmt;

use super::registry::Builtin;
use crate::{
    ParseError, ParseErrorKind,
    syntax::{opcode::Operands, text::excerpt},
};

/// Tags that many files have. They may be named in lower case although they resemble a built-in
/// field.
pub(super) const COMMON_TAGS: [&str; 27] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "WhiteTitle",
    "BlackTitle",
    "ECO",
    "Opening",
    "Variation",
    "TimeControl",
    "Termination",
    "PlyCount",
    "EventDate",
    "UTCDate",
    "UTCTime",
    "Annotator",
    "Variant",
    "Time",
    "Link",
    "Mode",
    "Board",
    "Moves",
];

/// Why a name cannot be used as a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FieldError {
    /// The name is empty.
    NoName,
    /// This field is named twice.
    Twice(String),
    /// This is a field of a ply, where there is one value for each game.
    OfPly(String),
    /// The name is too like that of a built-in field to be taken for a tag.
    Misspelled {
        /// As it was written.
        name: String,
        /// The built-in field.
        meant: &'static str,
    },
}

impl fmt::Display for FieldError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldError::NoName => write!(formatter, "a field has no name"),
            FieldError::Twice(name) => {
                write!(
                    formatter,
                    "the field `{}` is given twice",
                    excerpt(name.as_bytes())
                )
            }
            FieldError::OfPly(name) => write!(
                formatter,
                "the field `{name}` has a value for each ply, and not one for the game"
            ),
            FieldError::Misspelled { name, meant } => write!(
                formatter,
                "there is no field `{name}`; did you mean `{meant}`? \
                 For a tag of that name, write `tag:{name}`",
                name = excerpt(name.as_bytes())
            ),
        }
    }
}

impl From<FieldError> for ParseError {
    fn from(error: FieldError) -> ParseError {
        let (kind, name) = match &error {
            FieldError::OfPly(name) => (ParseErrorKind::FieldOfPly, name.as_str()),
            FieldError::Misspelled { name, .. } => (ParseErrorKind::Misspelled, name.as_str()),
            FieldError::Twice(name) => (ParseErrorKind::Syntax, name.as_str()),
            FieldError::NoName => (ParseErrorKind::Syntax, ""),
        };
        ParseError::new(kind, 0..name.len(), error.to_string())
    }
}

/// The built-in field that `name` is too like to be meant as a tag. Any other slip is reported once
/// no record has had it.
pub(super) fn misspelled(name: &str) -> Option<&'static str> {
    let lower = name.to_ascii_lowercase();
    let may_be_builtin = name.starts_with(char::is_lowercase)
        || matches!(lower.as_str(), "san" | "uci" | "ply" | "plies");
    let is_known = name.starts_with("tag:")
        || Operands::of(name.as_bytes()).is_some()
        || COMMON_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    if !may_be_builtin || is_known || name.len() > 40 {
        return None;
    }
    // A name such as `move` or `score_cp` may be a table's column.
    let entries = Builtin::ALL.iter().map(|builtin| builtin.entry());
    let mut names = entries
        .filter(|entry| !entry.yields)
        .map(|entry| entry.name);
    let distance = |known: &&str| strsim::osa_distance(&lower, known);
    let nearest = names.clone().chain(["player"]).min_by_key(distance)?;
    if lower != "player" && distance(&nearest) <= 1 + nearest.len() / 6 {
        return Some(nearest);
    }
    // `polyglot_after`, or `fen_bef`. A bare `cp` or `mate` is a column of Lichess's evaluations.
    names.find(|known| {
        let is_extended = lower
            .strip_prefix(known)
            .is_some_and(|rest| rest.starts_with('_'));
        is_extended || (lower.contains('_') && known.starts_with(&lower))
    })
}
