//! Checking the pages of a row group, and measuring its rows, before the crate decodes them.
//!
//! A few bytes can stand for millions of items, or for a long string in every row. The crate builds
//! whatever they say, and running out of memory ends the process.

use std::{
    io::{self, Read},
    sync::Arc,
};

use flate2::{Crc, read::MultiGzDecoder};
use parquet::{
    basic::{Compression, Encoding, Type},
    column::page::{Page, PageReader},
    file::{
        metadata::{ColumnChunkMetaData, RowGroupMetaData},
        serialized_reader::SerializedPageReader,
    },
    schema::types::ColumnDescriptor,
};

use super::{
    corrupt,
    encodings::{longest_delta, longest_plain, take, take_counted, visit_levels},
    groups::FileBytes,
    thrift::{self, STRUCT, Shape, Shape::*},
    too_large,
};
use crate::{jobs::input::table::columns::invalid, record::MAX_RECORD, syntax::text::excerpt};

const MAX_ROW: u64 = MAX_RECORD as u64;
/// Some programs write a column as one huge page, so a page of any size may unpack to this many
/// times its size in the file.
const PLAUSIBLE_RATIO: u64 = 100;
/// How much more than that the largest pages of all columns may unpack to together.
const MAX_EXCESS: u64 = 128 << 20;
/// The crate decodes all the lengths of a page of differences at once.
const MAX_DELTAS: u64 = 16 << 20;

/// About how much memory the largest row of the group may take.
pub(super) fn largest_row(file: &FileBytes, group: &RowGroupMetaData) -> io::Result<u64> {
    let (mut excess, mut row) = (0, 0);
    for column in group.columns() {
        let in_column = |error: io::Error| {
            let name = excerpt(column.column_path().parts()[0].as_bytes());
            io::Error::new(error.kind(), format!("{error}, in the column `{name}`"))
        };
        let headers = Headers::of(file, column).map_err(in_column)?;
        excess += headers.excess;
        if excess > MAX_EXCESS {
            return Err(in_column(too_large(
                "its pages unpack to more than 128 MiB",
            )));
        }
        let mut largest = headers.largest_mean + item_size(column.column_descr());
        if headers.needs_dictionary || headers.needs_data {
            largest = largest.max(measure(file, column, &headers).map_err(in_column)?);
        }
        row += largest;
        if row > MAX_ROW {
            return Err(in_column(too_large("a row may take more than 64 MiB")));
        }
    }
    Ok(row)
}

/// What one item takes in memory, with its levels and offsets but without a string's text.
fn item_size(column: &ColumnDescriptor) -> u64 {
    let value = match column.physical_type() {
        Type::FIXED_LEN_BYTE_ARRAY => column.type_length().max(0) as u64,
        _ => 8,
    };
    value + 4 * (1 + column.max_rep_level() as u64)
}

/// What the headers of a column's pages say.
#[derive(Default)]
struct Headers {
    /// By how much a page at most exceeds the plausible ratio.
    excess: u64,
    /// The largest mean size of the strings of a page.
    largest_mean: u64,
    /// Whether the dictionary has to be unpacked to know how large a row can be.
    needs_dictionary: bool,
    /// Whether the pages of data have to be unpacked for that.
    needs_data: bool,
}

/// `PageHeader` in Parquet's specification.
#[rustfmt::skip]
const PAGE_HEADER: Shape = Struct(&[
    Int, Int, Int, Int, Struct(&[Int; 4]), Struct(&[]), Struct(&[Int, Int, Bool]),
    Struct(&[Int, Int, Int, Int, Int, Int, Bool]),
]);

#[derive(Default)]
struct PageHeader {
    kind: i64,
    size: u64,
    stored_size: u64,
    checksum: Option<u32>,
    /// The number of values and their encoding, for each kind of page.
    values: [(u64, i64); 4],
    /// The size of the levels that the second version of a page leaves uncompressed.
    levels: [u64; 2],
}

/// The specification's numbers for a kind of page, and for two encodings.
const DICTIONARY: i64 = 2;
const DELTA_STRINGS: [i64; 2] = [6, 7];

impl PageHeader {
    fn read(input: &mut impl Read) -> io::Result<PageHeader> {
        let mut page = PageHeader::default();
        thrift::value(input, STRUCT, PAGE_HEADER, &mut |place, value| {
            // The crate keeps 32 bits.
            let number = u64::from(value as u32);
            match place {
                (0, 1) => page.kind = number as i64,
                (0, 2) => page.size = number,
                (0, 3) => page.stored_size = number,
                (0, 4) => page.checksum = Some(value as u32),
                (own @ 5..=8, 1) => page.values[own as usize - 5].0 = number,
                (own @ (5 | 7), 2) | (own @ 8, 4) => {
                    page.values[own as usize - 5].1 = number as i64
                }
                (8, field @ (5 | 6)) => page.levels[field as usize - 5] = number,
                _ => {}
            }
        })?;
        Ok(page)
    }

    /// Checks the checksum, and the size of gzip data, which the crate unpacks without a limit.
    fn check(&self, input: &mut impl Read, compression: Compression) -> io::Result<()> {
        let mut stored = Vec::new();
        input.take(self.stored_size).read_to_end(&mut stored)?;
        if let Some(checksum) = self.checksum {
            let mut found = Crc::new();
            found.update(&stored);
            if found.sum() != checksum {
                return Err(corrupt("a page does not match its checksum"));
            }
        }
        if let Compression::GZIP(_) = compression {
            let levels = (self.levels[0] + self.levels[1]) as usize;
            let packed = stored.get(levels..).unwrap_or_default();
            let mut text = MultiGzDecoder::new(packed).take(self.size + 1);
            // The crate reports any other fault, and knows whether the page is compressed at all.
            _ = io::copy(&mut text, &mut io::sink());
            if text.limit() == 0 {
                return Err(corrupt("a page is larger than it says"));
            }
        }
        Ok(())
    }
}

impl Headers {
    fn of(file: &FileBytes, column: &ColumnChunkMetaData) -> io::Result<Headers> {
        let compression = column.compression();
        if matches!(compression, Compression::BROTLI(_) | Compression::LZO) {
            let reason = "Parquet with Brotli or LZO is not read; write it with zstd or Snappy";
            return Err(invalid(reason));
        }
        let (start, length) = column.byte_range();
        let mut input = file.at(start).take(length);
        let has_strings = column.column_type() == Type::BYTE_ARRAY;
        let mut headers = Headers::default();
        while input.limit() > 0 {
            let page = PageHeader::read(&mut input)?;
            let rest = input.limit().checked_sub(page.stored_size);
            let rest = rest.ok_or_else(thrift::ends_early)?;
            let values = page.values.get(page.kind as usize);
            let &(count, encoding) = values.ok_or_else(thrift::wrong_type)?;
            let excess = page.size.saturating_sub(PLAUSIBLE_RATIO * page.stored_size);
            headers.excess = headers.excess.max(excess);
            if excess > MAX_EXCESS {
                break;
            }
            // An uncompressed page is taken as it is, whatever size it claims.
            let size = page.size.max(page.stored_size);
            if page.kind == DICTIONARY {
                if count > size {
                    return Err(corrupt("a dictionary has more values than it can hold"));
                }
                headers.needs_dictionary |= has_strings;
            } else {
                let is_delta = DELTA_STRINGS.contains(&encoding);
                let is_list = column.column_descr().max_rep_level() > 0;
                headers.needs_data |= is_delta || is_list || (has_strings && size > MAX_ROW);
                if has_strings {
                    headers.largest_mean = headers.largest_mean.max(size / count.max(1));
                }
            }
            if page.checksum.is_some() || matches!(compression, Compression::GZIP(_)) {
                page.check(&mut input, compression)?;
            } else {
                input.get_mut().seek_relative(page.stored_size as i64)?;
            }
            input.set_limit(rest);
        }
        Ok(headers)
    }
}

/// The size of the column's largest row. Each use of a dictionary counts as its longest string.
fn measure(file: &FileBytes, column: &ColumnChunkMetaData, headers: &Headers) -> io::Result<u64> {
    let descriptor = column.column_descr();
    let has_strings = column.column_type() == Type::BYTE_ARRAY;
    let mut pages =
        SerializedPageReader::new(Arc::new(file.clone()), column, 0, None).map_err(corrupt)?;
    let (mut longest_entry, mut largest) = (0, 0);
    // A row may go on in the next page.
    let mut row = 0_u64;
    while let Some(next) = pages.peek_next_page().map_err(corrupt)? {
        if !next.is_dict && !headers.needs_data {
            pages.skip_next_page().map_err(corrupt)?;
            continue;
        }
        let page = pages.get_next_page().map_err(corrupt)?;
        let page = page.ok_or_else(thrift::ends_early)?;
        let (repetitions, mut values) = split(&page, descriptor)?;
        let count = u64::from(page.num_values());
        let mean = values.len() as u64 / count.max(1);
        // `usual` bounds the strings of this page on average, and `longest` each of them.
        let (usual, longest) = match page.encoding() {
            _ if next.is_dict && has_strings => {
                longest_entry = longest_entry.max(longest_plain(values));
                (0, longest_entry)
            }
            Encoding::DELTA_LENGTH_BYTE_ARRAY => {
                (mean, longest_delta(&mut values, count.min(MAX_DELTAS))?)
            }
            Encoding::DELTA_BYTE_ARRAY => {
                let prefix = longest_delta(&mut values, count.min(MAX_DELTAS))?;
                let suffix = longest_delta(&mut values, count.min(MAX_DELTAS))?;
                (prefix + mean, prefix.max(suffix))
            }
            _ if !has_strings => (0, 0),
            Encoding::PLAIN => (mean, longest_plain(values)),
            _ => (longest_entry, longest_entry),
        };
        let item = usual + item_size(descriptor);
        largest = largest.max(item).max(longest);
        if descriptor.max_rep_level() > 0 && !next.is_dict {
            visit_levels(
                repetitions,
                descriptor.max_rep_level(),
                count,
                |level, times| {
                    row = match level {
                        0 if times > 0 => item,
                        _ => row.saturating_add(item.saturating_mul(times)),
                    };
                    largest = largest.max(row);
                },
            )?;
        }
        if largest > MAX_ROW {
            return Ok(MAX_ROW + 1);
        }
    }
    Ok(largest)
}

/// The repetition levels of a page, of which each 0 starts a row, and its values.
fn split<'a>(page: &'a Page, column: &ColumnDescriptor) -> io::Result<(&'a [u8], &'a [u8])> {
    let mut rest = &page.buffer()[..];
    let mut repetitions = &[][..];
    match *page {
        Page::DictionaryPage { .. } => {}
        Page::DataPage {
            rep_level_encoding,
            def_level_encoding,
            ..
        } => {
            let mut levels = |max_level, encoding| match encoding {
                _ if max_level == 0 => Ok(&[][..]),
                Encoding::RLE => take_counted(&mut rest),
                _ => Err(invalid("Parquet with bit-packed levels is not read")),
            };
            repetitions = levels(column.max_rep_level(), rep_level_encoding)?;
            levels(column.max_def_level(), def_level_encoding)?;
        }
        Page::DataPageV2 {
            rep_levels_byte_len,
            def_levels_byte_len,
            ..
        } => {
            repetitions = take(&mut rest, rep_levels_byte_len.into())?;
            take(&mut rest, def_levels_byte_len.into())?;
        }
    }
    Ok((repetitions, rest))
}
