//! `chesskit explore`.

mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::{ArgMatches, Args};

use crate::{
    Game, NodeId, Position, Variant,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs},
        console,
        printer::{self, Printer},
        table::Format,
    },
    jobs::{self, counted, output::Content},
};

/// List the moves that are played from a position, in games or in a Polyglot book
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit explore games.pgn
  chesskit explore --moves '1. e4 c5' --player 'Magnus Carlsen' games/
  chesskit explore --moves d4 --format json book.bin")]
pub(crate) struct Explore {
    /// Files or directories of games, or books that end in .bin [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Start from this position [default: the initial one]
    #[arg(long, value_name = "FEN")]
    position: Option<String>,

    /// Play these SAN or UCI moves first; games count by any order of moves
    #[arg(long)]
    moves: Option<String>,

    /// Count only this player's own moves, in any spelling of the name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// Count the moves of variations too
    #[arg(long)]
    variations: bool,

    /// Read the input as a Polyglot book, whatever its name
    #[arg(long)]
    book: bool,

    /// A table with bars, or a JSON line for each move, or CSV [default: by the extension of -o, else
    /// table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    table: args::TableArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Explore {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let job = jobs::Explore {
            position: self.position()?,
            variations: self.variations,
            player: self.player.clone(),
        };
        let reads_books = self.reads_books()?;
        if reads_books && self.player.is_some() {
            bail!("a book has no players, and so takes no `--player`");
        }
        let database = self
            .table
            .apply(self.read.database(args::inputs(&self.paths)?)?)?;
        let database = self.select.apply(database)?;
        let output = self.output.output();
        let format = Format::choose(self.format, output.path());
        let mut out = output.open(&database, Content::Other)?;
        let (mut printer, database) = Printer::attach(database);
        let (look, table, mut log) = if reads_books {
            let unused = ["variations", "from", "encoding", "lang", "keep_partial"];
            printer::no_effect(matches, &unused, "on a book");
            let (moves, log) = job.book_with_log(database)?;
            (table::BOOK, table::of_book(&moves, format), log)
        } else {
            let (moves, log) = job.games_with_log(database)?;
            (table::GAMES, table::of_games(&moves, format), log)
        };
        printer.end_progress();
        out.put(look.print(&table, format, self.output.palette()))?;
        out.finish(&mut log)?;
        if table.rows().is_empty() && log.report.unreadable == 0 {
            let place = if reads_books {
                "the book".to_owned()
            } else {
                let games = counted(log.report.selected, "game");
                match &self.player {
                    Some(name) => format!("{games} of `{name}` as {}", job.position.turn()),
                    None => games,
                }
            };
            let may_be_book = !reads_books && log.report.selected == 0 && log.report.has_faults();
            let hint = if may_be_book {
                "; `--book` reads a Polyglot book of any name"
            } else {
                ""
            };
            console::note(format_args!("no move from this position in {place}{hint}"));
        }
        Ok(printer.finish(&log.report, "left out"))
    }

    fn position(&self) -> Result<Position> {
        let fen = self.position.as_deref().unwrap_or("startpos");
        let rules = self.read.options()?.record;
        let start = if rules.chess960 && rules.variant == Variant::Standard {
            Position::from_chess960_fen(fen)
        } else {
            Position::from_variant_fen(rules.variant, fen)
        };
        let mut game = Game::new(start.map_err(|error| anyhow!("--position: {error}"))?);
        game.add_moves(NodeId::START, self.moves.as_deref().unwrap_or_default())
            .map_err(|error| anyhow!("--moves: {error}"))?;
        Ok(game.end().clone())
    }

    fn reads_books(&self) -> Result<bool> {
        let books = self.paths.iter().filter(|path| is_book(path)).count();
        if !self.book && books > 0 && books < self.paths.len() {
            bail!("books and games cannot be explored together");
        }
        Ok(self.book || books > 0)
    }
}

fn is_book(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    let endings = [".bin", ".bin.zst", ".bin.gz"];
    endings.iter().any(|ending| name.ends_with(ending)) && !path.is_dir()
}
