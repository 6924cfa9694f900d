//! A job's results as an iterator.

use std::{collections::VecDeque, fmt, ops::ControlFlow};

use super::{Job, Run, Sink};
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

    fn report(&self) -> &Report;
}

struct Pulled<J: Job, S, T> {
    /// `None` once the run has ended and has left its report.
    run: Option<Run<J>>,
    final_report: Report,
    sink: S,
    queue: fn(&mut S) -> &mut Queue<T>,
}

impl<J: Job, S: Sink<J>, T> Pull<T> for Pulled<J, S, T> {
    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(ready) = (self.queue)(&mut self.sink).pop_front() {
                return Some(ready);
            }
            match self.run.as_mut()?.advance(&mut self.sink) {
                Ok(ControlFlow::Continue(())) => continue,
                Ok(ControlFlow::Break(())) => {}
                Err(error) => (self.queue)(&mut self.sink).push_back(Err(error)),
            }
            self.final_report = self.run.take()?.collector.log.report;
        }
    }

    fn report(&self) -> &Report {
        let run = self.run.as_ref();
        run.map_or(&self.final_report, |run| &run.collector.log.report)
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
        let run = Run::start(self, job, true);
        let run = run
            .map_err(|error| queue(&mut sink).push_back(Err(error)))
            .ok();
        let source = Box::new(Pulled {
            run,
            final_report: Report::default(),
            sink,
            queue,
        });
        Results { source }
    }
}

impl<T> Results<T> {
    /// The counts and the messages so far, which may be a little ahead of the last item.
    pub fn report(&self) -> &Report {
        self.source.report()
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
