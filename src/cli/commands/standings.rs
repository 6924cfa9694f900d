//! `chesskit standings`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{OutputArgs, SourceArgs},
        console,
        printer::Printer,
        table::{Format, Look},
    },
    jobs::{self},
};

const RANKING: Look = Look {
    name: "Standings",
    percentages: &[],
    decimals: &[("points", 1), ("sonneborn_berger", 2), ("buchholz", 1)],
    bar: None,
    title: Some("event"),
};

const MATCH: Look = Look {
    name: "Match",
    percentages: &["score", "los"],
    decimals: &[("elo", 2), ("elo_error", 2)],
    bar: None,
    title: None,
};

/// Rank the players of each event, or give the Elo of a match
#[derive(Args)]
#[command(after_help = "\
An event is the games with one Event, Section and Stage, without a gap of half a year. Ties are
broken by Sonneborn-Berger in a round robin, and else by Buchholz, from the games that are there.
A note says when that may not be the official table. Only tags and results are read.

Examples:
  chesskit standings round-*.pgn
  chesskit standings --crosstable -o table.html open.pgn
  chesskit standings --where 'Event~Candidates' twic.pgn
  chesskit standings --match fastchess.pgn
  chesskit standings --match --where player=New --where player=Base gauntlet.pgn")]
pub(crate) struct Standings {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Show each game: a grid for a round robin, and else a column for each round, where 12w1 is a
    /// win with White against number 12
    #[arg(long)]
    crosstable: bool,

    /// Take all games as one match, from the first White's side: Elo with its 95% error, the
    /// likelihood of superiority, and the pairs of games that scored 0, 0.5, 1, 1.5 and 2
    #[arg(long = "match", conflicts_with = "crosstable")]
    is_match: bool,

    /// How to write the rows; json is an object on each line [default: by the extension of -o, else
    /// table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Standings {
    pub(super) fn run(self) -> Result<Status> {
        let database = self.source.database(&self.paths)?;
        let output = self.output.output();
        let format = Format::choose(self.format, output.path());
        let mut out = format.create(output, &database)?;
        let (mut printer, database) = Printer::attach(database);
        let mut job = jobs::Standings::default();
        job.crosstable = self.crosstable;
        let (look, (table, mut report)) = match self.is_match {
            true => (MATCH, jobs::Standings::of_match(database)?),
            false => (RANKING, job.ranking(database)?),
        };
        printer.end_progress();
        out.put(look.print(&table, format, self.output.palette()))?;
        out.close_after(&mut report)?;
        if table.rows().is_empty() && report.unreadable == 0 {
            console::note("no selected game names a player");
        }
        Ok(printer.finish(&report, "left out"))
    }
}
