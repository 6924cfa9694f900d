//! The games that have been met, in groups of copies.
//!
//! A game joins a group only if it is the same as each game there. So a game without a date takes
//! one dated copy with it, and a shortened game one continuation.

use std::{
    collections::HashMap,
    io::{self, Cursor, Read, Seek, Write},
};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{
    compare::{Likeness, compare},
    crowd::Crowds,
    profile::{GameKey, Profile},
    store::{Address, Store, damaged},
};
use crate::record::{Fingerprint, Seen};

/// A family with more groups than this is a crowd.
const MAX_SMALL_FAMILY: usize = 8;

/// A group remembers this many copies. After that it takes only those that tell nothing new.
const MAX_COPIES: usize = 64;

/// Most games are alone in their family. So profiles wait in the store, and only the address of
/// each family's first is in memory. A group is named by the address of its first game.
pub(crate) struct Index<File = Cursor<Vec<u8>>> {
    store: Store<File>,
    first_groups: Seen<Address>,
    /// All the groups of each family that has several. The list of a crowd is empty.
    families: HashMap<u64, Vec<Address>>,
    crowds: Crowds,
    /// The last game of each group that remembers several. Each game points to the one before it.
    last_copies: HashMap<Address, Address>,
    /// The annotations of the copies that stay beside the first of their group.
    later_notes: Seen,
}

/// What the index has to say about a game.
pub(crate) enum Found {
    Nothing,
    /// The record with this number differs only in its result.
    OtherResult(u64),
    Copies(Group),
}

impl Found {
    pub(crate) fn other_result(&self) -> Option<u64> {
        match self {
            Found::OtherResult(record) => Some(*record),
            _ => None,
        }
    }
}

/// The copies of one game.
pub(crate) struct Group {
    pub(crate) address: Address,
    /// The number of its first record.
    pub(crate) first_record: u64,
    /// Those of the first record.
    notes: Address,
    games: Vec<Profile>,
}

/// A game as the store has it.
struct Stored {
    record: u64,
    /// For the first of a group, where its annotations are. For another, the game before it.
    link: Address,
    profile: Profile,
}

/// The address of the annotations of a game that has none.
const NO_NOTES: Address = Address([u8::MAX; 6]);

impl Default for Index {
    fn default() -> Index {
        Index::new(Store::default())
    }
}

impl<File: Read + Write + Seek> Index<File> {
    pub(crate) fn new(store: Store<File>) -> Index<File> {
        Index {
            store,
            first_groups: Seen::default(),
            families: HashMap::new(),
            crowds: Crowds::default(),
            last_copies: HashMap::new(),
            later_notes: Seen::default(),
        }
    }

    /// Of several groups that fit, the earliest is found.
    pub(crate) fn find(&mut self, key: &GameKey) -> io::Result<Found> {
        let mut found = Found::Nothing;
        for address in self.candidates(key) {
            let first = self.read(address)?;
            if compare(&first.profile, &key.profile) == Likeness::Different {
                continue;
            }
            let group = self.group(address, first)?;
            let games = &group.games;
            match games.iter().map(|game| compare(game, &key.profile)).max() {
                Some(Likeness::Same)
                    if games.len() < MAX_COPIES || !key.profile.tells_more_than(games) =>
                {
                    return Ok(Found::Copies(group));
                }
                Some(Likeness::OtherResult) => found = Found::OtherResult(group.first_record),
                _ => {}
            }
        }
        Ok(found)
    }

    /// Starts a group with the record of this number.
    pub(crate) fn add_game(&mut self, key: &GameKey, record: u64) -> io::Result<Address> {
        let notes: Vec<[u8; 8]> = key.notes.iter().map(|note| note.to_be_bytes()).collect();
        let notes = match notes.as_flattened() {
            [] => NO_NOTES,
            notes => self.store.push(&[notes])?,
        };
        let address = self.write(record, notes, &key.profile)?;
        for &family in &key.families {
            if let Some(first) = self.first_groups.repeat(family, address) {
                self.add_to_family(family.0 as u64, first, address, &key.profile)?;
            }
        }
        Ok(address)
    }

    /// Later games have to fit this copy too.
    pub(crate) fn add_copy(&mut self, group: &Group, key: &GameKey) -> io::Result<()> {
        let (games, facts) = (&group.games, key.profile.facts());
        // A round means something only with its event. Half of the room is left for other facts.
        let has_same_round = |game: &Profile| {
            let other = game.facts();
            (other.event, other.round) == (facts.event, facts.round)
        };
        let is_new_round = games.len() < MAX_COPIES / 2 && !games.iter().any(has_same_round);
        if is_new_round || key.profile.tells_more_than(games) {
            let previous = self.last_copy(group.address);
            let address = self.write(group.first_record, previous, &key.profile)?;
            self.last_copies.insert(group.address, address);
        }
        Ok(())
    }

    /// Whether the game has moves, a result or annotations that the group lacks.
    pub(crate) fn adds_to(&mut self, group: &Group, key: &GameKey) -> io::Result<bool> {
        let is_open = |game: &Profile| game.facts().result.is_empty();
        let goes_further = group.games.iter().all(|it| it.plies < key.profile.plies)
            || !is_open(&key.profile) && group.games.iter().all(is_open);
        if goes_further || key.notes.is_empty() {
            return Ok(goes_further);
        }
        let first_notes = match group.notes {
            NO_NOTES => Vec::new(),
            address => self.store.get(address)?,
        };
        let (first_notes, _) = first_notes.as_chunks::<8>();
        Ok(key.notes.iter().any(|&note| {
            first_notes.binary_search(&note.to_be_bytes()).is_err()
                && self.later_notes.get(note_in(group, note)).is_none()
        }))
    }

    /// For a copy that stays: its annotations count as the group's.
    pub(crate) fn add_notes(&mut self, group: &Group, key: &GameKey) {
        for &note in &key.notes {
            self.later_notes.repeat(note_in(group, note), ());
        }
    }

    fn candidates(&self, key: &GameKey) -> Vec<Address> {
        let mut groups = Vec::new();
        for &family in &key.families {
            let Some(first) = self.first_groups.get(family) else {
                continue;
            };
            let family = family.0 as u64;
            match self.families.get(&family).map(Vec::as_slice) {
                None => groups.push(first),
                Some([]) => groups.extend(self.crowds.candidates(family, &key.profile)),
                Some(all) => groups.extend(all),
            }
        }
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    fn add_to_family(
        &mut self,
        family: u64,
        first: Address,
        group: Address,
        game: &Profile,
    ) -> io::Result<()> {
        let groups = self.families.entry(family).or_insert_with(|| vec![first]);
        if (1..MAX_SMALL_FAMILY).contains(&groups.len()) {
            groups.push(group);
            return Ok(());
        }
        for earlier in std::mem::take(groups) {
            let profile = self.read(earlier)?.profile;
            self.crowds.insert(family, &profile, earlier);
        }
        self.crowds.insert(family, game, group);
        Ok(())
    }

    fn last_copy(&self, group: Address) -> Address {
        *self.last_copies.get(&group).unwrap_or(&group)
    }

    fn group(&mut self, address: Address, first: Stored) -> io::Result<Group> {
        let mut games = vec![first.profile];
        let mut next = self.last_copy(address);
        while next != address {
            let copy = self.read(next)?;
            games.push(copy.profile);
            next = copy.link;
        }
        Ok(Group {
            address,
            first_record: first.record,
            notes: first.link,
            games,
        })
    }

    fn write(&mut self, record: u64, link: Address, profile: &Profile) -> io::Result<Address> {
        let parts = [&record.to_le_bytes()[..], &link.0, &profile.to_bytes()];
        self.store.push(&parts)
    }

    fn read(&mut self, address: Address) -> io::Result<Stored> {
        let bytes = self.store.get(address)?;
        let stored = || {
            let (record, rest) = bytes.split_first_chunk()?;
            let (link, profile) = rest.split_first_chunk()?;
            Some(Stored {
                record: u64::from_le_bytes(*record),
                link: Address(*link),
                profile: Profile::from_bytes(profile)?,
            })
        };
        stored().ok_or_else(damaged)
    }
}

fn note_in(group: &Group, note: u64) -> Fingerprint {
    Fingerprint(xxh3_128_with_seed(&group.address.0, note))
}
