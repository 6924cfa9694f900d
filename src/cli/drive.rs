//! The run that every command shares: a `Job` sees each item on some thread, and a `Sink` gets the results in order.

use std::{
    io::{self, IsTerminal},
    ops::ControlFlow,
    sync::Arc,
};

use anyhow::Result;

use super::{
    Status,
    args::ReadArgs,
    console,
    input::{Event, Feed, FeedOptions, Input, Source, Task},
    progress::Progress,
};
use crate::{
    lint::{Diagnostic, Finding, Location, Locator, Sequence},
    pipeline::{self, Emit, Worker},
    record::{Chunk, Item, Items, ReadOptions},
    syntax::sniff::Notation,
};

/// A batch is passed on once it weighs this much, so that memory stays bounded however much a chunk yields.
const BATCH_WEIGHT: usize = 1 << 20;
const DIAGNOSTIC_WEIGHT: usize = 1 << 10;

pub(super) trait Job: Clone + Send + 'static {
    /// What the sink needs to know about an item, besides its data and its findings.
    type Note: Send + 'static;

    /// How much input makes a chunk: about as much as gives one batch of output.
    fn read_size(&self) -> usize {
        512 << 10
    }

    /// A chance to change the text of a chunk before its items are read.
    fn revise(
        &mut self,
        _chunk: &mut Chunk,
        _source: &Source,
        _data: &mut Vec<u8>,
    ) -> Option<Self::Note> {
        None
    }

    /// Appends what is to be written for `item` to `data`.
    fn item(
        &mut self,
        item: &Item<'_>,
        source: &Source,
        data: &mut Vec<u8>,
    ) -> (Self::Note, Vec<Finding>);

    /// Whether two items without findings can reach the sink as one entry, which spares the serial part of the run.
    fn merges(&self, _earlier: &Self::Note, _later: &Self::Note) -> bool {
        false
    }
}

/// One item, or several that were merged.
pub(super) struct Entry<'a, Note> {
    pub(super) source: &'a Source,
    pub(super) note: &'a Note,
    pub(super) data: &'a [u8],
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) records: u64,
    /// The number of the last of those records, counting through all inputs.
    pub(super) number: u64,
}

pub(super) trait Sink<Note> {
    /// `notation` is `None` for an input that is not chess.
    fn start(&mut self, _source: &Source, _notation: Option<Notation>) -> Result<()> {
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Note>) -> Result<ControlFlow<()>>;

    /// `last` is a finding about the source as a whole. A source that is not complete has had a `failure`.
    fn end(
        &mut self,
        _source: &Source,
        _is_complete: bool,
        _last: Option<Diagnostic>,
    ) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That has been said on standard error.
    fn failure(&mut self, _name: &str, _reason: &str) -> Result<()> {
        Ok(())
    }

    /// Called after each batch, since the next may be long in coming.
    fn flush(&mut self) -> Result<ControlFlow<()>>;
}

pub(super) struct Run<'a> {
    pub(super) inputs: Vec<Input>,
    pub(super) read: &'a ReadArgs,
    pub(super) repair: bool,
    pub(super) is_in_place: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(inputs: Vec<Input>, read: &'a ReadArgs) -> Run<'a> {
        Run {
            inputs,
            read,
            repair: false,
            is_in_place: false,
        }
    }

    /// `Failed` if some input could not be read, and otherwise `Fine`. An error is one of the sink's.
    pub(super) fn drive<J: Job>(self, job: J, sink: &mut impl Sink<J::Note>) -> Result<Status> {
        let mut progress = Progress::new(&self.inputs);
        // Starting threads takes longer than the work on one small file.
        let is_small = matches!(&self.inputs[..], [input] if input.size().is_some_and(|size| size < job.read_size() as u64 / 16));
        let threads = if is_small { 1 } else { self.read.threads() };
        let options = FeedOptions {
            notation: self.read.from,
            encoding: self.read.encoding,
            read_size: job.read_size(),
            is_in_place: self.is_in_place,
            reads_ahead: threads > 1,
        };
        let mut feed = Feed::new(self.inputs, options, Arc::clone(&progress.consumed));
        let worker = ItemWorker {
            job,
            items: Items::default(),
            options: ReadOptions {
                repair: self.repair,
                ..self.read.options()
            },
        };
        let mut collector = Collector {
            sink,
            sequence: Sequence::default(),
            open_source: None,
            status: Status::Fine,
        };
        let shares_terminal = io::stdout().is_terminal();
        let mut outcome = Ok(());
        pipeline::run(
            threads,
            move |task| feed.next(task),
            worker,
            |batch| {
                progress.update();
                let may_print = !matches!(batch.event, Event::Chunk(_))
                    || !batch.diagnostics.is_empty()
                    || (shares_terminal && !batch.data.is_empty());
                progress
                    .aside(may_print, || collector.take(batch))
                    .unwrap_or_else(|error| {
                        outcome = Err(error);
                        ControlFlow::Break(())
                    })
            },
        )?;
        outcome.map(|()| collector.status)
    }
}

/// Where an entry ends within its batch.
struct Mark<Note> {
    note: Note,
    records: u64,
    data_end: usize,
    diagnostics: usize,
}

struct Batch<Note> {
    event: Event,
    /// On the first batch of a source, its notation.
    start: Option<Option<Notation>>,
    marks: Vec<Mark<Note>>,
    data: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    /// On the last batch of a chunk, the chunk's extent and whether it ends its source.
    end: Option<(Location, bool)>,
}

impl<Note> Default for Batch<Note> {
    fn default() -> Batch<Note> {
        Batch {
            event: Event::Nothing,
            start: None,
            marks: Vec::new(),
            data: Vec::new(),
            diagnostics: Vec::new(),
            end: None,
        }
    }
}

impl<Note> Batch<Note> {
    fn weight(&self) -> usize {
        self.data.len()
            + self.diagnostics.len() * DIAGNOSTIC_WEIGHT
            + self.marks.len() * size_of::<Mark<Note>>()
    }
}

#[derive(Clone)]
struct ItemWorker<J> {
    job: J,
    items: Items,
    options: ReadOptions,
}

impl<J: Job> Worker for ItemWorker<J> {
    type Task = Task;
    type Output = Batch<J::Note>;

    fn work(
        &mut self,
        task: &mut Task,
        batch: &mut Batch<J::Note>,
        emit: Emit<'_, Batch<J::Note>>,
    ) -> ControlFlow<()> {
        batch.event = std::mem::take(&mut task.event);
        let Event::Chunk(source) = &batch.event else {
            return ControlFlow::Continue(());
        };
        let (source, chunk) = (Arc::clone(source), &mut task.chunk);
        batch.start = chunk.is_first.then(|| chunk.notation());
        if let Some(note) = self.job.revise(chunk, &source, &mut batch.data) {
            batch.marks.push(Mark {
                note,
                records: 0,
                data_end: batch.data.len(),
                diagnostics: 0,
            });
        }
        let (mut offset, mut locator) = (0, Locator::default());
        while let Some(item) = self.items.at(chunk, offset, self.options) {
            let (note, findings) = self.job.item(&item, &source, &mut batch.data);
            let mark = Mark {
                note,
                records: u64::from(item.is_record()),
                data_end: batch.data.len(),
                diagnostics: findings.len(),
            };
            match batch.marks.last_mut() {
                Some(last)
                    if last.diagnostics + mark.diagnostics == 0
                        && self.job.merges(&last.note, &mark.note) =>
                {
                    (last.records, last.data_end) = (last.records + mark.records, mark.data_end);
                }
                _ => batch.marks.push(mark),
            }
            if !findings.is_empty() {
                locator.locate(
                    chunk.text(),
                    offset,
                    &item,
                    findings,
                    &mut batch.diagnostics,
                );
            }
            offset += item.text().len();
            if batch.weight() >= BATCH_WEIGHT {
                emit(batch)?;
                batch.event = Event::Chunk(Arc::clone(&source));
            }
        }
        batch.end = Some((locator.finish(chunk.text()), chunk.is_last));
        ControlFlow::Continue(())
    }
}

/// The serial end of the run.
struct Collector<'a, S> {
    sink: &'a mut S,
    sequence: Sequence,
    open_source: Option<Arc<Source>>,
    status: Status,
}

impl<S> Collector<'_, S> {
    /// Leaves the batch empty.
    fn take<Note>(&mut self, batch: &mut Batch<Note>) -> Result<ControlFlow<()>>
    where
        S: Sink<Note>,
    {
        let flow = match std::mem::take(&mut batch.event) {
            Event::Chunk(source) => self.take_entries(source, batch)?,
            Event::Failure { name, reason } => {
                self.status = Status::Failed;
                console::error(format_args!("{name}: {reason}"));
                self.sink.failure(&name, &reason)?;
                ControlFlow::Continue(
                    self.open_source
                        .take()
                        .map_or(Ok(()), |source| self.sink.end(&source, false, None))?,
                )
            }
            Event::Note(note) => {
                console::note(note);
                ControlFlow::Continue(())
            }
            Event::Nothing => ControlFlow::Continue(()),
        };
        batch.data.clear();
        batch.data.shrink_to(4 * BATCH_WEIGHT);
        Ok(if self.sink.flush()?.is_break() {
            ControlFlow::Break(())
        } else {
            flow
        })
    }

    fn take_entries<Note>(
        &mut self,
        source: Arc<Source>,
        batch: &mut Batch<Note>,
    ) -> Result<ControlFlow<()>>
    where
        S: Sink<Note>,
    {
        if let Some(notation) = batch.start.take() {
            self.sequence.start_input(&source.name);
            self.sink.start(&source, notation)?;
            self.open_source = Some(Arc::clone(&source));
        }
        let (mut data_start, mut unplaced) = (0, batch.diagnostics.drain(..));
        for Mark {
            note,
            records,
            data_end,
            diagnostics,
        } in batch.marks.drain(..)
        {
            self.sequence.count_records(records);
            let placed = unplaced
                .by_ref()
                .take(diagnostics)
                .filter_map(|diagnostic| self.sequence.place(diagnostic, records > 0));
            let (diagnostics, data) = (placed.collect(), &batch.data[data_start..data_end]);
            let entry = Entry {
                source: &source,
                note: &note,
                data,
                diagnostics,
                records,
                number: self.sequence.records_in_all(),
            };
            if self.sink.entry(entry)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            data_start = data_end;
        }
        if let Some((extent, ends_source)) = batch.end.take() {
            self.sequence.end_chunk(extent);
            if ends_source {
                self.open_source = None;
                self.sink
                    .end(&source, true, self.sequence.end_input(&source.settings))?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
