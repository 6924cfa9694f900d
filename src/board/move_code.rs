//! A move in two bytes, as Polyglot books hold it.

use super::{Move, Position};

/// From the lowest bits: six for the destination, six for the origin, and three for a promotion
/// from 1 (knight) to 4 (queen). So e2e4 is `12 << 6 | 28`. Castling is the king taking its rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MoveCode(pub(crate) u16);

impl MoveCode {
    /// No move has this code.
    pub(crate) const NONE: MoveCode = MoveCode(u16::MAX);

    /// For what no book holds: a null move goes from the king's square to itself, and a drop from
    /// its own square to itself, with its piece in the place of a promotion.
    #[inline]
    pub(crate) fn of(played: Move) -> MoveCode {
        let promotion = match played.promotion {
            Some(role) => role as u16 - 1,
            None if played.is_drop() => played.role as u16 - 1,
            None => 0,
        };
        MoveCode(promotion << 12 | (played.from.index() << 6 | played.to.index()) as u16)
    }

    /// The move that has this code, if it can be played in `position`.
    pub(crate) fn to_move(self, position: &Position) -> Option<Move> {
        let mut found = None;
        position.any_legal_move(|legal| {
            if MoveCode::of(legal) == self {
                found = Some(legal);
            }
            found.is_some()
        });
        found.or_else(|| {
            position
                .null_move()
                .filter(|&pass| MoveCode::of(pass) == self)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_book_format() {
        let position: Position = "4k3/P7/8/8/8/8/4P3/4K2R w K - 0 1".parse().unwrap();
        for (text, code) in [
            ("e4", 12 << 6 | 28),
            ("O-O", 4 << 6 | 7),
            ("a8=N", 1 << 12 | 48 << 6 | 56),
            ("a8=Q", 4 << 12 | 48 << 6 | 56),
        ] {
            let played = position.parse_move(text).unwrap();
            assert_eq!(MoveCode::of(played), MoveCode(code));
            assert_eq!(MoveCode(code).to_move(&position), Some(played));
        }
        assert_eq!(MoveCode(12 << 6 | 36).to_move(&position), None);
    }
}
