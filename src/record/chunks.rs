//! Cutting a stream into chunks of whole records, which can then be read apart from one another.

use std::{
    io::{self, Read},
    ops::Range,
};

use super::{Item, Items, ReadOptions, Unread, transcode::InvalidBytes};
use crate::syntax::{
    encoding::{self, Encoding, Guess},
    leaf::{self, is_line_end},
    pgn::{self, Finality, GameSyntax, SectionKind},
    sniff::{self, Notation},
};

/// The size of the largest record that is read.
pub(crate) const MAX_RECORD: usize = 64 << 20;

/// This many bytes are more than the parser needs to see past a record's end, and more than any
/// look back.
const CONTEXT: usize = 8 << 10;

/// Reads start at this size and double, so that a small input does not pay for the pages of a large
/// buffer.
const FIRST_READ: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChunkContent {
    Records(Notation),
    Unread(Unread),
}

/// A buffer that is filled again and again.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// The buffer is never shortened, so that a read needs no fresh zeroes to write over.
    buffer: Vec<u8>,
    length: usize,
    /// The range and the original encoding of each item that was not UTF-8, in their order.
    guessed: Vec<(Range<usize>, Encoding)>,
    /// The offset of the chunk in its input.
    pub(crate) start: u64,
    pub(crate) content: ChunkContent,
    pub(crate) is_first: bool,
    pub(crate) is_last: bool,
}

impl Default for Chunk {
    fn default() -> Chunk {
        Chunk {
            buffer: Vec::new(),
            length: 0,
            guessed: Vec::new(),
            start: 0,
            content: ChunkContent::Records(Notation::Pgn),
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

    /// Converts each item that is not UTF-8 to UTF-8, so that whatever reads the chunk sees only
    /// text. What is too large to be read, or is not chess, stays as it is.
    pub(crate) fn decode(&mut self, items: &mut Items) {
        if matches!(self.content, ChunkContent::Unread(_)) || encoding::is_utf8(self.text()) {
            return;
        }
        let (mut decoded, mut guessed) = (Vec::with_capacity(2 * self.length), Vec::new());
        let mut offset = 0;
        while let Some(item) =
            items.at_or_skimmed(self, offset, ReadOptions::default(), Some(&|_| true))
        {
            offset += item.text().len();
            let (text, guess) = match item {
                Item::Unread { text, .. } => (text.into(), None),
                _ => encoding::decode(item.text()),
            };
            guessed.extend(guess.map(|it| (decoded.len()..decoded.len() + text.len(), it)));
            decoded.extend_from_slice(&text);
        }
        (self.length, self.buffer, self.guessed) = (decoded.len(), decoded, guessed);
    }

    /// The encoding from which the text at `offset` was decoded, and the offset up to which that
    /// encoding holds. No item may reach past it, so that no item has two encodings, wherever the
    /// chunks were cut.
    #[inline]
    pub(crate) fn guess_at(&self, offset: usize) -> (Guess, usize) {
        let earlier = self
            .guessed
            .partition_point(|(range, _)| range.end <= offset);
        match self.guessed.get(earlier) {
            None => (None, self.length),
            Some((range, _)) if offset < range.start => (None, range.start),
            Some((range, encoding)) => (Some(encoding), range.end),
        }
    }

    /// The parts of the text that each were decoded with one guess, in their order.
    pub(crate) fn guessed_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.guessed.iter().map(|(range, _)| range.clone())
    }

    /// Replaces the text with bytes that are not decoded yet.
    pub(crate) fn set_text(&mut self, text: &[u8]) {
        self.guessed.clear();
        self.length = 0;
        self.room(text.len()).copy_from_slice(text);
        self.length = text.len();
    }

    /// Makes the text longer, and gives the new bytes to be filled.
    pub(crate) fn extend_by(&mut self, size: usize) -> &mut [u8] {
        self.room(size);
        self.length += size;
        &mut self.buffer[self.length - size..self.length]
    }

    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.length + size {
            self.buffer.resize(self.length + size, 0);
        }
        &mut self.buffer[self.length..self.length + size]
    }
}

/// What a read says about the input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReadState {
    /// The read filled the buffer, so more is probably waiting.
    Full,
    /// The input may have no more for the moment.
    Paused,
    /// The text has reached its end.
    Complete,
}

/// What is known about a chunk in which no cut has been found yet.
#[derive(Default)]
struct CutSearch {
    /// There is no boundary before this offset.
    searched: usize,
    /// The chunk's length when it was last parsed.
    parsed: usize,
    /// The chunk's first record is past a limit.
    is_oversized: bool,
}

/// What to do with the rest of an input whose start is not chess.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnNotChess {
    Stop,
    Copy,
    /// The start was not chess, and the rest of the input is being copied.
    Copying,
}

pub(crate) struct Chunker<R> {
    input: R,
    /// The most to ask for at a time. A chunk is cut after every read, so a slow pipe is answered
    /// at once.
    read_size: usize,
    next_read: usize,
    notation: Option<Notation>,
    /// What was read past the last cut.
    carry: Vec<u8>,
    /// How many bytes come before the last cut.
    cut_so_far: u64,
    is_in_oversized_record: bool,
    on_not_chess: OnNotChess,
    /// Whether the text stops short of its input's end, as that of a shard does.
    is_continued: bool,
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
            cut_so_far: 0,
            is_in_oversized_record: false,
            on_not_chess: OnNotChess::Stop,
            is_continued: false,
            is_started: false,
            is_finished: false,
            failure: None,
            scratch: GameSyntax::default(),
        }
    }

    /// Hands out all of an input that is not chess, unread, for a caller that copies every byte.
    pub(crate) fn read_past_foreign_start(&mut self) {
        self.on_not_chess = OnNotChess::Copy;
    }

    /// Says that the text starts at this offset of its input, where a record starts.
    pub(crate) fn start_at(&mut self, offset: u64) {
        (self.cut_so_far, self.is_started) = (offset, offset > 0);
    }

    /// Says that more records follow the text, so that its last game is not taken for cut off.
    pub(crate) fn expect_continuation(&mut self) {
        self.is_continued = true;
    }

    /// Fills `chunk`, or returns false at the end. An input that is read to its end always has a
    /// last chunk, which may be empty.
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
        chunk.is_last = self.is_finished
            && !self.is_continued
            && self.failure.as_ref().is_none_or(InvalidBytes::is_cause_of);
        chunk.is_first = !self.is_started;
        chunk.content = content;
        chunk.length = cut;
        chunk.start = self.cut_so_far;
        self.cut_so_far += cut as u64;
        self.is_started = true;
        Ok(true)
    }

    /// Reads until there is a place to cut.
    fn fill(&mut self, chunk: &mut Chunk) -> (ChunkContent, usize) {
        let mut search = CutSearch::default();
        loop {
            let state = self.read(chunk);
            let text = chunk.text();
            if self.on_not_chess == OnNotChess::Copying {
                return (ChunkContent::Unread(Unread::Continued), text.len());
            }
            let notation = match self.notation {
                Some(notation) => notation,
                None => match sniff::sniff(text, self.is_finished) {
                    None => continue,
                    Some(Ok(notation)) => *self.notation.insert(notation),
                    Some(Err(kind)) => {
                        if self.on_not_chess == OnNotChess::Copy {
                            self.on_not_chess = OnNotChess::Copying;
                        } else {
                            self.is_finished = true;
                        }
                        return (ChunkContent::Unread(Unread::NotChess(kind)), text.len());
                    }
                },
            };
            if self.is_in_oversized_record {
                let skipped = self.skip_oversized(text, notation);
                return (ChunkContent::Unread(Unread::Continued), skipped);
            } else if state == ReadState::Complete {
                return (ChunkContent::Records(notation), text.len());
            }
            search.is_oversized = text.len() > MAX_RECORD + CONTEXT;
            let cut = match notation {
                Notation::Positions => last_line_end(text, search.searched),
                Notation::Pgn => self.last_game_end(text, state, &mut search),
            };
            if cut > 0 || self.is_finished {
                return (ChunkContent::Records(notation), cut);
            } else if search.is_oversized {
                self.is_in_oversized_record = true;
                return (
                    ChunkContent::Unread(Unread::Oversized),
                    before_context(text),
                );
            }
            search.searched = text.len().saturating_sub(CONTEXT);
        }
    }

    /// Reads once.
    fn read(&mut self, chunk: &mut Chunk) -> ReadState {
        loop {
            match self.input.read(chunk.room(self.next_read)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) => {
                    self.is_finished = true;
                    return ReadState::Complete;
                }
                Ok(count) => {
                    chunk.length += count;
                    let is_short = count < self.next_read;
                    self.next_read = (2 * count).max(self.next_read).min(self.read_size);
                    return if is_short {
                        ReadState::Paused
                    } else {
                        ReadState::Full
                    };
                }
                Err(error) => {
                    let is_complete = InvalidBytes::is_cause_of(&error);
                    self.is_finished = true;
                    self.failure = Some(error);
                    return if is_complete {
                        ReadState::Complete
                    } else {
                        ReadState::Paused
                    };
                }
            }
        }
    }

    /// Where to cut PGN, or 0 if more text is needed.
    fn last_game_end(&mut self, text: &[u8], state: ReadState, search: &mut CutSearch) -> usize {
        let is_paused = state == ReadState::Paused;
        let start = match pgn::last_boundary(text, search.searched) {
            Some(boundary) if !is_paused => return boundary,
            Some(boundary) => boundary,
            None => {
                // Parsing a growing record after every read would take quadratic time.
                let is_worth_parsing = text.len() < 32 * CONTEXT
                    || text.len() > 4 * search.parsed
                    || (is_paused && ends_with_result(text));
                if !(is_worth_parsing || search.is_oversized || self.is_finished) {
                    return 0;
                }
                0
            }
        };
        search.parsed = text.len();
        self.last_settled_end(text, start, search)
    }

    /// The end of the last section after `start` that no further text can change.
    fn last_settled_end(&mut self, text: &[u8], start: usize, search: &mut CutSearch) -> usize {
        let mut settled = start;
        let mut end = start;
        while end < text.len() {
            let section = self.scratch.parse(&text[end..]);
            search.is_oversized |= end == 0 && section.kind == SectionKind::Oversized;
            end += section.length;
            match section.finality {
                Finality::Settled => settled = end,
                Finality::NearEnd => {}
                Finality::InOpenComment => break,
            }
        }
        if self
            .scratch
            .tokens
            .capacity()
            .max(self.scratch.tags.capacity())
            > CONTEXT
        {
            self.scratch = GameSyntax::default();
        }
        settled
    }

    /// The number of bytes at the start of `text` that still belong to the oversized record.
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

/// Where to cut so that `CONTEXT` bytes stay behind, without splitting a CRLF.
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
