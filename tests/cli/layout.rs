//! The layouts and cuts of `fmt`, and its settings in `chesskit.toml`.

use chesskit::{Games, PgnOptions};

use super::{Sandbox, annotated_games, bad, game, good, pipe};

#[test]
fn in_lines_an_edit_to_one_move_changes_only_its_own_lines() {
    let mut random = fastrand::Rng::with_seed(8);
    let (before, mut after) = (annotated_games(8, 60), String::new());
    for game in Games::new(before.as_bytes()) {
        let mut game = game.unwrap();
        let nodes: Vec<_> = game.main_nodes().collect();
        if let Some(&node) = random.choice(&nodes) {
            game.add_comment(node, &"new ".repeat(random.usize(1..40)))
                .unwrap();
        }
        after += &game.to_pgn(&PgnOptions::default());
    }
    let before = pipe("fmt", before).stdout;
    let [before, after] = [before, after.into_bytes()].map(|text| {
        let unwrapped = pipe("fmt --width 0", text).exits(0);
        pipe("fmt --layout lines", unwrapped.stdout).exits(0)
    });
    let (new, old): (Vec<&str>, Vec<&str>) = after
        .lines()
        .iter()
        .partition(|line| line.starts_with("{ new"));
    assert_eq!((new.len(), old), (59, before.lines()));
    assert!(pipe("fmt --layout lines", &after.stdout).stdout == after.stdout);
}

#[test]
fn bare_moves_stand_one_game_to_a_line() {
    let command = "fmt --layout one-line --strip all-tags,move-numbers,results,comments";
    let run = pipe(command, good() + "% note\n" + &game("A", "1. d4 {a}")).exits(0);
    assert_eq!(
        run.says("14 tags, 2 comments stripped").text(),
        "e4 e5\nd4\n"
    );
}

#[test]
fn a_cut_game_is_open_and_the_cut_is_counted() {
    let text = "1. f3 e5 (1... e6 2. g4) 2. g4? Qh4# 0-1\n\n1. e4 1-0\n\n";
    let run = pipe("fmt --max-plies 2 --strip all-tags", text).exits(0);
    let run = run.says("3 plies and 1 annotation left out at the ends");
    assert_eq!(run.text(), "1. f3 e5 (1... e6) *\n\n1. e4 1-0\n\n");

    let run = pipe(
        "fmt --drop-plies 1 --max-plies 2",
        game("A", "1. d4 d5 2. c4"),
    )
    .exits(0);
    let end = "[FEN \"rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq d3 0 1\"]\n\
        [SetUp \"1\"]\n\n1... d5 *\n\n";
    assert!(
        run.says("1 ply left out at the starts")
            .text()
            .ends_with(end)
    );
    pipe("fmt --drop-plies 3 --max-plies 2", good()).exits(2);
}

#[test]
fn a_game_with_errors_is_copied_whole() {
    let run = pipe("fmt --max-plies 1 --split-variations", bad()).exits(1);
    assert_eq!(run.says("copied unchanged").text(), bad());
}

#[test]
fn a_split_game_keeps_its_encoding() {
    let text = b"1. e4 {\xc8\xe4\xe5\xff \x81} (1. d4) *";
    let run = pipe("fmt --split-variations --strip all-tags", text).exits(0);
    assert_eq!(
        run.stdout,
        b"1. e4 { \xc8\xe4\xe5\xff \x81 } *\n\n1. d4 *\n\n"
    );
}

#[test]
fn a_split_that_outgrows_a_batch_is_written_whole() {
    let note = "word ".repeat(20_000);
    let tree = game(
        "A",
        &format!("1. e4 {{{note}}} e5 {}", "(1... c5) ".repeat(40)),
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good() + &tree + &good());
    let printed = sandbox.run("fmt --split-variations a.pgn").exits(0);
    sandbox.run("fmt --split-variations --write a.pgn").exits(0);
    assert_eq!(printed.text().matches("[Event").count(), 43);
    assert!(sandbox.read("a.pgn") == printed.text());
}

#[test]
fn the_configuration_sets_the_format_and_flags_override_it() {
    let sandbox = Sandbox::new();
    let config = "[fmt]\nlayout = \"lines\"\nstrip = [\"nags\"]\n\n\
        [[overrides]]\npaths = [\"short.pgn\"]\nfmt = { max-plies = 1 }\n";
    let text = game("A", "1. e4! e5");
    sandbox.write("studies/chesskit.toml", config);
    for name in ["a.pgn", "studies/a.pgn", "studies/short.pgn"] {
        sandbox.write(name, &text);
    }
    let moves = |arguments: &str| {
        let run = sandbox.run(arguments).exits(0);
        let games = run.text().split("\n\n").skip(1).step_by(2);
        games.collect::<Vec<_>>().join("|")
    };
    assert_eq!(moves("fmt ."), "1. e4 $1 e5 *|1. e4\n1... e5\n*|1. e4\n*");
    assert_eq!(moves("fmt --layout wrapped studies/a.pgn"), "1. e4 e5 *");
    assert_eq!(moves("fmt --no-config studies/a.pgn"), "1. e4 $1 e5 *");
    let run = sandbox.run("fmt --width 40 studies");
    run.says("--width has no effect").says("2 NAGs stripped");
}

#[test]
fn a_mistake_in_the_settings_is_shown_at_its_place() {
    for (config, message) in [
        (
            "[fmt]\nlayuot = \"lines\"",
            "2:1: unknown field `layuot`, expected one of `layout`",
        ),
        ("[fmt]\nstrip = [\"clock\"]", "2:10: `clock` is not one of"),
        ("[fmt]\nmax-plies = -1", "chesskit.toml:2:13"),
        (
            "[fmt]\nlayout = \"lines\"\nwidth = 9",
            "3:9: `width` is only",
        ),
        ("layout = \"lines\"", "1:1: unknown field `layout`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("chesskit.toml", config);
        sandbox.pipe("fmt", good()).exits(2).says(message);
    }
}

#[test]
fn a_sign_of_lost_moves_is_not_erased_from_the_input() {
    for (moves, rule) in [
        ("1.e4 e5 3.Nf3 *", "wrong-move-number"),
        ("1.e4 (1.d4 d5 3.c4) e5 *", "wrong-move-number"),
        ("1.e4 e5", "missing-marker"),
        ("1.e4 e5 2. *", "missing-move"),
        ("1.e4 e5; 2.Nf3 Nc6\n*", "moves-in-comment"),
        ("1.e4 e5 {Solid 2.Qh5 Nc6 {Threat} *", "nested-brace"),
    ] {
        let suspect = format!("[White \"A\"]\n\n{moves}\n\n");
        let text = suspect.clone() + &game("B", "1.d4   d5");
        for command in ["fmt --write a.pgn", "fmt a.pgn -o a.pgn"] {
            let sandbox = Sandbox::new();
            sandbox
                .write("a.pgn", &text)
                .run(command)
                .exits(1)
                .says(rule);
            assert_eq!(
                sandbox.read("a.pgn"),
                suspect.clone() + &game("B", "1. d4 d5")
            );
            assert_eq!(sandbox.run("fmt --diff a.pgn").says(rule).text(), "");
        }
        assert!(
            pipe("fmt", &text)
                .exits(0)
                .says(rule)
                .text()
                .contains("1. e4")
        );
    }
}

#[test]
fn a_marker_that_was_never_meant_to_be_there_is_no_sign_of_lost_moves() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", "1.e4 e5\n")
        .run("fmt --write a.pgn")
        .exits(0);
    assert!(sandbox.read("a.pgn").ends_with("\n1. e4 e5 *\n\n"));
    for _ in 0..2 {
        sandbox.run("fmt --write --strip results a.pgn").exits(0);
    }
}

#[test]
fn a_lone_d_after_a_move_is_the_nag_for_a_diagram() {
    let run = pipe("fmt", game("?", "1.d4 D d5 += D {x} 2.c4 $1 D")).exits(0);
    assert_eq!(
        run.text(),
        game("?", "1. d4 $201 d5 $14 $201 { x } 2. c4 $1 $201")
    );
    // This is a German queen's move with a stray space, and no pawn's move.
    pipe("fen", "1.e4 e5 2. D h3 *").exits(1);
}
