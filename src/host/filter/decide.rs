//! The decisions that depend on other records: whether one is known, or is a duplicate.

use std::ops::ControlFlow;

use super::{
    Filter, Keep, Matcher,
    backlog::{Backlog, HeldSource, Plan},
    held::{Decision, Held},
    key::{Index, Key, Match},
    report::{DropReporter, Other},
    sink::{RecordWriter, extension},
};
use crate::{
    Database, Diagnostic, Error,
    jobs::{
        Result,
        input::{Source, table::StoredRow},
        run::{Entry, Log, Sink, Verdict},
    },
    record::ReadOptions,
    syntax::sniff::Notation,
};

/// Takes the records in their order, and passes on those that are to be written.
pub(super) struct Decider<'a> {
    writer: RecordWriter<'a>,
    invert: bool,
    options: ReadOptions,
    /// The records of other files.
    known: Option<Index>,
    duplicates: Duplicates,
    reporter: DropReporter,
}

enum Duplicates {
    Stay,
    FirstStays(Box<Index>),
    BestStays(Box<Backlog>),
}

impl<'a> Decider<'a> {
    pub(super) fn new(
        filter: &Filter,
        database: &Database,
        writer: RecordWriter<'a>,
        known: Option<Index>,
        reporter: DropReporter,
    ) -> Decider<'a> {
        let duplicates = match (filter.unique, filter.keep) {
            (None, _) => Duplicates::Stay,
            (_, Keep::Best) => Duplicates::BestStays(Backlog::new(database.reads_rows()).into()),
            _ => Duplicates::FirstStays(Index::new(filter.report.is_some()).into()),
        };
        Decider {
            writer,
            invert: filter.invert,
            options: database.options.record,
            known,
            duplicates,
            reporter,
        }
    }

    /// The earlier or known record of which this one is a copy, if that is certain already.
    fn original(&mut self, key: &Key, record: u64, log: &mut Log) -> Result<Option<Other>> {
        if let Some(known) = &mut self.known {
            match known.look_up(key)? {
                Match::Copy(other) => return Ok(Some(Other::Known(other))),
                Match::OtherResult(it) => self.reporter.conflict(record, Other::Known(it), log),
                Match::New => {}
            }
        }
        if let Duplicates::FirstStays(seen) = &mut self.duplicates {
            match seen.insert(key, record)? {
                Match::Copy(other) => return Ok(Some(Other::Input(other))),
                Match::OtherResult(it) => self.reporter.conflict(record, Other::Input(it), log),
                Match::New => {}
            }
        }
        Ok(None)
    }

    /// Decides what becomes of an entry, and sets its verdict. A record that waits counts as a
    /// match for now.
    fn decide(&mut self, entry: &mut Entry<'_, Matcher>, log: &mut Log) -> Result<Decision> {
        if entry.records == 0 && !entry.note.is_broken_text {
            return Ok(Decision::FollowRecord);
        }
        let mut waits = false;
        if let Some(key) = &entry.note.key {
            if let Some(other) = self.original(key, entry.number, log)? {
                let description = &entry.note.description;
                self.reporter.dropped(entry.number, description, other)?;
                *entry.verdict = Verdict::Ignored;
            } else {
                waits = matches!(self.duplicates, Duplicates::BestStays(_));
            }
        }
        // A record that cannot be judged does not match, so an inverted filter writes it. The two
        // outputs together are then the whole input.
        if self.invert {
            *entry.verdict = match *entry.verdict {
                Verdict::Taken => Verdict::Ignored,
                _ => Verdict::Taken,
            };
        }
        Ok(match *entry.verdict {
            _ if waits => Decision::Wait,
            Verdict::Taken => Decision::Write,
            _ => Decision::Drop,
        })
    }

    /// Writes what has been held back, and says how many records have been dropped.
    pub(super) fn finish(
        mut self,
        plan: Plan,
        log: &mut Log,
    ) -> Result<(RecordWriter<'a>, DropReporter)> {
        drop(self.known);
        if let Duplicates::BestStays(backlog) = self.duplicates {
            backlog.write(plan, &mut self.writer, &mut self.reporter, log)?;
        }
        if !self.invert {
            self.reporter.say_counts(log);
        }
        Ok((self.writer, self.reporter))
    }
}

impl Sink<Matcher> for Decider<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        self.writer.admit(source)?;
        self.reporter.inputs.start_source(&source.name);
        let extension = extension(source, notation);
        let is_text = source.table.as_ref().is_none_or(|table| table.is_text());
        match &mut self.duplicates {
            Duplicates::BestStays(_) if !is_text => {
                let text = "of the same rows in Parquet, only the first can be kept, not the best";
                return Err(Error::Request(format!("{}: {text}", source.name)));
            }
            Duplicates::BestStays(backlog) => backlog.sources.push(HeldSource {
                input: source.input,
                extension,
                options: source.settings.options(self.options),
            }),
            _ => self.writer.start_source(extension),
        }
        Ok(())
    }

    fn entry(&mut self, mut entry: Entry<'_, Matcher>, log: &mut Log) -> Result<()> {
        self.reporter.inputs.reach(entry.number);
        let decision = self.decide(&mut entry, log)?;
        let key = entry.note.key.take();
        let row_text = entry.row.map(StoredRow::text);
        let mut held = Held {
            origin: entry.origin(),
            decision,
            source: 0,
            record: (entry.records > 0).then_some(entry.number),
            edges: entry.note.edges,
            labels: entry.note.labels.as_slice().into(),
            description: &entry.note.description,
            text: match &row_text {
                _ if decision == Decision::Drop || self.writer.only_counts() => b"",
                Some(text) => text,
                None => entry.bytes(),
            },
        };
        let Duplicates::BestStays(backlog) = &mut self.duplicates else {
            return held.write(&mut self.writer, entry.row);
        };
        self.writer.foresee(held.origin, held.text);
        held.source = backlog.sources.len() as u32 - 1;
        let Some(key) = key.filter(|_| decision == Decision::Wait) else {
            return backlog.hold(&held);
        };
        if let Some(other) = backlog.rank(&held, key, entry.note.rank)? {
            self.reporter
                .conflict(entry.number, Other::Input(other), log);
        }
        Ok(())
    }

    fn end(&mut self, _: &Source, _: bool, _: &mut Vec<Diagnostic>, _: &mut Log) -> Result<()> {
        self.writer.end_source()
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.writer.flush()
    }
}
