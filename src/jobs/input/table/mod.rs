//! Tables as inputs: CSV, JSON Lines, Parquet and Arrow, and text with a record on each line.
//!
//! A [`TableReader`] cuts its input into blocks of whole rows. A worker then takes each row apart
//! with [`Table::read_row`].

#[cfg(feature = "parquet")]
pub(crate) mod arrow;
pub(crate) mod columns;
mod csv;
mod json;
mod reader;
mod text;

use std::{borrow::Cow, ops::Range, sync::Arc};

pub(crate) use columns::Columns;
pub(crate) use json::list_keys;
pub(crate) use reader::TableReader;

use crate::{
    jobs::output::TextOrigin,
    record::{Encoding, Row, RowFault},
    syntax::{
        Span,
        encoding::{Guess, decode, decode_as},
        leaf::skip_blank,
        sniff::Notation,
    },
};

/// What all the rows of one table share.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) format: Format,
    /// Whether the main column holds games or positions. `None` where each line decides for itself.
    notation: Option<Notation>,
    /// The notation of the first record whose notation can be recognised.
    pub(crate) first_notation: Notation,
    /// The text before the first row.
    pub(crate) head: Vec<u8>,
    /// The input has no text at all, and so no format.
    pub(crate) is_empty: bool,
    /// The kind of UTF-16 in which it is stored, if any.
    pub(crate) utf16: Option<Encoding>,
    /// The names and values of the columns that the folders of its path stand for.
    pub(crate) folders: Vec<(String, String)>,
}

#[derive(Debug)]
pub(crate) enum Format {
    /// One cell to a line, and no header.
    Lines,
    Csv(csv::Header),
    JsonLines(Columns),
    #[cfg(feature = "parquet")]
    Arrow(arrow::Layout),
}

/// Whole rows, as they are stored.
pub(crate) struct Block {
    pub(crate) is_first: bool,
    /// The lines before the block or, in Arrow, the rows.
    pub(crate) lines_before: u64,
    /// The bytes before the block, or 0 in Arrow.
    pub(crate) bytes_before: u64,
    pub(crate) rows: Rows,
}

pub(crate) enum Rows {
    /// The text of the rows, and the offset at which each one ends.
    Text(Vec<u8>, Vec<usize>),
    #[cfg(feature = "parquet")]
    Arrow(arrow_array::RecordBatch),
}

/// A row for a sink that writes it back.
#[derive(Clone)]
pub(crate) struct StoredRow {
    pub(crate) block: Arc<Block>,
    pub(crate) index: usize,
    pub(crate) origin: TextOrigin,
    /// In its text, where the main cell's value stands, unless the row has none.
    pub(crate) cell: Option<Span>,
}

impl StoredRow {
    /// The row's text as UTF-8.
    pub(crate) fn text(&self) -> Cow<'_, [u8]> {
        decode_as(self.origin.guess, self.block.text(self.index))
    }
}

impl Block {
    pub(crate) fn len(&self) -> usize {
        match &self.rows {
            Rows::Text(_, ends) => ends.len(),
            #[cfg(feature = "parquet")]
            Rows::Arrow(batch) => batch.num_rows(),
        }
    }

    /// A row with its line end. Arrow's rows have no text.
    pub(crate) fn text(&self, index: usize) -> &[u8] {
        match &self.rows {
            Rows::Text(text, ends) => {
                let start = index.checked_sub(1).map_or(0, |previous| ends[previous]);
                &text[start..ends[index]]
            }
            #[cfg(feature = "parquet")]
            Rows::Arrow(_) => &[],
        }
    }

    /// A row as UTF-8.
    pub(crate) fn decoded(&self, index: usize) -> (Cow<'_, [u8]>, Guess) {
        decode(self.text(index))
    }

    /// The size of the rows in bytes.
    pub(crate) fn size(&self) -> usize {
        match &self.rows {
            Rows::Text(text, _) => text.len(),
            #[cfg(feature = "parquet")]
            Rows::Arrow(batch) => arrow::size(batch),
        }
    }
}

impl Table {
    /// Whether a row holds data. A blank line or a repeated header does not.
    pub(crate) fn is_record(&self, block: &Block, index: usize) -> bool {
        let text = block.text(index);
        match &self.format {
            Format::Lines => !matches!(skip_blank(text), [] | [b'#', ..]),
            Format::Csv(header) => header.is_record(text),
            Format::JsonLines(_) => !skip_blank(text).is_empty(),
            #[cfg(feature = "parquet")]
            Format::Arrow(_) => true,
        }
    }

    /// `text` is the row as UTF-8. After a fault, `row` has no cells.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub(crate) fn read_row(
        &self,
        block: &Block,
        index: usize,
        text: &[u8],
        row: &mut Row,
    ) -> Result<(), RowFault> {
        row.clear();
        let result = match &self.format {
            Format::Lines => {
                let line = text.trim_ascii_end();
                let source = Span::new(0, line.len());
                row.main = Some(row.push("", source, |out| out.extend_from_slice(line)));
                Ok(())
            }
            Format::Csv(header) => header.read_row(text, row),
            Format::JsonLines(columns) => json::read_row(text, columns, row),
            #[cfg(feature = "parquet")]
            Format::Arrow(layout) => {
                if let Rows::Arrow(batch) = &block.rows {
                    layout.read_row(batch, index, row);
                }
                Ok(())
            }
        };
        for (name, value) in &self.folders {
            // In JSON Lines, each row has its own keys.
            if !row.has_column(name.as_bytes()) {
                row.push(name, Span::default(), |out| out.extend(value.bytes()));
            }
        }
        result.inspect_err(|_| row.clear())
    }

    /// Takes the folders of its path as columns, unless it has columns of those names itself.
    pub(crate) fn set_folders(&mut self, path: &str) {
        let own: Vec<String> = match &self.format {
            Format::Lines => return,
            Format::JsonLines(_) => Vec::new(),
            Format::Csv(header) => header.column_types().into_iter().map(|it| it.0).collect(),
            #[cfg(feature = "parquet")]
            Format::Arrow(layout) => layout
                .schema
                .fields()
                .iter()
                .map(|it| it.name().clone())
                .collect(),
        };
        self.folders = super::folder_columns(path);
        self.folders
            .retain(|(name, _)| !own.iter().any(|own| columns::is_same(own, name)));
    }

    /// Which rows of a Parquet file are read, counting from 0, if other shards read the rest.
    pub(crate) fn shard_rows(&self) -> Option<Range<u64>> {
        match &self.format {
            #[cfg(feature = "parquet")]
            Format::Arrow(layout) => layout.shard_rows.clone(),
            _ => None,
        }
    }

    pub(crate) fn notation_of(&self, row: &Row) -> Notation {
        let notation = self.notation.or_else(|| row.notation());
        notation.unwrap_or(self.first_notation)
    }

    /// Appends the text of a row whose main cell, at `span`, has a value that needs no escapes.
    pub(crate) fn replace_cell(&self, row: &[u8], span: Span, value: &[u8], out: &mut Vec<u8>) {
        if let Format::JsonLines(columns) = &self.format {
            return json::replace_cell(row, span, columns, value, out);
        }
        for part in [&row[..span.start()], value, &row[span.end()..]] {
            out.extend_from_slice(part);
        }
    }

    /// The byte that starts an escape in a cell, as it is stored.
    pub(crate) fn escape(&self) -> Option<u8> {
        match self.format {
            Format::Csv(_) => Some(b'"'),
            Format::JsonLines(_) => Some(b'\\'),
            _ => None,
        }
    }

    /// Whether the rows of both can stand under one header.
    pub(crate) fn is_like(&self, other: &Table) -> bool {
        match (&self.format, &other.format) {
            (Format::Lines, Format::Lines) | (Format::JsonLines(_), Format::JsonLines(_)) => true,
            (Format::Csv(own), Format::Csv(other)) => own.is_like(other),
            #[cfg(feature = "parquet")]
            (Format::Arrow(own), Format::Arrow(other)) => {
                let mut storages = own.storage.iter().zip(&other.storage);
                own.schema.fields() == other.schema.fields()
                    && storages.all(|(own, other)| own.is_like(other))
            }
            _ => false,
        }
    }

    /// The usual file extension of the table's format.
    pub(crate) fn extension(&self) -> &'static str {
        self.kind().1[0]
    }

    /// Whether the rows are stored as text. Arrow's are not.
    pub(crate) fn is_text(&self) -> bool {
        matches!(
            self.format,
            Format::Lines | Format::Csv(_) | Format::JsonLines(_)
        )
    }

    /// The name of its format, and the extensions of such files with the usual one first.
    pub(crate) fn kind(&self) -> (&'static str, &'static [&'static str]) {
        match &self.format {
            Format::Lines => ("text", &["txt", "pgn", "fen", "epd"]),
            Format::Csv(header) if header.separator == Some(b'\t') => ("TSV", &["tsv", "csv"]),
            Format::Csv(_) => ("CSV", &["csv"]),
            Format::JsonLines(_) => ("JSON Lines", &["jsonl", "ndjson", "json"]),
            #[cfg(feature = "parquet")]
            Format::Arrow(_) => ("Parquet", &["parquet"]),
        }
    }
}

/// The extensions of the tables that are read from a directory or an archive.
pub(crate) const EXTENSIONS: [&str; 5] = ["csv", "tsv", "jsonl", "ndjson", "parquet"];
