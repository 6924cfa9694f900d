//! Deciding whether one given move is legal, without listing the others.

use super::{Bitboard, Move, MoveKind, Position, Role, Square, attacks, passed_pawn_square, placement::unblocked};

impl Position {
    /// The pieces of the side to move with this role that could go to `to` if nothing stood in between.
    #[inline(always)]
    pub(crate) fn candidates(&self, role: Role, to: Square) -> Bitboard {
        let (board, us) = (&self.placement, self.turn);
        let advances = (role == Role::Pawn) & !board.color(!us).has(to) & (self.passed != Some(to));
        let geometry = attacks::pushing(us, to).only_if(advances) | attacks::reaching(us, role, to).only_if(!advances);
        (geometry & board.pieces(us, role)).only_if(!board.color(us).has(to))
    }

    /// The candidates whose way is clear. Their move may still leave the king in check.
    #[inline(always)]
    pub(crate) fn pseudo_origins(&self, role: Role, to: Square) -> Bitboard {
        unblocked(self.candidates(role, to), to, self.placement.occupied())
    }

    /// The squares from which a piece with this role can legally go to `to`. Castling is not included.
    #[inline(always)]
    pub(crate) fn origins(&self, role: Role, to: Square) -> Bitboard {
        let origins = self.pseudo_origins(role, to);
        if !origins.is_several() & !self.may_endanger_king(self.step(role, origins.first_or_h8(), to)) {
            return origins;
        }
        let is_safe = |from: &Square| self.threats_after(self.step(role, *from, to)).is_empty();
        origins.filter(is_safe).fold(Bitboard::EMPTY, |safe, from| safe | Bitboard::of(from))
    }

    /// The move from one square to another, with no promotion.
    #[inline]
    pub(crate) fn step(&self, role: Role, from: Square, to: Square) -> Move {
        let is_en_passant = (role == Role::Pawn) & (self.passed == Some(to));
        Move::new(if is_en_passant { MoveKind::EnPassant } else { MoveKind::Normal }, role, from, to)
    }

    /// A pass, which would leave a king that is in check to be taken.
    pub(crate) fn null_move(&self) -> Option<Move> {
        (!self.in_check).then(|| Move::new(MoveKind::Null, Role::King, self.our_king(), self.our_king()))
    }

    /// A quick test that clears most moves: only these few can leave the mover's king attacked.
    #[inline(always)]
    pub(super) fn may_endanger_king(&self, step: Move) -> bool {
        let king = self.our_king();
        let behind = self.placement.sliders_facing(king, !self.turn) & attacks::ray(king, step.from);
        self.in_check | (step.role == Role::King) | (step.kind == MoveKind::EnPassant) | behind.is_any()
    }

    /// The enemy pieces that would attack the mover's king after `step`.
    #[inline]
    pub(crate) fn threats_after(&self, step: Move) -> Bitboard {
        let captured = if step.kind == MoveKind::EnPassant { passed_pawn_square(step.to, self.turn) } else { step.to };
        let vacated = Bitboard::of(step.from) | Bitboard::of(captured);
        let occupied = self.placement.occupied() & !vacated | Bitboard::of(step.to);
        let king = if step.role == Role::King { step.to } else { self.our_king() };
        self.placement.attackers(king, !self.turn, occupied) & !Bitboard::of(captured)
    }
}
