//! The castling rights that a text claims, and whether the board bears them out.

use super::{Bitboard, Color, File, Placement, Position, Rank, Role, Side, Square};

/// In a set of claims, bits 0 to 3 are `KQkq`. From this bit on come White's files, then Black's.
const FIRST_FILE_BIT: u32 = 8;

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
            CastlingClaim::File(color, file) => {
                1 << (FIRST_FILE_BIT + color as u32 * 8 + file as u32)
            }
        }
    }

    #[inline]
    fn from_bit(index: usize) -> CastlingClaim {
        match index.checked_sub(FIRST_FILE_BIT as usize) {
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
        let king = board
            .pieces(color, Role::King)
            .first()
            .ok_or(StaleRight::NoKing)?;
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
        self.0 >> FIRST_FILE_BIT != 0
    }

    /// The rooks, if the claims are among `KQkq` and all hold in chess. It takes no branch for each.
    #[inline(always)]
    pub(super) fn orthodox_rooks(self, board: &Placement) -> Option<Bitboard> {
        let (mut claimed, mut at_home) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for color in Color::ALL {
            let home = Rank::First.of(color);
            let is_king_home =
                board.pieces(color, Role::King) == Bitboard::of(Square::new(File::E, home));
            at_home |=
                (board.pieces(color, Role::Rook) & Bitboard::rank(home)).only_if(is_king_home);
            for side in Side::ALL {
                let is_claimed = self.0 & CastlingClaim::Side(color, side).bit() != 0;
                claimed |= Bitboard::of(side.corner(color)).only_if(is_claimed);
            }
        }
        (!self.names_files() && (claimed & !at_home).is_empty()).then_some(claimed)
    }

    pub(crate) fn names_sides(self) -> bool {
        self.0 & CastlingClaims::ORTHODOX.0 != 0
    }
}

/// Why the board rules a claimed right out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StaleRight {
    /// As White in Horde.
    NoKing,
    KingMoved(Square),
    NoRookOn(Square),
    NoRookOnSide(Side),
    SecondOnSide(Side),
}

impl Position {
    /// Whether `rook` is the one that a plain `K` or `Q` names in Chess960.
    pub(crate) fn is_outermost_rook(&self, color: Color, side: Side, rook: Square) -> bool {
        outermost_rook(&self.placement, color, side) == Some(rook)
    }

    /// Whether the rights, written as X-FEN, are read back the same by a reader that does not
    /// know that this is Chess960.
    pub(crate) fn castling_is_unambiguous(&self) -> bool {
        let is_orthodox = |color: Color, side: Side| {
            self.castling_rook(color, side)
                .is_none_or(|rook| orthodox_rook(&self.placement, color, side) == Ok(rook))
        };
        is_starting_array(&self.placement)
            || Color::ALL
                .iter()
                .all(|&color| Side::ALL.iter().all(|&side| is_orthodox(color, side)))
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square};

    #[test]
    fn each_claim_has_a_bit_of_its_own() {
        for color in Color::ALL {
            let sides = Side::ALL.map(|side| CastlingClaim::Side(color, side));
            let files = File::ALL.map(|file| CastlingClaim::File(color, file));
            for claim in sides.into_iter().chain(files) {
                let claims = CastlingClaims::default().with(claim);
                assert_eq!(claims.iter().collect::<Vec<_>>(), [claim]);
                assert_eq!(claims.names_files(), files.contains(&claim));
                assert_eq!(claims.names_sides(), sides.contains(&claim));
            }
        }
    }

    #[test]
    fn a_side_names_the_corner_in_chess_and_the_outermost_rook_in_chess960() {
        let board = *position("4k3/8/8/8/8/8/8/1RR1K3 w - -").placement();
        let claim = CastlingClaim::Side(Color::White, Side::Queen);
        assert_eq!(
            claim.rook(&board, false, Bitboard::EMPTY),
            Err(StaleRight::NoRookOn(square("a1")))
        );
        assert_eq!(claim.rook(&board, true, Bitboard::EMPTY), Ok(square("b1")));
    }
}
