//! The Universal Chess Interface: starting an engine, setting it up, and having it search.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{
    info::Infos,
    options::{CHESS960, LINES, Offer, VARIANT},
    process::{Process, Silence},
    search::{Answer, Goal, Rules, Search},
};
use crate::{Control, Error, jobs::input::display_name};

/// An engine has this long to answer `uci` or `isready`, which it must do even while it searches.
const PATIENCE: Duration = Duration::from_secs(10);
/// Options can make an engine load tablebases or a network, or clear gigabytes.
const PATIENCE_WITH_OPTIONS: Duration = Duration::from_secs(120);
/// After a silence of this length, a searching engine is asked whether it is still there.
const LONG_SILENCE: Duration = Duration::from_secs(2);
/// A search without any `info` for this long has died.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
/// It keeps a deadline within what a clock can hold.
const MAX_SLACK: Duration = Duration::from_secs(24 * 3600);

/// When a search ends: at the first of these that is reached.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limit {
    pub(super) nodes: Option<u64>,
    pub(super) depth: Option<u32>,
    pub(super) time: Option<Duration>,
}

impl Limit {
    /// A second line halves the effort on the first, and a puzzle has to be surer than a score.
    fn for_goal(self, goal: Goal) -> Limit {
        match goal {
            Goal::Best => self,
            Goal::TwoBest => Limit {
                nodes: self.nodes.map(|nodes| nodes.saturating_mul(4)),
                depth: self.depth.map(|depth| depth.saturating_add(2)),
                time: self.time.map(|time| time.saturating_mul(4)),
            },
        }
    }

    pub(super) fn command(self) -> String {
        let mut command = "go".to_owned();
        for (word, count) in [
            ("nodes", self.nodes.map(u128::from)),
            ("depth", self.depth.map(u128::from)),
            (
                "movetime",
                self.time.map(|time| time.as_micros().div_ceil(1000)),
            ),
        ] {
            if let Some(count) = count {
                // Writing to a string cannot fail.
                let _ = write!(command, " {word} {count}");
            }
        }
        command
    }
}

/// How each engine of a run is started and used.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub(super) program: PathBuf,
    /// As the user gave them.
    pub(super) options: Vec<(String, String)>,
    pub(super) limit: Limit,
}

/// Why an engine gave no answer.
#[derive(Debug)]
pub(super) enum Failure {
    /// What the engine did, such as "gave no score". Another start may help.
    Fault(String),
    Final(Error),
}

/// Tries `work` a second time if the engine was at fault. `place` says in which position.
pub(super) fn twice<T>(
    program: &Path,
    place: impl FnOnce() -> String,
    mut work: impl FnMut() -> Result<T, Failure>,
) -> Result<T, Error> {
    let result = match work() {
        Err(Failure::Fault(_)) => work(),
        other => other,
    };
    result.map_err(|failure| match failure {
        Failure::Fault(fault) => Error::Engine(format!(
            "the engine {} failed twice{}: it {fault}",
            display_name(program),
            place()
        )),
        Failure::Final(error) => error,
    })
}

/// An engine that is ready to search.
pub(super) struct Engine {
    process: Process,
    /// What it calls itself.
    pub(super) name: String,
    pub(super) offer: Offer,
    /// The options that were set at its start.
    pub(super) settings: Vec<(String, String)>,
    limit: Limit,
    patience: Duration,
    rules: Rules,
    goal: Goal,
}

impl Engine {
    pub(super) fn start(setup: &Setup, stop: &Control) -> Result<Engine, Failure> {
        let process = Process::start(&setup.program, stop).map_err(|cause| {
            let name = display_name(&setup.program);
            Failure::Final(Error::Engine(format!(
                "cannot start the engine {name}: {cause}"
            )))
        })?;
        let mut engine = Engine {
            process,
            name: String::new(),
            offer: Offer::default(),
            settings: Vec::new(),
            limit: setup.limit,
            patience: match setup.options[..] {
                [] => PATIENCE,
                _ => PATIENCE_WITH_OPTIONS,
            },
            rules: Rules::default(),
            goal: Goal::Best,
        };
        engine.greet()?;
        let settings = engine.offer.settings(&setup.options);
        let settings = settings.map_err(|fault| Failure::Final(Error::Request(fault)))?;
        for (name, value) in &settings {
            engine.set(name, value);
        }
        engine.settings = settings;
        engine.wait_until_ready()?;
        Ok(engine)
    }

    /// From here on, it is this handle whose cancellation ends a search.
    pub(super) fn stop_with(&mut self, stop: &Control) {
        self.process.stop = stop.clone();
    }

    fn greet(&mut self) -> Result<(), Failure> {
        self.process.send("uci");
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.process.receive(deadline);
            let line = line.map_err(|silence| self.no_answer("uci", PATIENCE, silence))?;
            match &Vec::from_iter(line.split_whitespace())[..] {
                ["id", "name", name @ ..] => self.name = name.join(" "),
                ["option", words @ ..] => self.offer.add(words),
                ["uciok"] => return Ok(()),
                _ => {}
            }
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.process.send(&match value {
            "" => format!("setoption name {name}"),
            _ => format!("setoption name {name} value {value}"),
        });
    }

    fn wait_until_ready(&mut self) -> Result<(), Failure> {
        self.process.send("isready");
        let deadline = Instant::now() + self.patience;
        loop {
            match self.process.receive(deadline) {
                Ok(line) if line == "readyok" => return Ok(()),
                Ok(_) => {}
                Err(silence) => return Err(self.no_answer("isready", self.patience, silence)),
            }
        }
    }

    fn no_answer(&self, command: &str, waited: Duration, silence: Silence) -> Failure {
        match silence {
            Silence::Stopped => Failure::Final(Error::Cancelled),
            Silence::TimedOut => Failure::Fault(format!(
                "did not answer `{command}` within {} seconds",
                waited.as_secs()
            )),
            Silence::Ended => Failure::Fault(format!(
                "ended without answering `{command}`{}",
                self.process.cause_of_end()
            )),
        }
    }

    /// Sets the rules and the number of lines, and makes the engine forget its earlier searches.
    /// So an answer does not depend on which engine of a run gave it.
    fn prepare(&mut self, rules: Rules, goal: Goal) -> Result<(), Failure> {
        if rules.variant != self.rules.variant
            && let Some(word) = self.offer.variant(rules.variant).map(str::to_owned)
        {
            self.set(VARIANT, &word);
        }
        if rules.is_chess960 != self.rules.is_chess960 {
            self.set(CHESS960, &rules.is_chess960.to_string());
        }
        if goal != self.goal {
            let users = self.settings.iter().find(|(name, _)| name == LINES);
            let lines = match goal {
                Goal::Best => users.map_or("1", |(_, lines)| lines).to_owned(),
                Goal::TwoBest => "2".to_owned(),
            };
            self.set(LINES, &lines);
        }
        (self.rules, self.goal) = (rules, goal);
        self.process.send("ucinewgame");
        // UCI does not promise that a new game clears the hash. In Stockfish it does, and clearing
        // twice would double the time between two searches.
        if self.offer.has("Clear Hash") && !self.name.starts_with("Stockfish") {
            self.set("Clear Hash", "");
        }
        self.wait_until_ready()
    }

    pub(super) fn search(&mut self, search: &Search) -> Result<Answer, Failure> {
        self.prepare(Rules::of(&search.position), search.goal)?;
        let limit = self.limit.for_goal(search.goal);
        self.process.send(&format!("position fen {}", search.setup));
        self.process.send(&limit.command());
        let started = Instant::now();
        let mut last_info = started;
        let mut infos = Infos::default();
        loop {
            // Each iteration of a search takes a multiple of the time of those before it.
            let slack = limit.time.unwrap_or((last_info - started) * 10);
            let line = self.next_line_of_search(slack.min(MAX_SLACK))?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => {
                    infos.add(words);
                    last_info = Instant::now();
                }
                Some("bestmove") => {
                    let chosen = words.next().unwrap_or_default();
                    let answer = infos.finish(&search.position, search.goal, chosen);
                    return answer.map_err(Failure::Fault);
                }
                _ => {}
            }
            // An engine may answer `isready` although its search has died.
            let (since, most) = match limit.time {
                Some(time) => (started, time.saturating_add(self.patience)),
                None => (last_info, LONGEST_SILENCE + slack),
            };
            if since.elapsed() > most {
                return Err(self.no_answer("go", most, Silence::TimedOut));
            }
        }
    }

    /// A deep search may be silent for long, so the engine is asked whether it is still there. Simple
    /// engines do not read while they search, and so get `slack` on top of the usual time.
    fn next_line_of_search(&mut self, slack: Duration) -> Result<String, Failure> {
        let patience = self.patience + slack;
        let mut line = self.process.receive(Instant::now() + LONG_SILENCE);
        if line == Err(Silence::TimedOut) {
            self.process.send("isready");
            line = self.process.receive(Instant::now() + patience);
        }
        line.map_err(|silence| match silence {
            Silence::TimedOut => self.no_answer("isready", patience, silence),
            _ => self.no_answer("go", patience, silence),
        })
    }
}
