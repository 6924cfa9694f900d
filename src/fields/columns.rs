//! Rows as columns, laid out as Apache Arrow does, so that its libraries can take the vectors
//! without copying.

mod fill;

use std::ops::Range;

pub(super) use self::fill::MAX_ROWS;
use super::{Field, FieldType, Sink, Value, value::items};
use crate::record::without_zero_fraction;

/// The values of one column. A null has a zero, or nothing between its offsets.
///
/// Item `n` of a text or a list lies from `offsets[n]` to `offsets[n + 1]`. Bits count from the
/// lowest of the first byte.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    /// A bit for each row.
    Boolean(Vec<u8>),
    /// A number for each row. Dates and timestamps are such numbers too.
    Integer(Vec<i64>),
    /// A number for each row.
    Float(Vec<f64>),
    /// A Polyglot key for each row.
    Key(Vec<u64>),
    /// Text, and also JSON.
    Text {
        /// Into `bytes`.
        offsets: Vec<i32>,
        /// UTF-8.
        bytes: Vec<u8>,
    },
    /// A list of texts for each row.
    TextList {
        /// Offsets into `text_offsets`.
        offsets: Vec<i32>,
        /// Into `bytes`.
        text_offsets: Vec<i32>,
        /// UTF-8.
        bytes: Vec<u8>,
    },
    /// A list of numbers for each row.
    IntegerList {
        /// Offsets into `integers`.
        offsets: Vec<i32>,
        /// The numbers of all rows.
        integers: Vec<i64>,
    },
    /// 64 bytes for each row.
    Board(Vec<u8>),
}

/// The values of one field in some rows. See [`Columns`] for an example.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The field's name.
    pub name: String,
    /// The field's type.
    pub field_type: FieldType,
    /// A bit for each row, which is set unless the value is null.
    pub(super) validity: Vec<u8>,
    /// The values.
    pub(super) values: Values,
}

/// Some rows, as a column for each field.
///
/// ```
/// use chesskit::{Database, Per, Schema};
///
/// let schema = Schema::new(Per::Ply, &["san", "clock"])?;
/// for batch in Database::open("fixtures/clocks.pgn").rows(&schema) {
///     let batch = batch?;
///     let [san, clock] = batch.columns() else { unreachable!() };
///     assert_eq!((san.text(1), clock.float(1)), (Some("e5"), Some(178.5)));
///     assert_eq!(clock.integer(1), None);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    pub(super) columns: Vec<Column>,
    pub(super) rows: usize,
    pub(super) size: usize,
}

impl Columns {
    pub(crate) fn new(fields: &[Field]) -> Columns {
        let column = |field: &Field| Column::new(field.name().to_owned(), field.field_type());
        Columns {
            columns: fields.iter().map(column).collect(),
            rows: 0,
            size: 0,
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// The columns, in the order of the fields.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Keeps the first rows.
    pub(crate) fn truncate(&mut self, rows: usize) {
        if rows >= self.rows {
            return;
        }
        for column in &mut self.columns {
            truncate_bits(&mut column.validity, rows);
            column.values.truncate(rows);
        }
        self.size = self.size / self.rows * rows;
        self.rows = rows;
    }

    /// Gives these rows of a column of integers one value.
    pub(crate) fn fill(&mut self, column: usize, rows: Range<usize>, value: i64) {
        let column = &mut self.columns[column];
        if let Values::Integer(numbers) = &mut column.values
            && bit(&column.validity, rows.start)
        {
            numbers[rows].fill(value);
        }
    }

    /// About how many bytes the rows take.
    pub fn size(&self) -> usize {
        self.size
    }
}

#[derive(Clone)]
pub(crate) struct ColumnSink {
    /// An empty batch, from which each new one is cloned.
    empty: Columns,
    /// The length of the latest batch, for which the next gets room at once.
    latest_rows: usize,
}

impl ColumnSink {
    pub(crate) fn new(fields: &[Field]) -> ColumnSink {
        let empty = Columns::new(fields);
        ColumnSink {
            empty,
            latest_rows: 0,
        }
    }

    #[cold]
    fn start(&self, batch: &mut Columns) {
        batch.clone_from(&self.empty);
        batch.reserve(self.latest_rows + self.latest_rows / 4);
    }
}

impl Sink for ColumnSink {
    type Batch = Columns;

    const HAS_COLUMNS: bool = true;

    #[inline(always)]
    fn put(&mut self, batch: &mut Columns, column: usize, value: Value<'_>) -> bool {
        if batch.columns.is_empty() {
            self.start(batch);
        }
        let column = &mut batch.columns[column];
        let is_present = column.push(batch.rows, value, &mut batch.size);
        push_bit(&mut column.validity, batch.rows, is_present);
        is_present || matches!(value, Value::Null)
    }

    #[inline]
    fn end_row(&mut self, batch: &mut Columns) {
        batch.end_rows(1);
        self.latest_rows = batch.rows;
    }

    #[inline]
    fn columns<'b>(&mut self, batch: &'b mut Columns) -> Option<&'b mut Columns> {
        if batch.columns.is_empty() {
            self.start(batch);
        }
        self.latest_rows = batch.rows;
        Some(batch)
    }
}

impl Column {
    fn new(name: String, field_type: FieldType) -> Column {
        let values = match field_type {
            FieldType::Boolean => Values::Boolean(Vec::new()),
            FieldType::Integer
            | FieldType::Date
            | FieldType::Timestamp
            | FieldType::UtcTimestamp => Values::Integer(Vec::new()),
            FieldType::Float => Values::Float(Vec::new()),
            FieldType::Key => Values::Key(Vec::new()),
            FieldType::Text | FieldType::Json => Values::Text {
                offsets: vec![0],
                bytes: Vec::new(),
            },
            FieldType::TextList => Values::TextList {
                offsets: vec![0],
                text_offsets: vec![0],
                bytes: Vec::new(),
            },
            FieldType::IntegerList => Values::IntegerList {
                offsets: vec![0],
                integers: Vec::new(),
            },
            FieldType::Board => Values::Board(Vec::new()),
        };
        Column {
            name,
            field_type,
            validity: Vec::new(),
            values,
        }
    }

    /// Adds the value of a row, or a null if it does not fit, and says whether the row has a value.
    /// The caller sets the validity.
    #[inline(always)]
    fn push(&mut self, row: usize, value: Value<'_>, size: &mut usize) -> bool {
        let is_present = self.values.push(row, value, size)
            || (!matches!(value, Value::Null) && self.push_cell(row, value, size));
        if !is_present {
            self.values.push_null(row);
        }
        is_present
    }

    /// Converts a table's cell to the column's type. False, with nothing pushed, if it does not fit.
    #[inline(never)]
    fn push_cell(&mut self, row: usize, value: Value<'_>, size: &mut usize) -> bool {
        let mut digits = Vec::new();
        let bytes = match value {
            Value::Numeral(text) | Value::Text(text) => text,
            Value::Boolean(true) => b"true",
            Value::Boolean(false) => b"false",
            // A built-in field shares its column with a table that has one of its name.
            Value::Integer(_) | Value::Float(_) | Value::Milliseconds(_) => {
                value.write_plain(&mut digits);
                &digits
            }
            _ => return false,
        };
        let text = str::from_utf8(bytes).unwrap_or_default();
        let converted = match (&mut self.values, self.field_type) {
            (Values::Float(numbers), _) => return text.parse().map(|it| numbers.push(it)).is_ok(),
            (_, FieldType::Text) => Some(Value::Text(bytes)),
            (_, FieldType::Boolean) => text.parse().ok().map(Value::Boolean),
            (_, FieldType::Key) => text.parse().ok().map(Value::Key),
            (_, FieldType::Integer) => Some(Value::Numeral(without_zero_fraction(bytes))),
            #[cfg(feature = "parquet")]
            (_, field_type) => super::arrow::since_1970(text, field_type).map(Value::Integer),
            #[cfg(not(feature = "parquet"))]
            _ => None,
        };
        converted.is_some_and(|value| self.values.push(row, value, size))
    }

    /// Whether the row has no value.
    pub fn is_null(&self, row: usize) -> bool {
        !bit(&self.validity, row)
    }

    /// The row's value, unless it is null or no boolean.
    pub fn boolean(&self, row: usize) -> Option<bool> {
        match &self.values {
            Values::Boolean(bits) if !self.is_null(row) => Some(bit(bits, row)),
            _ => None,
        }
    }

    /// The row's value, unless it is null or no integer.
    pub fn integer(&self, row: usize) -> Option<i64> {
        match &self.values {
            Values::Integer(numbers) if !self.is_null(row) => numbers.get(row).copied(),
            _ => None,
        }
    }

    /// The row's value, unless it is null or no float.
    pub fn float(&self, row: usize) -> Option<f64> {
        match &self.values {
            Values::Float(numbers) if !self.is_null(row) => numbers.get(row).copied(),
            _ => None,
        }
    }

    /// The row's value, unless it is null or no Polyglot key.
    pub fn key(&self, row: usize) -> Option<u64> {
        match &self.values {
            Values::Key(keys) if !self.is_null(row) => keys.get(row).copied(),
            _ => None,
        }
    }

    /// The row's 64 squares, unless it is null or no [board](FieldType::Board).
    pub fn board(&self, row: usize) -> Option<&[u8; 64]> {
        match &self.values {
            Values::Board(bytes) if !self.is_null(row) => bytes.as_chunks().0.get(row),
            _ => None,
        }
    }

    /// The row's value, unless it is null or no list of integers.
    pub fn integers(&self, row: usize) -> Option<&[i64]> {
        match &self.values {
            Values::IntegerList { offsets, integers } if !self.is_null(row) => {
                Some(&integers[between(offsets, row)])
            }
            _ => None,
        }
    }

    /// The row's value, unless it is null or no list of texts.
    pub fn texts(&self, row: usize) -> Option<Vec<&str>> {
        match &self.values {
            Values::TextList {
                offsets,
                text_offsets,
                bytes,
            } if !self.is_null(row) => between(offsets, row)
                .map(|item| str::from_utf8(&bytes[between(text_offsets, item)]).ok())
                .collect(),
            _ => None,
        }
    }

    /// The row's value, unless it is null or neither text nor JSON.
    pub fn text(&self, row: usize) -> Option<&str> {
        match &self.values {
            Values::Text { offsets, bytes } if !self.is_null(row) => {
                str::from_utf8(&bytes[between(offsets, row)]).ok()
            }
            _ => None,
        }
    }
}

impl Values {
    /// Adds to `size` what the value takes beyond a number. False, with nothing pushed, if it is
    /// null or does not fit.
    #[inline(always)]
    fn push(&mut self, row: usize, value: Value<'_>, size: &mut usize) -> bool {
        match (self, value) {
            (Values::Boolean(bits), Value::Boolean(truth)) => push_bit(bits, row, truth),
            (Values::Integer(numbers), Value::Integer(number)) => numbers.push(number),
            (Values::Integer(numbers), Value::RecordNumber) => numbers.push(0),
            (Values::Integer(numbers), Value::Numeral(text) | Value::Text(text)) => {
                match integer(text) {
                    Some(number) => numbers.push(number),
                    None => return false,
                }
            }
            (Values::Float(numbers), Value::Milliseconds(time)) => {
                numbers.push(time as f64 / 1000.0);
            }
            (Values::Float(numbers), Value::Float(number)) => numbers.push(number),
            (Values::Key(keys), Value::Key(key)) => keys.push(key),
            (Values::Board(bytes), Value::Board(squares)) => {
                // A copy of a known length needs no call.
                bytes.extend_from_slice(&squares[..64]);
                *size += squares.len();
            }
            (
                Values::Text { offsets, bytes },
                Value::Text(text) | Value::Notation(text) | Value::Json(text),
            ) => {
                let Ok(end) = i32::try_from(bytes.len() + text.len()) else {
                    return false;
                };
                bytes.extend_from_slice(text);
                offsets.push(end);
                *size += text.len();
            }
            (values, Value::Words(list) | Value::Integers(list)) => {
                *size += 2 * list.len();
                return values.push_list(list);
            }
            _ => return false,
        }
        true
    }

    /// The limit on a record's size keeps these offsets in range.
    fn push_list(&mut self, list: &[u8]) -> bool {
        match self {
            Values::TextList {
                offsets,
                text_offsets,
                bytes,
            } => {
                for word in items(list) {
                    bytes.extend_from_slice(word);
                    text_offsets.push(bytes.len() as i32);
                }
                offsets.push(text_offsets.len() as i32 - 1);
            }
            Values::IntegerList { offsets, integers } => {
                integers.extend(items(list).filter_map(integer));
                offsets.push(integers.len() as i32);
            }
            _ => return false,
        }
        true
    }

    fn push_null(&mut self, row: usize) {
        match self {
            Values::Boolean(bits) => push_bit(bits, row, false),
            Values::Integer(numbers) => numbers.push(0),
            Values::Float(numbers) => numbers.push(0.0),
            Values::Key(keys) => keys.push(0),
            Values::Board(bytes) => bytes.extend_from_slice(&[0; 64]),
            Values::Text { offsets, .. }
            | Values::TextList { offsets, .. }
            | Values::IntegerList { offsets, .. } => offsets.push(offsets[row]),
        }
    }

    fn truncate(&mut self, rows: usize) {
        /// Keeps `count` items, and says where the last of them ends.
        fn keep(offsets: &mut Vec<i32>, count: usize) -> usize {
            offsets.truncate(count + 1);
            offsets[count] as usize
        }
        match self {
            Values::Boolean(bits) => truncate_bits(bits, rows),
            Values::Integer(numbers) => numbers.truncate(rows),
            Values::Float(numbers) => numbers.truncate(rows),
            Values::Key(keys) => keys.truncate(rows),
            Values::Board(bytes) => bytes.truncate(64 * rows),
            Values::Text { offsets, bytes } => bytes.truncate(keep(offsets, rows)),
            Values::TextList {
                offsets,
                text_offsets,
                bytes,
            } => bytes.truncate(keep(text_offsets, keep(offsets, rows))),
            Values::IntegerList { offsets, integers } => integers.truncate(keep(offsets, rows)),
        }
    }
}

fn between(offsets: &[i32], item: usize) -> Range<usize> {
    offsets[item] as usize..offsets[item + 1] as usize
}

fn integer(text: &[u8]) -> Option<i64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn bit(bits: &[u8], index: usize) -> bool {
    bits.get(index / 8)
        .is_some_and(|byte| byte >> (index % 8) & 1 == 1)
}

#[inline(always)]
fn push_bit(bits: &mut Vec<u8>, index: usize, is_set: bool) {
    match bits.get_mut(index / 8) {
        Some(byte) => *byte |= u8::from(is_set) << (index % 8),
        None => bits.push(u8::from(is_set)),
    }
}

fn truncate_bits(bits: &mut Vec<u8>, count: usize) {
    bits.truncate(count.div_ceil(8));
    if let Some(last) = bits.get_mut(count / 8) {
        *last &= (1 << (count % 8)) - 1;
    }
}
