//! `chesskit stats`.

pub(super) mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs},
        printer::Printer,
    },
    jobs::{self, output::Content},
};

/// Summarise a database
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit stats games.pgn
  chesskit stats --where 'player~Carlsen' games/
  chesskit stats --format json dump.pgn.zst")]
pub(crate) struct Stats {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// A table with bars, or one JSON object [default: json for -o FILE.json, else table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    table: args::TableArgs,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "human")]
    Table,
    Json,
}

impl Stats {
    pub(super) fn run(self) -> Result<Status> {
        let database = self.select.apply(
            self.table
                .apply(self.read.database(args::inputs(&self.paths)?)?)?,
        )?;
        let output = self.output.output();
        let format = match (self.format, output.extension().as_deref()) {
            (Some(format), _) => format,
            (None, Some("json" | "jsonl" | "ndjson")) => Format::Json,
            (None, _) => Format::Table,
        };
        let mut out = output.open(&database, Content::Other)?;
        let (mut printer, database) = Printer::attach(database);
        let (stats, mut log) = jobs::Stats::with_log(database)?;
        printer.end_progress();
        out.put(match format {
            Format::Json => serde_json::to_string(&stats)? + "\n",
            Format::Table => table::table(&stats, self.output.palette())?,
        })?;
        out.finish(&mut log)?;
        Ok(printer.finish(&log.report, "left out"))
    }
}
