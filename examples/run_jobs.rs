//! Runs two jobs of the command line: it drops duplicate games, and then counts what is left.
//!
//! `cargo run --release --example run_jobs -- games.pgn unique.pgn.zst`

use std::{env, error::Error};

use chesskit::{
    Database, Output,
    jobs::{Filter, Sameness, Stats},
};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let (Some(input), Some(output)) = (arguments.next(), arguments.next()) else {
        return Err("name a file of games, and a file to write".into());
    };

    let mut filter = Filter::default();
    filter.unique = Some(Sameness::Players);
    // A job prints nothing. What it has to say comes as messages.
    let database = Database::open(input).on_message(|message| eprintln!("{message}"));
    // The name's ending chooses the compression, and the file appears only once it is whole.
    let report = filter.run(database, Output::file(&output))?;
    eprintln!("kept {} of {}", report.selected, report.records);

    let (stats, report) = Stats::of(Database::open(output))?;
    for message in &report.messages {
        eprintln!("{message}");
    }
    println!("{}", serde_json::to_string_pretty(&stats)?);
    Ok(())
}
