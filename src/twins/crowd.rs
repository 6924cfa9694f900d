//! Large families, such as the games of an engine match, in which comparing every pair would take
//! too long.
//!
//! Each fact of a game becomes a *path* of bytes, such that two facts can fit only if one path
//! starts with the other: the year leads to the day, and an unknown date is the empty path. A game
//! is then compared with those that fit it in the fact that leaves the fewest.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Bound::{Excluded, Included, Unbounded},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    compare::{PLIES_THAT_OUTWEIGH_ROUNDS, plain_event},
    date,
    name::Name,
    profile::Profile,
    store::Address,
    values::time_path,
};

/// If every fact leaves more games than this, only a copy that has all the same facts is found. That
/// keeps the time linear, and errs on the side of keeping a game.
const MAX_CANDIDATES: usize = 64;

/// A key starts with the family in eight bytes, and the fact in one.
const HEADER: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fact {
    Moves,
    Black,
    White,
    Link,
    ServerId,
    UtcTime,
    LocalTime,
    Date,
    Round,
    Event,
}

#[derive(Default)]
pub(super) struct Crowds {
    /// The groups that have each key.
    by_fact: BTreeMap<Box<[u8]>, Vec<Address>>,
    /// By the hashes of [`Keys::hashes`].
    by_hash: HashMap<u64, Address>,
}

/// A game's paths, each after its header.
struct Keys {
    facts: Vec<(Fact, Vec<Vec<u8>>)>,
    /// Of the whole profile, and of the paths that are the same however a source spells them.
    hashes: [u64; 2],
}

impl Keys {
    fn of(family: u64, game: &Profile) -> Keys {
        let facts = game.facts();
        let [link, server_id, ..] = facts.exact;
        let [white, black] = facts.players.map(|name| Name::parse(name).paths());
        let local_time = match facts.utc_time {
            "" => facts.local_time,
            _ => "",
        };
        let mut facts = vec![
            (Fact::Moves, vec![game.later_moves.clone()]),
            (Fact::Black, black),
            (Fact::White, white),
            (Fact::Link, vec![whole_path(link)]),
            (Fact::ServerId, vec![whole_path(server_id)]),
            (Fact::UtcTime, vec![time_path(facts.utc_time)]),
            (Fact::LocalTime, vec![time_path(local_time)]),
            (Fact::Date, date::paths(facts.date)),
            (Fact::Round, vec![facts.round.into()]),
            (Fact::Event, vec![whole_path(&plain_event(facts.event))]),
        ];
        let mut hash = family;
        for (fact, paths) in &mut facts {
            for path in paths {
                path.splice(..0, family.to_le_bytes().into_iter().chain([*fact as u8]));
                if !matches!(fact, Fact::White | Fact::Black | Fact::Event) {
                    hash = xxh3_64_with_seed(path, hash);
                }
            }
        }
        let hashes = [xxh3_64_with_seed(&game.to_bytes(), family), hash];
        Keys { facts, hashes }
    }
}

/// For a text that fits only itself, or one that is unknown. The line end keeps it from being the
/// start of another.
fn whole_path(text: &str) -> Vec<u8> {
    match text {
        "" => Vec::new(),
        _ => format!("{text}\n").into(),
    }
}

impl Crowds {
    /// `game` is the first of its group.
    pub(super) fn insert(&mut self, family: u64, game: &Profile, group: Address) {
        let keys = Keys::of(family, game);
        for key in keys.facts.into_iter().flat_map(|(_, keys)| keys) {
            let groups = self.by_fact.entry(key.into()).or_default();
            // A longer list is never used.
            if groups.len() <= MAX_CANDIDATES {
                groups.push(group);
            }
        }
        for hash in keys.hashes {
            self.by_hash.entry(hash).or_insert(group);
        }
    }

    /// The groups to compare `game` with.
    pub(super) fn candidates(&self, family: u64, game: &Profile) -> Vec<Address> {
        let keys = Keys::of(family, game);
        let mut fewest: Option<Vec<Address>> = None;
        for (fact, own_keys) in &keys.facts {
            // Only a game without moves has to be of the same event.
            if *fact == Fact::Event && game.plies > 0 {
                continue;
            }
            let limit = fewest.as_ref().map_or(MAX_CANDIDATES + 1, Vec::len);
            let fitting = own_keys.iter().flat_map(|key| self.fitting(key));
            let ignores_round = *fact == Fact::Round && game.plies >= PLIES_THAT_OUTWEIGH_ROUNDS;
            let events = keys.facts.last().filter(|_| ignores_round);
            let others = events.into_iter().flat_map(|(_, it)| self.others(&it[0]));
            let found: Vec<Address> = fitting.chain(others).take(limit).collect();
            if found.len() < limit {
                fewest = Some(found);
            }
            if fewest.as_ref().is_some_and(|found| found.len() <= 1) {
                break;
            }
        }
        let alike = keys.hashes.iter().filter_map(|hash| self.by_hash.get(hash));
        fewest.unwrap_or_else(|| alike.copied().collect())
    }

    /// The keys that start with `start`, and their groups.
    fn under(&self, start: &[u8]) -> impl Iterator<Item = (&Box<[u8]>, &Vec<Address>)> {
        let from_there = self.by_fact.range::<[u8], _>((Included(start), Unbounded));
        from_there.take_while(move |(key, _)| key.starts_with(start))
    }

    /// The groups that have another path than `key` for its fact.
    fn others(&self, key: &[u8]) -> impl Iterator<Item = Address> {
        let all = self.under(&key[..HEADER]);
        let others = all.filter(move |(other, _)| ***other != *key);
        others.flat_map(|(_, groups)| groups).copied()
    }

    /// The groups whose key starts with `key`, or is the start of it.
    fn fitting(&self, key: &[u8]) -> impl Iterator<Item = Address> {
        // Each start of `key` that is still to be found sorts before this bound.
        let mut bound = Excluded(key);
        let shorter = std::iter::from_fn(move || {
            loop {
                let mut before = self.by_fact.range::<[u8], _>((Unbounded, bound));
                let (other, groups) = before.next_back()?;
                let shared = other.iter().zip(key).take_while(|(a, b)| a == b).count();
                if shared < HEADER {
                    return None;
                }
                if shared == other.len() {
                    bound = Excluded(&key[..shared]);
                    return Some(groups);
                }
                bound = Included(&key[..shared]);
            }
        });
        let longer = self.under(key).map(|(_, groups)| groups);
        longer.chain(shorter).flatten().copied()
    }
}
