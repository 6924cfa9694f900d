//! One side's record over some games, and the performance rating that FIDE gives it.

use std::ops::AddAssign;

use crate::board::Color;

/// The rating difference for each score from 50% to 100%: table 8.1.1 of the FIDE Rating
/// Regulations. A score under 50% has the same difference, with a minus.
const RATING_DIFFERENCES: [i64; 51] = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158,
    166, 175, 184, 193, 202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366,
    383, 401, 422, 444, 470, 501, 538, 589, 677, 800,
];

/// What a finished game gives to each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameResult {
    /// White's and Black's. An arbiter may give less or more than two in all.
    pub(crate) half_points: [u8; 2],
    /// The game was not played.
    pub(crate) is_forfeit: bool,
}

impl GameResult {
    pub(crate) fn half_points(self, side: Color) -> u8 {
        self.half_points[side as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// With or without a result.
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// The games that were played to a result against a rated opponent. The next two are sums over
    /// them.
    rated_games: u64,
    rated_half_points: u64,
    opponent_ratings: u64,
}

impl Tally {
    /// Of one game.
    pub(crate) fn of(result: Option<GameResult>, side: Color, opponent_elo: Option<u32>) -> Tally {
        let half_points = result.map(|result| result.half_points(side));
        let mut tally = Tally {
            games: 1,
            wins: u64::from(half_points == Some(2)),
            draws: u64::from(half_points == Some(1)),
            losses: u64::from(half_points == Some(0)),
            ..Tally::default()
        };
        if let (Some(result), Some(rating)) = (result, opponent_elo)
            && !result.is_forfeit
        {
            tally.rated_games = 1;
            tally.rated_half_points = result.half_points(side).into();
            tally.opponent_ratings = rating.into();
        }
        tally
    }

    /// The same points, which count for no performance.
    pub(crate) fn unrated(self) -> Tally {
        Tally {
            rated_games: 0,
            rated_half_points: 0,
            opponent_ratings: 0,
            ..self
        }
    }

    pub(crate) fn finished(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn half_points(&self) -> u64 {
        2 * self.wins + self.draws
    }

    /// From 0 to 1.
    pub(crate) fn score(&self) -> Option<f64> {
        let finished = self.finished();
        (finished > 0).then(|| self.half_points() as f64 / (2 * finished) as f64)
    }

    pub(crate) fn opponent_elo(&self) -> Option<f64> {
        (self.rated_games > 0).then(|| self.opponent_ratings as f64 / self.rated_games as f64)
    }

    /// The mean rating and the percentage are each rounded to a whole number, and halves round up.
    pub(crate) fn performance(&self) -> Option<i64> {
        let games = self.rated_games;
        let mean = (2 * self.opponent_ratings + games).checked_div(2 * games)?;
        let percent = ((100 * self.rated_half_points + games) / (2 * games)) as usize;
        let difference = RATING_DIFFERENCES[percent.abs_diff(50)];
        Some(
            mean as i64
                + if percent < 50 {
                    -difference
                } else {
                    difference
                },
        )
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.rated_games += other.rated_games;
        self.rated_half_points += other.rated_half_points;
        self.opponent_ratings += other.opponent_ratings;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(games: &[(u8, u32)]) -> Tally {
        let mut tally = Tally::default();
        for &(half_points, rating) in games {
            let result = GameResult {
                half_points: [half_points, 2 - half_points],
                is_forfeit: false,
            };
            tally += Tally::of(Some(result), Color::White, Some(rating));
        }
        tally
    }

    /// Caruana's 8.5 of 10 at the Sinquefield Cup of 2014, which is published as 3098.
    #[test]
    fn a_famous_performance() {
        let wins = [2772, 2768, 2877, 2805, 2787, 2772, 2768].map(|rating| (2, rating));
        let draws = [2877, 2787, 2805].map(|rating| (1, rating));
        let record = tally(&[&wins[..], &draws[..]].concat());
        assert_eq!(record.performance(), Some(3098));
        assert_eq!(record.score(), Some(0.85));
    }

    #[test]
    fn the_table_is_read_at_the_nearest_percent() {
        // The wins, the games and the difference that FIDE's table has.
        for (wins, games, difference) in [
            (0, 3, -800),
            (1, 100, -677),
            (1, 8, -322),
            (1, 3, -125),
            (1, 2, 0),
            (2, 3, 125),
            (7, 8, 336),
            (3, 3, 800),
        ] {
            let results: Vec<_> = (0..games).map(|n| (2 * u8::from(n < wins), 2000)).collect();
            assert_eq!(tally(&results).performance(), Some(2000 + difference));
        }
        assert_eq!(tally(&[(1, 2000), (1, 2001)]).performance(), Some(2001));
    }

    #[test]
    fn a_forfeit_scores_and_is_not_rated() {
        let forfeit = GameResult {
            half_points: [0, 2],
            is_forfeit: true,
        };
        let record = Tally::of(Some(forfeit), Color::Black, Some(2000));
        assert_eq!((record.score(), record.performance()), (Some(1.0), None));
    }
}
