//! `chesskit export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ArgMatches, Args};

use crate::{
    cli::{
        Status,
        args::{self, InvalidArgs, OutputArgs, ReadArgs, SelectArgs, StyleArgs},
        printer::{self, Printer},
    },
    engine::{Output, jobs},
    write::rows::{Grain, TableFormat},
};

/// Write a row for each game, ply or position, as JSON Lines, CSV or TSV
#[derive(Args)]
#[command(after_help = "\
Fields: any tag or EPD opcode, record, file, and
  per game      plies san uci fen_start fen_end ending tags tree
  per ply       ply san uci fen_before fen_after polyglot_before clock cp_after mate_after nags comment
  per position  fen polyglot operations

Examples:
  chesskit export --format csv --fields White,Black,Result,plies games.pgn
  chesskit export --per ply --fields fen_before,uci,clock,cp_after dump.pgn.zst -o rows.jsonl.zst
  chesskit export --fields fen,polyglot,bm suite.epd")]
pub(crate) struct Export {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// What a row of a game stands for
    #[arg(long, value_name = "UNIT", default_value = "game", value_parser = args::word_of(&[("game", Grain::Game), ("ply", Grain::Ply)]))]
    per: Grain,

    /// The format of the rows [default: by the extension of -o, else jsonl]
    #[arg(long)]
    #[arg(value_parser = args::word_of(&[("jsonl", TableFormat::JsonLines), ("csv", TableFormat::Csv), ("tsv", TableFormat::Tsv)]))]
    format: Option<TableFormat>,

    /// The columns, separated by commas
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,

    /// Do not put a ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw_cells: bool,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    invalid: InvalidArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Export {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let output = self.output.output();
        let format = self.format.map_or_else(|| format_of(&output), Ok)?;
        let database = self
            .select
            .apply(self.read.database(args::inputs(&self.paths)?)?)?;
        let (printer, database) = Printer::attach(database.on_invalid(self.invalid.on_invalid));
        let job = jobs::Export {
            fields: self.fields,
            per: self.per,
            format,
            raw_cells: self.raw_cells,
            style: self.style.style(),
        };
        let report = job.run(database, output)?;
        if format == TableFormat::JsonLines {
            printer::no_effect(matches, &["raw_cells"], "on JSON Lines");
        }
        if self.per == Grain::Ply {
            printer::only_for_games(matches, &["per"], &report);
        }
        Ok(printer.finish(&report, "left out"))
    }
}

fn format_of(output: &Output<'_>) -> Result<TableFormat> {
    Ok(match output.extension().as_deref() {
        Some("csv") => TableFormat::Csv,
        Some("tsv" | "tab") => TableFormat::Tsv,
        Some(
            other @ ("parquet" | "arrow" | "feather" | "xlsx" | "xls" | "ods" | "db" | "sqlite"
            | "pgn" | "epd" | "fen"),
        ) => {
            bail!(
                "`export` does not write .{other} files; use .jsonl, .csv or .tsv, or name the format with --format"
            )
        }
        _ => TableFormat::JsonLines,
    })
}
