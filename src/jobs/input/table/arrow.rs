//! Arrow's record batches as blocks of rows, with each value as text.

use std::{fmt::Display, io, io::Write, ops::Range, sync::Arc};

use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray, RecordBatch, RecordBatchReader,
    cast::AsArray, downcast_dictionary_array, downcast_integer_array, downcast_temporal_array,
    types::*,
};
use arrow_schema::{DataType, IntervalUnit, SchemaRef, TimeUnit};
use serde_json::Value;

use super::{
    Block, Format, Rows, Table, TableReader,
    columns::{Chosen, invalid},
};
use crate::{
    Remedy,
    fields::FieldType,
    jobs::error::curable,
    jobs::input::FeedOptions,
    record::{CellKind, Row},
    syntax::{Span, encoding::decode},
};

pub(crate) type Batches = Box<dyn RecordBatchReader + Send>;

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) schema: SchemaRef,
    pub(crate) chosen: Chosen,
    /// What the type of each column says about its cells.
    kinds: Vec<CellKind>,
    /// How the table was stored, if it is a Parquet file.
    pub(crate) storage: Option<crate::jobs::system::ParquetStorage>,
    /// Which rows of the file are read, counting from 0, if other shards read the rest.
    pub(crate) shard_rows: Option<Range<u64>>,
}

impl Layout {
    pub(crate) fn new(schema: SchemaRef, options: &FeedOptions) -> io::Result<Layout> {
        let fields = schema.fields();
        let names: Vec<String> = fields.iter().map(|field| field.name().clone()).collect();
        if !options.columns.is_given() {
            let text = format!(
                "this is a table with {}",
                crate::syntax::delimited::list_of_columns(&names)
            );
            return Err(curable(text, Remedy::Column));
        }
        Layout::with_chosen(options.columns.choose(&names)?, schema)
    }

    fn with_chosen(chosen: Chosen, schema: SchemaRef) -> io::Result<Layout> {
        for index in chosen.main.into_iter().chain(chosen.moves) {
            let field = schema.field(index);
            if !is_text(field.data_type()) {
                let (name, kind) = (field.name(), field.data_type());
                return Err(invalid(format!(
                    "the column `{name}` holds {kind}, not text"
                )));
            }
        }
        let kinds = schema.fields().iter().map(|it| cell_kind(it.data_type()));
        Ok(Layout {
            kinds: kinds.collect(),
            schema,
            chosen,
            storage: None,
            shard_rows: None,
        })
    }

    pub(crate) fn read_row(&self, batch: &RecordBatch, index: usize, row: &mut Row) {
        let columns = self.schema.fields().iter().zip(batch.columns());
        for ((field, array), &kind) in columns.zip(&self.kinds) {
            let cell = row.push(field.name(), Span::default(), |out| {
                write_value(array.as_ref(), index, out);
            });
            // `NaN` and `inf` are no numbers in JSON.
            if kind != CellKind::Number || row.value_of(cell).last().is_some_and(u8::is_ascii_digit)
            {
                row.set_kind(cell, kind);
            }
        }
        row.main = self.chosen.main;
        row.moves = self.chosen.moves;
    }
}

impl TableReader {
    /// Reads Arrow's batches. If they have only one column, the user need not name it.
    pub(crate) fn of_arrow(mut batches: Batches, options: &FeedOptions) -> io::Result<TableReader> {
        let schema = batches.schema();
        let layout = if schema.fields().len() == 1 && !options.columns.is_given() {
            let chosen = Chosen {
                main: Some(0),
                moves: None,
            };
            Layout::with_chosen(chosen, schema)?
        } else {
            Layout::new(schema, options)?
        };
        let schema = layout.schema.clone();
        let next = move || {
            // This checks that the batch has the columns that the reader has promised.
            let check =
                |batch: RecordBatch| RecordBatch::try_new(schema.clone(), batch.columns().to_vec());
            let batch = batches.next().map(|batch| check(batch?));
            batch.transpose().map_err(io::Error::other)
        };
        TableReader::of_batches(layout, next, options)
    }

    /// Large batches are cut, so that all threads have work.
    pub(crate) fn of_batches(
        layout: Layout,
        mut next: impl FnMut() -> io::Result<Option<RecordBatch>> + Send + 'static,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let read_size = options.read_size;
        let mut rest = RecordBatch::new_empty(layout.schema.clone());
        let mut rows_per_block = 0;
        let mut lines = layout.shard_rows.as_ref().map_or(0, |rows| rows.start);
        let blocks = move || {
            while rest.num_rows() == 0 {
                let Some(batch) = next()? else {
                    return Ok(None);
                };
                rest = batch;
                let blocks = (size(&rest) / read_size).max(1);
                rows_per_block = rest.num_rows().div_ceil(blocks);
            }
            let count = rows_per_block.min(rest.num_rows());
            let block = Block {
                is_first: false,
                lines_before: lines,
                bytes_before: 0,
                rows: Rows::Arrow(rest.slice(0, count)),
            };
            rest = rest.slice(count, rest.num_rows() - count);
            lines += count as u64;
            Ok(Some(block))
        };
        let table = Table::new(Format::Arrow(layout), options);
        TableReader::new(table, Box::new(blocks), options)
    }
}

/// About how many bytes the rows of a batch have, even if it is a slice of a larger one.
pub(crate) fn size(batch: &RecordBatch) -> usize {
    let size = |array: &dyn Array| match array.data_type() {
        DataType::Utf8View => array.as_string_view().total_buffer_bytes_used() + 16 * array.len(),
        _ => array.to_data().get_slice_memory_size().unwrap_or_default(),
    };
    batch.columns().iter().map(|array| size(array)).sum()
}

/// The name and the type of each column, except for those that hold only nulls.
pub(crate) fn column_types(schema: &SchemaRef) -> Vec<(String, FieldType)> {
    let fields = schema.fields().iter();
    let typed = fields.filter_map(|it| Some((it.name().clone(), field_type(it.data_type())?)));
    typed.collect()
}

fn field_type(kind: &DataType) -> Option<FieldType> {
    use DataType::*;
    Some(match kind {
        Null => return None,
        Dictionary(_, values) => return field_type(values),
        Boolean => FieldType::Boolean,
        UInt64 => FieldType::Key,
        Decimal32(_, 0) | Decimal64(_, 0) | Decimal128(_, 0) => FieldType::Integer,
        kind if kind.is_integer() => FieldType::Integer,
        kind if kind.is_numeric() => FieldType::Float,
        Duration(_) => FieldType::Float,
        Date32 | Date64 => FieldType::Date,
        Timestamp(_, None) => FieldType::Timestamp,
        Timestamp(_, Some(_)) => FieldType::UtcTimestamp,
        _ => FieldType::Text,
    })
}

fn cell_kind(kind: &DataType) -> CellKind {
    match field_type(kind) {
        Some(FieldType::Boolean) => CellKind::Boolean,
        Some(FieldType::Integer | FieldType::Key | FieldType::Float) => CellKind::Number,
        _ => CellKind::Text,
    }
}

/// Whether a column can hold a record. A list of strings can, since it may be a list of moves.
fn is_text(kind: &DataType) -> bool {
    use DataType::*;
    match kind {
        Null | Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => true,
        Dictionary(_, values) => is_text(values),
        List(item) | LargeList(item) => is_text(item.data_type()),
        _ => false,
    }
}

/// Appends one value as text, or nothing for null. A list of plain values has spaces between them,
/// and other nested values are JSON.
pub(crate) fn write_value(array: &dyn Array, index: usize, out: &mut Vec<u8>) {
    use DataType::*;
    if array.is_null(index) {
        return;
    }
    match array.data_type() {
        Utf8 => out.extend_from_slice(array.as_string::<i32>().value(index).as_bytes()),
        LargeUtf8 => out.extend_from_slice(array.as_string::<i64>().value(index).as_bytes()),
        Utf8View => out.extend_from_slice(array.as_string_view().value(index).as_bytes()),
        Binary => out.extend_from_slice(&decode(array.as_binary::<i32>().value(index)).0),
        LargeBinary => out.extend_from_slice(&decode(array.as_binary::<i64>().value(index)).0),
        BinaryView => out.extend_from_slice(&decode(array.as_binary_view().value(index)).0),
        FixedSizeBinary(_) => {
            for byte in array.as_fixed_size_binary().value(index) {
                show(format_args!("{byte:02x}"), out);
            }
        }
        Boolean => show(array.as_boolean().value(index), out),
        Float16 => show(array.as_primitive::<Float16Type>().value(index), out),
        Float32 => show(array.as_primitive::<Float32Type>().value(index), out),
        Float64 => show(array.as_primitive::<Float64Type>().value(index), out),
        Decimal32(..) => write_decimal::<Decimal32Type>(array, index, out),
        Decimal64(..) => write_decimal::<Decimal64Type>(array, index, out),
        Decimal128(..) => write_decimal::<Decimal128Type>(array, index, out),
        Decimal256(..) => write_decimal::<Decimal256Type>(array, index, out),
        Duration(TimeUnit::Second) => write_seconds::<DurationSecondType>(array, index, 1e0, out),
        Duration(TimeUnit::Millisecond) => {
            write_seconds::<DurationMillisecondType>(array, index, 1e3, out);
        }
        Duration(TimeUnit::Microsecond) => {
            write_seconds::<DurationMicrosecondType>(array, index, 1e6, out);
        }
        Duration(TimeUnit::Nanosecond) => {
            write_seconds::<DurationNanosecondType>(array, index, 1e9, out);
        }
        Interval(IntervalUnit::YearMonth) => {
            let months = array.as_primitive::<IntervalYearMonthType>().value(index);
            show(format_args!("P{months}M"), out);
        }
        Interval(IntervalUnit::DayTime) => {
            let span = array.as_primitive::<IntervalDayTimeType>().value(index);
            let seconds = f64::from(span.milliseconds) / 1e3;
            show(format_args!("P{}DT{seconds}S", span.days), out);
        }
        Interval(IntervalUnit::MonthDayNano) => {
            let span = array
                .as_primitive::<IntervalMonthDayNanoType>()
                .value(index);
            let (months, days, seconds) = (span.months, span.days, span.nanoseconds as f64 / 1e9);
            show(format_args!("P{months}M{days}DT{seconds}S"), out);
        }
        Struct(_) | List(_) | LargeList(_) | FixedSizeList(..) | Map(..) => {
            match items_of(array, index) {
                Some(items) if !items.data_type().is_nested() => write_items(&items, out),
                _ => write_json(array, index, out),
            }
        }
        Dictionary(..) => downcast_dictionary_array! {
            array => if let Some(key) = array.key(index) {
                write_value(array.values(), key, out);
            },
            _ => {}
        },
        kind if kind.is_integer() => downcast_integer_array! {
            array => out.extend(itoa::Buffer::new().format(array.value(index)).bytes()),
            _ => {}
        },
        _ => downcast_temporal_array! {
            array => write_time(array, index, out),
            _ => {}
        },
    }
}

/// The items of a list, or `None` for any other value. A map is a list of structs.
fn items_of(array: &dyn Array, index: usize) -> Option<ArrayRef> {
    Some(match array.data_type() {
        DataType::List(_) => array.as_list::<i32>().value(index),
        DataType::LargeList(_) => array.as_list::<i64>().value(index),
        DataType::FixedSizeList(..) => array.as_fixed_size_list().value(index),
        DataType::Map(..) => Arc::new(array.as_map().value(index)),
        _ => return None,
    })
}

fn write_json(array: &dyn Array, index: usize, out: &mut Vec<u8>) {
    let kind = array.data_type();
    if array.is_null(index) || kind.is_null() {
        out.extend_from_slice(b"null");
    } else if let Some(items) = items_of(array, index) {
        out.push(b'[');
        for item in 0..items.len() {
            out.extend((item > 0).then_some(b','));
            write_json(&items, item, out);
        }
        out.push(b']');
    } else if let Some(members) = array.as_struct_opt() {
        out.push(b'{');
        for (number, field) in members.fields().iter().enumerate() {
            out.extend((number > 0).then_some(b','));
            show(format_args!("{}:", Value::from(&**field.name())), out);
            write_json(members.column(number), index, out);
        }
        out.push(b'}');
    } else {
        let start = out.len();
        write_value(array, index, out);
        // `NaN` is no number in JSON.
        let is_number = kind.is_numeric() && out.last().is_some_and(u8::is_ascii_digit);
        if !is_number && *kind != DataType::Boolean {
            let text = out.split_off(start);
            show(Value::from(String::from_utf8_lossy(&text)), out);
        }
    }
}

fn write_items(items: &dyn Array, out: &mut Vec<u8>) {
    for index in 0..items.len() {
        out.extend((index > 0).then_some(b' '));
        write_value(items, index, out);
    }
}

fn write_decimal<T: DecimalType>(array: &dyn Array, index: usize, out: &mut Vec<u8>) {
    show(array.as_primitive::<T>().value_as_string(index), out);
}

/// A duration is a number of seconds, as a clock is.
fn write_seconds<T>(array: &dyn Array, index: usize, per_second: f64, out: &mut Vec<u8>)
where
    T: ArrowPrimitiveType<Native = i64>,
{
    let count = array.as_primitive::<T>().value(index);
    show(count as f64 / per_second, out);
}

/// Appends a date or a time as in ISO 8601. A moment that has a time zone is given in UTC.
fn write_time<T>(array: &PrimitiveArray<T>, index: usize, out: &mut Vec<u8>)
where
    T: ArrowPrimitiveType + ArrowTemporalType,
    i64: From<T::Native>,
{
    let text = match array.data_type() {
        DataType::Date32 | DataType::Date64 => array.value_as_date(index).map(|d| d.to_string()),
        DataType::Timestamp(..) => array.value_as_datetime(index).map(|d| d.to_string()),
        _ => array.value_as_time(index).map(|time| time.to_string()),
    };
    out.extend(text.unwrap_or_default().bytes());
}

fn show(value: impl Display, out: &mut Vec<u8>) {
    // A vector takes whatever is written to it.
    let _ = write!(out, "{value}");
}

#[cfg(test)]
mod tests {
    use arrow_array::{Float64Array, ListArray, StringArray, StructArray};

    use super::*;

    fn text(array: &dyn Array) -> String {
        crate::write::to_string(|out| write_value(array, 0, out))
    }

    #[test]
    fn a_plain_list_has_spaces_and_a_struct_is_json() {
        let list = ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1), Some(2)])]);
        assert_eq!(text(&list), "1 2");
        let members: Vec<(&str, ArrayRef)> = vec![
            ("name", Arc::new(StringArray::from(vec!["a \"b\""]))),
            ("cp", Arc::new(Float64Array::from(vec![None]))),
            ("pv", Arc::new(list)),
        ];
        assert_eq!(
            text(&StructArray::try_from(members).unwrap()),
            r#"{"name":"a \"b\"","cp":null,"pv":[1,2]}"#
        );
    }
}
