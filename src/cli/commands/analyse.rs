//! `chesskit analyse`.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Args;
use serde_json::Value as Cell;

use crate::{
    Database,
    cli::{
        Status,
        args::{OutputArgs, SourceArgs},
        console::{self, Palette},
        printer::Printer,
        table::{Format, Look},
    },
    jobs::{self, counted},
};

/// Annotate games with an engine, find puzzles, or score an engine on a suite
///
/// Each move gets an evaluation, and each inaccuracy, mistake and blunder gets its mark and the
/// better line. Tags, comments and variations stay. `-j` is the number of engines.
#[derive(Args)]
#[command(
    alias = "analyze",
    after_help = "\
Examples:
  chesskit analyse games.pgn -o annotated.pgn
  chesskit analyse --nodes 2000000 --cache club.cache round-3.pgn -o annotated.pgn
  chesskit analyse games.pgn -o annotated.html
  chesskit analyse --puzzles games.pgn -o puzzles.pgn
  chesskit analyse --engine ./my-engine --suite wac.epd --nodes 200000"
)]
pub(crate) struct Analyse {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Replace the evaluations that are there, instead of using them
    #[arg(long, conflicts_with = "suite")]
    overwrite: bool,

    /// Write puzzles instead: the positions after a mistake in which only one line wins
    #[arg(long, conflicts_with = "suite")]
    puzzles: bool,

    /// Score the engine on the `bm`, `am` and `dm` of position lines
    #[arg(long)]
    suite: bool,

    /// How to write the rows of --suite, or the table of players on standard error [default: table]
    #[arg(long, conflicts_with = "puzzles")]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
struct EngineArgs {
    /// A program that speaks UCI [default: stockfish]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,

    /// Set one of the engine's options, as in Hash=256; repeatable
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    options: Vec<(String, String)>,

    /// Search N nodes in each position [default: 300000, without another limit]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// Search each position to a depth of N plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,

    /// Search each position this long; two runs may then differ
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,

    /// Keep the engine's answers in FILE, so that a later run need not search again
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text
        .split_once('=')
        .ok_or("write NAME=VALUE, as in Hash=256")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.ok_or("write a number of seconds, such as 0.5")
}

impl Analyse {
    pub(super) fn run(self) -> Result<Status> {
        let database = self.source.database(&self.paths)?;
        if self.suite {
            self.score(database)
        } else if self.puzzles {
            self.find_puzzles(database)
        } else {
            self.annotate(database)
        }
    }

    fn job(&self) -> jobs::Analyse {
        let mut job = jobs::Analyse::default();
        job.engine.clone_from(&self.engine.engine);
        job.options.clone_from(&self.engine.options);
        job.cache.clone_from(&self.engine.cache);
        (job.nodes, job.depth, job.time) = (self.engine.nodes, self.engine.depth, self.engine.time);
        job.overwrite = self.overwrite;
        job
    }

    fn annotate(&self, database: Database) -> Result<Status> {
        let (printer, database) = Printer::attach(database);
        let (players, report) = self.job().run(database, self.output.output())?;
        let status = printer.finish(&report, "not analysed");
        if !players.rows().is_empty() {
            let look = Look {
                name: "Accuracy",
                decimals: &[("accuracy", 1)],
                ..Look::default()
            };
            let text = look.print(
                &players,
                Format::choose(self.format, None),
                Palette::stderr(),
            );
            console::line(text.trim_end());
        }
        Ok(status)
    }

    fn find_puzzles(&self, database: Database) -> Result<Status> {
        let (printer, database) = Printer::attach(database);
        let (count, report) = self.job().puzzles(database, self.output.output())?;
        let status = printer.finish(&report, "left out");
        let (puzzles, games) = (counted(count, "puzzle"), counted(report.selected, "game"));
        console::line(format_args!("{puzzles} from {games}"));
        Ok(status)
    }

    fn score(&self, database: Database) -> Result<Status> {
        let output = self.output.output();
        let format = Format::choose(self.format, output.path());
        let mut out = format.create(output, &database)?;
        let (mut printer, database) = Printer::attach(database);
        let (table, mut report) = self.job().suite(database)?;
        printer.end_progress();
        let look = Look {
            name: "Test suite",
            ..Look::default()
        };
        out.put(look.print(&table, format, self.output.palette()))?;
        out.close_after(&mut report)?;
        let status = printer.finish(&report, "left out");
        let rows = 0..table.rows().len();
        let solved = rows
            .clone()
            .filter(|&row| table.cell(row, "solved") == Some(&Cell::Bool(true)));
        console::line(format_args!("{} of {} solved", solved.count(), rows.len()));
        Ok(status)
    }
}
