//! The old and the new text of each source, piece by piece: to be compared, shown as a patch, or
//! written in place.

use std::{
    fmt,
    io::{self, Write},
    path::Path,
};

use super::{Encodings, Target, TextOrigin, Writer, diff::Diff, refused};
use crate::{
    Database, Error,
    jobs::run::Log,
    jobs::{
        Result,
        input::{Access, Source},
        system::relative_name,
    },
    record::Encoding,
    syntax::encoding::stored,
};

/// Pieces that belong together are compared together, up to this size.
const MAX_PENDING: usize = 1 << 20;

/// What to do with the new version of each input, in place of writing it out.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::{Format, Revision}};
///
/// let mut job = Format::default();
/// job.revision = Some(Revision::Check);
/// let report = job.run(Database::new([Input::text("1.e4 *")]), Output::writer(std::io::sink()))?;
/// assert_eq!(report.files, 1);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Revision {
    /// Only find out which inputs would change.
    Check,
    /// Write the changes as a patch.
    Diff,
    /// Replace each file that changes, atomically.
    Write,
}

impl Revision {
    /// Refuses to replace what is no file.
    pub(crate) fn check(revision: Option<Revision>, database: &Database) -> Result<()> {
        if revision == Some(Revision::Write) && !database.has_only_files() {
            let text = "rewriting in place needs files; any other input is written to the output";
            return Err(Error::request(text));
        }
        Ok(())
    }
}

impl Revision {
    /// How the inputs have to be opened for a job with this revision, or with none.
    pub(crate) fn access(revision: Option<Revision>) -> Access {
        match revision {
            Some(Revision::Write) => Access::Rewrite,
            Some(_) => Access::Diff,
            None => Access::Read,
        }
    }
}

/// A source that can be replaced by a new version of itself.
pub(crate) trait Rewritable: fmt::Debug + Send + Sync {
    /// Starts the new version with the first `unchanged` bytes of the old text.
    fn rewrite(&self, encoding: Option<Encoding>, unchanged: u64) -> io::Result<Box<dyn Target>>;
}

pub(crate) struct Rewriter {
    revision: Revision,
    /// The pieces that have not been compared yet.
    old: Vec<u8>,
    new: Vec<u8>,
    /// How much of the source came before its first change.
    unchanged: u64,
    is_changed: bool,
    /// The new file. It is made at the first change, so that a clean file and its directory are not
    /// touched.
    replacement: Option<Box<dyn Target>>,
    diff: Diff,
    encodings: Encodings,
}

impl Rewriter {
    pub(crate) fn new(revision: Revision) -> Rewriter {
        Rewriter {
            revision,
            old: Vec::new(),
            new: Vec::new(),
            unchanged: 0,
            is_changed: false,
            replacement: None,
            diff: Diff::default(),
            encodings: Encodings::default(),
        }
    }

    pub(crate) fn start(&mut self, source: &Source) {
        *self = Rewriter::new(self.revision);
        self.diff = Diff::new(&relative_name(Path::new(&source.name)));
        if self.revision == Revision::Write {
            self.encodings.replaced.push(source.input);
        }
    }

    /// Adds a piece of old text and its new version. The blank lines after a record can come as a
    /// piece of their own, which `continues` the one before.
    pub(crate) fn push(
        &mut self,
        source: &Source,
        old: &[u8],
        new: &[u8],
        continues: bool,
        out: &mut Writer<'_>,
    ) -> Result<()> {
        if !continues || self.old.len() > MAX_PENDING {
            self.compare(source, out)?;
        }
        self.old.extend_from_slice(old);
        self.new.extend_from_slice(new);
        Ok(())
    }

    /// As `push`, for the old and the new text of a record. `out` says whether to write UTF-8.
    pub(crate) fn push_text(
        &mut self,
        source: &Source,
        origin: TextOrigin,
        [old, new]: [&[u8]; 2],
        continues: bool,
        out: &mut Writer<'_>,
    ) -> Result<()> {
        // A declared encoding becomes UTF-8, which changes the file even where its text stays.
        let is_declared = source.encoding.is_some_and(|it| it != encoding_rs::UTF_8);
        self.is_changed |= is_declared && !new.is_ascii();
        self.encodings.to_utf8 = out.encodings.to_utf8;
        let new = self.encodings.encode(origin, new);
        let new = new.map_err(|reason| refused(source.name.clone(), reason))?;
        self.push(source, &stored(origin.guess, old), &new, continues, out)
    }

    fn compare(&mut self, source: &Source, out: &mut Writer<'_>) -> Result<()> {
        self.is_changed |= self.old != self.new;
        match self.revision {
            Revision::Diff => self.diff.push(&self.old, &self.new, out)?,
            Revision::Write if self.is_changed => self
                .write(source)
                .map_err(|cause| not_rewritten(&source.name, cause))?,
            _ => self.unchanged += self.old.len() as u64,
        }
        self.old.clear();
        self.new.clear();
        Ok(())
    }

    fn write(&mut self, source: &Source) -> io::Result<()> {
        let replacement = match (&mut self.replacement, &source.file) {
            (Some(replacement), _) => replacement,
            (empty, Some(file)) => empty.insert(file.rewrite(source.encoding, self.unchanged)?),
            (None, None) => return Err(io::Error::other("it is not a file")),
        };
        replacement.write_all(&self.new)
    }

    /// Whether the source differs from its new text. A source that was not read to its end is left
    /// as it was.
    pub(crate) fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        out: &mut Writer<'_>,
        log: &mut Log,
    ) -> Result<bool> {
        if !is_complete && self.revision == Revision::Write {
            self.replacement = None;
            return Ok(false);
        }
        self.compare(source, out)?;
        self.diff.finish(out)?;
        if let Some(replacement) = self.replacement.take()
            && let Some(notice) = replacement.commit()?
        {
            log.notice(notice.kind, notice.text);
        }
        Ok(self.is_changed)
    }
}

pub(crate) fn not_rewritten(name: &str, cause: io::Error) -> Error {
    Error::write(format!("{name}, which is left as it was"), cause)
}
