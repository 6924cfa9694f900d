//! Findings that are known, as a job sees them. The host reads and writes their file.

use std::fmt;

use super::{Result, run::Log};
use crate::Diagnostic;

/// Findings that are known, and pass. `Baseline::open` has an example.
#[derive(Debug)]
pub struct Baseline(pub(crate) Box<dyn KnownFindings>);

pub(crate) trait KnownFindings: fmt::Debug + Send {
    /// The run reads this file, and so can judge the entries that belong to it.
    fn note_file(&mut self, file: &str);

    /// Removes the findings that are known, and says how many.
    fn excuse(&mut self, file: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<u64>;

    /// After the run, which `is_whole` if it has read everything. Gives the number of entries that
    /// matched nothing.
    fn finish(self: Box<Self>, is_whole: bool, log: &mut Log) -> Result<u64>;
}
