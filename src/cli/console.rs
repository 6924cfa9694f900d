//! Messages on standard error, and whether to use colour.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::progress;
use crate::{Severity, text::printable};

pub(super) const BOLD: Style = Style::new().bold();

pub(super) fn choose_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

/// Styles that vanish where there is to be no colour. Bulk output bypasses anstream, which would
/// scan every byte.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Palette {
    pub(super) is_colored: bool,
}

impl Palette {
    pub(super) fn stdout() -> Palette {
        // Making the stream also turns on escape codes in a Windows console.
        Palette {
            is_colored: AutoStream::auto(io::stdout()).current_choice() != ColorChoice::Never,
        }
    }

    pub(super) fn stderr() -> Palette {
        Palette {
            is_colored: AutoStream::auto(io::stderr()).current_choice() != ColorChoice::Never,
        }
    }

    pub(super) fn paint(self, style: Style, text: impl Display) -> String {
        if self.is_colored {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }

    pub(super) fn severity(self, severity: Severity, text: impl Display) -> String {
        self.paint(
            if severity == Severity::Error {
                AnsiColor::Red
            } else {
                AnsiColor::Yellow
            }
            .on_default()
            .bold(),
            text,
        )
    }
}

/// Prints a line that is safe already. If standard error is gone, there is nobody left to tell.
pub(super) fn line(text: impl Display) {
    let _ = progress::aside(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
}

fn message(label: String, text: impl Display) {
    // The gutter keeps a later line from being read as a command by a CI runner.
    let lines: Vec<String> = text.to_string().trim_end().lines().map(printable).collect();
    line(format_args!("{label} {}", lines.join("\n  | ")));
}

pub(super) fn error(text: impl Display) {
    message(Palette::stderr().severity(Severity::Error, "error:"), text);
}

pub(super) fn note(text: impl Display) {
    message(Palette::stderr().paint(BOLD, "note:"), text);
}
