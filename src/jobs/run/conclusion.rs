//! The notices at the end of a run, about the parts of the request that had no effect.

use std::collections::BTreeMap;

use super::Log;
use crate::{
    Database, Error, NoticeKind, OnInvalid, Report,
    book::Repertoire,
    fields::{CellWatch, FieldWatch, Needs},
    jobs::{Result, counted},
    openings::Openings,
};

pub(super) struct Conclusion {
    field_watch: FieldWatch,
    cells: CellWatch,
    /// The highest number at which a range of selected records starts.
    highest_start: Option<u64>,
    openings: Openings,
    repertoire: Option<Repertoire>,
    /// For each field, how many values did not fit its type.
    unfit: BTreeMap<String, u64>,
    unused: Vec<(&'static str, &'static str)>,
    for_games: Vec<&'static str>,
}

impl Conclusion {
    pub(super) fn new(database: &Database) -> Conclusion {
        Conclusion {
            field_watch: database.selection.field_watch.clone(),
            cells: database.selection.cells.clone(),
            highest_start: database.selection.highest_start(),
            openings: database.openings.clone(),
            repertoire: database.selection.repertoire.clone(),
            unfit: BTreeMap::new(),
            unused: database.unused.clone(),
            for_games: database.for_games.clone(),
        }
    }
}

impl Log {
    pub(crate) fn count_unfit(&mut self, field: &str, count: u64) {
        self.report.unfit_values += count;
        *self.conclusion.unfit.entry(field.to_owned()).or_default() += count;
    }

    fn conclude_repertoire(&mut self, repertoire: &Repertoire) {
        let watch = &self.conclusion.field_watch;
        if !watch
            .fields()
            .any(|field| field.needs().has(Needs::REPERTOIRE))
        {
            let text = "the repertoire had no effect, since nothing asks for `in_repertoire`, \
                `deviation` or `repertoire_moves`";
            self.notice(NoticeKind::NoEffect, text);
        }
        if let warnings @ [first, ..] = repertoire.warnings() {
            let places = counted(warnings.len() as u64, "place");
            let text = format!("the repertoire may have lost moves in {places}, as at {first}");
            self.notice(NoticeKind::Remark, text);
        }
    }

    /// An empty result that a misspelled name explains is an error, and not an answer.
    pub(super) fn conclude(&mut self) -> Result<()> {
        for (field, count) in std::mem::take(&mut self.conclusion.unfit) {
            let values = counted(count, "value");
            let text = format!("`{field}` has {values} that did not fit its type and became null");
            self.notice(NoticeKind::Dropped, text);
        }
        let mut unused = std::mem::take(&mut self.conclusion.unused);
        if self.report.has_positions && !self.report.has_games {
            let place = "on position lines, and the input holds no games";
            unused.extend(
                self.conclusion
                    .for_games
                    .iter()
                    .map(|&option| (option, place)),
            );
        }
        for (option, place) in unused {
            self.notice(
                NoticeKind::UnusedOption(option),
                format!("`{option}` has no effect {place}"),
            );
        }
        let has_read_all = !self.is_stopped() && self.report.unreadable == 0;
        if let Some(start) = self.conclusion.highest_start
            && start > self.record_offset + self.report.records
            && has_read_all
        {
            let records = counted(self.report.records, "record");
            let text = format!("there is no record {start}: the input has {records}");
            self.notice(NoticeKind::NoEffect, text);
        }
        if self.conclusion.openings.is_unused() && self.report.selected > 0 {
            let text = "the table of openings had no effect, since no opening had to be named";
            self.notice(NoticeKind::NoEffect, text);
        }
        if self.conclusion.field_watch.has_broken_variation() {
            let text = "some variations have a fault, and were read only up to it";
            self.notice(NoticeKind::Remark, text);
        }
        for remark in self.conclusion.cells.remarks() {
            self.notice(NoticeKind::Remark, remark);
        }
        for missing in self.conclusion.field_watch.missing() {
            if let Some(error) = missing.refusal {
                return Err(Error::Field(error));
            } else if missing.is_misspelled && self.report.selected == 0 {
                return Err(Error::Request(missing.message));
            }
            self.lacks_field = true;
            self.notice(NoticeKind::NoEffect, missing.message);
        }
        if let Some(repertoire) = self.conclusion.repertoire.take() {
            self.conclude_repertoire(&repertoire);
        }
        let is_fatal = matches!(self.on_invalid, OnInvalid::Fail | OnInvalid::Stop);
        if self.has_left_out && is_fatal {
            // The counts stay in the log too, where `Results::report` shows them.
            let messages = std::mem::take(&mut self.report.messages);
            return Err(Error::LeftOut(Box::new(Report {
                messages,
                ..self.report
            })));
        }
        Ok(())
    }
}
