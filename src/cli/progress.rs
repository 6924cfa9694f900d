//! The progress bar, which shows only on a terminal and only once the work has proved to be long.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::input::Input;

const PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    pub(super) consumed: Arc<AtomicU64>,
    /// `None` if some input is a pipe.
    total: Option<u64>,
    /// `None` if no bar is to be shown.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new(inputs: &[Input]) -> Progress {
        let started = io::stderr().is_terminal().then(Instant::now);
        Progress {
            consumed: Arc::default(),
            total: started.and_then(|_| inputs.iter().map(Input::size).sum()),
            started,
            bar: None,
        }
    }

    pub(super) fn update(&mut self) {
        let Some(elapsed) = self.started.map(|started| started.elapsed()) else {
            return;
        };
        let consumed = self.consumed.load(Ordering::Relaxed);
        // A co-process, or someone typing, takes long without there being much to do.
        if self.bar.is_none() && elapsed >= PATIENCE && (self.total.is_some() || consumed > 1 << 20)
        {
            let (bar, template) = match self.total {
                Some(total) => (
                    ProgressBar::new(total),
                    "{wide_bar} {bytes}/{total_bytes}  {bytes_per_sec}  {eta} left",
                ),
                None => (
                    ProgressBar::no_length(),
                    "{spinner} {bytes}  {bytes_per_sec}  {elapsed}",
                ),
            };
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = bar
                .with_style(style)
                .with_elapsed(elapsed)
                .with_position(consumed)
                .with_finish(ProgressFinish::AndClear);
            bar.reset_eta();
            self.bar = Some(bar);
        }
        if let Some(bar) = &self.bar {
            bar.set_position(consumed);
        }
    }

    /// Runs `print` with the bar out of the way, if it `may_print`.
    pub(super) fn aside<T>(&self, may_print: bool, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) if may_print => bar.suspend(print),
            _ => print(),
        }
    }
}
