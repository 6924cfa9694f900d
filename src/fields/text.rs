//! Rows as JSON Lines, CSV or TSV.

use std::borrow::Cow;

use super::{
    Field, Sink, Value,
    value::{items, write_float, write_integer},
};

/// East Asian spreadsheets take these for `=`, `+`, `-` and `@`.
const FULL_WIDTH_SIGNS: [&str; 4] = ["＝", "＋", "－", "＠"];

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
    /// What stands before each column's value in JSON.
    keys: Vec<Vec<u8>>,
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
        let keys = fields.iter().enumerate().map(|(column, field)| {
            let before = if column == 0 { '{' } else { ',' };
            format!("{before}{}:", serde_json::Value::from(field.name())).into_bytes()
        });
        TextSink {
            format,
            guards_formulas,
            keys: keys.collect(),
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

    /// The commonest values are written without a call.
    #[inline(always)]
    fn put_delimited(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Null => {}
            Value::Integer(number) => write_integer(out, number),
            Value::Float(number) => write_float(out, number),
            Value::Text(text) | Value::Json(text) => self.put_text(out, text),
            // A null move starts as a formula does.
            Value::Notation(text @ [b'-', ..]) | Value::Words(text @ [b'-', ..]) => {
                self.put_text(out, text)
            }
            Value::Notation(text) => out.extend_from_slice(text),
            _ => value.write_plain(out),
        }
    }

    #[inline(never)]
    fn put_text(&self, out: &mut Vec<u8>, text: &[u8]) {
        let text = match self.guards_formulas {
            true => &defused(text, self.csv.get_delimiter()),
            false => text,
        };
        if !self.csv.should_quote(text) {
            return out.extend_from_slice(text);
        }
        out.push(b'"');
        let start = out.len();
        out.resize(start + 2 * text.len(), 0);
        let (_, _, written) = csv_core::quote(text, &mut out[start..], b'"', b'\\', true);
        out.truncate(start + written);
        out.push(b'"');
    }
}

impl Sink for TextSink {
    type Batch = Vec<u8>;

    #[inline(always)]
    fn put(&mut self, out: &mut Vec<u8>, column: usize, value: Value<'_>) -> bool {
        if self.format == TableFormat::JsonLines {
            put_json(out, &self.keys[column], value);
        } else {
            match column {
                0 => self.row_start = out.len(),
                _ => out.push(self.csv.get_delimiter()),
            }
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

#[inline(never)]
fn put_json(out: &mut Vec<u8>, key: &[u8], value: Value<'_>) {
    out.extend_from_slice(key);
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

/// The text with a `'` before all that a spreadsheet would run as a formula. One that expects
/// another delimiter ignores our quotes, and starts a cell after each such byte or line break.
fn defused(text: &[u8], delimiter: u8) -> Cow<'_, [u8]> {
    let ends_cell = |byte: &u8| *byte != delimiter && b",;\t\n\r".contains(byte);
    let needs_guard = |(index, piece): (usize, &[u8])| match index {
        0 => is_formula(text),
        _ => is_formula(piece.split(ends_cell).next().unwrap_or_default()),
    };
    let pieces = || text.split_inclusive(ends_cell).enumerate();
    if !pieces().any(needs_guard) {
        return Cow::Borrowed(text);
    }
    let mut guarded = Vec::new();
    for (index, piece) in pieces() {
        guarded.extend(needs_guard((index, piece)).then_some(b'\''));
        guarded.extend_from_slice(piece);
    }
    Cow::Owned(guarded)
}

/// A number, and a lone `-` for "none", are harmless.
fn is_formula(text: &[u8]) -> bool {
    let padding = text
        .iter()
        .take_while(|byte| b" \n\"".contains(byte))
        .count();
    match &text[padding..] {
        [b'+' | b'-', rest @ ..] => !rest
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'.'),
        [b'=' | b'@' | b'\t' | b'\r', ..] => true,
        rest => FULL_WIDTH_SIGNS
            .iter()
            .any(|sign| rest.starts_with(sign.as_bytes())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_delimiter_makes_a_formula_of_a_cell() {
        for (text, delimiter, expected) in [
            ("=1+1", b',', "'=1+1"),
            (" ＝1+1", b',', "' ＝1+1"),
            ("x;=1+1;＠a", b',', "x;'=1+1;'＠a"),
            ("x;\"=1\"", b',', "x;'\"=1\""),
            ("x\t+a\n-b", b',', "x\t'+a\n'-b"),
            ("x,=1", b'\t', "x,'=1"),
            ("x,=1", b',', "x,=1"),
            ("-1.5", b',', "-1.5"),
            ("a;-1.5;-;b", b',', "a;-1.5;-;b"),
        ] {
            assert_eq!(
                defused(text.as_bytes(), delimiter),
                expected.as_bytes(),
                "{text}"
            );
        }
    }
}
