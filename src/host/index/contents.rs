//! The frame of an index file: its head, and the table of contents at its end.

use std::{
    fs::{File, Metadata},
    io,
    path::Path,
    sync::Arc,
    time::SystemTime,
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    bytes::{Unread, damaged, put_extent, put_number},
    pages::{self, Pages},
    parts::MAX_GAMES,
    text::{Frame, read_exact_at},
};
use crate::jobs::input::Extent;

/// An index starts with these bytes.
pub(crate) const MAGIC: &[u8; 12] = b"chesskit ix\n";
/// It has to rise with any change to what is stored, and to how games are cut, read or replayed.
const VERSION: u32 = 1;
const HEAD_LENGTH: u64 = 16;
/// The length of the table of contents, and its checksum.
const FOOT_LENGTH: u64 = 16;

/// What a search looks at to tell whether a file has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub(super) size: u64,
    /// In nanoseconds since 1970.
    modified: i128,
}

impl Stamp {
    pub(super) fn of(file: &Metadata) -> io::Result<Stamp> {
        Ok(Stamp {
            size: file.len(),
            modified: match file.modified()?.duration_since(SystemTime::UNIX_EPOCH) {
                Ok(since) => since.as_nanos() as i128,
                Err(before) => -(before.duration().as_nanos() as i128),
            },
        })
    }
}

/// What the table of contents says of a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    /// The length of its pages' content, and the seed of their checksums.
    pub(super) length: u64,
    pub(super) seed: u64,
    pub(super) games: usize,
    /// How many of its games every search reads.
    pub(super) odd_games: u64,
    /// The text that it covers, which follows that of the segment before.
    pub(super) extent: Extent,
}

#[derive(Debug, Default)]
pub(super) struct Contents {
    /// The indexed file as it was, and the checksum of all its bytes.
    pub(super) stamp: Stamp,
    pub(super) checksum: u64,
    /// How many records it has.
    pub(super) records: u64,
    /// A plain file has none.
    pub(super) frames: Vec<Frame>,
    pub(super) segments: Vec<Listing>,
}

pub(super) fn head() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

impl Contents {
    /// All that follows the last segment in the file.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_number(&mut out, self.stamp.size);
        out.extend(self.stamp.modified.to_le_bytes());
        out.extend(self.checksum.to_le_bytes());
        put_number(&mut out, self.records);
        put_number(&mut out, self.frames.len() as u64);
        for frame in &self.frames {
            put_number(&mut out, frame.stored);
            put_number(&mut out, frame.text);
        }
        for segment in &self.segments {
            put_number(&mut out, segment.length);
            out.extend(segment.seed.to_le_bytes());
            put_number(&mut out, segment.games as u64);
            put_number(&mut out, segment.odd_games);
            put_extent(&mut out, segment.extent);
        }
        let foot = [out.len() as u64, xxh3_64(&out)];
        out.extend(foot.into_iter().flat_map(u64::to_le_bytes));
        out
    }

    fn from_bytes(mut bytes: Unread<'_>) -> io::Result<Contents> {
        let mut contents = Contents {
            stamp: Stamp {
                size: bytes.number()?,
                modified: i128::from_le_bytes(bytes.array()?),
            },
            checksum: u64::from_le_bytes(bytes.array()?),
            records: bytes.number()?,
            ..Contents::default()
        };
        for _ in 0..bytes.number()? {
            let (stored, text) = (bytes.number()?, bytes.number()?);
            contents.frames.push(Frame { stored, text });
        }
        let mut covered = Extent::default();
        while !bytes.is_empty() {
            let segment = Listing {
                length: bytes.number()?,
                seed: u64::from_le_bytes(bytes.array()?),
                games: bytes.number()?.min(u32::MAX.into()) as usize,
                odd_games: bytes.number()?,
                extent: bytes.extent()?,
            };
            covered += segment.extent;
            let is_past_end = contents.frames.is_empty() && covered.bytes > contents.stamp.size;
            let is_possible = covered.lines.max(covered.records) <= covered.bytes
                && covered.bytes < 1 << 60
                && (1..=MAX_GAMES).contains(&segment.games);
            if is_past_end || !is_possible {
                return Err(damaged());
            }
            contents.segments.push(segment);
        }
        let is_in_order =
            |pair: &[Frame]| pair[0].stored < pair[1].stored && pair[0].text <= pair[1].text;
        let starts_at_zero =
            (contents.frames.first()).is_none_or(|first| *first == Frame::default());
        match starts_at_zero && contents.frames.windows(2).all(is_in_order) {
            true => Ok(contents),
            false => Err(damaged()),
        }
    }
}

/// An index file that is open, and whose table of contents is sound.
pub(super) struct IndexFile {
    pub(super) contents: Contents,
    /// For each segment.
    pub(super) pages: Vec<Pages>,
}

impl IndexFile {
    /// `None` if there is no such file. An error's text goes on from "its index", as in "is damaged".
    pub(super) fn open(path: &Path) -> io::Result<Option<IndexFile>> {
        let length = match path.metadata() {
            Ok(found) if found.is_file() => found.len(),
            // Opening a named pipe would wait.
            Ok(_) => return Err(unusable("is not a regular file")),
            Err(_) => return Ok(None),
        };
        let file =
            File::open(path).map_err(|error| unusable(format!("cannot be read ({error})")))?;
        let foot_start = length.saturating_sub(FOOT_LENGTH);
        let stored = foot_start.checked_sub(HEAD_LENGTH).ok_or_else(damaged)?;
        let (mut head, mut foot) = ([0; HEAD_LENGTH as usize], [0; FOOT_LENGTH as usize]);
        read_exact_at(&file, &mut head, 0)?;
        read_exact_at(&file, &mut foot, foot_start)?;
        let version = head.strip_prefix(MAGIC).ok_or_else(damaged)?;
        if version != VERSION.to_le_bytes() {
            return Err(unusable("is of another version of chesskit"));
        }
        let mut foot = Unread(&foot);
        let table_length = u64::from_le_bytes(foot.array()?);
        let of_segments = stored.checked_sub(table_length).ok_or_else(damaged)?;
        let mut table = vec![0; table_length as usize];
        read_exact_at(&file, &mut table, HEAD_LENGTH + of_segments)?;
        if !pages::is_intact(&table, 0, foot.array()?) {
            return Err(damaged());
        }
        let contents = Contents::from_bytes(Unread(&table))?;

        let (file, mut start, mut pages) = (Arc::new(file), HEAD_LENGTH, Vec::new());
        for &Listing { length, seed, .. } in &contents.segments {
            let file = Arc::clone(&file);
            pages.push(Pages {
                file,
                start,
                length,
                seed,
            });
            start = start.saturating_add(pages::stored_length(length));
        }
        if start != HEAD_LENGTH + of_segments {
            return Err(damaged());
        }
        Ok(Some(IndexFile { contents, pages }))
    }

    /// As `open`, and an error too if the indexed file no longer has the size and the time it had.
    pub(super) fn open_fresh(path: &Path, indexed: &Metadata) -> io::Result<Option<IndexFile>> {
        match IndexFile::open(path)? {
            Some(index) if index.contents.stamp != Stamp::of(indexed)? => Err(stale()),
            index => Ok(index),
        }
    }
}

pub(super) fn stale() -> io::Error {
    unusable("is out of date")
}

fn unusable(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}
