//! The senses of sameness, the best of duplicates, and adding to a database.

mod twins;

use super::{Sandbox, bad, game, good, pipe};

#[test]
fn other_variants_and_other_drops_are_other_games() {
    let crazyhouse = "[Variant \"Crazyhouse\"]\n[FEN \"4k3/8/8/8/8/8/8/4K3[NB] w - - 0 1\"]\n\n";
    let text = format!(
        "1. e4 *\n\n[Variant \"Atomic\"]\n\n1. e4 *\n\n\
         {crazyhouse}1. N@a1 *\n\n{crazyhouse}1. B@a1 *\n\n"
    );
    for sameness in ["players", "moves", "twins"] {
        assert_eq!(
            pipe(&format!("filter --unique={sameness}"), &text).text(),
            text
        );
    }
}

#[test]
fn games_can_be_compared_by_one_position() {
    let games = [
        "1. e4 e6 2. d4 *\n\n",
        "1. d4 e6 2. e4 *\n\n",
        "1. c4 *\n\n",
    ];
    let by_end = pipe("filter --unique=end", games.concat());
    assert_eq!(by_end.text(), [games[0], games[2]].concat());
    assert_eq!(
        pipe("filter --unique=start", games.concat()).text(),
        games[0]
    );
}

#[test]
fn the_best_is_kept_under_every_sameness_and_the_rest_are_counted() {
    let (annotated, other) = (game("Alpha", "1. e4! e5"), game("Gamma", "1. d4"));
    let text = [good(), bad(), other.clone(), annotated.clone(), bad()].concat();
    for sameness in ["players", "moves", "twins"] {
        let run = pipe(&format!("filter --unique={sameness} --keep best"), &text).exits(0);
        assert_eq!(
            run.says("2 duplicates dropped").text(),
            bad() + &other + &annotated
        );
    }
    let limited = pipe("filter --unique --keep best --limit 2", &text);
    assert_eq!(limited.text(), bad() + &other);
    let position = "4k3/8/8/8/8/8/8/4K3 w - -";
    let lines = pipe(
        "filter --unique --keep best",
        format!("{position}\n{position} id \"a\";\n"),
    );
    assert_eq!(lines.text(), format!("{position} id \"a\";\n"));
    pipe("filter --keep best", &text).exits(2);

    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", &text);
    sandbox
        .run("filter --unique --keep best --split-by White --out-dir out a.pgn")
        .exits(0);
    assert_eq!(sandbox.read("out/Alpha.pgn"), bad() + &annotated);
    sandbox
        .run("filter --unique --keep best a.pgn -o a.pgn")
        .says("loses 2 records");
}

#[test]
fn the_file_to_compare_with_has_to_be_chess_and_is_not_replaced() {
    let sandbox = Sandbox::new();
    let new = game("Gamma", "1. e4 e5").repeat(2);
    sandbox
        .write("db.pgn", good())
        .write("new.pgn", good() + &new);
    let run = sandbox.run("filter --not-in db.pgn new.pgn").exits(0);
    assert_eq!(run.says("1 known record dropped").text(), new);
    sandbox.run("filter --not-in . new.pgn -o db.pgn").exits(2);
    assert_eq!(sandbox.read("db.pgn"), good());
    sandbox.write("letter.txt", "Dear friend, here are my games.\n");
    for wrong in ["letter.txt", "missing.pgn"] {
        let run = sandbox
            .run(&format!("filter --not-in {wrong} new.pgn"))
            .exits(2);
        assert!(run.says(wrong).stdout.is_empty());
    }
}

#[test]
fn a_split_is_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write("out/Alpha.pgn", "[White \"Alpha\"]\n\n1. d4 *");
    let arguments = "filter --split-by White --out-dir out --append --not-in out";
    let shouted = game("ALPHA", "1. e4");
    for text in [&shouted, &(shouted.clone() + &good()), &good()] {
        sandbox.pipe(arguments, text).exits(0);
    }
    let expected = "[White \"Alpha\"]\n\n1. d4 *\n\n".to_owned() + &good();
    assert_eq!(sandbox.read("out/Alpha.pgn"), expected);
    let names = sandbox.list("out");
    assert_eq!(names.len(), 2);
    assert_eq!(sandbox.read(&format!("out/{}", names[0])), shouted);

    for _ in 0..2 {
        sandbox.pipe(
            "filter --split-every 2 --out-dir parts --append",
            good().repeat(2),
        );
    }
    assert_eq!(sandbox.list("parts"), ["000001.pgn", "000002.pgn"]);

    sandbox.write("wide/Alpha.pgn", b"\xff\xfe*\0");
    let refused = sandbox.pipe("filter --split-by White --out-dir wide --append", good());
    refused.exits(2).says("UTF-16");
}
