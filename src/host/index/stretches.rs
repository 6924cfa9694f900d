//! The stretches of one segment, gathered until it is full.
//!
//! Encoding goes through all games once for each kind of fact. So each kind has a vector of its own,
//! which is read from start to end without missing the cache.

use super::{
    describe::{Description, Summary},
    parts::{Material, Opening, SQUARE_SETS},
};
use crate::jobs::input::Extent;

/// A segment ends early once the descriptions of its games take this much memory.
pub(super) const MAX_WEIGHT: usize = 64 << 20;

/// What a segment calls a game: a stretch of the file that can be read without its neighbours.
#[derive(Default)]
pub(super) struct Stretch {
    pub(super) extent: Extent,
    /// `None` for an odd one, which may also hold several records, or text between them.
    pub(super) game: Option<Box<Description>>,
}

/// Each field has one entry for each stretch. An odd one has no summary, and the rest is empty.
#[derive(Default)]
pub(super) struct Stretches {
    pub(super) extents: Vec<Extent>,
    pub(super) summaries: Vec<Option<Summary>>,
    pub(super) squares: Vec<[u64; SQUARE_SETS]>,
    pub(super) materials: Lists<Material>,
    pub(super) openings: Lists<Opening>,
    pub(super) tags: Lists<u8>,
}

impl Stretches {
    pub(super) fn len(&self) -> usize {
        self.extents.len()
    }

    pub(super) fn push(&mut self, stretch: Stretch) {
        self.extents.push(stretch.extent);
        self.summaries
            .push(stretch.game.as_ref().map(|game| game.summary));
        let game = stretch.game.unwrap_or_default();
        self.squares.push(game.squares);
        self.materials.push(&game.materials);
        self.openings.push(&game.openings);
        self.tags.push(&game.tags);
    }

    /// Keeps the memory for the next segment.
    pub(super) fn clear(&mut self) {
        self.extents.clear();
        self.summaries.clear();
        self.squares.clear();
        self.materials.clear();
        self.openings.clear();
        self.tags.clear();
    }
}

/// A list for each game, end to end.
pub(super) struct Lists<T> {
    items: Vec<T>,
    lengths: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Lists<T> {
        Lists {
            items: Vec::new(),
            lengths: Vec::new(),
        }
    }
}

impl<T: Copy> Lists<T> {
    fn push(&mut self, list: &[T]) {
        // A vector that doubles leaves holes in the heap, which took a third more memory. Room that
        // is never written takes none.
        if self.items.capacity() - self.items.len() < list.len()
            && size_of_val(self.items.as_slice()) > MAX_WEIGHT / 64
        {
            self.items.reserve(MAX_WEIGHT / size_of::<T>());
        }
        self.items.extend_from_slice(list);
        self.lengths.push(list.len());
    }

    fn clear(&mut self) {
        self.items.clear();
        self.lengths.clear();
    }

    pub(super) fn all(&self) -> &[T] {
        &self.items
    }

    /// The number of each game, and its list.
    pub(super) fn by_game(&self) -> impl Iterator<Item = (u16, &[T])> {
        let mut end = 0;
        let lists = self.lengths.iter().map(move |length| {
            end += length;
            &self.items[end - length..end]
        });
        (0..=u16::MAX).zip(lists)
    }
}
