//! The next moves as tables: with their counts for programs, and with shares for people.

use crate::{
    Cell, Table,
    cli::table::{Format, Look},
    jobs::{BookMove, NextMove},
};

pub(super) const GAMES: Look = Look {
    percentages: &["Share", "White", "Draws", "Black"],
    decimals: &[("Elo", 0)],
    bar: Some("Games"),
    title: None,
};

pub(super) const BOOK: Look = Look {
    bar: Some("Weight"),
    ..GAMES
};

pub(super) fn of_games(moves: &[NextMove], format: Format) -> Table {
    let total = moves.iter().map(|next| next.games).sum();
    let columns = match format {
        Format::Table => "Move Games Share White Draws Black Elo Year",
        _ => "san uci games white draws black mover_elo year",
    };
    let mut table = Table::new(columns.split(' '));
    for next in moves {
        let results = [next.white, next.draws, next.black];
        let mut row = vec![next.san.as_str().into()];
        if format == Format::Table {
            row.extend([next.games.into(), share(next.games, total)]);
            row.extend(results.map(|count| share(count, results.iter().sum())));
        } else {
            row.extend([next.uci.as_str().into(), next.games.into()]);
            row.extend(results.map(Cell::from));
        }
        row.extend([next.mover_elo.into(), next.year.into()]);
        table.push(row);
    }
    table
}

pub(super) fn of_book(moves: &[BookMove], format: Format) -> Table {
    let total = moves.iter().map(|next| next.weight).sum();
    let mut table = Table::new(match format {
        Format::Table => ["Move", "Weight", "Share"],
        _ => ["san", "uci", "weight"],
    });
    for next in moves {
        let (san, weight) = (next.san.as_str().into(), next.weight.into());
        table.push(match format {
            Format::Table => [san, weight, share(next.weight, total)],
            _ => [san, next.uci.as_str().into(), weight],
        });
    }
    table
}

fn share(count: u64, total: u64) -> Cell {
    (total > 0).then(|| count as f64 / total as f64).into()
}
