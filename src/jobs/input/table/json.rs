//! A line of JSON as a row.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{Columns, columns::is_same};
use crate::{
    lint::{Diagnostic, Remedy, rules::table::needs_column},
    record::{CellKind, Chunk, ChunkContent, Row, RowFault, Unread},
    syntax::{
        Span,
        leaf::{rest_of_line, skip_blank},
        sniff::NotChess,
    },
};

/// The keys of a row are limited, since a key takes many times its size in memory.
const MAX_KEYS: u32 = 100_000;

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Calls its function with each key of an object, and the value as it is written.
struct Members<F>(F);

impl<'a, F: FnMut(&str, &'a str)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<Text<'a>, &'a RawValue>()? {
            (self.0)(&key.0, value.get());
        }
        Ok(())
    }
}

/// Appends the strings of a list with spaces between them, and holds only one at a time.
struct Words<'o>(&'o mut Vec<u8>);

impl<'a> Visitor<'a> for Words<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of strings")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        let mut gap = None;
        while let Some(Text(word)) = list.next_element()? {
            self.0.extend(gap.replace(b' '));
            self.0.extend_from_slice(word.as_bytes());
        }
        Ok(())
    }
}

fn each_member<'a>(line: &'a [u8], each: impl FnMut(&str, &'a str)) -> Result<(), RowFault> {
    let object = skip_blank(line).trim_ascii_end();
    let mut parser = serde_json::Deserializer::from_slice(object);
    let parsed = (&mut parser).deserialize_map(Members(each));
    parsed.and_then(|()| parser.end()).map_err(|error| {
        let indent = line.len() - skip_blank(line).len();
        RowFault::NoJsonObject((indent + error.column().saturating_sub(1)) as u32)
    })
}

/// The cell that a name means. The exact name wins over one in another letter case.
#[derive(Default)]
struct NamedCell {
    cell: Option<usize>,
    is_exact: bool,
    is_repeated: bool,
}

impl NamedCell {
    fn offer(&mut self, wanted: Option<&str>, key: &str, cell: usize) {
        let Some(wanted) = wanted.filter(|wanted| is_same(key, wanted)) else {
            return;
        };
        let is_exact = key == wanted;
        if self.cell.is_none() || (is_exact && !self.is_exact) {
            *self = NamedCell {
                cell: Some(cell),
                is_exact,
                is_repeated: false,
            };
        } else {
            self.is_repeated |= is_exact == self.is_exact;
        }
    }
}

pub(crate) fn read_row(line: &[u8], columns: &Columns, row: &mut Row) -> Result<(), RowFault> {
    let (mut main, mut moves) = (NamedCell::default(), NamedCell::default());
    let mut count = 0;
    each_member(line, |key, value| {
        count += 1;
        if count > MAX_KEYS {
            return;
        }
        let start = value.as_ptr().addr() - line.as_ptr().addr();
        let quote = usize::from(value.starts_with('"'));
        let source = Span::new(start + quote, start + value.len() - quote);
        let cell = row.push(key, source, |out| write_value(value, out));
        row.set_kind(cell, kind_of(value));
        main.offer(columns.main.as_deref(), key, cell);
        moves.offer(columns.moves.as_deref(), key, cell);
    })?;
    if count > MAX_KEYS {
        return Err(RowFault::TooManyKeys(MAX_KEYS));
    } else if main.is_repeated || moves.is_repeated {
        return Err(RowFault::RepeatedKey);
    }
    // A key that is left out is an empty cell.
    let mut or_empty = |wanted: &Option<String>, found: NamedCell| {
        let empty = || Some(row.push("", Span::default(), |_| {}));
        wanted.as_ref().and_then(|_| found.cell.or_else(empty))
    };
    let chosen = (
        or_empty(&columns.main, main),
        or_empty(&columns.moves, moves),
    );
    (row.main, row.moves) = chosen;
    Ok(())
}

fn kind_of(value: &str) -> CellKind {
    match value.as_bytes() {
        [b't' | b'f', ..] => CellKind::Boolean,
        [b'-' | b'0'..=b'9', ..] => CellKind::Number,
        _ => CellKind::Text,
    }
}

/// A string gives its text, a list of strings gives them with spaces between, null gives nothing,
/// and any other value stays JSON.
fn write_value(value: &str, out: &mut Vec<u8>) {
    if value.starts_with('"')
        && let Ok(Text(text)) = serde_json::from_str(value)
    {
        out.extend_from_slice(text.as_bytes());
    } else if value.starts_with('[') {
        let start = out.len();
        let mut parser = serde_json::Deserializer::from_str(value);
        if parser.deserialize_seq(Words(out)).is_err() {
            out.truncate(start);
            out.extend_from_slice(value.as_bytes());
        }
    } else if value != "null" {
        out.extend_from_slice(value.as_bytes());
    }
}

/// Appends the row with a new value in its main cell. The old value may be of any JSON type, or its
/// key may be missing.
pub(crate) fn replace_cell(
    row: &[u8],
    span: Span,
    columns: &Columns,
    value: &[u8],
    out: &mut Vec<u8>,
) {
    let (before, after) = (&row[..span.start()], &row[span.end()..]);
    let member;
    let parts: [&[u8]; 5] = if before.is_empty() {
        let inside = memchr::memchr(b'{', row).map_or(0, |brace| brace + 1);
        member = format!("{}:\"", serde_json::json!(columns.main));
        [
            &row[..inside],
            member.as_bytes(),
            value,
            b"\",",
            &row[inside..],
        ]
    } else if before.ends_with(b"\"") {
        [before, b"", value, b"", after]
    } else {
        [before, b"\"", value, b"\"", after]
    };
    for part in parts {
        out.extend_from_slice(part);
    }
}

/// Adds the keys of the first row to the finding about JSON Lines that were given without a column.
/// The linter cannot, since it reads no JSON.
pub(crate) fn list_keys(chunk: &Chunk, diagnostics: &mut [Diagnostic]) {
    if chunk.content == ChunkContent::Unread(Unread::NotChess(NotChess::Json))
        && let Some(diagnostic) = diagnostics.first_mut()
        && let Some(message) = table_message(chunk.text())
    {
        diagnostic.message = message;
        diagnostic.help = None;
        diagnostic.detail.remedies = vec![Remedy::Column];
    }
}

/// The message that lists the keys. There is none if the text is no table, such as a server's error
/// message.
fn table_message(text: &[u8]) -> Option<String> {
    let line = rest_of_line(skip_blank(text)).1;
    let mut row = Row::default();
    let mut names = Vec::new();
    let mut has_chess = false;
    // A long first line may be cut off here, which only shortens the list.
    let _ = each_member(line, |key, value| {
        row.main = Some(row.push(key, Span::default(), |out| write_value(value, out)));
        has_chess |= row.notation().is_some();
        names.push(key.to_owned());
    });
    let has_more_rows = skip_blank(rest_of_line(skip_blank(text)).0).starts_with(b"{");
    (!names.is_empty() && (has_chess || has_more_rows)).then(|| needs_column(&names))
}
