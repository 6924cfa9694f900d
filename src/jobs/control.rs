//! Watching and stopping a job from another thread.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

/// Shows how far a job is, and can stop it. Clones refer to the same job.
///
/// ```
/// use chesskit::{Database, Error, jobs::Stats};
///
/// let database = Database::open("fixtures/games.pgn");
/// let control = database.control();
/// control.cancel();
/// assert!(matches!(Stats::of(database), Err(Error::Cancelled)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<State>);

#[derive(Debug, Default)]
struct State {
    bytes_read: AtomicU64,
    /// Work besides reading the inputs, in bytes: the amount that is expected, and the amount that
    /// is done.
    more: AtomicU64,
    done: AtomicU64,
    /// The searches that engines have finished, and all that they have been given.
    searches: [AtomicU64; 2],
    is_cancelled: AtomicBool,
}

impl Control {
    /// Makes the job end soon with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Control::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::Relaxed)
    }

    /// How much of the inputs has been read, in bytes as they are stored.
    pub fn bytes_read(&self) -> u64 {
        self.0.bytes_read.load(Ordering::Relaxed)
    }

    /// The bytes that have been gone through, and their total if that is known. `size` is that of
    /// the inputs. Both grow when a job has more to read, such as its temporary files.
    pub fn progress(&self, size: Option<u64>) -> (u64, Option<u64>) {
        let [more, done] = [&self.0.more, &self.0.done].map(|count| count.load(Ordering::Relaxed));
        // A stream's size is known once it has been read.
        let size = size.or((done > 0).then(|| self.bytes_read()));
        (self.bytes_read() + done, size.map(|size| size + more))
    }

    /// How many positions engines have searched, and how many they have been given so far.
    pub fn searches(&self) -> (u64, u64) {
        let [done, given] = &self.0.searches;
        (done.load(Ordering::Relaxed), given.load(Ordering::Relaxed))
    }

    pub(crate) fn set_searches(&self, done: u64, given: u64) {
        self.0.searches[1].store(given, Ordering::Relaxed);
        self.0.searches[0].store(done, Ordering::Relaxed);
    }

    pub(crate) fn expect_more(&self, bytes: u64) {
        self.0.more.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Counts work that was done after the inputs have been read.
    pub(crate) fn add_done(&self, bytes: u64) {
        self.0.done.fetch_add(bytes, Ordering::Relaxed);
    }

    pub(crate) fn add_bytes_read(&self, count: u64) {
        self.0.bytes_read.fetch_add(count, Ordering::Relaxed);
    }

    /// A reader whose bytes count as progress.
    pub(crate) fn counted(&self, reader: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        let control = self.clone();
        Box::new(Counted { reader, control })
    }
}

struct Counted<R> {
    reader: R,
    control: Control,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.control.add_bytes_read(count as u64);
        Ok(count)
    }
}
