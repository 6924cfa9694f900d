//! Checks PGN, FEN or EPD on standard input. It needs none of the crate's features.
//!
//! `cargo run --example check_stream < fixtures/scoresheet.pgn`

use std::{io, process::ExitCode};

use chesskit::Validator;

fn main() -> io::Result<ExitCode> {
    let summary = Validator::new().validate(io::stdin().lock(), |diagnostic| {
        println!("{diagnostic}");
        if let Some(help) = &diagnostic.help {
            println!("  help: {help}");
        }
    })?;
    println!("{} of {} are invalid", summary.invalid, summary.records);
    Ok(ExitCode::from(u8::from(summary.errors > 0)))
}
