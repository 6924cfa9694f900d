//! Stepping through the items of a task, whether that is text or the rows of a table.

use std::ops::ControlFlow;

use super::{
    numbering::{Count, CountLink},
    rows::RowView,
};
use crate::{
    api::Scanner,
    jobs::input::{Extent, Source, table::StoredRow},
    lint::{Diagnostic, Finding, Location},
    record::{Chunk, ChunkContent, Item, Items, Place, ReadOptions, Row, RowText, TagTest},
    syntax::{leaf::skip_blank, sniff::Notation, text::count_lines},
};

/// How a worker reads its tasks.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) options: ReadOptions,
    pub(super) keeps_partial: bool,
    pub(super) copies_rows: bool,
    /// There are no other workers.
    pub(super) is_alone: bool,
}

/// The memory that each item is parsed into.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub(super) items: Items,
    pub(super) row: Row,
    pub(super) row_text: RowText,
    /// A row that was not UTF-8.
    pub(super) decoded: Vec<u8>,
}

/// An item, and where it is.
pub(super) struct Found<'a> {
    pub(super) item: Item<'a>,
    pub(super) place: Place<'a>,
    pub(super) notation: Option<Notation>,
    /// A row counts as a record even if its cell is empty.
    pub(super) is_record: bool,
    pub(super) changes_notation: bool,
    /// The row as it is stored, if the job copies rows.
    pub(super) row: Option<StoredRow>,
    pub(super) row_view: Option<RowView<'a>>,
}

/// The loop is compiled for each kind of cursor, so that lines of FEN do not pay for what rows need.
pub(super) trait Cursor<'a> {
    /// The next item. Call `pass` before asking for another.
    fn peek<'b>(
        &mut self,
        scratch: &'b mut Scratch,
        tags_suffice: Option<TagTest<'_>>,
    ) -> Option<Found<'b>>
    where
        'a: 'b;

    /// Moves past the item, and gives its findings their places.
    fn pass(
        &mut self,
        item: &Item<'_>,
        row_view: Option<RowView<'_>>,
        findings: Vec<Finding>,
        located: &mut Vec<Diagnostic>,
    );

    /// Whether the last record was cut off, and how far a chunk of text reaches.
    fn finish(self) -> (bool, Option<Location>);
}

/// The records and lines before the cursor, and the link to the next chunk if the total has not
/// been passed on yet.
type Counting = Option<(Count, Option<CountLink>)>;

impl Reading {
    /// Finds out what came before the chunk. With other workers, the chunk is counted first, so
    /// that they need not wait for the real work. Breaks if the run has ended.
    pub(super) fn count(
        self,
        chunk: &Chunk,
        scratch: &mut Scratch,
        link: Option<CountLink>,
    ) -> ControlFlow<(), Counting> {
        let Some(link) = link else {
            return ControlFlow::Continue(None);
        };
        let own = (!self.is_alone).then(|| self.count_whole(chunk, &mut scratch.items));
        let before = link.wait(chunk.is_first)?;
        let Some(own) = own else {
            return ControlFlow::Continue(Some((before, Some(link))));
        };
        link.pass_on(Count {
            records: before.records + own.records,
            lines: before.lines + own.lines,
        });
        ControlFlow::Continue(Some((before, None)))
    }

    fn count_whole(self, chunk: &Chunk, items: &mut Items) -> Count {
        let (mut records, mut offset) = (0, 0);
        // Only the ends of the games matter here, so all of them are skimmed.
        while let Some(item) = items.at_or_skimmed(chunk, offset, self.options, Some(&|_| true)) {
            records += u64::from(item.is_record() && !(self.keeps_partial && is_cut_off(&item)));
            offset += item.text().len();
        }
        let lines = count_lines(chunk.text());
        Count { records, lines }
    }
}

pub(super) struct TextCursor<'a> {
    source: &'a Source,
    chunk: &'a Chunk,
    options: ReadOptions,
    keeps_partial: bool,
    scanner: Scanner,
    count: Counting,
    is_cut_off: bool,
}

impl<'a> TextCursor<'a> {
    pub(super) fn new(
        source: &'a Source,
        chunk: &'a Chunk,
        reading: Reading,
        count: Counting,
    ) -> TextCursor<'a> {
        TextCursor {
            source,
            chunk,
            options: source.settings.options(reading.options),
            keeps_partial: reading.keeps_partial,
            scanner: Scanner::default(),
            count,
            is_cut_off: false,
        }
    }

    /// For a chunk that is one part of a task, and has this much of the task before it.
    pub(super) fn after(self, before: Extent) -> TextCursor<'a> {
        let scanner = Scanner::at(Location::new(before.bytes, before.lines, 0));
        TextCursor { scanner, ..self }
    }

    /// Moves the count past the item, and says where the item is.
    fn number(&mut self, item: &Item<'_>, place: &mut Place<'_>) {
        let Some((count, _)) = &mut self.count else {
            return;
        };
        let text = item.text();
        let blank = &text[..text.len() - skip_blank(text).len()];
        count.records += u64::from(item.is_record());
        place.record = count.records;
        // A shard that starts inside a file does not know what came before.
        if !self.source.starts_late {
            place.line = count.lines + count_lines(blank) + 1;
            place.offset = Some(self.scanner.stored_offset(self.chunk) + blank.len() as u64);
        }
        count.lines += count_lines(text);
    }
}

impl<'a> Cursor<'a> for TextCursor<'a> {
    #[inline(always)]
    fn peek<'b>(
        &mut self,
        scratch: &'b mut Scratch,
        tags_suffice: Option<TagTest<'_>>,
    ) -> Option<Found<'b>>
    where
        'a: 'b,
    {
        let chunk = self.chunk;
        let item = self
            .scanner
            .peek(&mut scratch.items, chunk, self.options, tags_suffice)?;
        if self.keeps_partial && is_cut_off(&item) {
            self.is_cut_off = true;
            return None;
        }
        let mut place = Place {
            file: &self.source.name,
            guess: self.scanner.guess(chunk),
            ..Place::default()
        };
        if self.count.is_some() {
            self.number(&item, &mut place);
        }
        Some(Found {
            is_record: item.is_record(),
            item,
            place,
            notation: match chunk.content {
                ChunkContent::Records(notation) => Some(notation),
                ChunkContent::Unread(_) => None,
            },
            changes_notation: false,
            row: None,
            row_view: None,
        })
    }

    #[inline(always)]
    fn pass(
        &mut self,
        item: &Item<'_>,
        _: Option<RowView<'_>>,
        findings: Vec<Finding>,
        located: &mut Vec<Diagnostic>,
    ) {
        self.scanner.step(self.chunk, item, findings, located);
    }

    fn finish(self) -> (bool, Option<Location>) {
        if let Some((count, Some(link))) = self.count {
            link.pass_on(count);
        }
        (self.is_cut_off, Some(self.scanner.finish(self.chunk)))
    }
}

/// Whether the item is a game in the middle of which the input ends.
fn is_cut_off(item: &Item<'_>) -> bool {
    let Item::Game(game) = item else { return false };
    let is_unfinished = game.ends_input() && game.syntax.marker.is_none();

    let is_only_header = game.syntax.plies == 0;
    is_unfinished
        && (is_only_header
            || game.damage().is_some()
            || (!game.text.ends_with(b"\n") && !game.is_playable()))
}
