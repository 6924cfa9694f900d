//! The `chesskit` command.

fn main() -> std::process::ExitCode {
    chesskit::__main()
}
