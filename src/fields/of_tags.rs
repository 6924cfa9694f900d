//! The fields that are worked out from a game's tags.

use super::{Record, Value};
use crate::{
    board::Color,
    record::{Game, without_time, without_zero_fraction},
    syntax::{
        epd,
        pgn::Outcome,
        tag_value::{Date, is_unknown},
        time_control::Periods,
    },
};

/// Lichess's names, from the fastest.
pub(super) const SPEEDS: [&str; 6] = [
    "ultrabullet",
    "bullet",
    "blitz",
    "rapid",
    "classical",
    "correspondence",
];

/// The seconds for forty moves at which bullet, blitz, rapid and classical begin.
const SPEED_LIMITS: [i64; 4] = [30, 180, 480, 1500];

pub(super) fn speed(record: &Record<'_>) -> Option<Value<'static>> {
    let correspondence = Value::Notation(SPEEDS[5].as_bytes());
    let tag = record.named("TimeControl")?.text;
    let Some(periods) = Periods::read(&tag) else {
        if tag.trim_ascii() == b"-" && record.clock_rules().is_lichess {
            return Some(correspondence);
        }
        return unfit_unless_unknown(&tag);
    };
    if periods.gives_a_day_per_move() {
        return Some(correspondence);
    }
    let time = periods.time_for_forty_moves();
    let index = SPEED_LIMITS.partition_point(|limit| 1000 * limit <= time);
    Some(Value::Notation(SPEEDS[index].as_bytes()))
}

pub(crate) fn year(record: &Record<'_>) -> Option<i64> {
    let years = ["Date", "UTCDate"].into_iter();
    let mut years = years.filter_map(|name| year_in(&record.named(name)?.text));
    years.find(|&year| year > 0)
}

/// Whatever the order of day and month in `10.01.1983` or `1 May 1983`, the year is plain.
fn year_in(date: &[u8]) -> Option<i64> {
    let mut numbers = date.split(|byte| !byte.is_ascii_digit());
    match numbers.find(|digits| digits.len() == 4) {
        Some(digits) => epd::integer(digits)?.try_into().ok(),
        None => Some(Date::lenient(without_time(date))?.year?.into()),
    }
}

/// The points that `side` scored.
pub(super) fn score(game: &Game<'_>, side: Color) -> Option<f64> {
    match game.known_outcome() {
        Outcome::Win(winner) if winner == side => Some(1.0),
        Outcome::Win(_) => Some(0.0),
        Outcome::Draw => Some(0.5),
        Outcome::Open => None,
    }
}

/// The name is put into `scratch`.
pub(super) fn player<'s>(
    record: &Record<'_>,
    side: Color,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let name = record.named(["White", "Black"][side as usize])?.text;
    scratch.extend_from_slice(String::from_utf8_lossy(&name).as_bytes());
    Some(Value::Text(scratch))
}

/// Programs write 0 or -1 for a player without a rating.
pub(crate) fn rating(record: &Record<'_>, side: Color) -> Option<Value<'static>> {
    let text = record.named(["WhiteElo", "BlackElo"][side as usize])?.text;
    let digits = without_zero_fraction(text.trim_ascii());
    match epd::integer(digits).map(i64::try_from) {
        Some(Ok(..=0)) => None,
        Some(Ok(rating)) => Some(Value::Integer(rating)),
        _ => unfit_unless_unknown(digits),
    }
}

/// The value for a text that does not fit its field's type: null if the text says "unknown", and
/// otherwise unfit.
pub(super) fn unfit_unless_unknown(text: &[u8]) -> Option<Value<'static>> {
    (!is_unknown(text)).then_some(Value::Unfit)
}
