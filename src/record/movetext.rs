//! Movetext as a sequence of moves, annotations and parentheses, without its spelling.
//!
//! A record's tokens and an owned game's tree both yield this sequence, so whatever consumes it is
//! written once.

use super::{Damage, Game};
use crate::{
    board::Position,
    replay::{LineFault, MainLine, Ply, Visitor, replay_slowly},
    syntax::{
        Span, leaf,
        pgn::{self, CommentKind, Outcome, Token, TokenKind},
    },
};

/// Takes the parts of movetext in the order in which they are written.
pub(crate) trait MovetextSink {
    fn ply(&mut self, ply: &Ply);

    /// A NAG belongs to the move before it or, at the start of a line, to the line's first move.
    fn nag(&mut self, value: u16);

    fn text(&mut self, kind: TextKind, text: &[u8]);

    /// A variation starts. It is an alternative to the latest move.
    fn open(&mut self);

    fn close(&mut self);
}

/// The kinds of text between moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// What stood between braces.
    Braces,
    /// A clock or an evaluation as Lichess writes them, with the braces.
    Lichess,
    /// A comment that may hold any character, such as what follows a `;`.
    Free,
    /// A line that starts with `%`.
    Escape,
    /// Words that are neither moves nor a comment, such as a result inside a variation.
    Stray,
    /// The rest of a variation, from a move that cannot be played.
    Unread,
    /// A variation that has no move before it to replace, with its parentheses.
    Orphan,
}

impl TextKind {
    /// The part of `text` that is an annotator's comment, if it is one.
    pub(crate) fn comment(self, text: &[u8]) -> Option<&[u8]> {
        match self {
            TextKind::Braces | TextKind::Free => Some(text.trim_ascii()),
            TextKind::Lichess => Some(text[1..text.len() - 1].trim_ascii()),
            _ => None,
        }
    }
}

impl Game<'_> {
    /// Replays the game into `sink`. If the main line cannot be replayed the result is `None`, and
    /// what the sink has taken must be discarded.
    #[inline(always)]
    pub(crate) fn feed(&self, start: &Position, sink: &mut impl MovetextSink) -> Option<MainLine> {
        let mut feeder = Feeder {
            text: self.text,
            tokens: &self.syntax.tokens,
            sink,
        };
        self.visit(start, &mut feeder)
    }

    /// As `feed`, for showing a broken game: the sink gets whatever can be played.
    pub(crate) fn feed_broken(&self, start: &Position, sink: &mut impl MovetextSink) {
        let mut feeder = Feeder {
            text: self.text,
            tokens: &self.syntax.tokens,
            sink,
        };
        self.visit_broken(start, &mut feeder);
    }

    /// As `visit`, but also in a game that is damaged, as one is while it is being typed.
    pub(crate) fn visit_broken(&self, start: &Position, visitor: &mut dyn Visitor) {
        if !matches!(self.damage(), Some((Damage::TooDeep, _))) {
            let tokens = &self.syntax.tokens;
            let language = self.detect_language(tokens, start).language;
            replay_slowly(tokens, start, language, visitor);
        }
    }

    /// As `feed`, without a replay. `plies` has a ply for every move of the game.
    pub(crate) fn feed_plies(&self, plies: &[Ply], sink: &mut impl MovetextSink) {
        let mut feeder = Feeder {
            text: self.text,
            tokens: &self.syntax.tokens,
            sink,
        };
        let mut plies = plies.iter();
        for token in &self.syntax.tokens {
            match token.kind {
                TokenKind::Move(_) => plies.next().into_iter().for_each(|ply| feeder.ply(ply)),
                _ => feeder.other_token(token),
            }
        }
    }
}

struct Feeder<'a, S> {
    text: &'a [u8],
    tokens: &'a [Token],
    sink: &'a mut S,
}

impl<S: MovetextSink> Visitor for Feeder<'_, S> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        self.sink.ply(ply);
    }

    #[inline(always)]
    fn token(&mut self, _: usize, token: &Token, _: usize, _: &Position) {
        self.other_token(token);
    }

    fn fault(&mut self, fault: LineFault, index: usize, resume: usize, _: usize, _: &Position) {
        let kind = match fault {
            LineFault::OrphanVariation => TextKind::Orphan,
            _ => TextKind::Unread,
        };
        let span = self.tokens[index]
            .span
            .through(self.tokens[resume - 1].span);
        self.sink.text(kind, span.of(self.text));
    }
}

impl<S: MovetextSink> Feeder<'_, S> {
    #[inline(always)]
    fn other_token(&mut self, token: &Token) {
        match token.kind {
            TokenKind::Number(_) => {}
            TokenKind::Comment(CommentKind::Lichess) => {
                self.sink.text(TextKind::Lichess, token.span.of(self.text));
            }
            _ => self.rare_token(token),
        }
    }

    #[inline(never)]
    fn rare_token(&mut self, token: &Token) {
        let whole = token.span.of(self.text);
        let inside = token.comment(self.text).unwrap_or_default();
        match token.kind {
            TokenKind::Nag(value, _) => self.sink.nag(value),
            TokenKind::Open => self.sink.open(),
            TokenKind::Close => self.sink.close(),
            TokenKind::Comment(CommentKind::Escape) => self.sink.text(TextKind::Escape, whole),
            TokenKind::Comment(CommentKind::Line) => self.sink.text(TextKind::Free, inside),
            TokenKind::Comment(_) => self.sink.text(TextKind::Braces, inside),
            TokenKind::Stray if self.is_redundant(token.span) => {}
            TokenKind::Stray | TokenKind::InnerMarker => self.sink.text(TextKind::Stray, whole),
            _ => {}
        }
    }

    /// Whether the stray text is only a comma between moves, or a repeat of the marker.
    fn is_redundant(&self, stray: Span) -> bool {
        let text = stray.of(self.text);
        text == b","
            || leaf::whole(pgn::outcome, text).is_some_and(|outcome| {
                outcome == Outcome::Open
                    || self.text[..stray.start()].trim_ascii_end().ends_with(text)
            })
    }
}
