//! A job's results as an iterator.

use std::{collections::VecDeque, fmt, ops::ControlFlow};

use super::{Job, Log, Run, Sink};
use crate::{Database, Error, Report, jobs::Result};

/// The results of a job, in the order of the input.
///
/// Workers run a bounded way ahead of the caller. Dropping this stops them and waits for them,
/// unless they may be waiting on a pipe. After an [`Error::Record`] the next record follows, and
/// any other error is the last item.
///
/// ```
/// use chesskit::{Database, Input};
///
/// let mut games = Database::new([Input::text("1. e5 *\n\n1. e4 *\n")]).games();
/// assert!(games.next().unwrap().is_err());
/// assert!(games.next().unwrap().is_ok());
/// assert!(games.next().is_none());
/// assert_eq!(games.report().invalid, 1);
/// ```
#[must_use]
pub struct Results<T> {
    source: Box<dyn Pull<T> + Send>,
}

/// Where a sink of a pulled job puts what it has ready.
pub(crate) type Queue<T> = VecDeque<Result<T>>;

trait Pull<T> {
    fn next(&mut self) -> Option<Result<T>>;

    fn log(&self) -> &Log;
}

enum State<J: Job> {
    Running(Run<J>),
    Ended(Log),
    /// Only for a moment, between the other two.
    Ending,
}

struct Pulled<J: Job, S, T> {
    state: State<J>,
    sink: S,
    queue: fn(&mut S) -> &mut Queue<T>,
}

impl<J: Job, S: Sink<J>, T> Pull<T> for Pulled<J, S, T> {
    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(ready) = (self.queue)(&mut self.sink).pop_front() {
                return Some(ready);
            }
            let State::Running(running) = &mut self.state else {
                return None;
            };
            match running.advance(&mut self.sink) {
                Ok(ControlFlow::Continue(())) => continue,
                Ok(ControlFlow::Break(())) => {}
                Err(error) => (self.queue)(&mut self.sink).push_back(Err(error)),
            }
            if let State::Running(running) = std::mem::replace(&mut self.state, State::Ending) {
                self.state = State::Ended(running.collector.log);
            }
        }
    }

    fn log(&self) -> &Log {
        match &self.state {
            State::Running(running) => &running.collector.log,
            State::Ended(log) => log,
            State::Ending => unreachable!("no call ends in this state"),
        }
    }
}

impl Database {
    /// Starts `job` on worker threads. The caller gets what the sink puts into its `queue`.
    pub(crate) fn pull<J: Job, S: Sink<J> + Send + 'static, T: 'static>(
        self,
        job: J,
        mut sink: S,
        queue: fn(&mut S) -> &mut Queue<T>,
    ) -> Results<T> {
        let state = match Run::start(self, job, true) {
            Ok(running) => State::Running(running),
            Err(error) => {
                queue(&mut sink).push_back(Err(error));
                State::Ended(Log::new(&mut Database::new([])))
            }
        };
        let source = Box::new(Pulled { state, sink, queue });
        Results { source }
    }
}

impl<T> Results<T> {
    /// The counts and the messages so far, which may be a little ahead of the last item.
    pub fn report(&self) -> &Report {
        &self.source.log().report
    }
}

impl<T> Iterator for Results<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        self.source.next()
    }
}

impl<T> fmt::Debug for Results<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Results").finish_non_exhaustive()
    }
}
