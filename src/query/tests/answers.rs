//! Arithmetic, the inverse of a selection, and the fields of players, quality and repertoires.

use super::{matching, query};
use crate::{ReadOptions, Repertoire, Selection};

const GAME: &str = r#"[White "Alpha"]
[Black "Beta"]
[Result "0-1"]
[Date "????.??.??"]
[UTCDate "2021.05.01"]
[WhiteElo "2000"]
[BlackElo "2301"]
[TimeControl "140+1"]

1. f3 {[%eval -0.6] [%clk 0:02:20]} e5 {[%eval -0.5]} 2. g4 {[%eval #-1]} Qh4# 0-1"#;

const EVERYWHERE: &[u32] = &[0, 1, 2, 3, 4];

fn assert_all(game: &str, cases: &[(&str, &[u32])]) {
    for (text, wanted) in cases {
        assert_eq!(matching(&query(text), game), *wanted, "{text}");
    }
}

#[test]
fn products_bind_tighter_than_sums_and_keep_fractions() {
    assert_all(
        GAME,
        &[
            ("abs(WhiteElo - BlackElo) = 301", EVERYWHERE),
            ("(WhiteElo + BlackElo) / 2 = 2150.5", EVERYWHERE),
            ("WhiteElo + 100 * 2 = 2200", EVERYWHERE),
            ("WhiteElo / 100 / 2 * -4 = -40", EVERYWHERE),
            ("WhiteElo / (P - p) >= 0 or WhiteElo / 0 < 0", &[]),
            ("abs(cp_after) * 2 > 100", &[1]),
            ("P[4] * 2 + P[3] = 3", &[3, 4]),
            ("flip(abs(P[5]) * 2 = 2)", &[]),
            ("flip(abs(P[4] - 3) * 2 = 4)", &[2, 3, 4]),
        ],
    );
    let drawn = "[TimeControl \"40/7200\"]\n[Result \"1/2-1/2\"]\n[Ratio \"0.6\"]\n\n1/2-1/2";
    let text = "Result = 1/2-1/2 and 40/7200 = TimeControl and Ratio > 1/2";
    assert_all(drawn, &[(text, &[0])]);
    for faulty in ["abs(1, 2)", "abs(side)", "White * 2 > 1", "P * > 1"] {
        assert!(Selection::new().query(faulty).is_err(), "{faulty}");
    }
}

#[test]
fn fields_of_the_players_and_their_moves() {
    assert_all(
        GAME,
        &[
            (
                r#"year = 2021 and score = 0 and speed = "blitz""#,
                EVERYWHERE,
            ),
            (r#"mover = "Beta" and opponent = White"#, &[2, 4]),
            (
                "mover_elo - opponent_elo = 301 and mover_score = 1",
                &[2, 4],
            ),
            ("clock_before = 140 and not berserk", &[3]),
            ("from_square = 59 and to_square = 31", &[4]),
            (r#"legal_uci_before ~ "^a2a3 a2a4 b1a3 b1c3 b2b3""#, &[1, 3]),
            (r#"judgement = "inaccuracy""#, &[1]),
            (r#"judgement = "blunder" and win_after < 2.5"#, &[3]),
            ("mate_before = -1 and not accuracy", &[4]),
            // The losses are 75 and 950 for White, and 10 for Black.
            ("white_acpl = 513 and black_acpl = 10", EVERYWHERE),
        ],
    );
    let with_gap = GAME.replace("{[%eval -0.5]}", "");
    assert_all(&with_gap, &[("white_accuracy or black_acpl", &[])]);
    let unfinished = GAME.replace("Qh4#", "d5");
    assert_all(&unfinished, &[("white_accuracy or black_acpl", &[])]);
}

#[test]
fn speeds_begin_at_their_limits() {
    for (control, speed) in [
        ("29+0", "ultrabullet"),
        ("0+1", "bullet"),
        ("179", "bullet"),
        ("479", "blitz"),
        ("1/10", "blitz"),
        ("360+3", "rapid"),
        ("900+15", "classical"),
        ("40/7200:3600", "classical"),
        ("1/86400", "correspondence"),
        ("10/4320000", "correspondence"),
    ] {
        let game = format!("[TimeControl \"{control}\"]\n\n*");
        assert_all(&game, &[(&format!("speed = \"{speed}\""), &[0])]);
    }
    assert_all("[TimeControl \"-\"]\n\n*", &[("speed", &[])]);
}

#[test]
fn flip_swaps_the_fields_that_have_a_colour() {
    assert_all(
        GAME,
        &[
            ("flip(score = 1)", EVERYWHERE),
            ("flip(white_acpl = 10)", EVERYWHERE),
            ("flip(win_after > 97)", &[3]),
            ("flip(mate_before = 1)", &[4]),
            ("flip(from_square = 3 and to_square = 39)", &[4]),
            (r#"flip(side = "white" and mover = "Beta")"#, &[2, 4]),
            (r#"flip(legal_uci_before = "d1h5")"#, &[4]),
        ],
    );
    let game = "[FEN \"r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1\"]\n\n1. Rh2 Ra7 *";
    assert_all(game, &[("castling_rights_before = 9", &[1])]);
    assert_all(game, &[("flip(castling_rights_before = 2)", &[2])]);
}

#[test]
fn a_records_own_tag_or_opcode_wins() {
    let game = "[Board \"3\"]\n[Score \"7\"]\n[Speed \"Blitz\"]\n[Opponent \"X\"]\n\n1. e4 1-0";
    assert_all(
        game,
        &[
            ("board = 3 and score * 2 = 14", &[0, 1]),
            (r#"speed = "Blitz" and opponent = "X""#, &[0, 1]),
            (r#"speed = "fast" or flip(score = -6)"#, &[]),
        ],
    );
    let line = "4k3/8/8/8/8/8/8/4K3 w - - speed 40; accuracy 91;";
    assert_all(line, &[("speed > 30 and accuracy != 90", &[0])]);
}

#[test]
fn the_inverse_takes_the_other_records_whole() {
    for (selection, wanted) in [
        (query("checkmate"), &[][..]),
        (query("castling"), EVERYWHERE),
        (query("WhiteElo = 2000"), &[]),
        (query("WhiteElo = 1"), EVERYWHERE),
        (query("checkmate").records(1..=2), EVERYWHERE),
        (Selection::new().sample(1.0, 0), &[]),
        (Selection::new().sample(0.0, 0), EVERYWHERE),
    ] {
        assert_eq!(matching(&selection.invert(true), GAME), wanted);
    }
}

#[test]
fn each_line_deviates_once() {
    let prepared = "1. d4 Nf6 (1... d5 2. c4 e6 3. Nc3 Nf6 4. Bg5) 2. c4 e6 3. Nc3 Bb4 *";
    let repertoire = Repertoire::from_pgn(prepared.as_bytes(), ReadOptions::default()).unwrap();
    let found = |text, game| {
        let selection = query(text).in_variations(true);
        matching(&selection.repertoire(repertoire.clone()), game)
    };
    let transposed = "1. c4 e6 2. Nc3 d5 3. d4 Nf6 4. cxd5 *";
    assert_eq!(found("in_repertoire", transposed), [6]);
    assert_eq!(found("deviation", transposed), [1]);
    assert_eq!(found(r#"repertoire_moves = "Bg5""#, transposed), [7]);
    let branched = "1. d4 f5 (1... d5 2. Nf3) (1... e6) 2. c4 *";
    assert_eq!(found("deviation", branched), [2, 4, 5]);
}
