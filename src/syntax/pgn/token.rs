//! The tokens of movetext. A variation is an `Open` and a `Close`, so nothing that reads them
//! recurses.

use super::Outcome;
use crate::syntax::{Span, san::WrittenMove};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) span: Span,
    pub(crate) kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum TokenKind {
    Move(WrittenMove),
    /// With the dots that touch it.
    Number(u32),
    Dots,
    /// The value is not yet known to be in range.
    Nag(u16, NagForm),
    Comment(CommentKind),
    /// The game termination marker. `None` is a result that PGN has no marker for, such as `0-0`,
    /// `0-1/2` or `+/-`.
    Marker(Option<Outcome>),
    /// A result inside a variation, where it ends nothing.
    InnerMarker,
    /// A no-break space or the like, or an ellipsis in place of dots.
    Typography,
    /// Text where no move can be meant: between games, between tags or after the marker. Also a
    /// comma, a draw offer, and a move number at the end of a line of play.
    Stray,
    Conflict(ConflictMark),
    Wrapper(Wrapper),
    /// Text where a move may have been meant.
    Unknown,
    Open,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NagForm {
    /// `$14`, or one of the six suffixes such as `!?`.
    Standard,
    /// `±`, `+-` and the like.
    Glyph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommentKind {
    Braces,
    /// A brace comment that holds a sound clock or evaluation and nothing else, spaced as
    /// Lichess does.
    Lichess,
    /// The same with any other spacing.
    Clocks,
    /// A brace comment with another opening brace inside.
    NestedBraces,
    /// A brace comment that runs into the next game or the end of the input.
    Unclosed,
    /// From `;` to the end of the line.
    Line,
    /// A line that starts with `%`.
    Escape,
}

/// What a forum puts around a game, such as `[pgn]` and `[/pgn]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrapper {
    Opening,
    Closing,
    /// Markdown's three backticks, which stand at both ends.
    Fence,
}

/// A line that version control leaves in a file that it could not merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConflictMark {
    Start,
    Middle,
    End,
}

impl ConflictMark {
    pub(crate) fn of(line: &[u8]) -> Option<ConflictMark> {
        match line.split_at_checked(7)? {
            (b"<<<<<<<", [] | [b' ', ..]) => Some(ConflictMark::Start),
            (b"=======", []) | (b"|||||||", [] | [b' ', ..]) => Some(ConflictMark::Middle),
            (b">>>>>>>", [] | [b' ', ..]) => Some(ConflictMark::End),
            _ => None,
        }
    }
}

impl Token {
    /// The text of a comment, without its delimiters.
    #[inline]
    pub(crate) fn comment(self, record: &[u8]) -> Option<&[u8]> {
        let TokenKind::Comment(kind) = self.kind else {
            return None;
        };
        let is_closed = matches!(
            kind,
            CommentKind::Braces
                | CommentKind::Lichess
                | CommentKind::Clocks
                | CommentKind::NestedBraces
        );
        Some(&record[self.span.start() + 1..self.span.end() - usize::from(is_closed)])
    }

    pub(crate) fn is_comment(self) -> bool {
        matches!(self.kind, TokenKind::Comment(_))
    }

    pub(crate) fn written_move(self) -> Option<WrittenMove> {
        if let TokenKind::Move(written) = self.kind {
            Some(written)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::pgn::GameSyntax;

    #[test]
    fn a_comment_loses_only_the_delimiters_that_it_has() {
        let (game, text) = GameSyntax::of("1. e4 {a} ;b\n%c\n{d");
        let comments = game
            .tokens
            .iter()
            .filter_map(|token| token.comment(text.as_bytes()));
        assert_eq!(comments.collect::<Vec<_>>(), [b"a", b"b", b"c", b"d"]);
    }

    #[test]
    fn a_conflict_mark_has_exactly_seven_characters() {
        assert_eq!(ConflictMark::of(b"<<<<<<< ours"), Some(ConflictMark::Start));
        assert_eq!(ConflictMark::of(b"======="), Some(ConflictMark::Middle));
        assert_eq!(ConflictMark::of(b"========"), None);
        assert_eq!(ConflictMark::of(b">>>>>>"), None);
    }
}
