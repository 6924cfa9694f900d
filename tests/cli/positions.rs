//! `fen` and `epd`.

use super::*;

#[test]
fn the_three_conventions() {
    let fields = |mode: &str| {
        let run = pipe(
            &format!("fen --ep-mode={mode}"),
            include_str!("../../fixtures/positions.fen"),
        )
        .exits(0);
        run.lines()
            .iter()
            .map(|fen| fen.split(' ').nth(3).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        ["always", "original", "capturable", "xfen", "legal"].map(fields),
        ["e3 d6 d6", "e3 d6 d6", "- d6 d6", "- d6 d6", "- - d6"]
    );
}

#[test]
fn a_lost_square_is_never_guessed_and_is_mentioned_once() {
    let run = pipe("fen --ep-mode=always", format!("{AFTER_E4_E5}\n").repeat(2)).exits(0);
    assert_eq!(
        (run.lines(), run.stderr.matches("only the moves").count()),
        (vec![AFTER_E4_E5; 2], 1)
    );
    assert_eq!(pipe("fen --ep-mode=always startpos", "").stderr, "");
}

#[test]
fn plies_are_chosen_with_both_ends_included() {
    let turns = |at: &str| {
        let run = pipe(&format!("fen --at {at}"), "1. e4 e5 (1... c5) 2. Nf3 *").exits(0);
        run.lines()
            .iter()
            .map(|fen| {
                format!(
                    "{}{}",
                    fen.rsplit(' ').next().unwrap(),
                    fen.split(' ').nth(1).unwrap()
                )
            })
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        ["end", "all", "0", "2", "1..2", "..1", "2..", "9"].map(turns),
        [
            "2b",
            "1w 1b 2w 2b",
            "1w",
            "2w",
            "1b 2w",
            "1w 1b",
            "2w 2b",
            ""
        ]
    );
}

#[test]
fn moves_are_played_first() {
    assert_eq!(
        pipe("fen startpos --moves 1.␣e4␣e7e5", "").exits(0).lines(),
        [AFTER_E4_E5]
    );
    pipe("fen --moves exd6", PINNED)
        .exits(1)
        .says("expose the king");
    pipe("fen startpos --moves e4␣oops", "")
        .exits(2)
        .says("`oops` is not a move");
    assert_eq!(
        pipe(
            "epd --moves Kd1",
            "k7/8/8/8/8/8/8/4K3 w - - bm Kd1; id \"a\";"
        )
        .lines(),
        ["k7/8/8/8/8/8/8/3K4 b - - id \"a\"; fmvn 1; hmvc 1;"]
    );
}

#[test]
fn unique_ignores_counters_and_a_square_that_cannot_be_used() {
    let input = format!(
        "{PINNED}\n{}\n{}\n",
        PINNED.replace("d6 0 2", "- 7 9"),
        PINNED.replace(" w - d6", " b - -")
    );
    assert_eq!(
        pipe("fen --ep-mode=always --unique", input).lines(),
        [PINNED, "k3r3/8/8/3pP3/8/8/8/4K3 b - - 0 2"]
    );
}

#[test]
fn invalid_records_follow_the_policy() {
    let input = format!("{AFTER_E4_E5}\nnonsense\n{AFTER_E4_E5}\n");
    for (policy, status, lines) in [
        ("report", 1, vec![AFTER_E4_E5; 2]),
        ("skip", 0, vec![AFTER_E4_E5; 2]),
        ("keep", 1, vec![AFTER_E4_E5, "nonsense", AFTER_E4_E5]),
        ("stop", 1, vec![AFTER_E4_E5]),
    ] {
        let run = pipe(&format!("fen --on-invalid {policy}"), &input).exits(status);
        assert_eq!(
            (run.lines(), run.stderr.contains("<stdin>:2:1")),
            (lines, policy != "skip")
        );
    }
}

#[test]
fn a_fault_beside_the_main_line_holds_nothing_back() {
    let run = pipe(
        "fen",
        "[Result \"1-0\"]\n[Date \"x\"]\n\n1. e4+ (1. Ke3) e5 0-1",
    )
    .exits(0);
    assert_eq!((run.lines(), run.stderr.as_str()), (vec![AFTER_E4_E5], ""));
}

#[test]
fn repair_drops_only_what_the_board_rules_out() {
    let run = pipe("fen --repair", "r3k3/8/8/8/8/8/8/4K2R w KQkq e6 0 1")
        .exits(0)
        .says("castling `Qk`")
        .says("no pawn on e5");
    assert_eq!(run.lines(), ["r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"]);
}

#[test]
fn castling_styles_and_counters() {
    let shuffled = "1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 3 9";
    assert_eq!(
        pipe("fen", shuffled).lines(),
        [shuffled.replace("HBhb", "KQkq")]
    );
    assert_eq!(
        pipe(
            "fen --chess960 --castling shredder",
            shuffled.replace("HBhb", "KQkq")
        )
        .lines(),
        [shuffled]
    );
    assert_eq!(
        pipe("epd", shuffled).lines(),
        ["1r4kr/8/8/8/8/8/8/1R4KR w HBhb - fmvn 9; hmvc 3;"]
    );
    assert_eq!(
        pipe("epd --castling xfen --no-counters", shuffled).lines(),
        ["1r4kr/8/8/8/8/8/8/1R4KR w KQkq -"]
    );
}

#[test]
fn uci_promotions_mean_the_same_in_every_language() {
    for (language, letter) in [("de", 'q'), ("fi", 'r'), ("fr", 'n')] {
        let run = pipe(
            &format!("fen --lang {language} --moves a7a8{letter}"),
            "4k3/P7/8/8/8/8/8/4K3 w - - 0 1",
        );
        assert_eq!(
            run.exits(0).text(),
            format!(
                "{}3k3/8/8/8/8/8/8/4K3 b - - 0 1\n",
                letter.to_ascii_uppercase()
            )
        );
    }
}
