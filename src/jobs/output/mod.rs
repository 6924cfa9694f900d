//! Where results go: a stream, or a file that appears whole or not at all.

mod diff;
pub(crate) mod edges;
mod encodings;
pub(crate) mod names;
pub(crate) mod page;
mod rewrite;
mod seam;
pub(crate) mod table;
mod writer;

use std::{
    fmt,
    io::Write,
    path::{Path, PathBuf},
};

pub(crate) use edges::Edges;
pub(crate) use encodings::{Encodings, LazyEncodings, TextOrigin};
pub use rewrite::Revision;
pub(crate) use rewrite::{Rewritable, Rewriter, not_rewritten};
pub(crate) use seam::{Join, Seam};
pub(crate) use table::TableWriter;
pub(crate) use writer::Target;
pub use writer::Writer;

use self::names::promised_format;
use super::{Result, input::display_name};
use crate::{Database, Error, Refusal, TableFormat};

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// The records of the input, so the output may take that input's place.
    Records,
    /// Position lines, which may take the place of position lines but not of games.
    Positions,
    /// Anything else, such as a report or a table.
    Other,
}

/// Opens an output for a job that reads this database, unless that would destroy something.
type Opener<'a> = Box<dyn FnOnce(&Database, Content) -> Result<Writer<'a>> + 'a>;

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
pub struct Output<'a> {
    opener: Opener<'a>,
    path: Option<PathBuf>,
    pub(crate) is_terminal: bool,
}

impl<'a> Output<'a> {
    /// Any writer. It needs no buffering, and is flushed whenever the input pauses.
    pub fn writer(writer: impl Write + 'a) -> Output<'a> {
        Output::new(None, |_, _| {
            Ok(Writer::of_stream(writer, "the output".to_owned()))
        })
    }

    pub(crate) fn new(
        path: Option<PathBuf>,
        opener: impl FnOnce(&Database, Content) -> Result<Writer<'a>> + 'a,
    ) -> Output<'a> {
        Output {
            opener: Box::new(opener),
            path,
            is_terminal: false,
        }
    }

    /// Marks a stream that shows what it gets, and so takes only text.
    pub fn on_terminal(self) -> Output<'a> {
        Output {
            is_terminal: true,
            ..self
        }
    }

    /// The path, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The extension that names the file's format, in lower case: `csv` for `rows.CSV.zst`.
    pub fn extension(&self) -> Option<String> {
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

impl<'a> Output<'a> {
    /// Opens it for text of your own about `database`, such as a report. It is refused if it is a
    /// file that the database reads. [`Writer`] has an example.
    pub fn create(self, database: &Database) -> Result<Writer<'a>> {
        self.open(database, Content::Other)
    }

    /// As [`create`](Output::create), for an image or a document whose name may end in `extension`.
    pub fn create_as(self, extension: &str, database: &Database) -> Result<Writer<'a>> {
        self.open_as(&[extension], database, Content::Other)
    }

    /// The format of rows that its name asks for. That is JSON Lines, unless the name says otherwise.
    pub fn table_format(&self) -> Result<TableFormat> {
        Ok(match self.extension().as_deref() {
            Some("csv") => TableFormat::Csv,
            Some("tsv" | "tab") => TableFormat::Tsv,
            #[cfg(feature = "parquet")]
            Some("parquet" | "pq") => TableFormat::Parquet,
            #[cfg(not(feature = "parquet"))]
            Some("parquet" | "pq") => {
                return Err(Error::request("this needs the feature `parquet`"));
            }
            Some(
                other @ ("arrow" | "feather" | "xlsx" | "xls" | "ods" | "db" | "sqlite" | "pgn"
                | "epd" | "fen"),
            ) => {
                return Err(Error::Request(format!(
                    "an export does not write .{other} files; use .jsonl, .csv, .tsv or .parquet, \
                     or name the format"
                )));
            }
            _ => TableFormat::JsonLines,
        })
    }

    /// Opens the output for anything but a table.
    pub(crate) fn open(self, database: &Database, content: Content) -> Result<Writer<'a>> {
        if let (Some(path), Some("parquet")) = (self.path(), self.extension().as_deref()) {
            return Err(Error::Request(format!(
                "{}: this output is not Parquet; an export can write that",
                display_name(path)
            )));
        }
        self.open_any(database, content)
    }

    /// Opens the output for a table, which may be Parquet.
    pub(crate) fn open_any(self, database: &Database, content: Content) -> Result<Writer<'a>> {
        self.open_as(&[], database, content)
    }

    /// Opens the output for an image or a document, which may have one of `own_extensions`.
    pub(crate) fn open_as(
        self,
        own_extensions: &[&str],
        database: &Database,
        content: Content,
    ) -> Result<Writer<'a>> {
        if let (Some(path), Some(extension)) = (self.path(), self.extension())
            && !own_extensions.contains(&extension.as_str())
            && let Some(format) = promised_format(&extension)
        {
            let name = display_name(path);
            return Err(Error::Request(match own_extensions.first() {
                Some(own) => {
                    format!("{name}: this output is a .{own} file, and not a .{extension}")
                }
                None => format!("{name}: .{extension} names {format}, which this output is not"),
            }));
        }
        let mut writer = (self.opener)(database, content)?;
        writer.encodings.input_encodings = super::system::input_encodings(database);
        writer.limit = database.limit;
        Ok(writer)
    }
}

pub(crate) fn refused(name: String, reason: Refusal) -> Error {
    Error::Refused { name, reason }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Output").field(&self.path()).finish()
    }
}
