//! Antichess.
//!
//! Captures are compulsory, en passant too. The king is an ordinary piece, of which there may be
//! any number: there is no check and no castling, and a pawn may become a king. A player who has no
//! piece left, or no move, wins.

use super::rules::{
    Objection, Rules, are_on_opposite_colours, are_opposite_bishops, are_pawns_stuck,
};
use crate::board::{
    Bitboard, CastlingClaims, Color, Ending, GameEnd, Move, Piece, Placement, Position, Role,
    Setup, Square, attacks,
};

pub(super) struct Antichess;

impl Rules for Antichess {
    fn start(&self) -> Setup {
        Setup {
            castling: CastlingClaims::default(),
            ..Setup::INITIAL
        }
    }

    fn allows_kings(&self, _: &Placement, _: Color) -> bool {
        true
    }

    fn has_castling(&self) -> bool {
        false
    }

    fn promotions(&self) -> &'static [Role] {
        use Role::{Bishop, King, Knight, Queen, Rook};
        &[Queen, Rook, Bishop, Knight, King]
    }

    fn checkers_at(&self, _: &Placement, _: Color, _: Square, _: Bitboard) -> Bitboard {
        Bitboard::EMPTY
    }

    fn objection(&self, position: &Position, step: Move) -> Option<Objection> {
        if !position.is_capture(step) && can_capture(position) {
            Some(Objection::CaptureIsCompulsory)
        } else {
            None
        }
    }

    fn goal(&self, position: &Position) -> Option<GameEnd> {
        GameEnd::first_win(Ending::NoPieces, position.turn(), |color| {
            position.placement.color(color).is_empty()
        })
    }

    fn stalemate_wins(&self) -> bool {
        true
    }

    fn has_insufficient_material(&self, board: &Placement) -> bool {
        are_opposite_bishops(board, board.occupied())
    }

    /// Each side has a bishop to move for ever, and no bishop can meet an enemy.
    fn is_blocked(&self, position: &Position) -> bool {
        let board = &position.placement;
        let [white, black] = Color::ALL.map(|color| board.color(color));
        let bishops = board.role(Role::Bishop);
        board.occupied() == bishops | board.role(Role::Pawn)
            && (white & bishops).is_any()
            && (black & bishops).is_any()
            && are_on_opposite_colours(white, black)
            && are_pawns_stuck(position)
    }
}

fn can_capture(position: &Position) -> bool {
    let board = &position.placement;
    let us = position.turn();
    let enemies = board.color(!us);
    for role in Role::ALL {
        for from in board.pieces(us, role) {
            for to in attacks::reach(Piece::new(us, role), from) & enemies {
                if (attacks::between(from, to) & board.occupied()).is_empty() {
                    return true;
                }
            }
        }
    }
    position.en_passant_capturers().is_any()
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Ending, Position, Variant::Antichess};

    #[test]
    fn published_perft_counts() {
        assert_perft(&Position::initial(Antichess), &[20, 400, 8067, 153_299]);
        let two_pawns = position(Antichess, "8/2p5/8/8/8/8/P7/8 w - -");
        assert_perft(&two_pawns, &[2, 4, 4, 4, 4, 4, 4, 4, 12, 36, 312, 2557]);
    }

    #[test]
    fn captures_are_compulsory() {
        let start = after(Position::initial(Antichess), "e3 b5");
        assert!(refusal(&start, "a3").ends_with("White must play `Bxb5`"));
        let en_passant = position(Antichess, "8/8/8/3pP3/8/8/8/8 w - d6");
        assert!(refusal(&en_passant, "e6").ends_with("White must play `exd6#`"));
    }

    #[test]
    fn a_king_is_an_ordinary_piece() {
        let promoted = after(position(Antichess, "r7/4P3/8/8/8/8/8/7K w - -"), "e8=K");
        assert!(!promoted.is_check());
        assert_eq!(
            after(promoted, "Rxe8").to_string(),
            "4r3/8/8/8/8/8/8/7K w - - 0 2"
        );
    }

    #[test]
    fn a_player_who_cannot_move_wins() {
        let last_piece = position(Antichess, "8/8/8/8/8/8/r7/R7 w - -");
        assert_ends(&after(last_piece, "Rxa2"), Ending::NoPieces, "0-1");
        let blocked = position(Antichess, "8/8/8/p7/P7/8/8/8 w - -");
        assert_ends(&blocked, Ending::Stalemate, "1-0");
    }

    #[test]
    fn blocked_pawns_draw_if_no_bishop_can_take_one() {
        let ending = |fen: &str| position(Antichess, fen).ending();
        assert_eq!(
            ending("7b/8/8/p7/P7/8/8/1B6 b - -"),
            Some(Ending::InsufficientMaterial)
        );
        for fen in [
            "7b/8/8/1p6/1P6/8/8/1B6 b - -",
            "7b/8/8/p7/8/8/P7/1B6 b - -",
            "8/8/8/p7/P7/8/8/1B6 w - -",
        ] {
            assert_eq!(ending(fen), None, "{fen}");
        }
    }

    #[test]
    fn bishops_that_cannot_meet_draw() {
        let ending = |fen: &str| position(Antichess, fen).ending();
        assert_eq!(
            ending("8/8/8/8/8/8/8/Bb6 w - -"),
            Some(Ending::InsufficientMaterial)
        );
        assert_eq!(ending("8/8/8/8/8/8/8/B1b5 w - -"), None);
    }
}
