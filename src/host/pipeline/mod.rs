//! Work on a stream of tasks in parallel, with the results in order and in bounded memory. It knows
//! no chess.
//!
//! Workers take turns at the source, so that a task is worked on by the core that has just read it.
//! With each task a worker queues a channel for its results, and the caller drains those channels
//! in their order. The queue and the channels are all bounded, so a slow caller holds the workers
//! back.

mod read_ahead;
mod worker;

use std::{
    io,
    ops::ControlFlow,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    time::Duration,
};

pub(crate) use read_ahead::ReadAhead;
use worker::{Part, Pool, Queued, Turn};

/// How long `Pipeline::next` waits before it returns, so that the caller can check for a
/// cancellation.
const PATIENCE: Duration = Duration::from_millis(50);

/// Passes on what has been put into an output, and leaves an empty one in its place.
pub(crate) type Emit<'a, Output> = &'a mut dyn FnMut(&mut Output) -> ControlFlow<()>;

pub(crate) trait Worker: Clone + Send + 'static {
    /// Filled by the source again and again.
    type Task: Default;
    /// Emptied by the caller, and then reused.
    type Output: Default + Send + 'static;

    /// May emit any number of parts. What is left in `output` at the end is the last.
    fn work(
        &mut self,
        task: &mut Self::Task,
        output: &mut Self::Output,
        emit: Emit<'_, Self::Output>,
    ) -> ControlFlow<()>;
}

/// What dropping a pipeline does about workers that are still busy. They stop in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shutdown {
    Join,
    /// Do not wait for the workers, which may be blocked for a long time, as on a pipe.
    Detach,
}

pub(crate) enum Next<Output> {
    Ready(Output),
    NotYet,
    End,
}

/// Running workers, from which the caller pulls the outputs.
pub(crate) struct Pipeline<W: Worker> {
    // The channels come first, so that they are closed, and wake the workers, before `_joiner`
    // waits.
    queue: Receiver<Queued<W::Output>>,
    current: Option<Receiver<Part<W::Output>>>,
    pool: Arc<Pool<W::Output>>,
    _joiner: Joiner<W::Output>,
}

impl<W: Worker> Pipeline<W> {
    pub(crate) fn start(
        threads: usize,
        source: impl FnMut(&mut W::Task) -> bool + Send + 'static,
        worker: W,
        shutdown: Shutdown,
    ) -> io::Result<Pipeline<W>> {
        // The slack lets the others run on while one worker waits for a core.
        let (sender, queue) = sync_channel(2 * threads + 2);
        let pool = Arc::new(Pool::default());
        worker::spawn(worker, Turn::shared(source, sender, threads), &pool)?;
        Ok(Pipeline {
            queue,
            current: None,
            _joiner: Joiner {
                pool: Arc::clone(&pool),
                shutdown,
            },
            pool,
        })
    }

    pub(crate) fn next(&mut self) -> io::Result<Next<W::Output>> {
        let parts = match &self.current {
            Some(parts) => parts,
            None => match self.queue.recv_timeout(PATIENCE) {
                Ok(Queued::Task(parts)) => self.current.insert(parts),
                Ok(Queued::End) => return Ok(Next::End),
                Err(error) => return not_received(error),
            },
        };
        match parts.recv_timeout(PATIENCE) {
            Ok(Part { output, is_last }) => {
                if is_last {
                    self.current = None;
                }
                Ok(Next::Ready(output))
            }
            Err(error) => not_received(error),
        }
    }

    /// Gives back an output that has been emptied, to spare an allocation.
    pub(crate) fn recycle(&self, output: W::Output) {
        self.pool.put_spare(output);
    }
}

fn not_received<Output>(error: RecvTimeoutError) -> io::Result<Next<Output>> {
    match error {
        RecvTimeoutError::Timeout => Ok(Next::NotYet),
        RecvTimeoutError::Disconnected => Err(io::Error::other("a worker thread has failed")),
    }
}

struct Joiner<Output> {
    pool: Arc<Pool<Output>>,
    shutdown: Shutdown,
}

impl<Output> Drop for Joiner<Output> {
    fn drop(&mut self) {
        if self.shutdown == Shutdown::Join {
            self.pool.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Emits each number as often as its remainder by 5 says, the early ones slowly.
    #[derive(Clone, Default)]
    struct Repeater {
        /// Counts the clones that are alive.
        _token: Arc<()>,
    }

    impl Worker for Repeater {
        type Task = u32;
        type Output = Vec<u32>;

        fn work(
            &mut self,
            task: &mut u32,
            output: &mut Vec<u32>,
            emit: Emit<'_, Vec<u32>>,
        ) -> ControlFlow<()> {
            std::thread::sleep(Duration::from_micros(u64::from(300 - *task % 300)));
            (0..*task % 5).try_for_each(|_| {
                output.push(*task);
                emit(output)
            })
        }
    }

    fn numbers(count: u32) -> impl FnMut(&mut u32) -> bool {
        let mut numbers = 0..count;
        move |task| numbers.next().map(|number| *task = number).is_some()
    }

    fn pull(pipeline: &mut Pipeline<Repeater>, most: usize) -> io::Result<Vec<u32>> {
        let mut all = Vec::new();
        while all.len() < most {
            match pipeline.next()? {
                Next::Ready(output) => all.extend(output),
                Next::NotYet => {}
                Next::End => break,
            }
        }
        Ok(all)
    }

    #[test]
    fn results_keep_their_order() {
        let repeated = |number| std::iter::repeat_n(number, number as usize % 5);
        let expected: Vec<u32> = (0..100).flat_map(repeated).collect();
        for threads in [1, 2, 7] {
            let mut pipeline =
                Pipeline::start(threads, numbers(100), Repeater::default(), Shutdown::Join)
                    .unwrap();
            assert_eq!(
                pull(&mut pipeline, usize::MAX).unwrap(),
                expected,
                "{threads} threads"
            );
        }
    }

    #[test]
    fn dropping_stops_and_joins_the_workers_of_an_endless_source() {
        let token = Arc::new(());
        let worker = Repeater {
            _token: Arc::clone(&token),
        };
        let mut pipeline = Pipeline::start(3, numbers(u32::MAX), worker, Shutdown::Join).unwrap();
        assert_eq!(pull(&mut pipeline, 4).unwrap(), [1, 2, 2, 3]);
        drop(pipeline);
        assert_eq!(Arc::strong_count(&token), 1);
    }

    #[test]
    fn a_panic_in_the_source_is_not_taken_for_its_end() {
        let source = |_: &mut u32| -> bool { panic!("broken") };
        let mut pipeline = Pipeline::start(2, source, Repeater::default(), Shutdown::Join).unwrap();
        assert!(pull(&mut pipeline, 1).is_err());
    }
}
