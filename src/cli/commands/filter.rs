//! `chesskit filter`.

use std::{
    io::{self, IsTerminal},
    num::NonZeroU64,
    path::PathBuf,
};

use anyhow::Result;
use clap::{ArgGroup, Args};

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, RecodeArgs, SelectArgs},
        console,
        printer::Printer,
    },
    engine::{
        counted,
        jobs::{self, Sameness, Split, Validity},
    },
};

/// Select, deduplicate and split records, leaving their bytes as they are
#[derive(Args)]
#[command(group = ArgGroup::new("split").requires("out_dir"), after_help = r#"Examples:
  chesskit filter --where 'player~Carlsen' --where 'Date>=2020' games.pgn
  chesskit filter --unique --valid games/ -o clean.pgn.zst
  chesskit filter --position 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -' games.pgn
  chesskit filter --count --query 'flip(holds(material("KRPvKR"), 4))' games.pgn
  chesskit filter --split-by ECO --out-dir openings games.pgn"#)]
pub(crate) struct Filter {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Only records that reach this position; fields left off the end match anything
    #[arg(long, value_name = "FEN")]
    position: Option<String>,

    /// Only records that reach one of the positions in this FEN or EPD file
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,

    /// Write only the number of the records
    #[arg(long, conflicts_with_all = ["split", "to_encoding"])]
    count: bool,

    /// Only records without errors
    #[arg(long, conflicts_with = "invalid")]
    valid: bool,

    /// Only records with errors, and games of other variants
    #[arg(long)]
    invalid: bool,

    /// Only the first of records with the same players, start and moves; or with `=moves`, start and moves
    #[arg(long, value_name = "BY", num_args = 0..=1, require_equals = true, default_missing_value = "players", hide_possible_values = true)]
    #[arg(value_parser = args::word_of(&[("players", Sameness::Players), ("moves", Sameness::MovesAlone)]))]
    unique: Option<Sameness>,

    /// Write the records that would otherwise be dropped
    #[arg(long)]
    invert: bool,

    /// Start a new file after every N records
    #[arg(long, value_name = "N", group = "split")]
    split_every: Option<NonZeroU64>,

    /// Write a file for each value of this field, tag or opcode
    #[arg(long, value_name = "FIELD", group = "split")]
    split_by: Option<String>,

    /// Where to put those files
    #[arg(
        long,
        value_name = "DIR",
        requires = "split",
        conflicts_with = "output"
    )]
    out_dir: Option<PathBuf>,

    #[command(flatten)]
    recode: RecodeArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Filter {
    pub(super) fn run(self) -> Result<Status> {
        let job = jobs::Filter {
            validity: match (self.valid, self.invalid) {
                (true, _) => Some(Validity::Valid),
                (_, true) => Some(Validity::Invalid),
                _ => None,
            },
            unique: self.unique,
            invert: self.invert,
            to_utf8: self.recode.to_utf8(),
        };
        let database = self.read.database(args::inputs(&self.paths)?)?;
        let (fen, list) = (self.position.as_deref(), self.positions.as_deref());
        let database = self
            .select
            .apply(SelectArgs::with_positions(database, fen, list)?)?;
        let (mut printer, database) = Printer::attach(database);
        let split = self
            .split_every
            .map(Split::Every)
            .or(self.split_by.map(Split::By));
        let (Some(split), Some(directory)) = (split, &self.out_dir) else {
            let report = if self.count {
                job.count(database, self.output.output())?
            } else {
                job.run(database, self.output.output())?
            };
            printer.end_progress();
            if io::stderr().is_terminal() && !self.count {
                let records = counted(report.records, "record");
                console::note(format_args!("{records} read, {} kept", report.selected));
            }
            return Ok(printer.finish(&report, "left out"));
        };
        let report = job.split(database, split, directory)?;
        if report.unreadable == 0 {
            console::note(format_args!(
                "{} in {}",
                counted(report.selected, "record"),
                counted(report.files, "file")
            ));
        }
        Ok(printer.finish(&report, "left out"))
    }
}
