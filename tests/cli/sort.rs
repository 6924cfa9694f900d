//! `sort` changes the order of records, and nothing else.

use super::{Sandbox, bad, game, good, pipe};

#[test]
fn sorting_is_a_stable_permutation_of_records() {
    const BODIES: &[&[u8]] = &[
        b"1.e4   e5 *\n\n",
        b"1. e4 {caf\xe9} *\r\n\r\n",
        b"1. e5 *\n\n{It goes with the game before it}\n\n",
        b"1. d4\n\n",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for count in [1, 2, 30, 9000] {
        let mut records = Vec::new();
        for number in 0..count {
            let rating = random.bool().then(|| random.u32(995..1005));
            let round = (random.u8(1..12), random.u8(8..12));
            let written = rating.map_or("?".to_owned(), |rating| rating.to_string());
            let tags = format!(
                "[Event \"{number}\"]\n[Round \"{}.{}\"]\n[WhiteElo \"{written}\"]\n\n",
                round.0, round.1
            );
            let text = [tags.as_bytes(), random.choice(BODIES).unwrap()].concat();
            records.push((std::cmp::Reverse(rating), round, text));
        }
        let joined = |records: &[(_, _, Vec<u8>)]| -> Vec<u8> {
            records.iter().flat_map(|record| record.2.clone()).collect()
        };
        let text = joined(&records);
        records.sort_by_key(|record| (record.0, record.1));
        for threads in [1, 3] {
            let run = pipe(&format!("sort --by WhiteElo:desc,Round -j{threads}"), &text);
            assert!(run.exits(0).stdout == joined(&records), "{count} records");
        }
    }
}

#[test]
fn the_start_of_a_file_stays_there_and_moved_records_are_kept_apart() {
    let text = "\u{feff}% mine\r\n[White \"B\"]\r\n\r\n1. e4 *\r\n\r\n[White \"A\"]\r\n\r\n1. d4 *";
    assert_eq!(
        pipe("sort --by White", text).exits(0).text(),
        "\u{feff}% mine\r\n\r\n[White \"A\"]\r\n\r\n1. d4 *\r\n\r\n\
         [White \"B\"]\r\n\r\n1. e4 *\r\n\r\n"
    );
    let text = "\u{feff}1. e4 *\n\n[White \"A\"]\n";
    let sorted = pipe("sort --by White", text).exits(0);
    assert_eq!(sorted.text(), "\u{feff}[White \"A\"]\n*\n\n1. e4 *\n\n");
    let lines = [
        "4k3/8/8/8/8/8/8/4K3 w - - ce 10;",
        "4k3/8/8/8/8/8/8/4K3 w - - ce -9;",
    ];
    let sorted = pipe("sort --by ce", lines.join("\n")).exits(0);
    assert_eq!(sorted.lines(), [lines[1], lines[0]]);
}

#[test]
fn a_game_that_cannot_be_replayed_comes_last_if_the_key_needs_its_moves() {
    let run = pipe("sort --by plies", bad() + &good()).exits(1);
    assert_eq!(run.says("illegal-move").text(), good() + &bad());
    let cut_off = good() + "[White \"A\"]\n[Result \"1-0\"]\n\n1. e4";
    pipe("sort --by White", cut_off).says("truncated-game");
}

#[test]
fn a_limit_counts_in_the_new_order() {
    let sandbox = Sandbox::new();
    let [a, b, c] = ["A", "B", "C"].map(|name| game(name, "1. e4"));
    sandbox.write("a.pgn", [&*c, &a, &b].concat());
    sandbox
        .run("sort --by White --where White!=A --limit 1 a.pgn -o a.pgn")
        .exits(0)
        .says("loses 2 records");
    assert_eq!(sandbox.read("a.pgn"), b);
}

#[test]
fn a_key_that_cannot_be_meant_is_refused() {
    for (key, cause) in [
        ("Date:down", "`asc` or `desc`"),
        ("Rond", "did you mean `Round`"),
        ("clock", "each ply"),
        ("WhiteElo", "no record has"),
    ] {
        let run = pipe(&format!("sort --by {key}"), good()).exits(2);
        assert!(run.says(cause).stdout.is_empty());
    }
}

#[test]
fn fields_of_games_leave_position_lines_in_their_order() {
    let lines = "4k3/8/8/8/8/8/8/R3K3 w - - id \"b\";\n4k3/8/8/8/8/8/8/Q3K3 w - - id \"a\";\n";
    let run = pipe("sort --by Date,plies", lines).exits(0);
    assert_eq!(run.says("only games have").text(), lines);
    for field in ["bm", "Nonesuch"] {
        pipe(&format!("sort --by {field}"), lines).exits(2);
    }
}
