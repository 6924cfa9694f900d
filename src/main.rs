//! The `chesskit` command.

// The library holds the command line, since the Python package runs it too. For tests it is compiled
// here instead, outside the library, so that the compiler refuses any private name in it.
#[cfg(test)]
mod cli;

use chesskit::*;

#[cfg(test)]
use self::cli::run_command;

fn main() -> std::process::ExitCode {
    // Windows shells leave `*.pgn` to the program.
    run_command(wild::args_os()).into()
}
