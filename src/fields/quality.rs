//! How good a move and a game were. The formulas are Lichess's, so that users can compare the
//! numbers. They take plain scores, which may come from comments or from an engine.

use std::{array, sync::LazyLock};

use crate::{
    board::{Color, Position},
    syntax::command::Evaluation::{self, Centipawns, MateIn},
};

/// Scores are capped at this many centipawns, and a mate counts as this score.
const DECISIVE: i64 = 1000;

/// The chances of each score from 0 to `DECISIVE`, since `exp` would take most of a row's time.
static CHANCES: LazyLock<[f64; DECISIVE as usize + 1]> =
    LazyLock::new(|| array::from_fn(|centipawns| logistic(centipawns as f64)));

/// What a start position counts as. Only the standard one has a score.
pub(crate) fn start_evaluation(start: &Position) -> Option<Evaluation> {
    (start.chess_identity() == Position::default().chess_identity()).then_some(Centipawns(15))
}

/// White's chance to win, from 0 to 100. `last_mover` made the move that led to the position.
pub(crate) fn win_chance(evaluation: Evaluation, last_mover: Color) -> f64 {
    50.0 + 50.0 * chances(limited(evaluation, last_mover))
}

/// A move with the evaluations before and after it, both from White's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredMove {
    pub(crate) mover: Color,
    pub(crate) before: Evaluation,
    pub(crate) after: Evaluation,
}

/// How bad a move was, from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub(crate) const NAMES: [&str; 3] = ["inaccuracy", "mistake", "blunder"];

    pub(crate) fn name(self) -> &'static str {
        Judgement::NAMES[self as usize]
    }
}

impl ScoredMove {
    /// The mover's scores before and after the move, within the limits.
    fn limited_scores(self) -> (i64, i64) {
        (
            for_side(self.mover, limited(self.before, !self.mover)),
            for_side(self.mover, limited(self.after, self.mover)),
        )
    }

    /// How far the mover's score fell.
    pub(crate) fn cp_loss(self) -> i64 {
        let (before, after) = self.limited_scores();
        (before - after).max(0)
    }

    /// From 0 to 100.
    pub(crate) fn accuracy(self) -> f64 {
        let (before, after) = self.limited_scores();
        if after >= before {
            return 100.0;
        }
        let fall = 50.0 * (chances(before) - chances(after));
        let fitted = 103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * fall).exp()
            - 3.166_924_740_191_411;
        // The extra point allows for the errors of the analysis.
        (fitted + 1.0).clamp(0.0, 100.0)
    }

    /// `None` for a move that is good enough, for a slower mate, and for a move of a side that was
    /// being mated already.
    pub(crate) fn judgement(self) -> Option<Judgement> {
        let movers = |centipawns| for_side(self.mover, centipawns);
        // Gaining or losing a mate matters less when the game is decided even without it.
        let by_margin = |margin: i64| match margin {
            1000.. => Judgement::Inaccuracy,
            701.. => Judgement::Mistake,
            _ => Judgement::Blunder,
        };
        let (before, after) = self.limited_scores();
        match (self.before, self.after) {
            (Centipawns(before), Centipawns(after)) => {
                match chances(movers(before)) - chances(movers(after)) {
                    0.3.. => Some(Judgement::Blunder),
                    0.2.. => Some(Judgement::Mistake),
                    0.1.. => Some(Judgement::Inaccuracy),
                    _ => None,
                }
            }
            (Centipawns(_), MateIn(_)) => (after < 0).then(|| by_margin(-before)),
            (MateIn(_), Centipawns(_)) => (before > 0).then(|| by_margin(after)),
            (MateIn(_), MateIn(_)) => (after < before).then_some(Judgement::Blunder),
        }
    }
}

/// How well one side played a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SideQuality {
    /// From 0 to 100.
    pub(crate) accuracy: f64,
    /// The average centipawn loss, rounded.
    pub(crate) acpl: i64,
}

/// White's and Black's figures, from the evaluation of the start and those after each ply. If the
/// start has none, the first move does not count. A side without a move that counts has no figures.
pub(crate) fn of_sides(
    first_mover: Color,
    start: Option<Evaluation>,
    after_plies: &[Evaluation],
) -> [Option<SideQuality>; 2] {
    let evaluations = Vec::from_iter(start.iter().chain(after_plies).copied());
    let skipped = usize::from(start.is_none());
    // The side that moves in the position with this index.
    let turn = |index: usize| match (index + skipped) % 2 {
        0 => first_mover,
        _ => !first_mover,
    };
    let positions = evaluations.iter().enumerate();
    let wins = Vec::from_iter(positions.map(|(index, &score)| win_chance(score, !turn(index))));
    let window = (after_plies.len() / 10).clamp(2, 8);

    let mut totals = [Totals::default(); 2];
    for (index, pair) in evaluations.windows(2).enumerate() {
        let (mover, before, after) = (turn(index), pair[0], pair[1]);
        // The window ends with the position after the move. The first moves share the first one.
        let first = (index + 2).saturating_sub(window);
        let weight = standard_deviation(&wins[first..first + window]).clamp(0.5, 12.0);
        let scored = ScoredMove {
            mover,
            before,
            after,
        };
        totals[mover as usize].add(scored, weight);
    }
    totals.map(Totals::finish)
}

/// Sums over the moves of one side.
#[derive(Clone, Copy, Default)]
struct Totals {
    moves: i64,
    cp_loss: i64,
    weights: f64,
    weighted_accuracies: f64,
    inverse_accuracies: f64,
}

impl Totals {
    fn add(&mut self, scored: ScoredMove, weight: f64) {
        let accuracy = scored.accuracy();
        self.moves += 1;
        self.cp_loss += scored.cp_loss();
        self.weights += weight;
        self.weighted_accuracies += weight * accuracy;
        self.inverse_accuracies += 1.0 / accuracy.max(1.0);
    }

    fn finish(self) -> Option<SideQuality> {
        (self.moves > 0).then(|| {
            let weighted_mean = self.weighted_accuracies / self.weights;
            let harmonic_mean = self.moves as f64 / self.inverse_accuracies;
            SideQuality {
                // The rounding errors of the sums may take a perfect game past 100.
                accuracy: match self.cp_loss {
                    0 => 100.0,
                    _ => f64::midpoint(weighted_mean, harmonic_mean).min(100.0),
                },
                acpl: (2 * self.cp_loss + self.moves) / (2 * self.moves),
            }
        })
    }
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares = values.iter().map(|value| (value - mean).powi(2));
    (squares.sum::<f64>() / count).sqrt()
}

/// From -1 for a certain loss to 1 for a certain win.
fn chances(centipawns: i64) -> f64 {
    let size = centipawns.unsigned_abs();
    let known = usize::try_from(size).ok().and_then(|at| CHANCES.get(at));
    let chances = known.copied().unwrap_or_else(|| logistic(size as f64));
    chances.copysign(centipawns as f64)
}

fn logistic(centipawns: f64) -> f64 {
    2.0 / (1.0 + (-0.003_682_08 * centipawns).exp()) - 1.0
}

/// White's score in centipawns, within the limits. `last_mover` made the move that led to the
/// position, and so is the winner if the mate is on the board.
fn limited(evaluation: Evaluation, last_mover: Color) -> i64 {
    match evaluation {
        Centipawns(count) => count.clamp(-DECISIVE, DECISIVE),
        MateIn(0) => for_side(last_mover, DECISIVE),
        MateIn(moves) => moves.signum() * DECISIVE,
    }
}

/// Turns White's score into that of `side`, or back.
fn for_side(side: Color, score: i64) -> i64 {
    match side {
        Color::White => score,
        Color::Black => -score,
    }
}

#[cfg(test)]
mod tests {
    use super::{Color::*, Judgement::*, *};

    fn scored(mover: Color, before: Evaluation, after: Evaluation) -> ScoredMove {
        ScoredMove {
            mover,
            before,
            after,
        }
    }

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
            let scored = scored(mover, before, after);
            assert_eq!(scored.cp_loss(), loss, "{scored:?}");
        }
    }

    /// Solving `chances(cp) = 0.1`, 0.2 and 0.3 gives 54.5, 110.1 and 168.1.
    #[test]
    fn judgements_at_their_limits_are_alike_for_both_sides() {
        let negated = |evaluation| match evaluation {
            Centipawns(count) => Centipawns(-count),
            MateIn(moves) => MateIn(-moves),
        };
        for (before, after, wanted) in [
            (Centipawns(0), Centipawns(-54), None),
            (Centipawns(0), Centipawns(-55), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(-110), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(-111), Some(Mistake)),
            (Centipawns(0), Centipawns(-168), Some(Mistake)),
            (Centipawns(0), Centipawns(-169), Some(Blunder)),
            (Centipawns(3000), Centipawns(790), Some(Inaccuracy)),
            (Centipawns(-1000), MateIn(-5), Some(Inaccuracy)),
            (Centipawns(-999), MateIn(-5), Some(Mistake)),
            (Centipawns(-700), MateIn(-5), Some(Blunder)),
            (MateIn(5), Centipawns(1000), Some(Inaccuracy)),
            (MateIn(5), Centipawns(701), Some(Mistake)),
            (MateIn(5), Centipawns(700), Some(Blunder)),
            (MateIn(5), MateIn(-5), Some(Blunder)),
            (MateIn(2), MateIn(9), None),
            (MateIn(1), MateIn(0), None),
            (MateIn(-9), MateIn(-2), None),
            (MateIn(-2), Centipawns(-500), None),
            (Centipawns(500), MateIn(3), None),
        ] {
            for scored in [
                scored(White, before, after),
                scored(Black, negated(before), negated(after)),
            ] {
                assert_eq!(scored.judgement(), wanted, "{scored:?}");
            }
        }
    }

    /// The scores, the accuracies and their tolerances are those that Lichess publishes in
    /// AccuracyPercentTest of lichess-org/lila.
    #[test]
    fn accuracies_are_those_of_lichess() {
        const PERFECT: (f64, f64) = (100.0, 1.0);
        let then = |plies: usize, last: i64| [vec![15; plies], vec![last]].concat();
        for (first_mover, scores, wanted) in [
            (White, vec![15; 20], [PERFECT; 2]),
            (White, vec![-900, -900], [(10.0, 5.0), PERFECT]),
            (White, vec![15, 900], [PERFECT, (10.0, 5.0)]),
            (White, vec![-900, 0], [(10.0, 5.0); 2]),
            (White, then(20, -900), [(50.0, 5.0), PERFECT]),
            (White, then(21, 900), [PERFECT, (50.0, 5.0)]),
            (White, [-50, 15].repeat(5), [(76.0, 8.0); 2]),
            (White, [-50, 15].repeat(50), [(76.0, 8.0); 2]),
            (White, [-135, 15].repeat(50), [(54.0, 8.0); 2]),
            (White, [-435, 15].repeat(50), [(20.0, 8.0); 2]),
            (Black, vec![900, 900], [PERFECT, (10.0, 5.0)]),
            (Black, vec![15, -900], [(10.0, 5.0), PERFECT]),
        ] {
            let evaluations = Vec::from_iter(scores.iter().copied().map(Centipawns));
            let sides = of_sides(first_mover, Some(Centipawns(15)), &evaluations);
            for (side, (accuracy, tolerance)) in sides.into_iter().zip(wanted) {
                let found = side.unwrap().accuracy;
                assert!((found - accuracy).abs() <= tolerance, "{scores:?}: {found}");
            }
        }
    }

    #[test]
    fn acpl_rounds_halves_up_and_skips_a_move_from_an_unscored_start() {
        let acpl = |start, scores: &[i64]| {
            let evaluations = Vec::from_iter(scores.iter().copied().map(Centipawns));
            of_sides(White, start, &evaluations).map(|side| side.map(|side| side.acpl))
        };
        let standard = Some(Centipawns(15));
        assert_eq!(acpl(standard, &[10, 30, 30]), [Some(3), Some(20)]);
        assert_eq!(acpl(None, &[10, 30, 23]), [Some(7), Some(20)]);
        assert_eq!(acpl(None, &[10, 30]), [None, Some(20)]);
        assert_eq!(acpl(standard, &[]), [None, None]);
    }
}
