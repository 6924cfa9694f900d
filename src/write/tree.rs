//! A game as an owned tree of moves, annotations and variations.

use serde::Serialize;

use super::san::{self, MoveStyle};
use crate::{
    board::{Move, Position},
    record::Game,
    replay::{LineFault, MainLine, Ply, Visitor},
    syntax::{
        Span,
        pgn::{CommentKind, Token, TokenKind},
        text::Charset,
    },
};

/// A sequence of moves: a game's main line, or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The comments before the first move.
    pub comments: Vec<String>,
    /// The moves, in order.
    pub moves: Vec<Node>,
    /// The text from a fault on, in a variation that could not be played to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread: Option<String>,
}

/// A move of a game, with what the annotator has said of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// The move, to be given to [`Position::play`].
    #[serde(skip)]
    pub played: Move,
    /// The move in standard algebraic notation, however the game spelled it.
    pub san: String,
    /// The move in UCI notation.
    pub uci: String,
    /// Its numeric annotation glyphs. `!` is 1, `?` is 2, and so on.
    pub nags: Vec<u16>,
    /// The comments after it.
    pub comments: Vec<String>,
    /// The lines that could have been played in its place.
    pub variations: Vec<Line>,
}

/// `None` if the main line is in doubt.
pub(crate) fn tree(game: &Game<'_>, start: &Position) -> Option<(Line, MainLine)> {
    let mut builder = Builder {
        game,
        charset: Charset::of(game.text),
        line: Line::default(),
        parents: Vec::new(),
        early_nags: Vec::new(),
    };
    let main_line = game.visit(start, &mut builder)?;
    Some((builder.line, main_line))
}

struct Builder<'a> {
    game: &'a Game<'a>,
    charset: Charset,
    line: Line,
    parents: Vec<Line>,
    /// NAGs that stand before the first move of their line.
    early_nags: Vec<u16>,
}

impl Builder<'_> {
    fn text(&self, bytes: &[u8]) -> String {
        self.charset
            .decode(bytes.trim_ascii())
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    }
}

impl Visitor for Builder<'_> {
    fn ply(&mut self, ply: &Ply) {
        self.line.moves.push(Node {
            played: ply.played(),
            san: super::to_string(|out| MoveStyle::SAN.ply(out, ply)),
            uci: super::to_string(|out| san::uci(out, &ply.after, ply.played())),
            nags: std::mem::take(&mut self.early_nags),
            comments: Vec::new(),
            variations: Vec::new(),
        });
    }

    fn token(&mut self, _: usize, token: &Token, _: usize, _: &Position) {
        match token.kind {
            TokenKind::Nag(value, _) => self
                .line
                .moves
                .last_mut()
                .map_or(&mut self.early_nags, |node| &mut node.nags)
                .push(value),
            TokenKind::Comment(kind) if kind != CommentKind::Escape => {
                let comment = self.text(token.comment(self.game.text).unwrap_or_default());
                self.line
                    .moves
                    .last_mut()
                    .map_or(&mut self.line.comments, |node| &mut node.comments)
                    .push(comment);
            }
            TokenKind::Open => self.parents.push(std::mem::take(&mut self.line)),
            TokenKind::Close => {
                self.early_nags.clear();
                let variation =
                    std::mem::replace(&mut self.line, self.parents.pop().unwrap_or_default());
                if let Some(node) = self.line.moves.last_mut() {
                    node.variations.push(variation);
                }
            }
            _ => {}
        }
    }

    fn fault(&mut self, fault: LineFault, index: usize, resume: usize, _: usize, _: &Position) {
        let tokens = &self.game.syntax.tokens;
        let unread = self
            .text(Span::through(tokens[index].span, tokens[resume - 1].span).of(self.game.text));
        match fault {
            LineFault::OrphanVariation => self.line.comments.push(unread),
            _ => self.line.unread = Some(unread),
        }
    }
}
