//! Cutting text into blocks of whole rows.

use std::io::{self, Read};

use super::{Block, Rows, columns::invalid};
use crate::{
    jobs::input::Reader,
    syntax::{
        delimited::{self, Separator},
        text::count_lines,
    },
};

/// Reads start at this size and double, so that a small input needs no large buffer.
const FIRST_READ: usize = 16 << 10;
/// A worker holds several copies of a row, so this is less than a game of a PGN file may have.
const MAX_ROW: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(crate) enum RowEnd {
    Line,
    OutsideQuotes(Separator),
}

pub(crate) struct TextRows {
    input: Reader,
    pub(crate) row_end: RowEnd,
    /// What has been read, and not yet handed out.
    pending: Vec<u8>,
    /// How much has been handed out.
    lines: u64,
    bytes: u64,
    buffer: Vec<u8>,
    read_size: usize,
    is_whole: bool,
    /// A failed read, which is reported once the rows before it have been handed out.
    failure: Option<io::Error>,
}

impl TextRows {
    pub(crate) fn new(input: Reader, read_size: usize) -> TextRows {
        TextRows {
            input,
            row_end: RowEnd::Line,
            pending: Vec::new(),
            lines: 0,
            bytes: 0,
            buffer: vec![0; read_size.min(FIRST_READ)],
            read_size,
            is_whole: false,
            failure: None,
        }
    }

    /// The text that comes next, up to the end of its first row at least.
    pub(crate) fn peek(&mut self) -> io::Result<&[u8]> {
        self.await_row()?;
        Ok(&self.pending)
    }

    /// Takes the next row, which is empty at the end of the input.
    pub(crate) fn take_row(&mut self) -> io::Result<Vec<u8>> {
        let length = self.await_row()?;
        Ok(self.take_bytes(length))
    }

    /// Takes the next `length` bytes, which `peek` has shown.
    pub(crate) fn take_bytes(&mut self, length: usize) -> Vec<u8> {
        let rest = self.pending.split_off(length);
        self.bytes += length as u64;
        self.lines += count_lines(&self.pending);
        std::mem::replace(&mut self.pending, rest)
    }

    /// A block is cut after every read, so a slow pipe is answered at once.
    pub(crate) fn next(&mut self) -> io::Result<Option<Block>> {
        let mut end = self.await_row()?;
        if end == 0 {
            return Ok(None);
        }
        let mut ends = vec![end];
        while let Some(length @ 1..) = self.row_length(end) {
            end += length;
            ends.push(end);
        }
        Ok(Some(Block {
            is_first: false,
            lines_before: self.lines,
            bytes_before: self.bytes,
            rows: Rows::Text(self.take_bytes(end), ends),
        }))
    }

    fn row_length(&self, start: usize) -> Option<usize> {
        let text = &self.pending[start..];
        match self.row_end {
            RowEnd::Line => delimited::line_length(text, self.is_whole),
            RowEnd::OutsideQuotes(separator) => {
                delimited::row_length(text, separator, self.is_whole)
            }
        }
    }

    /// Reads until a row is whole, and gives its length. That is 0 at the end of the input.
    fn await_row(&mut self) -> io::Result<usize> {
        loop {
            let length = self.row_length(0);
            if length.unwrap_or(self.pending.len()) > MAX_ROW {
                let other_cause = match self.row_end {
                    RowEnd::Line => "",
                    RowEnd::OutsideQuotes(_) => ", or a quote that is never closed",
                };
                return Err(invalid(format!(
                    "the row on line {} has more than {} MiB{other_cause}",
                    self.lines + 1,
                    MAX_ROW >> 20
                )));
            } else if let Some(length) = length {
                return Ok(length);
            } else if let Some(failure) = self.failure.take() {
                return Err(failure);
            }
            // Searching a huge row again after every read would take quadratic time.
            let searched = self.pending.len();
            let wanted = if searched < 1 << 20 { 1 } else { searched / 4 };
            while self.pending.len() < searched + wanted && self.read() {}
        }
    }

    /// Reads once, and says whether more may come.
    fn read(&mut self) -> bool {
        match self.input.read(&mut self.buffer) {
            Ok(0) => self.is_whole = true,
            Ok(count) => {
                self.pending.extend_from_slice(&self.buffer[..count]);
                let size = (2 * count).min(self.read_size).max(self.buffer.len());
                self.buffer.resize(size, 0);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.failure = Some(error),
        }
        !self.is_whole && self.failure.is_none()
    }
}
