//! The types that Arrow would not give back as they were stored.
//!
//! The crate wraps an INT96 timestamp outside the years 1677 to 2262, drops the months of an
//! interval, and writes a decimal in a width of its own. So such columns are read as plain bytes,
//! which are kept for writing back, and their values are worked out here.

use std::{slice::Iter, sync::Arc};

use arrow_array::{
    Array, ArrayRef, Decimal128Array, Decimal256Array, IntervalMonthDayNanoArray, ListArray,
    MapArray, StructArray, TimestampMicrosecondArray, cast::AsArray,
};
use arrow_buffer::{IntervalMonthDayNano, i256};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use parquet::{
    basic::{ConvertedType, Type as Physical},
    errors::Result,
    schema::types::{ColumnDescPtr, Type, TypePtr},
};

/// Whether a column is read as plain bytes.
pub(super) fn is_kept_as_bytes(column: &Type) -> bool {
    let meaning = column.get_basic_info().converted_type();
    match column.get_physical_type() {
        Physical::INT96 => true,
        Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => {
            matches!(meaning, ConvertedType::DECIMAL | ConvertedType::INTERVAL)
        }
        _ => false,
    }
}

/// The schema with plain bytes for those columns. The pages of both are the same.
pub(crate) fn plain(node: &TypePtr) -> Result<TypePtr> {
    let info = node.get_basic_info();
    let id = info.has_id().then(|| info.id());
    let plain = match **node {
        Type::GroupType { ref fields, .. } => {
            let mut group = Type::group_type_builder(info.name())
                .with_converted_type(info.converted_type())
                .with_logical_type(info.logical_type_ref().cloned())
                .with_fields(fields.iter().map(plain).collect::<Result<_>>()?);
            if info.has_repetition() {
                group = group.with_repetition(info.repetition());
            }
            group.with_id(id).build()?
        }
        Type::PrimitiveType {
            physical_type,
            type_length,
            ..
        } if is_kept_as_bytes(node) => {
            let (kind, length) = match physical_type {
                Physical::INT96 => (Physical::FIXED_LEN_BYTE_ARRAY, 12),
                other => (other, type_length),
            };
            let column = Type::primitive_type_builder(info.name(), kind).with_length(length);
            column
                .with_repetition(info.repetition())
                .with_id(id)
                .build()?
        }
        Type::PrimitiveType { .. } => return Ok(Arc::clone(node)),
    };
    Ok(Arc::new(plain))
}

/// An array that was read under the plain schema, with values in place of those bytes. `columns`
/// are the file's own, from the first one that lies in this array.
pub(super) fn with_values(
    array: &ArrayRef,
    columns: &mut Iter<'_, ColumnDescPtr>,
) -> Result<ArrayRef, ArrowError> {
    Ok(match array.data_type() {
        DataType::Struct(fields) => {
            let members = array.as_struct().columns().iter();
            let members = members.map(|member| with_values(member, columns));
            let members = members.collect::<Result<Vec<_>, _>>()?;
            let fields = fields.iter().zip(&members).map(retyped).collect();
            Arc::new(StructArray::try_new(
                fields,
                members,
                array.nulls().cloned(),
            )?)
        }
        DataType::List(_) => {
            let (field, offsets, items, nulls) = array.as_list().clone().into_parts();
            let items = with_values(&items, columns)?;
            Arc::new(ListArray::try_new(
                retyped((&field, &items)),
                offsets,
                items,
                nulls,
            )?)
        }
        DataType::Map(..) => {
            let (field, offsets, entries, nulls, is_sorted) = array.as_map().clone().into_parts();
            let entries = with_values(&(Arc::new(entries) as ArrayRef), columns)?;
            let (field, entries) = (retyped((&field, &entries)), entries.as_struct().clone());
            Arc::new(MapArray::try_new(
                field, offsets, entries, nulls, is_sorted,
            )?)
        }
        _ => match columns.next().map(|column| column.self_type()) {
            Some(column) if is_kept_as_bytes(column) => values(array, column)?,
            _ => Arc::clone(array),
        },
    })
}

pub(super) fn retyped((field, array): (&FieldRef, &ArrayRef)) -> FieldRef {
    Arc::new(Field::clone(field).with_data_type(array.data_type().clone()))
}

fn values(array: &ArrayRef, column: &Type) -> Result<ArrayRef, ArrowError> {
    let cells: Vec<Option<&[u8]>> = match array.as_fixed_size_binary_opt() {
        Some(fixed) => fixed.iter().collect(),
        None => array.as_binary::<i32>().iter().collect(),
    };
    let cells = cells.into_iter();
    if column.get_physical_type() == Physical::INT96 {
        let moments = cells.map(|cell| microseconds(cell?));
        return Ok(Arc::new(moments.collect::<TimestampMicrosecondArray>()));
    } else if column.get_basic_info().converted_type() == ConvertedType::INTERVAL {
        let intervals = cells.map(|cell| interval(cell?));
        return Ok(Arc::new(intervals.collect::<IntervalMonthDayNanoArray>()));
    }
    let precision = u8::try_from(column.get_precision()).unwrap_or(u8::MAX);
    let scale = i8::try_from(column.get_scale()).unwrap_or(i8::MAX);
    let digits = cells.map(|cell| decimal(cell?));
    Ok(if precision <= 38 {
        let narrow: Decimal128Array = digits.map(|digits| digits?.to_i128()).collect();
        Arc::new(narrow.with_precision_and_scale(precision, scale)?)
    } else {
        let wide: Decimal256Array = digits.collect();
        Arc::new(wide.with_precision_and_scale(precision, scale)?)
    })
}

/// The microseconds since 1970. INT96 holds the nanoseconds of the day, and then the Julian day.
fn microseconds(bytes: &[u8]) -> Option<i64> {
    const JULIAN_DAY_OF_1970: i64 = 2_440_588;
    let nanoseconds = i64::from_le_bytes(*bytes.first_chunk()?);
    let day = i64::from(i32::from_le_bytes(*bytes.last_chunk()?)) - JULIAN_DAY_OF_1970;
    day.checked_mul(86_400_000_000)?
        .checked_add(nanoseconds.div_euclid(1000))
}

/// Parquet stores an interval as months, days and milliseconds.
fn interval(bytes: &[u8]) -> Option<IntervalMonthDayNano> {
    let part = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let nanoseconds = i64::from(part(8)?) * 1_000_000;
    Some(IntervalMonthDayNano::new(
        part(0)? as i32,
        part(4)? as i32,
        nanoseconds,
    ))
}

/// A decimal's digits are a signed number with its highest byte first.
fn decimal(bytes: &[u8]) -> Option<i256> {
    let mut wide = [if *bytes.first()? < 0x80 { 0 } else { 0xff }; 32];
    wide[32_usize.checked_sub(bytes.len())?..].copy_from_slice(bytes);
    Some(i256::from_be_bytes(wide))
}
