//! A move that the rules have accepted.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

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
/// assert_eq!(played.destination(), "g1".parse()?);
/// assert_eq!(played.castling_side(), Some(CastlingSide::King));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Move {
    pub(crate) kind: MoveKind,
    pub(crate) role: Role,
    pub(crate) from: Square,
    /// For castling, the rook's square: in Chess960 the king's destination does not identify the
    /// move.
    pub(crate) to: Square,
    pub(crate) promotion: Option<Role>,
    /// Only for `is_capture`. The rules ask the position, so the replay loop need not set it.
    pub(crate) captures: bool,
}

/// Moves are equal if the same piece goes the same way, whatever it captures.
impl PartialEq for Move {
    #[inline]
    fn eq(&self, other: &Move) -> bool {
        self.key() == other.key()
    }
}

impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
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
            captures: false,
        }
    }

    #[inline]
    pub(crate) const fn promoting_to(self, role: Role) -> Move {
        Move {
            promotion: Some(role),
            ..self
        }
    }

    #[inline]
    fn key(self) -> (MoveKind, Role, Square, Square, Option<Role>) {
        (self.kind, self.role, self.from, self.to, self.promotion)
    }

    /// The kind of piece that moves. For castling and null moves, the king.
    ///
    /// ```
    /// let position = chesskit::Position::default();
    /// assert_eq!(position.parse_move("g1f3")?.role(), chesskit::Role::Knight);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn role(self) -> Role {
        self.role
    }

    /// The square that the piece leaves. A [drop](Move::is_drop) and a [pass](Move::is_null) have none.
    ///
    /// ```
    /// let played = chesskit::Position::default().parse_move("Nf3")?;
    /// assert_eq!(played.origin(), Some("g1".parse()?));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn origin(self) -> Option<Square> {
        (!self.is_drop() && !self.is_null()).then_some(self.from)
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
    ///
    /// ```
    /// let position: chesskit::Position = "7k/P7/8/8/8/8/8/K7 w - - 0 1".parse()?;
    /// assert_eq!(position.parse_move("a8=R")?.promotion(), Some(chesskit::Role::Rook));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn promotion(self) -> Option<Role> {
        self.promotion
    }

    /// Whether it takes a piece, in the position that it comes from.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 d5 2. exd5 *".parse()?;
    /// let captures = game.main_nodes().map(|node| game.played(node).unwrap().is_capture());
    /// assert!(captures.eq([false, false, true]));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn is_capture(self) -> bool {
        self.captures
    }

    /// Whether this is a capture en passant.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse()?;
    /// assert!(position.parse_move("exd6")?.is_en_passant());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_en_passant(self) -> bool {
        self.kind == MoveKind::EnPassant
    }

    /// Whether this is castling.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert!(position.parse_move("e1g1")?.is_castling());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_castling(self) -> bool {
        self.kind == MoveKind::Castle
    }

    /// Whether this puts a piece from the pocket on the board, in Crazyhouse.
    ///
    /// ```
    /// use chesskit::{Position, Variant};
    ///
    /// let fen = "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1";
    /// let played = Position::from_variant_fen(Variant::Crazyhouse, fen)?.parse_move("N@f3")?;
    /// assert_eq!((played.is_drop(), played.origin()), (true, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_drop(self) -> bool {
        self.kind == MoveKind::Drop
    }

    /// Whether this is a pass, written `--`. It is never among the legal moves, but games hold
    /// them.
    ///
    /// ```
    /// assert!(chesskit::Position::default().parse_move("--")?.is_null());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_null(self) -> bool {
        self.kind == MoveKind::Null
    }

    /// The side on which the king castles, if this is castling.
    pub fn castling_side(self) -> Option<Side> {
        self.is_castling().then(|| Side::of(self.from, self.to))
    }
}

/// In long algebraic notation, which needs no position. [`Position::san`](crate::Position::san) and
/// [`Position::uci`](crate::Position::uci) give the other spellings.
///
/// ```
/// assert_eq!(chesskit::Position::default().parse_move("Nf3")?.to_string(), "Ng1-f3");
/// # Ok::<(), chesskit::ParseError>(())
/// ```
impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Move { role, from, to, .. } = *self;
        match (self.kind, self.castling_side()) {
            (_, Some(Side::King)) => return formatter.write_str("O-O"),
            (_, Some(Side::Queen)) => return formatter.write_str("O-O-O"),
            (MoveKind::Null, _) => return formatter.write_str("--"),
            (MoveKind::Drop, _) => return write!(formatter, "{}@{to}", role.to_char()),
            _ => {}
        }
        if role != Role::Pawn {
            write!(formatter, "{}", role.to_char())?;
        }
        let sign = if self.captures { 'x' } else { '-' };
        write!(formatter, "{from}{sign}{to}")?;
        match self.promotion {
            Some(promotion) => write!(formatter, "={}", promotion.to_char()),
            None => Ok(()),
        }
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
            (Some(square("g1")), square("g1"))
        );
        assert_eq!(played.castling_side(), Some(Side::King));
    }

    #[test]
    fn a_move_displays_in_long_algebraic_notation() {
        let position = position("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6");
        for text in ["b7xa8=N", "e5xd6", "e5-e6", "Ra1xa8", "O-O", "O-O-O", "--"] {
            assert_eq!(position.parse_move(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn en_passant_captures_beside_the_pawn() {
        let played = position("k7/8/8/8/3Pp3/8/8/4K3 b - d3")
            .parse_move("exd3")
            .unwrap();
        assert_eq!(played.captured_square(Color::Black), square("d4"));
    }
}
