//! The decisions that depend on other records: whether one is a duplicate, and whether it is the
//! best.

use std::ops::ControlFlow;

use super::{
    Filter, Keep, Matcher,
    best::Contest,
    index::Index,
    sink::{RecordWriter, extension},
};
use crate::{
    Diagnostic,
    engine::{
        Control, Error, NoticeKind, Result, counted,
        held::{self, Piece},
        input::{Source, table::StoredRow},
        run::{Entry, Log, Sink, Verdict},
        sorter::Sorter,
    },
    syntax::sniff::Notation,
};

pub(super) struct Sieve<'a> {
    writer: RecordWriter<'a>,
    invert: bool,
    /// The records of other files.
    known: Option<Index>,
    duplicates: Duplicates,
    known_count: u64,
    duplicate_count: u64,
}

enum Duplicates {
    Stay,
    FirstStays(Box<Index>),
    BestStays(Box<Backlog>),
}

/// Everything that may be written, held back until the best records are known.
struct Backlog {
    pieces: Sorter,
    contest: Contest,
    /// That of each source, for the files of a split.
    extensions: Vec<&'static str>,
}

/// The first byte of a piece's `extra`, before its label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// It is text between records, and goes where they go.
    Follows,
    Written,
    Dropped,
    /// It is in the contest.
    Undecided,
}

impl Fate {
    const ALL: [Fate; 4] = [Fate::Follows, Fate::Written, Fate::Dropped, Fate::Undecided];
}

impl<'a> Sieve<'a> {
    pub(super) fn new(filter: &Filter, writer: RecordWriter<'a>, known: Option<Index>) -> Self {
        let duplicates = match (filter.unique, filter.keep) {
            (None, _) => Duplicates::Stay,
            (Some(_), Keep::First) => Duplicates::FirstStays(Box::default()),
            (Some(_), Keep::Best) => Duplicates::BestStays(Box::new(Backlog {
                pieces: Sorter::new(held::MEMORY),
                contest: Contest::new(),
                extensions: Vec::new(),
            })),
        };
        Sieve {
            writer,
            invert: filter.invert,
            known,
            duplicates,
            known_count: 0,
            duplicate_count: 0,
        }
    }

    /// Sets the verdict too. One that is undecided counts as a match for now.
    fn decide(&mut self, entry: &mut Entry<'_, Matcher>) -> Result<Fate> {
        if entry.records == 0 && !entry.note.is_broken_text {
            return Ok(Fate::Follows);
        }
        let mut is_undecided = false;
        if let Some(key) = &entry.note.key {
            if let Some(known) = &mut self.known
                && known.contains(key)?
            {
                self.known_count += 1;
                *entry.verdict = Verdict::Ignored;
            } else if let Duplicates::FirstStays(seen) = &mut self.duplicates
                && seen.is_repeat(key)?
            {
                self.duplicate_count += 1;
                *entry.verdict = Verdict::Ignored;
            } else if let Duplicates::BestStays(backlog) = &mut self.duplicates {
                backlog.contest.enter(key, entry.note.rank)?;
                is_undecided = true;
            }
        }
        // A record that cannot be judged does not match, so the inverse has it, and the two
        // together are the input.
        if self.invert {
            *entry.verdict = match *entry.verdict {
                Verdict::Taken => Verdict::Ignored,
                _ => Verdict::Taken,
            };
        }
        Ok(match *entry.verdict {
            _ if is_undecided => Fate::Undecided,
            Verdict::Taken => Fate::Written,
            _ => Fate::Dropped,
        })
    }

    /// Writes what has been held back, up to `limit` records, and says what has been dropped.
    pub(super) fn finish(
        mut self,
        limit: Option<u64>,
        control: Control,
        log: &mut Log,
    ) -> Result<RecordWriter<'a>> {
        let duplicates = std::mem::replace(&mut self.duplicates, Duplicates::Stay);
        if let Duplicates::BestStays(backlog) = duplicates {
            self.write_backlog(*backlog, limit, control, log)?;
        }
        if self.known_count > 0 && !self.invert {
            let records = counted(self.known_count, "known record");
            log.notice(NoticeKind::Dropped, format!("{records} dropped"));
        }
        if self.duplicate_count > 0 && !self.invert {
            let records = counted(self.duplicate_count, "duplicate");
            log.notice(NoticeKind::Dropped, format!("{records} dropped"));
        }
        Ok(self.writer)
    }

    fn write_backlog(
        &mut self,
        backlog: Backlog,
        limit: Option<u64>,
        control: Control,
        log: &mut Log,
    ) -> Result<()> {
        let losers = backlog.contest.losers(control.clone())?;
        let mut pieces = backlog.pieces.finish(control)?;
        let (mut source, mut entrant, mut written) = (None, 0, 0);
        while !self.writer.is_closed()
            && let Some((_, value)) = pieces.next()?
        {
            let piece = Piece::read(value)?;
            if source.replace(piece.number) != Some(piece.number) {
                self.writer.end_source()?;
                self.writer
                    .start_source(backlog.extensions[piece.number as usize]);
            }
            let (mut fate, label) = (Fate::ALL[usize::from(piece.extra[0])], &piece.extra[1..]);
            let mut is_counted = fate == Fate::Written;
            if fate == Fate::Undecided {
                let has_lost = losers.has(entrant);
                entrant += 1;
                self.duplicate_count += u64::from(has_lost);
                is_counted = !self.invert;
                fate = if has_lost == self.invert {
                    Fate::Written
                } else {
                    Fate::Dropped
                };
            }
            if fate == Fate::Written && limit.is_some_and(|limit| written >= limit) {
                fate = Fate::Dropped;
            }
            if piece.is_record {
                written += u64::from(fate == Fate::Written);
                match (is_counted, fate == Fate::Written) {
                    (true, false) => log.drop_record(piece.input as usize, true),
                    (false, true) => log.restore_record(piece.input as usize),
                    _ => {}
                }
            }
            self.write(fate, &String::from_utf8_lossy(label), piece, None)?;
        }
        self.writer.end_source()
    }

    fn write(
        &mut self,
        fate: Fate,
        label: &str,
        piece: Piece<'_>,
        row: Option<&StoredRow>,
    ) -> Result<()> {
        match fate {
            Fate::Follows => self.writer.put_text_between(piece.text),
            Fate::Written => self.writer.put_record(label, piece.edges, piece.text, row),
            Fate::Dropped | Fate::Undecided => {
                self.writer.skip_record();
                Ok(())
            }
        }
    }
}

impl Sink<Matcher> for Sieve<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        self.writer.admit(source)?;
        let extension = extension(source, notation);
        let is_text = source.table.as_ref().is_none_or(|table| table.is_text());
        match &mut self.duplicates {
            Duplicates::BestStays(_) if !is_text => {
                let text = "of the same rows in Parquet, only the first can be kept, not the best";
                return Err(Error::Request(format!("{}: {text}", source.name)));
            }
            Duplicates::BestStays(backlog) => backlog.extensions.push(extension),
            _ => self.writer.start_source(extension),
        }
        Ok(())
    }

    fn entry(&mut self, mut entry: Entry<'_, Matcher>, _: &mut Log) -> Result<()> {
        let fate = self.decide(&mut entry)?;
        let piece = Piece {
            input: entry.source.input as u32,
            is_record: entry.records > 0,
            edges: entry.note.edges,
            text: match entry.row {
                _ if fate == Fate::Dropped => b"",
                Some(row) => row.block.text(row.index),
                None => entry.bytes(),
            },
            ..Piece::default()
        };
        let Duplicates::BestStays(backlog) = &mut self.duplicates else {
            return self.write(fate, &entry.note.label, piece, entry.row);
        };
        let piece = Piece {
            // The order is kept, so it is enough to number the sources.
            number: backlog.extensions.len() as u64 - 1,
            extra: &[&[fate as u8], entry.note.label.as_bytes()].concat(),
            ..piece
        };
        piece.hold(b"", &mut backlog.pieces)
    }

    fn end(&mut self, _: &Source, _: bool, _: &mut Vec<Diagnostic>, _: &mut Log) -> Result<()> {
        self.writer.end_source()
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.writer.flush()
    }
}
