//! Records at and past the limits cost themselves and nothing else.

use super::*;

/// The findings for a game between two bad ones, whose lines show that the count has stayed right.
fn rules_among_neighbours(middle: &str) -> Vec<String> {
    let text = bad() + middle + &bad();
    let mut rows = Sandbox::new()
        .write("a.pgn", &text)
        .run("validate --format json a.pgn")
        .exits(1)
        .rows();
    assert_eq!(rows.pop().unwrap()["records"], 3);
    let last = rows.pop().unwrap();
    assert_eq!(
        (&last["record"], &last["line"]),
        (&3.into(), &(text.lines().count() - 1).into())
    );
    rows[1..]
        .iter()
        .map(|row| row["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn variations_nest_a_thousand_deep() {
    let nested = |depth: usize| {
        game(
            "A",
            &format!("1. e4 {}{}", "(1. d4 ".repeat(depth), ")".repeat(depth)),
        )
    };
    assert_eq!(rules_among_neighbours(&nested(1000)), [""; 0]);
    assert_eq!(rules_among_neighbours(&nested(1001)), ["limit-exceeded"]);
    for threads in [1, 2] {
        assert_eq!(
            pipe(&format!("export --fields tree -j {threads}"), nested(1000))
                .exits(0)
                .text()
                .matches("\"d4\"")
                .count(),
            1000
        );
    }
}

#[test]
fn a_record_over_64_mib_is_stepped_over_and_still_copied() {
    let with_comment = |mib: usize| {
        game(
            "A",
            &format!(
                "1. e4 {{{}}}",
                format!("{}\n", "x".repeat(1023)).repeat(mib << 10)
            ),
        )
    };
    assert_eq!(rules_among_neighbours(&with_comment(63)), [""; 0]);
    assert_eq!(
        rules_among_neighbours(&with_comment(66)),
        ["limit-exceeded"]
    );
    let text = good() + &with_comment(66) + &good();
    assert!(
        Sandbox::new()
            .write("a.pgn", &text)
            .run("fmt a.pgn")
            .exits(1)
            .text()
            == text
    );
}

#[test]
fn a_line_over_64_mib_costs_no_other_position() {
    let text = format!(
        "{PINNED}\n{PINNED} c0 \"{}\";\n{PINNED}\n",
        "x".repeat(65 << 20)
    );
    assert_eq!(
        Sandbox::new()
            .write("a.epd", text)
            .run("fen a.epd")
            .exits(1)
            .says("a.epd:2:1: error[limit-exceeded]")
            .lines()
            .len(),
        2
    );
}

#[test]
fn a_hopeless_file_is_counted_and_not_printed() {
    let run = pipe("validate", bad().repeat(500))
        .exits(1)
        .says("500  error[illegal-move]")
        .says("480 findings not shown");
    assert_eq!(run.text().matches("error[").count(), 20);
    let capped = pipe("validate --format json --max-findings 3", bad().repeat(500));
    assert_eq!(
        (capped.rows().len(), &capped.summary()["errors"]),
        (4, &500.into())
    );
    assert_eq!(
        pipe("validate -q", bad()).exits(1).says("1 error").text(),
        ""
    );
}
