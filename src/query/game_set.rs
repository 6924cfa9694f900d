//! Sets of games, as an index gives them and a plan combines them.

use std::ops::Range;

/// Some of the games that are numbered from 0 up to a size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameSet {
    /// The bits past `size` are always clear.
    words: Vec<u64>,
    size: usize,
}

impl GameSet {
    pub(crate) fn none(size: usize) -> GameSet {
        let words = vec![0; size.div_ceil(64)];
        GameSet { words, size }
    }

    pub(crate) fn all(size: usize) -> GameSet {
        GameSet::none(size).inverse()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// A number past the size is ignored.
    #[inline]
    pub(crate) fn insert(&mut self, game: usize) {
        if game < self.size {
            self.words[game / 64] |= 1 << (game % 64);
        }
    }

    /// Adds the games of a bitmap, in which game 0 is the lowest bit of the first byte.
    pub(crate) fn insert_bitmap(&mut self, bitmap: &[u8]) {
        for (word, bytes) in self.words.iter_mut().zip(bitmap.as_chunks().0) {
            *word |= u64::from_le_bytes(*bytes);
        }
        self.trim();
    }

    #[inline]
    pub(crate) fn has(&self, game: usize) -> bool {
        game < self.size && self.words[game / 64] >> (game % 64) & 1 == 1
    }

    pub(crate) fn count(&self) -> usize {
        self.count_in(0..self.size)
    }

    pub(crate) fn count_in(&self, games: Range<usize>) -> usize {
        let words = self.words_in(games).filter(|(_, word)| *word != 0);
        words.map(|(_, word)| word.count_ones() as usize).sum()
    }

    /// The members among `games`, in their order.
    pub(crate) fn members(&self, games: Range<usize>) -> impl Iterator<Item = usize> {
        self.words_in(games).flat_map(|(first, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(first + bit as usize)
            })
        })
    }

    /// Each word with the number of its first game, and without the bits outside `games`.
    fn words_in(&self, games: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let end = games.end.min(self.size);
        (games.start / 64..end.div_ceil(64)).map(move |index| {
            let first = 64 * index;
            let from_start = u64::MAX << games.start.saturating_sub(first);
            let up_to_end = u64::MAX >> (first + 64).saturating_sub(end);
            (first, self.words[index] & from_start & up_to_end)
        })
    }

    pub(crate) fn and(self, other: &GameSet) -> GameSet {
        self.combined(other, |own, other| own & other)
    }

    pub(crate) fn or(self, other: &GameSet) -> GameSet {
        self.combined(other, |own, other| own | other)
    }

    pub(crate) fn without(self, other: &GameSet) -> GameSet {
        self.combined(other, |own, other| own & !other)
    }

    pub(crate) fn inverse(mut self) -> GameSet {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.trim();
        self
    }

    fn combined(mut self, other: &GameSet, join: impl Fn(u64, u64) -> u64) -> GameSet {
        debug_assert_eq!(self.size, other.size);
        for (own, other) in self.words.iter_mut().zip(&other.words) {
            *own = join(*own, *other);
        }
        self
    }

    fn trim(&mut self) {
        let spare = self.size.next_multiple_of(64) - self.size;
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> spare;
        }
    }
}

/// What is known of a set of games: it has all of `sure`, and nothing outside `possible`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) sure: GameSet,
    pub(crate) possible: GameSet,
}

impl Bounds {
    pub(crate) fn exactly(games: GameSet) -> Bounds {
        Bounds {
            sure: games.clone(),
            possible: games,
        }
    }

    pub(crate) fn at_most(possible: GameSet) -> Bounds {
        Bounds {
            sure: GameSet::none(possible.size),
            possible,
        }
    }

    pub(crate) fn unknown(size: usize) -> Bounds {
        Bounds::at_most(GameSet::all(size))
    }

    pub(crate) fn and(self, other: &Bounds) -> Bounds {
        Bounds {
            sure: self.sure.and(&other.sure),
            possible: self.possible.and(&other.possible),
        }
    }

    pub(crate) fn or(self, other: &Bounds) -> Bounds {
        Bounds {
            sure: self.sure.or(&other.sure),
            possible: self.possible.or(&other.possible),
        }
    }

    pub(crate) fn inverse(self) -> Bounds {
        Bounds {
            sure: self.possible.inverse(),
            possible: self.sure.inverse(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_may_start_and_end_inside_a_word() {
        let mut set = GameSet::none(130);
        for game in [0, 5, 63, 64, 129, 130] {
            set.insert(game);
        }
        assert_eq!(Vec::from_iter(set.members(5..129)), [5, 63, 64]);
        assert_eq!(Vec::from_iter(set.members(64..500)), [64, 129]);
        assert_eq!((set.count_in(6..63), set.count_in(5..5)), (0, 0));
        assert_eq!((set.count(), set.inverse().count()), (5, 125));
    }
}
