//! `show`, `perft`, `explain`, `completions` and `man`.

use super::*;

#[test]
fn show_marks_the_last_move_the_check_and_the_passed_square() {
    let pgn = good() + "[FEN \"8/8/7k/8/2p5/8/3P4/K1B5 w - - 0 1\"] 1. d4+ Kh7 *";
    let sandbox = Sandbox::new();
    let run = sandbox
        .pipe("show --game 2 --at 1 --flip --svg board.svg", &pgn)
        .exits(0);
    assert_eq!(
        run.lines()[1..4],
        [
            "2  .  .  .  . [.] .  .  .",
            "3  .  .  .  .  *  .  .  .",
            "4  .  .  .  . [P] p  .  ."
        ]
    );
    assert!(
        run.text().contains("!k!")
            && run
                .text()
                .contains("cxd3 is illegal: the king is in check from the white bishop on c1")
    );
    let marks = ["last-move", "check", "en-passant"].map(|class| {
        sandbox
            .read("board.svg")
            .matches(&format!("class=\"{class}\""))
            .count()
    });
    assert_eq!(marks, [2, 1, 1]);
    pipe("show --game 3", &pgn)
        .exits(2)
        .says("the input has 2 records");
    pipe("show --at 9", &pgn).exits(2).says("ends at ply 2");
}

#[test]
fn show_reaches_the_position_before_an_illegal_move() {
    assert!(
        pipe("show --at 2", bad())
            .exits(1)
            .says("illegal-move")
            .text()
            .contains(AFTER_E4_E5)
    );
    assert_eq!(pipe("show", bad()).exits(1).text(), "");
}

#[test]
fn perft_divides_and_verifies() {
    let run = pipe("perft --depth 2 --divide", "").exits(0);
    assert_eq!(
        (run.lines()[0], &run.lines()[20..]),
        ("a2a3: 20", &["", "400"][..])
    );
    let suite = "4k3/8/8/8/8/8/8/4K3 w - - 0 1 ;D1 5 ;D2 26\n";
    pipe("perft --suite - --depth 1", suite).exits(0);
    assert!(
        pipe("perft --suite -", suite)
            .exits(1)
            .text()
            .contains("25 paths, not 26")
    );
    pipe("perft --suite -", PINNED)
        .exits(2)
        .says("nothing to verify");
}

#[test]
fn every_command_has_examples_and_a_manual_page() {
    let sandbox = Sandbox::new();
    sandbox.run("man --out-dir man").exits(0);
    let commands = [
        "validate",
        "fen",
        "epd",
        "fmt",
        "filter",
        "export",
        "stats",
        "show",
        "perft",
        "explain",
        "completions",
        "man",
    ];
    for command in commands {
        assert!(
            sandbox
                .run(&format!("{command} --help"))
                .lines()
                .last()
                .unwrap()
                .starts_with(&format!("  chesskit {command}"))
        );
        assert!(
            sandbox
                .read(&format!("man/chesskit-{command}.1"))
                .contains(".SH EXAMPLES")
        );
    }
    assert!(
        sandbox
            .run("completions zsh")
            .exits(0)
            .text()
            .contains("--ep-mode")
    );
    assert!(
        sandbox
            .run("explain false-capture")
            .exits(0)
            .text()
            .contains("1. Nxf3 *")
    );
}
