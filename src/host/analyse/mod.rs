//! Analysing games and positions with engines that speak UCI.
//!
//! `read` makes an owned copy of each record, and `sink` holds it until its `Task` has all the
//! answers that it needs. The tasks are `annotate`, `puzzles` and `suite`. They ask the `pool`, which
//! answers from the `cache` or queues a `search` for the next free engine. `uci` talks to an engine.

mod annotate;
mod cache;
mod info;
mod options;
mod players;
mod pool;
mod process;
mod puzzles;
mod read;
mod resume;
mod review;
mod run;
mod search;
mod sink;
mod suite;
mod uci;

use std::{io, path::PathBuf, time::Duration};

use self::{
    annotate::Annotator, players::Players, puzzles::Puzzles, read::Purpose, run::Session,
    suite::Suite,
};
use crate::{Database, Error, Output, Report, Table, jobs::Result};

/// Has a chess engine annotate games, find puzzles or solve a test suite, as `chesskit analyse`
/// does.
///
/// The engine is a separate program that speaks UCI. [`Database::threads`] says how many copies of
/// it run. With a limit in nodes or depth, the results do not depend on that number.
///
/// ```no_run
/// use chesskit::{Database, Output, jobs::Analyse};
///
/// let mut job = Analyse::default();
/// job.nodes = Some(100_000);
/// job.cache = Some("analysis.cache".into());
/// let (players, _) = job.run(Database::open("games.pgn"), Output::file("annotated.pgn"))?;
/// print!("{}", players.to_csv());
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analyse {
    /// The engine's program. By default it is `stockfish` on the PATH, or in `/usr/games`.
    pub engine: Option<PathBuf>,
    /// Names and values of UCI options. They are checked against those that the engine announces.
    pub options: Vec<(String, String)>,
    /// The most nodes for each position. Without any limit, it is 300,000.
    pub nodes: Option<u64>,
    /// The greatest depth for each position, in plies.
    pub depth: Option<u32>,
    /// The most time for each position.
    pub time: Option<Duration>,
    /// A file that keeps the engine's answers for later runs. Without one they go to a temporary
    /// file, which a run that fails leaves, and names in a [notice](crate::NoticeKind::Unfinished).
    pub cache: Option<PathBuf>,
    /// Whether to replace the evaluations that the input has. Otherwise they stay, and are used.
    pub overwrite: bool,
}

impl Analyse {
    /// Writes each game with scores, marks and better lines, and each position line with `ce` or
    /// `dm`, `pm` and `acd`. A record that cannot be analysed is copied.
    ///
    /// The table has a row for each player: `player games accuracy acpl inaccuracies mistakes
    /// blunders`.
    pub fn run(self, database: Database, output: Output<'_>) -> Result<(Table, Report)> {
        let session = Session::start(&self, database, Purpose::Annotations)?;
        let mut annotator = Annotator {
            overwrites: self.overwrite,
            engine: session.engine_name().to_owned(),
            players: Players::default(),
        };
        let report = session.run(&mut annotator, output)?;
        Ok((annotator.players.table(), report))
    }

    /// Writes a game for each position after a mistake in which only one line wins, and gives their
    /// number.
    pub fn puzzles(self, database: Database, output: Output<'_>) -> Result<(u64, Report)> {
        let mut puzzles = Puzzles {
            overwrites: self.overwrite,
            ..Puzzles::default()
        };
        let report =
            Session::start(&self, database, Purpose::Puzzles)?.run(&mut puzzles, output)?;
        Ok((puzzles.starts.len() as u64, report))
    }

    /// Scores the engine on the operations `bm`, `am` and `dm`. The table has a row for each
    /// position: `id move expected solved`.
    pub fn suite(self, database: Database) -> Result<(Table, Report)> {
        let mut suite = Suite::default();
        let session = Session::start(&self, database, Purpose::Suite)?;
        let report = session.run(&mut suite, Output::writer(io::sink()))?;
        if suite.rows.is_empty() && !report.has_faults() && report.unreadable == 0 {
            let text =
                "there is nothing to solve: no position with `bm`, `am` or `dm` was analysed";
            return Err(Error::request(text));
        }
        Ok((suite.table(), report))
    }
}
