//! `chesskit merge`.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{self, LayoutArgs, OutputArgs, SourceArgs},
        printer::Printer,
    },
    jobs::{self, MergeOrder},
};

/// Merge games into one tree of variations for each start position
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit merge repertoire.pgn new-lines.pgn -o merged.pgn
  chesskit merge --where 'White~Carlsen' --max-plies 16 --order games games/ -o tree.html
  chesskit merge --max-plies 12 --min-games 100 --strip comments,nags dump.pgn.zst

`chesskit fmt --split-variations` does the reverse.")]
pub(crate) struct Merge {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// End every line after N plies
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Leave out the lines that fewer than N games contain
    #[arg(long, value_name = "N")]
    min_games: Option<NonZeroU32>,

    /// Which move is the main line: the first in the input, or the one that most games contain
    /// [default: input, or games with --min-games]
    #[arg(long, value_parser = args::words(MergeOrder::ALL, MergeOrder::name))]
    order: Option<MergeOrder>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    layout: LayoutArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Merge {
    pub(super) fn run(self) -> Result<Status> {
        let mut job = jobs::Merge::default();
        job.max_plies = self.max_plies;
        job.min_games = self.min_games.map_or(0, NonZeroU32::get);
        job.order = self.order;
        job.options = self.layout.options();
        let (printer, database) = Printer::attach(self.source.database(&self.paths)?);
        let report = job.run(database, self.output.output())?;
        Ok(printer.finish(&report, "left out"))
    }
}
