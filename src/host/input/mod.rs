//! From paths and readers, through their containers, to a stream of chunks.

mod archive;
mod column_types;
mod container;
mod feed;
mod frames;
mod in_place;
mod shard;
mod tables;
mod walk;
mod zstd;

use std::path::{Path, PathBuf};

pub(crate) use container::{container_name, frames_of, unsupported};
pub(crate) use feed::Feed;
pub(crate) use frames::decode as decode_frames;
pub(crate) use walk::expand;

use crate::{
    Database, Error, Input,
    jobs::input::{Origin, Shard, Share, display_name},
    syntax::{fen, sniff::looks_like_position},
};

impl Database {
    /// One file, or the chess files in and below a directory. Nothing is opened until a job runs.
    pub fn open(path: impl Into<PathBuf>) -> Database {
        Database::new([Input::path(path)])
    }

    /// Reads only part `index` of `count`, from 1, of the inputs, which have to be files or bytes.
    /// Together and in order, the parts hold every record once.
    ///
    /// A plain file is divided by bytes, one that `pzstd` wrote by frames, and Parquet by row groups.
    /// Any other file goes to one shard whole. The field `record` counts from 1 in the first shard,
    /// from 10,000,000,001 in the second, and so on.
    ///
    /// ```
    /// let mut games = 0;
    /// for index in 1..=3 {
    ///     games += chesskit::Database::open("fixtures/games.pgn").shard(index, 3)?.games().count();
    /// }
    /// assert_eq!(games, 3);
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn shard(mut self, index: u32, count: u32) -> Result<Database, Error> {
        let shard = Shard::new(index, count)?;
        shard.divide(&mut self.inputs);
        self.shard = Some(shard);
        Ok(self)
    }

    /// The size of all inputs in bytes, as they are stored. `None` if one is a stream.
    pub fn size(&self) -> Option<u64> {
        self.inputs.iter().map(Input::size).sum()
    }
}

impl Input {
    /// A file, or the chess files in and below a directory, in sorted order.
    pub fn path(path: impl Into<PathBuf>) -> Input {
        Input::new(Origin::File(path.into()))
    }

    /// A FEN or `startpos`, if the text looks like one and names no file. Otherwise a path.
    pub fn path_or_fen(text: impl Into<PathBuf>) -> Input {
        let path = text.into();
        match path.to_str() {
            Some(text) if is_fen(text) && !path.exists() => {
                Input::new(Origin::Fen(text.to_owned()))
            }
            _ => Input::path(path),
        }
    }

    /// The standard input of the process.
    pub fn stdin() -> Input {
        Input::new(Origin::Stdin)
    }

    /// How many stored bytes are to be read, if that is known beforehand.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.share {
            Share::Nothing => Some(0),
            Share::Part(part) => Some(part.length()),
            Share::Whole | Share::Unknown => self.stored_size(),
        }
    }

    pub(super) fn stored_size(&self) -> Option<u64> {
        match &self.origin {
            Origin::File(path) => path
                .metadata()
                .ok()
                .filter(|file| file.is_file())
                .map(|file| file.len()),
            Origin::Memory(bytes) => Some(bytes.len() as u64),
            Origin::Fen(text) => Some(text.len() as u64),
            Origin::Unlisted(..) | Origin::Skipped(_) => Some(0),
            Origin::Stdin | Origin::Reader(..) => None,
            #[cfg(feature = "parquet")]
            Origin::Arrow(..) => None,
        }
    }

    /// Whether a read may wait for another program, without end.
    pub(crate) fn may_block(&self) -> bool {
        self.size().is_none()
    }
}

/// A path as reports give it: with forward slashes, and relative to the working directory if it lies
/// below that.
pub fn relative_name(path: &Path) -> String {
    let directory = std::env::current_dir().ok();
    let relative = directory.and_then(|directory| path.strip_prefix(directory).ok());
    display_name(relative.unwrap_or(path))
}

/// A deep path that does not exist has many slashes too, but no field after them.
fn is_fen(text: &str) -> bool {
    let is_board = text
        .bytes()
        .all(|byte| b"PNBRQKpnbrqk12345678/[]~".contains(&byte));
    let is_faulty_fen = looks_like_position(text.as_bytes()) && (text.contains(' ') || is_board);
    !text.starts_with('/') && (is_faulty_fen || fen::parse(text.as_bytes()).is_ok())
}
