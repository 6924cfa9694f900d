//! A move that the rules have accepted.

use super::{CastlingPath, Color, Role, Side, Square, en_passant_victim};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MoveKind {
    Normal,
    EnPassant,
    Castle,
    /// A pass. The Laws have none, but annotators use it to show a threat.
    Null,
    /// A piece comes out of the pocket. The move starts where it ends.
    Drop,
}

/// A move in some position. Get one from [`Position::legal_moves`](crate::Position::legal_moves)
/// or [`Position::parse_move`](crate::Position::parse_move).
///
/// ```
/// use chesskit::{CastlingSide, Position};
///
/// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// let played = position.parse_move("O-O")?;
/// assert_eq!((played.origin(), played.destination()), ("e1".parse()?, "g1".parse()?));
/// assert_eq!(played.castling_side(), Some(CastlingSide::King));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) kind: MoveKind,
    pub(crate) role: Role,
    pub(crate) from: Square,
    /// For castling, the rook's square: in Chess960 the king's destination does not identify the
    /// move.
    pub(crate) to: Square,
    pub(crate) promotion: Option<Role>,
}

impl Move {
    #[inline]
    pub(crate) const fn new(kind: MoveKind, role: Role, from: Square, to: Square) -> Move {
        Move {
            kind,
            role,
            from,
            to,
            promotion: None,
        }
    }

    #[inline]
    pub(crate) const fn promoting_to(self, role: Role) -> Move {
        Move {
            promotion: Some(role),
            ..self
        }
    }

    /// The kind of piece that moves. For castling and null moves, the king.
    pub fn role(self) -> Role {
        self.role
    }

    /// The square that the piece leaves. A [drop](Move::is_drop) has none, and gives its
    /// destination.
    pub fn origin(self) -> Square {
        self.from
    }

    /// The square that the piece lands on. For castling, the king's.
    pub fn destination(self) -> Square {
        if self.kind == MoveKind::Castle {
            CastlingPath::new(self.from, self.to).king_to
        } else {
            self.to
        }
    }

    /// Where the piece stands that `mover` captures with this move, if it captures.
    #[inline(always)]
    pub(super) fn captured_square(self, mover: Color) -> Square {
        if self.kind == MoveKind::EnPassant {
            en_passant_victim(self.to, mover)
        } else {
            self.to
        }
    }

    /// What the pawn becomes, if this is a promotion.
    pub fn promotion(self) -> Option<Role> {
        self.promotion
    }

    /// Whether this is a capture en passant.
    pub fn is_en_passant(self) -> bool {
        self.kind == MoveKind::EnPassant
    }

    /// Whether this is castling.
    pub fn is_castling(self) -> bool {
        self.kind == MoveKind::Castle
    }

    /// Whether this puts a piece from the pocket on the board, in Crazyhouse.
    pub fn is_drop(self) -> bool {
        self.kind == MoveKind::Drop
    }

    /// Whether this is a pass, written `--`. It is never among the legal moves, but games hold
    /// them.
    pub fn is_null(self) -> bool {
        self.kind == MoveKind::Null
    }

    /// The side on which the king castles, if this is castling.
    pub fn castling_side(self) -> Option<Side> {
        self.is_castling().then(|| Side::of(self.from, self.to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square};

    #[test]
    fn in_chess960_a_king_may_castle_without_moving() {
        let played = position("4k3/8/8/8/8/8/8/6KR w H -")
            .castle(Side::King)
            .unwrap();
        assert_eq!(
            (played.origin(), played.destination()),
            (square("g1"), square("g1"))
        );
        assert_eq!(played.castling_side(), Some(Side::King));
    }

    #[test]
    fn en_passant_captures_beside_the_pawn() {
        let played = position("k7/8/8/8/3Pp3/8/8/4K3 b - d3")
            .parse_move("exd3")
            .unwrap();
        assert_eq!(played.captured_square(Color::Black), square("d4"));
    }
}
