//! `book` and `explore`.

use serde_json::json;

use super::{Sandbox, annotated_games, bad, pipe};

/// The keys that the Polyglot format's specification gives as examples.
const START: u64 = 0x463b_9618_1691_fc9c;
const AFTER_E4: u64 = 0x823c_9b50_fd11_4196;
const AFTER_E4_D5: u64 = 0x0756_b944_61c5_0fb0;

const GAMES: &str = "1. e4 d5 2. e5 1-0\n\n1. e4 d5 (1... c5) 1/2-1/2\n\n1. d4 0-1\n\n1. e4 *\n";

/// Squares count from a1 = 0 to h8 = 63.
fn entry(key: u64, from: u16, to: u16, weight: u16) -> Vec<u8> {
    let fields = [from << 6 | to, weight, 0, 0].map(u16::to_be_bytes);
    [&key.to_be_bytes(), fields.as_flattened()].concat()
}

#[test]
fn a_book_has_the_bytes_of_the_format() {
    let run = pipe("book", GAMES)
        .exits(0)
        .says("1 ply left out (variations")
        .says("the moves of 1 game without a result")
        .says("4 moves in 3 positions, from 4 games");
    let expected = [
        entry(AFTER_E4_D5, 28, 36, 2),
        entry(START, 12, 28, 3),
        entry(START, 11, 27, 0),
        entry(AFTER_E4, 51, 35, 1),
    ];
    assert_eq!(run.stdout, expected.concat());

    let run = pipe("book --min-games 3", GAMES).says("3 moves left out that fewer than 3");
    assert_eq!(run.stdout, entry(START, 12, 28, 3));

    let run = pipe("book --side black --variations --uniform", GAMES);
    let expected = [entry(AFTER_E4, 51, 35, 1), entry(AFTER_E4, 50, 34, 1)];
    assert_eq!(run.stdout, expected.concat());
}

#[test]
fn a_repertoire_is_played_without_its_mistakes() {
    let study = "1. e4 (1. f3?) (1. g4??) (1. b4?!) *\n\n1. f3 *\n";
    let expected = [(9, 25, 1), (12, 28, 1), (13, 21, 0), (14, 30, 0)];
    let expected = expected.map(|(from, to, weight)| entry(START, from, to, weight));
    for command in ["book --variations", "book --variations --uniform"] {
        let run = pipe(command, study).exits(0).says("0 for 2 moves marked");
        assert_eq!(run.stdout, expected.concat());
    }
}

#[test]
fn a_mark_takes_away_only_the_points_of_its_own_game() {
    let run = pipe("book", "1. e4? 1-0\n\n1. e4 1/2-1/2\n\n1. f3?? 1-0\n").exits(0);
    assert_eq!(
        run.stdout,
        [entry(START, 12, 28, 1), entry(START, 13, 21, 0)].concat()
    );
}

#[test]
fn a_book_counts_the_games_that_it_cannot_hold() {
    let games = bad() + "[Variant \"Chess960\"]\n\n1. e4 1-0\n\n1. d4 1-0\n";
    let run = pipe("book", games)
        .exits(1)
        .says("1 record left out")
        .says("1 game left out, since a book holds only standard chess");
    assert_eq!(run.stdout, entry(START, 11, 27, 2));
}

#[test]
fn threads_do_not_change_a_book() {
    let games = annotated_games(5, 100).repeat(12);
    let run = |threads| pipe(&format!("book --variations -j{threads}"), &games).exits(0);
    assert!(run(1).stdout == run(3).stdout);
}

#[test]
fn exploring_counts_games_and_results() {
    let rows = pipe("explore --format json", GAMES).exits(0).rows();
    let expected = [
        json!({"san": "e4", "uci": "e2e4", "games": 3, "white": 1, "draws": 1, "black": 0, "mover_elo": null, "year": null}),
        json!({"san": "d4", "uci": "d2d4", "games": 1, "white": 0, "draws": 0, "black": 1, "mover_elo": null, "year": null}),
    ];
    assert_eq!(rows, expected);

    let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR␣b␣KQkq␣e3␣0␣1";
    for place in ["--moves 1.e4", &format!("--position {fen}")] {
        let run = pipe(&format!("explore --variations {place}"), GAMES);
        let lines = run.lines();
        assert_eq!(lines.len(), 3);
        assert!(lines[1].starts_with("d5        2  66.7%  50.0%   50.0%   0.0%    -     -  █"));
    }
}

#[test]
fn an_empty_answer_or_a_wrong_position_is_explained() {
    let run = pipe("explore --moves a3", GAMES).exits(0);
    assert_eq!(run.says("no move from this position in 4 games").text(), "");
    pipe("explore --moves e4␣e4", GAMES)
        .exits(2)
        .says("--moves");
    pipe("explore --position 8/8", GAMES)
        .exits(2)
        .says("--position");
}

#[test]
fn a_book_is_explored_with_either_way_of_castling() {
    let sandbox = Sandbox::new();
    let moves = "e4␣e5␣Nf3␣Nf6␣Bc4␣Bc5";
    let game = format!("{} O-O 1-0", moves.replace('␣', " "));
    sandbox.pipe("book -o a.bin.gz", &game).exits(0);
    let mut book = pipe("book", &game).stdout;
    let mut entries = book.chunks_mut(16);
    let castling = entries.find(|entry| entry[8..10] == [1, 7]).unwrap();
    castling[9] = 6;
    sandbox.write("b.bin", book);
    let run = sandbox.run(&format!(
        "explore --format json --moves {moves} a.bin.gz b.bin"
    ));
    assert_eq!(
        run.rows(),
        [json!({"san": "O-O", "uci": "e1g1", "weight": 4})]
    );
}

#[test]
fn a_damaged_book_is_not_taken_for_an_empty_one() {
    let (first, second) = (entry(START, 12, 28, 1), entry(AFTER_E4, 51, 35, 1));
    let explore = |book: &[&[u8]]| pipe("explore --book", book.concat());
    explore(&[&first, &second]).exits(0);
    explore(&[&second, &first])
        .exits(2)
        .says("byte 16 is out of order");
    explore(&[&first, &second[..9]])
        .exits(2)
        .says("within an entry");
    explore(&[GAMES.as_bytes()])
        .exits(2)
        .says("not a whole Polyglot book");
    explore(&[&first, &entry(START, 12, 36, 1)])
        .exits(1)
        .says("1 illegal move");
    pipe("explore --book --where White=A", first)
        .exits(2)
        .says("no selection");
}
