//! Why a job could not be done.

use std::io;

use super::counted;
use crate::{Diagnostic, Message, ParseError, Remedy, Report};

/// Why a job could not be done, or why [`Results`](crate::Results) has no value for a record.
///
/// ```
/// use chesskit::{Database, Error};
///
/// let first = Database::open("missing.pgn").games().next();
/// assert!(matches!(first, Some(Err(Error::Input { .. }))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read, or not to its end. [`Error::remedy`] may say what would help.
    #[error("{name}: {cause}")]
    Input {
        /// The name of the input.
        name: String,
        /// Its kind is `UnexpectedEof` for compressed data that is cut off.
        cause: io::Error,
    },
    /// A record cannot be read or replayed. The next record can still be read.
    #[error("{file}:{diagnostic}")]
    Record {
        /// The name of its input.
        file: String,
        /// What is wrong with it.
        diagnostic: Diagnostic,
    },
    /// Records that cannot be used are missing from the results, and the report says why. A writer
    /// may have got some of the results, and a file is left as it was.
    /// [`Database::on_invalid`](crate::Database::on_invalid) lets a job succeed without them.
    #[error("{}", left_out(.0))]
    LeftOut(Box<Report>),
    /// An output could not be written. A file is left as it was.
    #[error("cannot write {name}: {cause}")]
    Write {
        /// The name of the output.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Writing would have destroyed data, so the file is left as it was.
    #[error("{name} {reason}")]
    Refused {
        /// The name of the file.
        name: String,
        /// What would have been lost.
        reason: Refusal,
    },
    /// A file of settings, such as `chesskit.toml` or a baseline, is faulty or unreadable.
    #[error("{0}")]
    Settings(String),
    /// The baseline of this name does not exist.
    #[error("the baseline {0} does not exist")]
    MissingBaseline(String),
    /// A name could only have meant a tag or a column, and no record had one of that name.
    #[error(transparent)]
    Field(ParseError),
    /// What was asked for makes no sense, or does not fit the input.
    #[error("{0}")]
    Request(String),
    /// A chess engine could not be found or started, or has failed twice.
    #[error("{0}")]
    Engine(String),
    /// [`Control::cancel`](crate::Control::cancel) was called. No file has been half written.
    #[error("the job was cancelled")]
    Cancelled,
    /// The system could not provide a thread or a temporary file, or a thread panicked.
    #[error(transparent)]
    System(#[from] io::Error),
}

fn left_out(report: &Report) -> String {
    let what = match report.invalid {
        0 => "some of the input".to_owned(),
        count => counted(count, "record"),
    };
    let is_finding = |message: &&Message| matches!(message, Message::Finding { .. });
    match report.messages.iter().find(is_finding) {
        Some(first) => format!("{what} could not be used: {first}"),
        None => format!("{what} could not be used"),
    }
}

impl Error {
    /// What would let an input be read. [`Remedy::Format`] is for a file that cannot be rewritten in
    /// place, and stands for writing a new one.
    pub fn remedy(&self) -> Option<Remedy> {
        let Error::Input { cause, .. } = self else {
            return None;
        };
        match cause
            .get_ref()
            .and_then(|cause| cause.downcast_ref::<Curable>())
        {
            Some(cause) => Some(cause.remedy.clone()),
            None => (cause.kind() == io::ErrorKind::UnexpectedEof).then_some(Remedy::KeepPartial),
        }
    }

    pub(crate) fn request(text: &str) -> Error {
        Error::Request(text.to_owned())
    }

    pub(crate) fn write(name: impl Into<String>, cause: io::Error) -> Error {
        let name = name.into();
        Error::Write { name, cause }
    }
}

/// An input that could not be read, or not to its end, on its way to the log.
#[derive(Debug)]
pub(crate) struct InputError {
    pub(crate) name: String,
    pub(crate) cause: io::Error,
}

impl InputError {
    /// Whether the input ends too early, as an interrupted download does.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.cause.kind() == io::ErrorKind::UnexpectedEof
    }
}

impl From<InputError> for Error {
    fn from(InputError { name, cause }: InputError) -> Error {
        Error::Input { name, cause }
    }
}

/// The cause of an `InputError` for which there is a remedy.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
struct Curable {
    text: String,
    remedy: Remedy,
}

pub(crate) fn curable(text: impl Into<String>, remedy: Remedy) -> io::Error {
    let text = text.into();
    io::Error::new(io::ErrorKind::InvalidData, Curable { text, remedy })
}

/// Why an output may not replace a file.
///
/// ```
/// use chesskit::{Database, Error, Output, Refusal, jobs::Positions};
///
/// let path = "fixtures/games.pgn";
/// let refused = Positions::fen().run(Database::open(path), Output::file(path));
/// assert!(matches!(refused, Err(Error::Refused { reason: Refusal::IsInput, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The file is an input, and the output is not a new version of it.
    #[error("is an input, and would be overwritten")]
    IsInput,
    /// The output is appended to an input, which would then be read without end.
    #[error("is both an input and the output")]
    IsReadBack,
    /// The file is an input, and some of it could not be read or used.
    #[error("is an input, and is not replaced, since some of it would be lost")]
    WouldLose,
    /// The file is an input, and the output has no place for its operations or remarks.
    #[error("is an input, and is not replaced, since its operations or remarks would be lost")]
    WouldLoseText,
    /// The file is an input, and none of its records is in the output.
    #[error("is an input, and is not replaced, since none of its records was selected")]
    WouldEmpty,
    /// The file is an input, and the job named a field that no record has.
    #[error("is an input, and is not replaced, since no record has a field that was named")]
    MissingField,
    /// The file has changed or appeared since the job first looked at it.
    #[error("was changed by another program during the run, and is not replaced")]
    Changed,
    /// The file holds something, and the inputs have no records to put in its place.
    #[error("is not replaced, since the input has no records")]
    NoRecords,
    /// The file belongs to a split that is neither to add to files nor to replace them.
    #[error("exists already, and no file is written")]
    Exists,
    /// The output has text in another encoding than UTF-8, and more text does not fit that.
    #[error("would mix two encodings, so no more is written")]
    MixedEncodings,
    /// The file is an input whose encoding was guessed, and a wrong guess would garble it for good.
    #[error("is not converted to UTF-8 in place, since its encoding is only guessed")]
    GuessedEncoding,
}
