//! What makes the command line easy to learn: the overview, the advice for other names, and the
//! options that mean the same in every command.

use std::fs;

use crate::{Sandbox, pipe};

const A: &str = "[White \"A\"]\n\n1. e4 e5 (1... c5) *\n\n";
const B: &str = "[White \"B\"]\n\n1. d4 *\n\n";
const C: &str = "[White \"C\"]\n\n1. f3 e5 2. g4 *\n\n";
const BROKEN: &str = "[White \"D\"]\n\n1. e5 *\n\n";

#[test]
fn the_help_lists_commands_under_headings() {
    let help = pipe("--help", "").exits(0);
    assert!(
        help.text()
            .contains("\nCheck and clean:\n  validate     Report what is wrong")
    );
    assert!(help.text().contains("--color <WHEN>"));
    assert!(help.lines().iter().all(|line| line.chars().count() <= 100));
}

#[test]
fn a_name_that_people_try_points_to_the_command() {
    for (name, example) in [
        ("dedupe", "chesskit filter --unique "),
        ("split games.pgn", "chesskit filter --split-by "),
        ("Search --player Tal", "chesskit filter --where "),
        ("help lint", "chesskit validate "),
        ("valdiate", "'validate'"),
    ] {
        assert_eq!(pipe(name, "").exits(2).says(example).text(), "");
    }
}

#[test]
fn both_spellings_of_variations_count_and_search_them() {
    for flag in ["--variations", "--in-variations"] {
        for query in ["", " --query p[c5]"] {
            let line = format!("explore --moves e4 --format json {flag}{query}");
            let run = pipe(&line, A).exits(0);
            let moves = Vec::from_iter(run.rows().into_iter().map(|row| row["san"].clone()));
            assert_eq!(moves, ["e5", "c5"], "{line}");
            assert_eq!(run.stderr, "");
        }
        // Three moves, of 16 bytes each.
        assert_eq!(pipe(&format!("book {flag}"), A).exits(0).stdout.len(), 48);
    }
}

#[test]
fn show_counts_among_the_selected_records() {
    let games = [A, BROKEN, B, C].concat();
    let show = |options: &str| pipe(&format!("show {options}"), &games);
    let after_d4 = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1";
    assert!(show("--where White=B").exits(0).text().contains(after_d4));
    let second = show("--where White!=D --game 2").exits(0);
    assert!(second.text().contains(after_d4) && second.text().contains("3, ply 1"));
    // The broken game cannot be judged, so it is reported and passed over.
    assert!(
        show("--where plies=1")
            .exits(1)
            .says("e5")
            .text()
            .contains(after_d4)
    );
    show("--where White=Z")
        .exits(2)
        .says("no record is selected");
    show("--where White=B --game 2")
        .exits(2)
        .says("only 1 record");
}

#[test]
fn show_and_perft_play_moves_first() {
    let mate = pipe("show --moves Qh4#", C).exits(0);
    assert!(mate.text().contains("checkmate, Black wins") && mate.text().contains("2... Qh4#"));
    // The start stands for the third time, counting the game's own moves.
    let repeated = pipe("show --moves Nf3␣Nf6␣Ng1␣Ng8", "1. Nf3 Nf6 2. Ng1 Ng8 *");
    assert!(repeated.exits(0).text().contains("threefold repetition"));
    let sicilian = pipe("show startpos --moves 1.␣e4␣c5", "").exits(0);
    assert!(sicilian.text().contains("B20 Sicilian Defense"));
    pipe("show startpos --moves e5", "").exits(2).says("e5");
    // The published count after 1. e4, from the divided perft of depth 3.
    assert_eq!(
        pipe("perft --depth 2 --moves e2e4", "").exits(0).text(),
        "600\n"
    );
}

#[test]
fn sort_and_filter_rewrite_each_file_by_itself() {
    let sandbox = Sandbox::new();
    sandbox
        .write("db/1.pgn", [C, A].concat())
        .write("db/2.pgn", [A, B, B].concat());
    let modified = || {
        fs::metadata(sandbox.path("db/2.pgn"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    let sorted = sandbox
        .run("sort --by White --write db")
        .exits(0)
        .says("1 file rewritten");
    assert_eq!(sorted.text(), "");
    assert_eq!(sandbox.read("db/1.pgn"), [A, C].concat());
    assert_eq!(modified(), before);
    sandbox
        .run("filter --unique --write db")
        .exits(0)
        .says("loses 1 record");
    assert_eq!(sandbox.read("db/1.pgn"), [A, C].concat());
    assert_eq!(sandbox.read("db/2.pgn"), [A, B].concat());
    // A file that cannot be sorted does not stop the others.
    sandbox
        .write("bare.pgn", "1. e4 *\n")
        .write("3.pgn", [B, A].concat());
    sandbox
        .run("sort --by White --write bare.pgn 3.pgn")
        .exits(2)
        .says("bare.pgn: no record has");
    assert_eq!(sandbox.read("3.pgn"), [A, B].concat());
    // A file that is named twice is filtered once.
    sandbox.write("3.pgn", [A, B, C].concat());
    sandbox
        .run("filter --records 2.. --write 3.pgn ./3.pgn")
        .exits(0);
    assert_eq!(sandbox.read("3.pgn"), [B, C].concat());
    assert_eq!(sandbox.list("db"), ["1.pgn", "2.pgn"]);
}

#[test]
fn rewriting_neither_empties_a_file_nor_drops_a_game_that_cannot_be_judged() {
    for command in ["filter", "sort --by White"] {
        let sandbox = Sandbox::new();
        let with_broken = [A, BROKEN].concat();
        sandbox
            .write("1.pgn", B)
            .write("2.pgn", &with_broken)
            .write("3.pgn", [A, B].concat());
        sandbox.write(
            "4.pgn.zst",
            zstd::encode_all([A, B].concat().as_bytes(), 1).unwrap(),
        );
        let compressed = fs::read(sandbox.path("4.pgn.zst")).unwrap();
        sandbox
            .run(&format!(
                "{command} --where plies>1 --write 1.pgn 2.pgn 3.pgn 4.pgn.zst 5.pgn"
            ))
            .exits(2)
            .says("none of its records was selected")
            .says("some of it would be lost")
            .says("not rewritten in place");
        assert_eq!(sandbox.read("1.pgn"), B);
        assert_eq!(sandbox.read("2.pgn"), with_broken);
        assert_eq!(sandbox.read("3.pgn"), A);
        assert_eq!(fs::read(sandbox.path("4.pgn.zst")).unwrap(), compressed);
        assert_eq!(sandbox.list(".").len(), 4);
        pipe(&format!("{command} --write"), A)
            .exits(2)
            .says("in place");
    }
}
