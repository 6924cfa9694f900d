//! Where results go: a stream, or a file that appears whole or not at all.

mod access;
mod append;
mod atomic;
mod batch;
mod diff;
mod edges;
mod encodings;
mod guard;
mod lock;
mod names;
mod rewrite;
mod seam;
mod split;
mod survey;
mod table;
mod temporary;
mod writer;

use std::{
    fmt,
    io::Write,
    path::{Path, PathBuf},
};

pub(crate) use edges::Edges;
pub(crate) use encodings::{Encodings, Origin};
pub(crate) use guard::{Content, FileId, FileState, Guard};
pub use rewrite::Revision;
pub(crate) use rewrite::{Rewriter, once_each};
pub(crate) use seam::{Join, Seam};
pub(crate) use split::{Existing, Splitter};
use survey::Survey;
pub(crate) use table::TableWriter;
pub(crate) use temporary::{Spool, in_temporary_folder, on_first_temporary, remove_temporaries};
pub(crate) use writer::Writer;

enum Destination<'a> {
    File(PathBuf),
    Stream {
        writer: Box<dyn Write + 'a>,
        name: &'static str,
        /// The file behind it, if that is known.
        file: Option<FileId>,
        is_terminal: bool,
    },
}

/// Where a job writes.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Positions};
///
/// let mut text = Vec::new();
/// let report = Positions::fen().run(Database::new([Input::text("1. e4 *")]), Output::writer(&mut text))?;
/// assert_eq!(text, b"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n");
/// # Ok::<(), chesskit::Error>(())
/// ```
pub struct Output<'a>(Destination<'a>);

impl<'a> Output<'a> {
    /// A file, which is compressed if its name ends in `.zst` or `.gz`.
    ///
    /// It is replaced atomically, and only if the job succeeds. It may be one of the inputs only if
    /// the job writes a new version of that input, and loses nothing of it unasked.
    pub fn file(path: impl Into<PathBuf>) -> Output<'a> {
        Output(Destination::File(path.into()))
    }

    /// Any writer. It needs no buffering, and is flushed whenever the input pauses.
    pub fn writer(writer: impl Write + 'a) -> Output<'a> {
        Output::stream(writer, "the output", None)
    }

    pub(crate) fn stream(
        writer: impl Write + 'a,
        name: &'static str,
        file: Option<FileId>,
    ) -> Output<'a> {
        let writer = Box::new(writer);
        Output(Destination::Stream {
            writer,
            name,
            file,
            is_terminal: false,
        })
    }

    /// Marks a stream that shows what it gets, and so takes only text.
    pub(crate) fn on_terminal(mut self) -> Output<'a> {
        if let Destination::Stream { is_terminal, .. } = &mut self.0 {
            *is_terminal = true;
        }
        self
    }

    fn is_terminal(&self) -> bool {
        matches!(
            self.0,
            Destination::Stream {
                is_terminal: true,
                ..
            }
        )
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.0 {
            Destination::File(path) => Some(path),
            Destination::Stream { .. } => None,
        }
    }

    /// The extension that names the file's format, in lower case: `csv` for `rows.CSV.zst`.
    pub(crate) fn extension(&self) -> Option<String> {
        let name = self
            .path()?
            .file_name()?
            .to_string_lossy()
            .to_ascii_lowercase();
        let inner = [".zst", ".gz"]
            .iter()
            .find_map(|suffix| name.strip_suffix(suffix));
        let (_, extension) = inner.unwrap_or(&name).rsplit_once('.')?;
        Some(extension.to_owned())
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Output").field(&self.path()).finish()
    }
}
