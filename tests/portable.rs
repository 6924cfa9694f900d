//! The jobs that need no files and no threads. CI also runs these tests without any feature.

use std::{fs, path::Path};

use chesskit::{
    Database, Error, Input, Output, Per, Schema, Selection, TableFormat,
    jobs::{Export, Format, Stats, Validate},
};

const GAMES: &str = "1. e4 a6 2. e5 d5 3. exd6 1-0\n\n1.f3 e5 2.g4 Qh4 0-1\n";

fn database() -> Database {
    Database::new([Input::text(GAMES)])
}

#[test]
fn games_are_validated_and_fixed() {
    let mut job = Validate::default();
    job.fix = true;
    let mut fixed = Vec::new();
    let totals = job.run(database(), Output::writer(&mut fixed), &mut Vec::new());
    assert_eq!(totals.unwrap().fixed, 1);
    assert_eq!(fixed, GAMES.replace("Qh4", "Qh4#").as_bytes());
}

#[test]
fn fixed_inputs_are_joined_in_one_encoding_and_stay_apart() {
    let joined = |first: &[u8], second: &[u8]| {
        let mut job = Validate::default();
        job.fix = true;
        let mut fixed = Vec::new();
        let database = Database::new([first, second].map(Input::text));
        job.run(database, Output::writer(&mut fixed), &mut Vec::new())
            .map(|_| fixed)
    };
    let latin = b"[White \"H\xfcbner, Robert\"]\n\n1. d4 *";
    let utf8 = "[White \"Réti\"]\n\n1. Nf3 *";
    let wanted = format!("{utf8}\n\n[White \"Hübner, Robert\"]\n\n1. d4 *");
    assert_eq!(joined(utf8.as_bytes(), latin).unwrap(), wanted.as_bytes());
    let wanted = [&latin[..], b"\n\n1. e4 *"].concat();
    assert_eq!(joined(latin, b"1. e4 *").unwrap(), wanted);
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
    job.format = Some(TableFormat::Csv);
    let selection = Selection::new().query("en_passant or checkmate").unwrap();
    let mut text = Vec::new();
    let report = job.run(database().select(selection), Output::writer(&mut text));
    assert_eq!(report.unwrap().selected, 2);
    assert_eq!(text, b"record,san\n1,exd6\n2,Qh4#\n");

    let plies = database().rows(&Schema::new(Per::Ply, &["uci"]).unwrap());
    assert_eq!(plies.map(|batch| batch.unwrap().len()).sum::<usize>(), 9);
}

#[test]
fn a_row_has_the_offset_of_its_game() {
    let schema = Schema::new(Per::Game, &["byte_offset"]).unwrap();
    let mut offsets = Vec::new();
    for batch in database().rows(&schema).map(Result::unwrap) {
        offsets.extend((0..batch.len()).map(|row| batch.columns()[0].integer(row)));
    }
    assert_eq!(offsets, [Some(0), GAMES.find("1.f3").map(|at| at as i64)]);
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

#[test]
fn fixed_text_can_be_converted() {
    let mut job = Validate::default();
    (job.fix, job.to_utf8) = (true, true);
    let database = Database::new([Input::text(b"[White \"H\xfcbner, Robert\"]\n\n1. nf3 *")]);
    let mut fixed = Vec::new();
    let summary = job.run(database, Output::writer(&mut fixed), &mut Vec::new());
    assert_eq!(summary.unwrap().fixed, 1);
    assert_eq!(fixed, "[White \"Hübner, Robert\"]\n\n1. Nf3 *".as_bytes());
}
