//! The work that needs a job's results in their order.

use std::ops::{ControlFlow, Range};

use super::{Job, Log, Verdict};
use crate::{
    Diagnostic, InputError,
    jobs::{
        Result,
        input::{Source, table::StoredRow},
        output::TextOrigin,
    },
    syntax::{encoding::Guess, sniff::Notation},
};

/// One item as the sink gets it, or several that were merged.
pub(crate) struct Entry<'a, J: Job> {
    pub(crate) source: &'a Source,
    pub(crate) note: J::Note,
    pub(crate) batch: &'a mut J::Batch,
    /// The entry's part of the batch.
    pub(crate) range: Range<usize>,
    pub(crate) records: u64,
    /// The number of the last of those records, counting through all inputs.
    pub(crate) number: u64,
    /// The sink may change the verdict, which is counted afterwards.
    pub(crate) verdict: &'a mut Verdict,
    /// The diagnostics that the sink leaves here become messages.
    pub(crate) diagnostics: &'a mut Vec<Diagnostic>,
    /// The item's row, if the input is a table and the job copies those.
    pub(crate) row: Option<&'a StoredRow>,
    /// The encoding from which the item was decoded.
    pub(crate) guess: Guess,
}

impl<J: Job> Entry<'_, J> {
    pub(crate) fn origin(&self) -> TextOrigin {
        TextOrigin::of(self.source, self.guess)
    }
}

impl<J: Job<Batch = Vec<u8>>> Entry<'_, J> {
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.batch[self.range.clone()]
    }
}

/// The work that needs the results in their order, on the calling thread.
pub(crate) trait Sink<J: Job> {
    /// `notation` is `None` for an input that is not chess.
    fn start(&mut self, _: &Source, _notation: Option<Notation>, _: &mut Log) -> Result<()> {
        Ok(())
    }

    /// The source has a record on each line, and the next ones are of this notation.
    fn switch(&mut self, _: &Source, _: Notation) -> Result<()> {
        Ok(())
    }

    /// To end the run here, call `Log::stop`.
    fn entry(&mut self, entry: Entry<'_, J>, log: &mut Log) -> Result<()>;

    /// The source has been closed. `diagnostics` concern it as a whole, and those that are left
    /// become messages.
    fn end(
        &mut self,
        _: &Source,
        _is_complete: bool,
        _diagnostics: &mut Vec<Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That becomes a message or an error afterwards.
    fn failure(&mut self, _: &InputError) -> Result<()> {
        Ok(())
    }

    /// All entries of this batch have been seen, and the sink may take it.
    fn batch(&mut self, _: &mut J::Batch) -> Result<()> {
        Ok(())
    }

    /// Called after each batch, since the next may be long in coming. Breaks if nobody is reading.
    fn flush(&mut self) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }
}
