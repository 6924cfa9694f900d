//! The names, ratings and IDs that the players of one event have had so far.
//!
//! Each new value is reported once, so one slip gives one finding, whether it is in a player's
//! first game or a later one.

use std::collections::{HashMap, HashSet};

use super::{
    Clash, Place, calendar, names,
    pairing::{Pairing, Seat, differ},
};
use crate::syntax::tag_value::Date;

/// How many earlier values a new one is compared with, which keeps the work for each game constant.
const MAX_COMPARED: usize = 32;
/// A league outlasts a rating list. Games that are further apart than this may have other ratings.
const DAYS_WITH_ONE_RATING: u64 = 27;

/// A player as one game gives them.
#[derive(Clone)]
struct Sighting {
    name: String,
    rating: Option<u32>,
    id: Option<u64>,
    round: Option<String>,
    date: Option<Date>,
    place: Place,
}

impl Sighting {
    fn new(pairing: &Pairing, seat: &Seat, place: Place) -> Sighting {
        let round = pairing
            .round
            .as_deref()
            .and_then(|round| round.split('.').next());
        Sighting {
            name: seat.name.text.clone(),
            rating: seat.rating(),
            id: seat.id(),
            round: round.map(str::to_owned),
            date: pairing.date,
            place,
        }
    }

    fn clash(&self, message: String) -> Clash {
        Clash {
            message,
            other: self.place,
        }
    }
}

#[derive(Default)]
pub(super) struct Players {
    spellings: HashSet<String>,
    spelling_by_key: HashMap<String, Sighting>,
    spelling_by_id: HashMap<u64, Sighting>,
    spellings_by_rating: HashMap<u32, Vec<Sighting>>,
    /// By the player's key, the first game with each rating and with each ID.
    ratings: HashMap<String, Vec<Sighting>>,
    ids: HashMap<String, Vec<Sighting>>,
}

impl Players {
    /// A clash is an earlier game that has the same player under another spelling.
    pub(super) fn note_name(
        &mut self,
        pairing: &Pairing,
        seat: &Seat,
        place: Place,
    ) -> Option<Clash> {
        if self.spellings.contains(&seat.name.text) {
            return None;
        }
        self.spellings.insert(seat.name.text.clone());
        let new = Sighting::new(pairing, seat, place);
        let clash = self.other_spelling(&new, &seat.key);
        if let Some(id) = new.id {
            self.spelling_by_id.entry(id).or_insert_with(|| new.clone());
        }
        if let Some(rating) = new.rating {
            remember(
                self.spellings_by_rating.entry(rating).or_default(),
                new.clone(),
            );
        }
        self.spelling_by_key.entry(seat.key.clone()).or_insert(new);
        // Both names in one game are a player paired with themself.
        clash.filter(|_| !pairing.is_against_self())
    }

    fn other_spelling(&self, new: &Sighting, key: &str) -> Option<Clash> {
        let respelled =
            |old: &Sighting| old.clash(format!("`{}` is spelled `{}`", new.name, old.name));
        if let Some(old) = self.spelling_by_key.get(key)
            && !differ(old.id, new.id)
        {
            return Some(respelled(old));
        }
        if let Some(id) = new.id
            && let Some(old) = self.spelling_by_id.get(&id)
        {
            let message = format!("FIDE ID {id} is `{}` here, but `{}`", new.name, old.name);
            return Some(old.clash(message));
        }
        // Names that are merely alike need the same rating to go with them. Two who play in one
        // round are two people.
        let peers = self.spellings_by_rating.get(&new.rating?)?;
        let old = peers.iter().find(|old| {
            let is_same_round = old.round.is_some() && old.round == new.round;
            !differ(old.id, new.id) && !is_same_round && names::are_alike(&old.name, &new.name)
        })?;
        Some(respelled(old))
    }

    /// A clash is an earlier game in which the player has another rating.
    pub(super) fn note_rating(
        &mut self,
        pairing: &Pairing,
        seat: &Seat,
        place: Place,
    ) -> Option<Clash> {
        let earlier = self.ratings.entry(seat.key.clone()).or_default();
        let mut comparable = earlier
            .iter()
            .filter(|old| !differ(old.id, seat.id()) && !are_far_apart(old.date, pairing.date));
        if comparable.clone().any(|old| old.rating == seat.rating()) {
            return None;
        }
        let new = Sighting::new(pairing, seat, place);
        let clash = comparable.next().and_then(|old| {
            let here = new.rating?;
            let there = old.rating?;
            Some(old.clash(format!("`{}` is rated {here} here, but {there}", new.name)))
        });
        remember(earlier, new);
        clash
    }

    /// A clash is an earlier game in which the player has another ID. With another rating too, it
    /// is a namesake.
    pub(super) fn note_id(
        &mut self,
        pairing: &Pairing,
        seat: &Seat,
        place: Place,
    ) -> Option<Clash> {
        let new = Sighting::new(pairing, seat, place);
        let earlier = self.ids.entry(seat.key.clone()).or_default();
        if earlier.iter().any(|old| old.id == new.id) {
            return None;
        }
        let same_person = earlier
            .iter()
            .find(|old| !differ(old.rating, new.rating) && old.place.record != place.record);
        let clash = same_person.and_then(|old| {
            let here = new.id?;
            let there = old.id?;
            Some(old.clash(format!(
                "`{}` has FIDE ID {here} here, but {there}",
                new.name
            )))
        });
        remember(earlier, new);
        clash
    }
}

fn remember(sightings: &mut Vec<Sighting>, new: Sighting) {
    if sightings.len() == MAX_COMPARED {
        sightings.remove(0);
    }
    // Most of these lists never get a second entry.
    sightings.reserve_exact(1);
    sightings.push(new);
}

fn are_far_apart(one: Option<Date>, other: Option<Date>) -> bool {
    match (
        one.and_then(calendar::earliest_day),
        other.and_then(calendar::earliest_day),
    ) {
        (Some(one), Some(other)) => one.abs_diff(other) > DAYS_WITH_ONE_RATING,
        _ => false,
    }
}
