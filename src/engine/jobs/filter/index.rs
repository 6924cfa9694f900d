//! The records that have been met, under any sense of sameness.

use std::{
    collections::HashMap,
    io::{self, Read, Seek, SeekFrom, Write},
};

use crate::{
    board::Position,
    engine::output::Spool,
    record::{Fingerprint, Game, Item, MoveList, Sameness, Seen},
    twins::{self, Families, Family, Profile},
};

/// What a record is compared by.
pub(super) struct Key {
    pub(super) fingerprint: Fingerprint,
    /// For twins. Without one, the fingerprint says it all.
    pub(super) profile: Option<Profile>,
}

impl Key {
    pub(super) fn of(item: &Item<'_>, sameness: Sameness) -> Key {
        let mut moves = MoveList::default();
        if let Item::Game(game) = item
            && let Some((start, line)) = item.replay(&mut moves)
        {
            return Key::of_game(game, [&start, &line.end], &moves, sameness);
        }
        Key {
            fingerprint: Fingerprint::of_record(item, sameness),
            profile: None,
        }
    }

    pub(super) fn of_game(
        game: &Game<'_>,
        [start, end]: [&Position; 2],
        moves: &MoveList,
        sameness: Sameness,
    ) -> Key {
        match sameness {
            Sameness::Twins => Key {
                fingerprint: twins::family_fingerprint(game, start, moves),
                profile: Some(Profile::of(game, moves)),
            },
            _ => Key {
                fingerprint: Fingerprint::of_replayed(game, [start, end], moves, sameness),
                profile: None,
            },
        }
    }
}

/// Most games are alone in their family. So the first of each is kept on disk, and read only when a
/// second turns up.
#[derive(Default)]
pub(super) struct Index {
    exact: Seen,
    firsts: Seen<Address>,
    profiles: Profiles,
    /// The members after the first, by the first one's address.
    others: HashMap<Address, Family>,
    families: Families,
}

impl Index {
    pub(super) fn contains(&mut self, key: &Key) -> io::Result<bool> {
        let Some(profile) = &key.profile else {
            return Ok(self.exact.get(key.fingerprint).is_some());
        };
        let Some(first) = self.firsts.get(key.fingerprint) else {
            return Ok(false);
        };
        let others = self.others.get(&first);
        Ok(
            others.is_some_and(|&family| self.families.has_twin(family, profile))
                || self.profiles.read(first)?.is_twin_of(profile),
        )
    }

    pub(super) fn insert(&mut self, key: &Key) -> io::Result<()> {
        let Some(profile) = &key.profile else {
            self.exact.repeat(key.fingerprint, ());
            return Ok(());
        };
        let Some(first) = self.firsts.repeat(key.fingerprint, self.profiles.end()) else {
            return self.profiles.append(profile);
        };
        let others = self.others.entry(first);
        let family = *others.or_insert_with(|| self.families.add_family());
        self.families.insert(family, profile);
        Ok(())
    }

    /// Inserts the key unless it is a repeat, so that what is dropped always has a twin that is
    /// kept.
    pub(super) fn is_repeat(&mut self, key: &Key) -> io::Result<bool> {
        let is_repeat = self.contains(key)?;
        if !is_repeat {
            self.insert(key)?;
        }
        Ok(is_repeat)
    }
}

/// An offset in six bytes, which with ten of a fingerprint fill an entry of sixteen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address([u8; 6]);

/// Profiles end to end, each after its length in four bytes.
struct Profiles {
    spool: Spool,
    spooled: u64,
    /// Those that come after the spool's.
    pending: Vec<u8>,
}

impl Default for Profiles {
    fn default() -> Profiles {
        Profiles {
            spool: Spool::new(0),
            spooled: 0,
            pending: Vec::new(),
        }
    }
}

impl Profiles {
    const MAX_PENDING: usize = 8 << 20;

    fn end(&self) -> Address {
        let [address @ .., _, _] = (self.spooled + self.pending.len() as u64).to_le_bytes();
        Address(address)
    }

    fn append(&mut self, profile: &Profile) -> io::Result<()> {
        let start = self.pending.len();
        self.pending.extend_from_slice(&[0; 4]);
        profile.write(&mut self.pending);
        let length = (self.pending.len() - start - 4) as u32;
        self.pending[start..start + 4].copy_from_slice(&length.to_le_bytes());
        if self.pending.len() > Profiles::MAX_PENDING {
            self.spool.seek(SeekFrom::End(0))?;
            self.spool.write_all(&self.pending)?;
            self.spooled += self.pending.len() as u64;
            self.pending.clear();
        }
        Ok(())
    }

    fn read(&mut self, Address([a, b, c, d, e, f]): Address) -> io::Result<Profile> {
        let offset = u64::from_le_bytes([a, b, c, d, e, f, 0, 0]);
        if let Some(start) = offset.checked_sub(self.spooled) {
            return read_profile(&mut &self.pending[start as usize..]);
        }
        self.spool.seek(SeekFrom::Start(offset))?;
        read_profile(&mut self.spool)
    }
}

fn read_profile(reader: &mut impl Read) -> io::Result<Profile> {
    let mut length = [0; 4];
    reader.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    reader.read_exact(&mut bytes)?;
    Profile::read(&bytes).ok_or_else(|| io::Error::other("a temporary file is damaged"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_found_again_after_it_has_gone_to_disk() {
        let key = |family: u8, last: u8| {
            let mut bytes = vec![family; Profiles::MAX_PENDING / 8];
            bytes.push(last);
            Key {
                fingerprint: Fingerprint(family.into()),
                profile: Profile::read(&bytes),
            }
        };
        let mut index = Index::default();
        for family in 0..20 {
            assert!(!index.is_repeat(&key(family, 0)).unwrap());
            // Reading moves the place in the file, and must not disturb the next write.
            assert!(index.contains(&key(family / 2, 0)).unwrap());
        }
        assert!(index.profiles.spooled > 0);
        for family in 0..20 {
            assert!(index.contains(&key(family, 0)).unwrap());
            assert!(!index.contains(&key(family, 1)).unwrap());
        }
    }
}
