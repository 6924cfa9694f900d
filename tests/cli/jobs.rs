//! `fmt`, `filter`, `export` and `stats`.

use chesskit::Games;
use serde_json::json;

use super::*;

/// Every move, NAG, comment word and variation, in order.
fn content(pgn: &str) -> Vec<String> {
    fn walk(line: &serde_json::Value, words: &mut Vec<String>) {
        let add_comments = |owner: &serde_json::Value, words: &mut Vec<String>| {
            for comment in owner["comments"].as_array().unwrap() {
                words.extend(
                    comment
                        .as_str()
                        .unwrap()
                        .split_whitespace()
                        .map(str::to_owned),
                );
            }
        };
        add_comments(line, words);
        for node in line["moves"].as_array().unwrap() {
            words.push(format!("{} {}", node["uci"], node["nags"]));
            add_comments(node, words);
            for variation in node["variations"].as_array().unwrap() {
                walk(variation, words);
            }
        }
        words.push(")".to_owned());
    }
    let mut words = Vec::new();
    for game in Games::new(pgn.as_bytes()) {
        walk(&json!(game.unwrap())["main_line"], &mut words);
    }
    words
}

#[test]
fn formatting_keeps_everything_and_is_idempotent() {
    let text = annotated_games(5, 120);
    for options in [
        "--width 79",
        "--width 0",
        "--width 20",
        "--notation lan",
        "--notation uci",
        "--notation figurine",
    ] {
        let once = pipe(&format!("fmt {options}"), &text).exits(0);
        assert!(content(once.text()) == content(&text), "{options}");
        pipe(&format!("fmt --check {options}"), once.text()).exits(0);
    }
    let is_sound = |line: &&str| {
        line.chars().count() <= 79 && !line.starts_with('%') && !line.ends_with("[%clk")
    };
    assert!(pipe("fmt", &text).lines().iter().all(is_sound));
}

#[test]
fn export_format() {
    let messy = "; heading\n[White \"a\\b\"] [WhiteElo \"1\"] [ECO \"A00\"] [Result \"½–½\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 b Q - 0 7\"]\n\
                 Kf8! 0-0-0{a\n  b}(Ra8 Kf7)Ke7 {c}\n";
    let wanted = "% ; heading\n\n[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"a\\\\b\"]\n[Black \"?\"]\n\
                  [Result \"1/2-1/2\"]\n[ECO \"A00\"]\n[FEN \"4k3/8/8/8/8/8/8/R3K3 b Q - 0 7\"]\n[SetUp \"1\"]\n[WhiteElo \"1\"]\n\n\
                  7... Kf8 $1 8. O-O-O { a b } (8. Ra8+ Kf7) 8... Ke7 { c } 1/2-1/2\n\n";
    assert_eq!(
        pipe("fmt", format!("{messy}\n{}", good()))
            .exits(0)
            .says("missing-marker")
            .text(),
        wanted.to_owned() + &good()
    );
}

#[test]
fn a_line_breaks_between_commands_and_never_inside_one() {
    let moves = "1. e4 { [%eval 0.17] [%clk 0:00:30] } 1... e5 { [%eval -10.25] } 2. Nf3 { [%clk 0:00:29] } 2... Nc6";
    let wrapped = [
        "1. e4 { [%eval 0.17]",
        "[%clk 0:00:30] }",
        "1... e5",
        "{ [%eval -10.25] }",
        "2. Nf3",
        "{ [%clk 0:00:29] }",
        "2... Nc6 *",
    ];
    // Lichess's exact spacing is read by a parser of its own.
    for spelling in [
        moves.to_owned(),
        moves.replace("{ ", "{").replace("] [", "]  ["),
    ] {
        assert_eq!(
            pipe("fmt --width 20", game("A", &spelling) + &good())
                .exits(0)
                .lines()[8..15],
            wrapped
        );
    }
}

#[test]
fn each_part_can_be_stripped() {
    let annotated = "[Opening \"x\"]\n\n1. e4! {a [%clk 0:00:01]} (1. d4) e5 {[%eval 0.1]} *";
    let movetext = |parts: &str| {
        pipe(&format!("fmt --strip {parts}"), annotated)
            .exits(0)
            .lines()[7..]
            .concat()
    };
    assert_eq!(
        movetext("commands,tags"),
        "1. e4 $1 { a } (1. d4) 1... e5 *"
    );
    assert_eq!(
        movetext("comments,nags,variations"),
        "[Opening \"x\"]1. e4 e5 *"
    );
}

#[test]
fn a_record_with_errors_is_copied_unless_repair_can_mend_it() {
    let false_mark = game("A", "1.Nxf3+");
    assert_eq!(
        pipe("fmt", false_mark.clone() + &game("B", "1.e4"))
            .exits(1)
            .says("false-capture")
            .text(),
        false_mark.clone() + &game("B", "1. e4")
    );
    assert_eq!(
        pipe("fmt --repair", &false_mark)
            .exits(0)
            .says("repaired")
            .text(),
        game("A", "1. Nf3")
    );
    pipe("fmt --to-lang fr", "1. e4 e5 2. Ke2 *")
        .exits(0)
        .says("only with `--lang fr`");
}

#[test]
fn position_lines_become_canonical() {
    let board = "4k3/8/8/8/8/8/8/R3K3";
    let input = format!(
        "# note\r\n\r\n{board}  w Q - 3 9 ; id x y; bm a1a8 Ra2\r\n{board} w A - 0 1 | 23\r\n{PINNED}"
    );
    let wanted = format!(
        "# note\n\n{board} w Q - bm Ra2 Ra8+; fmvn 9; hmvc 3; id \"x y\";\n{board} w A - 0 1 | 23\n{PINNED}\n"
    );
    assert_eq!(pipe("fmt", input).exits(0).text(), wanted);
    assert!(
        pipe("fmt --ep-mode legal", format!("[FEN \"{PINNED}\"]\n*"))
            .text()
            .contains("4K3 w - - 0 2\"]")
    );
}

#[test]
fn a_filter_and_its_inverse_partition_the_input() {
    let text = annotated_games(6, 60).repeat(2) + &bad() + "% remark\n\n" + &good();
    for options in [
        "--where WhiteElo>=2000",
        "--where plies<40",
        "--where player~[05]$ --where Date<2020.01.20",
        "--valid",
        "--unique",
        "--unique=moves",
    ] {
        let [kept, dropped] =
            ["", " --invert"].map(|invert| pipe(&format!("filter {options}{invert}"), &text));
        assert!(
            !kept.stdout.is_empty() && !dropped.stdout.is_empty(),
            "{options}"
        );
        let sorted = |text: &str| {
            let mut records: Vec<String> = text.split("[Event").map(str::to_owned).collect();
            records.sort();
            records
        };
        assert!(
            sorted(&[kept.text(), dropped.text()].concat()) == sorted(&text),
            "{options}"
        );
    }
}

#[test]
fn conditions_compare_by_type() {
    let games = "[White \"a\"] [WhiteElo \"900\"] [Date \"2020.05.01\"] [Round \"1.10\"] 1. f3 e5 2. g4 Qh4# *\n\
                 [White \"b\"] [WhiteElo \"2500\"] [Date \"2020.??.??\"] [Round \"1.9\"] [Black \"a\"] 1. e4 *\n\
                 [White \"c\"] [WhiteElo \"?\"] [Date \"2019.12.31\"] Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 *\n";
    for (condition, players) in [
        ("WhiteElo>1000", "b"),
        ("WhiteElo!=900", "bc"),
        ("Black!=a", "ac"),
        ("Date=2020", "ab"),
        ("Date<2020-06", "ac"),
        ("Round>1.9", "a"),
        ("player=a", "ab"),
        ("player!=a", "c"),
        ("white~^[ac]$", "ac"),
        ("plies<=4", "ab"),
        ("ending=checkmate", "a"),
        ("ending=repetition", "c"),
    ] {
        assert_eq!(
            pipe(
                &format!("export --format csv --fields White --where {condition}"),
                games
            )
            .exits(0)
            .lines()[1..]
                .concat(),
            players,
            "{condition}"
        );
    }
    for mistake in [
        "WhiteElo>2,500",
        "plys>1",
        "ending=mate",
        "Date>soon",
        "White",
        "White~(",
    ] {
        pipe(&format!("filter --where {mistake}"), games).exits(2);
    }
}

#[test]
fn repetition_counts_an_en_passant_square_only_if_the_capture_is_legal() {
    let ending = |board: &str| {
        pipe(
            "export --fields ending",
            format!("[FEN \"{board} b - - 0 1\"] d5 Kd1 Kb8 Ke1 Ka8 Kd1 Kb8 Ke1 Ka8 *"),
        )
        .rows()
    };
    assert_eq!(
        ending("k3r3/3p4/8/4P3/8/8/8/4K3"),
        [json!({"ending": "repetition"})]
    );
    assert_eq!(ending("k7/3p4/8/4P3/8/8/8/4K3"), [json!({"ending": null})]);
}

#[test]
fn a_position_is_found_by_transposition_and_not_in_a_variation() {
    let games = "1. e3 e6 2. e4 e5 *\n1. d4 (1. e4 e5) *\n";
    assert_eq!(
        pipe(
            &format!("filter --position {}", AFTER_E4_E5.replace(' ', "␣")),
            games
        )
        .text(),
        "1. e3 e6 2. e4 e5 *\n"
    );
}

#[test]
fn splitting_gives_each_value_a_harmless_file_of_its_own() {
    let values = [
        "../up",
        "/abs",
        "a/b",
        "a_b",
        "A_B",
        "..",
        "",
        "CON",
        "?",
        &"x".repeat(300),
        &"x".repeat(301),
    ]
    .map(str::to_owned);
    let games: String = values
        .into_iter()
        .chain((0..1500).map(|number| number.to_string()))
        .map(|white| game(&white, "1. e4"))
        .collect();
    let sandbox = Sandbox::new();
    sandbox
        .pipe("filter --split-by White --out-dir out", games.repeat(2))
        .exits(0);
    assert_eq!(
        (sandbox.list("."), sandbox.list("out").len()),
        (vec!["out".to_owned()], 1511)
    );
    assert_eq!(sandbox.read("out/a_b.pgn"), game("a_b", "1. e4").repeat(2));
    sandbox
        .pipe("filter --split-every 2 --limit 5 --out-dir parts", &games)
        .exits(0);
    assert_eq!(
        sandbox.list("parts"),
        ["000001.pgn", "000002.pgn", "000003.pgn"]
    );
}

#[test]
fn rows_per_ply() {
    let pgn = "[WhiteElo \"1500\"] 1. e4! (1. d4 {no}) {good [%clk 1:00:01.5] [%eval -0.07,20]} $14 e5 {[%eval #-3]} *";
    let rows =
        pipe("export --per ply --fields ply,uci,polyglot_before,clock,cp_after,mate_after,nags,comment,WhiteElo", pgn)
            .exits(0)
            .rows();
    let wanted = [
        json!({"ply": 1, "uci": "e2e4", "polyglot_before": "463b96181691fc9c", "clock": 3601.5, "cp_after": -7, "mate_after": null, "nags": [1, 14], "comment": "good", "WhiteElo": 1500}),
        json!({"ply": 2, "uci": "e7e5", "polyglot_before": "823c9b50fd114196", "clock": null, "cp_after": null, "mate_after": -3, "nags": [], "comment": null, "WhiteElo": 1500}),
    ];
    assert_eq!(rows, wanted);
    pipe("export --per ply --fields fen_befor", pgn)
        .exits(2)
        .says("did you mean `fen_before`?");
}

#[test]
fn rows_per_game_and_per_position() {
    let row = pipe(
        "export --fields san,fen_end,tags,tree",
        "[A \"b\"] {first} 1. e4 e5 (1... Ke6 x) *",
    )
    .exits(0)
    .summary();
    assert_eq!(
        (&row["san"], &row["fen_end"], &row["tags"]),
        (
            &json!(["e4", "e5"]),
            &json!(AFTER_E4_E5),
            &json!({"A": "b"})
        )
    );
    assert_eq!(
        (
            &row["tree"]["comments"],
            &row["tree"]["moves"][1]["variations"][0]["unread"]
        ),
        (&json!(["first"]), &json!("Ke6 x"))
    );
    let line = pipe(
        "export --fields ce,id,operations",
        "k7/8/8/8/8/8/8/K7 w - - ce -5; id \"a b\";",
    )
    .summary();
    assert_eq!(
        line,
        json!({"ce": -5, "id": "a b", "operations": {"ce": "-5", "id": "a b"}})
    );
    assert_eq!(
        pipe("export --fields White,plies --on-invalid keep", bad())
            .exits(1)
            .summary(),
        json!({"White": "Alpha", "plies": null})
    );
}

#[test]
fn cells_are_quoted_and_formulas_defused() {
    let pgn = "[A \"=1,\\\"x\\\"\"] [B \"+5\"] [C \"@a\tb\"] [D \"-\"] *";
    assert_eq!(
        pipe("export --format csv --fields A,B,C,D,E", pgn).lines()[1],
        "\"'=1,\"\"x\"\"\",+5,'@a\tb,-,"
    );
    assert_eq!(
        pipe("export --format tsv --raw-cells --fields B,C", pgn).lines()[1],
        "+5\t\"@a\tb\""
    );
}

#[test]
fn stats_count_the_conventions_apart() {
    let pinned = "[FEN \"k3r3/3p3P/8/4P3/8/8/8/4K3 b - - 0 1\"] [Result \"1-0\"] d5 h8=N 1-0\n\n";
    let stats = pipe(
        "stats --format json",
        game("A", "1. e4 a6 2. e5 d5 3. exd6") + pinned + &bad(),
    )
    .exits(1)
    .summary();
    assert_eq!(
        (&stats["records"], &stats["invalid"], &stats["plies"]),
        (&json!(3), &json!(1), &json!(7))
    );
    assert_eq!(
        stats["en_passant"],
        json!({"double_pushes": 3, "capturable": 2, "legal": 1, "played": 1})
    );
    assert_eq!(
        stats["promotions"],
        json!({"queen": 0, "rook": 0, "bishop": 0, "knight": 1})
    );
    assert_eq!(
        stats["results"],
        json!({"1-0": 1, "0-1": 0, "1/2-1/2": 0, "*": 1})
    );
}
