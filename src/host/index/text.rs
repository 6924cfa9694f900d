//! The text of an indexed file, read from any offset, whether it is plain or in pzstd's frames.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Cursor, Read},
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
};

use crate::host::{
    input::{decode_frames, unsupported},
    shared_file::read_at,
};

/// A frame is decoded whole, so its text has to fit into memory. Lichess's have 32 MiB.
const MAX_FRAME: u64 = 128 << 20;
/// When frames are read in their order, up to this many are decoded ahead on other threads.
const MAX_AHEAD: usize = 3;

pub(super) fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        match read_at(file, buffer, offset)? {
            0 => return Err(changed()),
            count => (buffer, offset) = (&mut buffer[count..], offset + count as u64),
        }
    }
    Ok(())
}

pub(super) fn changed() -> io::Error {
    io::Error::other("the file was changed by another program while it was read")
}

/// Where a frame starts: in the file, and in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Frame {
    pub(super) stored: u64,
    pub(super) text: u64,
}

/// A reader of the text. Clones have offsets of their own, and share the frames that are decoded.
#[derive(Clone)]
pub(super) struct Text {
    file: Arc<File>,
    frames: Option<Arc<Mutex<Frames>>>,
    offset: u64,
}

impl Text {
    pub(super) fn plain(file: Arc<File>) -> Text {
        Text {
            file,
            frames: None,
            offset: 0,
        }
    }

    /// `stored` are the offsets of all frames and then the file's size. `known` are the first frames,
    /// as far as an index has them. The others are measured as they are read.
    pub(super) fn in_frames(
        file: Arc<File>,
        stored: Vec<u64>,
        known: &[Frame],
        threads: usize,
    ) -> Text {
        let later = known.iter().skip(1).map(|frame| frame.text);
        let frames = Frames {
            file: Arc::clone(&file),
            stored,
            starts: [0].into_iter().chain(later).collect(),
            current: None,
            ahead: VecDeque::new(),
            most_ahead: if threads > 1 {
                threads.min(MAX_AHEAD)
            } else {
                0
            },
        };
        Text {
            frames: Some(Arc::new(Mutex::new(frames))),
            ..Text::plain(file)
        }
    }

    pub(super) fn at(&self, offset: u64) -> Text {
        Text {
            offset,
            ..self.clone()
        }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    fn lock(&self) -> Option<MutexGuard<'_, Frames>> {
        let frames = self.frames.as_ref()?;
        Some(frames.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// About how much of the file lies before an offset of the text.
    pub(super) fn stored_offset(&self, offset: u64) -> u64 {
        self.lock()
            .map_or(offset, |frames| frames.stored[frames.holding(offset)])
    }

    /// The frames that have been measured.
    pub(super) fn frames(&self) -> Vec<Frame> {
        let Some(frames) = self.lock() else {
            return Vec::new();
        };
        let starts = frames
            .stored
            .iter()
            .zip(&frames.starts)
            .take(frames.count());
        starts
            .map(|(&stored, &text)| Frame { stored, text })
            .collect()
    }

    pub(super) fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        match &self.frames {
            None => read_exact_at(&self.file, buffer, offset),
            Some(_) => self.at(offset).read_exact(buffer),
        }
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.lock() {
            None => read_at(&self.file, buffer, self.offset)?,
            Some(mut frames) => frames.text_from(self.offset)?.read(buffer)?,
        };
        self.offset += count as u64;
        Ok(count)
    }
}

struct Frames {
    file: Arc<File>,
    stored: Vec<u64>,
    /// Where each frame's text starts, as far as that is known. The text's end counts as one.
    starts: Vec<u64>,
    /// The number and the text of the frame that was read last.
    current: Option<(usize, Vec<u8>)>,
    ahead: VecDeque<(usize, JoinHandle<io::Result<Vec<u8>>>)>,
    most_ahead: usize,
}

impl Frames {
    fn count(&self) -> usize {
        self.stored.len() - 1
    }

    /// The last frame that is known to start at or before the offset.
    fn holding(&self, offset: u64) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The text from the offset to the end of its frame. It is empty at the end of the file.
    fn text_from(&mut self, offset: u64) -> io::Result<&[u8]> {
        let mut number = self.holding(offset);
        while number < self.count() {
            let end = self.starts[number] + self.decode(number)? as u64;
            match self.starts.get(number + 1) {
                Some(&known) if known != end => return Err(changed()),
                Some(_) => break,
                None => self.starts.push(end),
            }
            number = self.holding(offset);
        }
        Ok(match &self.current {
            Some((current, text)) if *current == number => {
                &text[(offset - self.starts[number]) as usize..]
            }
            _ => &[],
        })
    }

    /// Makes the frame the current one, and gives the length of its text.
    fn decode(&mut self, number: usize) -> io::Result<usize> {
        let (previous, spare) = self.current.take().unzip();
        let mut text = spare.unwrap_or_default();
        if previous != Some(number) {
            self.ahead.retain(|(other, _)| *other >= number);
            let started = self
                .ahead
                .front()
                .is_some_and(|(first, _)| *first == number);
            let started = started.then(|| self.ahead.pop_front()).flatten();
            if previous.is_some_and(|previous| previous + 1 == number) {
                self.start_those_after(number)?;
            }
            text = match started {
                Some((_, thread)) => {
                    drop(text);
                    let failed = |_| io::Error::other("a decoding thread has failed");
                    thread.join().map_err(failed)??
                }
                None => decode(&self.file, self.bytes_of(number), text)?,
            };
        }
        Ok(self.current.insert((number, text)).1.len())
    }

    fn start_those_after(&mut self, number: usize) -> io::Result<()> {
        let latest = self.ahead.back().map_or(number, |(latest, _)| *latest);
        for next in latest + 1..self.count().min(number + 1 + self.most_ahead) {
            let (file, bytes) = (Arc::clone(&self.file), self.bytes_of(next));
            let thread = thread::Builder::new().spawn(move || decode(&file, bytes, Vec::new()))?;
            self.ahead.push_back((next, thread));
        }
        Ok(())
    }

    fn bytes_of(&self, number: usize) -> Range<u64> {
        self.stored[number]..self.stored[number + 1]
    }
}

/// The text of some stored bytes, in the memory of `text`.
fn decode(file: &File, bytes: Range<u64>, mut text: Vec<u8>) -> io::Result<Vec<u8>> {
    let too_large = || {
        let limit = MAX_FRAME >> 20;
        unsupported(format!(
            "a frame of more than {limit} MiB cannot be indexed"
        ))
    };
    let length = bytes.end.checked_sub(bytes.start).ok_or_else(changed)?;
    if length > MAX_FRAME {
        return Err(too_large());
    }
    let mut stored = vec![0; length as usize];
    read_exact_at(file, &mut stored, bytes.start)?;
    text.clear();
    let decoder = decode_frames(Box::new(Cursor::new(stored)), 1)?;
    match decoder.take(MAX_FRAME + 1).read_to_end(&mut text)? as u64 {
        ..=MAX_FRAME => Ok(text),
        _ => Err(too_large()),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::io::Write;

    use super::*;

    /// One frame as pzstd writes it, after a skippable frame that holds its length.
    pub(in crate::host::index) fn frame(text: &[u8]) -> Vec<u8> {
        let frame = zstd::encode_all(text, 1).unwrap();
        let header = [0x184d_2a50, 4, frame.len() as u32].map(u32::to_le_bytes);
        [header.as_flattened(), &frame].concat()
    }

    #[test]
    fn frames_are_measured_on_the_way_and_can_then_be_read_in_any_order() {
        let (mut file, mut stored) = (tempfile::tempfile().unwrap(), vec![0]);
        for text in ["ab", "", "cde", "f", "gh"] {
            file.write_all(&frame(text.as_bytes())).unwrap();
            stored.push(file.metadata().unwrap().len());
        }
        let text = Text::in_frames(Arc::new(file), stored, &[], 3);
        for (offset, wanted) in [(3, "defgh"), (0, "abcdefgh"), (7, "h"), (9, "")] {
            assert_eq!(io::read_to_string(text.at(offset)).unwrap(), wanted);
        }
        assert!(
            text.frames()
                .iter()
                .map(|frame| frame.text)
                .eq([0, 2, 2, 5, 6])
        );
    }
}
