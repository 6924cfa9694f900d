//! The next moves for people, with shares in place of counts.

use serde_json::Value as Cell;

use crate::{Table, cli::table::Look};

pub(super) const GAMES: Look = Look {
    name: "Moves",
    percentages: &["Share", "White", "Draws", "Black"],
    decimals: &[("Elo", 0)],
    bar: Some("Games"),
    title: None,
};

pub(super) const BOOK: Look = Look {
    bar: Some("Weight"),
    ..GAMES
};

pub(super) fn of_games(moves: &Table) -> Table {
    let total = total(moves, "games");
    let mut table = Table::new("Move Games Share White Draws Black Elo Year".split(' '));
    for row in 0..moves.rows().len() {
        let cell = |column| moves.cell(row, column).cloned().into();
        let results = ["white", "draws", "black"].map(|column| count(moves, row, column));
        let mut cells = vec![
            cell("san"),
            cell("games"),
            share(count(moves, row, "games"), total),
        ];
        cells.extend(results.map(|count| share(count, results.iter().sum())));
        cells.extend([cell("mover_elo"), cell("year")]);
        table.push(cells);
    }
    table
}

pub(super) fn of_book(moves: &Table) -> Table {
    let total = total(moves, "weight");
    let mut table = Table::new(["Move", "Weight", "Share"]);
    for row in 0..moves.rows().len() {
        let (san, weight) = (moves.cell(row, "san").cloned(), count(moves, row, "weight"));
        table.push([san.into(), weight.into(), share(weight, total)]);
    }
    table
}

fn count(moves: &Table, row: usize, column: &str) -> u64 {
    moves.cell(row, column).and_then(Cell::as_u64).unwrap_or(0)
}

fn total(moves: &Table, column: &str) -> u64 {
    (0..moves.rows().len())
        .map(|row| count(moves, row, column))
        .sum()
}

fn share(count: u64, total: u64) -> Cell {
    (total > 0).then(|| count as f64 / total as f64).into()
}
