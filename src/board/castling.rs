//! Castling: the rights that a position has, and the move.

use super::{Bitboard, Color, File, Move, MoveKind, Position, Rank, Role, Square, attacks};

/// The side of the board on which a king castles.
///
/// ```
/// use chesskit::{CastlingSide, Color, Position};
///
/// let position: Position = "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1".parse()?;
/// assert!(!position.has_castling_right(Color::White, CastlingSide::Queen));
/// assert_eq!(position.castling_rook(Color::Black, CastlingSide::Queen), Some("a8".parse()?));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards the h-file: `O-O`.
    King,
    /// Towards the a-file: `O-O-O`.
    Queen,
}

impl Side {
    /// The kingside, and then the queenside.
    pub const ALL: [Side; 2] = [Side::King, Side::Queen];

    #[inline]
    pub(crate) fn of(king: Square, rook: Square) -> Side {
        if rook > king { Side::King } else { Side::Queen }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Side::King => "kingside",
            Side::Queen => "queenside",
        }
    }

    /// The squares of the king's rank on this side of it.
    #[inline]
    pub(super) fn wing(self, king: Square) -> Bitboard {
        // Taking 1 from a single bit sets all the bits below it: 10000 becomes 01111.
        let below = Bitboard(Bitboard::of(king).0 - 1);
        let above = !below ^ Bitboard::of(king);
        Bitboard::rank(king.rank()) & if self == Side::King { above } else { below }
    }

    #[inline]
    pub(super) fn corner(self, color: Color) -> Square {
        Square::new(
            if self == Side::King { File::H } else { File::A },
            Rank::First.of(color),
        )
    }
}

/// Where king and rook end up: on the same files in chess and in Chess960.
pub(crate) struct CastlingPath {
    pub(crate) king_to: Square,
    pub(crate) rook_to: Square,
}

impl CastlingPath {
    pub(crate) fn new(king: Square, rook: Square) -> CastlingPath {
        let (king_file, rook_file) = match Side::of(king, rook) {
            Side::King => (File::G, File::F),
            Side::Queen => (File::C, File::D),
        };
        CastlingPath {
            king_to: Square::new(king_file, king.rank()),
            rook_to: Square::new(rook_file, king.rank()),
        }
    }
}

/// Why castling cannot be played now.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CastlingFault {
    NoRight,
    Occupied(Square),
    Attacked { square: Square, by: Square },
}

impl Position {
    /// Whether `color` still has the right to castle on `side`, even if it cannot castle just now.
    pub fn has_castling_right(&self, color: Color, side: Side) -> bool {
        self.castling_rook(color, side).is_some()
    }

    /// The square of the rook with which `color` may still castle on `side`.
    #[inline]
    pub fn castling_rook(&self, color: Color, side: Side) -> Option<Square> {
        (self.state.castling
            & side.wing(self.placement.king(color))
            & Bitboard::rank(Rank::First.of(color)))
        .first()
    }

    #[inline]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.state.castling
    }

    pub(crate) fn castle(&self, side: Side) -> Result<Move, CastlingFault> {
        let rook = self
            .castling_rook(self.state.turn, side)
            .ok_or(CastlingFault::NoRight)?;
        let king = self.our_king();
        let CastlingPath { king_to, rook_to } = CastlingPath::new(king, rook);
        let others = self.placement.occupied() ^ Bitboard::of(king) ^ Bitboard::of(rook);
        let king_path = attacks::between(king, king_to) | Bitboard::of(king_to);
        let rook_path = attacks::between(rook, rook_to) | Bitboard::of(rook_to);
        if let Some(square) = ((king_path | rook_path) & others).first() {
            return Err(CastlingFault::Occupied(square));
        }
        let castling = Move::new(MoveKind::Castle, Role::King, king, rook);
        if self.is_variant() {
            return self.variant_castling_fault(rook).map_or(Ok(castling), Err);
        }
        // The rook is lifted too: in Chess960 it may have been shielding the king's destination.
        for square in Bitboard::of(king)
            .only_if(self.state.in_check)
            .chain(king_path)
        {
            if let Some(by) = self
                .placement
                .attackers(square, !self.state.turn, others)
                .first()
            {
                return Err(CastlingFault::Attacked { square, by });
            }
        }
        Ok(castling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square, squares};

    #[test]
    fn a_wing_is_the_rest_of_the_rank() {
        assert_eq!(Side::King.wing(square("e8")), squares("f8 g8 h8"));
        assert_eq!(Side::Queen.wing(square("c1")), squares("a1 b1"));
    }

    #[test]
    fn only_the_path_of_the_king_must_be_safe() {
        let position = position("1r2kr2/8/8/8/8/8/8/R3K2R w KQ -");
        assert!(position.castle(Side::Queen).is_ok());
        let Err(CastlingFault::Attacked {
            square: crossed,
            by,
        }) = position.castle(Side::King)
        else {
            panic!("f1 is attacked");
        };
        assert_eq!((crossed, by), (square("f1"), square("f8")));
    }

    #[test]
    fn a_rook_that_castles_stops_shielding_its_king() {
        assert!(
            position("4k3/8/8/8/8/8/8/rRK5 w B -")
                .castle(Side::Queen)
                .is_err()
        );
    }
}
