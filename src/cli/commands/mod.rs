//! The commands, a file to each.

mod analyse;
mod book;
mod edit;
mod explain;
mod explore;
mod export;
mod filter;
mod fmt;
mod index;
mod manual;
mod merge;
mod perft;
mod positions;
mod show;
mod sort;
mod standings;
mod stats;
mod validate;

use anyhow::Result;
use clap::{ArgMatches, Subcommand};

use super::Status;

#[derive(Subcommand)]
pub(super) enum Command {
    Validate(validate::Validate),
    Fen(positions::Fen),
    Epd(positions::Epd),
    Fmt(fmt::Fmt),
    Filter(filter::Filter),
    Edit(edit::Edit),
    Sort(sort::Sort),
    Index(index::Index),
    Export(export::Export),
    Stats(stats::Stats),
    Standings(standings::Standings),
    Merge(merge::Merge),
    Explore(explore::Explore),
    Book(book::Book),
    Analyse(analyse::Analyse),
    Show(show::Show),
    Perft(perft::Perft),
    Explain(explain::Explain),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    /// `matches` are the command's own, for options whose order or presence matters.
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        match self {
            Command::Validate(command) => command.run(matches),
            Command::Fen(command) => command.run(),
            Command::Epd(command) => command.run(),
            Command::Fmt(command) => command.run(matches),
            Command::Filter(command) => command.run(),
            Command::Edit(command) => command.run(),
            Command::Sort(command) => command.run(),
            Command::Index(command) => command.run(),
            Command::Export(command) => command.run(),
            Command::Stats(command) => command.run(),
            Command::Standings(command) => command.run(),
            Command::Merge(command) => command.run(),
            Command::Explore(command) => command.run(matches),
            Command::Book(command) => command.run(),
            Command::Analyse(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Perft(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Completions(command) => command.run(),
            Command::Man(command) => command.run(),
        }
    }
}
