//! A move that the rules have accepted.

use super::{CastlingPath, Role, Side, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MoveKind {
    Normal,
    EnPassant,
    Castle,
    /// A pass. The Laws have none, but annotators use it to show a threat.
    Null,
}

/// A move in some position. Get one from [`Position::legal_moves`](crate::Position::legal_moves)
/// or [`Position::parse_move`](crate::Position::parse_move).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) kind: MoveKind,
    pub(crate) role: Role,
    pub(crate) from: Square,
    /// For castling, the rook's square: in Chess960 the king's destination does not identify the move.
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

    /// The kind of piece that moves. For castling and null moves, the king.
    pub fn role(self) -> Role {
        self.role
    }

    /// The square that the piece leaves.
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

    /// Whether this is a pass, written `--`. It is never among the legal moves, but games hold them.
    pub fn is_null(self) -> bool {
        self.kind == MoveKind::Null
    }

    pub(crate) fn castling_side(self) -> Option<Side> {
        self.is_castling().then(|| Side::of(self.from, self.to))
    }
}
