//! A unified diff of a stream, which `patch` and `git apply` accept.
//!
//! `similar` compares one record at a time. Its own hunks are not used, since it holds each in
//! memory. A file whose every line changes is one hunk, which `git apply` refuses if it is cut up.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
};

use similar::{
    DiffTag,
    algorithms::{Capture, Compact, Replace, myers},
};

use super::Writer;
use crate::{jobs::Result, jobs::system::Spool, syntax::text::printable};

const CONTEXT: usize = 3;
/// Longer pieces are compared line against line, since finding the smallest diff takes quadratic
/// time.
const MAX_LINES: usize = 2000;
/// How much of a hunk, or of a line that has not ended, is held in memory.
const MEMORY: usize = 1 << 20;
const NO_LINE_END: &[u8] = b"\n\\ No newline at end of file\n";

/// A number of lines in the old text and in the new.
#[derive(Clone, Copy, Default)]
struct Lines {
    old: u64,
    new: u64,
}

struct Hunk {
    /// The lines before the hunk.
    start: Lines,
    /// The body waits here, since the header needs its length, and a file whose every line changes
    /// is one hunk.
    body: BufWriter<Spool>,
}

/// Text in which no line ends for a long time. To `patch`, a file with CR line ends is one line.
struct LongStretch {
    old: Spool,
    new: Spool,
    is_changed: bool,
}

#[derive(Default)]
pub(super) struct Diff {
    /// The name of the file, until its header has been written.
    name: Option<String>,
    /// Text that waits for its line to end.
    old: Vec<u8>,
    new: Vec<u8>,
    long: Option<LongStretch>,
    /// The lines that have been placed in hunks or skipped.
    done: Lines,
    /// Equal lines that may yet be context.
    equal: VecDeque<Vec<u8>>,
    hunk: Option<Hunk>,
}

impl Diff {
    pub(super) fn new(name: &str) -> Diff {
        let name = Some(printable(name));
        Diff {
            name,
            ..Diff::default()
        }
    }

    pub(super) fn push(&mut self, old: &[u8], new: &[u8], out: &mut Writer<'_>) -> Result<()> {
        self.old.extend_from_slice(old);
        self.new.extend_from_slice(new);
        let is_whole =
            |text: &[u8]| text.ends_with(b"\n") || (text.is_empty() && self.long.is_none());
        if is_whole(&self.old) && is_whole(&self.new) {
            self.compare_pending(out)
        } else if self.old.len() + self.new.len() > MEMORY {
            Ok(self.spool_pending()?)
        } else {
            Ok(())
        }
    }

    /// Writes what is still pending at the end of the stream.
    pub(super) fn finish(&mut self, out: &mut Writer<'_>) -> Result<()> {
        self.compare_pending(out)?;
        self.end_hunk(out)
    }

    fn spool_pending(&mut self) -> io::Result<()> {
        let long = self.long.get_or_insert_with(|| LongStretch {
            old: Spool::new(MEMORY),
            new: Spool::new(MEMORY),
            is_changed: false,
        });
        long.is_changed |= self.old != self.new;
        long.old.write_all(&std::mem::take(&mut self.old))?;
        long.new.write_all(&std::mem::take(&mut self.new))
    }

    fn compare_pending(&mut self, out: &mut Writer<'_>) -> Result<()> {
        if self.long.is_some() {
            self.spool_pending()?;
        }
        if let Some(long) = self.long.take() {
            return self.long_stretch(long, out);
        }
        let texts = [std::mem::take(&mut self.old), std::mem::take(&mut self.new)];
        let [old, new] = texts.each_ref().map(|text| {
            text.split_inclusive(|&byte| byte == b'\n')
                .collect::<Vec<_>>()
        });
        if old.len().max(new.len()) > MAX_LINES || old == new {
            for index in 0..old.len().max(new.len()) {
                match (old.get(index), new.get(index)) {
                    (Some(old), Some(new)) if old == new => self.equal_line(old, out)?,
                    (old, new) => self.change(old.copied().as_slice(), new.copied().as_slice())?,
                }
            }
            return Ok(());
        }
        // The crate's one-line helper would compile all of its algorithms.
        let (old, new) = (&old[..], &new[..]);
        let mut found = Compact::new(Replace::new(Capture::new()), old, new);
        let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
        for operation in found.into_inner().into_inner().into_ops() {
            match operation.as_tag_tuple() {
                (DiffTag::Equal, lines, _) => old[lines]
                    .iter()
                    .try_for_each(|line| self.equal_line(line, out))?,
                (_, removed, added) => self.change(&old[removed], &new[added])?,
            }
        }
        Ok(())
    }

    /// Writes a long stretch, either all as a change or all as context.
    fn long_stretch(&mut self, mut long: LongStretch, out: &mut Writer<'_>) -> Result<()> {
        if long.is_changed {
            self.start_change()?;
            self.spooled_lines(b'-', &mut long.old)?;
            return Ok(self.spooled_lines(b'+', &mut long.new)?);
        }
        self.context(self.equal.len())?;
        self.spooled_lines(b' ', &mut long.old)?;
        self.end_hunk(out)
    }

    fn equal_line(&mut self, line: &[u8], out: &mut Writer<'_>) -> Result<()> {
        self.equal.push_back(line.to_vec());
        if self.equal.len() > 2 * CONTEXT {
            self.end_hunk(out)?;
        }
        if self.hunk.is_none() {
            self.context(self.equal.len().saturating_sub(CONTEXT))?;
        }
        Ok(())
    }

    fn start_change(&mut self) -> io::Result<()> {
        self.hunk.get_or_insert_with(|| Hunk {
            start: self.done,
            body: BufWriter::new(Spool::new(MEMORY)),
        });
        self.context(self.equal.len())
    }

    fn change(&mut self, removed: &[&[u8]], added: &[&[u8]]) -> io::Result<()> {
        self.start_change()?;
        // Old and new lines alternate, so that the patch does not depend on where the stream was
        // cut.
        if removed.len() == added.len() {
            for (old, new) in removed.iter().zip(added) {
                self.line(b'-', old)?;
                self.line(b'+', new)?;
            }
            return Ok(());
        }
        removed.iter().try_for_each(|line| self.line(b'-', line))?;
        added.iter().try_for_each(|line| self.line(b'+', line))
    }

    fn context(&mut self, count: usize) -> io::Result<()> {
        for _ in 0..count {
            let Some(line) = self.equal.pop_front() else {
                break;
            };
            self.line(b' ', &line)?;
        }
        Ok(())
    }

    /// Counts a line and, inside a hunk, writes its sign.
    fn start_line(&mut self, sign: u8) -> io::Result<()> {
        self.done.old += u64::from(sign != b'+');
        self.done.new += u64::from(sign != b'-');
        self.put(&[sign])
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hunk
            .as_mut()
            .map_or(Ok(()), |hunk| hunk.body.write_all(bytes))
    }

    fn line(&mut self, sign: u8, line: &[u8]) -> io::Result<()> {
        self.start_line(sign)?;
        self.put(line)?;
        if line.ends_with(b"\n") {
            Ok(())
        } else {
            self.put(NO_LINE_END)
        }
    }

    fn spooled_lines(&mut self, sign: u8, spool: &mut Spool) -> io::Result<()> {
        spool.rewind()?;
        let mut reader = BufReader::with_capacity(64 << 10, spool);
        let mut is_in_line = false;
        while let Some(piece) = reader
            .fill_buf()?
            .split_inclusive(|&byte| byte == b'\n')
            .next()
        {
            if !is_in_line {
                self.start_line(sign)?;
            }
            self.put(piece)?;
            is_in_line = !piece.ends_with(b"\n");
            let length = piece.len();
            reader.consume(length);
        }
        if is_in_line {
            self.put(NO_LINE_END)
        } else {
            Ok(())
        }
    }

    fn end_hunk(&mut self, out: &mut Writer<'_>) -> Result<()> {
        if self.hunk.is_some() {
            self.context(CONTEXT)?;
        }
        let Some(Hunk { start, mut body }) = self.hunk.take() else {
            return Ok(());
        };
        if let Some(name) = self.name.take() {
            // A tab ends a name that has spaces in it.
            let end = if name.contains(' ') { "\t" } else { "" };
            out.put(format!("--- {name}{end}\n+++ {name}{end}\n"))?;
        }
        let range =
            |start: u64, end: u64| format!("{},{}", start + u64::from(end > start), end - start);
        let old = range(start.old, self.done.old);
        let new = range(start.new, self.done.new);
        out.put(format!("@@ -{old} +{new} @@\n"))?;
        body.rewind()?;
        out.copy(body.get_mut())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Output, jobs::output::Content};

    fn patch(pieces: &[(String, String)]) -> String {
        let mut text = Vec::new();
        let output = Output::writer(&mut text);
        let mut out = output
            .open(&crate::Database::new([]), Content::Other)
            .unwrap();
        let mut diff = Diff::new("a");
        for (old, new) in pieces {
            diff.push(old.as_bytes(), new.as_bytes(), &mut out).unwrap();
        }
        diff.finish(&mut out).unwrap();
        out.close().unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn hunks_across_records_are_those_of_the_whole_text() {
        // Changes with six equal lines between them share a hunk, and those with seven do not.
        let line = |number| match number {
            5 | 12 | 20 | 40 => (format!("{number}\n"), format!("{number}!\n")),
            30 => (format!("{number}\n"), String::new()),
            41 => ("end".to_owned(), "end".to_owned()),
            _ => (format!("{number}\n"), format!("{number}\n")),
        };
        let pieces: Vec<(String, String)> = (1..=41).map(line).collect();
        let (old, new): (String, String) = pieces.iter().cloned().unzip();
        let whole = similar::TextDiff::from_lines(&old, &new);
        assert_eq!(
            patch(&pieces),
            whole.unified_diff().header("a", "a").to_string()
        );
    }
}
