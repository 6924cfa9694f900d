//! Keys, each with a set of games. A dictionary is two parts, so that its keys can be searched
//! without reading the sets.

use std::{hash::Hash, io, ops::Range};

use foldhash::HashMap;

use super::{
    bytes::{Unread, put_number, put_string},
    sets,
};

/// A dictionary that is being made. Its keys stay in the order of their first games.
pub(super) struct Dictionary<K> {
    keys: Vec<K>,
    places: HashMap<K, u32>,
    /// The place of a key, and a game that has it. A list for each key would miss the cache far more.
    pairs: Vec<(u32, u16)>,
}

impl<K> Default for Dictionary<K> {
    fn default() -> Dictionary<K> {
        Dictionary {
            keys: Vec::new(),
            places: HashMap::default(),
            pairs: Vec::new(),
        }
    }
}

impl<K: Copy + Eq + Hash + AsRef<[u8]>> Dictionary<K> {
    #[inline]
    pub(super) fn add(&mut self, key: K, game: u16) {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        });
        self.pairs.push((place, game));
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    /// The games of all keys end to end, and where those of each key end.
    fn sorted(&self) -> (Vec<u16>, Vec<usize>) {
        let mut cursors = vec![0; self.keys.len()];
        for &(place, _) in &self.pairs {
            cursors[place as usize] += 1;
        }
        let mut start = 0;
        for cursor in &mut cursors {
            (*cursor, start) = (start, start + *cursor);
        }
        let mut games = vec![0; self.pairs.len()];
        for &(place, game) in &self.pairs {
            games[cursors[place as usize]] = game;
            cursors[place as usize] += 1;
        }
        (games, cursors)
    }

    /// The two parts of each bucket: every key with the length of its set, and then those sets.
    pub(super) fn encode(
        &self,
        size: usize,
        buckets: usize,
        bucket_of: fn(&[u8]) -> usize,
    ) -> Vec<Vec<u8>> {
        let mut parts = vec![[Vec::new(), Vec::new()]; buckets];
        let (all_games, ends) = self.sorted();
        let (mut games, mut first) = (Vec::new(), 0);
        for (key, end) in self.keys.iter().zip(ends) {
            all_games[std::mem::replace(&mut first, end)..end].clone_into(&mut games);
            games.dedup();
            let [keys, sets] = &mut parts[bucket_of(key.as_ref())];
            let start = sets.len();
            sets::encode(sets, &games, size);
            put_string(keys, key.as_ref());
            put_number(keys, (sets.len() - start) as u64);
        }
        parts.into_flattened()
    }
}

/// The keys that fit, each with the range of its set in the dictionary's second part.
pub(super) fn find<'a>(
    keys: &'a [u8],
    fits: &mut dyn FnMut(&[u8]) -> bool,
) -> io::Result<Vec<(&'a [u8], Range<u64>)>> {
    let (mut keys, mut found, mut start) = (Unread(keys), Vec::new(), 0u64);
    while !keys.is_empty() {
        let (key, end) = (keys.string()?, start.saturating_add(keys.number()?));
        if fits(key) {
            found.push((key, start..end));
        }
        start = end;
    }
    Ok(found)
}
