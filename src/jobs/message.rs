//! What a job has to say besides its results.

use std::fmt;

use crate::{Diagnostic, Error};

/// Something that a job says while it runs.
///
/// ```
/// use chesskit::{Database, Input, Message, OnInvalid, jobs::Stats};
///
/// let database = Database::new([Input::text("1. e4 e5 2. Ke3 *")]);
/// let (_, report) = Stats::of(database.on_invalid(OnInvalid::Report))?;
/// assert!(matches!(&report.messages[0], Message::Finding { diagnostic, .. } if diagnostic.rule == "illegal-move"));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Message {
    /// Why a record is left out, or a warning that some of it may be lost.
    Finding {
        /// The name of its input.
        file: String,
        /// What is wrong, and where.
        diagnostic: Diagnostic,
    },
    /// An [`Error::Input`], after which the job [keeps going](crate::Database::keep_going).
    Failure(Error),
    /// Anything else that a user should know.
    Notice {
        /// What it is about.
        kind: NoticeKind,
        /// The remark, as a sentence.
        text: String,
    },
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Message::Finding { file, diagnostic } => write!(formatter, "{file}:{diagnostic}"),
            Message::Failure(error) => error.fmt(formatter),
            Message::Notice { text, .. } => formatter.write_str(text),
        }
    }
}

/// A remark that waits to become a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub(crate) kind: NoticeKind,
    pub(crate) text: String,
}

impl Notice {
    pub(crate) fn new(kind: NoticeKind, text: impl Into<String>) -> Notice {
        let text = text.into();
        Notice { kind, text }
    }
}

/// What a [`Message::Notice`] is about.
///
/// ```
/// use chesskit::{Database, Input, Message, NoticeKind, jobs::Stats};
///
/// let latin = Input::text(b"[White \"R\xe9ti\"]\n1. Nf3 *");
/// let (_, report) = Stats::of(Database::new([latin]))?;
/// assert!(matches!(report.messages[0], Message::Notice { kind: NoticeKind::AssumedEncoding, .. }));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// A file, a member of an archive or the end of an input is not read.
    Unread,
    /// The encoding of text that is not UTF-8 has been guessed.
    AssumedEncoding,
    /// Something that was asked for had no effect on this input.
    NoEffect,
    /// This option had no effect. The text starts with its name, in backticks.
    UnusedOption(&'static str),
    /// The output lacks something that the input had.
    Dropped,
    /// Games without a result have added no weight to a book.
    NoWeight,
    /// A file is not written.
    NotWritten,
    /// What the job has done or left out, just as it was asked to.
    Summary,
    /// An analysis has stopped early. With the cache that is named, another goes on from there.
    Unfinished,
    /// A file's index is out of date, damaged or missing. The text starts with the file's name and
    /// `: its index`.
    UnusableIndex,
    /// A large file has no index, and one would have made the job faster. The text starts with the
    /// file's name and `: an index`.
    NoIndex,
    /// Something odd that cost nothing.
    Remark,
}

/// What a job has read and done.
///
/// ```
/// use chesskit::{Database, Input, OnInvalid, Output, jobs::Positions};
///
/// let database = Database::new([Input::text("1. e4 *\n\n1. e5 *\n")]).on_invalid(OnInvalid::Report);
/// let report = Positions::fen().run(database, Output::writer(std::io::sink()))?;
/// assert_eq!((report.records, report.selected, report.invalid), (2, 1, 1));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use = "it says whether records were left out"]
#[non_exhaustive]
pub struct Report {
    /// The games and position lines that were read.
    pub records: u64,
    /// Those that were selected and used.
    pub selected: u64,
    /// Those that could not be used, and have been reported.
    pub invalid: u64,
    /// Those that could not be used, and were only counted.
    pub skipped: u64,
    /// The errors outside any record, such as an input that is not chess.
    pub other_errors: u64,
    /// The inputs that could not be read to their end.
    pub unreadable: u64,
    /// The files that a split wrote, or the inputs that a revision changed or would change.
    pub files: u64,
    /// The games that an edit changed or would change.
    pub changed: u64,
    /// The counts of a perft suite that were verified.
    pub checked: u64,
    /// The values of rows that did not fit the type of their field, and became null.
    pub unfit_values: u64,
    /// Whether some input was PGN.
    pub has_games: bool,
    /// Whether some input was FEN or EPD.
    pub has_positions: bool,
    /// The first 100 messages, unless [`Database::on_message`](crate::Database::on_message) took
    /// them.
    pub messages: Vec<Message>,
}

impl Report {
    /// Whether something in the data was at fault, and has been reported.
    pub fn has_faults(&self) -> bool {
        self.invalid > 0 || self.other_errors > 0
    }
}
