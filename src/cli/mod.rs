//! The command line. A command is its arguments, a job of the engine and a printer. Only this
//! module prints, exits or names a flag. It uses the library's public names alone, which
//! `main.rs` has the compiler check.

// The library's enums may grow, which a match has to allow for only where it is compiled outside.
#![allow(unreachable_patterns)]
// Its jobs may grow too, so from outside they cannot be written as struct expressions.
#![allow(clippy::field_reassign_with_default)]

mod args;
mod commands;
mod console;
mod flags;
mod interrupt;
mod overview;
mod printer;
mod progress;
mod report;
mod streams;
mod table;

use std::{ffi::OsString, io::Write};

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::Command;

/// Check, format, search and convert chess notation: PGN, FEN and EPD
#[derive(Parser)]
#[command(
    name = "chesskit",
    bin_name = "chesskit",
    version,
    max_term_width = 100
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

/// Runs the command line inside another program, as the Python package does, and gives its exit
/// status. The first argument is the program's name.
///
/// It is meant to be all that the process does: it takes over Ctrl-C, and it ends the process after
/// `--help` or a mistake in the arguments.
///
/// ```
/// let status = chesskit::run_command(["chesskit", "validate", "fixtures/late-capture.pgn"]);
/// assert_eq!(status, 1);
/// ```
pub fn run_command(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let mut command = overview::with_overview(Cli::command());
    let matches = command
        .try_get_matches_from_mut(arguments)
        .unwrap_or_else(|error| overview::with_advice(error).exit());
    if let Some(own) = (matches.subcommand_name()).and_then(|name| command.find_subcommand(name)) {
        flags::advise_for(own);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    console::choose_color(cli.color);
    interrupt::clean_up_when_interrupted();
    let own_matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    let status = cli.command.run(own_matches).unwrap_or_else(|error| {
        printer::error(&error);
        Status::Failed
    });
    // Only a Rust `main` does this by itself.
    let _ = std::io::stdout().flush();
    status as u8
}
