//! Repertoires, `--invert`, files by player, and the names that give way to a table's columns.

use serde_json::json;

use crate::{Sandbox, pipe};

const GAMES: &str = "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Bc4 1-0\n\n\
    [White \"Cat\"]\n[Black \"Ann\"]\n\n1. e4 d5 2. exd5 0-1\n\n\
    [White \"Bob\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Nf3 *\n\n";

const DEVIATIONS: &str = "export --per ply --query deviation --format csv \
    --fields mover,san,repertoire_moves games.pgn --repertoire";

#[test]
fn a_repertoire_is_a_pgn_or_a_book() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox.write("own.pgn", "1. e4 e5 2. Nf3 (2. f4) *\n");
    sandbox.run("filter own.pgn -o own.pgn.zst").exits(0);
    sandbox.run("book --variations own.pgn -o own.bin").exits(0);
    for name in ["own.pgn", "own.pgn.zst", "own.bin"] {
        let run = sandbox.run(&format!("{DEVIATIONS} {name}")).exits(0);
        let rows = run.text().replace("f4 Nf3", "Nf3 f4");
        assert_eq!(
            rows,
            "mover,san,repertoire_moves\nAnn,Bc4,Nf3 f4\nAnn,d5,e5\n"
        );
    }
    let replacing = "filter --query deviation --repertoire own.pgn games.pgn -o own.pgn";
    sandbox.run(replacing).exits(2);
    let unused = sandbox.run("filter --repertoire own.pgn games.pgn");
    unused.exits(0).says("the repertoire had no effect");
}

#[test]
fn a_missing_or_broken_repertoire_is_never_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    for command in ["export --per ply --fields", "filter --query"] {
        let run = sandbox.run(&format!("{command} in_repertoire games.pgn"));
        assert_eq!(run.exits(2).says("needs a repertoire").text(), "");
    }
    sandbox.write("broken.pgn", "\n1. e4 e5 (1... c4) *\n");
    let broken = sandbox.run(&format!("{DEVIATIONS} broken.pgn"));
    assert_eq!(broken.exits(2).says("broken.pgn:2:16").text(), "");
    sandbox.write("odd.pgn", "1. e4 e5 {Solid 2. Nf3 Nc6 {Main line} *\n");
    let odd = sandbox.run(&format!("{DEVIATIONS} odd.pgn"));
    odd.says("the repertoire may have lost moves");
}

#[test]
fn every_command_inverts_its_selection() {
    let whites = |pgn: &[u8]| {
        pipe("export --format csv --fields White", pgn)
            .exits(0)
            .stdout
    };
    for (choice, wanted) in [
        ("--query capture", "White\nAnn\nBob\n"),
        ("--where White=Ann", "White\nCat\nBob\n"),
        ("--records 1", "White\nCat\nBob\n"),
        ("--records 1 --where Black=Bob", "White\nCat\nBob\n"),
    ] {
        for command in ["filter", "fmt", "sort --by record"] {
            let run = pipe(&format!("{command} {choice} --invert"), GAMES).exits(0);
            assert_eq!(whites(&run.stdout), wanted.as_bytes(), "{command} {choice}");
        }
    }
    let plies = pipe("export --per ply --query capture --invert", GAMES);
    assert_eq!(plies.exits(0).rows().len(), 6);
    pipe("fmt --invert", GAMES)
        .exits(2)
        .says("nothing to invert");
    pipe("fen --at match --query check --invert", GAMES).exits(2);
    pipe("fmt --mark here --query check --invert", GAMES).exits(2);
}

#[test]
fn a_game_goes_to_the_file_of_each_of_its_players() {
    let games = Vec::from_iter(GAMES.split_inclusive("\n\n"));
    let game = |index: usize| games[2 * index..2 * index + 2].concat();
    for more in ["", " --unique --keep best"] {
        let sandbox = Sandbox::new();
        let command = format!("filter --split-by player --out-dir out{more}");
        sandbox.pipe(&command, GAMES).exits(0);
        assert_eq!(sandbox.list("out"), ["Ann.pgn", "Bob.pgn", "Cat.pgn"]);
        assert_eq!(sandbox.read("out/Ann.pgn"), game(0) + &game(1));
        assert_eq!(sandbox.read("out/Bob.pgn"), game(0) + &game(2));
        assert_eq!(sandbox.read("out/Cat.pgn"), game(1));
    }
}

#[test]
fn a_tables_own_columns_win_and_keep_their_types() {
    let sandbox = Sandbox::new();
    let row = r#"{"moves":"e4 1-0","score":"high","speed":40,"accuracy":91.5,"board":"x"}"#;
    sandbox.write("own.jsonl", format!("{row}\n"));
    let fields = "--fields score,speed,accuracy,board,moves";
    let query = "--query speed>30␣and␣accuracy>90␣and␣score=\"high\"";
    let command = format!("export --column moves {fields} {query} own.jsonl -o own.parquet");
    sandbox.run(&command).exits(0);
    let read_back = sandbox.run(&format!("export --column moves {fields} own.parquet"));
    let wanted: serde_json::Value = serde_json::from_str(row).unwrap();
    assert_eq!(read_back.exits(0).rows(), [wanted]);
}

#[test]
fn a_request_that_fits_only_a_column_is_an_error_without_one() {
    for (command, cause) in [
        ("filter --where speed!=bliz", "is one of ultrabullet"),
        ("export --fields judgement", "needs `--per ply`"),
        (
            "filter --query judgment=\"blunder\"",
            "did you mean `judgement`",
        ),
    ] {
        pipe(command, GAMES).exits(2).says(cause);
    }
}

#[test]
fn board_is_a_games_tag_and_a_lines_squares() {
    let of_game = pipe("export --fields board", "[Board \"top\"]\n\n*");
    assert_eq!(of_game.rows(), [json!({"board": "top"})]);
    let of_line = pipe("export --fields board", "7k/8/8/8/8/8/8/K7 w - - 0 1\n");
    let mut squares = vec![0; 64];
    (squares[0], squares[63]) = (6, 12);
    assert_eq!(of_line.rows(), [json!({"board": squares})]);
}
