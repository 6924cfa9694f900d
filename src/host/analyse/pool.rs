//! The engines of a run, each on a thread, and the queue of searches that keeps them busy.

use std::{
    collections::{BTreeMap, HashSet},
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{
    cache::{Cache, SearchId},
    search::{Answer, Goal, Search},
    uci::{Engine, Failure, Setup, twice},
};
use crate::{Control, Error, History, jobs::Result};

/// How long `Pool::wait` lasts at most, so that the caller can look for a cancellation.
const TICK: Duration = Duration::from_millis(50);

struct State {
    cache: Cache,
    /// By the number of the record that asked, and then in the order of asking. So the record that
    /// is to be written next comes first.
    queue: BTreeMap<(u64, u64), Search>,
    /// The searches that are in the queue, or with an engine.
    unanswered: HashSet<SearchId>,
    asked: u64,
    answered: u64,
    failure: Option<Error>,
}

struct Shared {
    state: Mutex<State>,
    has_search: Condvar,
    has_answer: Condvar,
    setup: Setup,
    /// It is cancelled when the pool is dropped.
    stop: Control,
    /// The run's own, which shows its progress.
    control: Control,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it ends the engines, and waits for their threads.
pub(super) struct Pool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Engines besides `first` are started only when there is a search for them.
    pub(super) fn start(
        mut first: Engine,
        size: usize,
        setup: Setup,
        cache: Cache,
        control: Control,
    ) -> io::Result<Pool> {
        let state = State {
            cache,
            queue: BTreeMap::new(),
            unanswered: HashSet::new(),
            asked: 0,
            answered: 0,
            failure: None,
        };
        let mut pool = Pool {
            shared: Arc::new(Shared {
                state: Mutex::new(state),
                has_search: Condvar::new(),
                has_answer: Condvar::new(),
                setup,
                stop: Control::default(),
                control,
            }),
            threads: Vec::new(),
        };
        first.stop_with(&pool.shared.stop);
        let mut first = Some(first);
        for _ in 0..size {
            let (shared, engine) = (Arc::clone(&pool.shared), first.take());
            let thread = thread::Builder::new().spawn(move || {
                if let Err(error) = serve(&shared, engine) {
                    shared.state().failure.get_or_insert(error);
                    shared.has_answer.notify_all();
                }
            });
            pool.threads.push(thread?);
        }
        Ok(pool)
    }

    pub(super) fn size(&self) -> usize {
        self.threads.len()
    }

    /// Answers for the record with this number.
    pub(super) fn answers(&self, record: u64) -> Answers<'_> {
        Answers {
            shared: &self.shared,
            record,
            missing: Vec::new(),
        }
    }

    /// How many searches are in the queue, or with an engine.
    pub(super) fn backlog(&self) -> usize {
        self.shared.state().unanswered.len()
    }

    /// Removes from the end of `missing` the searches that have been answered.
    pub(super) fn tick_off(&self, missing: &mut Vec<SearchId>) {
        let state = self.shared.state();
        while missing
            .pop_if(|id| !state.unanswered.contains(id))
            .is_some()
        {}
    }

    /// How many searches have been answered, or else why the run cannot go on.
    pub(super) fn answered(&self) -> Result<u64> {
        let mut state = self.shared.state();
        match state.failure.take() {
            _ if self.shared.control.is_cancelled() => Err(Error::Cancelled),
            Some(error) => Err(error),
            None => Ok(state.answered),
        }
    }

    /// Waits a short while for more than `answered` answers.
    pub(super) fn wait(&self, answered: u64) {
        let has_no_news = |state: &mut State| state.answered == answered && state.failure.is_none();
        let has_answer = &self.shared.has_answer;
        drop(has_answer.wait_timeout_while(self.shared.state(), TICK, has_no_news));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // With the lock, no thread is between its look at `stop` and its wait.
        let state = self.shared.state();
        self.shared.stop.cancel();
        drop(state);
        self.shared.has_search.notify_all();
        for thread in self.threads.drain(..) {
            // The run has its result or its error already.
            let _ = thread.join();
        }
    }
}

/// The life of one engine's thread.
fn serve(shared: &Shared, mut engine: Option<Engine>) -> Result<()> {
    loop {
        let is_idle = |state: &mut State| state.queue.is_empty() && !shared.stop.is_cancelled();
        let state = shared.has_search.wait_while(shared.state(), is_idle);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let next = state.queue.pop_first();
        let Some((_, search)) = next.filter(|_| !shared.stop.is_cancelled()) else {
            return Ok(());
        };
        let key = search.key();
        let id = SearchId::of(&key);
        // Another run that shares the cache may have found the answer meanwhile.
        state.cache.refresh()?;
        if state.cache.get(id).is_none() {
            drop(state);
            let place = || format!(" in the position {}", search.position);
            let attempt = || search_with(&mut engine, shared, &search);
            let answer = twice(&shared.setup.program, place, attempt)?;
            state = shared.state();
            state.cache.add(&key, answer)?;
        }
        state.unanswered.remove(&id);
        state.answered += 1;
        shared.control.set_searches(state.answered, state.asked);
        shared.has_answer.notify_all();
    }
}

/// Starts an engine if `slot` has none, and ends one that fails.
fn search_with(
    slot: &mut Option<Engine>,
    shared: &Shared,
    search: &Search,
) -> Result<Answer, Failure> {
    let mut engine = match slot.take() {
        Some(engine) => engine,
        None => Engine::start(&shared.setup, &shared.stop)?,
    };
    let answer = engine.search(search)?;
    *slot = Some(engine);
    Ok(answer)
}

/// What the work on one record knows of the engines.
///
/// That work never waits. It asks for all that it can, and gives up if something is missing. Once
/// that has been answered, it is done again from its start, and gets further.
pub(super) struct Answers<'a> {
    shared: &'a Shared,
    record: u64,
    pub(super) missing: Vec<SearchId>,
}

impl Answers<'_> {
    /// The answer for the last position of `history`, which has a legal move. If there is none yet,
    /// an engine will search for it.
    pub(super) fn get(&mut self, history: &History, goal: Goal) -> Option<Arc<Answer>> {
        let search = Search::new(history, goal);
        let id = SearchId::of(&search.key());
        let mut state = self.shared.state();
        if let Some(answer) = state.cache.get(id) {
            return Some(Arc::clone(answer));
        }
        if state.unanswered.insert(id) {
            state.asked += 1;
            let place = (self.record, state.asked);
            state.queue.insert(place, search);
            self.shared
                .control
                .set_searches(state.answered, state.asked);
            self.shared.has_search.notify_one();
        }
        self.missing.push(id);
        None
    }
}

/// All values, or `None` if one is missing. Unlike `collect`, it goes through them all, so that all
/// their searches are asked for at once.
pub(super) fn all<T>(values: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    Vec::from_iter(values).into_iter().collect()
}
