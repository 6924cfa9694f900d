//! The index beside a PGN file, with which a search reads only the games that can match.
//!
//! The file is cut into segments of up to 65,536 games. `describe` notes the facts of each game,
//! `stretches` gathers those of a segment, `encode` turns them into sets of games, and `build` and
//! `make` write those. For a search, `segment` answers the selection's plan, `choice` decides which
//! games to read, and `picker` hands those to the usual workers. Nothing but counts is ever answered
//! without the games' text.

mod build;
mod bytes;
mod choice;
mod contents;
mod describe;
mod dictionary;
mod encode;
mod make;
mod pages;
mod parts;
mod picker;
mod segment;
mod sets;
mod stretches;
#[cfg(test)]
mod tests;
mod text;

use std::{
    io,
    path::{Path, PathBuf},
};

use self::contents::IndexFile;
pub(crate) use self::{
    contents::MAGIC,
    picker::{Picked, Picker},
};
use super::input::unsupported;
use crate::{
    Database, Error, InputError, NoticeKind, Report,
    jobs::{
        Result,
        input::{Origin, display_name},
        message::Notice,
        run::Log,
    },
};

impl Database {
    /// Writes an index beside each PGN file, as `chesskit index` does: `games.pgn.ckx` for
    /// `games.pgn`. Later jobs that select or explore games use it, and give the same results sooner.
    ///
    /// If games have only been appended to a file, the old ones are not replayed. The report counts
    /// the records, and the files that were written.
    ///
    /// ```
    /// use chesskit::{Database, Selection};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("games.pgn");
    /// std::fs::write(&path, "1. e4 c5 *\n\n1. d4 d5 *\n\n1. c4 e5 *\n")?;
    /// assert_eq!(Database::open(&path).index()?.records, 3);
    /// assert!(!Database::open(&path).check_index()?.has_faults());
    ///
    /// let sicilians = Selection::new().query("P[e4] and p[c5]")?;
    /// assert_eq!(Database::open(&path).select(sicilians).games().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn index(self) -> Result<Report> {
        self.for_each_file(make::make)
    }

    /// Reads each file and its index whole, and writes nothing. The report
    /// [has faults](Report::has_faults) unless every index is there, sound and up to date.
    pub fn check_index(self) -> Result<Report> {
        self.for_each_file(make::check)
    }

    /// Sets whether a job uses the indexes that it finds, as it does by default.
    pub fn use_index(self, uses_index: bool) -> Database {
        Database { uses_index, ..self }
    }

    fn for_each_file(
        mut self,
        work: fn(&Path, &Database, &mut Log) -> Result<()>,
    ) -> Result<Report> {
        if self.shard.is_some() || !self.selection.is_empty() || !self.reads_as_usual() {
            let text = "an index is of a whole file, as it is read without options";
            return Err(Error::request(text));
        }
        let mut log = Log::new(&mut self);
        self.control.expect_more(self.size().unwrap_or(0));
        for input in std::mem::take(&mut self.inputs) {
            let name = input.name();
            let result = match input.origin {
                Origin::File(path) => work(&path, &self, &mut log),
                Origin::Skipped(notice) => {
                    log.notice(notice.kind, notice.text);
                    continue;
                }
                Origin::Unlisted(_, cause) => Err(cause.into()),
                _ => Err(unsupported("only a file can have an index").into()),
            };
            log.check_cancelled()?;
            let cause = match result {
                Ok(()) => continue,
                Err(Error::System(cause) | Error::Input { cause, .. }) => cause,
                Err(error @ Error::Write { .. }) if self.keeps_going => io::Error::other(error),
                Err(error) => return Err(error),
            };
            // A folder may well hold files that are not for an index.
            if input.is_walked && cause.kind() == io::ErrorKind::Unsupported {
                log.notice(NoticeKind::Remark, format!("{name}: {cause}"));
            } else {
                // No option lets an index be made of a file that is cut off.
                let cause = match cause.kind() {
                    io::ErrorKind::UnexpectedEof => io::Error::other(cause.to_string()),
                    _ => cause,
                };
                log.failure(InputError { name, cause })?;
            }
        }
        Ok(log.report)
    }
}

fn path_of_index(indexed: &Path) -> PathBuf {
    let mut path = indexed.as_os_str().to_owned();
    path.push(".ckx");
    path.into()
}

/// What to say of a file whose index cannot be used, for a reason such as "is damaged".
pub(crate) fn unusable(name: &str, reason: &io::Error) -> Notice {
    let text = format!("{name}: its index {reason}, and is not used");
    Notice::new(NoticeKind::UnusableIndex, text)
}

/// What to say of a file that has just been written, if that has left its index behind.
pub(crate) fn after_writing(path: &Path) -> Option<Notice> {
    let reason = IndexFile::open_fresh(&path_of_index(path), &path.metadata().ok()?).err()?;
    Some(unusable(&display_name(path), &reason))
}
