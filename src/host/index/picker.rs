//! Going through an indexed file, and reading only the games that a search needs.

use std::{
    fs::File,
    io::{self, Read, Take},
    path::Path,
    sync::Arc,
};

use super::{
    bytes::damaged, choice::Choice, contents::IndexFile, path_of_index, segment::Segment,
    text::Text,
};
use crate::{
    Control,
    jobs::input::{Extent, FeedOptions, Pick, Picks, Search},
    record::{Chunk, ChunkContent, Chunker},
    syntax::sniff::Notation,
};

/// A longer run of games to read is cut into chunks as any input is, since it may be of any size.
const MAX_RUN: u64 = 1 << 20;

/// What the picker has put into the chunk.
pub(crate) enum Picked {
    /// The text that comes next in the file.
    Text,
    Picks(Picks),
    /// Nothing. The index has failed for this reason, and the rest of the file will be read whole.
    Failure(io::Error),
}

pub(crate) struct Picker {
    index: IndexFile,
    search: Search,
    text: Text,
    read_size: usize,
    /// Whether no other input comes first, so that the numbers of the records are known.
    is_first_input: bool,
    next_segment: usize,
    current: Option<Current>,
    /// The text that has been handed out, or has been given to `stream`.
    done: Extent,
    stream: Option<Chunker<Take<Text>>>,
    is_last_stream: bool,
    control: Control,
    /// The stored bytes that `control` has been told of.
    progress: u64,
}

struct Current {
    choice: Choice,
    /// The extent before the segment.
    start: Extent,
    next_game: usize,
}

/// What to do next, as far as the index says.
enum Step {
    /// The picks, and the offset in the file of each text to read.
    Pick(Picks, Vec<u64>),
    Stream(Extent),
    /// All that is left of the file is read.
    Finish,
}

impl Picker {
    /// `None` if the file has no index, and an error if that cannot be used.
    pub(crate) fn open(
        path: &Path,
        file: &File,
        search: &Search,
        options: &FeedOptions,
        is_first_input: bool,
        control: Control,
    ) -> io::Result<Option<Picker>> {
        let Some(index) = IndexFile::open_fresh(&path_of_index(path), &file.metadata()?)? else {
            return Ok(None);
        };
        let (file, frames) = (Arc::new(file.try_clone()?), &index.contents.frames);
        let text = if frames.is_empty() {
            Text::plain(file)
        } else {
            let stored = frames.iter().map(|frame| frame.stored);
            let stored = stored.chain([index.contents.stamp.size]).collect();
            Text::in_frames(file, stored, frames, options.threads)
        };
        Ok(Some(Picker {
            index,
            search: search.clone(),
            text,
            read_size: options.read_size,
            is_first_input,
            next_segment: 0,
            current: None,
            done: Extent::default(),
            stream: None,
            is_last_stream: false,
            control,
            progress: 0,
        }))
    }

    /// `None` at the end of the file.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> io::Result<Option<Picked>> {
        loop {
            if let Some(stream) = &mut self.stream {
                if stream.next(chunk)? {
                    self.show_progress(self.text.stored_offset(chunk.start));
                    return Ok(Some(Picked::Text));
                } else if self.is_last_stream {
                    self.show_progress(self.index.contents.stamp.size);
                    return Ok(None);
                }
                self.stream = None;
            }
            match self.next_step() {
                Ok(Step::Pick(picks, offsets)) => {
                    self.read(&picks, &offsets, chunk)?;
                    return Ok(Some(Picked::Picks(picks)));
                }
                Ok(Step::Stream(extent)) => self.start_stream(Some(extent)),
                Ok(Step::Finish) => self.start_stream(None),
                Err(reason) => {
                    self.start_stream(None);
                    return Ok(Some(Picked::Failure(reason)));
                }
            }
        }
    }

    fn show_progress(&mut self, stored: u64) {
        self.control
            .add_bytes_read(stored.saturating_sub(self.progress));
        self.progress = self.progress.max(stored);
    }

    /// Reads the next `extent` whole or, with `None`, all that is left.
    fn start_stream(&mut self, extent: Option<Extent>) {
        let text = self.text.at(self.done.bytes);
        let text = text.take(extent.map_or(u64::MAX, |extent| extent.bytes));
        let mut stream = Chunker::new(text, Some(Notation::Pgn), self.read_size);
        stream.start_at(self.done.bytes);
        match extent {
            Some(extent) => {
                stream.expect_continuation();
                self.done += extent;
            }
            None => self.is_last_stream = true,
        }
        self.stream = Some(stream);
    }

    fn read(&mut self, picks: &Picks, offsets: &[u64], chunk: &mut Chunk) -> io::Result<()> {
        chunk.set_text(&[]);
        let texts = picks.parts.iter().filter_map(|pick| match pick {
            Pick::Read { text, .. } => Some(text),
            _ => None,
        });
        for (text, &offset) in texts.zip(offsets) {
            self.text
                .read_exact_at(chunk.extend_by(text.len()), offset)?;
        }
        chunk.content = ChunkContent::Records(Notation::Pgn);
        (chunk.start, chunk.is_first, chunk.is_last) =
            (self.done.bytes, self.done.bytes == 0, false);
        self.done += picks.extent;
        self.show_progress(self.text.stored_offset(self.done.bytes));
        Ok(())
    }

    /// It reads only the index, and leaves `done` alone, so that reading can go on after an error.
    fn next_step(&mut self) -> io::Result<Step> {
        self.current
            .take_if(|current| current.next_game == current.choice.size());
        let current = match &mut self.current {
            Some(current) => current,
            none => {
                let number = self.next_segment;
                let Some(&listing) = self.index.contents.segments.get(number) else {
                    return Ok(Step::Finish);
                };
                self.next_segment += 1;
                let records_before = self.is_first_input.then_some(self.done.records);
                let segment =
                    Segment::open(self.index.pages[number].clone(), listing, records_before)?;
                none.insert(Current {
                    choice: Choice::new(segment, &mut self.search)?,
                    start: self.done,
                    next_game: 0,
                })
            }
        };
        current.next_step(&self.search, self.done, self.read_size)
    }
}

impl Current {
    /// Goes through the games until there is about `read_size` to read, or the segment ends.
    fn next_step(&mut self, search: &Search, done: Extent, read_size: usize) -> io::Result<Step> {
        let size = self.choice.size();
        let to_read = self.choice.games_to_read(search, self.start.bytes == 0)?;
        let (mut picks, mut offsets, mut length) = (Picks::default(), Vec::new(), 0);
        while self.next_game < size && length < read_size {
            let first = to_read.members(self.next_game..size).next().unwrap_or(size);
            let before = self.extent_up_to(first, done)?;
            self.choice
                .pass_over(self.next_game..first, &mut picks.parts);
            (self.next_game, picks.extent) = (first, before);
            let (mut end, mut after) = (first, before);
            while to_read.has(end) && after.bytes < before.bytes + read_size as u64 {
                end += 1;
                after = self.extent_up_to(end, done)?;
            }
            let run = after.since(before).ok_or_else(damaged)?;
            if run.bytes > MAX_RUN && picks.parts.is_empty() {
                self.next_game = end;
                return Ok(Step::Stream(run));
            } else if run.bytes > MAX_RUN || end == first {
                break;
            }
            let text = length..length + run.bytes as usize;
            length = text.end;
            offsets.push(done.bytes + before.bytes);
            picks.parts.push(Pick::Read { text, before });
            (self.next_game, picks.extent) = (end, after);
        }
        Ok(Step::Pick(picks, offsets))
    }

    /// The text from the end of `done` up to a game.
    fn extent_up_to(&mut self, game: usize, done: Extent) -> io::Result<Extent> {
        let place = self.start + self.choice.place(game)?;
        place.since(done).ok_or_else(damaged)
    }
}
