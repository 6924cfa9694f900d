//! Cutting a stream into chunks of whole records, which can then be read apart from one another.

use std::io::{self, Read};

use super::{Unread, transcode::Mistranscoded};
use crate::syntax::{
    leaf::{self, is_line_end},
    pgn::{self, GameSyntax},
    sniff::{self, Notation},
};

/// The size of the largest record that is read.
pub(crate) const MAX_RECORD: usize = 64 << 20;

/// More than the parser needs to see past a record's end, and more than any look back.
const CONTEXT: usize = 8 << 10;

/// Reads start at this size and double, so that a small input does not pay for the pages of a large buffer.
const FIRST_READ: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Records(Notation),
    Unread(Unread),
}

/// A buffer that is filled again and again.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// Never shortened, so that a read needs no fresh zeroes to write over.
    buffer: Vec<u8>,
    length: usize,
    pub(crate) content: Content,
    pub(crate) is_first: bool,
    pub(crate) is_last: bool,
}

impl Default for Chunk {
    fn default() -> Chunk {
        Chunk {
            buffer: Vec::new(),
            length: 0,
            content: Content::Records(Notation::Pgn),
            is_first: true,
            is_last: true,
        }
    }
}

impl Chunk {
    #[inline]
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub(crate) fn notation(&self) -> Option<Notation> {
        if let Content::Records(notation) = self.content {
            Some(notation)
        } else {
            None
        }
    }

    pub(crate) fn set_text(&mut self, text: &[u8]) {
        self.length = 0;
        self.room(text.len()).copy_from_slice(text);
        self.length = text.len();
    }

    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.length + size {
            self.buffer.resize(self.length + size, 0);
        }
        &mut self.buffer[self.length..self.length + size]
    }
}

pub(crate) struct Chunker<R> {
    input: R,
    /// The most to ask for at a time. A chunk is cut after every read, so a slow pipe is answered at once.
    read_size: usize,
    next_read: usize,
    notation: Option<Notation>,
    /// What was read past the last cut.
    carry: Vec<u8>,
    is_in_oversized_record: bool,
    is_started: bool,
    is_finished: bool,
    /// A failure to report once the records before it have been handed out.
    failure: Option<io::Error>,
    scratch: GameSyntax,
}

impl<R: Read> Chunker<R> {
    /// With no `notation`, the text decides.
    pub(crate) fn new(input: R, notation: Option<Notation>, read_size: usize) -> Chunker<R> {
        Chunker {
            input,
            read_size,
            next_read: read_size.min(FIRST_READ),
            notation,
            carry: Vec::new(),
            is_in_oversized_record: false,
            is_started: false,
            is_finished: false,
            failure: None,
            scratch: GameSyntax::default(),
        }
    }

    /// Fills `chunk`, or returns false at the end. An input that is read to its end has a last chunk, if an empty one.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> io::Result<bool> {
        if self.is_finished {
            return self.failure.take().map_or(Ok(false), Err);
        }
        if chunk.buffer.len() > 16 * self.read_size.max(CONTEXT) {
            *chunk = Chunk::default();
        }
        chunk.set_text(&self.carry);
        let (content, cut) = self.fill(chunk);
        self.carry.clear();
        self.carry.extend_from_slice(&chunk.text()[cut..]);
        chunk.is_last =
            self.is_finished && self.failure.as_ref().is_none_or(Mistranscoded::is_cause_of);
        (chunk.content, chunk.length, chunk.is_first) = (content, cut, !self.is_started);
        self.is_started = true;
        Ok(true)
    }

    /// Reads until there is a place to cut.
    fn fill(&mut self, chunk: &mut Chunk) -> (Content, usize) {
        let (mut searched, mut parsed) = (0, 0);
        loop {
            let (is_complete, is_idle) = self.read(chunk);
            let text = chunk.text();
            let notation = match self
                .notation
                .map(Ok)
                .or_else(|| sniff::sniff(text, self.is_finished))
            {
                None => continue,
                Some(Ok(notation)) => *self.notation.insert(notation),
                Some(Err(kind)) => {
                    self.is_finished = true;
                    return (Content::Unread(Unread::NotChess(kind)), text.len());
                }
            };
            if self.is_in_oversized_record {
                return (
                    Content::Unread(Unread::Overflow),
                    self.skip_oversized(text, notation),
                );
            } else if is_complete {
                return (Content::Records(notation), text.len());
            }
            let is_oversized = text.len() > MAX_RECORD + CONTEXT;
            let cut = match notation {
                Notation::Positions => last_line_end(text, searched),
                Notation::Pgn => {
                    let boundary = pgn::last_boundary(text, searched);
                    // Parsing a growing record over and over would take quadratic time.
                    let is_worth_parsing = text.len() < 32 * CONTEXT
                        || text.len() > 2 * parsed
                        || (is_idle && ends_with_result(text));
                    if boundary.is_some_and(|_| !is_idle)
                        || !(is_worth_parsing
                            || boundary.is_some()
                            || is_oversized
                            || self.is_finished)
                    {
                        boundary.unwrap_or(0)
                    } else {
                        parsed = text.len();
                        self.last_settled_end(text, boundary.unwrap_or(0))
                    }
                }
            };
            if cut > 0 || self.is_finished {
                return (Content::Records(notation), cut);
            } else if is_oversized {
                self.is_in_oversized_record = true;
                return (Content::Unread(Unread::Oversized), before_context(text));
            }
            searched = text.len().saturating_sub(CONTEXT);
        }
    }

    /// Reads once. Says whether the text is now complete, and whether the input may have no more for the moment.
    fn read(&mut self, chunk: &mut Chunk) -> (bool, bool) {
        loop {
            match self.input.read(chunk.room(self.next_read)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(count) => {
                    chunk.length += count;
                    self.is_finished = count == 0;
                    let is_idle = count < self.next_read;
                    self.next_read = (2 * count).max(self.next_read).min(self.read_size);
                    return (count == 0, is_idle);
                }
                Err(error) => {
                    let is_complete = Mistranscoded::is_cause_of(&error);
                    (self.is_finished, self.failure) = (true, Some(error));
                    return (is_complete, true);
                }
            }
        }
    }

    /// The end of the last section that no further text can change.
    fn last_settled_end(&mut self, text: &[u8], mut end: usize) -> usize {
        let mut settled = end;
        while end < text.len() {
            let section = self.scratch.parse(&text[end..]);
            end += section.length;
            settled = if section.is_settled { end } else { settled };
        }
        if self.scratch.tokens.capacity() > CONTEXT {
            self.scratch = GameSyntax::default();
        }
        settled
    }

    /// How much of `text` is still the oversized record.
    fn skip_oversized(&mut self, text: &[u8], notation: Notation) -> usize {
        let resume = match notation {
            Notation::Pgn => pgn::next_likely_start(text, text.len().min(CONTEXT / 4)),
            Notation::Positions => {
                Some(leaf::rest_of_line(text).1.len()).filter(|&end| end < text.len())
            }
        };
        match resume {
            Some(resume) => {
                // The end of the input, if that is what was read, comes again with the next read.
                self.is_finished &= self.failure.is_some();
                self.is_in_oversized_record = false;
                resume
            }
            None if self.is_finished => text.len(),
            None => before_context(text),
        }
    }
}

/// A carriage return at the very end may be half of a CRLF.
fn last_line_end(text: &[u8], from: usize) -> usize {
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    memchr::memrchr2(b'\n', b'\r', &text[from.min(text.len())..]).map_or(0, |at| from + at + 1)
}

/// Where to cut so that `CONTEXT` bytes stay behind, without parting a CRLF.
fn before_context(text: &[u8]) -> usize {
    let cut = text.len().saturating_sub(CONTEXT);
    cut - usize::from(text[..cut].ends_with(b"\r"))
}

fn ends_with_result(text: &[u8]) -> bool {
    let content = text.trim_ascii_end();
    text.last().copied().is_some_and(is_line_end)
        && pgn::Outcome::ALL
            .iter()
            .any(|outcome| content.ends_with(outcome.text().as_bytes()))
}
