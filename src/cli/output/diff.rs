//! A unified diff of a stream, which `patch` and `git apply` accept.
//!
//! `similar` compares one record at a time. Hunks are put together here, since their context crosses records.

use std::{
    collections::VecDeque,
    io::{self, IsTerminal, Seek, Write},
};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use similar::{Algorithm, DiffTag};
use tempfile::SpooledTempFile;

use super::Output;
use crate::{
    cli::console::Palette,
    syntax::text::{decode, printable},
};

const CONTEXT: usize = 3;
/// Longer pieces are compared line against line, since finding the smallest diff takes quadratic time.
const MAX_LINES: usize = 2000;

struct Hunk {
    /// The number of lines before it, in the old text and the new.
    start: (u64, u64),
    /// Its header needs its length, and a file whose every line changes is one hunk.
    body: SpooledTempFile,
}

#[derive(Default)]
pub(super) struct Diff {
    /// Taken when the file's header is written.
    name: Option<String>,
    /// The lines that have been placed in hunks or passed over, in the old text and the new.
    done: (u64, u64),
    /// Equal lines that may yet be context.
    equal: VecDeque<Vec<u8>>,
    hunk: Option<Hunk>,
    palette: Palette,
    /// A terminal gets text that is safe to show, and anything else gets the bytes.
    is_shown: bool,
}

impl Diff {
    pub(super) fn new(name: &str) -> Diff {
        Diff {
            name: Some(printable(name)),
            palette: Palette::stdout(),
            is_shown: io::stdout().is_terminal(),
            ..Diff::default()
        }
    }

    /// Both texts are whole lines, except at the end of the stream.
    pub(super) fn push(&mut self, old: &[u8], new: &[u8], out: &mut Output) -> Result<()> {
        let [old, new] = [old, new].map(|text| {
            text.split_inclusive(|&byte| byte == b'\n')
                .collect::<Vec<&[u8]>>()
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
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            match operation.as_tag_tuple() {
                (DiffTag::Equal, lines, _) => old[lines]
                    .iter()
                    .try_for_each(|line| self.equal_line(line, out))?,
                (_, removed, added) => self.change(&old[removed], &new[added])?,
            }
        }
        Ok(())
    }

    fn equal_line(&mut self, line: &[u8], out: &mut Output) -> Result<()> {
        self.equal.push_back(line.to_vec());
        if self.equal.len() > 2 * CONTEXT {
            self.finish(out)?;
        }
        while self.hunk.is_none() && self.equal.len() > CONTEXT {
            self.equal.pop_front();
            self.done = (self.done.0 + 1, self.done.1 + 1);
        }
        Ok(())
    }

    fn change(&mut self, removed: &[&[u8]], added: &[&[u8]]) -> io::Result<()> {
        self.hunk.get_or_insert_with(|| Hunk {
            start: self.done,
            body: SpooledTempFile::new(1 << 20),
        });
        self.context(self.equal.len())?;
        // In pairs, so that the patch does not depend on where the stream was cut.
        if removed.len() == added.len() {
            return removed.iter().zip(added).try_for_each(|(old, new)| {
                self.line(b'-', old).and_then(|()| self.line(b'+', new))
            });
        }
        removed.iter().try_for_each(|line| self.line(b'-', line))?;
        added.iter().try_for_each(|line| self.line(b'+', line))
    }

    fn context(&mut self, count: usize) -> io::Result<()> {
        let lines: Vec<Vec<u8>> = self.equal.drain(..count.min(self.equal.len())).collect();
        lines.iter().try_for_each(|line| self.line(b' ', line))
    }

    fn line(&mut self, sign: u8, line: &[u8]) -> io::Result<()> {
        let Some(hunk) = &mut self.hunk else {
            return Ok(());
        };
        self.done = (
            self.done.0 + u64::from(sign != b'+'),
            self.done.1 + u64::from(sign != b'-'),
        );
        let mut text = [&[sign], line.strip_suffix(b"\n").unwrap_or(line)].concat();
        if self.is_shown || self.palette.is_colored {
            let color = [(b'-', AnsiColor::Red), (b'+', AnsiColor::Green)]
                .into_iter()
                .find(|(known, _)| *known == sign);
            text = self
                .palette
                .paint(
                    color.map_or(Style::new(), |(_, color)| color.on_default()),
                    printable(&decode(&text)),
                )
                .into_bytes();
        }
        text.extend_from_slice(if line.ends_with(b"\n") {
            b"\n"
        } else {
            b"\n\\ No newline at end of file\n"
        });
        hunk.body.write_all(&text)
    }

    /// Ends the hunk that is open, if any.
    pub(super) fn finish(&mut self, out: &mut Output) -> Result<()> {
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
        out.put(format!(
            "@@ -{} +{} @@\n",
            range(start.0, self.done.0),
            range(start.1, self.done.1)
        ))?;
        body.rewind()?;
        out.copy(&mut body)
    }
}
