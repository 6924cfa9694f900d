//! Selected records in their order, to one output or to many files.

use std::{borrow::Cow, num::NonZeroU64, ops::ControlFlow};

use crate::{
    host::output::Splitter,
    jobs::{
        Result,
        input::{Source, table::StoredRow},
        output::{Edges, Join, Seam, TableWriter, TextOrigin, Writer},
    },
    syntax::sniff::Notation,
};

pub(super) enum Destination<'a> {
    One(Writer<'a>),
    /// An output that gets only the number of the records, at the end.
    Count(Writer<'a>),
    /// Numbered files, each with this many records.
    Numbered(Splitter, NonZeroU64),
    Labelled(Splitter),
}

impl Destination<'_> {
    /// Takes text with its origin, or bytes without one.
    fn put(&mut self, part: usize, origin: Option<TextOrigin>, bytes: &[u8]) -> Result<()> {
        match self {
            Destination::One(out) => out.put_either(origin, bytes),
            Destination::Count(_) => Ok(()),
            Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => match origin {
                Some(origin) => splitter.put_text(part, origin, bytes),
                None => splitter.put(part, bytes),
            },
        }
    }
}

/// Text between records goes where the record before it went, and at the start of an input, where
/// the first one goes.
enum Previous {
    /// No record of the input has come yet. This is the text before the first one.
    None(Vec<(TextOrigin, Vec<u8>)>),
    Dropped,
    WentTo(usize),
}

pub(super) struct RecordWriter<'a> {
    destination: Destination<'a>,
    /// The writer of tables, if the records are rows.
    table: Option<TableWriter>,
    /// The number in the name of the first numbered file.
    first_number: u64,
    written: u64,
    /// One seam for each file.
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

    /// Writes texts that stay together. They may have been stored in different encodings.
    fn put(
        &mut self,
        part: usize,
        edges: Edges,
        texts: &[(TextOrigin, &[u8])],
        join: Join,
    ) -> Result<()> {
        if self.table.is_none() && !matches!(self.destination, Destination::Count(_)) {
            let whole: Cow<'_, [u8]> = match texts {
                [(_, text)] => (*text).into(),
                _ => texts.iter().flat_map(|(_, text)| *text).copied().collect(),
            };
            let separator = self.seams[part].before(edges, &whole, join)?;
            self.destination.put(part, None, &separator)?;
        }
        let mut put = |part, origin, bytes: &[u8]| self.destination.put(part, origin, bytes);
        for &(origin, text) in texts {
            match &mut self.table {
                Some(table) => table.put_lines(part, origin, text, &mut put)?,
                None => put(part, Some(origin), text)?,
            }
        }
        Ok(())
    }

    /// Takes note of text that may be written after all input has been read.
    pub(super) fn foresee(&mut self, origin: TextOrigin, text: &[u8]) {
        if let Destination::One(out) = &mut self.destination {
            out.encodings.foresee(origin, text);
        }
    }

    /// A `row` of a table is written in place of the text.
    pub(super) fn put_record(
        &mut self,
        labels: &[String],
        edges: Edges,
        origin: TextOrigin,
        text: &[u8],
        row: Option<&StoredRow>,
    ) -> Result<()> {
        let mut second_part = None;
        let part = match &mut self.destination {
            Destination::One(_) | Destination::Count(_) => 0,
            Destination::Numbered(splitter, size) => {
                let number = self.first_number + self.written / *size;
                splitter.part(&format!("{number:06}"), self.extension)?
            }
            Destination::Labelled(splitter) => {
                let first =
                    splitter.part(labels.first().map_or("", String::as_str), self.extension)?;
                if let Some(label) = labels.get(1) {
                    second_part = Some(splitter.part(label, self.extension)?);
                }
                first
            }
        };
        self.written += 1;
        self.put_in_part(part, edges, origin, text, row)?;
        match second_part {
            Some(second) if second != part => self.put_in_part(second, edges, origin, text, row),
            _ => Ok(()),
        }
    }

    fn put_in_part(
        &mut self,
        part: usize,
        edges: Edges,
        origin: TextOrigin,
        text: &[u8],
        row: Option<&StoredRow>,
    ) -> Result<()> {
        if self.seams.len() <= part {
            self.seams.push(match &self.destination {
                Destination::One(_) | Destination::Count(_) => Seam::default(),
                Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                    splitter.first_seam(part)
                }
            });
        }
        // Records that were neighbours stay as they were. Others are kept apart.
        let (join, preamble) = match std::mem::replace(&mut self.previous, Previous::WentTo(part)) {
            Previous::WentTo(same) if same == part => (Join::Neighbour, Vec::new()),
            Previous::None(preamble) => (Join::Apart, preamble),
            _ => (Join::Apart, Vec::new()),
        };
        let mut texts: Vec<_> = preamble
            .iter()
            .map(|(from, text)| (*from, &text[..]))
            .collect();
        match row.filter(|_| self.table.is_some()) {
            None if texts.is_empty() => return self.put(part, edges, &[(origin, text)], join),
            None => texts.push((origin, text)),
            Some(_) => {}
        }
        self.put(part, edges, &texts, join)?;
        if let (Some(table), Some(row)) = (&mut self.table, row) {
            let mut put = |part, origin, bytes: &[u8]| self.destination.put(part, origin, bytes);
            table.put(part, row, None, &mut put)?;
        }
        Ok(())
    }

    pub(super) fn skip_record(&mut self) {
        self.previous = Previous::Dropped;
    }

    pub(super) fn put_text_between(&mut self, origin: TextOrigin, text: &[u8]) -> Result<()> {
        match &mut self.previous {
            Previous::None(preamble) => preamble.push((origin, text.to_vec())),
            Previous::Dropped => {}
            &mut Previous::WentTo(part) => {
                self.put(part, Edges::default(), &[(origin, text)], Join::Neighbour)?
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
            table.finish(files, &mut |part, origin, bytes| {
                self.destination.put(part, origin, bytes)
            })?;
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
            (Previous::None(texts), Destination::One(out))
                if out.replaces_input() && self.written == 0 && self.table.is_none() =>
            {
                texts
                    .iter()
                    .try_for_each(|(origin, text)| out.put_text(*origin, text))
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

/// The extension of the files into which the records of a source are split.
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
