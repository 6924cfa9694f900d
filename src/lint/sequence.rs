//! The part of linting that needs the records in their order: numbers, lines, and findings that span records.

use super::{
    Diagnostic, Location, Settings, Severity, diagnostic::About, finding::Pending, rules::input,
};
use crate::{
    record::{Item, Seen},
    syntax::{pgn::ConflictMark, sniff::Notation},
};

#[derive(Default)]
pub(crate) struct Sequence {
    chunk_start: Location,
    /// Within the current input.
    records: u64,
    has_error: bool,
    is_in_conflict: bool,
    /// The name of each input, and how many records came before it.
    inputs: Vec<(String, u64)>,
    /// With the record's number among all inputs, in as few bytes as will do.
    seen: Seen<[u8; 5]>,
}

impl Sequence {
    pub(crate) fn for_one_input() -> Sequence {
        Sequence {
            inputs: vec![(String::new(), 0)],
            ..Sequence::default()
        }
    }

    pub(crate) fn start_input(&mut self, name: &str) {
        let earlier = self.records_in_all();
        self.inputs.push((name.to_owned(), earlier));
        (
            self.chunk_start,
            self.records,
            self.has_error,
            self.is_in_conflict,
        ) = (Location::default(), 0, false, false);
    }

    pub(crate) fn end_chunk(&mut self, extent: Location) {
        self.chunk_start = self.chunk_start.then(extent);
    }

    #[inline]
    pub(crate) fn count_records(&mut self, count: u64) {
        self.records += count;
    }

    /// The number of the latest record, counting through all inputs.
    #[inline]
    pub(crate) fn records_in_all(&self) -> u64 {
        self.inputs.last().map_or(0, |(_, earlier)| *earlier) + self.records
    }

    /// Completes a diagnostic of the latest item, or drops it if earlier records have made it needless.
    pub(crate) fn place(
        &mut self,
        mut diagnostic: Diagnostic,
        is_in_record: bool,
    ) -> Option<Diagnostic> {
        diagnostic.shift(self.chunk_start);
        diagnostic.record = is_in_record.then_some(self.records);
        match diagnostic.detail.pending {
            None => {}
            Some(Pending::Duplicate(fingerprint)) => {
                let [number @ .., _, _, _] = self.records_in_all().to_le_bytes();
                let [a, b, c, d, e] = self.seen.repeat(fingerprint, number)?;
                let first = self.describe(u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]));
                diagnostic.message = format!("{} {first}", diagnostic.message);
            }
            Some(Pending::Conflict(mark)) => {
                let was_in_conflict =
                    std::mem::replace(&mut self.is_in_conflict, mark != ConflictMark::End);
                if was_in_conflict && mark != ConflictMark::Start {
                    return None;
                }
            }
        }
        self.has_error |= diagnostic.severity == Severity::Error;
        Some(diagnostic)
    }

    /// The warning for an input that has ended with nothing in it.
    pub(crate) fn end_input(&self, settings: &Settings) -> Option<Diagnostic> {
        let finding =
            input::no_records(settings).filter(|_| self.records == 0 && !self.has_error)?;
        let nothing = Item::Between {
            text: &[],
            notation: Notation::Pgn,
            tokens: &[],
            is_whole_input: true,
        };
        Some(Diagnostic::new(
            finding,
            Location::default(),
            &[],
            &About::of(&nothing),
        ))
    }

    fn describe(&self, number: u64) -> String {
        let input = self
            .inputs
            .partition_point(|(_, earlier)| *earlier < number)
            - 1;
        let (name, earlier) = &self.inputs[input];
        let place = if input + 1 == self.inputs.len() {
            String::new()
        } else {
            format!(" of {name}")
        };
        format!("record {}{place}", number - earlier)
    }
}
