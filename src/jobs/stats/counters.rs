//! Counters over a database.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};

use crate::{
    board::{EnPassantMode, Ending, Position, Role, Variant},
    fields::{FactsVisitor, Needs},
    query::Candidate,
    record::Item,
    replay::{Both, EachPly, Ply},
    syntax::{
        order::Order,
        pgn::{Outcome, TagName},
        tag_value::{self, Date},
        text::printable,
    },
};

const OPENINGS_SHOWN: usize = 10;
/// A pawn becomes a king only in Antichess.
const PROMOTIONS: [Role; 5] = [
    Role::Queen,
    Role::Rook,
    Role::Bishop,
    Role::Knight,
    Role::King,
];

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct EnPassantCounts {
    pub(crate) double_pushes: u64,
    pub(crate) capturable: u64,
    pub(crate) legal: u64,
    pub(crate) played: u64,
}

impl EnPassantCounts {
    #[inline]
    fn count(&mut self, position: &Position) {
        let [always, capturable, legal] =
            EnPassantMode::ALL.map(|mode| u64::from(position.en_passant_square(mode).is_some()));
        self.add(EnPassantCounts {
            double_pushes: always,
            capturable,
            legal,
            played: 0,
        });
    }

    #[inline]
    fn add(&mut self, other: EnPassantCounts) {
        self.double_pushes += other.double_pushes;
        self.capturable += other.capturable;
        self.legal += other.legal;
        self.played += other.played;
    }
}

/// What one record adds to the counters.
#[derive(Debug, Default)]
pub(crate) struct Sample {
    /// `None` for a position line.
    outcome: Option<Outcome>,
    variant: Variant,
    plies: u32,
    ending: Option<Ending>,
    ratings: [Option<u32>; 2],
    date: Date,
    promotions: [u32; PROMOTIONS.len()],
    en_passant: EnPassantCounts,
}

impl Sample {
    /// Says whether the record matches, or `None` if it cannot be replayed. It appends the name of
    /// a game's opening to `opening`: by its ECO and Opening tags or, if it has neither, by the
    /// table.
    pub(crate) fn read(
        &mut self,
        candidate: Candidate<'_>,
        table: &crate::Openings,
        opening: &mut Vec<u8>,
    ) -> Option<bool> {
        let item = candidate.record().item;
        let start = opening.len();
        if let Item::Game(game) = item {
            let known =
                |name: TagName| game.raw(name).filter(|value| !tag_value::is_unknown(value));
            self.outcome = Some(game.outcome());
            self.ratings = [TagName::WhiteElo, TagName::BlackElo]
                .map(|name| tag_value::count(known(name)?).filter(|elo| (1..5000).contains(elo)));
            let date = |name: TagName| Date::lenient(known(name)?).filter(|date| date.exists());
            self.date = date(TagName::Date)
                .or_else(|| date(TagName::UtcDate))
                .unwrap_or_default();
            for name in [TagName::Eco, TagName::Opening]
                .into_iter()
                .filter_map(known)
            {
                opening.extend(name.iter().take(120).chain(b" "));
            }
        }
        let mut needs = Needs::ENDING;
        if opening.len() == start && matches!(item, Item::Game(_)) {
            needs = needs | Needs::OPENING;
        }
        let mut finder = FactsVisitor::new(needs, table);
        let mut counter = EachPly(|ply: &Ply| {
            self.en_passant.count(&ply.after);
            self.en_passant.played += u64::from(ply.played().is_en_passant());
            if let Some(index) = PROMOTIONS
                .iter()
                .position(|&role| Some(role) == ply.played().promotion())
            {
                self.promotions[index] += 1;
            }
        });
        let replayed = candidate.replay(&mut Both(&mut finder, &mut counter))?;
        let facts = finder.finish(replayed.start, replayed.line);
        if let Some(found) = facts.opening {
            opening.extend_from_slice(format!("{} {} ", found.eco, found.name).as_bytes());
        }
        if self.outcome.is_none() {
            self.en_passant.count(&facts.end);
        }
        self.variant = facts.end.variant();
        self.plies = facts.plies;
        self.ending = facts.ending;
        Some(replayed.matches.is_any())
    }
}

/// The least, the mean and the greatest of some numbers, and how many fall into each range.
#[derive(Debug, Serialize)]
pub(crate) struct Distribution {
    pub(crate) count: u64,
    pub(crate) min: Option<u32>,
    pub(crate) mean: Option<f64>,
    pub(crate) max: Option<u32>,
    pub(crate) bucket_size: u32,
    /// The count of each range, by the range's first value.
    pub(crate) buckets: BTreeMap<u32, u64>,
    #[serde(skip)]
    sum: u64,
    /// The last range has no upper end.
    #[serde(skip)]
    pub(crate) last_bucket: u32,
}

impl Distribution {
    fn new(bucket_size: u32, last_bucket: u32) -> Distribution {
        Distribution {
            count: 0,
            min: None,
            mean: None,
            max: None,
            bucket_size,
            buckets: BTreeMap::new(),
            sum: 0,
            last_bucket,
        }
    }

    fn add(&mut self, value: u32) {
        self.count += 1;
        self.sum += u64::from(value);
        self.mean = Some((self.sum as f64 / self.count as f64 * 10.0).round() / 10.0);
        (self.min, self.max) = (
            Some(self.min.map_or(value, |min| min.min(value))),
            self.max.max(Some(value)),
        );
        *self
            .buckets
            .entry((value - value % self.bucket_size).min(self.last_bucket))
            .or_default() += 1;
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Dates {
    #[serde(serialize_with = "date")]
    pub(crate) first: Option<Date>,
    #[serde(serialize_with = "date")]
    pub(crate) last: Option<Date>,
    pub(crate) years: BTreeMap<u32, u64>,
}

/// Counts under fixed names, in a fixed order. Those after the first `ALWAYS` belong to variants,
/// and are shown only if they occur.
#[derive(Debug)]
pub(crate) struct Tally<const N: usize, const ALWAYS: usize>([(&'static str, u64); N]);

impl<const N: usize, const ALWAYS: usize> Tally<N, ALWAYS> {
    pub(crate) fn shown(&self) -> Vec<(&'static str, u64)> {
        let (always, others) = self.0.split_at(ALWAYS);
        let occurring = others.iter().filter(|(_, count)| *count > 0);
        always.iter().chain(occurring).copied().collect()
    }

    fn add(&mut self, name: &str, count: u64) {
        self.0
            .iter_mut()
            .filter(|(known, _)| *known == name)
            .for_each(|(_, total)| *total += count);
    }
}

impl<const N: usize, const ALWAYS: usize> Serialize for Tally<N, ALWAYS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.shown())
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct OpeningCount {
    pub(crate) name: String,
    pub(crate) games: u64,
}

#[derive(Debug, Default)]
pub(crate) struct OpeningCounts(HashMap<Vec<u8>, u64>);

impl OpeningCounts {
    pub(crate) fn commonest(&self) -> Vec<OpeningCount> {
        let mut all: Vec<(&Vec<u8>, u64)> =
            self.0.iter().map(|(name, games)| (name, *games)).collect();
        all.order_by_key(|&(name, games)| (std::cmp::Reverse(games), name));
        all.into_iter()
            .take(OPENINGS_SHOWN)
            .map(|(name, games)| OpeningCount {
                name: printable(&String::from_utf8_lossy(name.trim_ascii())),
                games,
            })
            .collect()
    }
}

impl Serialize for OpeningCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.commonest().serialize(serializer)
    }
}

fn date<S: Serializer>(date: &Option<Date>, serializer: S) -> Result<S::Ok, S::Error> {
    date.map(|date| date.to_string()).serialize(serializer)
}

/// Counts over the main lines of a database. It serialises to the JSON of `chesskit stats`, which
/// also has the results, lengths, ratings, dates, openings, endings, promotions, en passant and
/// variants.
///
/// ```
/// use chesskit::{Database, Input, jobs::Stats};
///
/// let (stats, _) = Stats::of(Database::new([Input::text("1. e4 e5 1-0\n\n1. d4 *\n")]))?;
/// assert_eq!((stats.games, stats.plies), (2, 3));
/// assert_eq!(serde_json::to_value(&stats)?["results"]["1-0"], 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Serialize)]
pub struct Stats {
    /// Games, position lines and invalid records.
    pub records: u64,
    /// The games that could be replayed.
    pub games: u64,
    /// The position lines that could be read.
    pub positions: u64,
    /// The other records. They are in no other count.
    pub invalid: u64,
    /// The plies of all games.
    pub plies: u64,
    pub(crate) results: Tally<4, 4>,
    pub(crate) lengths: Distribution,
    pub(crate) ratings: Distribution,
    pub(crate) dates: Dates,
    pub(crate) openings: OpeningCounts,
    pub(crate) endings: Tally<{ Ending::ALL.len() }, { Ending::OF_CHESS }>,
    pub(crate) promotions: Tally<{ PROMOTIONS.len() }, { Role::PROMOTIONS.len() }>,
    pub(crate) en_passant: EnPassantCounts,
    pub(crate) variants: Tally<{ Variant::ALL.len() }, 1>,
}

impl Default for Stats {
    fn default() -> Stats {
        Stats {
            records: 0,
            games: 0,
            positions: 0,
            invalid: 0,
            plies: 0,
            results: Tally(Outcome::ALL.map(|outcome| (outcome.text(), 0))),
            lengths: Distribution::new(20, 200),
            ratings: Distribution::new(200, 3400),
            dates: Dates::default(),
            openings: OpeningCounts::default(),
            endings: Tally(Ending::ALL.map(|ending| (ending.name(), 0))),
            promotions: Tally(PROMOTIONS.map(|role| (role.name(), 0))),
            en_passant: EnPassantCounts::default(),
            variants: Tally(Variant::ALL.map(|variant| (variant.name(), 0))),
        }
    }
}

impl Stats {
    pub(crate) fn add_invalid(&mut self) {
        self.records += 1;
        self.invalid += 1;
    }

    pub(crate) fn add(&mut self, sample: &Sample, opening: &[u8]) {
        self.records += 1;
        self.en_passant.add(sample.en_passant);
        self.variants.0[sample.variant as usize].1 += 1;
        if let Some(ending) = sample.ending {
            self.endings.add(ending.name(), 1);
        }
        let Some(outcome) = sample.outcome else {
            return self.positions += 1;
        };
        self.games += 1;
        self.plies += u64::from(sample.plies);
        self.results.add(outcome.text(), 1);
        self.lengths.add(sample.plies);
        sample
            .ratings
            .into_iter()
            .flatten()
            .for_each(|rating| self.ratings.add(rating));
        self.promotions
            .0
            .iter_mut()
            .zip(sample.promotions)
            .for_each(|((_, total), count)| *total += u64::from(count));
        if let Some(year) = sample.date.year {
            *self.dates.years.entry(year).or_default() += 1;
            self.dates.first = self.dates.first.into_iter().chain([sample.date]).min();
            self.dates.last = self.dates.last.max(Some(sample.date));
        }
        if let Some(games) = self.openings.0.get_mut(opening) {
            *games += 1;
        } else if !opening.is_empty() {
            self.openings.0.insert(opening.to_vec(), 1);
        }
    }
}
