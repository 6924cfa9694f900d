//! Comparing each game with the earlier games of its event.
//!
//! Games are checked on many threads, and none of them sees the others. So `rules::tournament`
//! gives each tag that could clash a finding that holds a `Question`, and `Events`, which gets
//! those in order, confirms or drops it. What is remembered grows with the players and the
//! pairings, and not with the moves.

mod boards;
pub(super) mod calendar;
pub(super) mod names;
mod pairing;
mod players;
mod rounds;

use std::{collections::HashMap, sync::Arc};

use boards::Boards;
use pairing::EventKey;
pub(super) use pairing::{Pairing, Value};
use players::Players;
use rounds::Rounds;

use crate::board::Color;

/// Whether something about one player of a game goes against an earlier game.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(super) pairing: Arc<Pairing>,
    pub(super) color: Color,
    pub(super) topic: Topic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Board,
    Round,
    Name,
    Rating,
    Id,
}

impl Topic {
    /// What to do about a clash.
    pub(super) fn help(self) -> &'static str {
        match self {
            Topic::Board => {
                "keep the entry that the scoresheets bear out; \
                if these are two games, give each its own Round"
            }
            Topic::Round => {
                "one of the two games has the wrong round or the wrong player; \
                if they are of different stages, say so in a Stage tag"
            }
            Topic::Name => {
                "if this is one player, use one spelling; \
                if they are two, give each their own FIDE ID"
            }
            Topic::Rating => "use the rating at the start of the event in every game",
            Topic::Id => "look the player up in FIDE's rating list",
        }
    }
}

/// Where a tag's value stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Counting through all inputs.
    pub(super) record: u64,
    pub(super) line: u64,
    pub(super) column: u64,
    pub(super) end_column: u64,
}

pub(super) struct Clash {
    /// It goes on with "in record 3".
    pub(super) message: String,
    pub(super) other: Place,
}

/// All events so far. One may be spread over several inputs, such as a file for each round.
#[derive(Default)]
pub(super) struct Events {
    events: Vec<Event>,
    places: HashMap<EventKey, usize>,
    /// Nearly every question is about the same event as the one before, which spares a look-up.
    latest: Option<(EventKey, usize)>,
}

#[derive(Default)]
struct Event {
    players: Players,
    rounds: Rounds,
    boards: Boards,
}

impl Events {
    /// Answers a question that is asked at `place`, and remembers the game for later ones.
    pub(super) fn answer(&mut self, question: &Question, place: Place) -> Option<Clash> {
        let pairing = &*question.pairing;
        let seat = pairing.seats[question.color as usize].as_ref()?;
        let event = self.event(pairing.event.as_ref()?);
        match question.topic {
            Topic::Board => event.boards.enter(pairing, place),
            Topic::Round => {
                let opponent = pairing.seats[!question.color as usize].as_ref()?;
                event.rounds.book(pairing, seat, opponent, place)
            }
            Topic::Name => event.players.note_name(pairing, seat, place),
            Topic::Rating => event.players.note_rating(pairing, seat, place),
            Topic::Id => event.players.note_id(pairing, seat, place),
        }
    }

    fn event(&mut self, key: &EventKey) -> &mut Event {
        if let Some((latest, place)) = &self.latest
            && latest == key
        {
            return &mut self.events[*place];
        }
        let place = *self.places.entry(key.clone()).or_insert_with(|| {
            self.events.push(Event::default());
            self.events.len() - 1
        });
        self.latest = Some((key.clone(), place));
        &mut self.events[place]
    }
}
