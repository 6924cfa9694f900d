//! The totals of a validation.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Diagnostic, Severity};
use crate::record::{Item, NoStart};

/// What a validation has read and found. It serialises to the keys of the command line's JSON
/// summary.
///
/// ```
/// let pgn = "1. e4 *\n\n1. e5 *\n";
/// let summary = chesskit::Validator::new().validate(pgn.as_bytes(), |_| {})?;
/// assert_eq!((summary.records, summary.invalid), (2, 1));
/// assert_eq!(summary.rules["illegal-move"], 1);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The inputs that were read.
    pub files: u64,
    /// Games and position lines.
    pub records: u64,
    /// The records with at least one error.
    pub invalid: u64,
    /// The games of other variants.
    pub skipped: u64,
    /// The findings that are errors.
    pub errors: u64,
    /// The findings that are warnings.
    pub warnings: u64,
    /// The number of findings of each rule that has any.
    pub rules: BTreeMap<&'static str, u64>,
    /// Inputs that could not be read to their end.
    pub unreadable: u64,
    /// Findings that a baseline excuses. They are in no other count.
    pub baselined: u64,
    /// Entries of the baseline that matched nothing.
    pub stale: u64,
    /// Findings that were fixed. They are in no other count.
    pub fixed: u64,
}

impl Summary {
    /// Counts the findings of one item.
    pub(crate) fn count(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
            }
            *self.rules.entry(diagnostic.rule).or_default() += 1;
        }
        let spoils_record = |diagnostic: &Diagnostic| {
            diagnostic.severity == Severity::Error && diagnostic.record.is_some()
        };
        self.invalid += u64::from(diagnostics.iter().any(spoils_record));
    }

    #[inline]
    pub(crate) fn is_skipped(item: &Item<'_>) -> bool {
        let Item::Game(game) = item else { return false };
        game.rules().is_none() && game.start() == Err(NoStart::OtherVariant)
    }
}
