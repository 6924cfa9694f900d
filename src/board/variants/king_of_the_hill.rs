//! King of the Hill.
//!
//! A legal move of the king to d4, e4, d5 or e5 wins, so material is never insufficient.

use super::rules::Rules;
use crate::board::{Bitboard, Ending, GameEnd, Placement, Position, Role};

/// d4, e4, d5 and e5.
const HILL: Bitboard = Bitboard(0x18_1800_0000);

pub(super) struct KingOfTheHill;

impl Rules for KingOfTheHill {
    fn goal(&self, position: &Position) -> Option<GameEnd> {
        GameEnd::first_win(Ending::KingInCentre, !position.turn(), |color| {
            (position.placement.pieces(color, Role::King) & HILL).is_any()
        })
    }

    fn has_insufficient_material(&self, _: &Placement) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Ending, Position, Variant::KingOfTheHill};

    /// No king reaches the hill in four plies, so these are the counts of chess.
    #[test]
    fn published_perft_counts() {
        assert_perft(&Position::initial(KingOfTheHill), &[20, 400, 8902, 197_281]);
    }

    #[test]
    fn a_king_on_the_hill_ends_the_game() {
        let end = after(Position::initial(KingOfTheHill), "e3 e6 Ke2 a6 Kd3 a5 Kd4");
        assert_ends(&end, Ending::KingInCentre, "1-0");
        assert!(refusal(&end, "a4").ends_with("over: White's king has reached the centre"));
    }

    #[test]
    fn a_bare_king_can_win_but_not_by_stepping_into_check() {
        let start = position(KingOfTheHill, "8/8/8/2k5/8/4K3/8/8 w - -");
        assert_eq!(start.ending(), None);
        assert!(refusal(&start, "Kd4").contains("in check"));
        assert_ends(&after(start, "Ke4"), Ending::KingInCentre, "1-0");
    }
}
