//! `chesskit stats`.

mod table;

use std::path::PathBuf;

use anyhow::{Result, bail};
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

/// Summarise a database, or add up results by any field or for one player
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit stats games.pgn
  chesskit stats --by speed,Termination games.pgn
  chesskit stats --by player club.pgn
  chesskit stats --player 'Judit Polgar' --by side,opening_name games/
  chesskit stats --format json dump.pgn.zst")]
pub(crate) struct Stats {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Give the results for each value of these tags or fields, such as ECO, opening_name, year or
    /// speed. With `player` among them, results are from each player's side, and `side` and
    /// `opponent` can be used too
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    by: Vec<String>,

    /// Take only this player's games, in any spelling of the name, with results from their side
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// How to write the result; csv and tsv need --by or --player [default: by the extension of -o,
    /// else table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    source: SourceArgs,
}

const SCORES: Look = Look {
    name: "Results",
    percentages: &["score"],
    decimals: &[("opponent_elo", 0)],
    bar: Some("games"),
    title: None,
};

impl Stats {
    pub(super) fn run(self) -> Result<Status> {
        let database = self.source.database(&self.paths)?;
        let output = self.output.output();
        let format = Format::choose(self.format, output.path());
        let has_rows = !self.by.is_empty() || self.player.is_some();
        if matches!(format, Format::Csv | Format::Tsv) && !has_rows {
            bail!("the summary has no rows for a spreadsheet; `--by` or `--player` gives some");
        }
        let mut out = format.create(output, &database)?;
        let (mut printer, database) = Printer::attach(database);
        let palette = self.output.palette();
        let (text, mut report) = if has_rows {
            let mut name = SCORES.name.to_owned();
            if let Some(player) = &self.player {
                name += &format!(" of {player}");
            }
            if !self.by.is_empty() {
                name += &format!(" by {}", self.by.join(", ").replace('_', " "));
            }
            let look = Look {
                name: &name,
                bar: SCORES.bar.filter(|_| !self.by.is_empty()),
                ..SCORES
            };
            let (table, report) = jobs::Stats::by(database, &self.by, self.player.as_deref())?;
            (look.print(&table, format, palette), report)
        } else {
            let (stats, report) = jobs::Stats::of(database)?;
            match format {
                Format::Json => (serde_json::to_string(&stats)? + "\n", report),
                Format::Html => (table::page(&stats), report),
                _ => (table::table(&stats, palette)?, report),
            }
        };
        printer.end_progress();
        if text.is_empty() && report.unreadable == 0 {
            console::note("no game is selected");
        }
        out.put(text)?;
        out.close_after(&mut report)?;
        Ok(printer.finish(&report, "left out"))
    }
}
