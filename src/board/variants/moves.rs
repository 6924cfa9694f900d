//! Which moves are legal in a variant.

use super::Objection;
use crate::board::{
    Bitboard, CastlingFault, CastlingPath, Color, Move, Placement, Position, Rank, Role, Side,
    Square, attacks,
};

impl Position {
    /// What forbids `step`, which its piece's way of moving allows, in a game that is not over.
    pub(crate) fn objection(&self, step: Move) -> Option<Objection> {
        self.rules().objection(self, step)
    }

    /// Whether the game has ended in a way that chess does not have.
    #[inline]
    pub(crate) fn is_goal_reached(&self) -> bool {
        self.is_variant() && self.rules().goal(self).is_some()
    }

    /// The pieces that give check to `color` on `board`, under this position's rules.
    #[inline]
    pub(in crate::board) fn checkers_on(&self, board: &Placement, color: Color) -> Bitboard {
        match board.pieces(color, Role::King).first() {
            Some(king) => self
                .rules()
                .checkers_at(board, color, king, board.occupied()),
            None => Bitboard::EMPTY,
        }
    }

    /// As `pseudo_origins`, with the double pushes from the first rank.
    #[inline]
    pub(crate) fn variant_pseudo_origins(&self, role: Role, to: Square) -> Bitboard {
        let board = &self.placement;
        let us = self.turn();
        let mut origins = self.pseudo_origins(role, to);
        if role == Role::Pawn && to.rank() == Rank::Third.of(us) {
            let from = to.ahead(us, -2);
            if board.pieces(us, role).has(from) && self.first_rank_push(from).is_any() {
                origins |= Bitboard::of(from);
            }
        }
        origins
    }

    /// Where a pawn on `from` lands with a double push from the first rank, if it has one.
    fn first_rank_push(&self, from: Square) -> Bitboard {
        let us = self.turn();
        let to = from.ahead(us, 2);
        let path = Bitboard::of(from.ahead(us, 1)) | Bitboard::of(to);
        // Only a variant that has this push lets a pawn stand there.
        Bitboard::of(to).only_if(
            from.rank() == Rank::First.of(us) && (path & self.placement.occupied()).is_empty(),
        )
    }

    #[inline(never)]
    pub(in crate::board) fn variant_origins(&self, role: Role, to: Square) -> Bitboard {
        let rules = self.rules();
        let mut origins = Bitboard::EMPTY;
        if rules.goal(self).is_some() {
            return origins;
        }
        for from in self.variant_pseudo_origins(role, to) {
            if rules.objection(self, self.step(role, from, to)).is_none() {
                origins |= Bitboard::of(from);
            }
        }
        origins
    }

    /// What forbids castling with `rook`, when nothing stands in the way.
    #[cold]
    pub(in crate::board) fn variant_castling_fault(&self, rook: Square) -> Option<CastlingFault> {
        if self.is_goal_reached() {
            return Some(CastlingFault::NoRight);
        }
        let board = &self.placement;
        let king = self.our_king();
        let CastlingPath { king_to, rook_to } = CastlingPath::new(king, rook);
        let attack = |square: Square, occupied: Bitboard| {
            let checkers = self
                .rules()
                .checkers_at(board, self.turn(), square, occupied);
            let by = checkers.first()?;
            Some(CastlingFault::Attacked { square, by })
        };
        // The rook still shields the king on its way, and has moved when the king arrives.
        let on_the_way = board.occupied() ^ Bitboard::of(king);
        let on_arrival = on_the_way & !Bitboard::of(rook) | Bitboard::of(rook_to);
        Bitboard::of(king)
            .chain(attacks::between(king, king_to))
            .find_map(|square| attack(square, on_the_way))
            .or_else(|| attack(king_to, on_arrival))
    }

    /// Offers each legal move to `accept` until it takes one.
    #[cold]
    #[inline(never)]
    pub(in crate::board) fn any_variant_move(&self, accept: &mut dyn FnMut(Move) -> bool) -> bool {
        if self.is_goal_reached() {
            return false;
        }
        // Captures go first, since in Antichess they rule out all other moves.
        let enemies = self.placement.color(!self.turn());
        self.any_step_onto(enemies, accept)
            || self.any_step_onto(!enemies, accept)
            || Side::ALL
                .iter()
                .any(|&side| self.castle(side).is_ok_and(&mut *accept))
            || self.any_drop(accept)
    }

    fn any_step_onto(&self, squares: Bitboard, accept: &mut dyn FnMut(Move) -> bool) -> bool {
        let rules = self.rules();
        for role in Role::ALL.into_iter().rev() {
            for from in self.placement.pieces(self.turn(), role) {
                let mut targets = self.targets(role, from);
                if role == Role::Pawn {
                    targets |= self.first_rank_push(from);
                }
                for to in targets & squares {
                    let step = self.step(role, from, to);
                    if rules.objection(self, step).is_some() {
                        continue;
                    }
                    let accepted = if role == Role::Pawn && Bitboard::BACK_RANKS.has(to) {
                        let promote = |&role: &Role| accept(step.promoting_to(role));
                        rules.promotions().iter().any(promote)
                    } else {
                        accept(step)
                    };
                    if accepted {
                        return true;
                    }
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Variant;

    #[test]
    fn the_list_of_moves_agrees_with_asking_for_each_square() {
        for variant in Variant::ALL {
            let position = Position::initial(variant);
            let mut count = 0;
            for role in Role::ALL {
                for to in Square::all() {
                    count += position.variant_origins(role, to).len() as usize;
                }
            }
            assert_eq!(count, position.legal_moves().len(), "{variant}");
        }
    }
}
