//! Cells as JSON Lines, CSV or TSV.

use super::Field;
use crate::{syntax::command::Milliseconds, write};

/// Stands for the record's number, which is known only once the chunks before it are done. UTF-8 has no such byte.
pub(crate) const RECORD_NUMBER: u8 = 0xff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableFormat {
    JsonLines,
    Csv,
    Tsv,
}

/// What has been put into the scratch buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Null,
    RecordNumber,
    Number,
    /// From the input, so it may hold anything.
    Text,
    /// Ours, so it needs no escapes.
    Notation,
    /// Notation, parted by spaces. An array in JSON.
    Words,
    Numbers,
    Json,
}

impl Cell {
    pub(super) fn text(scratch: &mut Vec<u8>, text: &str) -> Cell {
        scratch.extend_from_slice(text.as_bytes());
        Cell::Text
    }

    pub(super) fn integer(scratch: &mut Vec<u8>, value: impl itoa::Integer) -> Cell {
        write::integer(scratch, value);
        Cell::Number
    }

    pub(super) fn seconds(scratch: &mut Vec<u8>, Milliseconds(time): Milliseconds) -> Cell {
        write::integer(scratch, time / 1000);
        if time % 1000 != 0 {
            scratch.extend_from_slice(
                format!(".{:03}", time % 1000)
                    .trim_end_matches('0')
                    .as_bytes(),
            );
        }
        Cell::Number
    }
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) fields: Vec<Field>,
    format: TableFormat,
    /// Whether to defuse text that a spreadsheet would run as a formula.
    guards_formulas: bool,
    /// Each field's name as a JSON key, with its colon.
    keys: Vec<String>,
    csv: csv_core::Writer,
    scratch: Vec<u8>,
}

impl Table {
    pub(crate) fn new(fields: Vec<Field>, format: TableFormat, guards_formulas: bool) -> Table {
        let keys = fields
            .iter()
            .map(|field| format!("{}:", serde_json::Value::from(field.name.as_str())))
            .collect();
        let csv = csv_core::WriterBuilder::new()
            .delimiter(if format == TableFormat::Tsv {
                b'\t'
            } else {
                b','
            })
            .build();
        Table {
            fields,
            format,
            guards_formulas,
            keys,
            csv,
            scratch: Vec::new(),
        }
    }

    pub(crate) fn has_header(&self) -> bool {
        self.format != TableFormat::JsonLines
    }

    pub(crate) fn header(&mut self, out: &mut Vec<u8>) {
        self.row(out, |field, scratch| Cell::text(scratch, &field.name));
    }

    #[inline]
    pub(super) fn row(
        &mut self,
        out: &mut Vec<u8>,
        mut cell: impl FnMut(&Field, &mut Vec<u8>) -> Cell,
    ) {
        let start = out.len();
        for (index, field) in self.fields.iter().enumerate() {
            self.scratch.clear();
            let kind = cell(field, &mut self.scratch);
            if self.format == TableFormat::JsonLines {
                out.push(if index == 0 { b'{' } else { b',' });
                out.extend_from_slice(self.keys[index].as_bytes());
                json_cell(out, kind, &self.scratch);
            } else {
                out.extend((index > 0).then(|| self.csv.get_delimiter()));
                if kind == Cell::Text && self.guards_formulas && is_formula(&self.scratch) {
                    self.scratch.insert(0, b'\'');
                }
                delimited_cell(out, kind, &self.scratch, &self.csv);
            }
        }
        out.extend_from_slice(match self.format {
            TableFormat::JsonLines => b"}\n",
            // Readers skip an empty line.
            _ if out.len() == start => b"\"\"\n",
            _ => b"\n",
        });
    }
}

fn json_cell(out: &mut Vec<u8>, kind: Cell, text: &[u8]) {
    let mut wrapped = |open: &[u8], separator: &[u8], close: &[u8]| {
        out.extend_from_slice(open);
        for (index, word) in text.split(|&byte| byte == b' ').enumerate() {
            out.extend_from_slice(if index == 0 { b"" } else { separator });
            out.extend_from_slice(word);
        }
        out.extend_from_slice(close);
    };
    match kind {
        Cell::Words | Cell::Numbers if text.is_empty() => out.extend_from_slice(b"[]"),
        Cell::Words => wrapped(b"[\"", b"\",\"", b"\"]"),
        Cell::Numbers => wrapped(b"[", b",", b"]"),
        Cell::Null => out.extend_from_slice(b"null"),
        Cell::RecordNumber => out.push(RECORD_NUMBER),
        Cell::Number | Cell::Json => out.extend_from_slice(text.strip_prefix(b"+").unwrap_or(text)),
        Cell::Notation => [b"\"", text, b"\""]
            .into_iter()
            .for_each(|part| out.extend_from_slice(part)),
        // Writing to a vector cannot fail.
        Cell::Text => drop(serde_json::to_writer(out, &String::from_utf8_lossy(text))),
    }
}

fn delimited_cell(out: &mut Vec<u8>, kind: Cell, text: &[u8], csv: &csv_core::Writer) {
    match kind {
        Cell::Null => {}
        Cell::RecordNumber => out.push(RECORD_NUMBER),
        Cell::Text | Cell::Json if csv.should_quote(text) => {
            out.push(b'"');
            let start = out.len();
            out.resize(start + 2 * text.len(), 0);
            let (_, _, written) = csv_core::quote(text, &mut out[start..], b'"', b'\\', true);
            out.truncate(start + written);
            out.push(b'"');
        }
        _ => out.extend_from_slice(text),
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
