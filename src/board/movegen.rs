//! Listing legal moves.

use super::{Bitboard, Move, Piece, Position, Rank, Role, Side, Square, attacks};

impl Position {
    /// Every legal move, in no promised order.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().legal_moves().len(), 20);
    /// ```
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(48);
        self.any_legal_move(|legal| {
            moves.push(legal);
            false
        });
        moves
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        self.any_legal_move(|_| true)
    }

    /// The number of move sequences of exactly `depth` plies.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().perft(3), 8902);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        let Some(deeper) = depth.checked_sub(1) else {
            return 1;
        };
        let mut paths = 0;
        self.any_legal_move(|legal| {
            paths += if deeper == 0 {
                1
            } else {
                self.after(legal).perft(deeper)
            };
            false
        });
        paths
    }

    /// Offers each legal move to `accept` until it takes one. The king goes first, since it answers
    /// most checks.
    #[inline]
    pub(super) fn any_legal_move(&self, mut accept: impl FnMut(Move) -> bool) -> bool {
        if self.is_variant() {
            return self.any_variant_move(&mut accept);
        }
        for role in Role::ALL.into_iter().rev() {
            for from in self.placement.pieces(self.state.turn, role) {
                for to in self.targets(role, from) {
                    let step = self.step(role, from, to);
                    if !self.is_safe(step) {
                        continue;
                    }
                    let accepted = if role == Role::Pawn && Bitboard::BACK_RANKS.has(to) {
                        Role::PROMOTIONS
                            .iter()
                            .any(|&role| accept(step.promoting_to(role)))
                    } else {
                        accept(step)
                    };
                    if accepted {
                        return true;
                    }
                }
            }
        }
        Side::ALL
            .iter()
            .any(|&side| self.castle(side).is_ok_and(&mut accept))
    }

    #[inline]
    pub(super) fn targets(&self, role: Role, from: Square) -> Bitboard {
        let us = self.state.turn;
        let occupied = self.placement.occupied();
        let attacked = attacks::attacks(Piece::new(us, role), from, occupied);
        if role != Role::Pawn {
            return attacked & !self.placement.color(us);
        }
        let single = Bitboard::of(from.ahead(us, 1)) & !occupied;
        let double = Bitboard::of(from.ahead(us, 2))
            .only_if(single.is_any() && from.rank() == Rank::Second.of(us));
        let capturable =
            self.placement.color(!us) | self.state.en_passant.map_or(Bitboard::EMPTY, Bitboard::of);
        single | (double & !occupied) | (attacked & capturable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square, squares};

    #[test]
    fn a_pawn_is_blocked_straight_ahead_and_captures_diagonally() {
        let position = position("k7/8/8/8/2n5/n7/PPP5/K7 w - -");
        let targets = |from| position.targets(Role::Pawn, square(from));
        assert_eq!(targets("a2"), Bitboard::EMPTY);
        assert_eq!(targets("b2"), squares("a3 b3 b4"));
        assert_eq!(targets("c2"), squares("c3"));
    }

    /// Petrović's position of 1964 has the most moves that are known.
    #[test]
    fn all_218_moves_are_listed() {
        let position = position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -");
        assert_eq!(position.legal_moves().len(), 218);
    }
}
