//! Playing a move that is known to be legal, and taking it back.

use super::{
    Bitboard, CastlingPath, Color, Move, MoveKind, Piece, Placement, Position, Rank, Role, Square,
    attacks, position::State, variants::VariantUndo,
};

/// The difference between the indexes of two squares that a double push joins.
const TWO_RANKS: usize = 16;

/// What it takes to get back to the position before a move. It is a third of a position's size, and
/// few callers need that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Undo {
    pub(super) state: State,
    pub(crate) captured: Option<Piece>,
    pub(super) variant: VariantUndo,
    pub(crate) played: Move,
}

impl Undo {
    /// Takes back nothing.
    #[inline]
    pub(crate) fn none(position: &Position) -> Undo {
        let king = position.our_king();
        Undo {
            state: position.state,
            captured: None,
            variant: VariantUndo::none(position),
            played: Move::new(MoveKind::Null, Role::King, king, king),
        }
    }

    #[inline(always)]
    pub(crate) fn is_capture(&self) -> bool {
        self.captured.is_some()
    }

    /// The move, which knows whether it has captured.
    #[inline(always)]
    pub(crate) fn played(&self) -> Move {
        Move {
            captures: self.is_capture(),
            ..self.played
        }
    }

    /// The number of the move, and whose it was.
    #[inline]
    pub(crate) fn move_number(&self) -> (u32, Color) {
        (self.state.counters.fullmove, self.state.turn)
    }
}

impl Position {
    pub(crate) fn after(&self, played: Move) -> Position {
        let mut next = self.clone();
        next.apply(played);
        next
    }

    /// `undo` must come from the move that led here.
    pub(crate) fn before(&self, undo: &Undo) -> Position {
        if self.is_variant() {
            return self.before_in_variant(undo);
        }
        let mut placement = self.placement;
        placement.take_back(undo);
        Position {
            extras: self.extras,
            placement,
            state: undo.state,
        }
    }

    pub(crate) fn apply(&mut self, played: Move) -> Undo {
        let mut undo = Undo::none(self);
        if self.is_variant() {
            self.apply_in_variant(played, &mut undo);
        } else {
            self.apply_in_chess(played, &mut undo);
        }
        undo
    }

    /// As `apply`, for chess only. Filling in the caller's `undo` saves the replay loop a tenth of
    /// its instructions.
    #[inline(always)]
    pub(crate) fn apply_in_chess(&mut self, played: Move, undo: &mut Undo) {
        undo.state = self.state;
        undo.played = played;
        let Move { role, from, to, .. } = played;
        let us = self.state.turn;
        let captured = match played {
            Move {
                kind: MoveKind::Normal,
                promotion: None,
                ..
            } => self.shift(us, role, from, to),
            _ => self.apply_special(played),
        };
        debug_assert_eq!(self.state.in_check, self.placement.checkers(!us).is_any());
        self.end_turn((role == Role::Pawn) | captured.is_some());
        undo.captured = captured;
    }

    #[inline(always)]
    pub(super) fn end_turn(&mut self, resets_clock: bool) {
        let us = self.state.turn;
        // The parsers keep the counters two billion moves away from wrapping.
        let counters = &mut self.state.counters;
        counters.halfmove = if resets_clock {
            0
        } else {
            counters.halfmove.wrapping_add(1)
        };
        // Black is 1, so the number rises after Black's move.
        counters.fullmove = counters.fullmove.wrapping_add(us as u32);
        self.state.turn = !us;
    }

    #[inline(always)]
    fn shift(&mut self, us: Color, role: Role, from: Square, to: Square) -> Option<Piece> {
        let captured = self.placement.shift(us, role, from, to);
        self.state.castling &= !(Bitboard::of(from) | Bitboard::of(to));
        if role == Role::King {
            self.move_king(us, to);
        }
        // Ranks 2 and 4, like ranks 7 and 5, differ in one bit: e2 is 001100 and e4 is 011100.
        let is_double_push = (role == Role::Pawn) & (from.index() ^ to.index() == TWO_RANKS);
        self.state.en_passant =
            is_double_push.then_some(Square::at((from.index() + to.index()) as u32 / 2));

        // A check comes from the piece that moved, or along the line that it left.
        let king = self.state.kings[!us as usize];
        let is_aimed = attacks::reach(Piece::new(us, role), to).has(king);
        let is_open = (attacks::between(king, to) & self.placement.occupied()).is_empty();
        self.state.in_check = is_aimed & is_open;
        self.state.snipers = self.placement.sliders_facing(king, us);
        if (self.state.snipers & attacks::ray(king, from)).is_any() {
            self.state.in_check = self.placement.is_in_check(!us);
        }
        captured
    }

    #[inline(always)]
    fn move_king(&mut self, us: Color, to: Square) {
        self.state.kings[us as usize] = to;
        self.state.castling &= !Bitboard::rank(Rank::First.of(us));
    }

    /// Castling, en passant, a promotion or a null move.
    fn apply_special(&mut self, played: Move) -> Option<Piece> {
        let us = self.state.turn;
        let captured = self.placement.make_special(us, played);
        if played.is_castling() {
            self.move_king(us, played.destination());
        } else if !played.is_null() {
            self.state.castling &= !Bitboard::of(played.to);
        }
        self.state.en_passant = None;
        self.state.snipers = self
            .placement
            .sliders_facing(self.state.kings[!us as usize], us);
        self.state.in_check = self.placement.is_in_check(!us);
        captured
    }
}

impl Placement {
    /// Moves the pieces for castling, en passant, a promotion or a null move.
    #[inline(always)]
    pub(super) fn make_special(&mut self, us: Color, played: Move) -> Option<Piece> {
        let Move { kind, from, to, .. } = played;
        let mut captured = None;
        if kind == MoveKind::Castle {
            let path = CastlingPath::new(from, to);
            self.take(from, us);
            self.take(to, us);
            self.put(path.king_to, us, Role::King);
            self.put(path.rook_to, us, Role::Rook);
        } else if kind != MoveKind::Null {
            captured = self.take(played.captured_square(us), !us);
            self.take(from, us);
            self.put(to, us, played.promotion.unwrap_or(Role::Pawn));
        }
        captured
    }

    /// Puts back the pieces that a move of chess has moved and captured.
    #[inline]
    pub(super) fn take_back(&mut self, undo: &Undo) {
        let Move { role, from, to, .. } = undo.played;
        let us = undo.state.turn;
        self.take(undo.played.destination(), us);
        if undo.played.is_castling() {
            self.take(CastlingPath::new(from, to).rook_to, us);
            self.put(to, us, Role::Rook);
        }
        self.put(from, us, role);
        if let Some(captured) = undo.captured {
            self.put(undo.played.captured_square(us), !us, captured.role());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{play, position, square};

    #[test]
    fn every_kind_of_move_is_taken_back() {
        let start = position("r3k2r/1P6/8/3pP3/8/8/6P1/R3K2R w KQkq d6 0 9");
        for played in start.legal_moves().into_iter().chain(start.null_move()) {
            let mut after = start.clone();
            let undo = after.apply(played);
            assert_eq!(after.before(&undo), start, "{played:?}");
        }
    }

    #[test]
    fn only_a_double_push_crosses_a_square() {
        let crossed = |moves| play(&Position::default(), moves).state.en_passant;
        assert_eq!(crossed("e4"), Some(square("e3")));
        assert_eq!(crossed("e4 h5"), Some(square("h6")));
        assert_eq!(crossed("e3"), None);
        assert_eq!(crossed("a4 a5 Ra3"), None);
    }

    #[test]
    fn a_check_may_be_discovered() {
        let start = position("4k3/8/8/8/8/8/4B3/K3R3 w - -");
        assert!(play(&start, "Bd3").is_check());
        assert!(!play(&start, "Kb1").is_check());
    }
}
