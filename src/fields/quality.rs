//! How good a move was. The formulas are Lichess's, so that users can compare the numbers.

use crate::{board::Color, syntax::command::Evaluation};

/// What the standard start counts as.
pub(super) const STANDARD_START: Evaluation = Evaluation::Centipawns(15);

/// A game that is won by more than this many centipawns is no more won, and a mate counts as this.
const DECISIVE: i64 = 1000;

/// White's score in centipawns, within the limits. `last_mover` made the move that led to the
/// position, and so is the winner if the mate is on the board.
fn limited(evaluation: Evaluation, last_mover: Color) -> i64 {
    match evaluation {
        Evaluation::Centipawns(count) => count.clamp(-DECISIVE, DECISIVE),
        Evaluation::MateIn(0) => for_side(last_mover, DECISIVE),
        Evaluation::MateIn(moves) => moves.signum() * DECISIVE,
    }
}

/// Turns White's score into that of `side`, or back.
fn for_side(side: Color, score: i64) -> i64 {
    match side {
        Color::White => score,
        Color::Black => -score,
    }
}

/// How far the mover's score fell, from White's evaluations before and after the move.
pub(super) fn cp_loss(mover: Color, before: Evaluation, after: Evaluation) -> i64 {
    for_side(mover, limited(before, !mover) - limited(after, mover)).max(0)
}

#[cfg(test)]
mod tests {
    use super::{Color::*, Evaluation::*, *};

    #[test]
    fn a_loss_is_limited_and_never_negative() {
        for (mover, before, after, loss) in [
            (White, Centipawns(21), Centipawns(-30), 51),
            (Black, Centipawns(21), Centipawns(-30), 0),
            (Black, Centipawns(20), Centipawns(4500), 980),
            (White, Centipawns(4500), Centipawns(1500), 0),
            (Black, Centipawns(-30), MateIn(1), 1030),
            (White, MateIn(1), MateIn(-4), 2000),
            (White, MateIn(1), MateIn(7), 0),
            (White, MateIn(1), MateIn(0), 0),
            (Black, MateIn(-1), MateIn(0), 0),
        ] {
            assert_eq!(cp_loss(mover, before, after), loss, "{before:?} {after:?}");
        }
    }
}
