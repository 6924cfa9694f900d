//! The part of linting that needs the records in their order: numbers, lines, and findings that
//! span records.

use super::{
    About, Diagnostic, Location, Related, Settings, Severity,
    finding::Pending,
    rules::input,
    tournament::{Events, Place, Question},
};
use crate::{
    record::{Item, Seen},
    syntax::{pgn::ConflictMark, sniff::Notation, text::printable},
    twins::{self, Found, GameKey},
};

#[derive(Default)]
pub(crate) struct Sequence {
    chunk_start: Location,
    /// Within the current input.
    records: u64,
    has_error: bool,
    is_in_conflict: bool,
    inputs: Vec<InputStart>,
    /// With the record's number among all inputs, in as few bytes as will do.
    seen: Seen<[u8; 5]>,
    twins: twins::Index,
    events: Events,
}

#[derive(Default)]
struct InputStart {
    name: String,
    /// How many records were read before this input.
    earlier: u64,
    /// How many records at its start are left to other shards.
    skipped: u64,
}

impl Sequence {
    pub(crate) fn for_one_input() -> Sequence {
        Sequence {
            inputs: vec![InputStart::default()],
            ..Sequence::default()
        }
    }

    pub(crate) fn start_input(&mut self, name: &str, skipped: u64) {
        self.inputs.push(InputStart {
            name: name.to_owned(),
            earlier: self.records_in_all(),
            skipped,
        });
        self.chunk_start = Location::default();
        self.records = 0;
        self.has_error = false;
        self.is_in_conflict = false;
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
        self.inputs.last().map_or(0, |input| input.earlier) + self.records
    }

    /// Completes a diagnostic of the latest item, or drops it if earlier records have made it
    /// needless.
    pub(crate) fn place(
        &mut self,
        mut diagnostic: Diagnostic,
        is_in_record: bool,
    ) -> Option<Diagnostic> {
        diagnostic.shift(self.chunk_start);
        let skipped = self.inputs.last().map_or(0, |input| input.skipped);
        diagnostic.record = is_in_record.then_some(skipped + self.records);
        for related in &mut diagnostic.detail.related {
            related.record = diagnostic.record;
        }
        match diagnostic.detail.pending.take() {
            None => {}
            Some(Pending::Tournament(question)) => {
                diagnostic = self.compare(diagnostic, &question)?
            }
            Some(Pending::Duplicate(fingerprint)) => {
                let [number @ .., _, _, _] = self.records_in_all().to_le_bytes();
                let [a, b, c, d, e] = self.seen.repeat(fingerprint, number)?;
                let first = self.describe(u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]));
                diagnostic.message = format!("{} {first}", diagnostic.message);
            }
            Some(Pending::Twin(key)) => diagnostic.message = self.find_twin(&key)?,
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
            0,
            &mut About::of(&nothing, None),
        ))
    }

    /// The message for the latest game, if it has a twin. The index is in memory, and cannot fail.
    fn find_twin(&mut self, key: &GameKey) -> Option<String> {
        let found = self.twins.find(key).ok()?;
        if let Found::Copies(group) = &found {
            self.twins.add_copy(group, key).ok()?;
            return Some(format!(
                "this is a twin of {}",
                self.describe(group.first_record)
            ));
        }
        self.twins.add_game(key, self.records_in_all()).ok()?;
        let other = self.describe(found.other_result()?);
        Some(format!(
            "this is a twin of {other}, but their results conflict"
        ))
    }

    /// Completes a diagnostic that stands only if an earlier game of its event goes against it.
    fn compare(&mut self, mut diagnostic: Diagnostic, question: &Question) -> Option<Diagnostic> {
        let here = Place {
            record: self.records_in_all(),
            line: diagnostic.line,
            column: diagnostic.column,
            end_column: diagnostic.end_column,
        };
        let clash = self.events.answer(question, here)?;
        let other = clash.other;
        diagnostic.message = format!(
            "{} in {}, line {}",
            printable(&clash.message),
            self.describe(other.record),
            other.line
        );
        diagnostic.help = Some(question.topic.help().to_owned());
        let (file, record) = self.find(other.record);
        diagnostic.detail.related.push(Related {
            file: file.map(str::to_owned),
            line: other.line,
            column: other.column,
            end_column: other.end_column,
            record: Some(record),
            message: "the other game".to_owned(),
            excerpt: None,
            is_likeliest: true,
        });
        Some(diagnostic)
    }

    /// The input of a record, unless it is the current one, and the record's number within it.
    fn find(&self, number: u64) -> (Option<&str>, u64) {
        let input = self.inputs.partition_point(|input| input.earlier < number) - 1;
        let InputStart {
            name,
            earlier,
            skipped,
        } = &self.inputs[input];
        let is_current = input + 1 == self.inputs.len();
        (
            Some(name.as_str()).filter(|_| !is_current),
            skipped + (number - earlier),
        )
    }

    fn describe(&self, number: u64) -> String {
        match self.find(number) {
            (Some(name), number) => format!("record {number} of {name}"),
            (None, number) => format!("record {number}"),
        }
    }
}
