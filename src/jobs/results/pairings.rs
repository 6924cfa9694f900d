//! Gathering who has played whom, and cutting that into events.
//!
//! Games that agree in their event, season, round, players and result are only counted, so a long
//! match takes no more memory than a short one.

use std::{collections::HashMap, ops::RangeInclusive};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::facts;
use crate::{
    Color,
    fields::{self, Record},
    jobs::{
        Result, games_only,
        input::Source,
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::{Finding, earliest_day},
    record::{Game, Item},
    results::{GameResult, Tally},
    syntax::{
        order::Order,
        sniff::Notation,
        tag_value::{Date, is_unknown},
    },
};

/// A gap of this many days lies between two events of one name.
const HALF_A_YEAR: i64 = 183;

/// Stands between the names in a batch. UTF-8 has no such byte.
const SEPARATOR: u8 = 0xff;

/// When a game was played, as nearly as it takes to tell its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Season {
    /// The number of a span of `HALF_A_YEAR` days, within which there can be no gap that long.
    Span(i64),
    /// Only the year is known.
    Year(i64),
    Unknown,
}

/// What the games that are counted together agree in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pairing {
    title: u32,
    season: Season,
    /// The numbers of White's name and Black's.
    pub(super) names: [u32; 2],
    /// Without the board. `None` if it is unknown, or higher than any tournament's.
    pub(super) round: Option<u8>,
    pub(super) result: Option<GameResult>,
}

pub(super) struct Games {
    pub(super) pairing: Pairing,
    /// White's and Black's.
    pub(super) tallies: [Tally; 2],
    /// Those that have the same moves, Round and Date as the first.
    pub(super) copies: u64,
    fingerprint: Option<u64>,
    /// The earliest and the latest day, with its date.
    days: Option<[(i64, Date); 2]>,
}

#[derive(Clone)]
pub(super) struct PairingReader;

pub(super) struct Sheet {
    season: Season,
    day: Option<(i64, Date)>,
    round: Option<u8>,
    result: Option<GameResult>,
    ratings: [Option<u32>; 2],
    /// `None` for a game without moves or a round, which has nothing to tell it from another.
    fingerprint: Option<u64>,
}

impl Sheet {
    fn of(record: &Record<'_>, game: &Game<'_>) -> Sheet {
        let known = |name| {
            record
                .named(name)
                .map(|it| it.text)
                .filter(|it| !is_unknown(it))
        };
        let day = ["Date", "UTCDate"].into_iter().find_map(|name| {
            let date = Date::lenient(known(name)?.trim_ascii())?;
            let date = Some(date).filter(|date| date.month.is_some() && date.exists())?;
            Some((earliest_day(date)?, date))
        });
        let label = known("Round");
        let round = label.as_deref().and_then(|label| {
            let number = label
                .trim_ascii()
                .split(|byte| !byte.is_ascii_digit())
                .next()?;
            str::from_utf8(number)
                .ok()?
                .parse()
                .ok()
                .filter(|&round| round > 0)
        });
        let after_tags = game.syntax.tags.last().map_or(0, |tag| tag.span.end());
        let movetext = game.text[after_tags..].trim_ascii();
        let seed = xxh3_64(label.as_deref().unwrap_or_default()) ^ day.map_or(0, |it| it.0 as u64);
        let can_tell = label.is_some() || movetext.len() > "1/2-1/2".len();
        Sheet {
            season: match day {
                Some((day, _)) => Season::Span(day.div_euclid(HALF_A_YEAR)),
                None => fields::year(record).map_or(Season::Unknown, Season::Year),
            },
            day,
            round,
            result: facts::result(record, game),
            ratings: Color::ALL.map(|side| facts::rating(record, side)),
            fingerprint: can_tell.then(|| xxh3_64_with_seed(movetext, seed)),
        }
    }
}

impl Job for PairingReader {
    /// White, Black, Event, Section and Stage.
    type Batch = Vec<u8>;
    type Note = Option<Sheet>;

    fn requirements(&self) -> Requirements {
        facts::requirements(true)
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Option<Sheet>, Vec<Finding>)> {
        let mut sheet = None;
        let (verdict, findings) = facts::take_game(item, context, |context, game, candidate| {
            let record = candidate.record();
            if !candidate.matches()?.is_any() {
                return Some(false);
            }
            for name in ["White", "Black", "Event", "Section", "Stage"] {
                if let Some(value) = record.named(name).filter(|it| !is_unknown(&it.text)) {
                    let text = String::from_utf8_lossy(value.text.trim_ascii());
                    context.batch.extend_from_slice(text.as_bytes());
                }
                context.batch.push(SEPARATOR);
            }
            sheet = Some(Sheet::of(record, game));
            Some(true)
        });
        Ok((verdict, sheet, findings))
    }
}

/// Gives each different text a number, from 0.
#[derive(Default)]
struct Numbers(HashMap<Vec<u8>, u32>);

impl Numbers {
    fn of(&mut self, text: &[u8]) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(text).copied().unwrap_or_else(|| {
            self.0.insert(text.to_vec(), next);
            next
        })
    }

    /// In the order of their numbers.
    fn into_texts(self) -> impl Iterator<Item = Vec<u8>> {
        let mut texts = vec![Vec::new(); self.0.len()];
        for (text, number) in self.0 {
            texts[number as usize] = text;
        }
        texts.into_iter()
    }
}

#[derive(Default)]
pub(super) struct Pairings {
    names: Numbers,
    titles: Numbers,
    indices: HashMap<Pairing, usize>,
    /// In the order of the input.
    games: Vec<Games>,
}

impl Sink<PairingReader> for Pairings {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, PairingReader>, _: &mut Log) -> Result<()> {
        let Some(sheet) = &entry.note else {
            return Ok(());
        };
        let mut texts = entry.bytes().splitn(3, |&byte| byte == SEPARATOR);
        let pairing = Pairing {
            names: Color::ALL.map(|_| self.names.of(texts.next().unwrap_or_default())),
            title: self.titles.of(texts.next().unwrap_or_default()),
            season: sheet.season,
            round: sheet.round,
            result: sheet.result,
        };
        let index = *self.indices.entry(pairing).or_insert(self.games.len());
        if let Some(games) = self.games.get_mut(index) {
            let is_copy = sheet.fingerprint.is_some() && sheet.fingerprint == games.fingerprint;
            games.copies += u64::from(is_copy);
            games.days = spanning(games.days, sheet.day.map(|day| [day; 2]));
        } else {
            self.games.push(Games {
                pairing,
                tallies: Default::default(),
                copies: 0,
                fingerprint: sheet.fingerprint,
                days: sheet.day.map(|day| [day; 2]),
            });
        }
        for side in Color::ALL {
            let tally = Tally::of(sheet.result, side, sheet.ratings[!side as usize]);
            self.games[index].tallies[side as usize] += tally;
        }
        Ok(())
    }
}

type Days = Option<[(i64, Date); 2]>;

fn spanning(one: Days, other: Days) -> Days {
    let (Some(one), Some(other)) = (one, other) else {
        return one.or(other);
    };
    let first = if other[0].0 < one[0].0 {
        other[0]
    } else {
        one[0]
    };
    let last = if other[1].0 > one[1].0 {
        other[1]
    } else {
        one[1]
    };
    Some([first, last])
}

/// The games of one title without a long gap.
struct Edition {
    season: Season,
    days: Days,
    games: Vec<Games>,
}

impl Edition {
    fn years(&self) -> Option<RangeInclusive<i64>> {
        let [first, last] = self
            .days?
            .map(|(_, date)| i64::from(date.year.unwrap_or(0)));
        Some(first..=last)
    }

    fn start(&self) -> String {
        match (self.days, self.season) {
            (Some([(_, date), _]), _) => date.to_string(),
            (None, Season::Year(year)) => year.to_string(),
            (None, _) => "no date".to_owned(),
        }
    }
}

impl Pairings {
    /// The players' names by their numbers, and the name and the games of each event. Events are in
    /// the order of the input, and those of one name in the order of their dates.
    pub(super) fn into_events(self) -> (Vec<String>, Vec<(String, Vec<Games>)>) {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let titles = self.titles.into_texts();
        let titles: Vec<Vec<String>> = titles
            .map(|title| title.split(|&byte| byte == SEPARATOR).map(text).collect())
            .collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        let mut by_title: Vec<Vec<Games>> = titles.iter().map(|_| Vec::new()).collect();
        for title in &titles {
            *uses.entry(&title[0]).or_default() += 1;
        }
        for games in self.games {
            by_title[games.pairing.title as usize].push(games);
        }
        let mut events = Vec::new();
        for (title, games) in titles.iter().zip(by_title) {
            // The section, the stage and the date are named only where they tell events apart.
            let parts = if uses[&*title[0]] > 1 {
                &title[..]
            } else {
                &title[..1]
            };
            let parts: Vec<&str> = parts
                .iter()
                .map(|it| &**it)
                .filter(|it| !it.is_empty())
                .collect();
            let editions = editions(games);
            let is_repeated = editions.len() > 1;
            for edition in editions {
                let mut name = parts.join(", ");
                if is_repeated {
                    name = format!("{name} ({})", edition.start())
                        .trim_start()
                        .to_owned();
                }
                events.push((name, edition.games));
            }
        }
        (
            self.names.into_texts().map(|name| text(&name)).collect(),
            events,
        )
    }
}

/// Games whose month is not known join the edition that they fit, if there is only one.
fn editions(mut games: Vec<Games>) -> Vec<Edition> {
    games.order_by_key(|games| games.pairing.season);
    let mut seasons: Vec<Edition> = Vec::new();
    for games in games {
        let (season, days) = (games.pairing.season, games.days);
        match seasons.last_mut() {
            Some(last) if last.season == season => {
                last.days = spanning(last.days, days);
                last.games.push(games);
            }
            _ => seasons.push(Edition {
                season,
                days,
                games: vec![games],
            }),
        }
    }
    let mut editions: Vec<Edition> = Vec::new();
    for next in seasons {
        let mut fitting = editions
            .iter_mut()
            .filter(|edition| match (next.days, next.season) {
                (Some([first, _]), _) => edition
                    .days
                    .is_some_and(|[_, last]| first.0 - last.0 < HALF_A_YEAR),
                (None, Season::Year(year)) => edition.years().is_some_and(|it| it.contains(&year)),
                (None, _) => true,
            });
        if let (Some(edition), None) = (fitting.next(), fitting.next()) {
            edition.days = spanning(edition.days, next.days);
            edition.games.extend(next.games);
        } else {
            editions.push(next);
        }
    }
    editions
}
