//! Castling: the rights that a position claims, and the move.

use super::{
    Bitboard, Color, File, Move, MoveKind, Placement, Position, Rank, Role, Square, attacks,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    King,
    Queen,
}

impl Side {
    pub(crate) const ALL: [Side; 2] = [Side::King, Side::Queen];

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
    fn wing(self, king: Square) -> Bitboard {
        let below = Bitboard(Bitboard::of(king).0 - 1);
        Bitboard::rank(king.rank())
            & if self == Side::King {
                !below ^ Bitboard::of(king)
            } else {
                below
            }
    }

    #[inline]
    fn corner(self, color: Color) -> Square {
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
pub(crate) enum CastlingBar {
    NoRight,
    Occupied(Square),
    Attacked { square: Square, by: Square },
}

impl Position {
    /// The rook with which `color` may still castle on `side`.
    #[inline]
    pub(crate) fn castling_rook(&self, color: Color, side: Side) -> Option<Square> {
        (self.state.castling
            & side.wing(self.placement.king(color))
            & Bitboard::rank(Rank::First.of(color)))
        .first()
    }

    #[inline]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.state.castling
    }

    /// Whether `rook` is the one that a plain `K` or `Q` names in Chess960.
    pub(crate) fn is_outermost_rook(&self, color: Color, side: Side, rook: Square) -> bool {
        outermost_rook(&self.placement, color, side) == Some(rook)
    }

    /// Whether the rights, written as X-FEN, are read back without being told that this is Chess960.
    pub(crate) fn castling_is_self_evident(&self) -> bool {
        let is_orthodox = |color: Color, side: Side| {
            self.castling_rook(color, side)
                .is_none_or(|rook| orthodox_rook(&self.placement, color, side) == Ok(rook))
        };
        is_starting_array(&self.placement)
            || Color::ALL
                .iter()
                .all(|&color| Side::ALL.iter().all(|&side| is_orthodox(color, side)))
    }

    pub(crate) fn castle(&self, side: Side) -> Result<Move, CastlingBar> {
        let rook = self
            .castling_rook(self.state.turn, side)
            .ok_or(CastlingBar::NoRight)?;
        let king = self.our_king();
        let CastlingPath { king_to, rook_to } = CastlingPath::new(king, rook);
        let others = self.placement.occupied() ^ Bitboard::of(king) ^ Bitboard::of(rook);
        let king_path = attacks::between(king, king_to) | Bitboard::of(king_to);
        let rook_path = attacks::between(rook, rook_to) | Bitboard::of(rook_to);
        if let Some(square) = ((king_path | rook_path) & others).first() {
            return Err(CastlingBar::Occupied(square));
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
                return Err(CastlingBar::Attacked { square, by });
            }
        }
        Ok(Move::new(MoveKind::Castle, Role::King, king, rook))
    }
}

/// One castling right as a text states it, before the board has confirmed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingClaim {
    Side(Color, Side),
    File(Color, File),
}

impl CastlingClaim {
    #[inline]
    const fn bit(self) -> u32 {
        match self {
            CastlingClaim::Side(color, side) => 1 << (color as u32 * 2 + side as u32),
            CastlingClaim::File(color, file) => 1 << (8 + color as u32 * 8 + file as u32),
        }
    }

    #[inline]
    fn from_bit(index: usize) -> CastlingClaim {
        match index.checked_sub(8) {
            None => CastlingClaim::Side(Color::ALL[index / 2 % 2], Side::ALL[index % 2]),
            Some(index) => CastlingClaim::File(Color::ALL[index / 8 % 2], File::ALL[index % 8]),
        }
    }

    pub(crate) fn color(self) -> Color {
        let (CastlingClaim::Side(color, _) | CastlingClaim::File(color, _)) = self;
        color
    }

    /// The rook that the claim names, given those that earlier claims have named.
    #[inline]
    pub(super) fn rook(
        self,
        board: &Placement,
        chess960: bool,
        granted: Bitboard,
    ) -> Result<Square, StaleRight> {
        let color = self.color();
        let king = board.king(color);
        let rook = match self {
            CastlingClaim::Side(_, side) if !chess960 => return orthodox_rook(board, color, side),
            _ if king.rank() != Rank::First.of(color) => return Err(StaleRight::KingMoved(king)),
            CastlingClaim::Side(_, side) => {
                outermost_rook(board, color, side).ok_or(StaleRight::NoRookOnSide(side))?
            }
            CastlingClaim::File(_, file) => own_rook(board, color, Square::new(file, king.rank()))?,
        };
        let side = Side::of(king, rook);
        if (granted & side.wing(king) & !Bitboard::of(rook)).is_any() {
            return Err(StaleRight::SecondOnSide(side));
        }
        Ok(rook)
    }
}

/// A set of claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CastlingClaims(u32);

impl CastlingClaims {
    pub(crate) const ORTHODOX: CastlingClaims = CastlingClaims(0b1111);

    #[inline]
    pub(crate) fn with(self, claim: CastlingClaim) -> CastlingClaims {
        CastlingClaims(self.0 | claim.bit())
    }

    pub(crate) fn without(self, claim: CastlingClaim) -> CastlingClaims {
        CastlingClaims(self.0 & !claim.bit())
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = CastlingClaim> {
        Bitboard(u64::from(self.0)).map(|bit| CastlingClaim::from_bit(bit.index()))
    }

    #[inline]
    pub(crate) fn names_files(self) -> bool {
        self.0 >> 8 != 0
    }

    pub(crate) fn names_sides(self) -> bool {
        self.0 & CastlingClaims::ORTHODOX.0 != 0
    }
}

/// Why the board rules a claimed right out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StaleRight {
    KingMoved(Square),
    NoRookOn(Square),
    NoRookOnSide(Side),
    SecondOnSide(Side),
}

#[inline]
fn own_rook(board: &Placement, color: Color, square: Square) -> Result<Square, StaleRight> {
    if board.pieces(color, Role::Rook).has(square) {
        Ok(square)
    } else {
        Err(StaleRight::NoRookOn(square))
    }
}

#[inline]
fn orthodox_rook(board: &Placement, color: Color, side: Side) -> Result<Square, StaleRight> {
    let king = board.king(color);
    if king != Square::new(File::E, Rank::First.of(color)) {
        return Err(StaleRight::KingMoved(king));
    }
    own_rook(board, color, side.corner(color))
}

fn outermost_rook(board: &Placement, color: Color, side: Side) -> Option<Square> {
    let rooks = board.pieces(color, Role::Rook) & side.wing(board.king(color));
    if side == Side::King {
        rooks.highest()
    } else {
        rooks.first()
    }
}

/// Whether all 32 men stand on their home ranks.
#[inline]
pub(super) fn is_starting_array(board: &Placement) -> bool {
    let initial = &Placement::INITIAL;
    Color::ALL
        .iter()
        .all(|&color| board.color(color) == initial.color(color))
        && board.role(Role::Pawn) == initial.role(Role::Pawn)
}
