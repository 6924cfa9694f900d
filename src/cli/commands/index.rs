//! `chesskit index`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    Database, Input,
    cli::{Status, printer::Printer},
};

/// Write an index beside a PGN file, so that searches in it answer at once
#[derive(Args)]
#[command(after_help = "\
The index of games.pgn is games.pgn.ckx. Every command that selects or explores games uses it, and
gives just what it gives without. Once the PGN has changed, the index is not used until you run this
again; after an append that is quick. A copy keeps its index only with its time, as under
`cp -p`. It is safe to delete an index.

A file may be plain, or compressed by pzstd as Lichess's dumps are.

Examples:
  chesskit index games.pgn
  chesskit explore --moves '1. e4 c5' games.pgn
  chesskit filter --count --query 'material(\"KRPvKR\")' games.pgn
  chesskit index --check archive/")]
pub(crate) struct Index {
    /// PGN files, or directories in which each gets an index of its own
    #[arg(value_name = "INPUT", required = true)]
    paths: Vec<PathBuf>,

    /// Write nothing, and exit with 1 unless every index is there, sound and up to date
    #[arg(long)]
    check: bool,

    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<usize>,
}

impl Index {
    pub(super) fn run(self) -> Result<Status> {
        let input = |path: PathBuf| match path.to_str() {
            Some("-") => Input::stdin(),
            _ => Input::path(path),
        };
        let database = Database::new(self.paths.into_iter().map(input));
        let database = database.threads(self.threads.unwrap_or(0)).keep_going(true);
        let (printer, database) = Printer::attach(database);
        let report = match self.check {
            true => database.check_index()?,
            false => database.index()?,
        };
        Ok(printer.finish(&report, "left out"))
    }
}
