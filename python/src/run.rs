//! A job on threads of its own, and the wait for its results.
//!
//! Those threads never touch Python. The thread that wants a result does all that needs the
//! interpreter while it waits: it looks for Ctrl-C, reads a Python file, and gives the warning.

use std::{
    io::{self, Cursor, Read},
    ops::ControlFlow,
    process,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use chesskit::{Control, Database, Error, Message, OnInvalid, Refusal, Remedy, Report, Results};
use pyo3::{
    exceptions::{
        PyChildProcessError, PyFileExistsError, PyFileNotFoundError, PyOSError, PyRuntimeError,
        PyValueError,
    },
    prelude::*,
};

use crate::{
    notes::{self, Notes},
    options::Options,
    source::Source,
    words::value_error,
};

/// How long a wait lasts before it looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);
/// How long a job that is stopped gets to remove its unfinished files. One that waits on a pipe
/// may never end.
const TIME_TO_END: Duration = Duration::from_secs(2);

/// How much is asked of a Python file at once.
const BLOCK_SIZE: usize = 1 << 20;

enum Event<T> {
    Item(T),
    /// The next block of the Python file is wanted.
    Read(SyncSender<Vec<u8>>),
    End(Result<(), Error>),
    Panic(String),
}

/// The job's side of a run.
pub struct Outlet<T> {
    events: SyncSender<Event<T>>,
    notes: Arc<Mutex<Notes>>,
}

impl<T> Outlet<T> {
    /// Waits for room. Breaks if the run has been dropped.
    pub fn send(&self, item: T) -> ControlFlow<()> {
        match self.events.send(Event::Item(item)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }

    pub fn say(&self, message: Message) {
        lock(&self.notes).add(message);
    }

    pub fn count(&self, report: &Report) {
        lock(&self.notes).count(report);
    }

    /// Gives each result to `take`, and notes the records that give none.
    pub fn drain<R>(
        &self,
        mut results: Results<R>,
        mut take: impl FnMut(R) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        loop {
            let next = results.next();
            self.count(results.report());
            match next {
                None => return Ok(()),
                Some(Ok(result)) => {
                    if take(result).is_break() {
                        return Err(Error::Cancelled);
                    }
                }
                Some(Err(Error::Record { file, diagnostic })) => {
                    self.say(Message::Finding { file, diagnostic });
                }
                Some(Err(error)) => {
                    if let Error::LeftOut(report) = &error {
                        self.count(report);
                    }
                    return Err(error);
                }
            }
        }
    }
}

/// Python's side of a run. Dropping it stops the job.
pub struct Run<T> {
    /// `None` once the run has ended.
    events: Option<Receiver<Event<T>>>,
    control: Control,
    notes: Arc<Mutex<Notes>>,
    on_invalid: OnInvalid,
    /// What becomes of an invalid record, as the warning says it.
    pub treatment: &'static str,
    source: Arc<Source>,
    file_offset: u64,
    /// The process that has the job's threads. A fork copies none of them.
    process: u32,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Run<T> {
    /// Starts `job`, which may be `lead` items ahead of the caller.
    pub fn start(
        py: Python<'_>,
        source: &Arc<Source>,
        options: &Options,
        lead: usize,
        job: impl FnOnce(Database, &Outlet<T>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Run<T>> {
        let (sender, events) = sync_channel(lead);
        let reader = FileReader {
            events: sender.clone(),
            block: Cursor::default(),
        };
        let inputs = source.open(py, reader, options.shard.is_some())?;
        let mut database = py.detach(|| options.database(inputs)).map_err(exception)?;
        if let Some(path) = source.path_behind() {
            database = database.protect(path);
        }
        let notes = Arc::new(Mutex::new(Notes::default()));
        let mut run = Run {
            events: Some(events),
            control: database.control(),
            notes: Arc::clone(&notes),
            on_invalid: options.on_invalid,
            treatment: match options.on_invalid {
                OnInvalid::Keep => "kept without moves or positions",
                _ => "left out",
            },
            source: Arc::clone(source),
            file_offset: 0,
            process: process::id(),
            thread: None,
        };
        let outlet = Outlet {
            events: sender,
            notes: Arc::clone(&notes),
        };
        let database = database.on_message(move |message| lock(&notes).add(message));
        let thread = thread::Builder::new().spawn(move || {
            let last = catch_panic(|| job(database, &outlet)).map_or_else(Event::Panic, Event::End);
            let _ = outlet.events.send(last);
        })?;
        run.thread = Some(thread);
        Ok(run)
    }

    /// What the job has said so far of the work that it was asked to do.
    pub fn summaries(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.notes).summaries)
    }

    /// Stops the job, and waits for it to remove the files that it has not finished.
    pub fn end(mut self, py: Python<'_>) {
        self.stop();
        let (thread, deadline) = (self.thread.take(), Instant::now() + TIME_TO_END);
        let is_working = || thread.as_ref().is_some_and(|it| !it.is_finished());
        py.detach(|| {
            while is_working() && Instant::now() < deadline {
                thread::sleep(Duration::from_micros(200));
            }
        });
        // After Ctrl-C, an analysis names its cache only as it ends.
        let unfinished = lock(&self.notes).unfinished.take();
        if let Some(Err(error)) = unfinished.map(|text| notes::warn(py, &text)) {
            error.write_unraisable(py, None);
        }
    }

    /// Waits for the next item without holding the GIL. An error ends the run.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        self.next_until(py, || Ok(false))
    }

    /// As `next`, but the run ends as soon as `should_end`, which is asked now and then.
    pub fn next_until(
        &mut self,
        py: Python<'_>,
        should_end: impl Fn() -> PyResult<bool>,
    ) -> PyResult<Option<T>> {
        if self.events.is_some() && self.is_forked() {
            return Err(PyRuntimeError::new_err(
                "this reading began before the process was forked, and cannot go on in the child; \
                start a new one there, or divide the input with shard=",
            ));
        }
        let next = self.wait(py, should_end);
        if !matches!(next, Ok(Some(_))) {
            self.stop();
        }
        next
    }

    fn wait(
        &mut self,
        py: Python<'_>,
        should_end: impl Fn() -> PyResult<bool>,
    ) -> PyResult<Option<T>> {
        while let Some(events) = &mut self.events {
            if should_end()? {
                break;
            }
            let event = py.detach(move || events.recv_timeout(PATIENCE));
            py.check_signals()?;
            match event {
                Ok(Event::Item(item)) => return Ok(Some(item)),
                Ok(Event::Read(reply)) => {
                    let block = self.source.read_file(py, self.file_offset, BLOCK_SIZE)?;
                    self.file_offset += block.len() as u64;
                    let _ = reply.send(block);
                }
                Ok(Event::End(result)) => {
                    self.finish(py, result)?;
                    break;
                }
                Ok(Event::Panic(message)) => return Err(bug(&message)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(bug("a thread has vanished")),
            }
        }
        Ok(None)
    }

    fn finish(&self, py: Python<'_>, result: Result<(), Error>) -> PyResult<()> {
        let notes = std::mem::take(&mut *lock(&self.notes));
        let treatment = match self.on_invalid {
            OnInvalid::Stop => Some("has stopped the reading"),
            OnInvalid::Fail => Some("could not be used"),
            _ => None,
        };
        if let Some(treatment) = treatment.filter(|_| notes.has_faults()) {
            let text = notes.text(treatment).unwrap_or_default();
            return Err(PyValueError::new_err(text));
        }
        if let Some(text) = notes.text(self.treatment) {
            notes::warn(py, &text)?;
        }
        result.map_err(exception)
    }
}

impl<T> Run<T> {
    fn is_forked(&self) -> bool {
        self.process != process::id()
    }

    fn stop(&mut self) {
        self.control.cancel();
        self.events = None;
    }
}

/// A reader that leaves early, as under a LIMIT, still gets a warning of what was left out.
impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        if self.is_forked() {
            // A thread of the parent may have held the channel's lock, and nothing here frees it.
            std::mem::forget((self.events.take(), self.thread.take()));
        }
        if self.events.is_none() {
            return;
        }
        self.stop();
        let Some(text) = lock(&self.notes).text(self.treatment) else {
            return;
        };
        Python::try_attach(|py| {
            // This may happen while an exception is on its way, which has to be kept.
            let pending = PyErr::take(py);
            if let Err(error) = notes::warn(py, &text) {
                error.write_unraisable(py, None);
            }
            if let Some(pending) = pending {
                pending.restore(py);
            }
        });
    }
}

type Start<T> = Box<dyn FnOnce(Python<'_>) -> PyResult<Run<T>> + Send>;

/// A run that starts when its first item is wanted, so that an iterator can be made before a fork.
pub struct LazyRun<T> {
    start: Option<Start<T>>,
    run: Option<Run<T>>,
}

impl<T: Send + 'static> LazyRun<T> {
    pub fn new(start: impl FnOnce(Python<'_>) -> PyResult<Run<T>> + Send + 'static) -> LazyRun<T> {
        LazyRun {
            start: Some(Box::new(start)),
            run: None,
        }
    }

    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        if let Some(start) = self.start.take() {
            self.run = Some(start(py)?);
        }
        self.run.as_mut().map_or(Ok(None), |run| run.next(py))
    }
}

/// Stands in for a Python file on the job's threads.
struct FileReader<T> {
    events: SyncSender<Event<T>>,
    block: Cursor<Vec<u8>>,
}

impl<T> Read for FileReader<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            let (reply, answer) = sync_channel(1);
            // If the run has ended, `reply` is dropped, and there is no answer.
            let _ = self.events.send(Event::Read(reply));
            self.block = Cursor::new(answer.recv().map_err(io::Error::other)?);
        }
        self.block.read(buffer)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The error is the panic's message.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        text.unwrap_or("a panic").to_owned()
    })
}

pub fn bug(message: &str) -> PyErr {
    PyRuntimeError::new_err(format!("a bug in chesskit: {message}"))
}

pub fn exception(error: Error) -> PyErr {
    match error {
        _ if error.remedy() == Some(Remedy::KeepPartial) => PyOSError::new_err(format!(
            "{error}; keep_partial=True uses the whole records before the cut"
        )),
        _ if error.remedy() == Some(Remedy::Format) => {
            value_error(format!("{error}; give an output"))
        }
        // The kind chooses the class, such as FileNotFoundError.
        Error::Input { ref cause, .. } | Error::Write { ref cause, .. } => {
            io::Error::new(cause.kind(), error.to_string()).into()
        }
        Error::MissingBaseline(_) => PyFileNotFoundError::new_err(format!(
            "{error}; validate(update_baseline=True) creates it"
        )),
        Error::Refused {
            reason: Refusal::Exists,
            ..
        } => PyFileExistsError::new_err(format!(
            "{error}; append=True adds to such files, and overwrite=True replaces them"
        )),
        Error::Refused {
            reason: Refusal::MixedEncodings | Refusal::GuessedEncoding,
            ..
        } => value_error(format!(
            "{error}; filter(encoding=..., to_encoding=\"utf-8\") converts a file"
        )),
        Error::Engine(text) => PyChildProcessError::new_err(text),
        Error::System(error) => error.into(),
        other => value_error(other),
    }
}
