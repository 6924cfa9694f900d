//! A small table that is an answer: named columns, and rows that are all in memory.

use serde_json::Value as Cell;

use crate::fields::{Field, Sink, TableFormat, TextSink, Value};

/// The answer of a job such as [`Standings`](crate::jobs::Standings). Each cell is a value of
/// `serde_json`, and is null where there is nothing to say.
///
/// ```
/// let mut table = chesskit::Table::new(["player", "points"]);
/// table.push(["Tal, M".into(), 6.5.into()]);
/// assert_eq!(table.cell(0, "points").unwrap(), 6.5);
/// assert_eq!(table.to_csv(), "player,points\n\"Tal, M\",6.5\n");
/// assert_eq!(table.to_json_lines(), "{\"player\":\"Tal, M\",\"points\":6.5}\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row. Cells that are missing at its end are null.
    ///
    /// # Panics
    ///
    /// If there are more cells than columns.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut row = Vec::with_capacity(self.columns.len());
        row.extend(cells);
        assert!(row.len() <= self.columns.len(), "more cells than columns");
        row.resize(self.columns.len(), Cell::Null);
        self.rows.push(row);
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Each row has a cell for each column.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// Rows count from 0. `None` if there is no such row or column.
    pub fn cell(&self, row: usize, column: &str) -> Option<&Cell> {
        let column = self.columns.iter().position(|name| name == column)?;
        Some(&self.rows.get(row)?[column])
    }

    /// A JSON object on each line.
    pub fn to_json_lines(&self) -> String {
        self.to_text(TableFormat::JsonLines)
    }

    /// CSV under a header. A `'` stands before text that a spreadsheet would run as a formula.
    pub fn to_csv(&self) -> String {
        self.to_text(TableFormat::Csv)
    }

    /// The same as [`to_csv`](Table::to_csv), with tabs.
    pub fn to_tsv(&self) -> String {
        self.to_text(TableFormat::Tsv)
    }

    fn to_text(&self, format: TableFormat) -> String {
        let fields: Vec<Field> = self.columns.iter().map(|name| Field::tag(name)).collect();
        let mut sink = TextSink::new(&fields, format, true);
        let mut text = sink.header(&fields);
        let mut list = String::new();
        for row in &self.rows {
            for (column, cell) in row.iter().enumerate() {
                sink.put(&mut text, column, value(cell, &mut list));
            }
            sink.end_row(&mut text);
        }
        String::from_utf8(text).expect("every cell is UTF-8")
    }
}

/// `list` is room for the text of a list of counts.
fn value<'a>(cell: &'a Cell, list: &'a mut String) -> Value<'a> {
    match cell {
        Cell::Null => Value::Null,
        Cell::Bool(truth) => Value::Boolean(*truth),
        Cell::Number(number) => match number.as_i64() {
            Some(whole) => Value::Integer(whole),
            None => number.as_f64().map_or(Value::Null, Value::Float),
        },
        Cell::String(text) => Value::Text(text.as_bytes()),
        Cell::Array(counts) if counts.iter().all(Cell::is_i64) => {
            let counts: Vec<String> = counts.iter().map(Cell::to_string).collect();
            *list = counts.join(" ");
            Value::Integers(list.as_bytes())
        }
        other => {
            *list = other.to_string();
            Value::Json(list.as_bytes())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_and_csv_have_the_same_rows_and_no_formula() {
        let mut table = Table::new(["=name", "pairs", "elo"]);
        table.push(["=1+1".into(), vec![1, 2].into(), (-8.5).into()]);
        table.push(["a\"b".into(), Cell::Null, f64::INFINITY.into()]);
        assert_eq!(
            table.to_csv(),
            "'=name,pairs,elo\n'=1+1,1 2,-8.5\n\"a\"\"b\",,\n"
        );
        assert_eq!(
            table.to_json_lines(),
            "{\"=name\":\"=1+1\",\"pairs\":[1,2],\"elo\":-8.5}\n\
             {\"=name\":\"a\\\"b\",\"pairs\":null,\"elo\":null}\n"
        );
    }
}
