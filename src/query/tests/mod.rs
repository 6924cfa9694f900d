//! Selections from end to end, with answers worked out from the language's definition.

mod answers;
mod random;

use super::*;
use crate::fields::tests::with_record;

/// The positions that match: 0 is the start, and the plies follow in the order of the text.
fn matching(selection: &Selection, text: &str) -> Vec<u32> {
    with_record(text, |record| {
        let Some(candidate) = selection.screen(record) else {
            return Vec::new();
        };
        let matches = candidate.matches().expect("the game is sound");
        let mut found = Vec::from_iter(matches.has(0).then_some(0));
        if let crate::record::Item::Game(game) = record.item {
            let mut count = 0;
            let all = Selection::new().in_variations(matches.in_variations);
            let everywhere = all.screen(record).unwrap().matches().unwrap();
            everywhere.each_ply(game, &game.start().unwrap(), |_| count += 1);
            found.extend((1..=count).filter(|&visited| matches.has(visited)));
        }
        found
    })
}

fn query(text: &str) -> Selection {
    Selection::new()
        .query(text)
        .unwrap_or_else(|error| panic!("{error}"))
}

const GAME: &str = r#"[White "Alpha, A "]
[Black "Beta"]
[Result "0-1"]
[Date "2020.03.??"]
[Round "1.10"]
[WhiteElo "2600"]
[BlackElo "?"]
[TimeControl "180+2"]
[SetUp "0"]

1. e4 {[%clk 0:03:00]} d5 2. exd5 {[%clk 0:02:50]} Qxd5 3. Nc3?! Qe5+ 0-1"#;

#[test]
fn tags_compare_alike_in_conditions_and_queries() {
    for (condition, in_query, is_met) in [
        ("White=Alpha, A", r#"White = "Alpha, A""#, true),
        ("player~^Bet", r#""Beta" = player"#, true),
        ("player!~a", r#"player !~ "a""#, false),
        ("Result=0-1", "Result = 0-1", true),
        ("Date>=2020.02", "Date >= 2020.02", true),
        ("Date<2020.03.15", "Date < 2020-03-15", false),
        ("Round>1.9", "Round > 1.9", true),
        ("WhiteElo>=2600", "2500 + 100 <= WhiteElo", true),
        ("BlackElo<3000", "WhiteElo - BlackElo >= 0", false),
        ("BlackElo!=3000", "WhiteElo - BlackElo != 0", true),
        ("TimeControl>=300", "TimeControl >= 300", false),
        ("TimeControl>60+0", "TimeControl > 180+1", true),
        (
            "TimeControl=180+2",
            "time_base + time_increment = 182",
            true,
        ),
        ("Missing!=a", r#"not tag("Missing") and not SetUp"#, true),
        ("winner=Black", r#"flip(winner = "white")"#, true),
        (
            "opening_eco=B01",
            r#"opening_name ~ "^Scandinavian" and plies = 6"#,
            true,
        ),
    ] {
        let by_condition = Selection::new().condition(condition).unwrap();
        assert_eq!(
            !matching(&by_condition, GAME).is_empty(),
            is_met,
            "{condition}"
        );
        assert_eq!(
            !matching(&query(in_query), GAME).is_empty(),
            is_met,
            "{in_query}"
        );
    }
}

#[test]
fn queries_hold_at_positions() {
    for (text, positions) in [
        ("capture", &[3, 4][..]),
        (r#"piece != "pawn""#, &[4, 5, 6]),
        (r#"san !~ "^[a-h]""#, &[4, 5, 6]),
        ("ply - 1 != 3", &[1, 2, 3, 5, 6]),
        (r#"not piece = "pawn""#, &[0, 4, 5, 6]),
        ("ply = plies", &[6]),
        ("side = winner and ply > 2", &[4, 6]),
        ("time_spent = 12 and clock < time_base - 5", &[3]),
        ("nags = 6 and nags", &[5]),
        ("P - p", &[3]),
        (r#"moves("2. exd5 Qd5 ?")"#, &[5]),
        (
            r#"moves("e2e4") or moves("Qxe5") or moves("Qe5+")"#,
            &[1, 6],
        ),
        (r#"flip(san = "Qxd4")"#, &[4]),
        (
            r#"position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR")"#,
            &[1],
        ),
        (
            r#"position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b")"#,
            &[1],
        ),
        (
            r#"position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQ")"#,
            &[],
        ),
        (
            r#"flip(position("rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR w KQkq e6 7 9"))"#,
            &[1],
        ),
        (r#"position("startpos")"#, &[0]),
        (r#"pattern("8/8/8/3p4/4P3/8/8/8")"#, &[2]),
    ] {
        assert_eq!(matching(&query(text), GAME), positions, "{text}");
    }
}

#[test]
fn flip_swaps_all_that_has_a_colour() {
    let game = "[White \"Alpha\"]\n[Black \"Beta\"]\n[Result \"0-1\"]\n[WhiteElo \"2100\"]\n\
        [BlackElo \"1900\"]\n[BlackTitle \"FM\"]\n\n\
        1. f3 {[%eval -0.5]} e5 $17 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1";
    for (text, positions) in [
        (r#"checkmate and Result = "1-0""#, &[4][..]),
        (
            r#"checkmate and winner = "white" and WhiteElo < BlackElo"#,
            &[4],
        ),
        (r#"winner = "white" and WhiteElo > BlackElo"#, &[]),
        (
            r#"checkmate and side = "white" and White = "Beta" and WhiteTitle"#,
            &[4],
        ),
        (r#"side = "white" and White = "Alpha" and checkmate"#, &[]),
        (r#"side = "white" and cp_after > 55"#, &[2]),
        (
            r#"side = "white" and cp_after - cp_before = 10 and cp_loss = 0"#,
            &[2],
        ),
        ("mate_after = 1", &[3]),
        ("nags = 16", &[2]),
        (
            r#"fen_after ~ "^rnbqkbnr/ppppp1pp/5p2/8/8/8/P{8}/RNBQKBNR w KQkq""#,
            &[1],
        ),
        (r#"ply = 1 and movetext ~ "g5 Qh5#""#, &[1]),
    ] {
        let flipped = query(&format!("flip({text})"));
        assert_eq!(matching(&flipped, game), positions, "{text}");
    }
    let line = "4k3/8/8/8/8/8/8/R3K3 w Q - bm Ra8+; ce 500;";
    assert_eq!(
        matching(&query(r#"flip(r and bm = "Ra1+" and ce > 0)"#), line),
        [0]
    );
    let error = Selection::new().query(r#"flip(tags ~ "a")"#).unwrap_err();
    assert!(error.cause().contains("cannot swap"), "{error}");
}

#[test]
fn a_position_line_may_be_check_mate_or_stalemate() {
    let lines = [
        "4k3/8/8/8/8/8/8/4RK2 b - -",
        "R3k3/8/4K3/8/8/8/8/8 b - -",
        "k7/2Q5/8/8/8/8/8/4K3 b - -",
    ];
    for (text, wanted) in [
        ("check", [true, true, false]),
        ("checkmate", [false, true, false]),
        ("stalemate = true", [false, false, true]),
        ("checkmate != true", [true, false, true]),
        (r#"piece != "pawn""#, [false; 3]),
    ] {
        let holds = lines.map(|line| !matching(&query(text), line).is_empty());
        assert_eq!(holds, wanted, "{text}");
    }
}

#[test]
fn a_rating_of_zero_is_unknown() {
    let game = "[WhiteElo \"0\"]\n[BlackElo \"900\"]\n[WhiteRatingDiff \"0\"]\n\n*";
    for (text, is_met) in [
        ("WhiteElo < 1000", false),
        ("BlackElo - WhiteElo > 400", false),
        ("WhiteElo < BlackElo", false),
        ("WhiteElo = 0", true),
        ("WhiteElo != 0", false),
        ("WhiteRatingDiff < 1", true),
    ] {
        assert_eq!(!matching(&query(text), game).is_empty(), is_met, "{text}");
    }
}

#[test]
fn a_variation_has_its_own_past_and_future() {
    let game = "1. e4 e5 (1... c5 2. Nf3 (2. c3) d6) 2. Nc3 *";
    for (text, positions) in [
        (r#"moves("e4 c5")"#, &[3][..]),
        ("earlier(p[c5])", &[4, 5, 6]),
        ("ever(p[d6])", &[3, 4, 6]),
        ("holds(p[e5], 2)", &[7]),
        ("ply = 3", &[4, 5, 7]),
    ] {
        assert_eq!(
            matching(&query(text).in_variations(true), game),
            positions,
            "{text}"
        );
    }
    assert!(matching(&query("p[c5]"), game).is_empty());
}

#[test]
fn tags_are_decided_without_a_replay() {
    let selects =
        |text: &str| with_record("[A \"1\"]\n\n1. e5 *", |record| query(text).selects(record));
    assert_eq!(selects("A1 = 1 and check"), Some(false));
    assert_eq!(selects("ever(tag(\"A\") = 1) or check"), Some(true));
    assert_eq!(selects("tag(\"A\") = 1 and check"), None);
}

#[test]
fn ranges_of_records_may_overlap() {
    let has_seventh = |selection: Selection| {
        with_record("1. e4 *", |record| selection.selects(record)) == Some(true)
    };
    assert!(has_seventh(
        Selection::new()
            .records(9..=9)
            .records(1..=20)
            .records(2..4)
    ));
    assert!(!has_seventh(Selection::new().records(8..).records(..7)));
}

#[test]
fn a_fault_has_its_place_and_cause() {
    for (text, place, cause) in [
        ("P[d9]", "d9", "names no squares"),
        ("check and", "", "the query ends"),
        ("materal(\"KvK\")", "materal", "did you mean `material`?"),
        ("chekmate", "chekmate", "did you mean `checkmate`?"),
        ("material(\"KXvK\")", "\"KXvK\"", "`X` is none of"),
        ("capture > \"e4\"", "\"e4\"", "one of true, false"),
        ("side = white", "white", "double quotes"),
        ("piece = \"pwan\"", "\"pwan\"", "one of pawn"),
        ("P + check > 1", "check", "a number is needed"),
        ("ply = \"1\"", "\"1\"", "is a number"),
        ("check && capture", "&", "write `and`"),
        ("é or (check", "(", "never closed"),
        ("White ~ \"(\"", "\"(\"", "no regular expression"),
        ("holds(check, 0)", "0", "from 1"),
        ("moves(\"e4 Zz\")", "\"e4 Zz\"", "`Zz` is no move"),
        ("1 < ply < 3", "<", "joined by `and`"),
    ] {
        let error = Selection::new().query(text).unwrap_err();
        assert_eq!(&text[error.span()], place, "{error}");
        assert!(error.cause().contains(cause), "{error}");
    }
    let error = Selection::new()
        .query("é and P[d9]")
        .unwrap_err()
        .to_string();
    assert!(error.ends_with("\n  é and P[d9]\n          ^^"), "{error}");
    let deep = Selection::new()
        .query(&"not (".repeat(50_000))
        .unwrap_err()
        .to_string();
    assert!(deep.contains("at most 64") && deep.len() < 300, "{deep}");
}

#[test]
fn a_condition_is_one_comparison() {
    for text in [
        "Result=1-0 or Result=0-1",
        "Result=1-0 or 0-1",
        "White=\"a\" AND Black=\"b\"",
        "White~a||Black~b",
    ] {
        assert!(
            Selection::new()
                .condition(text)
                .unwrap_err()
                .cause()
                .contains("more than one"),
            "{text}"
        );
    }
    for text in ["Event=Rock and Roll", "Event=\"a or b=c\""] {
        assert!(Selection::new().condition(text).is_ok(), "{text}");
    }
}
