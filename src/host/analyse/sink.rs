//! The records that wait for the engines, and writing them in the order of the input.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::ControlFlow,
};

use super::{
    cache::SearchId,
    pool::{Answers, Pool},
    read::{Piece, Reader, Record},
};
use crate::jobs::{
    Result,
    output::{Edges, Join, Seam, TextOrigin, Writer},
    run::{Entry, Log, Sink},
};

/// Reading pauses at this many records or searches, which bounds the memory.
const MOST_RECORDS: usize = 4_000;
const MOST_SEARCHES: usize = 50_000;
/// For each engine, this many records are looked at for a next round of searches.
const RECORDS_IN_HAND: usize = 16;

/// What is made of each record.
pub(super) trait Task {
    type Done;

    /// `None` if, and only if, an answer is missing.
    fn work(&self, record: &Record, answers: &mut Answers<'_>) -> Option<Self::Done>;

    /// Is called in the order of the input, and gives the text to write.
    fn finish(&mut self, done: Self::Done) -> Vec<u8>;
}

enum Stage<Done> {
    Waiting(Box<Record>, Vec<SearchId>),
    Done(Done),
    Copy(Vec<u8>),
}

struct Pending<Done> {
    number: u64,
    origin: TextOrigin,
    edges: Edges,
    join: Join,
    stage: Stage<Done>,
}

impl<Done> Pending<Done> {
    /// Works on the record again, if all that it has asked for is there.
    fn advance(&mut self, task: &impl Task<Done = Done>, pool: &Pool) {
        let Stage::Waiting(record, missing) = &mut self.stage else {
            return;
        };
        pool.tick_off(missing);
        if missing.is_empty() {
            let mut answers = pool.answers(self.number);
            match task.work(record, &mut answers) {
                Some(done) => self.stage = Stage::Done(done),
                None => *missing = answers.missing,
            }
        }
    }
}

pub(super) struct OrderedWriter<'a, 'w, T: Task> {
    task: &'a mut T,
    pool: &'a Pool,
    out: &'a mut Writer<'w>,
    /// Whether the next read may wait for another program, which may itself wait for an answer.
    may_block: bool,
    pending: VecDeque<Pending<T::Done>>,
    seam: Seam,
    /// How many records were not analysed, for each reason.
    pub(super) obstacles: BTreeMap<String, u64>,
}

impl<'a, 'w, T: Task> OrderedWriter<'a, 'w, T> {
    pub(super) fn new(
        task: &'a mut T,
        pool: &'a Pool,
        out: &'a mut Writer<'w>,
        may_block: bool,
    ) -> Self {
        OrderedWriter {
            task,
            pool,
            out,
            may_block,
            pending: VecDeque::new(),
            seam: Seam::default(),
            obstacles: BTreeMap::new(),
        }
    }

    /// Waits for all records, unless nobody reads the output any more.
    pub(super) fn write_all(&mut self) -> Result<()> {
        self.write_until(|writer| writer.pending.is_empty())
    }

    fn write_until(&mut self, is_enough: impl Fn(&Self) -> bool) -> Result<()> {
        loop {
            let answered = self.pool.answered()?;
            let has_written = self.write_ready()?;
            if is_enough(self) || self.out.is_closed() {
                return Ok(());
            } else if !has_written {
                self.pool.wait(answered);
            }
        }
    }

    /// Whether some record was ready.
    fn write_ready(&mut self) -> Result<bool> {
        for pending in self
            .pending
            .iter_mut()
            .take(RECORDS_IN_HAND * self.pool.size())
        {
            pending.advance(self.task, self.pool);
        }
        let count = self.pending.len();
        while let Some(first) = self.pending.pop_front() {
            let (edges, text) = match first.stage {
                Stage::Waiting(..) => {
                    self.pending.push_front(first);
                    break;
                }
                Stage::Copy(text) => (first.edges, text),
                Stage::Done(done) => {
                    let text = self.task.finish(done);
                    (first.edges.formatted_as(&text), text)
                }
            };
            if !text.is_empty() {
                self.out.put(self.seam.before(edges, &text, first.join)?)?;
                self.out.put_text(first.origin, &text)?;
            }
        }
        let has_written = self.pending.len() < count;
        if has_written {
            // `is_closed` tells if the reader has gone.
            let _ = self.out.flush()?;
        }
        Ok(has_written)
    }
}

impl<T: Task> Sink<Reader> for OrderedWriter<'_, '_, T> {
    fn entry(&mut self, entry: Entry<'_, Reader>, log: &mut Log) -> Result<()> {
        let mut origin = entry.origin();
        let Piece {
            record,
            copy,
            obstacle,
            edges,
            is_continued,
            was_ascii,
        } = entry.note;
        origin.was_ascii = was_ascii;
        if let Some(obstacle) = obstacle {
            *self.obstacles.entry(obstacle).or_default() += 1;
        }
        let stage = match record {
            Some(record) => Stage::Waiting(record, Vec::new()),
            None if copy.is_empty() => return Ok(()),
            None => Stage::Copy(copy),
        };
        let join = if is_continued {
            Join::Neighbour
        } else {
            Join::Apart
        };
        let mut pending = Pending {
            number: entry.number,
            origin,
            edges,
            join,
            stage,
        };
        pending.advance(self.task, self.pool);
        self.pending.push_back(pending);
        self.write_until(|writer| {
            writer.pending.len() < MOST_RECORDS && writer.pool.backlog() < MOST_SEARCHES
        })?;
        if self.out.is_closed() {
            log.stop();
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        if self.may_block {
            self.write_all()?;
        }
        self.out.flush()
    }
}
