//! The old and the new text of each source, piece by piece: to be compared, shown as a diff, or written in place.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::Path,
    time::SystemTime,
};

use anyhow::{Context, Result, bail};

use super::{AtomicFile, Output, diff::Diff};
use crate::{
    cli::input::{Source, relative_name},
    record::Text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Revision {
    Check,
    Diff,
    Write,
}

pub(crate) struct Rewriter {
    revision: Revision,
    /// The pieces that have not been compared yet.
    old: Vec<u8>,
    new: Vec<u8>,
    /// How much of the source came before its first change.
    unchanged: u64,
    is_changed: bool,
    stamp: Option<(u64, SystemTime)>,
    /// Made at the first change, so that a clean file and its directory are not touched.
    replacement: Option<BufWriter<AtomicFile>>,
    diff: Diff,
}

impl Rewriter {
    pub(crate) fn new(revision: Revision) -> Rewriter {
        Rewriter {
            revision,
            old: Vec::new(),
            new: Vec::new(),
            unchanged: 0,
            is_changed: false,
            stamp: None,
            replacement: None,
            diff: Diff::default(),
        }
    }

    pub(crate) fn start(&mut self, source: &Source) {
        *self = Rewriter {
            stamp: source.path.as_deref().and_then(stamp),
            diff: Diff::new(&relative_name(Path::new(&source.name))),
            ..Rewriter::new(self.revision)
        };
    }

    /// The blank lines after a record can come as a piece of their own, which `continues` the one before.
    pub(crate) fn push(
        &mut self,
        source: &Source,
        old: &[u8],
        new: &[u8],
        continues: bool,
        out: &mut Output,
    ) -> Result<()> {
        let is_whole_lines = |text: &[u8]| text.last().is_none_or(|&byte| byte == b'\n');
        let can_compare = self.revision != Revision::Diff
            || (is_whole_lines(&self.old) && is_whole_lines(&self.new));
        if can_compare && (!continues || self.old.len() > 1 << 20) {
            self.compare(source, out)?;
        }
        self.old.extend_from_slice(old);
        self.new.extend_from_slice(new);
        Ok(())
    }

    /// Marks the source as changed although its text is not, because writing it changes its encoding.
    pub(crate) fn force(&mut self) {
        self.is_changed = true;
    }

    fn compare(&mut self, source: &Source, out: &mut Output) -> Result<()> {
        self.is_changed |= self.old != self.new;
        match self.revision {
            Revision::Diff => self.diff.push(&self.old, &self.new, out)?,
            Revision::Write if self.is_changed => self.write(source).with_context(|| {
                format!("cannot rewrite {}, which is left as it was", source.name)
            })?,
            _ => self.unchanged += self.old.len() as u64,
        }
        self.old.clear();
        self.new.clear();
        Ok(())
    }

    fn write(&mut self, source: &Source) -> io::Result<()> {
        let replacement = match (&mut self.replacement, &source.path) {
            (Some(replacement), _) => replacement,
            (empty, Some(path)) => {
                let mut replacement =
                    BufWriter::with_capacity(256 << 10, AtomicFile::create(path)?);
                io::copy(
                    &mut Text::new(File::open(path)?, source.encoding).take(self.unchanged),
                    &mut replacement,
                )?;
                empty.insert(replacement)
            }
            (None, None) => return Err(io::Error::other("it is not a file")),
        };
        replacement.write_all(&self.new)
    }

    /// Whether the source differs from its new text. A file that could not be read to its end is left as it was.
    pub(crate) fn end(
        &mut self,
        source: &Source,
        is_complete: bool,
        out: &mut Output,
    ) -> Result<bool> {
        self.compare(source, out)?;
        self.diff.finish(out)?;
        let Some(replacement) = self.replacement.take() else {
            return Ok(self.is_changed);
        };
        if !is_complete {
            return Ok(false);
        } else if source.path.as_deref().and_then(stamp) != self.stamp {
            bail!(
                "{} was changed by another program while it was read, and is not rewritten",
                source.name
            );
        }
        let commit = replacement
            .into_inner()
            .map_err(io::IntoInnerError::into_error)
            .and_then(AtomicFile::commit);
        commit
            .map(|()| true)
            .with_context(|| format!("cannot rewrite {}, which is left as it was", source.name))
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
