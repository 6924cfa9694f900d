//! Who has played whom in each round of one event.

use std::collections::HashMap;

use super::{
    Clash, Place, names,
    pairing::{Pairing, Seat, differ},
};

#[derive(Default)]
pub(super) struct Rounds {
    /// By the player's key.
    players: HashMap<String, Schedule>,
    /// Two for each game so far.
    seats_taken: u64,
    /// The players of the first game with each value of Round that has a dot.
    first_with_label: HashMap<String, [String; 2]>,
    /// Two separate pairs have had the same `3.1`, so what follows the dot is not a board.
    has_shared_labels: bool,
    /// Someone has had three opponents in a round, so the event is meant to be that way.
    allows_many_opponents: bool,
    /// A game in the wrong round clashes for both of its players, and is one fault.
    last_reported: Option<Place>,
}

#[derive(Default)]
struct Schedule {
    games: u64,
    /// By the round without its last part. Each has one game for each opponent.
    rounds: HashMap<String, Vec<Booking>>,
}

struct Booking {
    label: String,
    id: Option<u64>,
    opponent: Seat,
    place: Place,
}

/// More games of one player in one round are not remembered, which keeps the work for each game
/// constant.
const MAX_BOOKINGS: usize = 32;

impl Rounds {
    /// Notes that `seat` plays `opponent`. A clash is an earlier game in that round against someone
    /// else.
    pub(super) fn book(
        &mut self,
        pairing: &Pairing,
        seat: &Seat,
        opponent: &Seat,
        place: Place,
    ) -> Option<Clash> {
        let label = pairing.round.as_deref()?;
        let round = label.rsplit_once('.').map_or(label, |(round, _)| round);
        if round != label {
            self.note_label(label, seat, opponent);
        }
        let schedule = self.players.entry(seat.key.clone()).or_default();
        let is_in_every_game = schedule.games == self.seats_taken / 2;
        schedule.games += 1;
        self.seats_taken += 1;

        let bookings = schedule.rounds.entry(round.to_owned()).or_default();
        let same_round: Vec<&Booking> = bookings
            .iter()
            .filter(|earlier| !self.has_shared_labels || earlier.label == label)
            .filter(|earlier| !differ(earlier.id, seat.id()))
            .collect();
        // Matches, double rounds and tie-breaks are more games against the same opponent.
        if same_round
            .iter()
            .any(|earlier| may_be_same(&earlier.opponent, opponent))
        {
            return None;
        }
        self.allows_many_opponents |= same_round.len() >= 2
            || (same_round.len() == 1 && pairing.may_be_display && is_in_every_game);
        let clash = same_round.first().map(|earlier| Clash {
            message: format!(
                "`{}` plays twice in round {}: here against `{}`, and against `{}`",
                seat.name.text,
                if self.has_shared_labels { label } else { round },
                opponent.name.text,
                earlier.opponent.name.text
            ),
            other: earlier.place,
        });
        if bookings.len() < MAX_BOOKINGS {
            // Most of these lists never get a second entry.
            bookings.reserve_exact(1);
            bookings.push(Booking {
                label: label.to_owned(),
                id: seat.id(),
                opponent: opponent.clone(),
                place,
            });
        }

        let is_reported = self
            .last_reported
            .is_some_and(|last| last.record == place.record);
        if clash.is_none() || is_reported || self.allows_many_opponents {
            return None;
        }
        self.last_reported = Some(place);
        clash
    }

    fn note_label(&mut self, label: &str, seat: &Seat, opponent: &Seat) {
        let first = self
            .first_with_label
            .entry(label.to_owned())
            .or_insert_with(|| [seat.key.clone(), opponent.key.clone()]);
        self.has_shared_labels |= !first.contains(&seat.key) && !first.contains(&opponent.key);
    }
}

/// A misspelled opponent is another rule's finding.
fn may_be_same(one: &Seat, other: &Seat) -> bool {
    one.key == other.key
        || (one.id.is_some() && one.id() == other.id())
        || (!differ(one.id(), other.id()) && names::are_alike(&one.name.text, &other.name.text))
}
