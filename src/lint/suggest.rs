//! A second look at the game around a move that cannot be played: what came before it, and what was
//! probably meant.

use crate::{
    board::{Move, Position},
    replay::{MoveFault, Ply, Visitor, replay_slowly, resolve},
    syntax::{
        Language,
        pgn::{Token, TokenKind},
        san::WrittenMove,
    },
};

/// How many tokens after the fault are looked at.
const HORIZON: usize = 300;

/// Where in a game a faulty move stands.
pub(crate) struct Context<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) index: usize,
    /// The end of the move's line.
    pub(super) resume: usize,
    pub(super) start: &'a Position,
    pub(super) has_fen: bool,
}

impl Context<'_> {
    /// The moves that lead to the fault.
    pub(super) fn history(&self, language: &Language) -> Vec<Move> {
        let mut history = History::default();
        replay_slowly(
            &self.tokens[..self.index],
            self.start,
            language,
            &mut history,
        );
        history.moves
    }

    fn rest(&self) -> &[Token] {
        &self.tokens[self.index + 1..self.resume.min(self.index + HORIZON)]
    }

    pub(super) fn moves_after(&self) -> usize {
        self.rest()
            .iter()
            .filter_map(|token| token.written_move())
            .count()
    }
}

#[derive(Default)]
struct History {
    moves: Vec<Move>,
    /// For each open variation, where it branches and the move that it replaces.
    branches: Vec<(usize, Option<Move>)>,
}

impl Visitor for History {
    fn ply(&mut self, ply: &Ply) {
        self.moves.push(ply.played());
    }

    fn token(&mut self, _: usize, token: &Token, _: usize, _: &Position) {
        if token.kind == TokenKind::Open {
            let replaced = self.moves.pop();
            self.branches.push((self.moves.len(), replaced));
        } else if token.kind == TokenKind::Close
            && let Some((length, replaced)) = self.branches.pop()
        {
            self.moves.truncate(length);
            self.moves.extend(replaced);
        }
    }
}

/// What a move's own text and the position say about why it cannot be played.
pub(super) struct Hint {
    pub(super) help: String,
    /// The move that it names as the one meant.
    pub(super) meant: Option<Move>,
}

/// A move that the other player could make.
pub(super) fn other_side(
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &Language,
) -> Option<Hint> {
    if !matches!(fault, MoveFault::Illegal(_) | MoveFault::Castling(..)) {
        return None;
    }
    let passed = position.after(position.null_move()?);
    resolve(&passed, written, language).ok()?;
    Some(Hint {
        help: format!(
            "it would be legal for {}, so a move before it may be missing or repeated",
            passed.turn()
        ),
        meant: None,
    })
}
