//! Atomic chess.
//!
//! A capture is an explosion. It removes both pieces, and all but the pawns on the eight squares
//! around the one where the capturer lands. A king cannot capture, and no move may explode the
//! mover's king. Exploding the other king wins, even out of check. Kings that touch are not in
//! check, since taking one would explode both.

use super::{
    play::around,
    rules::{
        Objection, Rules, are_on_opposite_colours, are_opposite_bishops, are_pawns_stuck,
        king_safety,
    },
};
use crate::board::{
    Bitboard, Color, Ending, GameEnd, Move, Placement, Position, Rank, Role, Square, Undo,
};

pub(super) struct Atomic;

impl Rules for Atomic {
    /// A final position lacks one king.
    fn allows_kings(&self, board: &Placement, color: Color) -> bool {
        board.role(Role::King).is_any() && !board.pieces(color, Role::King).is_several()
    }

    fn checkers_at(
        &self,
        board: &Placement,
        color: Color,
        square: Square,
        occupied: Bitboard,
    ) -> Bitboard {
        let their_king = board.pieces(!color, Role::King);
        if their_king.is_empty() || (their_king & around(square)).is_any() {
            Bitboard::EMPTY
        } else {
            board.attackers(square, !color, occupied)
        }
    }

    fn objection(&self, position: &Position, step: Move) -> Option<Objection> {
        let board = &position.placement;
        let us = position.turn();
        let mut king = board.king(us);
        let their_king = board.king(!us);
        if !position.is_capture(step) {
            if step.role == Role::King {
                king = step.to;
            }
            if around(king).has(their_king) {
                return None;
            }
            return king_safety(position, step);
        }

        let victim = Bitboard::of(step.captured_square(us));
        let removed = blast(board, step.to) | Bitboard::of(step.from) | victim;
        if step.role == Role::King {
            return Some(Objection::KingCaptures);
        } else if removed.has(king) {
            return Some(Objection::ExplodesOwnKing);
        } else if removed.has(their_king) {
            return None;
        }
        let checkers = self.checkers_at(board, us, king, board.occupied() & !removed) & !removed;
        checkers
            .is_any()
            .then_some(Objection::ExplosionLeavesCheck(checkers))
    }

    fn finish_move(&self, position: &mut Position, undo: &mut Undo) {
        if !undo.is_capture() {
            return;
        }
        let board = &mut position.placement;
        let centre = undo.played.to;
        let blast = blast(board, centre);
        board.take(centre, undo.state.turn);
        for (square, exploded) in around(centre).zip(&mut undo.variant.exploded) {
            if let Some(piece) = board.at(square)
                && blast.has(square)
            {
                *exploded = board.take(square, piece.color());
            }
        }
        position.state.castling &= !blast;
        let them = position.state.turn;
        if board.pieces(them, Role::King).is_empty() {
            position.state.castling &= !Bitboard::rank(Rank::First.of(them));
        }
    }

    fn goal(&self, position: &Position) -> Option<GameEnd> {
        GameEnd::first_win(Ending::KingExploded, !position.turn(), |color| {
            position.placement.pieces(!color, Role::King).is_empty()
        })
    }

    /// A piece can be exploded beside its own king, so with pieces on both sides little is safe.
    fn has_insufficient_material(&self, board: &Placement) -> bool {
        let men = board.occupied() ^ board.role(Role::King);
        if Color::ALL
            .iter()
            .all(|&color| (men & board.color(color)).is_any())
        {
            return are_opposite_bishops(board, men);
        }
        let is_one_weak_piece =
            men.len() <= 1 && (board.role(Role::Queen) | board.role(Role::Pawn)).is_empty();
        is_one_weak_piece || (men.len() == 2 && men == board.role(Role::Knight))
    }

    /// Kings cannot capture, so they cannot free a pawn. Nor can one side's bishops, if the other
    /// side's pawns are all on the other colour.
    fn is_blocked(&self, position: &Position) -> bool {
        let board = &position.placement;
        let bishops = board.role(Role::Bishop);
        let has_only_harmless_bishops = |color: Color| {
            bishops == board.pieces(color, Role::Bishop)
                && are_on_opposite_colours(bishops, board.pieces(!color, Role::Pawn))
        };
        board.occupied() == board.role(Role::King) | board.role(Role::Pawn) | bishops
            && (bishops.is_empty() || Color::ALL.into_iter().any(has_only_harmless_bishops))
            && are_pawns_stuck(position)
    }
}

/// The pieces around `centre` that a capture there explodes.
fn blast(board: &Placement, centre: Square) -> Bitboard {
    around(centre) & board.occupied() & !board.role(Role::Pawn)
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Ending, Position, Variant::Atomic};

    #[test]
    fn published_perft_counts() {
        assert_perft(&Position::initial(Atomic), &[20, 400, 8902, 197_326]);
        let middlegame = "rn2kb1r/1pp1p2p/p2q1pp1/3P4/2P3b1/4PN2/PP3PPP/R2QKB1R b KQkq -";
        assert_perft(&position(Atomic, middlegame), &[40, 1238, 45_237]);
        // Chess960 castling beside the other king.
        assert_perft(
            &position(Atomic, "8/8/8/8/8/8/2k5/rR4KR w HB -"),
            &[18, 180, 4364, 61_401],
        );
        assert_perft(
            &position(Atomic, "r3k1rR/5K2/8/8/8/8/8/8 b ga -"),
            &[25, 282, 6753, 98_729],
        );
    }

    #[test]
    fn an_explosion_spares_pawns_and_ends_castling_rights() {
        let end = after(Position::initial(Atomic), "Nf3 a6 Ng5 a5 Nxh7");
        assert_eq!(
            end.to_string(),
            "rnbqkb2/1pppppp1/8/p7/8/8/PPPPPPPP/RNBQKB1R b KQq - 0 3"
        );
    }

    #[test]
    fn en_passant_explodes_where_the_pawn_lands() {
        let start = position(Atomic, "k7/2n5/8/3pP3/2n5/8/8/7K w - d6");
        assert_eq!(
            after(start, "exd6").to_string(),
            "k7/8/8/8/2n5/8/8/7K b - - 0 1"
        );
    }

    #[test]
    fn the_movers_king_must_survive() {
        let start = position(Atomic, "7k/8/8/8/8/8/R2n4/4K3 w - -");
        assert!(refusal(&start, "Kxd2").contains("a king cannot capture"));
        assert!(refusal(&start, "Rxd2").contains("would explode White's own king on e1"));
        let shielded = position(Atomic, "4r2k/8/8/8/R2nB3/8/8/4K3 w - -");
        assert!(refusal(&shielded, "Rxd4").contains("in check from the black rook on e8"));
    }

    #[test]
    fn exploding_the_other_king_wins_even_out_of_check() {
        let start = position(Atomic, "4r1nk/8/8/8/8/8/8/4K1R1 w - -");
        assert!(start.is_check());
        assert_ends(&after(start, "Rxg8"), Ending::KingExploded, "1-0");
    }

    #[test]
    fn blocked_pawns_draw_if_nothing_can_capture() {
        for (fen, is_drawn) in [
            ("4k3/8/8/p7/P7/P7/8/4K3 b - -", true),
            ("4k3/8/8/pp6/PP6/8/8/4K3 b - -", false),
            ("4k3/7p/8/p7/P7/8/8/4K3 b - -", false),
            ("4k3/8/8/p7/P7/8/8/4KB2 b - -", true),
            ("4k3/8/8/p7/P7/8/8/2B1K3 b - -", false),
            ("4k3/8/8/p7/P7/8/8/4K1N1 b - -", false),
            ("4k3/8/8/p7/Pp6/1P6/8/4K3 b - -", true),
            ("4k3/8/8/p7/Pp6/1P6/8/4K3 b - a3", false),
        ] {
            let expected = is_drawn.then_some(Ending::InsufficientMaterial);
            assert_eq!(position(Atomic, fen).ending(), expected, "{fen}");
        }
    }

    #[test]
    fn kings_that_touch_are_not_in_check() {
        let start = position(Atomic, "8/8/8/8/8/4k3/8/r3K3 w - -");
        assert!(start.is_check());
        assert!(!after(start, "Ke2 Ra2").is_check());
    }
}
