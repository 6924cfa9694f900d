//! Decoding several row groups at once, a bounded way ahead of the workers.
//!
//! Each decoder is a thread that ends after an allowance of bytes, so none ever waits for another
//! thread, and none has to be stopped. Row groups that do not fit into the memory for that are
//! decoded piece by piece, one after the other.

use std::{
    collections::VecDeque,
    io,
    ops::Range,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use arrow_array::RecordBatch;

use super::{
    corrupt,
    groups::{GroupReader, OpenFile},
    isolated::Isolated,
};
use crate::jobs::input::table::arrow;

const MAX_DECODERS: usize = 16;
/// What the allowances may come to, for each decoder.
const MEMORY_PER_DECODER: u64 = 64 << 20;
/// Enough to be worth starting a thread for, and little enough to stay in a cache.
const PIECE: u64 = 1 << 20;
/// What a column of a batch takes even if it has no values.
const COLUMN_OVERHEAD: u64 = 1 << 10;

/// The batches of some row groups, in their order.
pub(super) struct Decoders {
    file: Arc<OpenFile>,
    unstarted: Range<usize>,
    /// With 1, nothing is decoded while the workers work.
    most_running: usize,
    /// The batches that come next, and the allowance of the decoder that made them.
    ready: VecDeque<io::Result<RecordBatch>>,
    ready_allowance: u64,
    /// What that decoder has left undone. It comes before all that is running.
    paused: Option<GroupReader>,
    running: VecDeque<Decoder>,
}

impl Decoders {
    pub(super) fn new(file: Arc<OpenFile>, groups: Range<usize>, threads: usize) -> Decoders {
        Decoders {
            file,
            unstarted: groups,
            most_running: threads.clamp(1, MAX_DECODERS),
            ready: VecDeque::new(),
            ready_allowance: 0,
            paused: None,
            running: VecDeque::new(),
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<RecordBatch>> {
        while self.ready.is_empty() {
            self.ready_allowance = 0;
            self.start_more()?;
            let Some(first) = self.running.pop_front() else {
                break;
            };
            let rest = first.rest.wait();
            self.ready.extend(first.batches.try_iter());
            self.ready_allowance = first.allowance;
            match rest {
                Ok(rest) => self.paused = rest,
                Err(panic) => self.ready.push_back(Err(corrupt(panic))),
            }
            if self.most_running > 1 {
                self.start_more()?;
            }
        }
        self.ready.pop_front().transpose()
    }

    fn start_more(&mut self) -> io::Result<()> {
        if let Some(reader) = self.paused.take() {
            self.running.push_front(Decoder::start(reader, PIECE)?);
        }
        while self.running.len() < self.most_running && !self.unstarted.is_empty() {
            let (groups, size) = self.next_groups();
            // The size leaves out what a dictionary saves, unless the writer has noted that.
            let whole = size.saturating_mul(2);
            let allowance = if self.running.is_empty() {
                // The workers wait for these rows, so they get the first piece as soon as it is there.
                PIECE
            } else if whole <= self.free_memory() {
                whole
            } else {
                break;
            };
            self.unstarted.start = groups.end;
            let reader = GroupReader::new(Arc::clone(&self.file), groups);
            self.running.push_back(Decoder::start(reader, allowance)?);
        }
        Ok(())
    }

    /// The groups for the next decoder, and their size. Small ones go together.
    fn next_groups(&self) -> (Range<usize>, u64) {
        let (mut end, mut size) = (self.unstarted.start, 0_u64);
        while end < self.unstarted.end && size < PIECE {
            let columns = self.file.groups()[end].num_columns() as u64;
            size = size.saturating_add(self.file.size_of(end) + columns * COLUMN_OVERHEAD);
            end += 1;
        }
        (self.unstarted.start..end, size)
    }

    fn free_memory(&self) -> u64 {
        let running: u64 = self.running.iter().map(|decoder| decoder.allowance).sum();
        let all = self.most_running as u64 * MEMORY_PER_DECODER;
        all.saturating_sub(self.ready_allowance + running)
    }
}

struct Decoder {
    allowance: u64,
    /// Batches are sent one by one, so that a panic loses none of those before it.
    batches: Receiver<io::Result<RecordBatch>>,
    /// The reader, if the allowance has run out before its groups did.
    rest: Isolated<Option<GroupReader>>,
}

impl Decoder {
    fn start(mut reader: GroupReader, allowance: u64) -> io::Result<Decoder> {
        let (sender, batches) = channel();
        let rest = Isolated::start(move || {
            let mut used = 0;
            while used < allowance {
                let batch = reader.next().transpose()?;
                let size = batch.as_ref().ok().map(size_in_memory);
                // The work ends after an error, and when nobody wants the batches any more.
                sender.send(batch).ok()?;
                used += size?;
            }
            Some(reader)
        })?;
        Ok(Decoder {
            allowance,
            batches,
            rest,
        })
    }
}

fn size_in_memory(batch: &RecordBatch) -> u64 {
    arrow::size(batch) as u64 + batch.num_columns() as u64 * COLUMN_OVERHEAD
}
