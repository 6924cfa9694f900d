//! With the real engine, wherever chesskit finds it.

use crate::{Lab, trials};

/// 5... Bxd1 takes the queen and allows Legal's mate.
const LEGAL: &str =
    "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0\n\n";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        stockfish_marks_a_blunder_alike_with_any_number_of_engines,
        stockfish_finds_a_fork,
        stockfish_solves_a_suite,
    ]
}

fn lab() -> Lab {
    Lab {
        engine: None,
        ..Lab::new()
    }
}

fn stockfish_marks_a_blunder_alike_with_any_number_of_engines() {
    let run = lab().run("--nodes 10000 -j1", LEGAL, 0);
    assert!(
        run.moves().contains("Bxd1 $4 { [%eval #2] } (5... "),
        "{}",
        run.stdout
    );
    assert_eq!(lab().run("--nodes 10000 -j3", LEGAL, 0).stdout, run.stdout);
}

fn stockfish_finds_a_fork() {
    let game = "[FEN \"2r1k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 1\"]\n[SetUp \"1\"]\n\n1... Kf8 2. h3 Kg8 *";
    let moves = lab().run("--nodes 20000 --puzzles", game, 0).moves();
    assert!(
        moves.starts_with("{ White to move, after 2... Kg8 } 3. Ne7+ K"),
        "{moves}"
    );
    assert!(moves.ends_with("4. Nxc8 *"), "{moves}");
}

fn stockfish_solves_a_suite() {
    let position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let suite = format!("{position} bm Ra8#;\n{position} dm 1;\n{position} am Ra8#;\n");
    lab()
        .run("--depth 5 --suite", &suite, 0)
        .says("2 of 3 solved");
}
