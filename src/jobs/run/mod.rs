//! The run that every job shares. A `Job` takes a step for each item, on some thread, and a `Sink`
//! gets the results in the order of the input.

mod collector;
mod conclusion;
mod cursor;
mod job;
mod log;
mod numbering;
mod recorder;
mod results;
mod rows;
mod sink;
#[cfg(test)]
mod tests;
mod worker;

use std::{io, ops::ControlFlow};

pub(crate) use job::{Batch, Context, Job, Requirements, Tables, Verdict};
pub(crate) use log::{InputLog, Log};
pub(crate) use recorder::Recorder;
pub(crate) use results::Queue;
pub use results::Results;
pub(crate) use sink::{Entry, Sink};
pub(crate) use worker::{Emit, Packet, Task, Worker};

use self::{collector::Collector, numbering::CountChain};
use super::{
    Result,
    input::{FeedOptions, Interest, Search},
    system::{self, Feed},
};
use crate::{Database, Error, jobs::input::Access};

/// Fills a task with the next piece of the inputs, or returns false at their end.
pub(crate) type NextTask = Box<dyn FnMut(&mut Task) -> bool + Send>;

/// One or more workers, which give their results in the order of the input.
pub(crate) trait Workers<J: Job>: Send {
    /// Gives `emit` the next results, if there are any soon. Breaks when `emit` does, or at the end.
    fn advance(&mut self, emit: Emit<'_, J>) -> io::Result<ControlFlow<()>>;
}

/// One worker that works only while the caller waits for it, on the caller's thread.
pub(crate) struct SoleWorker<J: Job> {
    pub(crate) next_task: NextTask,
    pub(crate) worker: Worker<J>,
    task: Task,
    packet: Packet<J::Note>,
    batch: J::Batch,
}

impl<J: Job> Workers<J> for SoleWorker<J> {
    fn advance(&mut self, emit: Emit<'_, J>) -> io::Result<ControlFlow<()>> {
        if !(self.next_task)(&mut self.task) {
            return Ok(ControlFlow::Break(()));
        }
        let (packet, batch) = (&mut self.packet, &mut self.batch);
        if self
            .worker
            .work(&mut self.task, packet, batch, emit)
            .is_break()
        {
            return Ok(ControlFlow::Break(()));
        }
        Ok(emit(packet, batch))
    }
}

/// A job that has started. Dropping it stops the workers.
struct Run<J: Job> {
    workers: Box<dyn Workers<J>>,
    collector: Collector,
}

impl<J: Job> Run<J> {
    /// With `runs_ahead`, even a single worker gets a thread, and goes on between the caller's calls.
    fn start(mut database: Database, job: J, runs_ahead: bool) -> Result<Run<J>> {
        let needs = job.requirements();
        let threads = system::thread_count(&database, needs.read_size);
        let may_block = needs.is_slow || system::may_block(&database);
        let collector = prepare(&mut database, needs)?;
        let worker = Worker::new(job, &database, threads);
        let sole = SoleWorker {
            next_task: tasks(database, needs, threads),
            worker,
            task: Task::default(),
            packet: Packet::default(),
            batch: J::Batch::default(),
        };
        let workers = if threads > 1 || runs_ahead {
            system::spread(sole, threads, may_block)?
        } else {
            Box::new(sole)
        };
        Ok(Run { workers, collector })
    }

    /// Gives the next results to `sink`, if there are any soon. Breaks at the end of the run.
    fn advance(&mut self, sink: &mut dyn Sink<J>) -> Result<ControlFlow<()>> {
        let collector = &mut self.collector;
        collector.log.check_cancelled()?;
        let mut failure = None;
        let flow = self.workers.advance(&mut |packet, batch| {
            collector.take(packet, batch, sink).unwrap_or_else(|error| {
                failure = Some(error);
                ControlFlow::Break(())
            })
        })?;
        if let Some(error) = failure {
            return Err(error);
        }
        if flow.is_break() {
            collector.log.conclude()?;
        }
        Ok(flow)
    }
}

/// Refuses what the job cannot do with this database, and makes the collector of its results.
fn prepare(database: &mut Database, needs: Requirements) -> Result<Collector> {
    if needs.tables == Tables::Refused && database.reads_rows() {
        return Err(Error::Request(format!(
            "this cannot be done with {}; an export can turn them into other text",
            if database.options.has_record_per_line {
                "records that are read line by line"
            } else {
                "the rows of a table"
            }
        )));
    }
    if database.columns.is_given() && database.options.has_record_per_line {
        let text = "the notation `lines` has no columns; use either that or a column";
        return Err(Error::request(text));
    }
    if database.columns.moves.is_some() && database.options.notation.is_some() {
        let text = "a notation has no effect with a column of moves, which always gives games";
        return Err(Error::request(text));
    }
    let selection = &database.selection;
    if selection.inverts_nothing() {
        let text = "there is nothing to invert without a condition, a query, records or a sample";
        return Err(Error::request(text));
    }
    if selection.searches_variations() && !selection.looks_at_positions() && !database.visits_plies
    {
        let place = "without a query about positions or moves";
        database.unused.push(("in_variations", place));
    }
    let offset = database.record_offset();
    if let (Some(shard), Some(start)) = (database.shard, database.selection.highest_start())
        && offset > 0
        && start <= offset
    {
        return Err(Error::Request(format!(
            "a shard cannot count the records before it, so those of shard {shard} are \
             numbered from {}; select by those numbers, or read the input whole",
            offset + 1
        )));
    }
    // A table may have columns of those names, which shows only when it is read.
    if let Some(message) = database.selection.lacking_repertoire()
        && !database.reads_rows()
    {
        return Err(Error::Request(message));
    }
    database.selection.prepare(&database.openings);
    let mut collector = Collector::new(Log::new(database));
    collector.wants_lines = database.selection.cells.names("line");
    collector.reads_text = needs.decodes_text || database.selection.has_query();
    if needs.drops_unselected {
        collector.log.last_record = database.selection.last_record();
        database.selection.last_watched = collector.log.last_record;
    }
    Ok(collector)
}

/// What the job would ask an index, unless it needs every record or reads them in its own way.
fn search(database: &Database, needs: Requirements) -> Option<Search> {
    let interest = match &database.interest {
        // A limit may fall between any two games, so they cannot be counted in bulk.
        Interest::Count | Interest::MovesFrom(_) if database.limit.is_some() => Interest::Games,
        other => other.clone(),
    };
    let is_useful = match interest {
        Interest::Games => needs.drops_unselected && database.selection.can_use_index(),
        _ => true,
    };
    let is_possible = database.uses_index && database.shard.is_none() && database.reads_as_usual();
    (is_useful && is_possible).then(|| Search {
        selection: database.selection.clone(),
        interest,
        field_watch: database.field_watch.clone(),
    })
}

fn tasks(database: Database, needs: Requirements, threads: usize) -> NextTask {
    let options = FeedOptions {
        notation: database.options.notation,
        encoding: database.options.encoding,
        columns: database.columns.clone(),
        has_record_per_line: database.options.has_record_per_line,
        read_size: needs.read_size,
        access: if database.is_in_place {
            Access::Rewrite
        } else {
            needs.access
        },
        threads,
        search: search(&database, needs),
    };
    let needs_numbers = needs.needs_numbers || database.selection.needs_numbers();
    let mut count_chain = needs_numbers.then(|| CountChain::new(database.record_offset()));
    let mut feed = Feed::new(database.inputs, options, database.control);
    Box::new(move |task| {
        let Some(event) = feed.next(&mut task.chunk) else {
            return false;
        };
        let count_chain = count_chain.as_mut().filter(|_| event.is_chunk());
        task.count_link = count_chain.map(CountChain::next);
        task.event = Some(event);
        true
    })
}

impl Database {
    /// Runs `job` to its end. With one thread, that is the calling one.
    pub(crate) fn run<J: Job>(self, job: J, sink: &mut dyn Sink<J>) -> Result<Log> {
        let mut run = Run::start(self, job, false)?;
        while run.advance(sink)?.is_continue() {}
        Ok(run.collector.log)
    }
}
