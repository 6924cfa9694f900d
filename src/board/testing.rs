//! Short ways to write squares and positions in unit tests.

use super::{Bitboard, Position, Square};

pub(crate) fn square(name: &str) -> Square {
    name.parse().unwrap()
}

/// Names separated by spaces.
pub(crate) fn squares(names: &str) -> Bitboard {
    let mut set = Bitboard::EMPTY;
    for name in names.split_whitespace() {
        set |= Bitboard::of(square(name));
    }
    set
}

pub(crate) fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// The position after moves that are separated by spaces.
pub(crate) fn play(start: &Position, moves: &str) -> Position {
    let mut position = start.clone();
    for text in moves.split_whitespace() {
        position.play(position.parse_move(text).unwrap()).unwrap();
    }
    position
}
