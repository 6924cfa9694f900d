//! The formats in which `validate` reports, a file to each.

mod github;
mod human;
mod json;
mod junit;
mod listing;
mod sarif;

use serde::Serialize;

pub(super) use self::listing::{Listing, Shown};
use super::console::Palette;
use crate::{
    Diagnostic, Related, Severity, Summary, Writer,
    jobs::counted,
    text::{line_start, printable},
};

type Result<T, E = crate::Error> = std::result::Result<T, E>;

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
    /// The format that the extension of an output stands for.
    pub(super) fn of_extension(extension: &str) -> Option<Format> {
        match extension {
            "json" | "jsonl" | "ndjson" => Some(Format::Json),
            "sarif" => Some(Format::Sarif),
            "xml" => Some(Format::Junit),
            _ => None,
        }
    }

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

    /// Whether a finding is shown when the user has set no cap, given how many of its rule and of
    /// all rules have been.
    pub(super) fn shows_by_default(self, severity: Severity, of_rule: u64, of_all: u64) -> bool {
        match self {
            Format::Human => of_rule < 20,
            // GitHub keeps 5,000 results of an upload. Warnings leave room for errors.
            Format::Sarif => {
                of_all
                    < if severity == Severity::Error {
                        5_000
                    } else {
                        4_000
                    }
            }
            _ => true,
        }
    }
}

/// "3 records in 1 file: 1 error, 2 warnings; 1 invalid".
pub(super) fn sentence(totals: &Summary) -> String {
    let Summary {
        files,
        records,
        invalid,
        skipped,
        errors,
        warnings,
        ..
    } = *totals;
    let mut text = format!(
        "{} in {}: ",
        counted(records, "record"),
        counted(files, "file")
    );
    if errors + warnings == 0 {
        text += "no findings";
    } else {
        text += &format!(
            "{}, {}",
            counted(errors, "error"),
            counted(warnings, "warning")
        );
    }
    let extras = [
        (invalid, "invalid"),
        (skipped, "skipped"),
        (totals.fixed, "fixed"),
        (totals.baselined, "in the baseline"),
        (totals.unreadable, "unreadable"),
    ];
    for (count, what) in extras.into_iter().filter(|(count, _)| *count > 0) {
        text += &format!("; {count} {what}");
    }
    text
}

pub(super) trait Reporter {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()>;

    fn end_file(&mut self, _file: &str) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That has been said on standard error too.
    fn failure(&mut self, _out: &mut Writer<'_>, _file: &str, _reason: &str) -> Result<()> {
        Ok(())
    }

    /// `hidden` is the number of findings that were not shown.
    fn finish(&mut self, _out: &mut Writer<'_>, _totals: &Summary, _hidden: u64) -> Result<()> {
        Ok(())
    }
}

struct Short {
    palette: Palette,
}

impl Reporter for Short {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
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

/// The message and the help, for the formats that have one text for both.
fn full_message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic
        .help
        .as_ref()
        .map_or(String::new(), |help| format!("\nhelp: {}", printable(help)));
    printable(&diagnostic.message) + &help
}

/// As `full_message`, and a line for each other place, for the formats that can mark only one.
fn message_with_places(file: &str, diagnostic: &Diagnostic) -> String {
    let mut text = full_message(diagnostic);
    for related in diagnostic.related() {
        let note = format!("note: {}: {}", place(file, related), related.message);
        text += &format!("\n{}", printable(&note));
    }
    text
}

/// `file:line:column`, for a place that is related to a finding in `file`.
fn place(file: &str, related: &Related) -> String {
    let file = related.file.as_deref().unwrap_or(file);
    format!("{file}:{}:{}", related.line, related.column)
}

/// JSON with nothing in it that a terminal or a CI runner would act on. The escapes leave its value
/// as it is.
fn inert_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value).map_err(std::io::Error::from)?;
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
