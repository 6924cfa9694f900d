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
pub(super) struct Events(HashMap<EventKey, Box<Event>>);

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
        let event = self.0.entry(pairing.event.clone()?).or_default();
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
}
