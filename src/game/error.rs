//! Why an edit was refused.

use std::{error::Error, fmt};

use crate::{
    Outcome,
    syntax::{pgn::MAX_DEPTH, text::excerpt},
};

/// Why a [`Game`](crate::Game) has refused an edit. The game is then as it was before.
///
/// ```
/// use chesskit::{EditError, Game};
///
/// let error = Game::default().set_tag("White Elo", "2400").unwrap_err();
/// assert_eq!(error, EditError::InvalidTagName("White Elo".to_owned()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The node has been removed, or is of another game.
    UnknownNode,
    /// The edit needs a move, and was given [`NodeId::START`](crate::NodeId::START).
    NotAMove,
    /// The move cannot be played there. The text says why.
    IllegalMove(String),
    /// Variations would nest more than 1,000 deep, which could not be read back.
    TooDeep,
    /// The name of a tag may hold only ASCII letters, digits and `_`.
    InvalidTagName(String),
    /// The value of the tag of this name would hold a line break or another control character.
    InvalidTagValue(String),
    /// The game has a tag of this name already.
    TagExists(String),
    /// The tag is FEN, SetUp or Variant, on which the meaning of the moves depends.
    SetupTag(String),
    /// This value of the Result tag is not a result.
    InvalidResult(String),
    /// The main line ends in mate or stalemate, and so the result must be this one.
    ResultDecided(Outcome),
}

impl fmt::Display for EditError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |text: &str| format!("`{}`", excerpt(text.as_bytes()));
        let message = match self {
            EditError::UnknownNode => "the move has been removed, or is of another game".to_owned(),
            EditError::NotAMove => "the start of a game is not a move".to_owned(),
            EditError::IllegalMove(reason) => reason.clone(),
            EditError::TooDeep => format!("variations would nest more than {MAX_DEPTH} deep"),
            EditError::InvalidTagName(name) => format!(
                "{} is not a tag name: use only ASCII letters, digits and `_`",
                quote(name)
            ),
            EditError::InvalidTagValue(name) => format!(
                "the value of {} holds a line break or another control character",
                quote(name)
            ),
            EditError::TagExists(name) => format!("the game has a tag {} already", quote(name)),
            EditError::SetupTag(name) => format!(
                "the tag {} cannot be edited, since the moves depend on it",
                quote(name)
            ),
            EditError::InvalidResult(value) => format!(
                "{} is not a result: use `1-0`, `0-1`, `1/2-1/2` or `*`",
                quote(value)
            ),
            EditError::ResultDecided(outcome) => {
                format!("the game ends in mate or stalemate, so its result is {outcome}")
            }
        };
        formatter.write_str(&message)
    }
}

impl Error for EditError {}
