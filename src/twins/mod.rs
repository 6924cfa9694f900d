//! Twins: copies of one game, as different databases have it.
//!
//! What twins have in common exactly is hashed into the fingerprint of their family: the start, the
//! surnames and the first moves. What only has to fit is their [`Profile`].

mod family;
mod period;
mod surname;

use xxhash_rust::xxh3::xxh3_128;

pub(crate) use self::family::{Families, Family};
use self::{period::Period, surname::surname};
use crate::{
    board::Position,
    record::{Fingerprint, Game, MoveList},
    syntax::{pgn::TagName, text::decode},
};

/// A game that is cut shorter than this could be the start of many others.
const MIN_SHARED_PLIES: usize = 20;

/// How a game may differ from the others of its family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    date: Period,
    /// Two bytes for each ply after those that the family shares.
    later_moves: Vec<u8>,
}

/// What all twins of a game share.
pub(crate) fn family_fingerprint(
    game: &Game<'_>,
    start: &Position,
    moves: &MoveList,
) -> Fingerprint {
    let mut shared = Vec::with_capacity(256);
    shared.extend_from_slice(start.identity().as_flattened());
    for player in [TagName::White, TagName::Black] {
        let name = game.tag(player).map(|tag| tag.text(game.text));
        shared.extend_from_slice(surname(&decode(&name.unwrap_or_default())).as_bytes());
        shared.push(b'\n');
    }
    shared.extend_from_slice(moves.split_at(MIN_SHARED_PLIES).0);
    Fingerprint(xxh3_128(&shared))
}

impl Profile {
    pub(crate) fn of(game: &Game<'_>, moves: &MoveList) -> Profile {
        // Lichess's older dumps have no Date.
        let tags = [TagName::Date, TagName::UtcDate].into_iter();
        let mut dates = tags.filter_map(|tag| game.raw(tag)).map(Period::parse);
        let date = dates.find(|date| *date != Period::UNKNOWN);
        Profile {
            date: date.unwrap_or(Period::UNKNOWN),
            later_moves: moves.split_at(MIN_SHARED_PLIES).1.to_vec(),
        }
    }

    /// For two games of one family.
    pub(crate) fn is_twin_of(&self, other: &Profile) -> bool {
        let mut pairs = self.later_moves.iter().zip(&other.later_moves);
        self.date.agrees_with(other.date) && pairs.all(|(one, other)| one == other)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.date.to_bytes());
        out.extend_from_slice(&self.later_moves);
    }

    /// Reads all that `write` wrote. `None` if that is nothing.
    pub(crate) fn read(bytes: &[u8]) -> Option<Profile> {
        let (date, later_moves) = bytes.split_first_chunk()?;
        Some(Profile {
            date: Period::from_bytes(*date),
            later_moves: later_moves.to_vec(),
        })
    }
}
