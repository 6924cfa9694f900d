//! Work on a stream of tasks in parallel, with the results in order and in bounded memory. It knows no chess.
//!
//! Workers take turns at the source, so that a task is worked on by the core that has just read it. With each task a
//! worker queues a channel for its results, and the calling thread drains those channels in their order. The queue and the
//! channels are all bounded, so a slow consumer holds the workers back.

mod read_ahead;

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

pub(crate) use read_ahead::ReadAhead;

/// Serialising a tree of variations recurses once for each level.
const STACK_SIZE: usize = 8 << 20;

/// Passes on what has been put into an output, and leaves an empty one in its place.
pub(crate) type Emit<'a, Output> = &'a mut dyn FnMut(&mut Output) -> ControlFlow<()>;

pub(crate) trait Worker: Clone + Send + 'static {
    /// Filled by the source again and again.
    type Task: Default;
    /// Emptied by the sink, and then reused.
    type Output: Default + Send + 'static;

    /// May emit any number of parts. What is left in `output` at the end is the last.
    fn work(
        &mut self,
        task: &mut Self::Task,
        output: &mut Self::Output,
        emit: Emit<'_, Self::Output>,
    ) -> ControlFlow<()>;
}

/// Runs until `source` returns false or `sink` breaks. With one thread, it is the calling one.
pub(crate) fn run<W: Worker>(
    threads: usize,
    mut source: impl FnMut(&mut W::Task) -> bool + Send + 'static,
    mut worker: W,
    mut sink: impl FnMut(&mut W::Output) -> ControlFlow<()>,
) -> std::io::Result<()> {
    if threads <= 1 {
        let (mut task, mut output) = Default::default();
        while source(&mut task)
            && worker.work(&mut task, &mut output, &mut sink).is_continue()
            && sink(&mut output).is_continue()
        {}
        return Ok(());
    }
    // The slack lets the others run on while one worker waits for a core.
    let (queue, order) = sync_channel(2 * threads + 2);
    let spares = Arc::new(Mutex::new(Vec::new()));
    let turn = Turn {
        source: Box::new(source),
        queue,
        unstarted_workers: threads - 1,
        is_exhausted: false,
    };
    // Workers are not joined: one may be blocked on a pipe that has nothing more to say.
    spawn(worker, Arc::new(Mutex::new(turn)), Arc::clone(&spares))?;
    for parts in order {
        loop {
            let Part {
                mut output,
                is_last,
            } = parts
                .recv()
                .map_err(|_| std::io::Error::other("a worker thread has failed"))?;
            if sink(&mut output).is_break() {
                return Ok(());
            }
            spares
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(output);
            if is_last {
                break;
            }
        }
    }
    Ok(())
}

struct Part<Output> {
    output: Output,
    is_last: bool,
}

type Source<Task> = Box<dyn FnMut(&mut Task) -> bool + Send>;

/// What only one worker at a time may touch.
struct Turn<W: Worker> {
    source: Source<W::Task>,
    queue: SyncSender<Receiver<Part<W::Output>>>,
    /// Each task starts one more, so that a small input does not pay for many threads.
    unstarted_workers: usize,
    is_exhausted: bool,
}

type Shared<T> = Arc<Mutex<T>>;

fn spawn<W: Worker>(
    worker: W,
    turn: Shared<Turn<W>>,
    spares: Shared<Vec<W::Output>>,
) -> std::io::Result<()> {
    thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(move || serve(worker, &turn, &spares))
        .map(drop)
}

/// `None` once there is nothing left to do.
fn serve<W: Worker>(
    mut worker: W,
    shared_turn: &Shared<Turn<W>>,
    spares: &Shared<Vec<W::Output>>,
) -> Option<()> {
    let (mut task, mut output) = Default::default();
    loop {
        let (parts, receiver) = sync_channel(2);
        {
            let mut turn = shared_turn.lock().ok()?;
            turn.is_exhausted = turn.is_exhausted || !(turn.source)(&mut task);
            (!turn.is_exhausted).then(|| turn.queue.send(receiver).ok())??;
            if turn.unstarted_workers > 0 {
                // If the system has no more threads to give, those that run will do.
                let is_started =
                    spawn(worker.clone(), Arc::clone(shared_turn), Arc::clone(spares)).is_ok();
                turn.unstarted_workers = if is_started {
                    turn.unstarted_workers - 1
                } else {
                    0
                };
            }
        }
        let send = |output: &mut W::Output, is_last: bool| {
            let spare = spares
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .pop()
                .unwrap_or_default();
            parts
                .send(Part {
                    output: std::mem::replace(output, spare),
                    is_last,
                })
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        worker
            .work(&mut task, &mut output, &mut |output| send(output, false))
            .continue_value()?;
        send(&mut output, true).continue_value()?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Emits each number as often as its remainder by 5 says, the early ones slowly.
    #[derive(Clone)]
    struct Repeater;

    impl Worker for Repeater {
        type Task = u32;
        type Output = Vec<u32>;

        fn work(
            &mut self,
            task: &mut u32,
            output: &mut Vec<u32>,
            emit: Emit<'_, Vec<u32>>,
        ) -> ControlFlow<()> {
            thread::sleep(std::time::Duration::from_micros(u64::from(
                300 - *task % 300,
            )));
            (0..*task % 5).try_for_each(|_| {
                output.push(*task);
                emit(output)
            })
        }
    }

    fn collect(threads: usize, tasks: u32, stop_at: usize) -> Vec<u32> {
        let (mut numbers, mut all) = (0..tasks, Vec::new());
        let source = move |task: &mut u32| numbers.next().map(|number| *task = number).is_some();
        let sink = |output: &mut Vec<u32>| {
            all.append(output);
            if all.len() < stop_at {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        run(threads, source, Repeater, sink).unwrap();
        all
    }

    #[test]
    fn results_keep_their_order() {
        let expected: Vec<u32> = (0..100)
            .flat_map(|number| std::iter::repeat_n(number, number as usize % 5))
            .collect();
        for threads in [1, 2, 7] {
            assert_eq!(
                collect(threads, 100, usize::MAX),
                expected,
                "{threads} threads"
            );
        }
    }

    #[test]
    fn the_sink_can_stop_an_endless_source() {
        assert_eq!(collect(3, u32::MAX, 4), [1, 2, 2, 3]);
    }
}
