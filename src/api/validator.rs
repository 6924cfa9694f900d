//! Validation, as `chesskit validate` does it.

use std::{
    io::{self, Read},
    time::SystemTime,
};

use super::{ParseError, ReadOptions, stream::Stream};
use crate::{
    Diagnostic, EnPassantMode, Rule, Severity, Summary,
    lint::{self, Level, Settings},
};

/// Finds what is wrong with PGN, FEN or EPD. The notation is detected from the text.
///
/// ```
/// use chesskit::{Severity, Validator};
///
/// let validator = Validator::new().level("missing-check", Some(Severity::Error))?;
/// let mut found = Vec::new();
/// let pgn = "1. e4 d5 2. Bb5 *";
/// let summary = validator.validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))?;
/// assert_eq!((summary.records, summary.invalid), (1, 1));
/// let line = "1:13: error[missing-check]: `Bb5` gives check; in SAN it is `Bb5+`";
/// assert_eq!(found[0].to_string(), line);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Validator {
    pub(crate) settings: Settings,
    pub(crate) options: ReadOptions,
}

impl Validator {
    /// With every rule at its default level, and any en-passant convention accepted.
    pub fn new() -> Validator {
        Validator::default()
    }

    /// Makes an en-passant field that this convention would not write an error.
    #[must_use]
    pub fn en_passant(mut self, mode: EnPassantMode) -> Validator {
        self.settings.en_passant = Some(mode);
        self
    }

    /// Sets the time after which a date lies in the future. By default the system's clock is read.
    /// WebAssembly in a browser has none, so there no date is in the future without this.
    #[must_use]
    pub fn now(mut self, now: SystemTime) -> Validator {
        self.settings.now = Some(now);
        self
    }

    /// Sets how [`validate`](Validator::validate) reads its input.
    #[must_use]
    pub fn options(mut self, options: ReadOptions) -> Validator {
        self.options = options;
        self
    }

    /// Sets the severity of a rule, or with `None` turns it off. `tournament` stands for all the
    /// rules that compare the games of an event. It fails if there is no rule of that name.
    pub fn level(
        mut self,
        rule: &str,
        severity: Option<Severity>,
    ) -> Result<Validator, ParseError> {
        let level = severity.map_or(Level::Allow, |severity| {
            if severity == Severity::Error {
                Level::Deny
            } else {
                Level::Warn
            }
        });
        self.settings.levels.set_all(Rule::named(rule)?, level);
        Ok(self)
    }

    /// Reads `input` to its end, and gives each finding to `report` in the order of the text. Only
    /// the reader can fail.
    pub fn validate<R: Read>(
        &self,
        input: R,
        mut report: impl FnMut(Diagnostic),
    ) -> io::Result<Summary> {
        if self.options.has_record_per_line {
            let text = "only a database reads a record from each line";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, text));
        }
        let mut options = self.options;
        options.record.proves_moves = true;
        options.record = self.settings.options(options.record);
        let mut stream = Stream::new(input, options, Stream::<R>::READ_SIZE);
        let mut summary = Summary {
            files: 1,
            ..Summary::default()
        };
        while let Some((is_skipped, diagnostics)) =
            stream.next(|item| (Summary::is_skipped(item), lint::check(item, &self.settings)))?
        {
            summary.skipped += u64::from(is_skipped);
            summary.count(&diagnostics);
            diagnostics.into_iter().for_each(&mut report);
        }
        let last = stream.sequence.end_input(&self.settings);
        summary.count(last.as_slice());
        last.into_iter().for_each(report);
        Ok(Summary {
            records: stream.sequence.records_in_all(),
            ..summary
        })
    }
}
