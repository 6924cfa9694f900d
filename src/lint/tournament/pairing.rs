//! What the tags of one game say about its event, its round and its players.

use super::{boards::Sheet, names};
use crate::{
    board::Color,
    record::Game,
    syntax::{
        Span,
        tag_value::{self, Date},
    },
};

/// Longer values are no names, and are not remembered.
const MAX_VALUE: usize = 255;

/// A tag's value that is known: not empty, `?` or the like.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl Value {
    pub(crate) fn of(game: &Game<'_>, name: &str) -> Option<Value> {
        let is_named = |span: Span| {
            span.end() - span.start() == name.len()
                && span.of(game.text).eq_ignore_ascii_case(name.as_bytes())
        };
        let tag = game.syntax.tags.iter().find(|tag| is_named(tag.name))?;
        let value = tag.text(game.text);
        if value.len() > MAX_VALUE || tag_value::is_unknown(&value) {
            return None;
        }
        Some(Value {
            text: String::from_utf8_lossy(&value).trim().to_owned(),
            span: tag.value,
        })
    }

    /// Programs write 0 for a player who has no rating or no ID.
    pub(crate) fn unless_zero(self) -> Option<Value> {
        Some(self).filter(|value| value.text.bytes().any(|byte| byte != b'0'))
    }

    pub(crate) fn date(&self) -> Option<Date> {
        Date::lenient(self.text.as_bytes()).filter(|date| date.exists())
    }

    pub(crate) fn fide_id(&self) -> Option<u64> {
        let is_well_formed = (5..=10).contains(&self.text.len())
            && self.text.bytes().all(|byte| byte.is_ascii_digit());
        self.text.parse().ok().filter(|_| is_well_formed)
    }
}

/// What the games of one event have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EventKey {
    /// Event, Site, Section and Stage, without their case and punctuation.
    names: [String; 4],
    /// EventDate or, failing that, the year: the same name is used again every year.
    start: [Option<u32>; 3],
}

/// One player in one game.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub(crate) name: Value,
    /// The same for all plain respellings of the name.
    pub(crate) key: String,
    pub(crate) rating: Option<(u32, Span)>,
    pub(crate) id: Option<(u64, Span)>,
}

impl Seat {
    fn of(game: &Game<'_>, color: Color) -> Option<Seat> {
        let value = |names: [&str; 2]| Value::of(game, names[color as usize]);
        let name = value(["White", "Black"])?;
        let key = names::key(&name.text)?;
        // A server that gives the change of rating rates each game on its own.
        let rating = value(["WhiteElo", "BlackElo"])
            .and_then(Value::unless_zero)
            .filter(|_| value(["WhiteRatingDiff", "BlackRatingDiff"]).is_none())
            .and_then(|elo| Some((elo.text.parse().ok()?, elo.span)))
            .filter(|&(rating, _)| rating < 5000);
        let id = value(["WhiteFideId", "BlackFideId"])
            .and_then(Value::unless_zero)
            .and_then(|id| Some((id.fide_id()?, id.span)));
        Some(Seat {
            key,
            name,
            rating,
            id,
        })
    }

    pub(super) fn rating(&self) -> Option<u32> {
        self.rating.map(|(rating, _)| rating)
    }

    pub(super) fn id(&self) -> Option<u64> {
        self.id.map(|(id, _)| id)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pairing {
    /// `None` if the game names no event, and so belongs to none.
    pub(crate) event: Option<EventKey>,
    /// As in `3` or `3.12`. `None` if it is unknown, even in part.
    pub(crate) round: Option<String>,
    pub(crate) date: Option<Date>,
    /// White and Black. `None` for an unknown player or a bye.
    pub(crate) seats: [Option<Seat>; 2],
    /// In some team events, everyone meets each member of the other team in one round.
    pub(crate) has_teams: bool,
    /// Whether the event's name or site suggests a display or an online show, where one player
    /// takes on many.
    pub(crate) may_be_display: bool,
    pub(super) sheet: Sheet,
}

impl Pairing {
    pub(crate) fn of(game: &Game<'_>) -> Pairing {
        let value = |name: &str| Value::of(game, name);
        let words = |name: &str| value(name).map_or(Vec::new(), |it| names::words(&it.text));
        let date = value("Date").and_then(|date| date.date());
        let year = Date {
            year: date.and_then(|date| date.year),
            ..Date::default()
        };
        // Broadcasts give each game's own address as its site.
        let site = value("Site").filter(|site| !site.text.contains("://"));
        let site = site.map_or(Vec::new(), |site| names::words(&site.text));
        let title = words("Event");
        let may_be_display = site.last().is_some_and(|word| word == "int")
            || title.iter().any(|word| is_word_for_display(word));
        let is_event = !title.is_empty() && !is_server_label(&title);
        let event = EventKey {
            names: [title, site, words("Section"), words("Stage")].map(|words| words.join(" ")),
            start: value("EventDate")
                .and_then(|date| date.date())
                .unwrap_or(year)
                .parts(),
        };
        Pairing {
            event: is_event.then_some(event),
            round: value("Round").and_then(|round| plain_round(&round.text)),
            date,
            seats: Color::ALL.map(|color| Seat::of(game, color)),
            has_teams: value("WhiteTeam").is_some() || value("BlackTeam").is_some(),
            may_be_display,
            sheet: Sheet::of(game),
        }
    }

    /// Whether White and Black are one person. Namesakes differ in their IDs.
    pub(crate) fn is_against_self(&self) -> bool {
        let [Some(white), Some(black)] = &self.seats else {
            return false;
        };
        white.key == black.key && !differ(white.id(), black.id())
    }
}

/// Whether both are known, and are not the same.
pub(super) fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.is_some() && other.is_some() && one != other
}

/// Servers give all single games the same Event, such as `FICS rated blitz game` or `Live Chess`.
fn is_server_label(title: &[String]) -> bool {
    let words: Vec<&str> = title.iter().map(String::as_str).collect();
    match words[..] {
        ["live" | "online" | "daily", "chess"] | ["let", "s", "play"] => true,
        ["icc", minutes, ..] => minutes.parse::<u8>().is_ok(),
        [.., "game" | "match"] => ["rated", "unrated", "casual"]
            .iter()
            .any(|word| words.contains(word)),
        _ => false,
    }
}

fn is_word_for_display(word: &str) -> bool {
    word.starts_with("simul")
        || [
            "sim",
            "blindfold",
            "exhibition",
            "display",
            "challenge",
            "vs",
        ]
        .contains(&word)
}

/// Without leading zeros, so that `03.1` is `3.1`. Round 0 is what programs write when they have
/// none.
fn plain_round(round: &str) -> Option<String> {
    let parts: Vec<&str> = round
        .split('.')
        .map(|part| part.trim().trim_start_matches('0'))
        .collect();
    let is_known = !parts[0].is_empty() && !round.contains('?');
    is_known.then(|| parts.join("."))
}
