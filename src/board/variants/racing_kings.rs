//! Racing Kings.
//!
//! No move may give check. The first king on the eighth rank wins. Since White starts, Black gets
//! one more move after White's arrival if its king can arrive too: that draws, and any other move
//! loses.

use super::{
    play::around,
    rules::{Objection, Rules, king_safety},
};
use crate::board::{
    Bitboard, CastlingClaims, Color, Ending, GameEnd, Move, Placement, Position, Rank, Role, Setup,
    Square,
};

const FINISH: Bitboard = Bitboard::rank(Rank::Eighth);

pub(super) struct RacingKings;

impl Rules for RacingKings {
    fn start(&self) -> Setup {
        use Role::{Bishop, King, Knight, Queen, Rook};
        // Black's pieces from the a-file, and White's from the h-file.
        let ranks = [[Queen, Rook, Bishop, Knight], [King, Rook, Bishop, Knight]];
        let mut placement = Placement::EMPTY;
        for (rank, roles) in (0..).zip(ranks) {
            for (file, role) in (0..).zip(roles) {
                placement.put(Square::at(rank * 8 + file), Color::Black, role);
                placement.put(Square::at(rank * 8 + 7 - file), Color::White, role);
            }
        }
        Setup {
            placement,
            castling: CastlingClaims::default(),
            ..Setup::INITIAL
        }
    }

    fn pawn_squares(&self, _: Color) -> Bitboard {
        Bitboard::EMPTY
    }

    fn has_castling(&self) -> bool {
        false
    }

    fn objection(&self, position: &Position, step: Move) -> Option<Objection> {
        king_safety(position, step).or_else(|| {
            position
                .after(step)
                .is_check()
                .then_some(Objection::GivesCheck)
        })
    }

    fn goal(&self, position: &Position) -> Option<GameEnd> {
        let has_arrived = |color: Color| FINISH.has(position.placement.king(color));
        let winner = match (has_arrived(Color::White), has_arrived(Color::Black)) {
            (false, false) => return None,
            (true, false) if position.turn() == Color::Black && can_arrive(position) => {
                return None;
            }
            (true, false) => Some(Color::White),
            (false, true) => Some(Color::Black),
            (true, true) => None,
        };
        Some(GameEnd {
            ending: Ending::RaceFinished,
            winner,
        })
    }

    fn has_insufficient_material(&self, _: &Placement) -> bool {
        false
    }
}

/// Whether the king of the side to move has a legal move to the eighth rank.
fn can_arrive(position: &Position) -> bool {
    let king = position.our_king();
    let mut squares = around(king) & FINISH & !position.placement.color(position.turn());
    squares.any(|to| {
        let step = position.step(Role::King, king, to);
        RacingKings.objection(position, step).is_none()
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use crate::{Ending, Position, Variant::RacingKings};

    #[test]
    fn published_perft_counts() {
        assert_perft(&Position::initial(RacingKings), &[21, 421, 11_264]);
        let near_the_end = position(RacingKings, "4brn1/2K2k2/8/8/8/8/8/8 w - -");
        assert_perft(&near_the_end, &[6, 33, 178, 3151, 12_981]);
    }

    #[test]
    fn no_move_gives_check() {
        let refusal = refusal(&Position::initial(RacingKings), "Nc3");
        assert!(refusal.contains("would give check to the king on a2"));
        assert!(Position::from_variant_fen(RacingKings, "8/8/8/8/8/8/k5RK/8 b - -").is_err());
    }

    #[test]
    fn black_may_answer_whites_arrival() {
        let arrived = after(position(RacingKings, "8/k6K/8/8/8/8/8/8 w - -"), "Kh8");
        assert_eq!(arrived.ending(), None);
        assert_ends(
            &after(arrived.clone(), "Ka8"),
            Ending::RaceFinished,
            "1/2-1/2",
        );
        assert_ends(&after(arrived, "Kb7"), Ending::RaceFinished, "1-0");
    }

    #[test]
    fn any_other_arrival_ends_the_race_at_once() {
        let too_far = position(RacingKings, "8/7K/k7/8/8/8/8/8 w - -");
        assert_ends(&after(too_far, "Kh8"), Ending::RaceFinished, "1-0");
        let black_first = position(RacingKings, "8/k6K/8/8/8/8/8/8 b - -");
        assert_ends(&after(black_first, "Ka8"), Ending::RaceFinished, "0-1");
    }
}
