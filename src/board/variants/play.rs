//! Playing a legal move in a variant, and taking it back.

use super::Extras;
use crate::board::{
    Bitboard, Color, Move, MoveKind, Piece, Placement, Position, Rank, Role, Square, Undo, attacks,
};

/// What taking back a move needs in a variant, and not in chess.
#[derive(Clone, Copy, Debug)]
pub(in crate::board) struct VariantUndo {
    extras: Extras,
    /// What an explosion has removed around the move's destination, in the order of the squares.
    pub(super) exploded: [Option<Piece>; 8],
}

impl VariantUndo {
    #[inline]
    pub(in crate::board) fn none(position: &Position) -> VariantUndo {
        VariantUndo {
            extras: position.extras,
            exploded: [None; 8],
        }
    }
}

/// The squares that touch `square`.
#[inline]
pub(super) fn around(square: Square) -> Bitboard {
    attacks::reaching(Color::White, Role::King, square)
}

impl Position {
    #[inline(never)]
    pub(crate) fn apply_in_variant(&mut self, played: Move, undo: &mut Undo) {
        let us = self.turn();
        undo.state = self.state;
        undo.played = played;
        undo.variant = VariantUndo::none(self);
        undo.captured = self.move_pieces(played);

        let Move { role, from, to, .. } = played;
        if played.kind != MoveKind::Null {
            self.state.castling &= !(Bitboard::of(from) | Bitboard::of(to));
            if role == Role::King {
                self.state.castling &= !Bitboard::rank(Rank::First.of(us));
            }
        }
        // A double push from the first rank cannot be taken en passant.
        let is_double_push =
            role == Role::Pawn && from.rank() == Rank::Second.of(us) && to == from.ahead(us, 2);
        self.state.en_passant = is_double_push.then_some(from.ahead(us, 1));
        self.end_turn(role == Role::Pawn || undo.captured.is_some());
        self.rules().finish_move(self, undo);
        self.find_kings_and_checks();
    }

    /// Gives what has been captured.
    #[inline]
    fn move_pieces(&mut self, played: Move) -> Option<Piece> {
        let board = &mut self.placement;
        let us = self.state.turn;
        match played.kind {
            MoveKind::Normal if played.promotion.is_none() => {
                board.shift(us, played.role, played.from, played.to)
            }
            MoveKind::Drop => {
                board.put(played.to, us, played.role);
                None
            }
            _ => board.make_special(us, played),
        }
    }

    /// Works out the parts of the state that follow from the pieces and the turn.
    #[inline]
    pub(super) fn find_kings_and_checks(&mut self) {
        let board = &self.placement;
        let us = self.state.turn;
        self.state.kings = [board.king(Color::White), board.king(Color::Black)];
        self.state.snipers = board.sliders_facing(self.our_king(), !us);
        self.state.in_check = self.checkers_on(board, us).is_any();
    }

    /// `undo` must come from the move that led here.
    #[cold]
    pub(in crate::board) fn before_in_variant(&self, undo: &Undo) -> Position {
        let to = undo.played.to;
        let mut placement: Placement = self.placement;
        match undo.played.kind {
            MoveKind::Null => {}
            MoveKind::Drop => _ = placement.take(to, undo.state.turn),
            _ => placement.take_back(undo),
        }
        for (square, piece) in around(to).zip(undo.variant.exploded) {
            if let Some(piece) = piece {
                placement.put(square, piece.color(), piece.role());
            }
        }
        Position {
            placement,
            state: undo.state,
            extras: undo.variant.extras,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Variant, board::variants::testing::position};

    #[test]
    fn every_move_of_every_variant_is_taken_back() {
        for (variant, fen) in [
            (
                Variant::Atomic,
                "r3k2r/1Pn5/8/3pP3/8/8/6P1/R3K2R w KQkq d6 0 9",
            ),
            (
                Variant::Crazyhouse,
                "q~3k3/1P6/8/8/8/8/8/R3K3[Np] w Q - 0 9",
            ),
            (Variant::ThreeCheck, "4k3/8/8/8/8/8/8/R3K3 w Q - 1+3 0 9"),
            (Variant::Horde, "4k3/8/8/8/8/8/8/P7 w - - 0 9"),
        ] {
            let start = position(variant, fen);
            for played in start.legal_moves() {
                let mut after = start.clone();
                let undo = after.apply(played);
                assert_eq!(after.before(&undo), start, "{played:?}");
            }
        }
    }
}
