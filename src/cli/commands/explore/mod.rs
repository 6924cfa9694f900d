//! `chesskit explore`.

mod table;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{ArgMatches, Args};

use crate::{
    Game, HtmlPage, NodeId, Position,
    cli::{
        Status,
        args::{OutputArgs, SourceArgs},
        console,
        printer::{self, Printer},
        table::Format,
    },
    jobs::{self, counted},
};

/// List the moves that are played from a position, in games or in a Polyglot book
#[derive(Args)]
#[command(mut_arg("in_variations", |arg| arg.help("The same as --variations")))]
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

    /// Use variations too: count their moves, and search them with --query
    #[arg(long)]
    variations: bool,

    /// Read the input as a Polyglot book, whatever its name
    #[arg(long)]
    book: bool,

    /// How to write the rows; json is an object on each line [default: by the extension of -o, else
    /// table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Explore {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let mut job = jobs::Explore::default();
        job.position = self.position()?;
        job.variations = self.variations;
        job.player = self.player.clone();

        let database = self.source.database(&self.paths)?;
        let reads_books = self.book || database.holds_books()?;
        let output = self.output.output();
        let format = Format::choose(self.format, output.path());
        let mut out = format.create(output, &database)?;
        let (mut printer, database) = Printer::attach(database);
        let (look, shares, table, mut report) = if reads_books {
            let unused = [
                "variations",
                "in_variations",
                "from",
                "encoding",
                "lang",
                "keep_partial",
            ];
            printer::no_effect(matches, &unused, "on a book");
            let (moves, report) = job.book(database)?;
            (table::BOOK, table::of_book(&moves), moves, report)
        } else {
            let (moves, report) = job.games(database)?;
            (table::GAMES, table::of_games(&moves), moves, report)
        };
        printer.end_progress();
        out.put(match format {
            Format::Html => {
                let mut page = HtmlPage::new(&self.title(look.name));
                page.diagram(&job.position);
                look.add_to(&mut page, &shares);
                page.finish()
            }
            Format::Table => look.aligned(&shares, self.output.palette()),
            _ => look.print(&table, format, self.output.palette()),
        })?;
        out.close_after(&mut report)?;
        if table.rows().is_empty() && report.unreadable == 0 {
            let place = if reads_books {
                "the book".to_owned()
            } else {
                let games = counted(report.selected, "game");
                match &self.player {
                    Some(name) => format!("{games} of `{name}` as {}", job.position.turn()),
                    None => games,
                }
            };
            let may_be_book = !reads_books && report.selected == 0 && report.has_faults();
            let hint = if may_be_book {
                "; `--book` reads a Polyglot book of any name"
            } else {
                ""
            };
            console::note(format_args!("no move from this position in {place}{hint}"));
        }
        Ok(printer.finish(&report, "left out"))
    }

    /// The title of a page, as in "Moves of Tal after 1. e4".
    fn title(&self, start: &str) -> String {
        let player = self.player.iter().map(|name| format!(" of {name}"));
        let moves = self.moves.iter().map(|moves| format!(" after {moves}"));
        start.to_owned() + &player.chain(moves).collect::<String>()
    }

    fn position(&self) -> Result<Position> {
        let fen = self.position.as_deref().unwrap_or("startpos");
        let start = self.source.read.options()?.position(fen);
        let mut game = Game::new(start.map_err(|error| anyhow!("--position: {error}"))?);
        game.add_moves(NodeId::START, self.moves.as_deref().unwrap_or_default())
            .map_err(|error| anyhow!("--moves: {error}"))?;
        Ok(game.end().clone())
    }
}
