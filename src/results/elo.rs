//! What the score of a match says about the difference in strength, as fastchess prints it.

use std::f64::consts::TAU;

/// A normal distribution has 95% of its weight within this many standard deviations of its mean.
const DEVIATIONS_FOR_95_PERCENT: f64 = 1.959_963_984_540_054;

/// The difference at which this score, from 0 to 1, is expected. `None` if that is infinite.
pub(crate) fn elo_difference(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

/// The mean score of some games or pairs of games, and its standard error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    score: f64,
    error: f64,
}

impl Estimate {
    /// `counts` are for evenly spaced scores from 0 to 1: three for games, and five for pairs.
    /// `None` if all are 0.
    pub(crate) fn of(counts: &[u64]) -> Option<Estimate> {
        let total = counts.iter().sum::<u64>() as f64;
        let step = 1.0 / (counts.len() - 1) as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let terms = counts.iter().enumerate();
            let terms = terms.map(|(index, &count)| count as f64 * value(index as f64 * step));
            terms.sum::<f64>() / total
        };
        let score = mean_of(&|score| score);
        let error = (mean_of(&|one| (one - score).powi(2)) / total).sqrt();
        (total > 0.0).then_some(Estimate { score, error })
    }

    /// Half the width of the 95% interval, in Elo. `None` if the interval has no end.
    pub(crate) fn elo_error(self) -> Option<f64> {
        let margin = DEVIATIONS_FOR_95_PERCENT * self.error;
        Some((elo_difference(self.score + margin)? - elo_difference(self.score - margin)?) / 2.0)
    }

    /// The likelihood of superiority, from 0 to 1. `None` if every game or pair was level.
    pub(crate) fn los(self) -> Option<f64> {
        let deviations = (self.score - 0.5) / self.error;
        (!deviations.is_nan()).then(|| normal_distribution(deviations))
    }
}

/// The chance that a standard normal variable is below `x`, by the series
/// `1/2 + density(x) * (x + x^3/3 + x^5/(3*5) + ...)`.
fn normal_distribution(x: f64) -> f64 {
    if x.abs() > 8.0 {
        return if x > 0.0 { 1.0 } else { 0.0 };
    }
    let (mut term, mut sum) = (x, x);
    for divisor in (3..300).step_by(2) {
        term *= x * x / f64::from(divisor);
        sum += term;
    }
    (0.5 + sum * (-x * x / 2.0).exp() / TAU.sqrt()).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those that fastchess expects in its own tests.
    #[test]
    fn the_figures_are_those_of_fastchess() {
        let printed = |counts: &[u64]| {
            let estimate = Estimate::of(counts).unwrap();
            let elo = elo_difference(estimate.score).unwrap();
            let (error, los) = (estimate.elo_error().unwrap(), estimate.los().unwrap());
            format!("{elo:.2} +/- {error:.2}, {:.2} %", 100.0 * los)
        };
        assert_eq!(printed(&[96, 111, 136]), "40.70 +/- 30.43, 99.60 %");
        assert!(printed(&[89, 123, 76]).ends_with("15.53 %"));
        assert_eq!(printed(&[34, 54, 63, 64, 75]), "55.58 +/- 27.65, 100.00 %");
        assert_eq!(
            printed(&[332, 433, 498, 333, 334]),
            "-8.64 +/- 10.33, 5.05 %"
        );
    }

    #[test]
    fn what_is_infinite_or_undefined_is_absent() {
        assert_eq!((elo_difference(0.0), elo_difference(1.0)), (None, None));
        assert!(Estimate::of(&[0, 0, 0]).is_none());
        let (level, won) = (Estimate::of(&[0, 4, 0]), Estimate::of(&[0, 0, 4]));
        assert_eq!(level.unwrap().los(), None);
        assert_eq!(won.unwrap().los(), Some(1.0));
        assert_eq!(Estimate::of(&[0, 1, 3]).unwrap().elo_error(), None);
    }

    #[test]
    fn the_normal_distribution_has_its_tabulated_values() {
        for (x, chance) in [
            (0.0, 0.5),
            (1.0, 0.841_344_746),
            (-3.0, 0.001_349_898),
            (7.9, 1.0),
        ] {
            assert!((normal_distribution(x) - chance).abs() < 1e-9, "{x}");
        }
    }
}
