//! Merging games into trees, and splitting trees into games.

use std::collections::BTreeSet;

use super::{Sandbox, annotated_games, bad, game, good, pipe};

/// Of the only game.
fn movetext(pgn: &str) -> String {
    let words = pgn.rsplit("]\n\n").next().unwrap().split_whitespace();
    words.collect::<Vec<_>>().join(" ")
}

/// Every line of every game, in UCI, without those that another continues.
fn longest_lines(pgn: &str) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for game in chesskit::Games::new(pgn.as_bytes()) {
        let game = game.unwrap();
        let mut waiting = vec![(chesskit::NodeId::START, String::new())];
        while let Some((node, line)) = waiting.pop() {
            for next in game.next_moves(node) {
                let played = game.played(next).unwrap();
                let (from, to) = (played.origin().unwrap(), played.destination());
                waiting.push((next, format!("{line}{from}{to}{:?} ", played.promotion())));
            }
            lines.insert(line);
        }
    }
    let sorted = Vec::from_iter(&lines);
    let continued = sorted.windows(2).filter(|it| it[1].starts_with(it[0]));
    let continued: BTreeSet<String> = continued.map(|it| it[0].clone()).collect();
    &lines - &continued
}

#[test]
fn splitting_and_merging_keep_every_line() {
    for seed in 0..3 {
        let games = annotated_games(seed, 40);
        let merged = pipe("merge -j2", &games).exits(0);
        let split = pipe("fmt --split-variations", merged.text()).exits(0);
        let again = pipe("merge", split.text()).exits(0);
        let expected = longest_lines(&games);
        for text in [&merged, &split, &again].map(|run| run.text()) {
            assert_eq!(longest_lines(text), expected);
            pipe("validate", text).exits(0);
        }
        assert_eq!(split.text().matches("[Event ").count(), expected.len());
        for mark in ["%clk", "$", "to the end"] {
            let count = |text: &str| movetext(text).matches(mark).count();
            assert_eq!(count(again.text()), count(merged.text()), "{mark}");
        }
    }
}

#[test]
fn the_first_game_keeps_its_main_line_unless_games_are_counted() {
    let games = "1. e4 (1. d4?!) *\n\n1. d4 *\n\n1. d4 *\n\n1. e4 *\n";
    let (as_given, by_games) = ("1. e4 (1. d4 $6) *", "1. d4 $6 (1. e4) *");
    for (options, expected) in [
        ("", as_given),
        (" --order games", by_games),
        (" --min-games 1", by_games),
        (" --min-games 2 --order input", as_given),
    ] {
        let run = pipe(&format!("merge{options}"), games).exits(0);
        assert_eq!(movetext(run.text()), expected, "{options}");
    }
}

#[test]
fn splitting_leaves_the_comment_that_opens_a_variation_with_its_move() {
    let study = "1. e4 e5 ({Weaker is} 1... f6) *\n\n";
    let lines = pipe("fmt --split-variations", study).exits(0);
    let merged = pipe("merge", lines.text()).exits(0);
    assert_eq!(
        movetext(merged.text()),
        "1. e4 e5 (1... f6 { Weaker is }) *"
    );
    let with_study = pipe("merge", study.to_owned() + lines.text()).exits(0);
    assert_eq!(
        movetext(with_study.text()),
        "1. e4 e5 ({ Weaker is } 1... f6) *"
    );
}

#[test]
fn threads_do_not_change_a_merge() {
    let games = annotated_games(4, 400);
    let run = |threads| pipe(&format!("merge --max-plies 6 -j{threads}"), &games).exits(0);
    let (one, three) = (run(1), run(3));
    assert!(one.stdout == three.stdout && one.stderr == three.stderr);
}

#[test]
fn what_is_left_out_is_counted() {
    let games = game("A", "1. e4 {[%clk 0:01:00]} e5 2. Nf3 {x}")
        + &game("B", "1. e4 c5 $1")
        + &bad()
        + "[FEN \"k7/8/8/8/8/8/8/KR6 w - - 0 1\"]\n\n*\n";
    let run = pipe("merge --max-plies 2 --min-games 2 --strip clocks", games)
        .exits(1)
        .says("illegal-move")
        .says("1 command stripped")
        .says("1 ply and 1 annotation left out after ply 2")
        .says("2 plies and 1 annotation left out that fewer than 2 games hold")
        .says("1 start position left out")
        .says("1 tag left out in which the games differ: White")
        .says("1 record left out");
    assert_eq!(run.text(), game("?", "1. e4"));
}

#[test]
fn a_faulty_variation_is_reported_and_kept_as_text() {
    let run = pipe("merge", game("A", "1. e4 (1. d4 Ke3 2. c4) e5"))
        .exits(0)
        .says("illegal-move");
    assert_eq!(
        movetext(run.text()),
        "1. e4 (1. d4 { Ke3 2. c4 }) 1... e5 *"
    );
}

#[test]
fn text_between_games_is_kept_once() {
    let run = pipe("merge", ("% For Monday\n".to_owned() + &good()).repeat(2)).exits(0);
    assert_eq!(run.text().matches("For Monday").count(), 1);
}

#[test]
fn games_in_two_encodings_become_utf8() {
    let run = pipe("merge", b"1. e4 {caf\xe9} *\n\n1. e4 {caf\xc3\xa9} *\n").exits(0);
    assert_eq!(movetext(run.text()), "1. e4 { caf\u{e9} } *");
}

#[test]
fn position_lines_are_no_games() {
    let sandbox = Sandbox::new();
    sandbox.write("all/a.pgn", good());
    sandbox.write("all/b.fen", "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n");
    for command in ["merge", "explore", "book"] {
        let run = sandbox.run(&format!("{command} all")).exits(0);
        run.says("all/b.fen holds position lines");
        let run = sandbox.run(&format!("{command} all/b.fen -o out"));
        run.exits(2).says("no games");
        assert_eq!(sandbox.list("."), ["all"]);
    }
}

#[test]
fn variants_are_kept_apart_and_drops_survive() {
    let crazyhouse = |drop: &str| {
        format!(
            "[Variant \"Crazyhouse\"]\n\n1. e4 Nf6 2. Nc3 Nxe4 3. Nxe4 d5 4. d4 dxe4 {drop} *\n\n"
        )
    };
    let games = crazyhouse("5. N@f3 N@f6") + "1. e4 Nf6 *\n\n" + &crazyhouse("5. N@f3 P@f6");
    let run = pipe("merge --strip all-tags --width 0", &games).exits(0);
    let expected = crazyhouse("5. N@f3 N@f6 (5... P@f6)") + "1. e4 Nf6 *\n\n";
    assert_eq!(run.text(), expected);

    let run = pipe(
        "explore --variant crazyhouse --where Variant~Crazy --format json",
        &games,
    );
    assert_eq!(run.exits(0).rows()[0]["games"], 2);
    let run = pipe("explore --format json", &games).says("2 games left out");
    assert_eq!(run.rows()[0]["games"], 1);
    let run = pipe("book", &games).exits(0).says("2 games left out");
    assert_eq!(run.stdout.len(), 2 * 16);
}

#[test]
fn stripping_variations_keeps_the_other_games() {
    let games = "1. e4 (1. c4) e5 *\n\n1. e4 c5 *\n\n1. d4 *\n";
    let merged = pipe("merge --strip variations", games).exits(0);
    assert_eq!(movetext(merged.text()), "1. e4 (1. d4) 1... e5 (1... c5) *");
}

#[test]
fn what_is_stripped_goes_behind_an_illegal_move_too() {
    let text = "1. e4 e5 (1... c5 2. Ke3 $4 {Secret} d6) *\n";
    let merged = pipe("merge --strip comments,nags", text).exits(0);
    assert_eq!(movetext(merged.text()), "1. e4 e5 (1... c5 { Ke3 d6 }) *");

    let game: chesskit::Game = text.parse().unwrap();
    let options = chesskit::PgnOptions::default().strip(chesskit::PgnPart::Comments);
    let expected = "1. e4 e5 (1... c5 { Ke3 $4 d6 }) *";
    assert_eq!(movetext(&game.to_pgn(&options)), expected);
}
