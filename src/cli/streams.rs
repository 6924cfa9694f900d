//! Standard output and standard error as outputs of a job.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use anstyle::{AnsiColor, Style};
use same_file::Handle;

use super::{console::Palette, progress};
use crate::{
    Output,
    text::{decode, printable},
};

const STDOUT: &str = "standard output";

pub(super) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout"]
        .iter()
        .any(|name| path == Path::new(name))
}

pub(super) fn named(path: &Path) -> Output<'static> {
    if is_stdout(path) {
        stdout()
    } else {
        Output::file(path)
    }
}

pub(super) fn stdout() -> Output<'static> {
    if io::stdout().is_terminal() {
        return Output::stream(BesideBar(io::stdout()), STDOUT, None).on_terminal();
    }
    Output::stream(io::stdout(), STDOUT, file_of(Handle::stdout()))
}

pub(super) fn stderr() -> Output<'static> {
    Output::stream(
        BesideBar(io::stderr()),
        "standard error",
        file_of(Handle::stderr()),
    )
}

/// A terminal gets text that is safe to show, and anything else gets the bytes.
pub(super) fn patch_on_stdout() -> Output<'static> {
    let palette = Palette::stdout();
    if !io::stdout().is_terminal() && !palette.is_colored {
        return stdout();
    }
    let painter = PatchPainter {
        line: Vec::new(),
        palette,
    };
    Output::stream(painter, STDOUT, file_of(Handle::stdout()))
}

fn file_of(stream: io::Result<Handle>) -> Option<std::fs::File> {
    stream.ok()?.as_file().try_clone().ok()
}

/// A stream that may share its terminal with the progress bar.
struct BesideBar<W>(W);

impl<W: Write> Write for BesideBar<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::aside(|| self.0.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Colours the lines of a patch, every one of which ends in a line feed.
struct PatchPainter {
    line: Vec<u8>,
    palette: Palette,
}

impl PatchPainter {
    fn paint(&self, line: &[u8]) -> String {
        let style = match line {
            _ if line.starts_with(b"--- ") || line.starts_with(b"+++ ") => Style::new(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };

        self.palette.paint(style, printable(&decode(line))) + "\n"
    }
}

impl Write for PatchPainter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut painted = String::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if let Some(line) = self.line.strip_suffix(b"\n") {
                painted += &self.paint(line);
                self.line.clear();
            }
        }
        BesideBar(io::stdout()).write_all(painted.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
