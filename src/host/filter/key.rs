//! What a record is compared by, and the records that have been met.

use std::io;

use crate::{
    board::Position,
    host::output::Spool,
    record::{Fingerprint, Game, Item, MoveList, Row, Sameness, Seen},
    twins::{self, Address, Found, GameKey, Store},
};

/// How much of the games' profiles stays in memory. The rest goes to a temporary file.
const PROFILE_MEMORY: usize = 8 << 20;

pub(super) enum Key {
    /// Records are the same if these are equal.
    Exact(Fingerprint),
    /// A game whose tags count too.
    Game(GameKey),
}

impl Key {
    pub(super) fn of(item: &Item<'_>, row: Option<&Row>, sameness: Sameness) -> Key {
        let mut moves = MoveList::default();
        if let Item::Game(game) = item
            && let Some((start, line)) = item.replay(&mut moves)
        {
            return Key::of_game(game, row, [&start, &line.end], &moves, sameness);
        }
        Key::Exact(Fingerprint::of_record(item, sameness))
    }

    pub(super) fn of_game(
        game: &Game<'_>,
        row: Option<&Row>,
        [start, end]: [&Position; 2],
        moves: &MoveList,
        sameness: Sameness,
    ) -> Key {
        if !matches!(sameness, Sameness::Players | Sameness::Twins) {
            return Key::Exact(Fingerprint::of_replayed(
                game,
                [start, end],
                moves,
                sameness,
            ));
        }
        let mut key = GameKey::of(game, row, [start, end], moves, sameness);
        key.notes = twins::note_hashes(game, start);
        Key::Game(key)
    }
}

/// How a record compares with those that have been met, which are given by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    /// The record is another game, or a copy with more moves or annotations.
    New,
    OtherResult(u64),
    Copy(u64),
}

pub(super) struct Index {
    exact: ExactKeys,
    games: twins::Index<Spool>,
}

/// The fingerprints that have been met. Their record numbers take memory, and are kept only for a
/// report.
enum ExactKeys {
    Plain(Seen),
    Numbered(Seen<[u8; 5]>),
}

impl ExactKeys {
    fn get(&self, key: Fingerprint) -> Option<u64> {
        match self {
            ExactKeys::Plain(seen) => seen.get(key).map(|()| 0),
            ExactKeys::Numbered(seen) => seen.get(key).map(widen),
        }
    }

    /// The number of the earlier record, if there is one.
    fn insert(&mut self, key: Fingerprint, record: u64) -> Option<u64> {
        let [number @ .., _, _, _] = record.to_le_bytes();
        match self {
            ExactKeys::Plain(seen) => seen.repeat(key, ()).map(|()| 0),
            ExactKeys::Numbered(seen) => seen.repeat(key, number).map(widen),
        }
    }
}

fn widen([a, b, c, d, e]: [u8; 5]) -> u64 {
    u64::from_le_bytes([a, b, c, d, e, 0, 0, 0])
}

impl Index {
    /// Without `keeps_numbers`, the number in a [`Match::Copy`] may be 0.
    pub(super) fn new(keeps_numbers: bool) -> Index {
        Index {
            exact: match keeps_numbers {
                true => ExactKeys::Numbered(Seen::default()),
                false => ExactKeys::Plain(Seen::default()),
            },
            games: twins::Index::new(Store::new(Spool::new(0), PROFILE_MEMORY)),
        }
    }

    /// Compares a record with those of other files, and does not add it as a new game.
    pub(super) fn look_up(&mut self, key: &Key) -> io::Result<Match> {
        let key = match key {
            Key::Exact(key) => return Ok(self.exact.get(*key).map_or(Match::New, Match::Copy)),
            Key::Game(key) => key,
        };
        Ok(match self.games.find(key)? {
            Found::Copies(group) if !self.games.adds_to(&group, key)? => {
                self.games.add_copy(&group, key)?;
                Match::Copy(group.first_record)
            }
            Found::OtherResult(other) => Match::OtherResult(other),
            _ => Match::New,
        })
    }

    /// Adds a record. It counts as new unless it is a copy with no moves or annotations of its own.
    pub(super) fn insert(&mut self, key: &Key, record: u64) -> io::Result<Match> {
        let key = match key {
            Key::Exact(key) => {
                let earlier = self.exact.insert(*key, record);
                return Ok(earlier.map_or(Match::New, Match::Copy));
            }
            Key::Game(key) => key,
        };
        let found = self.games.find(key)?;
        let Found::Copies(group) = &found else {
            self.games.add_game(key, record)?;
            return Ok(found.other_result().map_or(Match::New, Match::OtherResult));
        };
        let stays = self.games.adds_to(group, key)?;
        self.games.add_copy(group, key)?;
        if !stays {
            return Ok(Match::Copy(group.first_record));
        }
        self.games.add_notes(group, key);
        Ok(Match::New)
    }

    /// Puts a game with its copies, whatever it has of its own. Returns its group, and the number
    /// of a record that differs from it only in the game's result.
    pub(super) fn group(
        &mut self,
        key: &GameKey,
        record: u64,
    ) -> io::Result<(Address, Option<u64>)> {
        let found = self.games.find(key)?;
        if let Found::Copies(group) = &found {
            self.games.add_copy(group, key)?;
            return Ok((group.address, None));
        }
        Ok((self.games.add_game(key, record)?, found.other_result()))
    }
}
