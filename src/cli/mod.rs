//! The command line. Only this module prints or touches files.

mod args;
mod baseline;
mod commands;
mod config;
mod console;
mod drive;
mod gate;
mod input;
mod output;
mod pick;
mod progress;
mod report;

use std::process::ExitCode;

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
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    console::choose_color(cli.color);
    let status = cli
        .command
        .run(
            matches
                .subcommand()
                .map_or(&matches, |(_, matches)| matches),
        )
        .unwrap_or_else(|error| {
            console::error(format_args!("{error:#}"));
            Status::Failed
        });
    ExitCode::from(status as u8)
}

/// "; did you mean `x`?" if one of `known` is close to `name`, and otherwise nothing.
fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    let best = scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, candidate)| {
        format!("; did you mean `{candidate}`?")
    })
}

/// "1 game", "2 games".
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
