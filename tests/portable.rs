//! The jobs that need no files and no threads. CI also runs these tests without any feature.

use std::{fs, path::Path};

use chesskit::{
    Database, Error, Input, Output, Per, Schema, Selection, TableFormat,
    jobs::{Export, Fixing, Format, Stats, Validate},
};

const GAMES: &str = "1. e4 a6 2. e5 d5 3. exd6 1-0\n\n1.f3 e5 2.g4 Qh4 0-1\n";

fn database() -> Database {
    Database::new([Input::text(GAMES)])
}

#[test]
fn games_are_validated_and_fixed() {
    let mut job = Validate::default();
    job.fixing = Fixing::ToOutput;
    let mut fixed = Vec::new();
    let totals = job.run(database(), Output::writer(&mut fixed), |_, _| {});
    assert_eq!(totals.unwrap().fixed, 1);
    assert_eq!(fixed, GAMES.replace("Qh4", "Qh4#").as_bytes());
}

#[test]
fn games_are_formatted() {
    let mut text = Vec::new();
    let report = Format::default().run(database(), Output::writer(&mut text));
    assert_eq!(report.unwrap().selected, 2);
    assert!(text.ends_with(b"\n1. f3 e5 2. g4 Qh4# 0-1\n\n"));
}

#[test]
fn a_query_selects_rows() {
    let mut job = Export::default();
    job.schema = Schema::new(Per::Ply, &["record", "san"]).unwrap();
    job.format = TableFormat::Csv;
    let selection = Selection::new().query("en_passant or checkmate").unwrap();
    let mut text = Vec::new();
    let report = job.run(database().select(selection), Output::writer(&mut text));
    assert_eq!(report.unwrap().selected, 2);
    assert_eq!(text, b"record,san\n1,exd6\n2,Qh4#\n");

    let plies = database().rows(&Schema::new(Per::Ply, &["uci"]).unwrap());
    assert_eq!(plies.map(|batch| batch.unwrap().len()).sum::<usize>(), 9);
}

#[test]
fn statistics_leave_out_no_game_in_silence() {
    assert_eq!(Stats::of(database()).unwrap().1.selected, 2);
    let broken = Database::new([Input::text(GAMES), Input::text("1. e5 *")]);
    let Err(Error::LeftOut(report)) = Stats::of(broken) else {
        panic!("an illegal game gives no error");
    };
    assert_eq!((report.selected, report.invalid), (2, 1));
}

/// Files and threads compile for WebAssembly, and fail only when they run.
#[test]
fn only_one_file_of_the_jobs_names_the_host() {
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/jobs")];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if !path.ends_with("system.rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                for name in ["host::", "fs::", "thread::", "env::"] {
                    assert!(!code.contains(name), "{} uses {name}", path.display());
                }
            }
        }
    }
}
