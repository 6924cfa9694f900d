//! `chesskit merge`.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::Result;
use clap::{ArgMatches, Args};

use crate::{
    PgnOptions,
    cli::{
        Status,
        args::{self, LayoutArgs, OutputArgs, ReadArgs, SelectArgs},
        printer::Printer,
    },
    jobs::{self, MergeOrder},
};

const ORDERS: &[(&str, MergeOrder)] = &[("input", MergeOrder::Input), ("games", MergeOrder::Games)];

/// Merge games into one tree of variations for each start position
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit merge repertoire.pgn new-lines.pgn -o merged.pgn
  chesskit merge --where 'White~Carlsen' --max-plies 16 --order games games/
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
    #[arg(long, value_parser = args::word_of(ORDERS))]
    order: Option<MergeOrder>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    layout: LayoutArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    table: args::TableArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Merge {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let mut job = jobs::Merge {
            max_plies: self.max_plies,
            min_games: self.min_games.map_or(0, NonZeroU32::get),
            order: self.order,
            options: PgnOptions::default(),
        };
        self.layout.settings().restyle(&mut job.options.style);
        LayoutArgs::check_width(matches, [self.layout.settings()]);
        let database = self
            .table
            .apply(self.read.database(args::inputs(&self.paths)?)?)?;
        let (printer, database) = Printer::attach(self.select.apply(database)?);
        let report = job.run(database, self.output.output())?;
        Ok(printer.finish(&report, "left out"))
    }
}
