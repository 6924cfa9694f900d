//! Selected records in their order, to one output or to many files.

use std::{num::NonZeroU64, ops::ControlFlow};

use super::{Matcher, Note};
use crate::{
    engine::{
        Result,
        input::Source,
        output::{Seam, Splitter, Writer},
        run::{Entry, Log, Sink, Verdict},
    },
    record::Seen,
    syntax::sniff::Notation,
};

pub(super) enum Destination<'a> {
    One(Writer<'a>),
    /// It gets only the number of the records, at the end.
    Count(Writer<'a>),
    /// With the number of records in each file.
    Numbered(Splitter, NonZeroU64),
    Labelled(Splitter),
}

/// Text between records goes where the record before it went, and at the start of an input, where
/// the first one goes.
enum Previous {
    /// With the text so far.
    None(Vec<u8>),
    Dropped,
    WentTo(usize),
}

pub(super) struct RecordWriter<'a> {
    pub(super) destination: Destination<'a>,
    invert: bool,
    seen: Seen,
    written: u64,
    /// One for each file.
    seams: Vec<Seam>,
    extension: &'static str,
    previous: Previous,
}

impl<'a> RecordWriter<'a> {
    pub(super) fn new(destination: Destination<'a>, invert: bool) -> RecordWriter<'a> {
        RecordWriter {
            destination,
            invert,
            seen: Seen::default(),
            written: 0,
            seams: Vec::new(),
            extension: "",
            previous: Previous::Dropped,
        }
    }

    fn put(&mut self, part: usize, bytes: &[u8]) -> Result<()> {
        self.seams[part].wrote(bytes);
        match &mut self.destination {
            Destination::One(out) => out.put(bytes),
            Destination::Count(_) => Ok(()),
            Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                splitter.put(part, bytes)
            }
        }
    }

    fn put_record(&mut self, note: &Note, text: &[u8]) -> Result<()> {
        let part = match &mut self.destination {
            Destination::One(_) | Destination::Count(_) => 0,
            Destination::Numbered(splitter, size) => {
                splitter.part(&format!("{:06}", self.written / *size + 1), self.extension)?
            }
            Destination::Labelled(splitter) => splitter.part(&note.label, self.extension)?,
        };
        self.written += 1;
        if self.seams.len() <= part {
            self.seams.resize_with(part + 1, Seam::default);
        }
        let previous = std::mem::replace(&mut self.previous, Previous::WentTo(part));
        // Records that were neighbours stay as they were. Others are kept apart.
        if !matches!(previous, Previous::WentTo(same) if same == part) {
            self.put(part, &self.seams[part].before(note.edges))?;
        }
        if let Previous::None(preamble) = previous {
            self.put(part, &preamble)?;
        }
        self.seams[part].wrote_record(note.edges);
        self.put(part, text)
    }

    fn put_text_between(&mut self, text: &[u8]) -> Result<()> {
        match &mut self.previous {
            Previous::None(preamble) => preamble.extend_from_slice(text),
            Previous::Dropped => {}
            &mut Previous::WentTo(part) => self.put(part, text)?,
        }
        Ok(())
    }

    /// For an input without records, whose remarks have no record to go with.
    fn put_lone_preamble(&mut self) -> Result<()> {
        let previous = std::mem::replace(&mut self.previous, Previous::Dropped);
        match (previous, &mut self.destination) {
            (Previous::None(text), Destination::One(out))
                if out.replaces_input() && self.written == 0 =>
            {
                out.put(text)
            }
            _ => Ok(()),
        }
    }
}

impl Sink<Matcher> for RecordWriter<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        self.extension = match notation {
            Some(Notation::Positions) if source.settings.is_epd_file => "epd",
            Some(Notation::Positions) => "fen",
            _ => "pgn",
        };
        self.previous = Previous::None(Vec::new());
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Matcher>, _: &mut Log) -> Result<()> {
        let text = &entry.batch[entry.range];
        if entry.records == 0 && !entry.note.is_broken_text {
            return self.put_text_between(text);
        }
        let is_repeat = entry
            .note
            .fingerprint
            .is_some_and(|key| self.seen.repeat(key, ()).is_some());
        if is_repeat {
            *entry.verdict = Verdict::Ignored;
        }
        // A record in doubt does not match, so the inverse has it, and the two together are the input.
        if self.invert {
            *entry.verdict = if *entry.verdict == Verdict::Taken {
                Verdict::Ignored
            } else {
                Verdict::Taken
            };
        }
        if *entry.verdict == Verdict::Taken {
            return self.put_record(&entry.note, text);
        }
        self.previous = Previous::Dropped;
        Ok(())
    }

    fn end(
        &mut self,
        _: &Source,
        _: bool,
        _: &mut Vec<crate::Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        self.put_lone_preamble()
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        match &mut self.destination {
            Destination::One(out) => out.flush(),
            _ => Ok(ControlFlow::Continue(())),
        }
    }
}
