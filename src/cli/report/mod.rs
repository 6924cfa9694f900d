//! The formats in which `validate` reports, a file to each.

mod github;
mod human;
mod json;
mod junit;
mod sarif;

use anyhow::Result;
use serde::Serialize;

use super::{console::Palette, counted, output::Output};
use crate::{
    lint::{Diagnostic, Severity, Summary},
    syntax::text::printable,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Human,
    Short,
    Json,
    Github,
    Sarif,
    Junit,
}

impl Format {
    pub(super) fn reporter(self, palette: Palette, is_strict: bool) -> Box<dyn Reporter> {
        match self {
            Format::Human => Box::new(human::Human { palette }),
            Format::Short => Box::new(Short { palette }),
            Format::Json => Box::new(json::Json),
            Format::Github => Box::new(github::Github),
            Format::Sarif => Box::new(sarif::Sarif::default()),
            Format::Junit => Box::new(junit::Junit::new(is_strict)),
        }
    }

    /// Whether a finding is shown when the user has set no cap, given how many of its rule and of all rules have been.
    pub(super) fn shows_by_default(self, severity: Severity, of_rule: u64, of_all: u64) -> bool {
        match self {
            Format::Human => of_rule < 20,
            // GitHub rejects an upload with more than 25,000 results. Warnings leave room for errors.
            Format::Sarif => {
                of_all
                    < if severity == Severity::Error {
                        25_000
                    } else {
                        20_000
                    }
            }
            _ => true,
        }
    }
}

/// The summary of a run, with what only the command line counts.
#[derive(Debug, Default, Serialize)]
pub(super) struct Totals {
    #[serde(flatten)]
    pub(super) summary: Summary,
    /// Inputs that could not be read to their end.
    pub(super) unreadable: u64,
    /// Findings that the baseline excuses. They are in no other count.
    pub(super) baselined: u64,
    /// Entries of the baseline that matched nothing.
    pub(super) stale: u64,
    pub(super) fixed: u64,
    #[serde(skip)]
    pub(super) fixable: u64,
    #[serde(skip)]
    pub(super) hidden: u64,
}

impl Totals {
    /// "3 records in 1 file: 1 error, 2 warnings; 1 invalid".
    pub(super) fn sentence(&self) -> String {
        let Summary {
            files,
            records,
            invalid,
            skipped,
            errors,
            warnings,
            ..
        } = self.summary;
        let findings = if errors + warnings == 0 {
            "no findings".to_owned()
        } else {
            format!(
                "{}, {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            )
        };
        let extras = [
            (invalid, "invalid"),
            (skipped, "skipped"),
            (self.fixed, "fixed"),
            (self.baselined, "in the baseline"),
            (self.unreadable, "unreadable"),
        ];
        let extras: String = extras
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("; {count} {what}"))
            .collect();
        format!(
            "{} in {}: {findings}{extras}",
            counted(records, "record"),
            counted(files, "file")
        )
    }
}

pub(super) trait Reporter {
    fn finding(&mut self, out: &mut Output, file: &str, diagnostic: &Diagnostic) -> Result<()>;

    fn end_file(&mut self, _file: &str) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That has been said on standard error too.
    fn failure(&mut self, _out: &mut Output, _file: &str, _reason: &str) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, _out: &mut Output, _totals: &Totals) -> Result<()> {
        Ok(())
    }
}

struct Short {
    palette: Palette,
}

impl Reporter for Short {
    fn finding(&mut self, out: &mut Output, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        out.put(one_line(file, diagnostic, self.palette) + "\n")
    }
}

/// `file:line:column: severity[rule]: message`.
pub(super) fn one_line(file: &str, diagnostic: &Diagnostic, palette: Palette) -> String {
    let Diagnostic {
        line,
        column,
        severity,
        rule,
        message,
        ..
    } = diagnostic;
    let label = palette.severity(*severity, format_args!("{severity}[{rule}]"));
    format!(
        "{}:{line}:{column}: {label}: {}",
        line_start(file),
        printable(message)
    )
}

/// A file's name, safe at the start of a line, where a CI runner would take `::` for a command.
pub(super) fn line_start(file: &str) -> String {
    printable(&if file.trim_start().starts_with("::") {
        format!("./{file}")
    } else {
        file.to_owned()
    })
}

/// The message and the help, for the formats that have one text for both.
fn full_message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic
        .help
        .as_ref()
        .map_or(String::new(), |help| format!("\nhelp: {}", printable(help)));
    printable(&diagnostic.message) + &help
}

/// JSON with nothing in it that a terminal or a CI runner would act on. The escapes leave its value as it is.
fn inert_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    let safe = printable(&json);
    if safe == json {
        return Ok(json);
    }
    Ok(json
        .chars()
        .zip(safe.chars())
        .map(|(real, shown)| {
            if real == shown {
                real.to_string()
            } else {
                format!("\\u{:04x}", real as u32)
            }
        })
        .collect())
}
