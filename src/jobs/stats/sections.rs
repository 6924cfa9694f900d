//! The counts of a database as lists for people to read.

use super::counters::{Distribution, Stats};
use crate::jobs::counted;

type Rows = Vec<(String, u64)>;

impl Stats {
    /// The counts in lists, for a table or a chart. Each has a title, a remark, labels with their
    /// counts, and the total of which those are shares.
    pub fn sections(&self) -> Vec<(&'static str, String, Rows, u64)> {
        let tally = |counts: &[(&str, u64)]| -> Rows {
            counts
                .iter()
                .map(|(name, count)| ((*name).to_owned(), *count))
                .collect()
        };
        let mut variants = tally(&self.variants.shown());
        if variants.len() == 1 {
            // All is standard chess.
            variants.clear();
        }
        let (en_passant, dates) = (self.en_passant, &self.dates);
        let span = dates
            .first
            .zip(dates.last)
            .map_or(String::new(), |(first, last)| format!("{first} to {last}"));
        let disagreements = format!(
            "always and capturable differ on {}, capturable and legal on {}",
            counted(en_passant.double_pushes - en_passant.capturable, "position"),
            en_passant.capturable - en_passant.legal
        );
        let en_passant_rows = [
            ("double pushes", en_passant.double_pushes),
            ("capturable", en_passant.capturable),
            ("legal", en_passant.legal),
            ("played", en_passant.played),
        ];
        vec![
            (
                "Variants",
                String::new(),
                variants,
                self.games + self.positions,
            ),
            (
                "Results",
                String::new(),
                tally(&self.results.shown()),
                self.games,
            ),
            (
                "Lengths in plies",
                spread(&self.lengths),
                ranges(&self.lengths),
                self.games,
            ),
            (
                "Ratings",
                spread(&self.ratings),
                ranges(&self.ratings),
                self.ratings.count,
            ),
            (
                "Dates",
                span,
                years(
                    dates
                        .years
                        .iter()
                        .map(|(year, games)| (*year, *games))
                        .collect(),
                ),
                dates.years.values().sum(),
            ),
            (
                "Commonest openings",
                String::new(),
                self.openings
                    .commonest()
                    .into_iter()
                    .map(|opening| (opening.name, opening.games))
                    .collect(),
                self.games,
            ),
            (
                "Endings on the board",
                String::new(),
                tally(&self.endings.shown()),
                self.games + self.positions,
            ),
            (
                "Promotions",
                String::new(),
                tally(&self.promotions.shown()),
                self.promotions.shown().iter().map(|(_, count)| count).sum(),
            ),
            (
                "En passant",
                disagreements,
                tally(&en_passant_rows),
                en_passant.double_pushes,
            ),
        ]
    }
}

fn spread(values: &Distribution) -> String {
    format!(
        "least {}, mean {:.1}, greatest {}",
        values.min.unwrap_or(0),
        values.mean.unwrap_or(0.0),
        values.max.unwrap_or(0)
    )
}

fn ranges(values: &Distribution) -> Rows {
    let label = |first: u32| {
        if first == values.last_bucket {
            format!("{first} and more")
        } else {
            format!("{first}-{}", first + values.bucket_size - 1)
        }
    };
    values
        .buckets
        .iter()
        .map(|(first, count)| (label(*first), *count))
        .collect()
}

/// By decade, if there are too many years to list.
fn years(years: Vec<(u32, u64)>) -> Rows {
    if years.len() <= 15 {
        return years
            .into_iter()
            .map(|(year, games)| (year.to_string(), games))
            .collect();
    }
    let decades = years.chunk_by(|a, b| a.0 / 10 == b.0 / 10);
    decades
        .map(|decade| {
            (
                format!("{}0s", decade[0].0 / 10),
                decade.iter().map(|(_, games)| games).sum(),
            )
        })
        .collect()
}
