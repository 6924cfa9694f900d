//! Repairs for a broken game, and the rules that compare the games of an event.

use serde_json::json;

use super::*;

/// Only the knight from b1 leaves one on f3, to go to e5.
const WRONG_KNIGHT: &str = "1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6\n4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6 *\n";

/// Seven lines and one more for each of `tags`. White is on the third.
fn pairing(round: &str, white: &str, black: &str, tags: &[(&str, &str)]) -> String {
    let roster = [
        ("Event", "Open"),
        ("Round", round),
        ("White", white),
        ("Black", black),
    ];
    let tag = |(name, value): &(&str, &str)| format!("[{name} \"{value}\"]\n");
    roster.iter().chain(tags).map(tag).collect::<String>() + "\n1. e4 1-0\n\n"
}

/// The record and the rule of each finding.
fn found(run: Run) -> Vec<String> {
    let mut rows = run.rows();
    rows.pop();
    let describe = |row: &Value| format!("{} {}", row["record"], row["rule"].as_str().unwrap());
    rows.iter().map(describe).collect()
}

fn tournament(games: &[String]) -> Vec<String> {
    found(pipe("validate --warn tournament --format json", games.concat()).exits(0))
}

#[test]
fn every_format_but_the_short_one_gives_the_slip_its_place() {
    let report = |format: &str| pipe(&format!("validate --format {format}"), WRONG_KNIGHT).exits(1);
    let repairs = json!([{"ply": 5, "line": 1, "column": 24, "written": "Nfd2", "move": "Nbd2"}]);
    assert_eq!(report("json").rows()[0]["repairs"], repairs);

    let log: Value = serde_json::from_str(report("sarif").text()).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["properties"]["repairs"], repairs);
    assert_eq!(
        result["relatedLocations"][0]["physicalLocation"]["region"],
        json!({"startLine": 1, "startColumn": 24, "endLine": 1, "endColumn": 28})
    );
    assert!(result["fixes"].is_null());

    for format in ["human", "github", "junit"] {
        let run = report(format);
        for part in [":2:13", ":1:24", "this may have been `Nbd2`"] {
            assert!(run.text().contains(part), "{part}: {}", run.text());
        }
    }
    assert_eq!(report("short").lines().len(), 1);
}

#[test]
fn both_places_have_their_true_columns_in_one_long_line() {
    let comment = format!(" {{{}}} ", "é".repeat(196));
    let run = pipe(
        "validate",
        comment.clone() + &WRONG_KNIGHT.replace('\n', &comment),
    );
    for place in ["<stdin>:1:443\n", "<stdin>:1:224\n"] {
        assert!(run.text().contains(place), "{place}: {}", run.text());
    }
}

#[test]
fn a_fix_neither_applies_a_repair_nor_spoils_the_evidence_for_one() {
    // `Bb5` lacks its `+` only if `d5` is right, and nothing after it can be played if it is.
    let in_doubt = "1. e4 c5 2. d4 d5 3. Bb5 cxb5 4. h3 *\n";
    for text in [WRONG_KNIGHT, in_doubt] {
        assert_eq!(pipe("validate --fix", text).exits(1).text(), text);
    }
}

#[test]
fn each_fault_of_an_event_gives_one_finding() {
    let ann = [("WhiteElo", "2130"), ("WhiteFideId", "1234567")];
    let first = pairing("1.1", "Alpha, Ann", "Beta, Bo", &ann);
    let again = |tags: &[(&str, &str)]| pairing("2.1", "Alpha, Ann", "Gamma", tags);
    let early = [("Date", "2024.01.05"), ("EventDate", "2024.05.01")];
    for (second, rule) in [
        (pairing("1.2", "Gamma", "Gamma", &[]), "self-pairing"),
        (pairing("1.2", "Gamma", "Beta, Bo", &[]), "double-pairing"),
        (pairing("2.1", "Ann Älpha", "Gamma", &[]), "name-spelling"),
        (pairing("2.1", "Alpha, A", "Gamma", &ann), "name-spelling"),
        (again(&[("WhiteElo", "2310")]), "changed-rating"),
        (again(&[("WhiteFideId", "1234576")]), "changed-fide-id"),
        (again(&[("BlackFideId", "12345O7")]), "invalid-fide-id"),
        (again(&[("BlackTitle", "MG")]), "invalid-title"),
        (again(&early), "date-before-event"),
        (again(&[("Date", "2999.01.01")]), "future-date"),
    ] {
        let games = [first.clone(), second];
        pipe("validate --strict", games.concat()).exits(0);
        assert_eq!(tournament(&games), [format!("2 {rule}")]);
    }
}

#[test]
fn the_usual_shapes_of_an_event_give_none() {
    let plain = |round: &str, white: &str, black: &str| pairing(round, white, black, &[]);
    let teams = [("WhiteTeam", "North"), ("BlackTeam", "South")];
    let on_a_server = |event: &str| {
        ["1500", "1508"]
            .map(|elo| pairing("-", "Alpha", "Beta", &[("WhiteElo", elo)]).replace("Open", event))
    };
    let in_stage = |stage: &str, black: &str| pairing("1", "Alpha", black, &[("Stage", stage)]);
    let in_league =
        |date: &str, elo: &str| pairing("?", "Alpha", "Beta", &[("Date", date), ("WhiteElo", elo)]);
    for games in [
        [plain("1.1", "Alpha", "Beta"), plain("1.2", "Beta", "Alpha")],
        [plain("1", "Alpha", "Beta"), plain("1", "Beta", "Alpha")],
        [plain("?", "Alpha", "Beta"), plain("?", "Alpha", "Gamma")],
        [plain("1", "Alpha", "Bye"), plain("1", "Beta", "Bye")],
        ["Beta", "Gamma"].map(|black| pairing("1", "Alpha", black, &teams)),
        [in_stage("Group", "Beta"), in_stage("Final", "Gamma")],
        [
            in_league("2024.01.06", "2000"),
            in_league("2024.03.02", "2020"),
        ],
        on_a_server("FICS rated blitz game"),
        on_a_server("Live Chess"),
    ] {
        assert_eq!(tournament(&games), [""; 0], "{games:?}");
    }
    let to_come = "[Date \"2999.01.01\"]\n[Result \"*\"]\n\n*\n".to_owned();
    assert_eq!(tournament(&[to_come]), [""; 0]);
}

/// The second has a new rating and a new spelling.
fn two_rounds() -> Sandbox {
    let sandbox = Sandbox::new();
    let first = pairing("1", "Alpha", "Beta, Bo", &[("WhiteElo", "2130")]);
    let second = pairing("2", "Alpha", "Beta,Bo", &[("WhiteElo", "2310")]);
    sandbox.write("1.pgn", first).write("2.pgn", second);
    sandbox
}

#[test]
fn a_finding_points_to_the_other_game_in_its_file() {
    let sandbox = two_rounds();
    let report = |format: &str| {
        let run = sandbox.run(&format!("validate . --deny tournament --format {format}"));
        run.exits(1)
    };
    assert_eq!(
        report("json").rows()[1]["related"],
        json!([{"file": "1.pgn", "line": 5, "column": 12, "end_column": 16, "record": 1,
                "message": "the other game"}])
    );
    assert!(report("human").text().contains("other game: 1.pgn:5:12"));
    let log: Value = serde_json::from_str(report("sarif").text()).unwrap();
    let other = &log["runs"][0]["results"][1]["relatedLocations"][0]["physicalLocation"];
    assert_eq!(other["artifactLocation"]["uri"], "1.pgn");
}

#[test]
fn a_rule_can_be_set_apart_from_its_group() {
    let sandbox = two_rounds();
    let run = |flags: &str| found(sandbox.run(&format!("validate . --format json{flags}")));
    let only_the_name = ["1 name-spelling"];
    assert_eq!(
        run(" --warn tournament --allow changed-rating"),
        only_the_name
    );
    assert_eq!(run(" --warn name-spelling --allow tournament"), [""; 0]);
    let config = "[rules]\nchanged-rating = \"allow\"\ntournament = \"deny\"\n";
    sandbox.write("chesskit.toml", config);
    assert_eq!(run(""), only_the_name);
    assert_eq!(run(" --allow tournament"), [""; 0]);

    sandbox
        .run("validate --warn tournaments")
        .exits(2)
        .says("`tournament`?");
    let manual = sandbox.run("explain tournament").exits(0);
    assert!(manual.text().contains("self-pairing:") && manual.text().contains("future-date:"));
}

#[test]
fn a_baseline_excuses_the_known_findings_of_an_event() {
    let sandbox = two_rounds();
    let command = "validate . --deny tournament --format json --baseline known.json";
    sandbox
        .run(&format!("{command} --update-baseline"))
        .exits(0);
    assert_eq!(sandbox.run(command).exits(0).summary()["baselined"], 2);
    sandbox.write("3.pgn", pairing("2", "Gamma", "Alpha", &[]));
    assert_eq!(found(sandbox.run(command).exits(1)), ["1 double-pairing"]);
}

#[test]
fn the_findings_are_the_same_on_any_number_of_threads() {
    const BOARDS: usize = 1500;
    let sandbox = Sandbox::new();
    let padding = "x".repeat(250);
    for round in ["1", "2"] {
        let game = |board: usize| {
            let has_slip = round == "2" && board.is_multiple_of(500);
            let elo = if has_slip { "2001" } else { "2000" };
            let tags = [("WhiteElo", elo), ("Remark", &padding)];
            pairing(round, &format!("W{board}"), &format!("B{board}"), &tags)
        };
        let games: String = (1..=BOARDS).map(game).collect();
        sandbox.write(&format!("{round}.pgn"), games + WRONG_KNIGHT);
    }
    let run = |threads: u8| {
        sandbox.run(&format!(
            "validate . --warn changed-rating --format json -j {threads}"
        ))
    };
    let (one, several) = (run(1), run(4));
    assert_eq!(one.text(), several.text());
    let rows = one.rows();
    // A game has nine lines, of which the rating is the fifth.
    assert_eq!(rows[3]["related"][0]["line"], 9 * (BOARDS - 1) + 5);
    assert_eq!(rows[4]["repairs"][0]["line"], 9 * BOARDS + 1);
    assert_eq!(
        one.summary()["rules"],
        json!({"changed-rating": 3, "illegal-move": 2})
    );
}

/// A game of Alpha and Beta, with the moves and the result in `movetext`.
fn board(round: &str, white: &str, movetext: &str) -> String {
    let black = if white == "Alpha" { "Beta" } else { "Alpha" };
    pairing(round, white, black, &[]).replace("1. e4 1-0", movetext)
}

#[test]
fn a_board_that_is_entered_twice_is_no_double_round() {
    let long = |result: &str| format!("{} {result}", "Nf3 Nf6 Ng1 Ng8 Nc3 Nc6 Nb1 Nb8 ".repeat(3));
    let (won, drawn) = (long("1-0"), long("1/2-1/2"));
    let short = "1. e4 e5 1-0";
    for (first, second, is_repeated) in [
        (("1.1", short), ("1.1", "Alpha", "1. e4 e5 0-1"), true),
        (("1", short), ("1", "Beta", short), true),
        (("1", short), ("1", "Beta", "1. e4 e5 2. Nf3 0-1"), true),
        (("1", short), ("1", "Alpha", "0-1"), true),
        (("1.1", short), ("1.1", "Alpha", "1. e3 e5 1-0"), true),
        (("1.1", &won), ("1.7", "Beta", &won), true),
        (("1.1", &drawn), ("1.2", "Beta", &drawn), false),
        (("1.1", short), ("1.1", "Beta", "1. d4 1-0"), false),
        (("1", short), ("1", "Alpha", "1. d4 1-0"), false),
        (("1", "1-0"), ("1", "Beta", "1-0"), false),
        (("1", short), ("2", "Alpha", short), false),
    ] {
        let games = [
            board(first.0, "Alpha", first.1),
            board(second.0, second.1, second.2),
        ];
        let expected = Vec::from_iter(is_repeated.then_some("2 repeated-board"));
        assert_eq!(tournament(&games), expected, "{games:?}");
    }
}

#[test]
fn a_game_that_was_played_needs_a_result_and_both_names() {
    for (black, date, movetext, expected) in [
        ("Beta", "2020.01.01", "1. e4 *", Some("1 unfinished-game")),
        ("Beta", "2020.01.01", "*", Some("1 unfinished-game")),
        ("Beta", "2204.01.01", "*", None),
        ("Bye", "2020.01.01", "*", None),
        ("?", "2020.01.01", "1. e4 1-0", Some("1 unknown-player")),
        ("N.N.", "2020.01.01", "0-1", Some("1 unknown-player")),
        ("spielfrei", "2020.01.01", "1-0", None),
        ("", "2020.01.01", "1-0", None),
    ] {
        let game = pairing("1", "Alpha", black, &[("Date", date)]).replace("1. e4 1-0", movetext);
        assert_eq!(
            tournament(&[game]),
            Vec::from_iter(expected),
            "{black} {movetext}"
        );
    }
    let forfeit = pairing(
        "1",
        "Alpha",
        "Beta",
        &[("Date", "2020.01.01"), ("Result", "+/-")],
    );
    assert_eq!(
        tournament(&[forfeit.replace("1. e4 1-0", "*")]),
        ["1 result-spelling"]
    );
}

#[test]
fn a_win_needs_men_with_which_some_mate_is_possible() {
    for (second_rank, is_possible) in [
        ("7r", false),
        ("N7", false),
        ("N6q", false),
        ("B6r", false),
        ("B1b5", false),
        ("Bb6", true),
        ("B6n", true),
        ("N6r", true),
        ("NN6", true),
        ("P7", true),
    ] {
        let fen = format!("3k4/8/8/8/8/8/{second_rank}/4K3 w - - 0 1");
        let game = pairing("1", "Alpha", "Beta", &[("SetUp", "1"), ("FEN", &fen)]);
        let expected = Vec::from_iter((!is_possible).then_some("1 impossible-win"));
        assert_eq!(tournament(&[game.replace("1. e4 ", "")]), expected, "{fen}");
    }
}
