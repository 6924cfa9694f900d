//! Columns as Apache Arrow's arrays. Their vectors are moved, and not copied.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, FixedSizeBinaryArray, Float64Array, Int64Array, ListArray,
    RecordBatch, StringArray, TimestampMicrosecondArray, UInt64Array,
    types::{ArrowTimestampType, Date32Type, TimestampMicrosecondType},
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{Field, SchemaRef};

use super::{Column, Columns, FieldType, Schema, columns::Values};

const BOARD_SIZE: i32 = 64;

impl Schema {
    /// The schema of the batches that [`Columns::into_arrow`] gives. Every column may hold nulls.
    pub fn to_arrow(&self) -> SchemaRef {
        self.empty_batch().into_arrow().schema()
    }
}

impl Columns {
    /// The same rows for Apache Arrow's libraries, without a copy.
    ///
    /// The types are `Boolean`, `Int64`, `Float64`, `UInt64` for keys, `Utf8` for text and JSON,
    /// `List`, and `FixedSizeBinary(64)` for boards. A table's column may also be `Date32`, or a
    /// `Timestamp` of microseconds.
    ///
    /// ```
    /// use chesskit::{Database, Per, Schema};
    ///
    /// let schema = Schema::new(Per::Ply, &["san", "clock"])?;
    /// let columns = Database::open("fixtures/clocks.pgn").rows(&schema).next().unwrap()?;
    /// assert_eq!(columns.into_arrow().schema(), schema.to_arrow());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_arrow(self) -> RecordBatch {
        let rows = self.len();
        let mut fields = Vec::new();
        let mut arrays = Vec::new();
        for column in self.columns {
            let Column {
                name,
                validity,
                field_type,
                values,
            } = column;
            let nulls = NullBuffer::new(BooleanBuffer::new(validity.into(), 0, rows));
            let nulls = Some(nulls).filter(|it| it.null_count() > 0);
            let array = array(values, field_type, rows, nulls);
            fields.push(Field::new(name, array.data_type().clone(), true));
            arrays.push(array);
        }
        let schema = Arc::new(arrow_schema::Schema::new(fields));
        if arrays.is_empty() {
            return RecordBatch::new_empty(schema);
        }
        RecordBatch::try_new(schema, arrays).expect("all columns have the same length")
    }
}

/// The number that stands for a date or a timestamp, which is given as a table's cell has it.
pub(super) fn since_1970(text: &str, field_type: FieldType) -> Option<i64> {
    match field_type {
        FieldType::Date => Some(Date32Type::from_naive_date(text.parse().ok()?).into()),
        FieldType::Timestamp | FieldType::UtcTimestamp => {
            let moment = text.replacen(' ', "T", 1).parse().ok()?;
            TimestampMicrosecondType::from_naive_datetime(moment, None)
        }
        _ => None,
    }
}

fn array(
    values: Values,
    field_type: FieldType,
    rows: usize,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    match values {
        Values::Boolean(bits) => {
            let bits = BooleanBuffer::new(bits.into(), 0, rows);
            Arc::new(BooleanArray::new(bits, nulls))
        }
        Values::Integer(numbers) => match field_type {
            FieldType::Date => {
                let days = numbers.into_iter().map(|days| days as i32);
                Arc::new(Date32Array::new(days.collect(), nulls))
            }
            FieldType::Timestamp | FieldType::UtcTimestamp => {
                let zone = (field_type == FieldType::UtcTimestamp).then_some("UTC");
                let moments = TimestampMicrosecondArray::new(numbers.into(), nulls);
                Arc::new(moments.with_timezone_opt(zone))
            }
            _ => Arc::new(Int64Array::new(numbers.into(), nulls)),
        },
        Values::Float(numbers) => Arc::new(Float64Array::new(numbers.into(), nulls)),
        Values::Key(keys) => Arc::new(UInt64Array::new(keys.into(), nulls)),
        Values::Board(bytes) => {
            Arc::new(FixedSizeBinaryArray::new(BOARD_SIZE, bytes.into(), nulls))
        }
        Values::Text { offsets, bytes } => texts(offsets, bytes, nulls),
        Values::TextList {
            offsets,
            text_offsets,
            bytes,
        } => lists(offsets, texts(text_offsets, bytes, None), nulls),
        Values::IntegerList { offsets, integers } => {
            lists(offsets, Arc::new(Int64Array::from(integers)), nulls)
        }
    }
}

fn texts(offsets: Vec<i32>, bytes: Vec<u8>, nulls: Option<NullBuffer>) -> ArrayRef {
    let offsets = OffsetBuffer::new(offsets.into());
    Arc::new(StringArray::new(offsets, bytes.into(), nulls))
}

fn lists(offsets: Vec<i32>, items: ArrayRef, nulls: Option<NullBuffer>) -> ArrayRef {
    let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    let offsets = OffsetBuffer::new(offsets.into());
    Arc::new(ListArray::new(field, offsets, items, nulls))
}
