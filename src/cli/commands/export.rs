//! `chesskit export`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;

use crate::{
    Error, ParseError, ParseErrorKind, Per, Schema, TableFormat,
    cli::{
        Status,
        args::{self, InvalidArgs, OutputArgs, SourceArgs, StyleArgs},
        printer::{self, Printer},
    },
    jobs,
};

/// Write a row for each game, ply or position, as JSON Lines, CSV, TSV or Parquet
#[derive(Args)]
#[command(after_help = "\
Fields: any tag or EPD opcode, and the built-in fields, which `chesskit explain fields` describes:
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
    #[arg(long, value_name = "UNIT", default_value = "game", value_parser = args::words(Per::ALL, Per::name))]
    per: Per,

    /// The format of the rows [default: by the extension of -o, else jsonl]
    #[arg(long)]
    #[arg(value_parser = args::words(TableFormat::ALL, TableFormat::name))]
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
    source: SourceArgs,
}

impl Export {
    pub(super) fn run(self) -> Result<Status> {
        let mut job = jobs::Export::default();
        job.schema = self.schema()?;
        job.format = self.format;
        job.raw_cells = self.raw_cells;
        let database = self.source.database(&self.paths)?;
        let (printer, database) = Printer::attach(database.on_invalid(self.invalid.on_invalid));
        let report = printer::report_of(job.run(database, self.output.output())).map_err(
            |error| match error {
                Error::Field(error) => with_flag(error),
                other => other.into(),
            },
        )?;
        Ok(printer.finish(&report, "left out"))
    }

    fn schema(&self) -> Result<Schema> {
        let schema = Schema::new(self.per, &self.fields).map_err(with_flag)?;
        let castling = self.style.castling.unwrap_or_default();
        Ok(schema.en_passant(self.style.ep_mode).castling(castling))
    }
}

fn with_flag(error: ParseError) -> anyhow::Error {
    match error.kind() {
        ParseErrorKind::FieldOfPly => anyhow!("{error}; it needs `--per ply`"),
        _ => error.into(),
    }
}
