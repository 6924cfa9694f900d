//! `chesskit export`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Result, anyhow, bail};
use clap::{ArgMatches, Args};

use crate::{
    Error, FieldError, Output, Per, Schema, TableFormat,
    cli::{
        Status,
        args::{self, InvalidArgs, OutputArgs, ReadArgs, SelectArgs, StyleArgs},
        printer::{self, Printer},
    },
    fields::Field,
    jobs,
    syntax::sniff::Notation,
};

const FORMATS: &[(&str, TableFormat)] = &[
    ("jsonl", TableFormat::JsonLines),
    ("csv", TableFormat::Csv),
    ("tsv", TableFormat::Tsv),
    ("parquet", TableFormat::Parquet),
];

/// Write a row for each game, ply or position, as JSON Lines, CSV, TSV or Parquet
#[derive(Args)]
#[command(after_help = "\
Fields: any tag or EPD opcode, and some fifty more, which `chesskit explain fields` describes:
  per game      record file plies san uci fen_end ending winner opening_name movetext tags tree ...
  per ply       ply san uci side piece capture fen_before clock time_spent cp_after cp_loss nags ...
  per position  fen polyglot bm_uci operations ...

Examples:
  chesskit export --format csv --fields White,Black,Result,plies games.pgn
  chesskit export --per ply --fields fen_before,uci,clock,cp_after dump.pgn.zst -o rows.jsonl.zst
  chesskit export --per ply --query 'clock < 10 and cp_loss > 300' dump.pgn.zst -o blunders.parquet
  chesskit export --fields White,speed,score,white_accuracy,white_acpl --query has_eval dump.pgn.zst
  chesskit export --per ply --repertoire white.pgn --query deviation --fields mover,san games.pgn
  chesskit export --fields fen,polyglot,bm suite.epd")]
pub(crate) struct Export {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Write a row for each game, or for each ply
    #[arg(long, value_name = "UNIT", default_value = "game", value_parser = args::word_of(&[("game", Per::Game), ("ply", Per::Ply)]))]
    per: Per,

    /// The format of the rows [default: by the extension of -o, else jsonl]
    #[arg(long)]
    #[arg(value_parser = args::word_of(FORMATS))]
    format: Option<TableFormat>,

    /// The columns, separated by commas: tags, and the fields that `chesskit explain fields` lists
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
    table: args::TableArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Export {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let output = self.output.output();
        let format = self.format.map_or_else(|| format_of(&output), Ok)?;
        let is_on_terminal = output.path().is_none() && io::stdout().is_terminal();
        if format == TableFormat::Parquet && is_on_terminal {
            bail!("Parquet is not text, and is not written to a terminal; name a file with -o");
        }
        let schema = self.schema()?;
        let database = self
            .table
            .apply(self.read.database(args::inputs(&self.paths)?)?)?;
        let database = match self.per {
            Per::Game => self.select.apply(database)?,
            Per::Ply => self.select.apply_to_plies(database)?,
        };
        let columns = schema.fields_for(Notation::Pgn);
        let conditions = database.selection.field_watch.fields();
        if !conditions.chain(&columns).any(Field::is_fen) {
            printer::no_effect(
                matches,
                &["ep_mode", "castling"],
                "without a field that holds a FEN",
            );
        }
        let (printer, database) = Printer::attach(database.on_invalid(self.invalid.on_invalid));
        let job = jobs::Export {
            schema,
            format,
            raw_cells: self.raw_cells,
        };
        let report = printer::report_of(
            job.run(database, output)
                .map_err(|error| self.with_flag(error)),
        )?;
        match format {
            TableFormat::JsonLines => printer::no_effect(matches, &["raw_cells"], "on JSON Lines"),
            TableFormat::Parquet => printer::no_effect(matches, &["raw_cells"], "on Parquet"),
            TableFormat::Csv | TableFormat::Tsv => {}
        }
        if self.per == Per::Ply {
            printer::only_for_games(matches, &["per"], &report);
        }
        Ok(printer.finish(&report, "left out"))
    }

    /// Some fields of a ply are taken for tags until no record has had such a tag.
    fn with_flag(&self, error: Error) -> Error {
        let is_about = |name: &&String| {
            FieldError::OfPly(name.trim().to_owned()).to_string() == error.to_string()
        };
        match self.fields.iter().find(is_about) {
            Some(name) => Error::Request(format!("the field `{name}` needs `--per ply`")),
            None => error,
        }
    }

    fn schema(&self) -> Result<Schema> {
        let mut schema = Schema::new(self.per, &self.fields).map_err(|error| match error {
            FieldError::OfPly(name) => anyhow!("the field `{name}` needs `--per ply`"),
            other => other.into(),
        })?;
        schema.style = self.style.style();
        Ok(schema)
    }
}

fn format_of(output: &Output<'_>) -> Result<TableFormat> {
    Ok(match output.extension().as_deref() {
        Some("csv") => TableFormat::Csv,
        Some("tsv" | "tab") => TableFormat::Tsv,
        Some("parquet" | "pq") => TableFormat::Parquet,
        Some(
            other @ ("arrow" | "feather" | "xlsx" | "xls" | "ods" | "db" | "sqlite" | "pgn" | "epd"
            | "fen"),
        ) => {
            bail!(
                "`export` does not write .{other} files; use .jsonl, .csv, .tsv or .parquet, \
                 or name the format with --format"
            )
        }
        _ => TableFormat::JsonLines,
    })
}
