//! What is written, given the engine's answers.

use crate::{Lab, trials};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        errors_get_their_marks_and_lines_and_all_else_stays,
        the_engines_own_choice_is_not_marked,
        evaluations_are_used_unless_they_are_to_be_replaced,
        a_repetition_is_not_taken_for_the_first_occurrence,
        chess960_is_set_for_each_game,
        what_cannot_be_analysed_is_copied,
        position_lines_get_operations,
        a_suite_is_scored,
        games_and_tables_can_be_pages,
        a_puzzle_has_only_moves_that_alone_are_good,
    ]
}

/// White is level until 2. g4, which allows a mate. 1. f3 loses 75 centipawns, an inaccuracy.
fn fools_mate() -> Lab {
    let mut lab = Lab::new();
    lab.answer("", &["cp 30 pv e2e4 e7e5"])
        .answer("f2f3", &["cp 60 pv e7e5"])
        .answer("f2f3 e7e5", &["cp -65 pv b1c3 d7d5"])
        .answer("f2f3 e7e5 g2g4", &["mate 1 pv d8h4", "cp 120 pv d7d5"]);
    lab
}

fn errors_get_their_marks_and_lines_and_all_else_stays() {
    let game = "[White \"Ann\"]\n[Black \"Bob\"]\n\n\
        {Oh.} 1. f3 {[%clk 0:01:00]} e5 (1... d5 {Solid.}) 2. g4! $17 Qh4# 0-1";
    let lab = fools_mate();
    let run = lab
        .run("--format csv", game, 0)
        .says("Ann,1,")
        .says(",505,1,0,1\n");
    assert_eq!(
        run.moves(),
        "{ Oh. } 1. f3 $6 { [%eval -0.60] [%clk 0:01:00] } (1. e4 e5) 1... e5 { [%eval -0.65] } \
         (1... d5 { Solid. }) 2. g4 $1 $17 { [%eval #-1] } (2. Nc3 d5) 2... Qh4# 0-1"
    );
    assert!(run.stdout.contains("[Annotator \"Scripted 1\"]"));
    assert_eq!(
        lab.run("", &run.stdout, 0).stdout,
        run.stdout,
        "a second pass"
    );
    assert_eq!(lab.leftovers(), [""; 0]);
}

fn the_engines_own_choice_is_not_marked() {
    let mut lab = fools_mate();
    lab.answer("", &["cp 30 pv f2f3"]);
    assert_eq!(
        lab.run("", "1. f3 *", 0).moves(),
        "1. f3 { [%eval -0.60] } *"
    );
}

fn evaluations_are_used_unless_they_are_to_be_replaced() {
    let (lab, game) = (fools_mate(), "1. f3 {[%eval 0.1]} e5 {[%eval 0.12]} *");
    assert_eq!(
        lab.run("", game, 0).moves(),
        "1. f3 { [%eval 0.1] } 1... e5 { [%eval 0.12] } *"
    );
    assert_eq!(lab.sent("go").len(), 0);
    assert_eq!(
        lab.run("--overwrite", game, 0).moves(),
        "1. f3 $6 { [%eval -0.60] } (1. e4 e5) 1... e5 { [%eval -0.65] } *"
    );
}

fn a_repetition_is_not_taken_for_the_first_occurrence() {
    let mut lab = Lab::new();
    lab.answer("g1f3", &["cp -20"]);
    let moves = lab.run("", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 *", 0).moves();
    assert!(
        moves.starts_with("1. Nf3 { [%eval 0.20] }") && moves.ends_with("Nf3 { [%eval 0.00] } *")
    );
}

fn chess960_is_set_for_each_game() {
    let games = "[Variant \"Chess960\"]\n[FEN \"rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w KQkq - 0 1\"]\n\n\
        1. O-O O-O-O *\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O *";
    let lab = Lab::new();
    assert_eq!(lab.run("-j1", games, 0).stdout.matches("%eval").count(), 9);
    let positions = lab.sent("position");
    assert!(
        positions[2].ends_with("w GAga - 0 1 moves b1g1 b8a8"),
        "{positions:?}"
    );
    assert!(positions[9].ends_with(" e1g1"), "{positions:?}");
}

fn what_cannot_be_analysed_is_copied() {
    let copied = "[Variant \"Atomic\"]\n\n1.e4   *\n\n[White \"Broken\"]\n\n1.e4 e5 2.Ke3 *\n\n\
        [FEN \"k7/8/8/8/8/P7/PPPPPPPP/K7 w - - 0 1\"]\n\n1.a4 *\n\n";
    let lab = Lab::new();
    let run = lab
        .run("", &format!("{copied}1. d4 *"), 1)
        .says("illegal-move");
    let run = run.says("1 record copied without analysis: the engine does not play Atomic");
    assert!(run.stdout.starts_with(copied), "{}", run.stdout);
    assert_eq!(lab.sent("go").len(), 1);
}

const ROOK: &str = "4k3/8/4K3/8/8/8/8/R7";

fn position_lines_get_operations() {
    let mut lab = Lab::new();
    lab.answer_at(&format!("{ROOK} w"), &["mate 1 pv a1a8"])
        .answer_at(&format!("{ROOK} b"), &["mate -2 pv e8d8 a1c1"]);
    let text = format!(
        "{ROOK} w - - id \"a\";\n{ROOK} b - - ce -500; pv Kf8;\nR3k3/8/4K3/8/8/8/8/8 b - -\n"
    );
    let operations = |arguments| {
        let stdout = lab.run(arguments, &text, 0).stdout;
        Vec::from_iter(
            stdout
                .lines()
                .map(|line| line.split_once("- -").unwrap().1.trim().to_owned()),
        )
    };
    let first = "id \"a\"; dm 1; pm Ra8#; acd 9;";
    assert_eq!(operations(""), [first, "ce -500; pv Kf8;", ""]);
    assert_eq!(
        operations("--overwrite"),
        [first, "ce -32763; pm Kd8; pv Kd8 Rc1; acd 9;", ""]
    );
}

fn games_and_tables_can_be_pages() {
    let lab = fools_mate();
    let game = "[White \"Ann\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
    lab.run("-o a.html --format html", game, 0)
        .says("<td>Ann</td>");
    assert!(
        lab.read("a.html")
            .contains(r##"data-eval="#-1" class="ck-bad">2. g4??"##)
    );

    let test = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4; id \"First\";";
    lab.run("--suite -o b.html", test, 0).says("1 of 1 solved");
    assert!(lab.read("b.html").contains(">First</td>"));
}

fn a_suite_is_scored() {
    let mut lab = Lab::new();
    lab.answer_at(&format!("{ROOK} w"), &["mate 2 pv a1d1"]);
    let tests = [
        "bm Rd1 Rf1",
        "bm Ra8#",
        "am Rd1",
        "am Ra2",
        "dm 1",
        "dm 2",
        "c0 \"none\"",
        "bm Qh8",
    ];
    let text = String::from_iter(
        (1..)
            .zip(tests)
            .map(|(id, test)| format!("{ROOK} w - - {test}; id \"{id}\";\n")),
    );
    let run = lab
        .run("--suite --format csv", &text, 1)
        .says("3 of 6 solved");
    assert_eq!(
        run.says("1 record not analysed: a test needs")
            .says("Qh8")
            .stdout,
        "id,move,expected,solved\n1,Rd1,Rd1 Rf1,true\n2,Rd1,Ra8#,false\n3,Rd1,not Rd1,false\n\
         4,Rd1,not Ra2,true\n5,Rd1,mate in 1,false\n6,Rd1,mate in 2,true\n"
    );
    assert_eq!(lab.sent("go").len(), 1);
    lab.run("--suite", "1. e4 *", 2).says("nothing to solve");
}

fn a_puzzle_has_only_moves_that_alone_are_good() {
    let games = "1. f3 e5 2. g4 *\n\n".repeat(2);
    let run = fools_mate()
        .run("--puzzles", &games, 0)
        .says("1 puzzle from 2 games");
    assert_eq!(run.moves(), "{ Black to move, after 2. g4 } 2... Qh4# 0-1");
    for (moves, lines) in [
        ("f2f3 e7e5 g2g4", &["mate 1 pv d8h4", "cp 400 pv d7d5"][..]),
        ("f2f3 e7e5", &["cp -400 pv b1c3"]),
    ] {
        let run = fools_mate()
            .answer(moves, lines)
            .run("--puzzles", &games, 0);
        assert_eq!(run.says("0 puzzles").stdout, "");
    }
}
