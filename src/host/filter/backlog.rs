//! Keeping the best copy of each record, which is known only once all records have been read.
//!
//! Everything that may be written waits in a store. Sorting brings the copies together, the best
//! first, so that only two are in memory at a time. The resulting changes are sorted back into the
//! order of the input.

use std::collections::HashSet;

use super::{
    best::Rank,
    held::{Decision, Held},
    join::BestCopy,
    key::{Index, Key},
    matcher::labels_of,
    report::{DropReporter, Other},
    sink::RecordWriter,
};
use crate::{
    Control,
    fields::{Field, Record},
    host::{
        output::Spool,
        sorter::{Sorted, Sorter},
    },
    jobs::{Result, output::Edges, run::Log},
    record::{Items, Place, ReadOptions},
    syntax::sniff::Notation,
    twins::{Address, Store, damaged},
};

/// The memory for the texts, and for each of the two sorts. The rest goes to temporary files.
const MEMORY: usize = 24 << 20;

/// The first byte of a group's sort key says whether its copies are only dropped, or are games that
/// must lose nothing.
const EXACT: u8 = 0;
const GAME: u8 = 1;
const GROUP_LENGTH: usize = 17;

/// The first byte of a change. The number of the best copy follows, or the new text.
const DROPPED: u8 = 0;
const REWRITTEN: u8 = 1;

/// What is remembered of each source.
pub(super) struct HeldSource {
    /// The index of its input.
    pub(super) input: usize,
    /// The extension for the files of a split.
    pub(super) extension: &'static str,
    pub(super) options: ReadOptions,
}

pub(super) struct Backlog {
    texts: Store<Spool>,
    games: Index,
    /// The address of each record that waits, by its group and its rank.
    ranking: Sorter,
    pub(super) sources: Vec<HeldSource>,
    /// Rows cannot be joined, so a row stays if it has annotations that the better ones lack.
    has_rows: bool,
}

/// How the records that have waited are written.
pub(super) struct Plan {
    pub(super) invert: bool,
    pub(super) limit: Option<u64>,
    pub(super) label_field: Option<Field>,
    pub(super) control: Control,
}

impl Backlog {
    pub(super) fn new(has_rows: bool) -> Backlog {
        Backlog {
            texts: Store::new(Spool::new(0), MEMORY),
            games: Index::new(false),
            ranking: Sorter::new(MEMORY),
            sources: Vec::new(),
            has_rows,
        }
    }

    /// Stores a record or a text whose fate does not depend on later records.
    pub(super) fn hold(&mut self, held: &Held<'_>) -> Result<()> {
        held.store(&mut self.texts)?;
        Ok(())
    }

    /// Stores a record, and ranks it among its copies. Returns the number of a record that differs
    /// from it only in the game's result.
    pub(super) fn rank(&mut self, held: &Held<'_>, key: Key, rank: Rank) -> Result<Option<u64>> {
        let address = held.store(&mut self.texts)?;
        let mut notes = Vec::new();
        let (kind, group, conflict) = match key {
            Key::Exact(fingerprint) => (EXACT, fingerprint.0, None),
            Key::Game(mut key) => {
                let own_notes = std::mem::take(&mut key.notes).into_iter();
                if self.has_rows {
                    notes.extend(own_notes.flat_map(u64::to_le_bytes));
                }
                let (group, conflict) = self.games.group(&key, held.record.unwrap_or(0))?;
                (GAME, group.offset().into(), conflict)
            }
        };
        let order = [&[kind][..], &group.to_be_bytes(), &rank.sort_key()].concat();
        self.ranking.push(&order, &[&address.0, &notes])?;
        Ok(conflict)
    }

    pub(super) fn write(
        mut self,
        plan: Plan,
        writer: &mut RecordWriter<'_>,
        reporter: &mut DropReporter,
        log: &mut Log,
    ) -> Result<()> {
        drop(self.games);
        let chooser = Chooser {
            texts: &mut self.texts,
            sources: &self.sources,
            has_rows: self.has_rows,
            changes: Sorter::new(MEMORY),
        };
        let changes = chooser.choose(self.ranking.finish(plan.control.clone())?)?;
        let mut changes = changes.finish(plan.control)?;
        let mut next_change = next_entry(&mut changes)?;
        let (mut current_source, mut written) = (None, 0);
        for stored in self.texts.into_strings()? {
            log.check_cancelled()?;
            if writer.is_closed() {
                break;
            }
            let (address, bytes) = stored?;
            let mut held = Held::read(&bytes)?;
            let source = &self.sources[held.source as usize];
            if current_source.replace(held.source) != Some(held.source) {
                writer.end_source()?;
                writer.start_source(source.extension);
            }
            let change = next_change.take_if(|(changed, _)| *changed == address.0);
            if change.is_some() {
                next_change = next_entry(&mut changes)?;
            }
            let change = change.as_ref().and_then(|(_, change)| change.split_first());
            // The log has counted a record that waits as one without a better copy.
            let mut is_counted = held.decision == Decision::Write;
            if held.decision == Decision::Wait {
                let is_copy = matches!(change, Some((&DROPPED, _)));
                is_counted = !plan.invert;
                held.decision = match is_copy == plan.invert {
                    true => Decision::Write,
                    false => Decision::Drop,
                };
            }
            if held.decision == Decision::Write && plan.limit.is_some_and(|it| written >= it) {
                held.decision = Decision::Drop;
            }
            let is_written = held.decision == Decision::Write;
            match (change, held.record) {
                (Some((&DROPPED, best)), Some(record)) => {
                    let best = u64::from_le_bytes(*best.first_chunk().ok_or_else(damaged)?);
                    reporter.dropped(record, held.description, Other::Input(best))?;
                }
                (Some((_, text)), _) if is_written => {
                    let mut items = Items::default();
                    let item = items.first(text, Notation::Pgn, source.options);
                    // The game may have got the tag that names its file.
                    if let Some(field) = plan.label_field.as_ref().filter(|it| it.reads_only_tags())
                    {
                        held.labels =
                            labels_of(field, &Record::new(&item, Place::default())).into();
                    }
                    held.origin.was_ascii = held.text.is_ascii();
                    (held.text, held.edges) = (text, Edges::of(&item));
                    reporter.joined_count += 1;
                }
                _ => {}
            }
            if held.record.is_some() {
                written += u64::from(is_written);
                match (is_counted, is_written) {
                    (true, false) => log.drop_record(source.input, true),
                    (false, true) => log.restore_record(source.input),
                    _ => {}
                }
            }
            held.write(writer, None)?;
        }
        writer.end_source()
    }
}

fn next_entry(sorted: &mut Sorted) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
    Ok(sorted
        .next()?
        .map(|(key, value)| (key.to_vec(), value.to_vec())))
}

/// Works out which records are dropped, and which get a new text.
struct Chooser<'a> {
    texts: &'a mut Store<Spool>,
    sources: &'a [HeldSource],
    has_rows: bool,
    /// The changes, sorted by the address of their record.
    changes: Sorter,
}

impl Chooser<'_> {
    fn choose(mut self, mut ranking: Sorted) -> Result<Sorter> {
        let mut next = next_entry(&mut ranking)?;
        while let Some((order, best)) = next {
            next = next_entry(&mut ranking)?;
            let group = &order[..GROUP_LENGTH];
            let is_copy = |entry: &mut (Vec<u8>, Vec<u8>)| entry.0.starts_with(group);
            if !next.as_mut().is_some_and(is_copy) {
                continue;
            }
            let (best_address, notes) = address_and_notes(&best)?;
            let mut kept_notes: HashSet<[u8; 8]> = notes.iter().copied().collect();
            let bytes = self.texts.get(best_address)?;
            let best = Held::read(&bytes)?;
            let best_record = best.record.unwrap_or(0).to_le_bytes();
            let mut joined = BestCopy::new(best.text, self.options(&best));
            while let Some((_, copy)) = next.take_if(is_copy) {
                let (address, notes) = address_and_notes(&copy)?;
                let is_dropped = if group[0] == GAME && !self.has_rows {
                    let bytes = self.texts.get(address)?;
                    let copy = Held::read(&bytes)?;
                    joined.add(copy.text, self.options(&copy))
                } else {
                    let count = kept_notes.len();
                    kept_notes.extend(notes);
                    kept_notes.len() == count
                };
                if is_dropped {
                    self.changes.push(&address.0, &[&[DROPPED], &best_record])?;
                }
                next = next_entry(&mut ranking)?;
            }
            if let Some(text) = joined.finish() {
                self.changes.push(&best_address.0, &[&[REWRITTEN], &text])?;
            }
        }
        Ok(self.changes)
    }

    fn options(&self, held: &Held<'_>) -> ReadOptions {
        self.sources[held.source as usize].options
    }
}

fn address_and_notes(ranked: &[u8]) -> Result<(Address, &[[u8; 8]])> {
    let (address, notes) = ranked.split_first_chunk().ok_or_else(damaged)?;
    Ok((Address(*address), notes.as_chunks().0))
}
