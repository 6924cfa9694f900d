//! What a job says, on standard error, with the flags that would help.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use clap::{ArgMatches, parser::ValueSource};

use super::{
    Status,
    console::{self, Palette},
    flags,
    progress::Progress,
    report,
};
use crate::{
    Database, Error, Message, NoticeKind, OnInvalid, Refusal, Remedy, Report, jobs::counted,
};

/// A terminal gets this many messages about records, and then only their number.
const MAX_ON_TERMINAL: u64 = 100;

/// A search that takes longer than this gets the advice to make an index.
const SLOW_SEARCH: Duration = Duration::from_millis(500);

/// What the printer shares with the listener that it gives to the database.
#[derive(Default)]
struct Shared {
    not_shown: AtomicU64,
    is_quiet: AtomicBool,
    /// The first notice of a large file without an index, and when it came.
    no_index: OnceLock<(String, Instant)>,
}

pub(super) struct Printer {
    shared: Arc<Shared>,
    on_invalid: OnInvalid,
    progress: Option<Progress>,
}

impl Printer {
    /// From now on the database's messages are printed, and long work has a progress bar.
    pub(super) fn attach(database: Database) -> (Printer, Database) {
        let shared = Arc::new(Shared::default());
        let printer = Printer {
            shared: Arc::clone(&shared),
            on_invalid: database.invalid_policy(),
            progress: Some(Progress::start(&database)),
        };
        let palette = Palette::stderr();
        let mut room = if io::stderr().is_terminal() {
            MAX_ON_TERMINAL
        } else {
            u64::MAX
        };
        let listener = move |message| match message {
            Message::Finding { .. } if shared.is_quiet.load(Ordering::Relaxed) => {}
            Message::Finding { .. } if room == 0 => {
                _ = shared.not_shown.fetch_add(1, Ordering::Relaxed)
            }
            Message::Finding {
                file,
                mut diagnostic,
            } => {
                room -= 1;
                flags::name_flags(&mut diagnostic);
                console::line(report::one_line(&file, &diagnostic, palette));
            }
            Message::Failure(error) => {
                console::error(format_args!("{error}{}", input_hint(&error)))
            }
            Message::Notice {
                kind: NoticeKind::NoIndex,
                text,
            } => _ = shared.no_index.set((text, Instant::now())),
            _ => say(message),
        };
        (printer, database.on_message(listener))
    }

    /// Whether findings are only counted.
    pub(super) fn set_quiet(&self, is_quiet: bool) {
        self.shared.is_quiet.store(is_quiet, Ordering::Relaxed);
    }

    pub(super) fn end_progress(&mut self) {
        self.progress = None;
    }

    /// `treatment` says what became of the invalid records under the default policy, as in "left
    /// out".
    pub(super) fn finish(mut self, report: &Report, treatment: &str) -> Status {
        self.end_progress();
        // These came after the job, from closing its output.
        report.messages.iter().for_each(console::note);
        if let count @ 1.. = self.shared.not_shown.load(Ordering::Relaxed) {
            let messages = counted(count, "more message");
            console::note(format_args!(
                "{messages} not shown; redirect standard error to see all"
            ));
        }
        if let Some((text, since)) = self.shared.no_index.get()
            && since.elapsed() >= SLOW_SEARCH
            && io::stderr().is_terminal()
        {
            notice(NoticeKind::NoIndex, text);
        }
        if report.skipped > 0 {
            console::note(format_args!(
                "{} skipped",
                counted(report.skipped, "record")
            ));
        }
        let records = counted(report.invalid, "record");
        match self.on_invalid {
            _ if report.invalid == 0 => {}
            OnInvalid::Keep => console::note(format_args!("{records} kept unconverted")),
            OnInvalid::Stop => console::note("stopped at the first invalid record"),
            OnInvalid::Fail => console::note(format_args!(
                "{records} could not be used, so no file is written"
            )),
            _ => console::note(format_args!("{records} {treatment}")),
        }
        status(report)
    }
}

/// Under `--on-invalid stop` or `fail`, an invalid record is a fault of the data and not of the job.
pub(super) fn report_of(result: Result<Report, Error>) -> Result<Report, Error> {
    match result {
        Err(Error::LeftOut(report)) => Ok(*report),
        other => other,
    }
}

pub(super) fn status(report: &Report) -> Status {
    if report.unreadable > 0 {
        Status::Failed
    } else {
        Status::faulty_if(report.has_faults())
    }
}

/// Says that those of the options with these ids that the user gave have done nothing, and `where`.
pub(super) fn no_effect(matches: &ArgMatches, ids: &[&str], place: &str) {
    for id in ids {
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            console::note(format_args!(
                "--{} has no effect {place}",
                id.replace('_', "-")
            ));
        }
    }
}

/// The error that ends a command.
pub(super) fn error(error: &anyhow::Error) {
    let hint = match error.downcast_ref() {
        Some(error @ Error::Input { .. }) => input_hint(error),
        Some(Error::MissingBaseline(_)) => {
            "; `chesskit validate --update-baseline` creates it".to_owned()
        }
        Some(Error::Refused { reason, .. }) => match reason {
            Refusal::Changed => "; run the command again",
            Refusal::Exists => "; `--append` adds to such files, and `--overwrite` replaces them",
            Refusal::NoRecords => "; to get an empty result, remove the file first",
            Refusal::MixedEncodings if !flags::has("to-encoding") => {
                "; `chesskit filter --to-encoding utf-8` converts the inputs"
            }
            Refusal::GuessedEncoding if !flags::has("to-encoding") => {
                "; name it, as in `--encoding windows-1251`, or write to another file"
            }
            Refusal::MixedEncodings => {
                "; `--to-encoding utf-8` writes all text as UTF-8, and `fmt` with it converts a \
                 file that is to be added to"
            }
            Refusal::GuessedEncoding => {
                "; name it, as in `--encoding windows-1251 --to-encoding utf-8`, or write to \
                 another file"
            }
            _ => "; write to another file",
        }
        .to_owned(),
        _ => String::new(),
    };
    console::error(format_args!("{error:#}{hint}"));
}

fn input_hint(error: &Error) -> String {
    let (Error::Input { name, .. }, Some(remedy)) = (error, error.remedy()) else {
        return String::new();
    };
    let flag = flags::flag(&remedy);
    match remedy {
        Remedy::Encoding(_) => format!("; if it is UTF-16, say so with {flag}"),
        Remedy::KeepPartial => format!("; {flag} uses the whole records before the cut"),
        Remedy::Column => format!("; {flag} reads chess from a column"),
        Remedy::Format => format!("; write a new one with `chesskit fmt -o FILE {name}`"),
        _ => format!("; try {flag}"),
    }
}

/// Prints a message that is no finding and no failure.
pub(super) fn say(message: Message) {
    match message {
        Message::Notice { kind, text } => notice(kind, &text),
        _ => console::note(message),
    }
}

fn notice(kind: NoticeKind, text: &str) {
    console::note(match kind {
        NoticeKind::AssumedEncoding => format!(
            "{text}; if names look wrong, give its encoding, as in `--encoding windows-1251`"
        ),
        NoticeKind::Unfinished => {
            format!("{text}; to go on, run the same command with that file as `--cache`")
        }
        NoticeKind::UnusableIndex => {
            format!(
                "{text}; {} makes a new one",
                index_command(text, ": its index")
            )
        }
        NoticeKind::NoIndex => format!("{text}; {} makes one", index_command(text, ": an index")),
        NoticeKind::NoWeight => format!("{text}; `--uniform` gives every move the weight 1"),
        NoticeKind::UnusedOption(name) => {
            let flag = format!("--{}", name.replace('_', "-"));
            text.replacen(&format!("`{name}`"), &flag, 1)
        }
        _ => text.to_owned(),
    });
}

/// The command that indexes the file whose name stands before `words` in a notice.
fn index_command(notice: &str, words: &str) -> String {
    let name = notice.rsplit_once(words).map_or("", |(name, _)| name);
    // A name that a shell would take apart is not offered for pasting.
    let is_plain = |letter: char| letter.is_alphanumeric() || "./_-:".contains(letter);
    match name.chars().all(is_plain) && !name.starts_with('-') {
        true => format!("`chesskit index {name}`"),
        false => "`chesskit index` on that file".to_owned(),
    }
}
