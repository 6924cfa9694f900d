//! `stats --by`, `--player` and `standings`. The expected figures are worked out by hand, from FIDE's
//! definitions and its table.

use serde_json::{Value, json};

use super::{Run, Sandbox, pipe};

/// `tags` are further ones, such as `Date=2020.01.01 Section=A`.
fn game(white: &str, black: &str, result: &str, tags: &str, moves: &str) -> String {
    let mut text = format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n");
    for (name, value) in tags.split(' ').filter_map(|tag| tag.split_once('=')) {
        text += &format!("[{name} \"{value}\"]\n");
    }
    let is_marker = ["1-0", "0-1", "1/2-1/2"].contains(&result);
    format!(
        "{text}\n{moves} {}\n\n",
        if is_marker { result } else { "*" }
    )
}

/// Each game is its round, White, Black and result. Ann is rated 2400, Bob 2300, and so on.
fn event(games: &[&str], tags: &str) -> String {
    let rating = |name: &str| 2400 - 100 * i32::from(name.as_bytes()[0] - b'A');
    let one = |line: &&str| {
        let [round, white, black, result] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let ratings = format!("WhiteElo={} BlackElo={}", rating(white), rating(black));
        let tags = format!("Event=Open Round={round} {ratings} {tags}");
        game(white, black, result, &tags, "1. e4 e5")
    };
    games.iter().map(one).collect()
}

const ROUND_ROBIN: [&str; 6] = [
    "1 Ann Dan 1-0",
    "1 Bob Cat 1-0",
    "2 Dan Cat 0-1",
    "2 Ann Bob 1-0",
    "3 Bob Dan 1-0",
    "3 Cat Ann 1/2-1/2",
];

/// The rows of CSV, without the header.
fn csv(arguments: &str, input: &str) -> (Vec<String>, Run) {
    let run = pipe(&format!("{arguments} --format csv"), input).exits(0);
    (
        run.lines()[1..].iter().map(|&line| line.into()).collect(),
        run,
    )
}

fn column(arguments: &str, input: &str, name: &str) -> Value {
    let rows = pipe(&format!("{arguments} --format json"), input)
        .exits(0)
        .rows();
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_complete_round_robin_has_fide_s_figures_and_no_note() {
    let (rows, run) = csv("standings", &event(&ROUND_ROBIN, ""));
    let expected = [
        "Open,1,Ann,3,2,1,0,2.5,2473,2.75,3.5",
        "Open,2,Bob,3,2,0,1,2,2358,1.5,4",
        "Open,3,Cat,3,1,1,1,1.5,2267,1.25,4.5",
        "Open,4,Dan,3,0,0,3,0,1500,0,6",
    ];
    assert_eq!(
        (rows, &*run.stderr),
        (expected.map(String::from).to_vec(), "")
    );
    let (rows, _) = csv("standings --crosstable", &event(&ROUND_ROBIN, ""));
    assert!(rows[2].starts_with("Open,3,3,Cat,½,0,X,1,1.5,"), "{rows:?}");
}

#[test]
fn a_swiss_goes_by_buchholz_and_a_bye_is_no_player() {
    let games = [
        "1 Ann Bob 1-0",
        "1 Cat Dan +:-",
        "1 Eve BYE 1-0",
        "2 Eve Ann 0-1",
        "2 Bob Cat 1-0",
        "2 Dan BYE 1/2-1/2",
    ];
    let (rows, run) = csv("standings --crosstable", &event(&games, ""));
    let expected = [
        "Open,1,1,Ann,2w1,3b1,2,2950,2,2",
        "Open,2,2,Bob,1b0,4w1,1,2300,1,3",
        "Open,3,3,Eve,0w1,1w0,1,1600,0,2",
        "Open,4,4,Cat,5w+,2b0,1,1500,0.5,1.5",
        "Open,5,5,Dan,4b-,0w½,0.5,,0,1",
    ];
    assert_eq!(rows, expected);
    run.says("without a known opponent add to no tie-break: `Eve` in round 1")
        .says("forfeits as games, unlike FIDE's: `Cat` against `Dan` in round 1");
}

#[test]
fn each_reason_for_doubt_has_its_note() {
    let notes = |games: &[&str]| pipe("standings", event(games, "")).exits(0);
    let with_last = |last| notes(&[&ROUND_ROBIN[..5], &[last]].concat());
    let with_more = |more| notes(&[&ROUND_ROBIN[..], &[more]].concat());
    notes(&ROUND_ROBIN[1..]).says("fewer than 3 games for `Ann`, `Dan`");
    notes(&ROUND_ROBIN[2..]).says("no game is of round 1");
    with_last("3 Cat Ann *").says("do not count: `Cat` against `Ann` in round 3");
    with_last("3 Cat ANN 1-0").says("may be one player: `Ann` and `ANN`");
    let wrong_round = with_last("2 Cat Ann 1-0").says("`Ann` has 2 in round 2");
    assert_eq!(wrong_round.stderr.lines().count(), 1);
    for (more, note) in [
        (
            "1 Ann Dan 1-0",
            "count twice: `Ann` against `Dan` in round 1",
        ),
        ("1 Dan Ann 0-1", "entered twice: `Ann` has 2 in round 1"),
    ] {
        assert_eq!(with_more(more).says(note).stderr.lines().count(), 1);
    }
}

#[test]
fn events_are_told_apart_by_section_and_by_half_a_year() {
    let events = |tags: &[&str]| {
        let games: String = tags
            .iter()
            .map(|tags| event(&["1 Ann Bob 1-0"], tags))
            .collect();
        let mut names = column("standings", &games, "event")
            .as_array()
            .unwrap()
            .clone();
        names.dedup();
        Value::from(names)
    };
    assert_eq!(
        events(&["Section=A", "Section=B"]),
        json!(["Open, A", "Open, B"])
    );
    assert_eq!(events(&["Site=A", "Site=B"]), json!(["Open"]));
    let (first, last) = ("Date=2019.10.01", "Date=2020.05.01");
    assert_eq!(
        events(&[last, first]),
        json!(["Open (2019.10.01)", "Open (2020.05.01)"])
    );
    assert_eq!(events(&[last, first, "Date=2020.01.15"]), json!(["Open"]));
    assert_eq!(events(&[first, "Date=2019.??.??", ""]), json!(["Open"]));
    let years = ["Date=2019.??.??", "Date=2020.??.??"];
    assert_eq!(events(&years), json!(["Open (2019)", "Open (2020)"]));
}

#[test]
fn broken_moves_count_unless_a_field_needs_them() {
    let games =
        game("Ann", "Bob", "1-0", "", "1. e4 e5 2. Ke3") + &game("Bob", "Ann", "0-1", "", "1. Zz9");
    assert_eq!(column("standings", &games, "points"), json!([2, 0]));
    assert_eq!(column("stats --by player", &games, "wins"), json!([2, 0]));
    pipe("stats --by plies", &games)
        .exits(1)
        .says("2 records left out");
    let swallowing = game("Ann", "Bob", "1-0", "", "1. e4 {open") + &games;
    pipe("standings", swallowing).says("comment");
}

#[test]
fn groups_keep_their_types_and_the_absent_value() {
    let games = [
        game("A", "B", "*", "", ""),
        game("A", "B", "1-0", "Date=2020.01.01 ECO==1+1", ""),
        game("A", "B", "0-0", "Date=2020.01.01 ECO==1+1", ""),
    ]
    .concat();
    let rows = pipe("stats --by year,ECO --format json", &games)
        .exits(0)
        .rows();
    let expected = [
        json!({"year": 2020, "ECO": "=1+1", "games": 2, "white": 1, "draws": 0, "black": 0, "score": 0.5}),
        json!({"year": null, "ECO": null, "games": 1, "white": 0, "draws": 0, "black": 0, "score": null}),
    ];
    assert_eq!(rows, expected);
    let sandbox = Sandbox::new();
    sandbox.pipe("stats --by ECO -o rows.CSV", &games).exits(0);
    let text = "ECO,games,white,draws,black,score\n'=1+1,2,1,0,0,0.5\n,1,0,0,0,\n";
    assert_eq!(sandbox.read("rows.CSV"), text);
    let run = sandbox.pipe("stats --by ECO --records 1 -o rows.tsv", &games);
    run.exits(0).says("1 game without a result");
    assert!(
        sandbox
            .read("rows.tsv")
            .ends_with("score\n\t1\t0\t0\t0\t\n")
    );
    for (arguments, reason) in [
        ("--by Opening", "`opening_name`"),
        ("--by side", "name a player"),
        ("--by score", "each row has that already"),
        ("--by ECO,ECO", "twice"),
        ("--format csv", "no rows"),
    ] {
        pipe(&format!("stats {arguments}"), &games)
            .exits(2)
            .says(reason);
    }
}

#[test]
fn a_player_is_one_person_in_any_spelling() {
    let games = [
        game("Polgár, Judit", "Tal", "1-0", "BlackElo=2600", "1. e4 c5"),
        game(
            "Tal",
            "Polgar,J",
            "1/2-1/2",
            "WhiteElo=2601 BlackElo=2500 Date=1990.01.01",
            "1. e4 c5",
        ),
        game("Tal", "Polgar", "1-0", "Date=1989.01.01", "1. e4 c5"),
        game("Tal", "Polgar, Sofia", "0-1", "", "1. e4 e6"),
    ]
    .concat();
    let (rows, run) = csv("stats --player judit␣polgar --by side", &games);
    assert_eq!(
        rows,
        ["black,2,0,1,1,0.25,2601,2601", "white,1,1,0,0,1,2600,3400"]
    );
    run.says("count as one player")
        .says("`Polgar` is counted with 1 game, but may be `Polgar, Sofia`");
    let (rows, _) = csv("explore --player Polgar,␣J --moves e4", &games);
    assert_eq!(rows, ["c5,c7c5,2,1,1,0,2500,1990"]);
    for command in ["stats", "explore"] {
        let run = |name| pipe(&format!("{command} --player {name}"), &games).exits(2);
        run("Polgar").says("several players").says("Sofia");
        run("Polgra").says("similar names are").says("Sofia");
    }
    pipe("stats --by player", &games).says("may be one player");
}

#[test]
fn two_names_that_meet_are_two_players() {
    let games = game("Engine", "Engine (new)", "0-1", "", "");
    assert_eq!(
        column("stats --player Engine␣(new)", &games, "wins"),
        json!([1])
    );
    assert_eq!(column("stats --player Engine", &games, "games"), json!([1]));
    pipe("stats --player engine", &games)
        .exits(2)
        .says("several players");
}

#[test]
fn a_match_pairs_games_by_their_book_moves() {
    let games = [
        game("New", "Base", "1-0", "", "1. e4 {book} e5 {+0.1/9}"),
        game("New", "Base", "0-1", "", "1. d4 {book} d5"),
        game("Base", "New", "1/2-1/2", "", "1. d4 {book, mb=+0} Nf6"),
        game("Base", "New", "0-1", "", "1. e4 {Book} c5"),
        game("Base", "New", "1-0", "", "1. c4 {book}"),
        game("New", "Base", "*", "", "1. c4 {book}"),
    ]
    .concat();
    let run = pipe("standings --match --format json", &games).exits(0);
    let row = run
        .says("1 game without a result")
        .says("reversed for 1 game")
        .summary();
    assert_eq!((&row["games"], &row["elo"]), (&json!(5), &json!(0)));
    assert_eq!(row["pentanomial"], json!([0, 1, 0, 0, 1]));
    let third = games + &game("New", "Other", "1-0", "", "");
    pipe("standings --match", third)
        .exits(2)
        .says("record 7 is `New` against `Other`");
}

#[test]
fn every_number_of_threads_gives_the_same() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", super::annotated_games(1, 1500));
    for command in [
        "standings --crosstable",
        "stats --by player,side",
        "stats --by record",
    ] {
        let run = |threads| {
            sandbox
                .run(&format!("{command} games.pgn -j {threads}"))
                .exits(0)
        };
        let (one, four) = (run(1), run(4));
        assert!(one.lines().len() > 400);
        assert_eq!((one.text(), &one.stderr), (four.text(), &four.stderr));
    }
}
