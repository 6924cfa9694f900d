//! Findings that are known, as a job sees them. The host reads and writes their file.

use std::path::Path;

use super::{Result, run::Log};
use crate::{Database, Diagnostic};

pub(crate) type Baseline = Box<dyn KnownFindings>;

/// Reads the baseline, if there is a path, and keeps outputs from replacing it.
pub(crate) fn open(
    path: Option<&Path>,
    is_updating: bool,
    database: &mut Database,
) -> Result<Option<Baseline>> {
    database.protected.extend(path.map(Path::to_owned));
    path.map(|path| super::system::open_baseline(path, is_updating))
        .transpose()
}

pub(crate) trait KnownFindings: Send {
    /// Records that the run reads this file, and so can tell whether the file's entries are stale.
    fn note_file(&mut self, file: &str);

    /// Removes the findings that are known, and says how many.
    fn excuse(&mut self, file: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<u64>;

    /// Ends the run. `is_whole` says whether all inputs were read. Gives the number of entries that
    /// matched nothing.
    fn finish(self: Box<Self>, is_whole: bool, log: &mut Log) -> Result<u64>;
}
