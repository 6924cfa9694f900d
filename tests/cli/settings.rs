//! Rule levels, `chesskit.toml` and baselines.

use super::*;

const UNMARKED_CHECK: &str = "1. e4 d5 2. Bb5 *\n";

#[test]
fn the_last_flag_on_a_rule_wins() {
    pipe(
        "validate --allow missing-check --deny missing-check",
        UNMARKED_CHECK,
    )
    .exits(1);
    pipe(
        "validate --strict --deny missing-check --allow missing-check",
        UNMARKED_CHECK,
    )
    .exits(0);
    pipe("validate --warn illegal-move", bad()).exits(0);
    pipe("validate --deny mising-check", "")
        .exits(2)
        .says("did you mean `missing-check`?");
}

#[test]
fn a_version_1_configuration_is_read_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("chesskit.toml", include_str!("stored/v1/chesskit.toml"));
    sandbox
        .write("new/a.pgn", UNMARKED_CHECK)
        .write("old/deep/a.pgn", UNMARKED_CHECK)
        .write("vendor/a.pgn", bad());
    sandbox
        .write("new/a.fen", PINNED)
        .write("old/a.fen", PINNED)
        .write("own/a.pgn", UNMARKED_CHECK)
        .write("own/chesskit.toml", "");
    let run = sandbox.run("validate --format short .").exits(1);
    let places: Vec<&str> = run
        .lines()
        .iter()
        .map(|line| line.split_once("]").unwrap().0)
        .collect();
    assert_eq!(
        places,
        [
            "new/a.fen:1:29: error[en-passant-convention",
            "new/a.pgn:1:13: error[missing-check",
            "own/a.pgn:1:13: warning[missing-check"
        ]
    );
    sandbox
        .run("validate --warn missing-check --ep-mode always new")
        .exits(0);
    sandbox
        .run("validate vendor/a.pgn")
        .exits(0)
        .says("excluded");
    sandbox.run("validate --no-config vendor").exits(1);
}

#[test]
fn a_configuration_elsewhere_does_not_exclude_the_inputs_by_their_folder() {
    let sandbox = Sandbox::new();
    let config =
        "exclude = ['vendor/']\n[[overrides]]\npaths = ['old']\nrules.illegal-move = 'warn'";
    sandbox
        .write("ci/chesskit.toml", config)
        .write("vendor/games/a.pgn", bad())
        .write("ours/vendor/a.pgn", bad())
        .write("ours/a.pgn", good())
        .write("old/a.pgn", bad());
    let validate = |inputs| sandbox.run(&format!("validate --config ci/chesskit.toml {inputs}"));
    validate("vendor/games").exits(1);
    validate("ours vendor").exits(1);
    validate("ours old").exits(0);
    validate("ours/a.pgn ours/vendor/a.pgn")
        .exits(0)
        .says("ours/vendor/a.pgn is excluded");
    validate("vendor/games/a.pgn")
        .exits(2)
        .says("ci/chesskit.toml excludes every input");
}

#[test]
fn an_excluded_directory_is_named_and_a_pattern_can_take_a_file_back() {
    let sandbox = Sandbox::new();
    sandbox
        .write("chesskit.toml", "exclude = ['vendor/', '!ours.pgn']")
        .write("vendor/a.pgn", bad());
    sandbox
        .run("validate vendor")
        .exits(0)
        .says("vendor is excluded");
    sandbox.write("vendor/ours.pgn", bad());
    let run = sandbox.run("validate --format short vendor").exits(1);
    assert!(matches!(run.lines()[..], [line] if line.starts_with("vendor/ours.pgn:")));
}

#[test]
fn a_mistake_in_the_configuration_is_placed_and_explained() {
    for (text, message) in [
        (
            "exlude = []",
            "chesskit.toml:1:1: unknown field `exlude`, expected one of `version`, `ep-mode`",
        ),
        (
            "[rules]\nilegal-move = 'warn'",
            "chesskit.toml:2:1: there is no rule `ilegal-move`; did you mean `illegal-move`?",
        ),
        (
            "[rules]\nillegal-move = 'loud'",
            "chesskit.toml:2:16: `loud` is not",
        ),
        (
            "[[overrides]]\npath = ['a']",
            "2:1: unknown field `path`, expected one of `paths`",
        ),
        ("[[overrides]]\nvariant = 'atomic'", "missing field `paths`"),
        ("paths = ['a']", "1:1: unknown field `paths`"),
        ("exclude = ['a', '[b']", "1:17: error parsing glob '[b'"),
        ("version = 2\nnew-key = 1", "needs a newer chesskit"),
        ("ep-mode = 3", "chesskit.toml:1:11"),
    ] {
        Sandbox::new()
            .write("chesskit.toml", text)
            .pipe("validate", good())
            .exits(2)
            .says(message);
    }
}

#[test]
fn duplicates_are_found_across_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", game("B", "1. e4 e5") + &good())
        .write("b.pgn", game("Alpha", "1. e2e4 {again} e5"));
    let run = sandbox
        .run("validate --format short --deny duplicate-record --allow long-notation a.pgn b.pgn")
        .exits(1);
    assert_eq!(
        run.lines(),
        ["b.pgn:1:1: error[duplicate-record]: this is a duplicate of record 2 of a.pgn"]
    );
}

#[test]
fn a_version_1_baseline_holds_wherever_the_game_goes_and_hides_nothing_new() {
    let sandbox = Sandbox::new();
    sandbox.write("known.json", include_str!("stored/v1/baseline.json"));
    let check = |games: String| {
        sandbox
            .write("moved.pgn", games)
            .run("validate --format json --baseline known.json moved.pgn")
    };
    assert_eq!(
        check(good() + &bad().replace('\n', "\r\n"))
            .exits(0)
            .summary()["baselined"],
        1
    );
    assert_eq!(check(bad().repeat(2)).exits(1).summary()["errors"], 1);
    assert_eq!(
        check(game("Other", "1. e4 e5 2. Ke3"))
            .exits(1)
            .says("stale baseline entry: a.pgn")
            .summary()["stale"],
        1
    );
}

#[test]
fn a_run_over_some_files_leaves_the_entries_of_the_others() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", bad())
        .write("b.pgn", game("B", "1. Ke2"));
    sandbox
        .run("validate --baseline known.json .")
        .exits(2)
        .says("--update-baseline");
    sandbox
        .run("validate --baseline known.json --update-baseline .")
        .exits(0);
    assert_eq!(
        sandbox
            .run("validate --format json --baseline known.json b.pgn")
            .exits(0)
            .summary()["stale"],
        0
    );
    sandbox
        .write("b.pgn", good())
        .run("validate --baseline known.json --update-baseline b.pgn")
        .exits(0);
    assert!(
        sandbox.read("known.json").contains("a.pgn")
            && !sandbox.read("known.json").contains("b.pgn")
    );
    sandbox
        .write("known.json", r#"{"version": 2}"#)
        .run("validate --baseline known.json --update-baseline .")
        .exits(2)
        .says("version is 2");
}

#[test]
fn a_baseline_can_be_updated_from_any_directory() {
    let sandbox = Sandbox::new();
    let update = |folder: &str, arguments: &str| {
        let mut command = sandbox.command(&format!("validate --update-baseline {arguments}"));
        let output = command.current_dir(sandbox.path(folder)).output().unwrap();
        assert!(output.status.success());
        sandbox.read("ci/known.json")
    };
    sandbox.write("a.pgn", bad()).write("ci/known.json", "");
    sandbox.write("new/a.pgn", game("Other", "1. e5"));
    let whole = update("", "--baseline ci/known.json a.pgn new/a.pgn");
    assert_eq!(whole.matches("illegal-move").count(), 2);
    assert_eq!(update("new", "--baseline ../ci/known.json a.pgn"), whole);
    assert_eq!(update("", "--baseline ci/known.json a.pgn"), whole);
}
