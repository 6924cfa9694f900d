//! Rows of text, written back under their header and in their encoding.

use encoding_rs::UTF_16LE;

use super::Put;
use crate::{
    jobs::{
        Result,
        input::{
            Source,
            table::{Format, Table},
        },
        output::TextOrigin,
    },
    syntax::encoding::decode,
};

pub(super) struct Files {
    to_utf8: bool,
    /// The text before the first row, as UTF-8.
    head: Vec<u8>,
    head_origin: TextOrigin,
    /// For each file that has been started, whether its last line has no end yet.
    open_lines: Vec<bool>,
}

impl Files {
    pub(super) fn new(to_utf8: bool) -> Files {
        Files {
            to_utf8,
            head: Vec::new(),
            head_origin: TextOrigin::default(),
            open_lines: Vec::new(),
        }
    }

    pub(super) fn set_head(&mut self, source: &Source, head: &[u8]) {
        let (text, guess) = decode(head);
        (self.head, self.head_origin) = (text.into_owned(), TextOrigin::of(source, guess));
    }

    pub(super) fn put(
        &mut self,
        table: &Table,
        file: usize,
        origin: TextOrigin,
        rows: &[u8],
        put: Put<'_>,
    ) -> Result<()> {
        self.start(table, file, put)?;
        if self.open_lines[file] {
            let is_crlf = table.head.ends_with(b"\r\n");
            self.encode(
                table,
                file,
                origin,
                if is_crlf { b"\r\n" } else { b"\n" },
                put,
            )?;
        }
        self.encode(table, file, origin, rows, put)
    }

    /// Gives each new file up to this one its header.
    pub(super) fn start(&mut self, table: &Table, file: usize, put: Put<'_>) -> Result<()> {
        for new in self.open_lines.len()..=file {
            self.open_lines.push(false);
            if table.utf16.is_some() && !self.to_utf8 {
                self.encode(table, new, self.head_origin, "\u{feff}".as_bytes(), put)?;
            }
            self.encode(table, new, self.head_origin, &self.head.clone(), put)?;
            // Without a header, the head is at most a byte order mark and blank lines.
            self.open_lines[new] &=
                matches!(&table.format, Format::Csv(header) if header.line.is_some());
        }
        Ok(())
    }

    fn encode(
        &mut self,
        table: &Table,
        file: usize,
        origin: TextOrigin,
        text: &[u8],
        put: Put<'_>,
    ) -> Result<()> {
        let Some(last) = text.last() else {
            return Ok(());
        };
        self.open_lines[file] = !matches!(last, b'\n' | b'\r');
        match table.utf16.filter(|_| !self.to_utf8) {
            None => put(file, Some(origin), text),
            Some(encoding) => {
                let to_bytes = if encoding == UTF_16LE {
                    u16::to_le_bytes
                } else {
                    u16::to_be_bytes
                };
                let text = String::from_utf8_lossy(text);
                let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
                put(file, None, &bytes)
            }
        }
    }
}
