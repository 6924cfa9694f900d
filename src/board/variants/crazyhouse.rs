//! Crazyhouse.
//!
//! A captured piece goes into the capturer's pocket, and a promoted one goes there as a pawn.
//! Instead of moving, a player may drop a piece from the pocket on an empty square, but no pawn on
//! the first or last rank. A drop may block a check or give mate. Material is never insufficient,
//! and there is no fifty-move rule.

use super::{Variant, rules::Rules};
use crate::board::{
    Bitboard, Move, MoveKind, Placement, Position, Role, Setup, Square, Undo, attacks,
};

/// On the board and in the pockets together. More could not all be dropped.
pub(super) const MOST_MEN: u32 = 64;

/// The pieces that one player can drop: a count for each role but the king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pocket([u8; 5]);

impl Pocket {
    pub(crate) const EMPTY: Pocket = Pocket([0; 5]);
    /// In the order in which a FEN lists them.
    pub(crate) const ROLES: [Role; 5] = [
        Role::Queen,
        Role::Rook,
        Role::Bishop,
        Role::Knight,
        Role::Pawn,
    ];

    pub(super) fn count(self, role: Role) -> u8 {
        self.0.get(role as usize - 1).copied().unwrap_or(0)
    }

    /// `role` must not be the king.
    pub(crate) fn add(&mut self, role: Role) {
        let count = &mut self.0[role as usize - 1];
        *count = count.saturating_add(1);
    }

    fn remove(&mut self, role: Role) {
        self.0[role as usize - 1] -= 1;
    }
}

pub(super) fn men(setup: &Setup) -> u32 {
    let counts = setup.extras.pockets.iter().flat_map(|pocket| pocket.0);
    setup.placement.occupied().len() + counts.map(u32::from).sum::<u32>()
}

pub(super) struct Crazyhouse;

impl Rules for Crazyhouse {
    fn finish_move(&self, position: &mut Position, undo: &mut Undo) {
        let extras = &mut position.extras;
        let played = undo.played;
        let pocket = &mut extras.pockets[undo.state.turn as usize];
        if played.is_drop() {
            pocket.remove(played.role);
        } else if let Some(captured) = undo.captured {
            let was_a_pawn = extras.promoted.has(played.to);
            pocket.add(if was_a_pawn {
                Role::Pawn
            } else {
                captured.role()
            });
        }
        let is_promoted = played.promotion.is_some() || extras.promoted.has(played.from);
        extras.promoted &= !(Bitboard::of(played.from) | Bitboard::of(played.to));
        extras.promoted |= Bitboard::of(played.to).only_if(is_promoted);
    }

    fn has_insufficient_material(&self, _: &Placement) -> bool {
        false
    }
}

/// Why a piece cannot be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DropFault {
    NotCrazyhouse,
    NotInPocket,
    Occupied,
    PawnOnBackRank,
    LeavesKingInCheck,
}

impl Position {
    pub(crate) fn drop_piece(&self, role: Role, to: Square) -> Result<Move, DropFault> {
        let drop = Move::new(MoveKind::Drop, role, to, to);
        if self.variant() != Variant::Crazyhouse {
            Err(DropFault::NotCrazyhouse)
        } else if self.pocket(self.turn(), role) == 0 {
            Err(DropFault::NotInPocket)
        } else if role == Role::Pawn && Bitboard::BACK_RANKS.has(to) {
            Err(DropFault::PawnOnBackRank)
        } else if self.placement.occupied().has(to) {
            Err(DropFault::Occupied)
        } else if !self.is_safe(drop) {
            Err(DropFault::LeavesKingInCheck)
        } else {
            Ok(drop)
        }
    }

    /// Offers each legal drop to `accept` until it takes one.
    pub(super) fn any_drop(&self, accept: &mut dyn FnMut(Move) -> bool) -> bool {
        let mut empty = !self.placement.occupied();
        if self.is_check() {
            empty &= attacks::between(self.our_king(), self.checkers().first_or_h8());
        }
        for role in Pocket::ROLES {
            let mut squares = empty.only_if(self.pocket(self.turn(), role) > 0);
            if squares.any(|to| self.drop_piece(role, to).is_ok_and(&mut *accept)) {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Ending, Position, Variant::Crazyhouse};

    #[test]
    fn published_perft_counts() {
        let perft = |fen: &str, counts: &[u64]| assert_perft(&position(Crazyhouse, fen), counts);
        perft("2k5/8/8/8/8/8/8/4K3[QRBNPqrbnp] w - -", &[301, 75_353]);
        perft("2k5/8/8/8/8/8/8/4K3[Qn] w - -", &[67, 3083, 88_634]);
        perft(
            "4k3/1Q~6/8/8/4b3/8/Kpp5/8/ b - -",
            &[20, 360, 5445, 132_758],
        );
    }

    #[test]
    fn a_promoted_piece_returns_as_a_pawn() {
        let start = position(Crazyhouse, "7k/1P6/8/8/8/8/r7/7K[] w - -");
        let moved = after(start, "b8=Q Kh7 Qb2");
        assert_eq!(moved.to_string(), "8/7k/8/8/8/8/rQ~6/7K[] b - - 2 2");
        assert_eq!(
            after(moved, "Rxb2").to_string(),
            "8/7k/8/8/8/8/1r6/7K[p] w - - 0 3"
        );
    }

    #[test]
    fn a_drop_needs_its_piece_and_a_square_for_it() {
        let start = after(Position::initial(Crazyhouse), "e4 d5 exd5 Qxd5");
        assert!(refusal(&start, "N@c3").contains("White's pocket has no knight"));
        assert!(refusal(&start, "@d5").contains("the black queen on d5"));
        assert!(refusal(&start, "P@d8").contains("first or last rank"));
        assert_eq!(after(start.clone(), "@e4"), after(start, "P@e4"));
    }

    #[test]
    fn a_check_is_mate_only_if_no_drop_blocks_it() {
        let with =
            |pocket: &str| position(Crazyhouse, &format!("R5k1/5ppp/8/8/8/8/8/K7{pocket} b - -"));
        assert_eq!(with("[n]").legal_moves().len(), 5);
        assert_ends(&with("[Np]"), Ending::Checkmate, "1-0");
    }

    #[test]
    fn neither_bare_kings_nor_fifty_moves_draw() {
        assert_eq!(
            position(Crazyhouse, "k7/8/8/8/8/8/8/K7[] w - - 120 90").ending(),
            None
        );
    }
}
