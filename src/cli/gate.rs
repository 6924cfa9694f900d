//! What the commands that write data have in common: `--where`, `--limit`, and records that have to be left out.

use std::{
    io::{self, IsTerminal},
    ops::ControlFlow,
};

use super::{
    Status, args,
    console::{self, Palette},
    counted,
    drive::Entry,
    report,
};
use crate::{
    lint::{self, Finding},
    query::Selection,
    record::{Item, Unread},
};

/// A terminal gets this many messages about records, and then only their number.
const MAX_MESSAGES: u64 = 100;

/// What has become of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It is not selected, or is no record.
    Passed,
    Taken,
    /// It is in doubt, and its findings say why.
    Invalid,
}

impl Fate {
    /// Gives a selected record to `take`, which says whether it could be used. If not, what it appended is dropped.
    #[inline(always)]
    pub(super) fn of(
        item: &Item<'_>,
        selection: &Selection,
        data: &mut Vec<u8>,
        take: impl FnOnce(&mut Vec<u8>) -> bool,
    ) -> (Fate, Vec<Finding>) {
        let start = data.len();
        match item {
            Item::Between { tokens: [], .. }
            | Item::Unread {
                reason: Unread::Overflow,
                ..
            } => {
                return (Fate::Passed, Vec::new());
            }
            Item::Game(_) | Item::Position(_) => match selection.selects(item) {
                Some(false) => return (Fate::Passed, Vec::new()),
                Some(true) if take(data) => return (Fate::Taken, Vec::new()),
                _ => data.truncate(start),
            },
            _ => {}
        }
        let doubts = lint::doubts(item);
        debug_assert!(
            !doubts.is_empty() || !item.is_record(),
            "a record is never left out without a reason"
        );
        (
            if doubts.is_empty() && !item.is_record() {
                Fate::Passed
            } else {
                Fate::Invalid
            },
            doubts,
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OnInvalid {
    #[default]
    Report,
    Skip,
    Keep,
    Stop,
}

#[derive(clap::Args)]
pub(super) struct InvalidArgs {
    /// What to do with a record whose position or main line is in doubt
    #[arg(long, value_name = "POLICY", default_value = "report")]
    #[arg(value_parser = args::word_of(&[("report", OnInvalid::Report), ("skip", OnInvalid::Skip), ("keep", OnInvalid::Keep), ("stop", OnInvalid::Stop)]))]
    pub(super) on_invalid: OnInvalid,
}

/// Reports what is left out, and says when enough has been taken.
pub(super) struct Gate {
    policy: OnInvalid,
    remaining: Option<u64>,
    invalid: u64,
    /// Whether something outside any record is at fault, such as an input that is not chess.
    has_other_fault: bool,
    messages: u64,
    max_messages: u64,
    palette: Palette,
}

impl Gate {
    pub(super) fn new(policy: OnInvalid, limit: Option<u64>) -> Gate {
        let max_messages = if io::stderr().is_terminal() {
            MAX_MESSAGES
        } else {
            u64::MAX
        };
        Gate {
            policy,
            remaining: limit,
            invalid: 0,
            has_other_fault: false,
            messages: 0,
            max_messages,
            palette: Palette::stderr(),
        }
    }

    /// Whether `--limit` has been reached.
    pub(super) fn is_full(&self) -> bool {
        self.remaining == Some(0)
    }

    /// Call it once the entry has been written.
    #[inline]
    pub(super) fn pass<Note>(&mut self, fate: Fate, entry: &Entry<'_, Note>) -> ControlFlow<()> {
        let is_skipped =
            fate == Fate::Invalid && self.policy == OnInvalid::Skip && entry.records > 0;
        for diagnostic in entry.diagnostics.iter().filter(|_| !is_skipped) {
            self.messages += 1;
            if self.messages <= self.max_messages {
                console::line(report::one_line(
                    &entry.source.name,
                    diagnostic,
                    self.palette,
                ));
            }
        }
        match fate {
            Fate::Passed => {}
            Fate::Taken => {
                self.remaining = self
                    .remaining
                    .map(|remaining| remaining.saturating_sub(entry.records))
            }
            Fate::Invalid => {
                self.invalid += entry.records;
                self.has_other_fault |= entry.records == 0;
            }
        }
        if self.is_full() || (fate == Fate::Invalid && self.policy == OnInvalid::Stop) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// `treatment` says what became of the invalid records under the default policy, as in "left out".
    pub(super) fn finish(self, treatment: &str) -> Status {
        if self.messages > self.max_messages {
            console::note(format_args!(
                "{} not shown; redirect standard error to see all",
                counted(self.messages - self.max_messages, "more message")
            ));
        }
        let records = counted(self.invalid, "record");
        match self.policy {
            _ if self.invalid == 0 => {}
            OnInvalid::Report => console::note(format_args!("{records} {treatment}")),
            OnInvalid::Skip => console::note(format_args!("{records} skipped")),
            OnInvalid::Keep => console::note(format_args!("{records} kept unconverted")),
            OnInvalid::Stop => console::note("stopped at the first invalid record"),
        }
        Status::faulty_if(
            self.has_other_fault || (self.invalid > 0 && self.policy != OnInvalid::Skip),
        )
    }
}
