//! The library's errors.

use std::{error::Error, fmt, io, ops::Range};

use crate::{
    lint::{Diagnostic, Finding, rules},
    syntax::similar::did_you_mean,
};

/// Why a text is not a position, a move, a name, a field or a query, and where in it. It also says
/// why a move cannot be played, or a game cannot be edited. What was to change is then as it was.
///
/// ```
/// use chesskit::{ParseErrorKind, Position};
///
/// let error = "4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2".parse::<Position>().unwrap_err();
/// assert_eq!((error.kind(), error.span()), (ParseErrorKind::InvalidPosition, 27..29));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    kind: ParseErrorKind,
    span: Range<usize>,
    message: String,
    /// For a query, the lines that show the place.
    picture: String,
}

/// The kinds of [`ParseError`].
///
/// ```
/// use chesskit::{ParseErrorKind, Position};
///
/// let kind = |text| Position::default().parse_move(text).unwrap_err().kind();
/// assert_eq!(kind("e9"), ParseErrorKind::Syntax);
/// assert_eq!(kind("e5"), ParseErrorKind::IllegalMove);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text does not follow the grammar, or is not a known name.
    Syntax,
    /// The fields can be read, but play from them is undefined, or they give a right that the board
    /// rules out.
    InvalidPosition,
    /// The text names no legal move, or a [`Move`](crate::Move) is not legal in this position.
    IllegalMove,
    /// The text fits more than one legal move.
    AmbiguousMove,
    /// The text is no known name, and the message suggests one.
    Misspelled,
    /// The field is of a ply, where there is one value for each game.
    FieldOfPly,
    /// A condition holds several comparisons, which only a query can.
    NeedsQuery,
    /// The start or the main line of a [`GameView`](crate::GameView) cannot be replayed. Return the
    /// error, and the reader says why.
    Unplayable,
    /// The node has been removed, or is of another game.
    UnknownNode,
    /// The edit would break the game, as a result that contradicts a mate would.
    RefusedEdit,
}

impl ParseError {
    pub(crate) fn new(kind: ParseErrorKind, span: Range<usize>, message: String) -> ParseError {
        let picture = String::new();
        ParseError {
            kind,
            span,
            message,
            picture,
        }
    }

    /// An error about a value that is no text.
    pub(crate) fn without_span(kind: ParseErrorKind, message: impl Into<String>) -> ParseError {
        ParseError::new(kind, 0..0, message.into())
    }

    pub(crate) fn syntax(span: Range<usize>, message: String) -> ParseError {
        ParseError::new(ParseErrorKind::Syntax, span, message)
    }

    pub(crate) fn with_picture(self, picture: String) -> ParseError {
        ParseError { picture, ..self }
    }

    /// Adds the one of `known` that `name` may stand for, if there is one.
    pub(crate) fn suggesting<'a>(
        mut self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> ParseError {
        let suggestion = did_you_mean(name, known);
        if !suggestion.is_empty() {
            self.kind = ParseErrorKind::Misspelled;
            self.message += &suggestion;
        }
        self
    }

    pub(crate) fn from_finding(finding: Finding) -> ParseError {
        use rules::{moves::*, position::*};
        let kind = match finding.rule {
            rule if [&INVALID_POSITION, &STALE_CASTLING, &INVALID_EN_PASSANT].contains(&rule) => {
                ParseErrorKind::InvalidPosition
            }
            rule if [&AMBIGUOUS_MOVE, &MISSING_PROMOTION].contains(&rule) => {
                ParseErrorKind::AmbiguousMove
            }
            rule if *rule == ILLEGAL_MOVE => ParseErrorKind::IllegalMove,
            _ => ParseErrorKind::Syntax,
        };
        ParseError::new(kind, finding.span.range(), finding.message)
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// What is wrong. A query's error also displays the text, with a caret under the place.
    pub fn cause(&self) -> &str {
        &self.message
    }

    /// The faulty bytes of the text. The range is empty where something is missing, or there is no text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.message, self.picture)
    }
}

impl Error for ParseError {}

/// Why [`Games`](crate::Games) has no game to give.
///
/// ```
/// use chesskit::{Games, ReadError};
///
/// let first = Games::new("1. e5 *".as_bytes()).next();
/// assert!(matches!(first, Some(Err(ReadError::Invalid(found))) if found.rule == "illegal-move"));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The reader has failed. No more games follow.
    Io(io::Error),
    /// A game's start or main line cannot be replayed, or the input is not PGN. The next game can
    /// still be read.
    Invalid(Diagnostic),
    /// The function that was given to [`next_view`](crate::Games::next_view) has failed for a reason
    /// of its own. The next game can still be read.
    Work(ParseError),
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Io(error) => error.fmt(formatter),
            ReadError::Invalid(diagnostic) => diagnostic.fmt(formatter),
            ReadError::Work(error) => error.fmt(formatter),
        }
    }
}

impl Error for ReadError {}
