//! Three-check.
//!
//! The third check wins, and a double check counts once. Any piece can give check, so only bare
//! kings are insufficient material.

use super::rules::Rules;
use crate::board::{Ending, GameEnd, Placement, Position, Role, Undo};

pub(crate) const CHECKS_TO_WIN: u8 = 3;

pub(super) struct ThreeCheck;

impl Rules for ThreeCheck {
    fn finish_move(&self, position: &mut Position, undo: &mut Undo) {
        if position.placement.is_in_check(position.turn()) {
            position.extras.checks_given[undo.state.turn as usize] += 1;
        }
    }

    fn goal(&self, position: &Position) -> Option<GameEnd> {
        GameEnd::first_win(Ending::ThirdCheck, !position.turn(), |color| {
            position.checks_given(color) >= CHECKS_TO_WIN
        })
    }

    fn has_insufficient_material(&self, board: &Placement) -> bool {
        board.occupied() == board.role(Role::King)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Color, Ending, Variant::ThreeCheck};

    #[test]
    fn published_perft_counts() {
        let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 1+1";
        assert_perft(&position(ThreeCheck, kiwipete), &[48, 2039, 97_848]);
        let castling = position(ThreeCheck, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 1+1");
        assert_perft(&castling, &[26, 562, 13_410]);
    }

    #[test]
    fn a_double_check_counts_once_and_the_third_check_wins() {
        let start = position(ThreeCheck, "4k3/8/8/8/4N3/8/8/K3R3 w - - 2+3 0 1");
        let double = after(start, "Nf6+");
        assert_eq!(double.checks_given(Color::White), 2);
        assert_ends(&after(double, "Kf8 Re8+"), Ending::ThirdCheck, "1-0");
    }

    #[test]
    fn only_bare_kings_are_insufficient() {
        let ending = |fen: &str| position(ThreeCheck, fen).ending();
        assert_eq!(ending("k7/8/8/8/8/8/8/KN6 w - -"), None);
        assert_eq!(
            ending("k7/8/8/8/8/8/8/K7 w - -"),
            Some(Ending::InsufficientMaterial)
        );
    }
}
