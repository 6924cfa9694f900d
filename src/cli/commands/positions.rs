//! `chesskit fen` and `chesskit epd`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{self, InvalidArgs, OutputArgs, SourceArgs, StyleArgs},
        printer::{self, Printer},
    },
    jobs::{At, Positions},
};

/// Write positions as FEN, under a chosen en-passant convention
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit fen --ep-mode=legal < positions.fen
  chesskit fen --ep-mode=always --at all game.pgn
  chesskit fen --at 16 --unique --where 'WhiteElo>=2500' games.pgn.zst
  chesskit fen --at match --query 'stalemate' games.pgn
  chesskit fen --ep-mode=always startpos --moves 'e4 a6 e5 d5'")]
pub(crate) struct Fen {
    #[command(flatten)]
    recode: args::RecodeArgs,

    #[command(flatten)]
    common: Common,
}

/// Write positions as EPD, keeping their operations
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit epd suite.epd
  chesskit epd --at 8 --unique --no-counters games.pgn -o book.epd
  chesskit epd --where 'id~^WAC' --ep-mode=capturable suite.epd")]
pub(crate) struct Epd {
    /// Do not write the counters as hmvc and fmvn
    #[arg(long, display_order = 4)]
    no_counters: bool,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// Files, directories, FENs or `startpos` [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    style: StyleArgs,

    /// Which positions of a game: end, all, N, A..B, match or first-match
    ///
    /// N and A..B count plies, and 0 is the start. Except under `end`, a position is written only
    /// if --query and --where hold at it. `match` takes all such positions, and `first-match` the
    /// first of each game.
    #[arg(long, value_name = "PLIES", default_value = "end")]
    at: At,

    /// Play these SAN or UCI moves from each position first
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,

    /// Write each position only once, whatever its move counters
    #[arg(long)]
    unique: bool,

    /// Drop castling and en-passant rights that the board rules out
    #[arg(long)]
    repair: bool,

    #[command(flatten)]
    invalid: InvalidArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Fen {
    pub(super) fn run(self) -> Result<Status> {
        let mut job = Positions::fen();
        job.to_utf8 = self.recode.to_utf8();
        self.common.run(job)
    }
}

impl Epd {
    pub(super) fn run(self) -> Result<Status> {
        self.common.run(Positions::epd(!self.no_counters))
    }
}

impl Common {
    fn run(self, mut job: Positions) -> Result<Status> {
        job.en_passant = self.style.ep_mode;
        job.castling = self.style.castling;
        job.at = self.at;
        job.moves = self.moves.unwrap_or_default();
        job.unique = self.unique;
        let database = self.source.table.apply(
            self.source
                .read
                .database(args::inputs_or_fens(&self.paths)?)?,
        );
        let database = database
            .options(self.source.read.options()?.repair(self.repair))
            .on_invalid(self.invalid.on_invalid);
        let database = self.source.select.apply(database)?;

        let (printer, database) = Printer::attach(database);
        let report = printer::report_of(job.run(database, self.output.output()))?;

        Ok(printer.finish(&report, "left out"))
    }
}
