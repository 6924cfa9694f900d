//! The one printer of tables that are answers: aligned text, HTML, JSON Lines, CSV or TSV.

mod page;

use std::path::Path;

use anstyle::AnsiColor;
use clap::ValueEnum;
use serde_json::Value as Cell;
use unicode_width::UnicodeWidthStr;

use super::console::{BOLD, Palette};
use crate::{Database, Error, Output, Table, Writer, text::printable};

const BAR_WIDTH: u64 = 30;

/// A wider cell does not widen its column, so one odd value cannot stretch every row.
const MAX_WIDTH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Table,
    Json,
    Csv,
    Tsv,
    Html,
}

impl Format {
    /// The format that was asked for, or else the one that the output's name promises.
    pub(crate) fn choose(asked: Option<Format>, output: Option<&Path>) -> Format {
        let name = output.map_or(String::new(), |path| path.to_string_lossy().to_lowercase());
        let name = name.trim_end_matches(".zst").trim_end_matches(".gz");
        asked.unwrap_or(match name.rsplit_once('.') {
            Some((_, "json" | "jsonl" | "ndjson")) => Format::Json,
            Some((_, "csv")) => Format::Csv,
            Some((_, "tsv")) => Format::Tsv,
            Some((_, "html" | "htm")) => Format::Html,
            _ => Format::Table,
        })
    }

    /// Only a page may have the name of one.
    pub(crate) fn create<'a>(
        self,
        output: Output<'a>,
        database: &Database,
    ) -> Result<Writer<'a>, Error> {
        match (self, output.extension().as_deref()) {
            (Format::Html, Some("htm")) => output.create_as("htm", database),
            (Format::Html, _) => output.create_as("html", database),
            _ => output.create(database),
        }
    }
}

/// How a table looks to people. Columns are named, and a name that the table lacks is ignored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look<'a> {
    /// The title of a page.
    pub(crate) name: &'a str,
    /// Fractions from 0 to 1, which are shown as percentages.
    pub(crate) percentages: &'a [&'a str],
    /// The decimal places of some columns. The others get what their values need, up to two.
    pub(crate) decimals: &'a [(&'a str, usize)],
    /// The count that a bar shows at the end of each row.
    pub(crate) bar: Option<&'a str>,
    /// Rows with the same value here make a table of their own, under that value as its title. Such
    /// a table has only the columns in which it has a value.
    pub(crate) title: Option<&'a str>,
}

/// The rows under one title.
struct Part {
    heading: Option<String>,
    columns: Vec<Column>,
    rows: usize,
    /// What the bar of each row shows. It is empty if there are no bars.
    counts: Vec<u64>,
}

/// One column as text, with its name as the first cell.
struct Column {
    cells: Vec<String>,
    width: usize,
    is_numeric: bool,
}

impl Look<'_> {
    pub(crate) fn print(self, table: &Table, format: Format, palette: Palette) -> String {
        match format {
            Format::Table => self.aligned(table, palette),
            Format::Json => table.to_json_lines(),
            Format::Csv => table.to_csv(),
            Format::Tsv => table.to_tsv(),
            Format::Html => self.page(table),
        }
    }

    /// A table without rows is no text at all.
    pub(crate) fn aligned(self, table: &Table, palette: Palette) -> String {
        let mut texts = Vec::new();
        for part in self.parts(table, "-") {
            let mut text = String::new();
            if let Some(heading) = &part.heading {
                text = palette.paint(BOLD, heading) + "\n";
            }
            text += &palette.paint(BOLD, line(&part.columns, 0).trim_end());
            text += "\n";
            let largest = part.counts.iter().copied().max().unwrap_or(0).max(1);
            for row in 0..part.rows {
                let line = line(&part.columns, row + 1);
                if let Some(&count @ 1..) = part.counts.get(row) {
                    text += &line;
                    text += &palette.paint(AnsiColor::Cyan.on_default(), bar(count, largest));
                } else {
                    text += line.trim_end();
                }
                text += "\n";
            }
            texts.push(text);
        }
        texts.join("\n")
    }

    /// The table as text, divided by its titles. `absent` stands in a cell without a value.
    fn parts(self, table: &Table, absent: &str) -> Vec<Part> {
        let names = table.columns();
        let title = names.iter().position(|name| Some(&**name) == self.title);
        let bar = names.iter().position(|name| Some(&**name) == self.bar);
        let part = |rows: &[Vec<Cell>]| {
            let heading = title.and_then(|at| match &rows[0][at] {
                Cell::Null if rows.len() == table.rows().len() => None,
                Cell::Null => Some(format!("(no {})", names[at])),
                value => Some(printable(&plain(value))),
            });
            let has_value = |at: usize| rows.iter().any(|row| row[at] != Cell::Null);
            let shown =
                (0..names.len()).filter(|&at| title.is_none_or(|it| it != at && has_value(at)));
            let count = |row: &Vec<Cell>| Some(row[bar?].as_f64().unwrap_or(0.0) as u64);
            Part {
                heading,
                columns: shown
                    .map(|at| self.column(&names[at], at, rows, absent))
                    .collect(),
                rows: rows.len(),
                counts: rows.iter().filter_map(count).collect(),
            }
        };
        let has_same_title = |a: &Vec<Cell>, b: &Vec<Cell>| title.is_none_or(|at| a[at] == b[at]);
        table.rows().chunk_by(has_same_title).map(part).collect()
    }

    fn column(self, name: &str, at: usize, rows: &[Vec<Cell>], absent: &str) -> Column {
        let values = || rows.iter().map(|row| &row[at]);
        let is_exact = |places: &usize| {
            let scale = 10_f64.powi(*places as i32);
            values()
                .filter_map(Cell::as_f64)
                .all(|it| (it * scale).fract() == 0.0)
        };
        let chosen = self.decimals.iter().find(|(column, _)| *column == name);
        let places = chosen.map_or_else(|| (0..2).find(is_exact).unwrap_or(2), |it| it.1);
        let is_percentage = self.percentages.contains(&name);
        let text = |cell: &Cell| match cell.as_f64().filter(|_| cell.is_f64()) {
            Some(share) if is_percentage => rounded(100.0 * share, 1) + "%",
            Some(number) => rounded(number, places),
            None if cell.is_null() => absent.to_owned(),
            None => printable(&plain(cell)),
        };
        let cells: Vec<String> = [printable(name)]
            .into_iter()
            .chain(values().map(text))
            .collect();
        let widths = cells.iter().map(|cell| cell.width());
        Column {
            width: widths
                .filter(|&width| width <= MAX_WIDTH)
                .max()
                .unwrap_or(0),
            is_numeric: values().all(|cell| *cell == Cell::Null || cell.as_f64().is_some()),
            cells,
        }
    }
}

/// Without quotes, and with spaces in a list.
fn plain(cell: &Cell) -> String {
    match cell {
        Cell::String(text) => text.clone(),
        Cell::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Formatting alone would round a half to the even digit.
fn rounded(number: f64, places: usize) -> String {
    let scale = 10_f64.powi(places as i32);
    format!("{:.places$}", (number * scale + 0.5).floor() / scale)
}

/// Each cell is followed by two spaces.
fn line(columns: &[Column], index: usize) -> String {
    let mut line = String::new();
    for column in columns {
        let cell = &column.cells[index];
        let padding = " ".repeat(column.width.saturating_sub(cell.width()));
        if column.is_numeric {
            line.extend([&padding, cell, "  "]);
        } else {
            line.extend([cell, &padding, "  "]);
        }
    }
    line
}

/// To an eighth of a column. Any count above zero shows.
pub(crate) fn bar(count: u64, largest: u64) -> String {
    let eighths = (count * BAR_WIDTH * 8).div_ceil(largest) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_and_accents_align_and_escapes_are_harmless() {
        let mut table = Table::new(["player", "score", "points"]);
        table.push(["丁立人".into(), 0.0625.into(), 10.0.into()]);
        table.push(["Re\u{301}ti".into(), Cell::Null, 2.5.into()]);
        table.push(["\x1b[2J\n".into(), 1.0.into(), 0.0.into()]);
        let look = Look {
            percentages: &["score"],
            ..Look::default()
        };
        let lines = [
            "player   score  points\n",
            "丁立人    6.3%    10.0\n",
            "Re\u{301}ti         -     2.5\n",
            "␛[2J␊   100.0%     0.0\n",
        ];
        assert_eq!(look.aligned(&table, Palette::default()), lines.concat());
    }

    #[test]
    fn a_title_starts_a_table_with_its_own_columns() {
        let mut table = Table::new(["event", "player", "elo"]);
        table.push(["A".into(), "Ann".into(), 2000.into()]);
        table.push([Cell::Null, "Bob".into()]);
        let look = Look {
            title: Some("event"),
            ..Look::default()
        };
        let text = "A\nplayer   elo\nAnn     2000\n\n(no event)\nplayer\nBob\n";
        assert_eq!(look.aligned(&table, Palette::default()), text);
    }
}
