//! Opening a table: its format, its columns, and whether they hold games or positions.

use std::{
    collections::{HashSet, VecDeque},
    io,
    sync::Arc,
};

use super::{
    Block, Columns, Format, Rows, Table,
    columns::invalid,
    csv::{BOM, Header},
    text::TextRows,
};
use crate::{
    Remedy,
    jobs::error::curable,
    jobs::input::{FeedOptions, Reader},
    record::{Encoding, Row},
    syntax::{
        leaf::{rest_of_line, skip_blank},
        sniff::{self, NotChess, Notation},
    },
};

/// At most this much is read ahead for a first record, and in JSON Lines for the named keys.
const MAX_AHEAD: usize = 16 << 20;
/// At most this many keys are remembered, since JSON may have new keys in every row.
const MAX_KEYS: usize = 10_000;

pub(crate) type Blocks = Box<dyn FnMut() -> io::Result<Option<Block>> + Send>;

pub(crate) struct TableReader {
    pub(crate) table: Arc<Table>,
    /// What has been read ahead, and the failure that ended that.
    ahead: VecDeque<io::Result<Block>>,
    blocks: Blocks,
    is_started: bool,
}

impl TableReader {
    /// `input` has been turned into UTF-8 if it has an `encoding`. Without columns, each line is
    /// a record.
    pub(crate) fn of_text(
        input: Reader,
        encoding: Option<Encoding>,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let mut rows = TextRows::new(input, options.read_size);
        let mut head = Vec::new();
        if rows.peek()?.starts_with(BOM) {
            head = rows.take_bytes(BOM.len());
        }
        let format = if options.columns.is_given() {
            detect_format(&mut rows, &options.columns, &mut head)?
        } else if sniff::not_chess(rows.peek()?) == Some(NotChess::Binary) {
            let text = "this is binary data, not lines of text";
            return Err(curable(text, Remedy::Encoding("utf-16le")));
        } else {
            Format::Lines
        };
        let is_utf16 = |encoding: &Encoding| encoding.name().starts_with("UTF-16");
        let mut table = Table::new(format, options);
        table.is_empty = head.is_empty() && rows.peek()?.is_empty();
        table.head = head;
        table.utf16 = encoding.filter(|found| is_utf16(found) && options.encoding.is_none());
        TableReader::new(table, Box::new(move || rows.next()), options)
    }

    pub(crate) fn new(
        mut table: Table,
        mut blocks: Blocks,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let mut first_rows = FirstRows {
            notation: table.notation,
            ..FirstRows::default()
        };
        let mut ahead = VecDeque::new();
        let mut size = 0;
        while !first_rows.is_done(&table) && size < MAX_AHEAD {
            match blocks() {
                Ok(Some(block)) => {
                    size += block.size().max(block.len());
                    first_rows.look_at(&block, &table);
                    ahead.push_back(Ok(block));
                }
                Ok(None) => break,
                Err(failure) => {
                    ahead.push_back(Err(failure));
                    break;
                }
            }
        }
        if let Format::JsonLines(columns) = &table.format {
            first_rows.check_keys(columns)?;
        }
        let by_name = notation_by_name(options.columns.main.as_deref());
        table.first_notation = first_rows.notation.unwrap_or(by_name);
        if !matches!(table.format, Format::Lines) {
            table.notation = Some(table.first_notation);
        }
        Ok(TableReader {
            table: Arc::new(table),
            ahead,
            blocks,
            is_started: false,
        })
    }

    /// The next block. The first one is always empty, so that even a table without rows has a
    /// block.
    pub(crate) fn next(&mut self) -> io::Result<Option<Block>> {
        if self.is_started {
            return match self.ahead.pop_front() {
                Some(block) => block.map(Some),
                None => (self.blocks)(),
            };
        }
        self.is_started = true;
        Ok(Some(Block {
            is_first: true,
            lines_before: 0,
            bytes_before: 0,
            rows: Rows::Text(Vec::new(), Vec::new()),
        }))
    }

    /// Whether a fault was met before any row had shown what the main column holds.
    #[cfg(feature = "parquet")]
    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.ahead.back(), Some(Err(_)))
    }

    /// How many lines of text stand above the header.
    pub(crate) fn lines_skipped(&self) -> u64 {
        match &self.table.format {
            Format::Csv(header) => header.lines_skipped,
            _ => 0,
        }
    }
}

impl Table {
    pub(crate) fn new(format: Format, options: &FeedOptions) -> Table {
        let notation = match options.columns.moves {
            Some(_) => Some(Notation::Pgn),
            None => options.notation,
        };
        Table {
            format,
            notation,
            first_notation: Notation::Pgn,
            head: Vec::new(),
            is_empty: false,
            utf16: None,
            folders: Vec::new(),
        }
    }
}

/// Moves what stands before the first row to `head`.
fn detect_format(rows: &mut TextRows, columns: &Columns, head: &mut Vec<u8>) -> io::Result<Format> {
    while matches!(rows.peek()?, [b'\n' | b'\r', ..]) && head.len() < 100 {
        head.extend(rows.take_row()?);
    }
    // An empty input has no rows, in whatever format.
    if rows.peek()?.is_empty() {
        return Ok(Format::JsonLines(columns.clone()));
    }
    let start = skip_blank(rows.peek()?);
    let first_line = rest_of_line(start).1.trim_ascii();
    let advice = "`jq -c` writes JSON Lines, with one object on each line";
    match (sniff::not_chess(start), first_line) {
        (_, b"{") => Err(invalid(format!("this JSON is spread over lines; {advice}"))),
        (Some(NotChess::Json), [b'[', ..]) | (_, b"[") => Err(invalid(
            "this is one JSON array; `jq -c '.[]'` turns it into JSON Lines",
        )),
        (_, [b'{', ..]) => Ok(Format::JsonLines(columns.clone())),
        (Some(NotChess::Binary), _) => {
            let text = "this is binary data, not CSV, JSON Lines or Parquet";
            Err(curable(text, Remedy::Encoding("utf-16le")))
        }
        (Some(kind), _) => Err(invalid(format!(
            "this is {}, not CSV, JSON Lines or Parquet",
            kind.description()
        ))),
        _ => Header::find(rows, columns, head).map(Format::Csv),
    }
}

/// Guesses the notation from a column's name, where its first cells do not show it.
fn notation_by_name(name: Option<&str>) -> Notation {
    let name = name.unwrap_or_default().to_ascii_lowercase();
    if name.contains("fen") || name.contains("epd") {
        Notation::Positions
    } else {
        Notation::Pgn
    }
}

/// What the first rows have shown.
#[derive(Default)]
struct FirstRows {
    notation: Option<Notation>,
    /// The keys of JSON Lines, in the order in which they were met.
    keys: Vec<String>,
    known_keys: HashSet<Vec<u8>>,
    has_named_keys: bool,
    row: Row,
}

impl FirstRows {
    fn is_done(&self, table: &Table) -> bool {
        let needs_keys = matches!(table.format, Format::JsonLines(_)) && !self.has_named_keys;
        self.notation.is_some() && !needs_keys
    }

    fn look_at(&mut self, block: &Block, table: &Table) {
        for index in (0..block.len()).filter(|&index| table.is_record(block, index)) {
            if self.is_done(table) {
                return;
            } else if table
                .read_row(block, index, &block.decoded(index).0, &mut self.row)
                .is_err()
            {
                continue;
            }
            self.notation = self.notation.or_else(|| self.row.notation());
            let Format::JsonLines(columns) = &table.format else {
                continue;
            };
            let count = self.keys.len();
            for key in self.row.names().filter(|key| !key.is_empty()) {
                if self.keys.len() < MAX_KEYS && !self.known_keys.contains(key) {
                    self.known_keys.insert(key.to_vec());
                    self.keys.push(String::from_utf8_lossy(key).into_owned());
                }
            }
            self.has_named_keys |=
                self.keys.len() > count && columns.choose_by_name(&self.keys).is_ok();
        }
    }

    /// Fails if no row had the named keys. Rows without any key get findings of their own instead.
    fn check_keys(&self, columns: &Columns) -> io::Result<()> {
        if !self.has_named_keys && !self.keys.is_empty() {
            columns.choose_by_name(&self.keys)?;
        }
        Ok(())
    }
}
