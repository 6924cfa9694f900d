//! The run that every job shares: a `Job` sees each item on some thread, and a `Sink` gets the
//! results in the order of the input.

mod collector;
mod conclusion;
mod job;
mod log;
mod numbering;
mod results;
mod rows;
mod worker;

use std::ops::ControlFlow;

pub(crate) use job::{Batch, Context, Entry, Handled, Job, Out, Sink, Tables, Verdict};
pub(crate) use log::{InputLog, Log};
pub(crate) use results::Queue;
pub use results::Results;

use self::{
    collector::Collector,
    numbering::CountChain,
    worker::{ChunkWorker, Task},
};
use super::{
    Database, Error, Result,
    input::{Feed, FeedOptions, Input},
    pipeline::{self, Next, Pipeline, Shutdown},
};

/// A run that has not started.
struct Plan<J: Job> {
    threads: usize,
    shutdown: Shutdown,
    source: Box<dyn FnMut(&mut Task) -> bool + Send>,
    worker: ChunkWorker<J>,
    collector: Collector,
}

impl<J: Job> Plan<J> {
    fn new(mut database: Database, job: J) -> Result<Plan<J>> {
        if job.tables() == Tables::Refused && database.reads_rows() {
            return Err(Error::Request(format!(
                "this cannot be done with {}; an export can turn them into other text",
                if database.has_record_per_line {
                    "records that are read line by line"
                } else {
                    "the rows of a table"
                }
            )));
        }
        // Starting threads takes longer than the work on one small file.
        let is_small = |size: u64| database.inputs.len() == 1 && size < job.read_size() as u64 / 16;
        let threads = if database.size().is_some_and(is_small) {
            1
        } else {
            database.thread_count()
        };
        let may_block = job.is_slow() || database.inputs.iter().any(Input::may_block);
        database.selection.prepare(&database.openings);
        let mut collector = Collector::new(Log::new(&mut database));
        let offset = collector.log.record_offset;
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
        collector.wants_lines = database.selection.cells.names("line");
        collector.reads_text = job.decodes_text() || database.selection.has_query();
        if job.drops_unselected() {
            collector.log.last_record = database.selection.last_record();
        }
        let options = FeedOptions {
            notation: database.options.notation,
            encoding: database.options.encoding,
            columns: database.columns.clone(),
            has_record_per_line: database.has_record_per_line,
            read_size: job.read_size(),
            access: job.access(),
            threads,
        };
        let worker = ChunkWorker::new(job, &database, threads);
        let mut count_chain = worker.needs_numbers().then(|| CountChain::new(offset));
        let mut feed = Feed::new(database.inputs, options, database.control);
        let source = move |task: &mut Task| {
            let Some(event) = feed.next(&mut task.chunk) else {
                return false;
            };
            task.count_link = count_chain
                .as_mut()
                .filter(|_| event.is_chunk())
                .map(CountChain::next);
            task.event = Some(event);
            true
        };
        Ok(Plan {
            threads,
            shutdown: if may_block {
                Shutdown::Detach
            } else {
                Shutdown::Join
            },
            source: Box::new(source),
            worker,
            collector,
        })
    }

    fn start(self) -> Result<Running<J>> {
        Ok(Running {
            pipeline: Pipeline::start(self.threads, self.source, self.worker, self.shutdown)?,
            collector: self.collector,
        })
    }
}

/// Workers at their job. Dropping this stops them.
struct Running<J: Job> {
    pipeline: Pipeline<ChunkWorker<J>>,
    collector: Collector,
}

impl<J: Job> Running<J> {
    /// Waits a moment for one batch, and gives it to `sink`. Breaks at the end of the run.
    fn step(&mut self, sink: &mut impl Sink<J>) -> Result<ControlFlow<()>> {
        self.collector.log.check_cancelled()?;
        let flow = match self.pipeline.next()? {
            Next::Ready(mut packet) => {
                let flow = self.collector.take(&mut packet, sink);
                self.pipeline.recycle(packet);
                flow?
            }
            Next::NotYet => ControlFlow::Continue(()),
            Next::End => ControlFlow::Break(()),
        };
        if flow.is_break() {
            self.collector.log.conclude()?;
        }
        Ok(flow)
    }
}

impl Database {
    /// Runs `job` to its end. With one thread, that is the calling one.
    pub(crate) fn run<J: Job>(self, job: J, sink: &mut impl Sink<J>) -> Result<Log> {
        let plan = Plan::new(self, job)?;
        if plan.threads > 1 {
            let mut running = plan.start()?;
            while running.step(sink)?.is_continue() {}
            return Ok(running.collector.log);
        }
        let mut collector = plan.collector;
        let mut outcome = Ok(());
        pipeline::run_inline(plan.source, plan.worker, |packet| {
            match collector.take(packet, sink) {
                Ok(flow) => flow,
                Err(error) => {
                    outcome = Err(error);
                    ControlFlow::Break(())
                }
            }
        });
        outcome?;
        collector.log.conclude()?;
        Ok(collector.log)
    }
}
