//! The moves that a player has prepared, by position.

use std::{collections::HashSet, sync::Arc};

use xxhash_rust::xxh3::xxh3_64;

use super::{BookEntry, holds, is_book_move};
use crate::{
    board::{Move, MoveCode, Position},
    lint::Diagnostic,
    record::Game,
    replay::{LineFault, Ply, Visitor},
};

/// The moves that a player has prepared. It goes by position, so the order of moves does not
/// matter. It is cheap to clone.
///
/// ```
/// use chesskit::{Position, ReadOptions, Repertoire};
///
/// let pgn = "1. e4 (1. d4 d5 2. c4) 1... e5 *";
/// let repertoire = Repertoire::from_pgn(pgn.as_bytes(), ReadOptions::default())?;
/// let start = Position::default();
/// let moves = [start.parse_move("e4")?, start.parse_move("d4")?];
/// assert_eq!(repertoire.moves(&start), moves);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Repertoire(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    /// Sorted by the key of the position. The moves of one position are in the order of the file.
    entries: Vec<(u64, MoveCode)>,
    /// A book has Polyglot keys, which do not tell variants apart. Games have `position_key`.
    is_book: bool,
    warnings: Vec<Diagnostic>,
}

/// What a repertoire says of one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Preparation {
    /// It has no move for the position.
    #[default]
    NoMove,
    ThisMove,
    OtherMoves,
}

impl Repertoire {
    pub(crate) fn of_book(entries: impl Iterator<Item = BookEntry>) -> Repertoire {
        let entries = entries.map(|entry| (entry.key, entry.code)).collect();
        Repertoire(Arc::new(Contents {
            entries,
            is_book: true,
            warnings: Vec::new(),
        }))
    }

    /// The legal moves that it has for the position, in the order of its file.
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut legal_moves = None;
        for code in self.codes(position) {
            let legal_moves = legal_moves.get_or_insert_with(|| position.legal_moves());
            let found = legal_moves.iter().find(|&&legal| self.means(code, legal));
            if let Some(&legal) = found.filter(|legal| !moves.contains(*legal)) {
                moves.push(legal);
            }
        }
        moves
    }

    /// The places in its PGN that suggest lost moves, such as a comment that was never closed.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }

    pub(crate) fn preparation(&self, position: &Position, played: Move) -> Preparation {
        let mut codes = self.codes(position).peekable();
        if codes.peek().is_none() {
            Preparation::NoMove
        } else if codes.any(|code| self.means(code, played)) {
            Preparation::ThisMove
        } else if self.moves(position).is_empty() {
            // A book may hold illegal moves.
            Preparation::NoMove
        } else {
            Preparation::OtherMoves
        }
    }

    fn means(&self, code: MoveCode, played: Move) -> bool {
        if self.0.is_book {
            is_book_move(code, played)
        } else {
            code == MoveCode::of(played)
        }
    }

    fn codes(&self, position: &Position) -> impl Iterator<Item = MoveCode> {
        let (key, entries) = match self.0.is_book {
            false => (position_key(position), &self.0.entries[..]),
            true if holds(position) => (position.polyglot_key(), &self.0.entries[..]),
            true => (0, &[][..]),
        };
        let first = entries.partition_point(|entry| entry.0 < key);
        let here = entries[first..].iter();
        here.map_while(move |&(own, code)| (own == key).then_some(code))
    }
}

/// Equal for positions that count as a repetition.
fn position_key(position: &Position) -> u64 {
    xxh3_64(position.identity().as_flattened())
}

/// Gathers the moves of games, with all their variations.
#[derive(Default)]
pub(crate) struct RepertoireBuilder {
    entries: Vec<(u64, MoveCode)>,
    seen: HashSet<(u64, u16)>,
    has_fault: bool,
}

impl RepertoireBuilder {
    /// False if the main line or a variation cannot be replayed to its end.
    pub(crate) fn add(&mut self, game: &Game<'_>) -> bool {
        let is_playable = game
            .start()
            .is_ok_and(|start| game.visit(&start, self).is_some());
        is_playable && !self.has_fault
    }

    pub(crate) fn finish(mut self, warnings: Vec<Diagnostic>) -> Repertoire {
        self.entries.sort_by_key(|entry| entry.0);
        Repertoire(Arc::new(Contents {
            entries: self.entries,
            is_book: false,
            warnings,
        }))
    }
}

impl Visitor for RepertoireBuilder {
    fn ply(&mut self, ply: &Ply) {
        // A null move shows a threat, and is no move to play.
        if ply.played().is_null() {
            return;
        }
        let (key, code) = (position_key(&ply.before()), MoveCode::of(ply.played()));
        if self.seen.insert((key, code.0)) {
            self.entries.push((key, code));
        }
    }

    fn fault(&mut self, _: LineFault, _: usize, _: usize, _: usize, _: &Position) {
        self.has_fault = true;
    }
}
