//! One of several parts of the inputs, read without reading the others.
//!
//! The stored bytes of all inputs are divided evenly. Each cut is then moved on to the next frame,
//! if the file is compressed, and to the next place where a record certainly starts. The two shards
//! that meet at a cut move it by the same rule, so every record is in exactly one.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::Arc,
};

use super::{container, frames, zstd};
use crate::{
    Control, Input,
    jobs::input::{Origin, Part, Reader, Shard, Share},
    record::{Encoding, Text, UpToNextRecord},
    syntax::sniff::{MOST_TEXT_SNIFFED, Notation, sniff},
};

impl Shard {
    /// Tells each input what this shard reads of it.
    pub(crate) fn divide(self, inputs: &mut [Input]) {
        // An input weighs one more than its size, so that an empty file belongs to a shard too.
        let weights: Vec<Option<u64>> = inputs
            .iter()
            .map(|input| Some(input.stored_size()? + 1))
            .collect();
        let total: u64 = weights.iter().flatten().sum();
        let cut =
            |index: u32| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        let (start, end) = (cut(self.index - 1), cut(self.index));
        let mut offset = 0;
        for (input, weight) in inputs.iter_mut().zip(weights) {
            // Every shard says what could not be listed, since the parts may then be wrong.
            if matches!(input.origin, Origin::Unlisted(..) | Origin::Skipped(_)) {
                offset += weight.unwrap_or(0);
                continue;
            }
            let Some(weight) = weight else {
                input.share = if self.count == 1 {
                    Share::Whole
                } else {
                    Share::Unknown
                };
                continue;
            };
            let within = |place: u64| place.saturating_sub(offset).min(weight);
            let bytes = within(start)..within(end);
            input.share = if bytes.is_empty() {
                Share::Nothing
            } else if bytes == (0..weight) {
                Share::Whole
            } else {
                let size = weight - 1;
                Share::Part(Part { bytes, size })
            };
            offset += weight;
        }
    }
}

/// Bytes that can be read from any offset, by several readers at once.
pub(super) enum Stored<'a> {
    File(&'a Path),
    Memory(Arc<[u8]>),
}

trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

impl Stored<'_> {
    fn open(&self) -> io::Result<Box<dyn ReadSeek>> {
        Ok(match self {
            Stored::File(path) => Box::new(File::open(path)?),
            Stored::Memory(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
        })
    }

    fn read(&self, bytes: Range<u64>) -> io::Result<Reader> {
        let mut reader = self.open()?;
        reader.seek(SeekFrom::Start(bytes.start))?;
        Ok(Box::new(reader.take(bytes.end - bytes.start)))
    }
}

/// How an input can be divided.
pub(super) struct Layout {
    notation: Notation,
    /// The offsets of its frames, if it is compressed.
    frames: Option<Vec<u64>>,
}

impl Layout {
    /// `None` for an input that cannot be divided. Only its start decides, so all shards agree.
    pub(super) fn of(
        stored: &Stored<'_>,
        notation: Option<Notation>,
        encoding: Option<Encoding>,
    ) -> io::Result<Option<Layout>> {
        let frames = Some(frames::offsets(&mut stored.open()?)?).filter(|all| !all.is_empty());
        let mut text: Reader = Box::new(stored.open()?);
        if frames.is_some() {
            text = zstd::decode(BufReader::new(text))?;
        }
        let mut head = Vec::new();
        // The shard that gets a faulty input whole will say what is wrong with it.
        let is_plain = text
            .take(MOST_TEXT_SNIFFED as u64)
            .read_to_end(&mut head)
            .is_ok()
            && matches!(container::of(&head, ""), Ok(None))
            && Text::new(&head[..], encoding)
                .encoding()?
                .is_none_or(|encoding| encoding.is_ascii_compatible());
        let notation = notation.or_else(|| sniff(&head, true)?.ok());
        Ok(notation
            .filter(|_| is_plain)
            .map(|notation| Layout { notation, frames }))
    }
}

impl Part {
    pub(super) fn length(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Whether an input that cannot be divided goes to this shard.
    pub(crate) fn holds_middle(&self) -> bool {
        self.bytes.contains(&(self.size / 2))
    }

    /// The records that start in this part, or `None` if there are none. `decompress` turns the
    /// part's own frames into text.
    pub(super) fn open(
        &self,
        stored: &Stored<'_>,
        layout: &Layout,
        control: &Control,
        decompress: impl FnOnce(Reader) -> io::Result<Reader>,
    ) -> io::Result<Option<Portion>> {
        let cut = |offset: u64| match &layout.frames {
            None => offset.min(self.size),
            Some(frames) => {
                let next = frames.iter().find(|&&frame| frame >= offset);
                next.copied().unwrap_or(self.size)
            }
        };
        let (start, end) = (cut(self.bytes.start), cut(self.bytes.end));
        if start == end {
            return Ok(None);
        }
        let is_framed = layout.frames.is_some();
        let mut own = control.counted(stored.read(start..end)?);
        if is_framed {
            own = decompress(own)?;
        }
        let overhang = || {
            let mut after = stored.read(end..self.size)?;
            if is_framed {
                after = zstd::decode(BufReader::new(after))?;
            }
            io::Result::Ok(UpToNextRecord::new(after, layout.notation))
        };
        let is_last = !matches!(overhang()?.skip(), Ok(Some(_)));
        let mut reader: Reader = Box::new(own.chain(overhang()?));
        if start > 0 {
            let Some(rest) = UpToNextRecord::new(reader, layout.notation).skip()? else {
                return Ok(None);
            };
            reader = Box::new(rest);
        }
        Ok(Some(Portion {
            notation: Some(layout.notation),
            reader,
            is_first: start == 0,
            is_last,
        }))
    }
}

/// Text to read, and whether it starts and ends where its input does.
pub(super) struct Portion {
    pub(super) reader: Reader,
    /// `None` lets the text decide.
    pub(super) notation: Option<Notation>,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}
