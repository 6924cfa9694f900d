//! Which of a record's copies is the best.

use crate::{
    record::{Game, Item, notes::lichess_commands},
    syntax::pgn::{CommentKind, TokenKind},
};

/// How good a copy is. Each count decides only if those before it are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    plies: u32,
    /// Comments with words, NAGs and the moves of variations; or the operations of a position.
    annotations: u32,
    /// Clocks and evaluations count here too.
    comment_bytes: u32,
}

impl Rank {
    pub(super) fn of(item: &Item<'_>) -> Rank {
        match item {
            Item::Game(game) => Rank::of_game(game),
            Item::Position(line) => Rank {
                annotations: line.operations.list.len() as u32,
                ..Rank::default()
            },
            _ => Rank::default(),
        }
    }

    /// A better rank has a lower key.
    pub(super) fn sort_key(self) -> Vec<u8> {
        let counts = [self.plies, self.annotations, self.comment_bytes];
        counts.map(|count| (!count).to_be_bytes()).concat()
    }

    fn of_game(game: &Game<'_>) -> Rank {
        let mut rank = Rank {
            plies: game.syntax.plies,
            ..Rank::default()
        };
        let mut moves = 0;
        for token in &game.syntax.tokens {
            let comment = token.comment(game.text);
            if let (Some(comment), TokenKind::Comment(CommentKind::Lichess)) = (comment, token.kind)
            {
                // It starts with a space, and each command brings two more.
                let spaces = if lichess_commands(comment) == (true, true) {
                    5
                } else {
                    3
                };
                rank.comment_bytes += comment.len() as u32 - spaces;
            } else if let Some(comment) = comment {
                rank.annotations += u32::from(has_words(comment));
                // Spaces do not count, since they depend on how the lines are wrapped.
                let visible = comment.iter().filter(|byte| !byte.is_ascii_whitespace());
                rank.comment_bytes += visible.count() as u32;
            }
            moves += u32::from(matches!(token.kind, TokenKind::Move(_)));
            rank.annotations += u32::from(matches!(token.kind, TokenKind::Nag(..)));
        }
        rank.annotations += moves.saturating_sub(rank.plies);
        rank
    }
}

/// Whether a comment has more than commands such as `[%clk 0:03:00]`.
fn has_words(comment: &[u8]) -> bool {
    comment.split_inclusive(|&byte| byte == b']').any(|part| {
        let part = part.trim_ascii();
        !part.is_empty() && !part.starts_with(b"[%")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        record::{Items, ReadOptions},
        syntax::sniff::Notation,
    };

    fn rank(text: &str) -> Rank {
        let mut items = Items::default();
        Rank::of(&items.first(text.as_bytes(), Notation::Pgn, ReadOptions::default()))
    }

    #[test]
    fn the_spacing_of_commands_does_not_count() {
        for commands in [
            "[%clk 0:03:00]",
            "[%eval -10.25]",
            "[%eval #1] [%clk 0:03:00]",
        ] {
            let as_lichess = rank(&format!("1. e4 {{ {commands} }} *"));
            assert_eq!(as_lichess, rank(&format!("1. e4 {{{commands}}} *")));
        }
    }

    #[test]
    fn length_comes_before_annotations_and_those_before_clocks() {
        let ranks = [
            "1. e4 *",
            "1. e4 {[%clk 0:03:00] [%eval 0.2]} *",
            "1. e4! *",
            "1. e4 {good} *",
            "1. e4 {[%clk 0:03:00] good} *",
            "1. e4 (1. d4 d5) *",
            "1. e4 e5 *",
        ]
        .map(rank);
        assert!(ranks.is_sorted_by(|one, other| one < other), "{ranks:?}");
    }
}
