//! What a job reads: inputs, the sources of text within them, and the events of reading those.

mod feed;
mod folders;
mod picks;
mod shard;
pub(crate) mod table;

use std::{
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use feed::{Access, Event, FeedOptions};
pub(crate) use folders::folder_columns;
pub(crate) use picks::{Extent, Interest, MoveResults, Pick, Picks, Search};
pub(crate) use shard::{Part, Shard, Share};

use super::{format::FormatSettings, output::Rewritable};
use crate::{jobs::message::Notice, lint::Settings, record::Encoding};

pub(crate) type Reader = Box<dyn Read + Send>;

pub(crate) enum Origin {
    Stdin,
    File(PathBuf),
    /// With its name.
    Reader(String, Reader),
    /// Bytes in memory, which unlike a reader never keep a thread waiting.
    Memory(Arc<[u8]>),
    /// With its name.
    #[cfg(feature = "parquet")]
    Arrow(String, table::arrow::Batches),
    /// One position line.
    Fen(String),
    /// A directory, or part of one, that could not be listed.
    Unlisted(PathBuf, io::Error),
    /// Something that is not read, and what to say about it.
    Skipped(Notice),
}

/// Something to read: a file, a directory, a reader or bytes. Containers are detected by content.
///
/// ```
/// use chesskit::{Database, Input};
///
/// let inputs = [Input::path("fixtures/games.pgn"), Input::text("1. e4 e5 *")];
/// assert_eq!(Database::new(inputs).games().count(), 4);
/// ```
pub struct Input {
    pub(crate) origin: Origin,
    pub(crate) settings: Settings,
    pub(crate) format: FormatSettings,
    /// The input was found in a directory, and not named.
    pub(crate) is_walked: bool,
    pub(crate) share: Share,
    /// The directory in which the input was found, if it is the first input from there.
    pub(crate) first_of: Option<PathBuf>,
}

impl Input {
    pub(crate) fn new(origin: Origin) -> Input {
        let settings = Settings::default();
        Input {
            origin,
            settings,
            format: FormatSettings::default(),
            is_walked: false,
            share: Share::Whole,
            first_of: None,
        }
    }

    /// Any reader, with the name that messages give it. It needs no buffering.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Input {
        Input::new(Origin::Reader(name.into(), Box::new(reader)))
    }

    /// What a file would hold. Messages call it `<text>`.
    pub fn text(bytes: impl Into<Vec<u8>>) -> Input {
        Input::new(Origin::Memory(bytes.into().into()))
    }

    /// The name of the input in messages.
    pub(crate) fn name(&self) -> String {
        match &self.origin {
            Origin::File(path) | Origin::Unlisted(path, _) => display_name(path),
            Origin::Reader(name, _) => name.clone(),
            #[cfg(feature = "parquet")]
            Origin::Arrow(name, _) => name.clone(),
            Origin::Stdin => "<stdin>".to_owned(),
            Origin::Memory(_) => "<text>".to_owned(),
            Origin::Fen(_) => "<argument>".to_owned(),
            Origin::Skipped(notice) => notice.text.clone(),
        }
    }

    pub(crate) fn is_arrow(&self) -> bool {
        match self.origin {
            #[cfg(feature = "parquet")]
            Origin::Arrow(..) => true,
            _ => false,
        }
    }

    pub(crate) fn file_path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// Whether the input is something other than a file that could be rewritten.
    pub fn is_stream(&self) -> bool {
        !matches!(
            self.origin,
            Origin::File(_) | Origin::Unlisted(..) | Origin::Skipped(_)
        )
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Input").field(&self.name()).finish()
    }
}

/// One stream of text: an input, or a member of one that is a zip archive.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// The index of its input.
    pub(crate) input: usize,
    /// The file behind the source, if it is to be rewritten.
    pub(crate) file: Option<Box<dyn Rewritable>>,
    /// The encoding from which the text has been turned into UTF-8.
    pub(crate) encoding: Option<Encoding>,
    /// The source is a shard that starts inside its input, so lines and records are counted from
    /// there.
    pub(crate) starts_late: bool,
    pub(crate) table: Option<Arc<table::Table>>,
    pub(crate) settings: Settings,
}

impl Source {
    /// Text that is read from its start, and is not rewritten.
    pub(crate) fn of_text(
        name: String,
        input: usize,
        encoding: Option<Encoding>,
        settings: &Settings,
    ) -> Source {
        Source {
            settings: Settings {
                is_epd_file: name.to_ascii_lowercase().contains(".epd"),
                ..settings.clone()
            },
            name,
            input,
            file: None,
            encoding,
            starts_late: false,
            table: None,
        }
    }
}

/// A path as messages and reports give it: with forward slashes, and without a leading `./`.
pub(crate) fn display_name(path: &Path) -> String {
    let path = match path.strip_prefix(".") {
        Ok(rest) if !rest.as_os_str().is_empty() => rest,
        _ => path,
    };
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
