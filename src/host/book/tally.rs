//! Adding up any number of move counts in bounded memory.
//!
//! Keys are hashes, so their first bits divide the counts into parts of about equal size. A part
//! that fills up is added up, and moved to a temporary file if that frees too little. At the end
//! each part is sorted alone, which is also several times faster than sorting them all at once.

use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::{
    Control,
    book::{MoveCount, combine},
    host::output::Spool,
};

const PART_BITS: u32 = 10;

/// How many counts a part holds in memory. At 24 bytes each, all parts take 96 MiB.
pub(super) const PART_CAPACITY: usize = 4096;

#[derive(Clone, Default)]
struct Part {
    counts: Vec<MoveCount>,
    /// Where its earlier counts are in the file: the offset and length of each block.
    blocks: Vec<(u64, usize)>,
}

pub(super) struct Tally {
    parts: Vec<Part>,
    capacity: usize,
    file: Spool,
    file_length: u64,
}

impl Tally {
    pub(super) fn new(capacity: usize) -> Tally {
        Tally {
            parts: vec![Part::default(); 1 << PART_BITS],
            capacity,
            file: Spool::new(0),
            file_length: 0,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, count: MoveCount) -> io::Result<()> {
        let index = (count.key >> (u64::BITS - PART_BITS)) as usize;
        let counts = &mut self.parts[index].counts;
        // Half of all games start with the same move, which need not fill a part.
        if counts.last_mut().is_some_and(|last| last.absorb(&count)) {
            return Ok(());
        }
        counts.push(count);
        if counts.len() == self.capacity {
            self.make_room(index)?;
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, index: usize) -> io::Result<()> {
        let part = &mut self.parts[index];
        combine(&mut part.counts);
        if part.counts.len() > self.capacity / 2 {
            let block: Vec<_> = part.counts.drain(..).map(MoveCount::to_bytes).collect();
            let block = block.as_flattened();
            self.file.write_all(block)?;
            part.blocks.push((self.file_length, block.len()));
            self.file_length += block.len() as u64;
        }
        Ok(())
    }

    /// The sums, in the order of their keys, a part at a time. Reading the file counts as progress.
    pub(super) fn into_sums(
        self,
        control: Control,
    ) -> impl Iterator<Item = io::Result<Vec<MoveCount>>> {
        control.expect_more(self.file_length);
        let (mut file, mut block) = (self.file, Vec::new());
        self.parts.into_iter().map(move |mut part| {
            for (offset, length) in part.blocks {
                block.resize(length, 0);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut block)?;
                control.add_done(length as u64);
                let stored = block.as_chunks().0.iter().copied();
                part.counts.extend(stored.map(MoveCount::from_bytes));
            }
            combine(&mut part.counts);
            Ok(part.counts)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::board::MoveCode;

    #[test]
    fn sums_are_the_same_whatever_goes_through_the_file() {
        let mut random = fastrand::Rng::with_seed(7);
        let keys: Vec<u64> = (0..5000).map(|_| random.u64(..)).collect();
        for capacity in [4, 16, PART_CAPACITY] {
            let mut tally = Tally::new(capacity);
            let mut expected = BTreeMap::new();
            for _ in 0..40_000 {
                let count = MoveCount {
                    key: keys[random.usize(..keys.len())],
                    code: MoveCode(random.u16(..3)),
                    games: 1,
                    points: random.u32(..3),
                    is_mistake: random.u8(..4) == 0,
                    lacks_result: random.bool(),
                };
                tally.add(count).unwrap();
                let sum = expected
                    .entry((count.key, count.code))
                    .or_insert((0, 0, false, false));
                *sum = (
                    sum.0 + 1,
                    sum.1 + count.points,
                    sum.2 | count.is_mistake,
                    sum.3 | count.lacks_result,
                );
            }
            assert_eq!(tally.file_length > 0, capacity < PART_CAPACITY);
            let sums = tally.into_sums(Control::default()).flat_map(Result::unwrap);
            let sums = sums.map(|sum| {
                (
                    (sum.key, sum.code),
                    (sum.games, sum.points, sum.is_mistake, sum.lacks_result),
                )
            });
            assert!(sums.eq(expected));
        }
    }
}
