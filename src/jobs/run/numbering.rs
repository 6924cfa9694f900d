//! Telling each worker how many records and lines came before its chunk.
//!
//! Workers count their chunks at the same time, and each passes the running total to the next.

use std::{
    ops::ControlFlow,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
};

use crate::jobs::input::Extent;

/// What lies before a place in the input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    /// In all inputs.
    pub(super) records: u64,
    /// In the current input.
    pub(super) lines: u64,
}

impl Count {
    pub(super) fn after(self, extent: Extent) -> Count {
        Count {
            records: self.records + extent.records,
            lines: self.lines + extent.lines,
        }
    }
}

/// Links each chunk to the one before.
pub(super) struct CountChain {
    last: Receiver<Count>,
}

/// One chunk's link.
pub(super) struct CountLink {
    before: Receiver<Count>,
    after: SyncSender<Count>,
}

impl CountChain {
    /// The first record gets the number after `records`.
    pub(super) fn new(records: u64) -> CountChain {
        let (first, last) = sync_channel(1);
        // The send cannot fail: the channel is empty, and its receiver is alive.
        let _ = first.send(Count { records, lines: 0 });
        CountChain { last }
    }

    pub(super) fn next(&mut self) -> CountLink {
        let (after, last) = sync_channel(1);
        let before = std::mem::replace(&mut self.last, last);
        CountLink { before, after }
    }
}

impl CountLink {
    /// What came before this chunk. Breaks if the run has ended.
    pub(super) fn wait(&self, starts_input: bool) -> ControlFlow<(), Count> {
        match self.before.recv() {
            Ok(before) if starts_input => ControlFlow::Continue(Count { lines: 0, ..before }),
            Ok(before) => ControlFlow::Continue(before),
            Err(_) => ControlFlow::Break(()),
        }
    }

    /// Tells the next chunk what comes before it.
    pub(super) fn pass_on(self, count: Count) {
        // The send fails only for the last chunk, which has no successor.
        let _ = self.after.send(count);
    }
}
