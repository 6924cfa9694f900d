//! Typed values, and where they go.

use super::Columns;
use crate::write;

/// Stands in text for [`Value::RecordNumber`]. UTF-8 has no such byte.
pub(crate) const RECORD_NUMBER: u8 = 0xff;

/// The type of a field. It follows from the field's name alone, except for the columns of a table
/// under [`Database::with_column_types`](crate::Database::with_column_types).
///
/// ```
/// assert_eq!(chesskit::FieldType::TextList.name(), "text list");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldType {
    /// True or false.
    Boolean,
    /// A whole number of 64 bits.
    Integer,
    /// A floating-point number of 64 bits.
    Float,
    /// A Polyglot key, which is an unsigned number of 64 bits.
    Key,
    /// UTF-8 text.
    Text,
    /// A list of texts, such as moves.
    TextList,
    /// A list of whole numbers.
    IntegerList,
    /// 64 bytes, for a1, b1 and so on to h8: 0 is empty, 1 to 6 are White's PNBRQK, and 7 to 12
    /// Black's.
    Board,
    /// A JSON object, as text.
    Json,
    /// A day, as the number of days since 1970.
    Date,
    /// A date and a time without a time zone, as the number of microseconds since 1970.
    Timestamp,
    /// The same, in UTC.
    UtcTimestamp,
}

impl FieldType {
    /// What the reference of fields calls it.
    pub fn name(self) -> &'static str {
        match self {
            FieldType::Boolean => "boolean",
            FieldType::Integer => "integer",
            FieldType::Float => "float",
            FieldType::Key => "key",
            FieldType::Text => "text",
            FieldType::TextList => "text list",
            FieldType::IntegerList => "integer list",
            FieldType::Board => "board",
            FieldType::Json => "JSON",
            FieldType::Date => "date",
            FieldType::Timestamp => "timestamp",
            FieldType::UtcTimestamp => "UTC timestamp",
        }
    }
}

/// All bytes but those of a board are UTF-8.
///
/// With a tag of one byte, a value is copied in unaligned pieces, and each such copy stalls the
/// processor. With a whole word, its parts stay in registers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub(crate) enum Value<'a> {
    Null,
    /// The record has something here that does not fit the field's type. It is written as null, and
    /// counted.
    Unfit,
    /// A placeholder for the record's number, which the sink fills in once the rows are in order.
    /// Giving the number to the workers would cost a second parse.
    RecordNumber,
    Boolean(bool),
    Integer(i64),
    /// A number from the input, of any size, with its `+` if it had one.
    Numeral(&'a [u8]),
    /// A float that counts seconds, kept exact.
    Milliseconds(i64),
    /// It is finite.
    Float(f64),
    Key(u64),
    /// From the input, so it may hold anything.
    Text(&'a [u8]),
    /// Text of our own, which needs no escapes.
    Notation(&'a [u8]),
    /// A list of notation, separated by spaces.
    Words(&'a [u8]),
    /// A list of integers, separated by spaces.
    Integers(&'a [u8]),
    Board(&'a [u8]),
    Json(&'a [u8]),
}

impl Value<'_> {
    /// Appends the value without quotes or escapes, with spaces in lists. Null is nothing.
    #[inline]
    pub(crate) fn write_plain(self, out: &mut Vec<u8>) {
        match self {
            Value::Null | Value::Unfit => {}
            Value::RecordNumber => out.push(RECORD_NUMBER),
            Value::Boolean(true) => out.extend_from_slice(b"true"),
            Value::Boolean(false) => out.extend_from_slice(b"false"),
            Value::Integer(number) => write_integer(out, number),
            Value::Milliseconds(time) => write_seconds(out, time),
            Value::Float(number) => write_float(out, number),
            Value::Key(key) => {
                let digit = |place: u32| b"0123456789abcdef"[(key >> (4 * place) & 15) as usize];
                out.extend((0..16).rev().map(digit));
            }
            Value::Board(squares) => {
                for &square in squares {
                    write::integer(out, square);
                    out.push(b' ');
                }
                out.pop();
            }
            Value::Numeral(text)
            | Value::Text(text)
            | Value::Notation(text)
            | Value::Words(text)
            | Value::Integers(text)
            | Value::Json(text) => out.extend_from_slice(text),
        }
    }
}

/// Nearly all numbers of a ply have at most three digits. Those are written without a branch on
/// their length, which a processor could not predict.
#[inline(always)]
pub(super) fn write_integer(out: &mut Vec<u8>, number: i64) {
    let Ok(size @ ..1000) = u32::try_from(number.unsigned_abs()) else {
        return write::integer(out, number);
    };
    let digits =
        u32::from_le_bytes(*b"000\0") | (size / 100) | (size / 10 % 10) << 8 | (size % 10) << 16;
    let zeroes = u32::from(size < 100) + u32::from(size < 10);
    let sign = u32::from(number < 0);
    let text = digits >> (8 * zeroes) << (8 * sign) | (sign * u32::from(b'-'));
    let end = out.len() + (3 - zeroes + sign) as usize;
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
}

/// A whole number is written without a fraction.
#[inline]
pub(super) fn write_float(out: &mut Vec<u8>, number: f64) {
    if number == (number as i64) as f64 {
        write_integer(out, number as i64);
    } else {
        // Writing to a vector cannot fail.
        drop(serde_json::to_writer(out, &number));
    }
}

/// With no more decimal places than it takes.
fn write_seconds(out: &mut Vec<u8>, milliseconds: i64) {
    if milliseconds < 0 {
        out.push(b'-');
    }
    let size = milliseconds.unsigned_abs();
    write::integer(out, size / 1000);
    let mut fraction = size % 1000;
    if fraction != 0 {
        out.push(b'.');
    }
    while fraction != 0 {
        out.push(b'0' + (fraction / 100) as u8);
        fraction = fraction % 100 * 10;
    }
}

/// The items of `Words` or `Integers`.
pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b' ')
        .filter(|item| !item.is_empty())
}

/// Turns the values of each row, from the first column to the last, into one form of table.
pub(crate) trait Sink: Clone {
    /// Where the rows gather.
    type Batch;

    /// Whether `columns` gives any.
    const HAS_COLUMNS: bool = false;

    /// False if the value does not fit the column, which then gets a null.
    fn put(&mut self, batch: &mut Self::Batch, column: usize, value: Value<'_>) -> bool;

    fn end_row(&mut self, batch: &mut Self::Batch);

    /// The batch, for a caller that adds rows to it column by column.
    fn columns<'b>(&mut self, _: &'b mut Self::Batch) -> Option<&'b mut Columns> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_written_as_the_standard_library_does() {
        for number in (-1100..1100).chain([i64::MIN, i64::MAX, 1 << 32]) {
            let text = write::to_string(|out| write_integer(out, number));
            assert_eq!(text, number.to_string());
        }
    }
}
