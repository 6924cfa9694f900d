//! Listing legal moves.

use super::{Bitboard, Move, Piece, Position, Rank, Role, Side, Square, attacks};

impl Position {
    /// Every legal move, in no promised order.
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

    /// Offers each legal move to `accept` until it takes one. The king goes first, since it answers most checks.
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
        let (us, occupied) = (self.state.turn, self.placement.occupied());
        let attacked = attacks::attacks(Piece::new(us, role), from, occupied);
        if role != Role::Pawn {
            return attacked & !self.placement.color(us);
        }
        let single = Bitboard::of(from.ahead(us, 1)) & !occupied;
        let double = Bitboard::of(from.ahead(us, 2))
            .only_if(single.is_any() && from.rank() == Rank::Second.of(us));
        let prey =
            self.placement.color(!us) | self.state.passed.map_or(Bitboard::EMPTY, Bitboard::of);
        single | double & !occupied | attacked & prey
    }
}
