//! Running a job on each input file by itself, with that file as its output.

use std::{
    collections::HashSet,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{
    Database, Error, Input, InputError, Output, Refusal, Report,
    host::output::FileState,
    jobs::{Result, run::Log},
};

impl Database {
    /// Replaces each file by what `job` writes for it, if the guard allows that. The report adds
    /// up all runs, and counts the files that have changed.
    pub(crate) fn rewrite_each(
        mut self,
        job: impl Fn(Database, Output<'_>) -> Result<Report>,
    ) -> Result<Report> {
        let is_special = |input: &Input| {
            input
                .file_path()
                .is_some_and(|path| path.exists() && !path.is_file())
        };
        if self.shard.is_some()
            || self
                .inputs
                .iter()
                .any(|input| input.is_stream() || is_special(input))
        {
            return Err(Error::request(
                "only whole regular files can be rewritten in place",
            ));
        }
        let log = Arc::new(Mutex::new(Log::new(&mut self)));
        let mut done = HashSet::new();
        for input in std::mem::take(&mut self.inputs) {
            let (name, path) = (input.name(), input.file_path().map(ToOwned::to_owned));
            // Under a second name, a selection by number would be applied to the file twice.
            let real_path = path.as_ref().and_then(|path| path.canonicalize().ok());
            if real_path.is_some_and(|path| !done.insert(path)) {
                continue;
            }
            let state = || path.as_deref().and_then(FileState::at);
            let before = state();
            // An input that is no file only has something to report, such as an empty directory.
            let output = path
                .as_ref()
                .map_or_else(|| Output::writer(io::sink()), Output::file);
            let cause = match job(self.for_rewriting(input, Arc::clone(&log)), output) {
                Ok(report) => {
                    add(&mut lock(&log).report, &report, state() != before);
                    continue;
                }
                Err(Error::Refused { reason, .. }) => format!("the file {reason}"),
                Err(Error::LeftOut(_)) => format!("the file {}", Refusal::WouldLose),
                Err(Error::Write { cause, .. }) => format!("the file is left as it was: {cause}"),
                Err(Error::Request(text)) => text,
                Err(error) => return Err(error),
            };
            let cause = io::Error::other(cause);
            lock(&log).failure(InputError { name, cause })?;
        }
        Ok(std::mem::take(&mut lock(&log).report))
    }

    /// The same options for one input, whose messages go to `log`.
    fn for_rewriting(&self, input: Input, log: Arc<Mutex<Log>>) -> Database {
        Database {
            inputs: vec![input],
            is_in_place: true,
            listener: Some(Box::new(move |message| lock(&log).say(message))),
            columns: self.columns.clone(),
            selection: self.selection.clone(),
            openings: self.openings.clone(),
            control: self.control.clone(),
            protected: self.protected.clone(),
            unused: self.unused.clone(),
            for_games: self.for_games.clone(),
            interest: self.interest.clone(),
            field_watch: self.field_watch.clone(),
            ..*self
        }
    }
}

fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add(total: &mut Report, report: &Report, has_changed: bool) {
    total.records += report.records;
    total.selected += report.selected;
    total.invalid += report.invalid;
    total.skipped += report.skipped;
    total.other_errors += report.other_errors;
    total.unreadable += report.unreadable;
    total.files += u64::from(has_changed);
    total.has_games |= report.has_games;
    total.has_positions |= report.has_positions;
}
