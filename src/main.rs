//! The `chesskit` command.

// The command line is compiled here, outside the library, so the compiler refuses any private name
// in it, and leaves out the half of clap's generated code that nothing calls.
mod cli;

use chesskit::*;

fn main() -> std::process::ExitCode {
    // Windows shells leave `*.pgn` to the program.
    cli::run_command(wild::args_os()).into()
}
