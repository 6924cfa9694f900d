//! `chesskit sort`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, RecodeArgs, SelectArgs},
        console,
        printer::Printer,
    },
    jobs,
};

/// Put records in order, leaving their bytes as they are
#[derive(Args)]
#[command(after_help = "\
Equal records keep their order, and unknown values come last. --limit counts in the new order.
What does not fit into memory goes to a temporary file; TMPDIR says where.

Examples:
  chesskit sort --by Date,Round --write games.pgn
  chesskit sort --by WhiteElo:desc --limit 100 dump.pgn.zst
  chesskit sort --by opening_eco,plies:desc games/ -o by-opening.pgn")]
pub(crate) struct Sort {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// The tags or fields to sort by, each with `:desc` after it for the highest first
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', required = true)]
    by: Vec<String>,

    /// Sort each file by itself, and replace those that change
    #[arg(long, conflicts_with = "output")]
    write: bool,

    #[command(flatten)]
    recode: RecodeArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Sort {
    pub(super) fn run(self) -> Result<Status> {
        let mut job = jobs::Sort::default();
        job.by = self.by;
        job.write = self.write;
        job.to_utf8 = self.recode.to_utf8();
        let database = self.read.database(args::inputs(&self.paths)?)?;
        let (mut printer, database) = Printer::attach(self.select.apply(database)?);
        let report = job.run(database, self.output.output())?;
        printer.end_progress();
        if self.write {
            console::note(format_args!(
                "{} rewritten",
                jobs::counted(report.files, "file")
            ));
        }
        Ok(printer.finish(&report, "could not be replayed"))
    }
}
