//! `chesskit book`.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::Result;
use clap::Args;

use crate::{
    Color,
    cli::{
        Status,
        args::{self, OutputArgs, SourceArgs},
        printer::Printer,
    },
    jobs,
};

/// Make a Polyglot opening book from games
#[derive(Args)]
#[command(mut_arg("in_variations", |arg| arg.help("The same as --variations")))]
#[command(after_help = "\
Examples:
  chesskit book --max-plies 24 --min-games 3 games.pgn -o book.bin
  chesskit book --variations --side black repertoire.pgn -o black.bin

A move's weight is twice the mover's wins plus the draws, and at least 1 if a game without a result
plays it. A game that marks a move `?` or `??` adds no weight.
`chesskit explore book.bin` shows the weights.")]
pub(crate) struct Book {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Use only the first N plies of each game
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Leave out the moves that fewer than N games play in their position
    #[arg(long, value_name = "N", default_value = "1")]
    min_games: NonZeroU32,

    /// Use only this side's moves
    #[arg(long, value_parser = args::words(&Color::ALL, Color::name))]
    side: Option<Color>,

    /// Use variations too: count their moves, and search them with --query
    #[arg(long)]
    variations: bool,

    /// Give every move the weight 1 whatever the results, or 0 if it is marked `?` or `??`
    #[arg(long)]
    uniform: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Book {
    pub(super) fn run(self) -> Result<Status> {
        let mut job = jobs::Book::default();
        job.max_plies = self.max_plies;
        job.min_games = self.min_games.get();
        job.side = self.side;
        job.variations = self.variations;
        job.uniform = self.uniform;
        let (printer, database) = Printer::attach(self.source.database(&self.paths)?);
        let report = job.run(database, self.output.output())?;
        Ok(printer.finish(&report, "left out"))
    }
}
