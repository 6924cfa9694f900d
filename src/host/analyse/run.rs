//! One run, from the start of the first engine to the finished output.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use super::{
    Analyse,
    cache::{Cache, fingerprint},
    options::LINES,
    pool::Pool,
    process::find_program,
    read::{Purpose, Reader},
    resume::CachePlace,
    sink::{OrderedWriter, Task},
    uci::{Engine, Limit, Setup, twice},
};
use crate::{
    Database, Error, Message, NoticeKind, Output, Report,
    host::threads::may_block,
    jobs::{Result, counted, database::Listener, input::display_name, output::Content},
};

const DEFAULT_NODES: u64 = 300_000;
const NO_ENGINE: &str = "no engine is named, and there is no `stockfish` on the PATH; install it \
    with `apt install stockfish`, `brew install stockfish` or from https://stockfishchess.org, or \
    name the program of any UCI engine";

/// A run whose first engine has accepted the options.
pub(super) struct Session {
    database: Database,
    purpose: Purpose,
    setup: Setup,
    engine: Engine,
    cache: Option<PathBuf>,
}

impl Session {
    pub(super) fn start(job: &Analyse, database: Database, purpose: Purpose) -> Result<Session> {
        let setup = Setup {
            limit: limit(job)?,
            options: job.options.clone(),
            program: match &job.engine {
                // The user has named it, so it may be in the working directory.
                Some(name) => find_program(name).unwrap_or_else(|| Path::new(".").join(name)),
                None => find_program(Path::new("stockfish"))
                    .ok_or_else(|| Error::Engine(NO_ENGINE.to_owned()))?,
            },
        };
        let control = database.control();
        let engine = twice(&setup.program, String::new, || {
            Engine::start(&setup, &control)
        })?;
        if purpose == Purpose::Puzzles && !engine.offer.has(LINES) {
            return Err(Error::Request(format!(
                "the engine has no option `{LINES}`, so it cannot tell that only one move is good"
            )));
        }
        Ok(Session {
            database,
            purpose,
            setup,
            engine,
            cache: job.cache.clone(),
        })
    }

    pub(super) fn engine_name(&self) -> &str {
        &self.engine.name
    }

    /// Does `task` for each record. If that fails, it says where the work so far is.
    pub(super) fn run(mut self, task: &mut impl Task, output: Output<'_>) -> Result<Report> {
        let (place, _cleanup) = CachePlace::new(self.cache.as_deref())?;
        // A run that fails drops its listener, which still has to hear of the cache.
        let listener = self
            .database
            .listener
            .take()
            .map(|it| Arc::new(Mutex::new(it)));
        if let Some(listener) = listener.clone() {
            self.database.listener = Some(Box::new(move |message| tell(&listener, message)));
        }
        let cache = self
            .open_cache(&place.path)
            .inspect_err(|_| place.discard())?;
        self.database
            .protected
            .extend([place.path.clone(), self.setup.program.clone()]);
        let mut result = self.analyse(cache, task, output);
        match &result {
            Ok(report) if report.unreadable == 0 => place.discard(),
            _ => match (place.leave(), listener) {
                (Some(notice), Some(listener)) => tell(&listener, notice),
                (Some(notice), None) => attach(notice, &mut result),
                (None, _) => {}
            },
        }
        result
    }

    fn open_cache(&self, path: &Path) -> Result<Cache> {
        let Setup { program, limit, .. } = &self.setup;
        let Engine { name, settings, .. } = &self.engine;
        let fingerprint = File::open(program)
            .and_then(|file| fingerprint(name, file, settings, &limit.command()))
            .map_err(|cause| {
                Error::Engine(format!(
                    "cannot read the engine {}: {cause}",
                    display_name(program)
                ))
            })?;
        Cache::open(path, fingerprint)
    }

    fn analyse(self, cache: Cache, task: &mut impl Task, output: Output<'_>) -> Result<Report> {
        let database = self.database;
        let copies = self.purpose == Purpose::Annotations && !database.reads_rows();
        let content = if copies {
            Content::Records
        } else {
            Content::Other
        };
        let mut out = if output.is_page() {
            output.open_page_of_pgn(&database, Default::default())?
        } else {
            output.open(&database, content)?
        };
        if out.replaces_input() && (!database.selection.is_empty() || database.limit.is_some()) {
            let text = "the output is an input, whose records that are not selected would be lost";
            return Err(Error::request(text));
        }
        let reader = Reader {
            purpose: self.purpose,
            offer: self.engine.offer.clone(),
            copies,
            is_in_place: out.replaces_input(),
            has_copied: false,
        };
        let (size, control) = (database.thread_count(), database.control());
        let pool = Pool::start(self.engine, size, self.setup, cache, control)?;
        let mut writer = OrderedWriter::new(task, &pool, &mut out, may_block(&database));
        // One thread reads thousands of times as fast as an engine searches.
        let mut log = database.threads(1).run(reader, &mut writer)?;
        writer.write_all()?;
        for (obstacle, count) in writer.obstacles {
            let fate = if copies {
                "copied without analysis"
            } else {
                "not analysed"
            };
            let text = format!("{} {fate}: {obstacle}", counted(count, "record"));
            log.notice(NoticeKind::NoEffect, text);
        }
        out.finish(&mut log)?;
        Ok(log.report)
    }
}

fn limit(job: &Analyse) -> Result<Limit> {
    let &Analyse {
        nodes, depth, time, ..
    } = job;
    // To an engine, a limit of 0 is no limit.
    if nodes == Some(0) || depth == Some(0) || time == Some(Duration::ZERO) {
        return Err(Error::request("the limit of a search must be above 0"));
    }
    let nodes = nodes.or((depth.is_none() && time.is_none()).then_some(DEFAULT_NODES));
    Ok(Limit { nodes, depth, time })
}

fn tell(listener: &Mutex<Listener>, message: Message) {
    listener.lock().unwrap_or_else(PoisonError::into_inner)(message);
}

/// For a caller without a listener.
fn attach(notice: Message, result: &mut Result<Report>) {
    match result {
        Ok(report) => report.messages.push(notice),
        Err(Error::LeftOut(report)) => report.messages.push(notice),
        Err(Error::Engine(text)) => *text += &format!("; {notice}"),
        Err(_) => {}
    }
}
