//! What is written reads back as as many games.

use crate::{Sandbox, good, pipe};

/// Each is one game when it is a file of its own.
const GAMES: &[&str] = &[
    "[Event \"A\"]\n[White \"B\"]\n\n1. e4 e5 1-0\n\n",
    "[Event \"A\"]\r\n[Black \"C\"]\r\n\r\n1. d4 {x} *",
    "[Event \"Bye\"]\n[White \"A\"]\n\n",
    "[Event \"Bye\"]\n[Round \"2\"]\n",
    "[Site \"S\"]\n",
    "[Event \"A\"]\n\n1. e4\n",
    "[Event \"A\"]\n\n1. e4 e5 2. Ke3\n\n",
    "[Event \"A\"]\n\n1... e5 *\n",
    "[Event \"A\"]\n\nzz *\n",
    "[Event \"A\"]\n\n1. e4 (1. d4\n",
    "[Event \"A\"]\n\n{only words}\n\n",
    "[White \"J\"]\n\n1. e4 {best e5 1-0\n",
    "[White \"K\"]\n\n1. e4 * {and then\n",
    "1. e4 {open\n",
    "{intro} 1. a3 {x} *\n",
    "1. c4 e5\n",
    "1. Nf3 ; a remark",
    "e4 e5 Nf3\n",
    "1. b3 *",
    "Round 3\n\n1. g3 *\n",
    "{notes}\n[Event \"N\"]\n\n1. f4 *\n",
    "1. h3 *\n\nThe end\n",
    "[Event \"O\"]\n\n1. h4 *\n\n{no end\n",
    "[pgn]\n1. e4 e5\n[/pgn]\n",
];

/// Each writes all the games of `IN` to `out`, which is a file or a directory.
const COMMANDS: &[&str] = &[
    "filter IN -o out",
    "filter --split-by Event --out-dir out IN",
    "filter --split-every 3 --out-dir out IN",
    "sort --by Event,White IN -o out",
    "sort --by plies:desc IN -o out",
    "edit --drop-tag Event IN -o out",
    "edit --drop-tag Event --drop-tag White --where Event=A IN -o out",
    "edit --rename-tag Event=Title --where Round=2 IN -o out",
    "edit --set Annotator=Me IN -o out",
    "edit --set Annotator=Me --records 1,3,5 IN -o out",
    "fmt IN -o out",
    "fmt --strip all-tags IN -o out",
    "fmt --strip results IN -o out",
    "fmt --layout one-line IN -o out",
];

fn count(sandbox: &Sandbox, inputs: &str) -> usize {
    let run = sandbox.run(&format!("filter --count {inputs}"));
    run.text().trim().parse().unwrap()
}

#[test]
fn games_are_neither_fused_nor_split() {
    let mut random = fastrand::Rng::with_seed(20);
    let rounds = COMMANDS.len() * 12;
    let mut refused = 0;
    for command in COMMANDS.iter().cycle().take(rounds) {
        let sandbox = Sandbox::new();
        let mut texts = vec![good()];
        for _ in 0..5 {
            let games = (0..random.usize(1..4)).map(|_| *random.choice(GAMES).unwrap());
            texts.push(games.collect::<Vec<_>>().join("\n"));
        }
        for (number, text) in texts.iter().enumerate() {
            sandbox.write(&format!("in/{number}.pgn"), text);
        }
        let run = sandbox.run(&command.replace("IN", "in"));
        if run.status == 2 && run.stderr.contains("would swallow") {
            refused += 1;
            continue;
        }
        let (before, after) = (count(&sandbox, "in"), count(&sandbox, "out"));
        assert_eq!(before, after, "`{command}` on {texts:?}: {}", run.stderr);
    }
    assert!(refused < rounds / 4, "{refused} runs were refused");
}

#[test]
fn any_game_can_be_appended_to_any_other() {
    // Game `b` goes to the file of each game `a`, in one run for each `b`.
    for next in GAMES {
        let sandbox = Sandbox::new();
        for (number, text) in GAMES.iter().enumerate() {
            sandbox.write(&format!("out/{}.pgn", number + 1), text);
            sandbox.write(&format!("in/{number}.pgn"), next);
        }
        let run = sandbox.run("filter --split-by record --append --out-dir out in");
        assert!(run.status < 2, "{next:?}: {}", run.stderr);
        assert_eq!(sandbox.list("out").len(), GAMES.len());
        assert_eq!(count(&sandbox, "out"), 2 * GAMES.len(), "{next:?}");
    }
}

#[test]
fn dropping_a_tag_in_place_keeps_a_bye_apart() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pgn",
        "[Event \"Bye\"]\n[White \"A\"]\n\n[Event \"2\"]\n[Black \"B\"]\n\n1. e4 *\n",
    );
    sandbox.run("edit --drop-tag Event --write a.pgn").exits(0);
    assert_eq!(
        sandbox.read("a.pgn"),
        "[White \"A\"]\n\n*\n\n[Black \"B\"]\n\n1. e4 *\n"
    );
}

#[test]
fn a_comment_that_had_to_be_closed_is_still_a_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[White \"J\"]\n\n1. e4 {best e5 1-0\n");
    sandbox.write("b.pgn", "{intro} 1. a3 {x} *\n");
    let joined = sandbox.run("filter a.pgn b.pgn").stdout;
    assert_eq!(pipe("filter --count", &joined).text(), "2\n");
    assert_eq!(pipe("filter --count --invalid", &joined).text(), "1\n");
}

#[test]
fn games_and_position_lines_do_not_share_an_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    sandbox.write("b.fen", "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n");
    for command in ["filter", "fmt", "sort --by White", "edit --ply-count"] {
        let run = sandbox.run(&format!("{command} a.pgn b.fen -o out"));
        run.exits(2).says("games and position lines");
        assert_eq!(sandbox.list("."), ["a.pgn", "b.fen"]);
    }
    assert_eq!(count(&sandbox, "a.pgn b.fen"), 2);
}

#[test]
fn bare_moves_do_not_replace_their_games() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    for place in ["--write", "-o a.pgn"] {
        let arguments = format!("fmt --strip all-tags,results a.pgn {place}");
        sandbox.run(&arguments).exits(2);
        assert_eq!(sandbox.read("a.pgn"), good());
    }
}
