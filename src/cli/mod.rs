//! The command line. A command is its arguments, a job of the engine and a printer. Only this module
//! prints, exits or names a flag.

mod args;
mod commands;
mod console;
mod interrupt;
mod printer;
mod progress;
mod report;
mod streams;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::Command;

/// Validate, normalise and convert chess notation: PGN, FEN and EPD
#[derive(Parser)]
#[command(
    name = "chesskit",
    bin_name = "chesskit",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  chesskit validate games.pgn
  chesskit fen --ep-mode=legal < positions.fen
  chesskit fmt --strip comments,nags,variations games.pgn.zst

Exit status: 0 fine, 1 a fault in the data, 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 900
    )]
    color: clap::ColorChoice,
}

/// How a run went. A worse status overrides a better one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Fine,
    /// The data has a fault.
    Faulty,
    /// The job could not be done.
    Failed,
}

impl Status {
    fn faulty_if(has_fault: bool) -> Status {
        if has_fault {
            Status::Faulty
        } else {
            Status::Fine
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Windows shells leave `*.pgn` to the program.
    ExitCode::from(run(wild::args_os()))
}

/// The exit status of the command that these arguments name, the first of which is the program.
fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = Cli::command().get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    console::choose_color(cli.color);
    interrupt::clean_up_when_interrupted();
    let own_matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    let status = cli.command.run(own_matches).unwrap_or_else(|error| {
        printer::error(&error);
        Status::Failed
    });
    status as u8
}
