//! Which findings of a validation are shown, and the counts that end it.

use std::{cmp::Reverse, collections::BTreeMap, ops::ControlFlow};

use super::{Format, Reporter, Result, sentence};
use crate::{
    Diagnostic, Error, Severity, Summary, Writer,
    cli::{
        console::{self, BOLD, Palette},
        flags::name_flags,
    },
    jobs::{FindingSink, counted},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shown {
    None,
    AtMost(u64),
    AsFormatSays,
}

#[derive(Default)]
struct RuleCount {
    shown: u64,
    has_error: bool,
}

pub(crate) struct Listing {
    /// Findings with a fix are left out, since a patch shows them.
    pub(crate) omits_fixable: bool,
    out: Writer<'static>,
    format: Format,
    reporter: Box<dyn Reporter>,
    policy: Shown,
    rules: BTreeMap<&'static str, RuleCount>,
    shown: u64,
    hidden: u64,
    fixable: u64,
}

impl Listing {
    pub(crate) fn new(
        out: Writer<'static>,
        format: Format,
        reporter: Box<dyn Reporter>,
        policy: Shown,
    ) -> Listing {
        Listing {
            omits_fixable: false,
            out,
            format,
            reporter,
            policy,
            rules: BTreeMap::new(),
            shown: 0,
            hidden: 0,
            fixable: 0,
        }
    }

    pub(crate) fn finish(mut self, totals: &Summary, is_fixing: bool) -> Result<()> {
        self.reporter
            .finish(&mut self.out, totals, self.hidden)
            .map_err(in_spool)?;
        let is_read = self.out.flush()?.is_continue();
        let is_for_people = matches!(self.format, Format::Human | Format::Short);
        let is_silent = self.policy == Shown::None && totals.rules.is_empty();
        if is_read && is_for_people && !is_silent {
            self.print_counts(totals);
        }
        if is_read
            && self.hidden > 0
            && self.policy != Shown::None
            && (is_for_people || self.policy == Shown::AsFormatSays)
        {
            let findings = counted(self.hidden, "finding");
            console::note(format_args!(
                "{findings} not shown; raise `--max-findings` to see more"
            ));
        }
        if is_read && is_for_people && self.fixable > 0 && !is_fixing {
            console::note(format_args!(
                "`--fix` can fix {}",
                counted(self.fixable, "finding")
            ));
        }
        self.out.close()
    }

    /// The count for each rule, the commonest first, and the totals.
    fn print_counts(&self, totals: &Summary) {
        let palette = Palette::stderr();
        let mut counts: Vec<_> = totals.rules.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        let width = counts
            .first()
            .map_or(0, |(_, count)| count.to_string().len());
        for (rule, count) in counts {
            let severity = if self.rules[rule].has_error {
                Severity::Error
            } else {
                Severity::Warning
            };
            let label = palette.severity(severity, format_args!("{severity}[{rule}]"));
            console::line(format_args!("{count:>width$}  {label}"));
        }
        console::line(palette.paint(BOLD, sentence(totals)));
    }
}

impl FindingSink for Listing {
    fn finding(&mut self, file: &str, mut diagnostic: Diagnostic) -> Result<()> {
        name_flags(&mut diagnostic);
        let rule = self.rules.entry(diagnostic.rule).or_default();
        rule.has_error |= diagnostic.severity == Severity::Error;
        self.fixable += u64::from(diagnostic.is_fixable());
        if self.omits_fixable && diagnostic.is_fixable() {
            return Ok(());
        }
        let is_shown = match self.policy {
            Shown::None => false,
            Shown::AtMost(cap) => self.shown < cap,
            Shown::AsFormatSays => {
                self.format
                    .shows_by_default(diagnostic.severity, rule.shown, self.shown)
            }
        };
        if !is_shown {
            self.hidden += 1;
            return Ok(());
        }
        rule.shown += 1;
        self.shown += 1;
        self.reporter
            .finding(&mut self.out, file, &diagnostic)
            .map_err(in_spool)
    }

    fn end_file(&mut self, file: &str) -> Result<()> {
        self.reporter.end_file(file).map_err(in_spool)
    }

    fn failure(&mut self, file: &str, cause: &std::io::Error) -> Result<()> {
        self.reporter
            .failure(&mut self.out, file, &cause.to_string())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}

/// A reporter asks the system for nothing but a temporary file, whose place the user has not named.
fn in_spool(error: Error) -> Error {
    let Error::System(cause) = error else {
        return error;
    };
    let folder = std::env::temp_dir();
    Error::System(std::io::Error::other(format!(
        "cannot use the temporary folder {}: {cause}; TMPDIR names another",
        folder.display()
    )))
}
