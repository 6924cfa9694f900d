//! A stable sort of byte strings in bounded memory. It knows no chess.
//!
//! Entries gather in memory, and are written to a temporary file as a sorted run whenever that is
//! full. At the end all runs are merged in one pass.

use std::{
    cell::RefCell,
    cmp::Reverse,
    collections::BinaryHeap,
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
    rc::Rc,
};

use super::output::Spool;
use crate::{Control, Error, jobs::Result};

/// Before each entry: the length of its key and that of its value, in four bytes each.
const HEADER: usize = 8;
const WRITE_BUFFER: usize = 256 << 10;
const READ_BUFFERS: Range<usize> = 4 << 10..256 << 10;

pub(crate) struct Sorter {
    memory: usize,
    /// The entries that have not been written yet, end to end, and where each starts.
    entries: Vec<u8>,
    starts: Vec<usize>,
    spool: Option<Spool>,
    runs: Vec<Range<u64>>,
}

impl Sorter {
    /// The sorter holds about `memory` bytes, and for a moment twice that if there is no more to
    /// sort.
    pub(crate) fn new(memory: usize) -> Sorter {
        Sorter {
            memory,
            entries: Vec::new(),
            starts: Vec::new(),
            spool: None,
            runs: Vec::new(),
        }
    }

    /// The value is given in parts, which are joined.
    pub(crate) fn push(&mut self, key: &[u8], value: &[&[u8]]) -> Result<()> {
        let value_length: usize = value.iter().map(|part| part.len()).sum();
        let held = self.entries.len() + size_of_val(self.starts.as_slice());
        if held > 0 && held + key.len() + value_length > self.memory {
            self.write_run(0)?;
        }
        self.starts.push(self.entries.len());
        for length in [key.len(), value_length] {
            let length = u32::try_from(length).map_err(io::Error::other)?;
            self.entries.extend_from_slice(&length.to_le_bytes());
        }
        self.entries.extend_from_slice(key);
        for part in value {
            self.entries.extend_from_slice(part);
        }
        Ok(())
    }

    /// `spool_memory` is how much the spool may keep in memory, if this is its first run.
    fn write_run(&mut self, spool_memory: usize) -> io::Result<()> {
        let entries = &self.entries;
        let lengths_at = |start: usize| lengths(&entries[start..start + HEADER]);
        self.starts
            .sort_by_key(|&start| &entries[start + HEADER..][..lengths_at(start).0]);
        let spool = self.spool.get_or_insert_with(|| Spool::new(spool_memory));
        let mut out = BufWriter::with_capacity(WRITE_BUFFER, spool);
        for &start in &self.starts {
            let (key, value) = lengths_at(start);
            out.write_all(&entries[start..][..HEADER + key + value])?;
        }
        out.flush()?;
        let start = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(start..start + entries.len() as u64);
        self.entries.clear();
        self.starts.clear();
        Ok(())
    }

    /// Reading the result counts as progress, and ends if the job is cancelled.
    pub(crate) fn finish(mut self, control: Control) -> Result<Sorted> {
        // What has fitted into memory needs no file.
        self.write_run(usize::MAX)?;
        drop((self.entries, self.starts));
        control.expect_more(self.runs.last().map_or(0, |run| run.end));
        let spool = Rc::new(RefCell::new(self.spool.unwrap_or_else(|| Spool::new(0))));
        let buffer = (self.memory / self.runs.len()).clamp(READ_BUFFERS.start, READ_BUFFERS.end);
        let mut sorted = Sorted {
            runs: Vec::new(),
            heads: BinaryHeap::new(),
            key: Vec::new(),
            value: Vec::new(),
            control,
        };
        for (index, rest) in self.runs.into_iter().enumerate() {
            let spool = Rc::clone(&spool);
            sorted
                .runs
                .push(BufReader::with_capacity(buffer, Run { spool, rest }));
            sorted.read_head(index, Vec::new())?;
        }
        Ok(sorted)
    }
}

/// The lengths of the key and of the value.
fn lengths(header: &[u8]) -> (usize, usize) {
    let number = |at: usize| {
        u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]) as usize
    };
    (number(0), number(4))
}

/// One run of the spool, which it shares with the others so that there is a single open file.
struct Run {
    spool: Rc<RefCell<Spool>>,
    rest: Range<u64>,
}

impl Read for Run {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.rest.end - self.rest.start).min(buffer.len() as u64);
        let mut spool = self.spool.borrow_mut();
        spool.seek(SeekFrom::Start(self.rest.start))?;
        let count = spool.read(&mut buffer[..wanted as usize])?;
        self.rest.start += count as u64;
        Ok(count)
    }
}

/// The next entry of a run, whose value has not been read. Of equal keys, the earlier run's is
/// less.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    key: Vec<u8>,
    run: usize,
    value_length: usize,
}

pub(crate) struct Sorted {
    runs: Vec<BufReader<Run>>,
    heads: BinaryHeap<Reverse<Head>>,
    key: Vec<u8>,
    value: Vec<u8>,
    control: Control,
}

impl Sorted {
    /// The next key and its value.
    pub(crate) fn next(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        if self.control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let Some(Reverse(head)) = self.heads.pop() else {
            return Ok(None);
        };
        self.value.resize(head.value_length, 0);
        self.runs[head.run].read_exact(&mut self.value)?;
        let spare = std::mem::replace(&mut self.key, head.key);
        self.read_head(head.run, spare)?;
        self.control
            .add_done((HEADER + self.key.len() + self.value.len()) as u64);
        Ok(Some((&self.key, &self.value)))
    }

    /// `key` is a buffer to use.
    fn read_head(&mut self, run: usize, mut key: Vec<u8>) -> io::Result<()> {
        let reader = &mut self.runs[run];
        if reader.buffer().is_empty() && reader.get_ref().rest.is_empty() {
            return Ok(());
        }
        let mut header = [0; HEADER];
        reader.read_exact(&mut header)?;
        let (key_length, value_length) = lengths(&header);
        key.resize(key_length, 0);
        reader.read_exact(&mut key)?;
        self.heads.push(Reverse(Head {
            key,
            run,
            value_length,
        }));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_runs_gives_the_order_of_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for (memory, count) in [(1 << 20, 0), (1 << 20, 500), (20_000, 3000), (1, 300)] {
            let mut entries: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
            let mut sorter = Sorter::new(memory);
            for _ in 0..count {
                let key: Vec<u8> = (0..random.usize(..4)).map(|_| random.u8(..3)).collect();
                let value: Vec<u8> = (0..random.usize(..300)).map(|_| random.u8(..)).collect();
                let (front, back) = value.split_at(value.len() / 2);
                sorter.push(&key, &[front, back]).unwrap();
                entries.push((key, value));
            }
            entries.sort_by(|one, other| one.0.cmp(&other.0));
            let mut sorted = sorter.finish(Control::default()).unwrap();
            for (key, value) in &entries {
                assert_eq!(sorted.next().unwrap(), Some((&key[..], &value[..])));
            }
            assert_eq!(sorted.next().unwrap(), None);
        }
    }
}
