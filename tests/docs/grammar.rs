//! Runs each row of the tables of examples in `docs/grammar.md`.

use chesskit::{CastlingStyle, EnPassantMode, Epd, Games, PgnOptions, Position, Validator};

const PAGE: &str = include_str!("../../docs/grammar.md");
const HEADER: &str = "| Text | Read as | Findings |\n|---|---|---|\n";

/// The three cells of each row of examples in `part` of the page.
fn rows(part: &str) -> Vec<[&str; 3]> {
    let mut rows = Vec::new();
    for table in part.split(HEADER).skip(1) {
        for row in table.lines().take_while(|line| line.starts_with('|')) {
            let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
            rows.push(cells.try_into().unwrap());
        }
    }
    assert!(!rows.is_empty());
    rows
}

fn findings(text: &str) -> String {
    let mut rules = Vec::new();
    Validator::new()
        .validate(text.as_bytes(), |found| {
            rules.push(format!("`{}`", found.rule))
        })
        .unwrap();
    rules.join(", ")
}

fn games(text: &str) -> String {
    let mut cells = Vec::new();
    for game in Games::new(text.as_bytes()) {
        let Ok(game) = game else {
            cells.push("refused".to_owned());
            continue;
        };
        let pgn = game.to_pgn(&PgnOptions::default().width(0));
        let (_tags, movetext) = pgn.split_once("\n\n").unwrap();
        cells.push(format!("`{}`", movetext.trim_end()));
    }
    cells.join(", ")
}

fn position_line(text: &str) -> String {
    if let Ok(position) = text.parse::<Position>() {
        let castling = if position.is_chess960() {
            CastlingStyle::Shredder
        } else {
            CastlingStyle::XFen
        };
        format!("`{}`", position.to_fen(EnPassantMode::Always, castling))
    } else if let Ok(epd) = text.parse::<Epd>() {
        format!("`{}`", epd.to_line(EnPassantMode::Always))
    } else {
        "refused".to_owned()
    }
}

fn check(part: &str, read: fn(&str) -> String) {
    for [cell, read_as, rules] in rows(part) {
        let text = cell.trim_matches('`').replace('⏎', "\n");
        assert_eq!([read(&text), findings(&text)], [read_as, rules], "{cell}");
    }
}

#[test]
fn the_examples_of_the_grammar_are_true() {
    let (pgn, positions) = PAGE.split_once("\n## FEN\n").unwrap();
    check(pgn, games);
    check(positions, position_line);
}
