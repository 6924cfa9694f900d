//! A small table that is an answer: named columns, and rows that are all in memory.

use crate::fields::{Field, Sink, TableFormat, TextSink, Value};

/// The answer of a job such as [`Standings`](crate::jobs::Standings).
///
/// ```
/// use chesskit::{Cell, Table};
///
/// let mut table = Table::new(["player", "points"]);
/// table.push(["Tal, M".into(), 6.5.into()]);
/// assert_eq!(table.cell(0, "points"), Some(&Cell::Float(6.5)));
/// assert_eq!(table.to_csv(), "player,points\n\"Tal, M\",6.5\n");
/// assert_eq!(table.to_json_lines(), "{\"player\":\"Tal, M\",\"points\":6.5}\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// One value of a [`Table`], which has an example.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// No value: `null` in JSON, and an empty cell in CSV.
    #[default]
    Absent,
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A number that is not rounded.
    Float(f64),
    /// Any text, which may come from the input.
    Text(String),
    /// A list of counts.
    Counts(Vec<u64>),
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row. Cells that are missing at its end are absent.
    ///
    /// # Panics
    ///
    /// If there are more cells than columns.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut row = Vec::with_capacity(self.columns.len());
        row.extend(cells);
        assert!(row.len() <= self.columns.len(), "more cells than columns");
        row.resize(self.columns.len(), Cell::Absent);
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
                sink.put(&mut text, column, cell.value(&mut list));
            }
            sink.end_row(&mut text);
        }
        String::from_utf8(text).expect("every cell is UTF-8")
    }
}

impl Cell {
    /// Its number, if it is an integer or a float.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Cell::Integer(number) => Some(number as f64),
            Cell::Float(number) => Some(number),
            _ => None,
        }
    }

    fn value<'a>(&'a self, list: &'a mut String) -> Value<'a> {
        match self {
            Cell::Boolean(truth) => Value::Boolean(*truth),
            Cell::Integer(number) => Value::Integer(*number),
            Cell::Float(number) if number.is_finite() => Value::Float(*number),
            Cell::Absent | Cell::Float(_) => Value::Null,
            Cell::Text(text) => Value::Text(text.as_bytes()),
            Cell::Counts(_) => {
                *list = self.to_string();
                Value::Integers(list.as_bytes())
            }
        }
    }
}

/// Without quotes, and with spaces in a list. An absent value is nothing.
impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Cell::Absent => Ok(()),
            Cell::Boolean(truth) => truth.fmt(formatter),
            Cell::Integer(number) => number.fmt(formatter),
            Cell::Float(number) => number.fmt(formatter),
            Cell::Text(text) => text.fmt(formatter),
            Cell::Counts(counts) => {
                let counts: Vec<String> = counts.iter().map(u64::to_string).collect();
                counts.join(" ").fmt(formatter)
            }
        }
    }
}

impl From<bool> for Cell {
    fn from(truth: bool) -> Cell {
        Cell::Boolean(truth)
    }
}

impl From<i64> for Cell {
    fn from(number: i64) -> Cell {
        Cell::Integer(number)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Cell {
        i64::try_from(count).map_or(Cell::Float(count as f64), Cell::Integer)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Cell {
        Cell::Float(number)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell::Text(text)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Absent, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_and_csv_have_the_same_rows_and_no_formula() {
        let mut table = Table::new(["=name", "pairs", "elo"]);
        table.push(["=1+1".into(), Cell::Counts(vec![1, 2]), (-8.5).into()]);
        table.push(["a\"b".into(), Cell::Absent, f64::INFINITY.into()]);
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
