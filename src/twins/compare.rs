//! The rules that say whether two games of one family are the same.

use std::collections::HashMap;

use super::{
    date::{self, dates_fit, known_parts},
    name::{self, Name},
    profile::{Facts, MIN_SHARED_PLIES, Profile, is_unknown_value},
    values::{self, times_fit},
};
use crate::syntax::text::without_accents;

/// Sources that name an event differently often number its rounds differently too. Games that share
/// this many plies are then taken for one, whatever their rounds.
pub(super) const PLIES_THAT_OUTWEIGH_ROUNDS: u32 = 40;

/// In the order in which they part two games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// They differ only in their results.
    OtherResult,
    Different,
}

pub(super) fn compare(one: &Profile, other: &Profile) -> Likeness {
    if one == other {
        return Likeness::Same;
    }
    if !starts_alike(&one.later_moves, &other.later_moves) {
        return Likeness::Different;
    }
    let (shared_plies, is_cut) = (one.plies.min(other.plies), one.plies != other.plies);
    let (one, other) = (one.facts(), other.facts());
    // Time zones differ, but a short or shortened game may well be another one of the next day.
    let allows_next_day = shared_plies >= MIN_SHARED_PLIES && !is_cut;
    let fits = (one.exact.iter().zip(other.exact)).all(|(one, other)| agree(one, other))
        && rounds_fit(&one, &other, shared_plies)
        && starts_fit(&one, &other)
        && times_fit(one.end_time, other.end_time, true)
        && days_fit(&one, &other, allows_next_day)
        && players_fit(&one, &other, is_cut)
        && other_tags_agree(one.other_tags, other.other_tags);
    match (fits, agree(one.result, other.result)) {
        (true, true) => Likeness::Same,
        (true, false) if !is_cut => Likeness::OtherResult,
        _ => Likeness::Different,
    }
}

/// Whether the value of a tag says more than `old`, which another copy of the game has.
pub(crate) fn is_fuller(tag: &str, new: &str, old: &str) -> bool {
    let is_unknown = |value: &str| {
        let is_number = tag.ends_with("Elo") || tag.ends_with("FideId");
        is_unknown_value(value.trim()) || is_number && value == "0"
    };
    if is_unknown(new) || is_unknown(old) {
        return !is_unknown(new);
    }
    match tag {
        "White" | "Black" => Name::parse(new).letters() > Name::parse(old).letters(),
        "Date" | "UTCDate" | "EventDate" => {
            known_parts(new) > known_parts(old) && dates_fit(new, old, false)
        }
        "Round" => {
            let (new, old) = (values::round(new), values::round(old));
            new != old && new.starts_with(&old)
        }
        "Site" => values::link(new).is_some() && values::link(old).is_none(),
        _ => false,
    }
}

fn agree(one: &str, other: &str) -> bool {
    one == other || one.is_empty() || other.is_empty()
}

fn starts_alike(one: &[u8], other: &[u8]) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// An event's name without its case, accents and punctuation.
pub(super) fn plain_event(event: &str) -> String {
    name::whole(&without_accents(event))
}

fn rounds_fit(one: &Facts<'_>, other: &Facts<'_>, shared_plies: u32) -> bool {
    starts_alike(one.round.as_bytes(), other.round.as_bytes())
        || shared_plies >= PLIES_THAT_OUTWEIGH_ROUNDS && !events_fit(one, other)
}

fn events_fit(one: &Facts<'_>, other: &Facts<'_>) -> bool {
    one.event == other.event || agree(&plain_event(one.event), &plain_event(other.event))
}

/// Local times count only if one of the games has none in UTC.
fn starts_fit(one: &Facts<'_>, other: &Facts<'_>) -> bool {
    if !one.utc_time.is_empty() && !other.utc_time.is_empty() {
        return times_fit(one.utc_time, other.utc_time, true);
    }
    if !one.local_time.is_empty() && !other.local_time.is_empty() {
        return times_fit(one.local_time, other.local_time, true);
    }
    times_fit(one.utc_time, other.local_time, false)
        && times_fit(one.local_time, other.utc_time, false)
}

/// The first day of the event counts only if the day of one of the games is not known.
fn days_fit(one: &Facts<'_>, other: &Facts<'_>, allows_next_day: bool) -> bool {
    dates_fit(one.date, other.date, allows_next_day)
        && dates_fit(one.end_date, other.end_date, allows_next_day)
        && dates_fit(one.utc_date, other.utc_date, false)
        && (dates_fit(one.event_date, other.event_date, false)
            || date::is_exact(one.date) && date::is_exact(other.date))
}

/// Between unknown players, a shorter game or one of another event may be anyone's.
fn players_fit(one: &Facts<'_>, other: &Facts<'_>, is_cut: bool) -> bool {
    let needs_names = is_cut || !events_fit(one, other);
    one.players.iter().zip(other.players).all(|(&one, other)| {
        if one == other && !needs_names {
            return true;
        }
        let name = Name::parse(one);
        name.fits(&Name::parse(other)) && (name.is_known() || !needs_names)
    })
}

fn other_tags_agree(one: &str, other: &str) -> bool {
    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        let mut parts = text.split('\t');
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }
    let known: HashMap<&str, &str> = pairs(one).collect();
    pairs(other).all(|(name, value)| known.get(name).is_none_or(|known| *known == value))
}
