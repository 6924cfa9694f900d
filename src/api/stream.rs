//! The items of one reader, one at a time, on the calling thread.

use std::io::{self, Read};

use crate::{
    lint::{Diagnostic, Finding, Locator, Sequence},
    record::{Chunk, Chunker, Item, Items, ReadOptions, Text},
    syntax::sniff::Notation,
};

pub(crate) struct Stream<R> {
    chunker: Chunker<Text<R>>,
    options: ReadOptions,
    chunk: Chunk,
    offset: usize,
    items: Items,
    locator: Locator,
    pub(crate) sequence: Sequence,
}

impl<R: Read> Stream<R> {
    pub(crate) const READ_SIZE: usize = 64 << 10;

    pub(crate) fn new(
        input: R,
        notation: Option<Notation>,
        options: ReadOptions,
        read_size: usize,
    ) -> Stream<R> {
        Stream {
            chunker: Chunker::new(Text::new(input, None), notation, read_size),
            options,
            chunk: Chunk::default(),
            offset: 0,
            items: Items::default(),
            locator: Locator::default(),
            sequence: Sequence::for_one_input(),
        }
    }

    /// What `read` makes of the next item, and its findings in their places.
    pub(crate) fn next<T>(
        &mut self,
        read: impl FnOnce(&Item<'_>) -> (T, Vec<Finding>),
    ) -> io::Result<Option<(T, Vec<Diagnostic>)>> {
        while self.offset == self.chunk.text().len() {
            self.sequence
                .end_chunk(std::mem::take(&mut self.locator).finish(self.chunk.text()));
            self.chunk.set_text(&[]);
            self.offset = 0;
            if !self.chunker.next(&mut self.chunk)? {
                return Ok(None);
            }
        }
        let Some(item) = self.items.at(&self.chunk, self.offset, self.options) else {
            return Ok(None);
        };
        let (value, findings) = read(&item);
        let mut diagnostics = Vec::new();
        if !findings.is_empty() {
            self.locator.locate(
                self.chunk.text(),
                self.offset,
                &item,
                findings,
                &mut diagnostics,
            );
        }
        self.offset += item.text().len();
        self.sequence.count_records(u64::from(item.is_record()));
        let placed = diagnostics
            .into_iter()
            .filter_map(|diagnostic| self.sequence.place(diagnostic, item.is_record()));
        Ok(Some((value, placed.collect())))
    }
}
