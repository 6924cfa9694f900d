//! Deciding whether one given move is legal, without listing the others.

use super::{
    Bitboard, File, Move, MoveKind, Position, Role, Side, Square, attacks, placement::unblocked,
};

impl Position {
    /// Whether a move, which may come from another position, can be played in this one.
    ///
    /// ```
    /// let mut position = chesskit::Position::default();
    /// let e4 = position.parse_move("e4")?;
    /// position.play(e4)?;
    /// assert!(!position.is_legal(e4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_legal(&self, played: Move) -> bool {
        let Move { role, from, to, .. } = played;
        match played.kind {
            MoveKind::Castle => self.castle(Side::of(from, to)).ok() == Some(played),
            MoveKind::Drop => self.drop_piece(role, to).is_ok(),
            MoveKind::Null => self.null_move() == Some(played),
            MoveKind::Normal | MoveKind::EnPassant => {
                let must_promote = role == Role::Pawn && Bitboard::BACK_RANKS.has(to);
                let is_complete = match played.promotion {
                    Some(role) => must_promote && self.variant().promotions().contains(&role),
                    None => !must_promote,
                };
                is_complete
                    && self.origins(role, to).has(from)
                    && self.step(role, from, to).kind == played.kind
            }
        }
    }

    /// The short way to the origin of most moves: only one piece with this role has a clear way to
    /// `to`, the move is legal, it `captures` as stated, and it is neither en passant nor a
    /// promotion. A pawn's capture, and no other move, has a `pawn_file` from which it comes. `None`
    /// says only that `origins` must decide.
    #[inline(always)]
    pub(crate) fn obvious_origin(
        &self,
        role: Role,
        pawn_file: Option<File>,
        captures: bool,
        to: Square,
    ) -> Option<Square> {
        let board = &self.placement;
        let us = self.state.turn;
        let mut placed =
            attacks::lines(to).approaching(us, role, pawn_file) & board.pieces(us, role);
        if placed.is_several() {
            placed = unblocked(placed, to, board.occupied());
        }
        let from = placed.first().filter(|_| !placed.is_several())?;
        let is_clear =
            (attacks::between(to, from) & board.occupied()).is_empty() && !board.color(us).has(to);
        let step = Move::new(MoveKind::Normal, role, from, to);
        (is_clear && board.at(to).is_some() == captures && self.is_safe(step)).then_some(from)
    }

    #[inline(always)]
    pub(super) fn is_safe(&self, step: Move) -> bool {
        if !self.may_endanger_king(step) {
            return true;
        }
        let (king, occupied, survivors) = self.board_after(step);
        !self
            .placement
            .is_attacked(king, !self.state.turn, survivors, occupied)
    }

    /// The pieces of the side to move with this role that could go to `to` if nothing stood in
    /// between.
    #[inline(always)]
    pub(crate) fn candidates(&self, role: Role, to: Square) -> Bitboard {
        let board = &self.placement;
        let us = self.state.turn;
        let advances =
            (role == Role::Pawn) & !board.color(!us).has(to) & (self.state.en_passant != Some(to));
        let geometry = attacks::pushing(us, to).only_if(advances)
            | attacks::reaching(us, role, to).only_if(!advances);
        (geometry & board.pieces(us, role)).only_if(!board.color(us).has(to))
    }

    /// The candidates whose way is clear. Their move may still leave the king in check.
    #[inline(always)]
    pub(crate) fn pseudo_origins(&self, role: Role, to: Square) -> Bitboard {
        unblocked(self.candidates(role, to), to, self.placement.occupied())
    }

    /// The squares from which a piece with this role can legally go to `to`. Castling is not
    /// included.
    #[inline(always)]
    pub(crate) fn origins(&self, role: Role, to: Square) -> Bitboard {
        if self.is_variant() {
            return self.variant_origins(role, to);
        }
        let origins = self.pseudo_origins(role, to);
        origins
            .filter(|&from| !self.is_safe(self.step(role, from, to)))
            .fold(origins, |safe, from| safe ^ Bitboard::of(from))
    }

    /// The move from one square to another, with no promotion.
    #[inline]
    pub(crate) fn step(&self, role: Role, from: Square, to: Square) -> Move {
        let is_en_passant = (role == Role::Pawn) & (self.state.en_passant == Some(to));
        let kind = if is_en_passant {
            MoveKind::EnPassant
        } else {
            MoveKind::Normal
        };
        Move {
            captures: is_en_passant | self.placement.at(to).is_some(),
            ..Move::new(kind, role, from, to)
        }
    }

    /// A pass, which would leave a king that is in check to be taken, and cannot follow a variant's
    /// end.
    pub(crate) fn null_move(&self) -> Option<Move> {
        (!self.state.in_check && !self.is_goal_reached())
            .then(|| Move::new(MoveKind::Null, Role::King, self.our_king(), self.our_king()))
    }

    /// A quick test that clears most moves: only these few can leave the mover's king attacked.
    #[inline(always)]
    fn may_endanger_king(&self, step: Move) -> bool {
        let behind = self.state.snipers & attacks::ray(self.our_king(), step.from);
        self.state.in_check
            | (step.role == Role::King)
            | (step.kind == MoveKind::EnPassant)
            | behind.is_any()
    }

    /// The enemy pieces that would attack the mover's king after `step`.
    pub(crate) fn threats_after(&self, step: Move) -> Bitboard {
        let (king, occupied, survivors) = self.board_after(step);
        self.placement.attackers(king, !self.state.turn, occupied) & survivors
    }

    /// After `step`: where the mover's king is, which squares are occupied, and which of those hold
    /// enemy pieces.
    #[inline(always)]
    fn board_after(&self, step: Move) -> (Square, Bitboard, Bitboard) {
        let us = self.state.turn;
        let captured = step.captured_square(us);
        let survivors = self.placement.color(!us) & !Bitboard::of(captured);
        let occupied = (self.placement.color(us) & !Bitboard::of(step.from))
            | Bitboard::of(step.to)
            | survivors;
        let king = if step.role == Role::King {
            step.to
        } else {
            self.our_king()
        };
        (king, occupied, survivors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square, squares};

    #[test]
    fn a_pinned_piece_is_no_origin() {
        let position = position("4r1k1/8/8/8/8/8/4N3/1N2K3 w - -");
        assert_eq!(
            position.pseudo_origins(Role::Knight, square("c3")),
            squares("b1 e2")
        );
        assert_eq!(position.origins(Role::Knight, square("c3")), squares("b1"));
        // Two knights are placed to go there, so the short way leaves it to `origins`.
        assert_eq!(
            position.obvious_origin(Role::Knight, None, false, square("c3")),
            None
        );
    }

    #[test]
    fn a_move_of_another_position_is_checked_again() {
        let with_right = position("4k3/8/8/3pP3/8/8/8/4K2R w K d6");
        let without = position("4k3/8/3n4/4P3/8/8/8/4K2R w - -");
        for (text, is_legal) in [("O-O", false), ("exd6", false), ("Rh2", true), ("--", true)] {
            let played = with_right.parse_move(text).unwrap();
            assert!(with_right.is_legal(played));
            assert_eq!(without.is_legal(played), is_legal, "{text}");
        }
    }

    #[test]
    fn a_king_cannot_retreat_along_the_line_of_a_check() {
        let position = position("4r1k1/8/8/8/8/8/4K3/8 w - -");
        assert_eq!(position.origins(Role::King, square("e1")), Bitboard::EMPTY);
        assert_eq!(position.origins(Role::King, square("d1")), squares("e2"));
    }

    #[test]
    fn en_passant_takes_two_pawns_off_the_rank() {
        let position = position("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2");
        let capture = position.step(Role::Pawn, square("e5"), square("d6"));
        assert_eq!(position.threats_after(capture), squares("h5"));
    }
}
