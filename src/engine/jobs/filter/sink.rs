//! Selected records in their order, to one output or to many files.

use std::{num::NonZeroU64, ops::ControlFlow};

use crate::{
    engine::{
        Result,
        input::{Source, table::StoredRow},
        output::{Edges, Join, Seam, Splitter, TableWriter, Writer},
    },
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

impl Destination<'_> {
    fn put(&mut self, part: usize, bytes: &[u8]) -> Result<()> {
        match self {
            Destination::One(out) => out.put(bytes),
            Destination::Count(_) => Ok(()),
            Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                splitter.put(part, bytes)
            }
        }
    }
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
    destination: Destination<'a>,
    /// If the records are rows.
    table: Option<TableWriter>,
    /// The number in the name of the first numbered file.
    first_number: u64,
    written: u64,
    /// One for each file.
    seams: Vec<Seam>,
    extension: &'static str,
    previous: Previous,
}

impl<'a> RecordWriter<'a> {
    pub(super) fn new(
        destination: Destination<'a>,
        table: Option<TableWriter>,
    ) -> RecordWriter<'a> {
        let first_number = match &destination {
            Destination::Numbered(splitter, _) => splitter.last_number() + 1,
            _ => 1,
        };
        RecordWriter {
            destination,
            table,
            first_number,
            written: 0,
            seams: Vec::new(),
            extension: "",
            previous: Previous::Dropped,
        }
    }

    fn put(&mut self, part: usize, edges: Edges, bytes: &[u8], join: Join) -> Result<()> {
        if let Some(table) = &mut self.table {
            return table.put_lines(part, bytes, &mut |part, bytes| {
                self.destination.put(part, bytes)
            });
        }
        if !matches!(self.destination, Destination::Count(_)) {
            let separator = self.seams[part].before(edges, bytes, join)?;
            self.destination.put(part, &separator)?;
        }
        self.destination.put(part, bytes)
    }

    /// A `row` of a table is written in place of the text.
    pub(super) fn put_record(
        &mut self,
        label: &str,
        edges: Edges,
        text: &[u8],
        row: Option<&StoredRow>,
    ) -> Result<()> {
        let part = match &mut self.destination {
            Destination::One(_) | Destination::Count(_) => 0,
            Destination::Numbered(splitter, size) => {
                let number = self.first_number + self.written / *size;
                splitter.part(&format!("{number:06}"), self.extension)?
            }
            Destination::Labelled(splitter) => splitter.part(label, self.extension)?,
        };
        self.written += 1;
        if self.seams.len() <= part {
            self.seams.push(match &self.destination {
                Destination::One(_) | Destination::Count(_) => Seam::default(),
                Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                    splitter.first_seam(part)
                }
            });
        }
        // Records that were neighbours stay as they were. Others are kept apart.
        let (join, mut preamble) =
            match std::mem::replace(&mut self.previous, Previous::WentTo(part)) {
                Previous::WentTo(same) if same == part => (Join::Neighbour, Vec::new()),
                Previous::None(preamble) => (Join::Apart, preamble),
                _ => (Join::Apart, Vec::new()),
            };
        match (&mut self.table, row) {
            (Some(table), Some(row)) => {
                let mut put = |part, bytes: &[u8]| self.destination.put(part, bytes);
                if !preamble.is_empty() {
                    table.put_lines(part, &preamble, &mut put)?;
                }
                table.put(part, row, None, &mut put)
            }
            _ if preamble.is_empty() => self.put(part, edges, text, join),
            _ => {
                preamble.extend_from_slice(text);
                self.put(part, edges, &preamble, join)
            }
        }
    }

    pub(super) fn skip_record(&mut self) {
        self.previous = Previous::Dropped;
    }

    pub(super) fn put_text_between(&mut self, text: &[u8]) -> Result<()> {
        match &mut self.previous {
            Previous::None(preamble) => preamble.extend_from_slice(text),
            Previous::Dropped => {}
            &mut Previous::WentTo(part) => {
                self.put(part, Edges::default(), text, Join::Neighbour)?
            }
        }
        Ok(())
    }

    /// Checks that the source's rows, if it has such, fit under the header of the earlier ones.
    pub(super) fn admit(&mut self, source: &Source) -> Result<()> {
        self.table
            .as_mut()
            .map_or(Ok(()), |table| table.start(source))
    }

    /// Ends the tables. A single output gets its header even without a row.
    pub(super) fn finish(mut self) -> Result<Destination<'a>> {
        let is_one = matches!(self.destination, Destination::One(_));
        if let Some(table) = self.table {
            let files = self.seams.len().max(usize::from(is_one));
            table.finish(files, &mut |part, bytes| self.destination.put(part, bytes))?;
        }
        Ok(self.destination)
    }

    pub(super) fn start_source(&mut self, extension: &'static str) {
        self.extension = extension;
        self.previous = Previous::None(Vec::new());
    }

    /// The remarks of an input without records have no record to go with.
    pub(super) fn end_source(&mut self) -> Result<()> {
        let previous = std::mem::replace(&mut self.previous, Previous::Dropped);
        match (previous, &mut self.destination) {
            (Previous::None(text), Destination::One(out))
                if out.replaces_input() && self.written == 0 && self.table.is_none() =>
            {
                out.put(text)
            }
            _ => Ok(()),
        }
    }

    /// Whether the records' text is not needed.
    pub(super) fn only_counts(&self) -> bool {
        matches!(self.destination, Destination::Count(_))
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(&self.destination, Destination::One(out) if out.is_closed())
    }

    pub(super) fn flush(&mut self) -> Result<ControlFlow<()>> {
        match &mut self.destination {
            Destination::One(out) => out.flush(),
            _ => Ok(ControlFlow::Continue(())),
        }
    }
}

/// For the files into which the records of a source are split.
pub(super) fn extension(source: &Source, notation: Option<Notation>) -> &'static str {
    if let Some(table) = &source.table {
        return table.extension();
    }
    match notation {
        Some(Notation::Positions) if source.settings.is_epd_file => "epd",
        Some(Notation::Positions) => "fen",
        _ => "pgn",
    }
}
