//! What is played from a position: in games, in Polyglot opening books and in repertoires.

mod count;
mod explore;
mod repertoire;

pub(crate) use count::{BookRules, MoveCount, combine, weigh};
pub(crate) use explore::next_moves;
pub use repertoire::Repertoire;
pub(crate) use repertoire::{Preparation, RepertoireBuilder};

use crate::board::{Move, MoveCode, Position};

/// Whether a book can hold the position. Its key says nothing of the rules, so an engine would take
/// any other for standard chess.
pub(crate) fn holds(position: &Position) -> bool {
    !position.is_chess960() && !position.is_variant()
}

/// Whether a book's code means this move. Some programs write castling as the king's two steps, and
/// not as the format has it.
pub(crate) fn is_book_move(code: MoveCode, played: Move) -> bool {
    let steps = played.from.index() << 6 | played.destination().index();
    MoveCode::of(played) == code || (played.is_castling() && usize::from(code.0) == steps)
}

/// One move of one position in a book. A book is these, sorted by key, with nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookEntry {
    pub(crate) key: u64,
    pub(crate) code: MoveCode,
    pub(crate) weight: u16,
}

impl BookEntry {
    pub(crate) const SIZE: usize = 16;

    /// Big-endian: the key, the move, the weight, and four bytes that engines may use for learning.
    pub(crate) fn to_bytes(self) -> [u8; BookEntry::SIZE] {
        let (key, code) = (u128::from(self.key), u128::from(self.code.0));
        (key << 64 | code << 48 | u128::from(self.weight) << 32).to_be_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; BookEntry::SIZE]) -> BookEntry {
        let bits = u128::from_be_bytes(bytes);
        BookEntry {
            key: (bits >> 64) as u64,
            code: MoveCode((bits >> 48) as u16),
            weight: (bits >> 32) as u16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_sixteen_big_endian_bytes() {
        let bytes = [1, 2, 3, 4, 5, 6, 7, 8, 3, 0x1c, 1, 0, 0, 0, 0, 0];
        let entry = BookEntry {
            key: 0x0102_0304_0506_0708,
            code: MoveCode(12 << 6 | 28),
            weight: 256,
        };
        assert_eq!(
            (entry.to_bytes(), BookEntry::from_bytes(bytes)),
            (bytes, entry)
        );
    }
}
