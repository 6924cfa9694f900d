//! The counts and the messages of a run, and when it has read enough.

use super::{Verdict, conclusion::Conclusion};
use crate::{
    Control, Database, Error, InputError, Message, NoticeKind, OnInvalid, Report,
    jobs::{
        Result,
        database::Listener,
        input::{Share, Source},
    },
    lint::Diagnostic,
    syntax::sniff::Notation,
};

/// Without a listener, a report keeps this many messages.
const MAX_KEPT_MESSAGES: usize = 100;

/// What became of one input, which decides whether the output may replace it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InputLog {
    pub(crate) has_games: bool,
    /// Some of the input is missing from the output, although nobody asked for that.
    pub(crate) has_loss: bool,
    /// The input has operations or remarks for which the output has no place.
    pub(crate) omits_text: bool,
    /// The encoding of some of its text was guessed.
    pub(crate) has_guess: bool,
    /// The records that are in the output, and those that were not wanted there.
    pub(crate) kept: u64,
    pub(crate) dropped: u64,
}

pub(crate) struct Log {
    pub(crate) report: Report,
    pub(crate) inputs: Vec<InputLog>,
    pub(crate) on_invalid: OnInvalid,
    /// No record had some field that was named.
    pub(crate) lacks_field: bool,
    /// What the field `record` adds to the count of records. It is 0 except in a later shard.
    pub(crate) record_offset: u64,
    pub(super) conclusion: Conclusion,
    /// Nothing after the record with this number is wanted.
    pub(super) last_record: Option<u64>,
    pub(super) keeps_partial: bool,
    keeps_going: bool,
    limit: Option<u64>,
    is_stopped: bool,
    /// Something could not be used, and is missing from the results.
    pub(super) has_left_out: bool,
    control: Control,
    listener: Option<Listener>,
}

impl Log {
    /// Starts a log, and moves the database's listener into it.
    pub(crate) fn new(database: &mut Database) -> Log {
        Log {
            report: Report::default(),
            inputs: database
                .inputs
                .iter()
                .map(|input| InputLog {
                    has_loss: input.share != Share::Whole,
                    ..InputLog::default()
                })
                .collect(),
            on_invalid: database.on_invalid,
            lacks_field: false,
            record_offset: database.record_offset(),
            conclusion: Conclusion::new(database),
            last_record: None,
            keeps_partial: database.keeps_partial,
            keeps_going: database.keeps_going,
            limit: database.limit,
            is_stopped: false,
            has_left_out: false,
            control: database.control(),
            listener: database.listener.take(),
        }
    }

    /// Ends the run after the current entry.
    pub(crate) fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Whether the run has ended, or is about to, before the end of its inputs.
    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped || self.is_at_limit()
    }

    #[inline]
    pub(crate) fn is_at_limit(&self) -> bool {
        self.limit
            .is_some_and(|limit| self.report.selected >= limit)
            || self
                .last_record
                .is_some_and(|last| self.record_offset + self.report.records >= last)
    }

    /// Long work after the run calls this now and then.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.control.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    pub(crate) fn notice(&mut self, kind: NoticeKind, text: impl Into<String>) {
        let text = text.into();
        self.say(Message::Notice { kind, text });
    }

    pub(crate) fn say(&mut self, message: Message) {
        match &mut self.listener {
            Some(listener) => listener(message),
            None if self.report.messages.len() < MAX_KEPT_MESSAGES => {
                self.report.messages.push(message)
            }
            None => {}
        }
    }

    pub(super) fn start_source(&mut self, source: &Source, notation: Option<Notation>) {
        let is_pgn = notation == Some(Notation::Pgn);
        self.inputs[source.input].has_games |= is_pgn;
        self.report.has_games |= is_pgn;
        self.report.has_positions |= notation == Some(Notation::Positions);
    }

    /// Turns the diagnostics into messages.
    pub(super) fn findings(&mut self, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
        for diagnostic in diagnostics.drain(..) {
            let file = source.name.clone();
            self.say(Message::Finding { file, diagnostic });
        }
    }

    /// Counts an entry that the sink has dealt with.
    #[inline]
    pub(super) fn count(
        &mut self,
        source: &Source,
        verdict: Verdict,
        records: u64,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let input = &mut self.inputs[source.input];
        self.report.records += records;
        match verdict {
            Verdict::Ignored => input.dropped += records,
            Verdict::Taken => {
                input.kept += records;
                self.report.selected += records;
            }
            Verdict::LeftOut if self.on_invalid == OnInvalid::Skip && records > 0 => {
                input.dropped += records;
                self.report.skipped += records;
                diagnostics.clear();
            }
            Verdict::LeftOut | Verdict::Copied => {
                input.has_loss |= verdict == Verdict::LeftOut;
                self.has_left_out |= verdict == Verdict::LeftOut;
                input.kept += records;
                self.report.invalid += records;
                self.report.other_errors += u64::from(records == 0);
                self.is_stopped |= self.on_invalid == OnInvalid::Stop;
            }
        }
        if !diagnostics.is_empty() {
            self.findings(source, diagnostics);
        }
    }

    /// For a job that decides after the run: a record that was counted as kept is not written.
    pub(crate) fn drop_record(&mut self, input: usize, was_selected: bool) {
        self.inputs[input].kept -= 1;
        self.inputs[input].dropped += 1;
        self.report.selected -= u64::from(was_selected);
    }

    /// The reverse of `drop_record`.
    pub(crate) fn restore_record(&mut self, input: usize) {
        self.inputs[input].kept += 1;
        self.inputs[input].dropped -= 1;
        self.report.selected += 1;
    }

    pub(super) fn keep_partial(&mut self, input: usize, name: &str, reason: &str) {
        self.inputs[input].has_loss = true;
        let text = format!("{name}: {reason}; only the whole records before the cut are used");
        self.notice(NoticeKind::Unread, text);
    }

    pub(crate) fn failure(&mut self, error: InputError) -> Result<()> {
        if !self.keeps_going {
            return Err(error.into());
        }
        self.report.unreadable += 1;
        self.say(Message::Failure(error.into()));
        Ok(())
    }
}
