//! Rows as JSON Lines, CSV or TSV.

use super::{Field, Sink, Value, value::items};

/// How rows are written. [`Export`](crate::jobs::Export) has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A JSON object on each line.
    #[default]
    JsonLines,
    /// Values separated by commas, under a header.
    Csv,
    /// Values separated by tabs, under a header.
    Tsv,
    /// Typed columns, compressed with zstd.
    #[cfg(feature = "parquet")]
    Parquet,
}

#[derive(Clone)]
pub(crate) struct TextSink {
    format: TableFormat,
    /// Whether to defuse text that a spreadsheet would run as a formula.
    guards_formulas: bool,
    /// What stands before each column's value: the delimiter, or in JSON the key.
    prefixes: Vec<Vec<u8>>,
    csv: csv_core::Writer,
    row_start: usize,
}

impl TextSink {
    pub(crate) fn new(fields: &[Field], format: TableFormat, guards_formulas: bool) -> TextSink {
        let delimiter = if format == TableFormat::Tsv {
            b'\t'
        } else {
            b','
        };
        let mut prefixes = Vec::new();
        for (column, field) in fields.iter().enumerate() {
            let key = serde_json::Value::from(field.name());
            prefixes.push(match (format, column) {
                (TableFormat::JsonLines, 0) => format!("{{{key}:").into_bytes(),
                (TableFormat::JsonLines, _) => format!(",{key}:").into_bytes(),
                (_, 0) => Vec::new(),
                _ => vec![delimiter],
            });
        }
        TextSink {
            format,
            guards_formulas,
            prefixes,
            csv: csv_core::WriterBuilder::new().delimiter(delimiter).build(),
            row_start: 0,
        }
    }

    /// The line that names the columns. JSON Lines has none.
    pub(crate) fn header(&mut self, fields: &[Field]) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format != TableFormat::JsonLines {
            for (column, field) in fields.iter().enumerate() {
                self.put(&mut out, column, Value::Text(field.name().as_bytes()));
            }
            self.end_row(&mut out);
        }
        out
    }

    #[inline]
    fn put_delimited(&self, out: &mut Vec<u8>, value: Value<'_>) {
        let (Value::Text(text) | Value::Json(text)) = value else {
            return value.write_plain(out);
        };
        let is_quoted = self.csv.should_quote(text);
        if is_quoted {
            out.push(b'"');
        }
        if self.guards_formulas && is_formula(text) {
            out.push(b'\'');
        }
        if !is_quoted {
            return out.extend_from_slice(text);
        }
        let start = out.len();
        out.resize(start + 2 * text.len(), 0);
        let (_, _, written) = csv_core::quote(text, &mut out[start..], b'"', b'\\', true);
        out.truncate(start + written);
        out.push(b'"');
    }
}

impl Sink for TextSink {
    type Batch = Vec<u8>;

    #[inline]
    fn put(&mut self, out: &mut Vec<u8>, column: usize, value: Value<'_>) -> bool {
        if column == 0 {
            self.row_start = out.len();
        }
        match self.prefixes[column].as_slice() {
            [delimiter] => out.push(*delimiter),
            key => out.extend_from_slice(key),
        }
        if self.format == TableFormat::JsonLines {
            put_json(out, value);
        } else {
            self.put_delimited(out, value);
        }
        !matches!(value, Value::Unfit)
    }

    #[inline]
    fn end_row(&mut self, out: &mut Vec<u8>) {
        if self.format == TableFormat::JsonLines {
            out.push(b'}');
        } else if out.len() == self.row_start {
            // Readers skip an empty line.
            out.extend_from_slice(b"\"\"");
        }
        out.push(b'\n');
    }
}

#[inline]
fn put_json(out: &mut Vec<u8>, value: Value<'_>) {
    match value {
        Value::Null | Value::Unfit => out.extend_from_slice(b"null"),
        Value::Numeral([b'+', digits @ ..]) => out.extend_from_slice(digits),
        // Writing to a vector cannot fail.
        Value::Text(text) => drop(serde_json::to_writer(out, &String::from_utf8_lossy(text))),
        Value::Notation(_) | Value::Key(_) => {
            out.push(b'"');
            value.write_plain(out);
            out.push(b'"');
        }
        Value::Words([]) => out.extend_from_slice(b"[]"),
        Value::Words(words) => {
            out.extend_from_slice(b"[\"");
            for word in items(words) {
                out.extend_from_slice(word);
                out.extend_from_slice(b"\",\"");
            }
            out.truncate(out.len() - 2);
            out.push(b']');
        }
        Value::Integers(_) | Value::Board(_) => {
            out.push(b'[');
            let start = out.len();
            value.write_plain(out);
            for byte in out[start..].iter_mut().filter(|byte| **byte == b' ') {
                *byte = b',';
            }
            out.push(b']');
        }
        _ => value.write_plain(out),
    }
}

/// A number, and a lone `-` for "none", are harmless.
fn is_formula(text: &[u8]) -> bool {
    match text {
        [b'+' | b'-', rest @ ..] => !rest
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'.'),
        [b'=' | b'@' | b'\t' | b'\r', ..] => true,
        [b' ', ..] => matches!(text.trim_ascii_start(), rest @ [_, ..] if is_formula(rest)),
        _ => false,
    }
}
