//! The next moves as a table with bars.

use anstyle::AnsiColor;

use crate::{
    cli::{
        commands::stats::table::bar,
        console::{BOLD, Palette},
    },
    jobs::{BookMove, NextMove},
};

/// A move, the count that its bar shows, and any further columns.
struct Row<'a> {
    san: &'a str,
    count: u64,
    more: String,
}

pub(super) fn of_games(moves: &[NextMove], palette: Palette) -> String {
    let mut rows = Vec::new();
    for next in moves {
        let finished = next.white + next.draws + next.black;
        let results = [next.white, next.draws, next.black].map(|count| share(count, finished));
        rows.push(Row {
            san: &next.san,
            count: next.games,
            more: results.concat(),
        });
    }
    table("Games", "   White   Draws   Black", &rows, palette)
}

pub(super) fn of_book(moves: &[BookMove], palette: Palette) -> String {
    let mut rows = Vec::new();
    for next in moves {
        rows.push(Row {
            san: &next.san,
            count: next.weight,
            more: String::new(),
        });
    }
    table("Weight", "", &rows, palette)
}

/// A column of eight characters.
fn share(count: u64, total: u64) -> String {
    if total == 0 {
        format!("{:>8}", "-")
    } else {
        format!("{:7.1}%", 100.0 * count as f64 / total as f64)
    }
}

/// The rows come largest first.
fn table(title: &str, more_titles: &str, rows: &[Row<'_>], palette: Palette) -> String {
    let Some(largest) = rows.first().map(|row| row.count) else {
        return String::new();
    };
    let total = rows.iter().map(|row| row.count).sum();
    let width = title.len().max(largest.to_string().len());
    let heading = format!("Move     {title:>width$}   Share{more_titles}");
    let mut text = palette.paint(BOLD, heading) + "\n";
    for Row { san, count, more } in rows {
        text += &format!("{san:<8} {count:>width$}{}{more}", share(*count, total));
        if *count > 0 {
            text += "  ";
            text += &palette.paint(AnsiColor::Cyan.on_default(), bar(*count, largest));
        }
        text += "\n";
    }
    text
}
