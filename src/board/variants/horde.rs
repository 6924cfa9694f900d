//! Horde.
//!
//! White has 36 pawns and no king, and wins by mate. Black wins by taking every white piece. A pawn
//! on the first rank may advance two squares, and cannot then be taken en passant.

use super::rules::{Objection, Rules, king_safety};
use crate::board::{
    Bitboard, CastlingClaim, CastlingClaims, Color, Ending, GameEnd, Move, Placement, Position,
    Rank, Role, Setup, Side,
};

/// The first four ranks, and b5, c5, f5 and g5.
const HORDE: Bitboard = Bitboard(0x66_ffff_ffff);

pub(super) struct Horde;

impl Rules for Horde {
    fn start(&self) -> Setup {
        let mut placement = Placement::INITIAL;
        for square in HORDE {
            placement.take(square, Color::White);
            placement.put(square, Color::White, Role::Pawn);
        }
        let castling = CastlingClaims::default()
            .with(CastlingClaim::Side(Color::Black, Side::King))
            .with(CastlingClaim::Side(Color::Black, Side::Queen));
        Setup {
            placement,
            castling,
            ..Setup::INITIAL
        }
    }

    fn allows_kings(&self, board: &Placement, color: Color) -> bool {
        board.pieces(color, Role::King).len() == u32::from(color == Color::Black)
    }

    fn pawn_squares(&self, color: Color) -> Bitboard {
        match color {
            Color::White => !Bitboard::rank(Rank::Eighth),
            Color::Black => !Bitboard::BACK_RANKS,
        }
    }

    fn objection(&self, position: &Position, step: Move) -> Option<Objection> {
        match position.turn() {
            Color::White => None,
            Color::Black => king_safety(position, step),
        }
    }

    fn goal(&self, position: &Position) -> Option<GameEnd> {
        let is_destroyed = position.placement.color(Color::White).is_empty();
        is_destroyed.then_some(GameEnd::win(Ending::NoPieces, Color::Black))
    }

    /// Even a bare king can take the last piece.
    fn has_insufficient_material(&self, _: &Placement) -> bool {
        false
    }

    /// Black can move only the king, and each such move stalemates White.
    fn is_blocked(&self, position: &Position) -> bool {
        let stalemates = |step: Move| {
            let mut after = position.clone();
            after.apply(step);
            after.is_stalemate()
        };
        position.turn() == Color::Black
            && position
                .legal_moves()
                .into_iter()
                .all(|step| step.role == Role::King && stalemates(step))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{EnPassantMode, Ending, Position, Variant::Horde};

    #[test]
    fn published_perft_counts() {
        assert_perft(&Position::initial(Horde), &[8, 128, 1274, 23_310]);
        let open_flank = position(Horde, "4k3/pp4q1/3P2p1/8/P3PP2/PPP2r2/PPP5/PPPP4 b - -");
        assert_perft(&open_flank, &[30, 241, 6633, 56_539]);
        let en_passant = position(Horde, "k7/5p2/4p2P/3p2P1/2p2P2/1p2P2P/p2P2P1/2P2P2 w - -");
        assert_perft(&en_passant, &[13, 172, 2205, 33_781]);
    }

    #[test]
    fn a_double_push_from_the_first_rank_gives_no_en_passant_square() {
        let pushed = after(position(Horde, "k7/8/8/8/8/1p6/8/P7 w - -"), "a3");
        assert_eq!(pushed.en_passant_square(EnPassantMode::Always), None);
    }

    #[test]
    fn a_stalemate_that_black_cannot_lift_is_a_draw() {
        for (fen, is_drawn) in [
            ("4k3/8/8/p7/P7/8/8/8 b - -", true),
            ("4k3/7p/8/p7/P7/8/8/8 b - -", false),
            ("4k3/8/8/p7/P7/8/7P/8 b - -", false),
            // The king takes the last pawn, or steps out of its way.
            ("8/8/8/p7/Pk6/8/8/8 b - -", false),
            ("k7/P7/P7/8/8/8/8/8 b - -", true),
            ("8/8/8/k7/P7/P7/8/8 b - -", false),
        ] {
            let expected = is_drawn.then_some(Ending::InsufficientMaterial);
            assert_eq!(position(Horde, fen).ending(), expected, "{fen}");
        }
    }

    #[test]
    fn black_wins_by_taking_all_and_stalemate_draws() {
        let start = position(Horde, "8/8/8/8/8/1k6/P7/8 b - -");
        assert_ends(&after(start.clone(), "Kxa2"), Ending::NoPieces, "0-1");
        assert_ends(&after(start, "Ka3"), Ending::Stalemate, "1/2-1/2");
    }
}
