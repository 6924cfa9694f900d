//! Stepping through the items of a chunk, which every reader does, and a reader without threads.

use std::io::{self, Read};

use crate::{
    ReadOptions,
    lint::{About, Diagnostic, Finding, Location, Locator, Sequence},
    record::{self, Chunk, Chunker, Item, Items, TagTest, Text},
    syntax::encoding::{Guess, stored},
};

/// A place within one chunk.
#[derive(Default)]
pub(crate) struct Scanner {
    offset: usize,
    locator: Locator,
}

impl Scanner {
    /// For a chunk whose places count on from `start`.
    pub(crate) fn at(start: Location) -> Scanner {
        Scanner {
            offset: 0,
            locator: Locator::at(start),
        }
    }

    /// The item that starts here. `items` is the parser's scratch space.
    #[inline(always)]
    pub(crate) fn peek<'a>(
        &self,
        items: &'a mut Items,
        chunk: &'a Chunk,
        options: record::ReadOptions,
        tags_suffice: Option<TagTest<'_>>,
    ) -> Option<Item<'a>> {
        items.at_or_skimmed(chunk, self.offset, options, tags_suffice)
    }

    /// The encoding from which the item that starts here was decoded.
    #[inline(always)]
    pub(crate) fn guess(&self, chunk: &Chunk) -> Guess {
        chunk.guess_at(self.offset).0
    }

    /// How many bytes of the input, as it is stored, come before the item that starts here.
    pub(crate) fn stored_offset(&self, chunk: &Chunk) -> u64 {
        chunk.start + self.locator.stored_offset(self.offset)
    }

    /// Moves past `item`, and gives its findings their places within the chunk.
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        chunk: &Chunk,
        item: &Item<'_>,
        findings: Vec<Finding>,
        located: &mut Vec<Diagnostic>,
    ) {
        let guess = self.guess(chunk);
        if !findings.is_empty() {
            let about = About::of(item, guess);
            self.locator
                .locate(chunk.text(), self.offset, about, findings, located);
        }
        if guess.is_some() {
            self.locator
                .count_stored(item.text(), &stored(guess, item.text()));
        }
        self.offset += item.text().len();
    }

    /// How far the whole chunk reaches.
    pub(crate) fn finish(self, chunk: &Chunk) -> Location {
        self.locator.finish(chunk.text())
    }
}

/// The items of one reader, one at a time, on the calling thread.
pub(crate) struct Stream<R> {
    chunker: Chunker<Text<R>>,
    options: record::ReadOptions,
    chunk: Chunk,
    items: Items,
    scanner: Scanner,
    pub(crate) sequence: Sequence,
}

impl<R: Read> Stream<R> {
    pub(crate) const READ_SIZE: usize = 256 << 10;

    pub(crate) fn new(input: R, options: ReadOptions, read_size: usize) -> Stream<R> {
        let text = Text::new(input, options.encoding);
        Stream {
            chunker: Chunker::new(text, options.notation, read_size),
            options: options.record,
            chunk: Chunk::default(),
            items: Items::default(),
            scanner: Scanner::default(),
            sequence: Sequence::for_one_input(),
        }
    }

    /// What `read` makes of the next item, and its findings in their places.
    pub(crate) fn next<T>(
        &mut self,
        read: impl FnOnce(&Item<'_>) -> (T, Vec<Finding>),
    ) -> io::Result<Option<(T, Vec<Diagnostic>)>> {
        while self.scanner.offset == self.chunk.text().len() {
            let scanned = std::mem::take(&mut self.scanner);
            self.sequence.end_chunk(scanned.finish(&self.chunk));
            self.chunk.set_text(&[]);
            if !self.chunker.next(&mut self.chunk)? {
                return Ok(None);
            }
            self.chunk.decode(&mut self.items);
        }
        let Some(item) = self
            .scanner
            .peek(&mut self.items, &self.chunk, self.options, None)
        else {
            return Ok(None);
        };
        let (value, findings) = read(&item);
        let mut located = Vec::new();
        self.scanner
            .step(&self.chunk, &item, findings, &mut located);
        self.sequence.count_records(u64::from(item.is_record()));
        let placed = located
            .into_iter()
            .filter_map(|diagnostic| self.sequence.place(diagnostic, item.is_record()));
        Ok(Some((value, placed.collect())))
    }
}
