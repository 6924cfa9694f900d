//! Running a job's workers on threads.
//!
//! The pipeline sees every job as a trait object and its results as `Any`, so that the threads and
//! channels are compiled once, and not once for each job.

use std::{any::Any, io, mem, num::NonZeroUsize, ops::ControlFlow};

use super::pipeline::{self, Next, Pipeline, Shutdown};
use crate::{
    Database, Input,
    jobs::run::{Emit, Job, Packet, SoleWorker, Task, Worker, Workers},
};

const MAX_THREADS: usize = 1024;

impl Database {
    /// Sets the number of threads that work on records. 0, the default, is one for each core.
    pub fn threads(self, threads: usize) -> Database {
        Database { threads, ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            threads => threads.min(MAX_THREADS),
        }
    }
}

/// How many workers a job with chunks of `read_size` gets.
pub(crate) fn thread_count(database: &Database, read_size: usize) -> usize {
    // Starting threads takes longer than the work on one small file.
    let is_small = |size: u64| database.inputs.len() == 1 && size < read_size as u64 / 16;
    if database.size().is_some_and(is_small) {
        1
    } else {
        database.thread_count()
    }
}

/// Whether a read may wait for another program, without end.
pub(crate) fn may_block(database: &Database) -> bool {
    database.inputs.iter().any(Input::may_block)
}

/// Starts up to `threads` copies of the worker. If they `may_block`, nobody waits for them to end.
pub(crate) fn spread<J: Job>(
    sole: SoleWorker<J>,
    threads: usize,
    may_block: bool,
) -> io::Result<Box<dyn Workers<J>>> {
    let shutdown = if may_block {
        Shutdown::Detach
    } else {
        Shutdown::Join
    };
    let worker: Box<dyn AnyWorker> = Box::new(sole.worker);
    let pipeline = Pipeline::start(threads, sole.next_task, worker, shutdown)?;
    Ok(Box::new(pipeline))
}

/// A packet and its batch, of whichever job. They are made when they are first needed.
type AnyResults = Option<Box<dyn Any + Send>>;

fn results_of<J: Job>(results: &mut AnyResults) -> &mut (Packet<J::Note>, J::Batch) {
    results
        .get_or_insert_with(|| Box::new(<(Packet<J::Note>, J::Batch)>::default()))
        .downcast_mut()
        .expect("a pipeline carries the results of only one job")
}

trait AnyWorker: Send {
    fn copy(&self) -> Box<dyn AnyWorker>;

    fn work_on(
        &mut self,
        task: &mut Task,
        results: &mut AnyResults,
        emit: pipeline::Emit<'_, AnyResults>,
    ) -> ControlFlow<()>;
}

impl<J: Job> AnyWorker for Worker<J> {
    fn copy(&self) -> Box<dyn AnyWorker> {
        Box::new(self.clone())
    }

    fn work_on(
        &mut self,
        task: &mut Task,
        results: &mut AnyResults,
        emit: pipeline::Emit<'_, AnyResults>,
    ) -> ControlFlow<()> {
        let (mut packet, mut batch) = mem::take(results_of::<J>(results));
        let flow = self.work(task, &mut packet, &mut batch, &mut |packet, batch| {
            *results_of::<J>(results) = (mem::take(packet), mem::take(batch));
            let flow = emit(results);
            (*packet, *batch) = mem::take(results_of::<J>(results));
            flow
        });
        *results_of::<J>(results) = (packet, batch);
        flow
    }
}

impl Clone for Box<dyn AnyWorker> {
    fn clone(&self) -> Box<dyn AnyWorker> {
        self.copy()
    }
}

impl pipeline::Worker for Box<dyn AnyWorker> {
    type Task = Task;
    type Output = AnyResults;

    fn work(
        &mut self,
        task: &mut Task,
        results: &mut AnyResults,
        emit: pipeline::Emit<'_, AnyResults>,
    ) -> ControlFlow<()> {
        self.work_on(task, results, emit)
    }
}

impl<J: Job> Workers<J> for Pipeline<Box<dyn AnyWorker>> {
    fn advance(&mut self, emit: Emit<'_, J>) -> io::Result<ControlFlow<()>> {
        Ok(match self.next()? {
            Next::Ready(mut results) => {
                let (packet, batch) = results_of::<J>(&mut results);
                let flow = emit(packet, batch);
                self.recycle(results);
                flow
            }
            Next::NotYet => ControlFlow::Continue(()),
            Next::End => ControlFlow::Break(()),
        })
    }
}
