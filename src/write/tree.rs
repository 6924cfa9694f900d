//! A game as nested lists of moves, annotations and variations, for the field `tree` and for serde.

use serde::Serialize;

use super::san::{self, MoveStyle};
use crate::{
    board::Position,
    record::{Game, MovetextSink, TextKind},
    replay::{MainLine, Ply},
};

/// A sequence of moves: a game's main line, or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Line {
    /// The comments before the first move.
    comments: Vec<String>,
    /// The moves, in order.
    moves: Vec<Node>,
    /// The text from a fault on, in a variation that could not be played to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<String>,
}

/// A move of a game, with what the annotator has said of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Node {
    /// The move in standard algebraic notation, however the game spelled it.
    san: String,
    /// The move in UCI notation.
    uci: String,
    /// Its numeric annotation glyphs. `!` is 1, `?` is 2, and so on.
    nags: Vec<u16>,
    /// The comments after it.
    comments: Vec<String>,
    /// The lines that could have been played in its place.
    variations: Vec<Line>,
}

/// `None` if the main line cannot be replayed.
pub(crate) fn tree(game: &Game<'_>, start: &Position) -> Option<(Line, MainLine)> {
    let mut builder = LineBuilder::default();
    let main_line = game.feed(start, &mut builder)?;
    Some((builder.finish(), main_line))
}

#[derive(Default)]
pub(crate) struct LineBuilder {
    line: Line,
    parents: Vec<Line>,
    /// NAGs that stand before the first move of their line.
    early_nags: Vec<u16>,
}

impl LineBuilder {
    pub(crate) fn finish(self) -> Line {
        self.line
    }
}

fn with_line_feeds(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes.trim_ascii());
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl MovetextSink for LineBuilder {
    fn ply(&mut self, ply: &Ply) {
        self.line.moves.push(Node {
            san: super::to_string(|out| MoveStyle::SAN.ply(out, ply)),
            uci: super::to_string(|out| san::uci(out, &ply.after, ply.played())),
            nags: std::mem::take(&mut self.early_nags),
            comments: Vec::new(),
            variations: Vec::new(),
        });
    }

    fn nag(&mut self, value: u16) {
        match self.line.moves.last_mut() {
            Some(node) => node.nags.push(value),
            None => self.early_nags.push(value),
        }
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        let comment = match (kind, kind.comment(text)) {
            (TextKind::Unread, _) => {
                self.line.unread = Some(with_line_feeds(text));
                return;
            }
            (TextKind::Orphan, _) => with_line_feeds(text),
            (_, Some(comment)) => with_line_feeds(comment),
            (_, None) => return,
        };
        match self.line.moves.last_mut() {
            Some(node) => node.comments.push(comment),
            None => self.line.comments.push(comment),
        }
    }

    fn open(&mut self) {
        self.parents.push(std::mem::take(&mut self.line));
    }

    fn close(&mut self) {
        self.early_nags.clear();
        let variation = std::mem::replace(&mut self.line, self.parents.pop().unwrap_or_default());
        if let Some(node) = self.line.moves.last_mut() {
            node.variations.push(variation);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::with_record;

    fn moves(text: &str) -> Vec<Node> {
        with_record(text.as_bytes(), |game| {
            tree(game, &Position::default()).unwrap().0.moves
        })
    }

    #[test]
    fn a_nag_belongs_to_the_move_before_it_or_else_to_the_first() {
        let moves = moves("$14 1. e4 $1 ($142 1. d4) $2 e5 *");
        assert_eq!(moves[0].nags, [14, 1, 2]);
        assert_eq!(moves[0].variations[0].moves[0].nags, [142]);
        assert!(moves[1].nags.is_empty());
    }

    #[test]
    fn the_rest_of_a_broken_variation_is_kept_as_text() {
        let variation = &moves("1. e4 ({a} 1. d4 Ke7 2. c4) *")[0].variations[0];
        assert_eq!(variation.comments, ["a"]);
        assert_eq!(variation.unread.as_deref(), Some("Ke7 2. c4"));
    }
}
