//! The progress bar, which shows only on a terminal and only once the work has proved to be long.

use std::{
    io::{self, IsTerminal},
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::{Control, Database};

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// There is one terminal, and whatever prints to it has to know of the bar.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `print` with the bar out of the way.
pub(super) fn aside<T>(print: impl FnOnce() -> T) -> T {
    match &*bar() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Shows the bar until it is dropped.
pub(super) struct Progress {
    /// Dropping the sender ends the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub(super) fn start(database: &Database) -> Progress {
        if !io::stderr().is_terminal() {
            return Progress { ticker: None };
        }
        let (control, total) = (database.control(), database.size());
        let (sender, ended) = channel();
        let thread = thread::Builder::new().spawn(move || tick(&control, total, &ended));
        let ticker = thread.ok().map(|thread| (sender, thread));
        Progress { ticker }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.ticker.take() {
            drop(sender);
            // The job does not depend on the bar.
            let _ = thread.join();
        }
    }
}

fn tick(control: &Control, size: Option<u64>, ended: &Receiver<()>) {
    let started = Instant::now();
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let (read, total) = control.progress(size);
        if let (done, given @ 1..) = control.searches() {
            // What has not been read yet is taken to need as many searches for each byte.
            let share = total.map_or(1.0, |total| (read.max(1) as f64 / total as f64).min(1.0));
            if started.elapsed() >= PATIENCE {
                show_searches(
                    done,
                    (given as f64 / share) as u64,
                    total.is_some(),
                    started.elapsed(),
                );
            }
            continue;
        }
        // A co-process, or someone typing, takes long without there being much to do.
        if started.elapsed() >= PATIENCE && (total.is_some() || read > 1 << 20) {
            let mut bar = bar();
            if let Some(outdated) = bar.take_if(|bar| bar.length() != total) {
                outdated.finish_and_clear();
            }
            bar.get_or_insert_with(|| new_bar(total, read, started.elapsed()))
                .set_position(read);
        }
    }
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

/// Searches differ in length, so the time left goes by the mean of them all.
fn show_searches(done: u64, total: u64, knows_total: bool, elapsed: Duration) {
    let mut bar = bar();
    let bar = bar.get_or_insert_with(|| ProgressBar::new(total));
    let template = match knows_total {
        true => "{wide_bar} {human_pos}/{human_len} positions  {msg}",
        false => "{spinner} {human_pos} positions",
    };
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    if done > 0 {
        let left = elapsed.mul_f64(total.saturating_sub(done) as f64 / done as f64);
        bar.set_message(format!("{} left", HumanDuration(left)));
    }
    bar.set_length(total);
    bar.set_position(done);
}

fn new_bar(total: Option<u64>, read: u64, elapsed: Duration) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {bytes}/{total_bytes}  {bytes_per_sec}  {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "{spinner} {bytes}  {bytes_per_sec}  {elapsed}",
        ),
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar
        .with_style(style)
        .with_elapsed(elapsed)
        .with_position(read);
    bar.reset_eta();
    bar
}
