//! The threads of a pipeline.

use std::{
    io,
    ops::ControlFlow,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
};

use super::Worker;

/// Serialising a tree of variations recurses once for each level.
const STACK_SIZE: usize = 8 << 20;

pub(super) struct Part<Output> {
    pub(super) output: Output,
    pub(super) is_last: bool,
}

/// What the workers queue for the caller. The end is a message of its own, so that a channel closed
/// by crashed workers is not mistaken for it.
pub(super) enum Queued<Output> {
    Task(Receiver<Part<Output>>),
    End,
}

type Source<Task> = Box<dyn FnMut(&mut Task) -> bool + Send>;

/// What only one worker at a time may touch.
pub(super) struct Turn<W: Worker> {
    source: Source<W::Task>,
    queue: SyncSender<Queued<W::Output>>,
    /// Each task starts one more worker, so that a small input does not pay for many threads.
    unstarted_workers: usize,
    is_over: bool,
}

impl<W: Worker> Turn<W> {
    pub(super) fn shared(
        source: impl FnMut(&mut W::Task) -> bool + Send + 'static,
        queue: SyncSender<Queued<W::Output>>,
        threads: usize,
    ) -> Arc<Mutex<Turn<W>>> {
        Arc::new(Mutex::new(Turn {
            source: Box::new(source),
            queue,
            unstarted_workers: threads.saturating_sub(1),
            is_over: false,
        }))
    }

    /// Fills `task`, and gives the channel for its results. `None` if there is no more to do.
    fn take(&mut self, task: &mut W::Task) -> Option<SyncSender<Part<W::Output>>> {
        if self.is_over {
            return None;
        }
        if !(self.source)(task) {
            self.is_over = true;
            // The caller may have gone already.
            let _ = self.queue.send(Queued::End);
            return None;
        }
        let (parts, receiver) = sync_channel(2);
        self.is_over = self.queue.send(Queued::Task(receiver)).is_err();
        if self.is_over { None } else { Some(parts) }
    }
}

/// What the workers and the caller share.
pub(super) struct Pool<Output> {
    spares: Mutex<Vec<Output>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl<Output> Default for Pool<Output> {
    fn default() -> Pool<Output> {
        Pool {
            spares: Mutex::default(),
            threads: Mutex::default(),
        }
    }
}

/// Ignores poisoning, since a panic cannot leave one of these lists half changed.
fn lock<T>(list: &Mutex<Vec<T>>) -> MutexGuard<'_, Vec<T>> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Output> Pool<Output> {
    pub(super) fn put_spare(&self, output: Output) {
        lock(&self.spares).push(output);
    }

    pub(super) fn join(&self) {
        // A worker may start another, so the list is not held while one is waited for.
        loop {
            let Some(thread) = lock(&self.threads).pop() else {
                return;
            };
            // A panic has been reported already, as a missing result.
            let _ = thread.join();
        }
    }
}

pub(super) fn spawn<W: Worker>(
    worker: W,
    turn: Arc<Mutex<Turn<W>>>,
    pool: &Arc<Pool<W::Output>>,
) -> io::Result<()> {
    let own_pool = Arc::clone(pool);
    let builder = thread::Builder::new().stack_size(STACK_SIZE);
    let thread = builder.spawn(move || serve(worker, &turn, &own_pool))?;
    lock(&pool.threads).push(thread);
    Ok(())
}

fn serve<W: Worker>(mut worker: W, shared_turn: &Arc<Mutex<Turn<W>>>, pool: &Arc<Pool<W::Output>>) {
    let mut task = W::Task::default();
    let mut output = W::Output::default();
    loop {
        let Ok(mut turn) = shared_turn.lock() else {
            return;
        };
        let Some(parts) = turn.take(&mut task) else {
            return;
        };
        if turn.unstarted_workers > 0 {
            turn.unstarted_workers -= 1;
            // If the system has no more threads to give, those that run will do.
            if spawn(worker.clone(), Arc::clone(shared_turn), pool).is_err() {
                turn.unstarted_workers = 0;
            }
        }
        drop(turn);

        let send = |output: &mut W::Output, is_last: bool| {
            let spare = lock(&pool.spares).pop().unwrap_or_default();
            let output = std::mem::replace(output, spare);
            match parts.send(Part { output, is_last }) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let flow = worker.work(&mut task, &mut output, &mut |output| send(output, false));
        if flow.is_break() || send(&mut output, true).is_break() {
            return;
        }
    }
}
