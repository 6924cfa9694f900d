//! The values of our own Arrow arrays as Python objects.

use arrow_array::{
    Array, ArrayRef,
    cast::AsArray,
    types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType, UInt64Type},
};
use arrow_schema::{DataType, Fields};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyDict};

use crate::run::bug;

/// Python counts days from the year 1, and Arrow from 1970.
const ORDINAL_OF_1970: i64 = 719_163;

pub fn dict<'py>(
    py: Python<'py>,
    fields: &Fields,
    columns: &[ArrayRef],
    row: usize,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (field, column) in fields.iter().zip(columns) {
        dict.set_item(field.name(), value(py, column, row)?)?;
    }
    Ok(dict)
}

pub fn list<'py>(py: Python<'py>, array: &dyn Array) -> PyResult<Vec<Bound<'py, PyAny>>> {
    (0..array.len()).map(|row| value(py, array, row)).collect()
}

pub fn value<'py>(py: Python<'py>, array: &dyn Array, row: usize) -> PyResult<Bound<'py, PyAny>> {
    if array.is_null(row) {
        return Ok(py.None().into_bound(py));
    }
    macro_rules! at_row {
        ($typed:expr) => {
            $typed.value(row).into_bound_py_any(py)
        };
    }
    match array.data_type() {
        DataType::Boolean => at_row!(array.as_boolean()),
        DataType::Int64 => at_row!(array.as_primitive::<Int64Type>()),
        DataType::UInt64 => at_row!(array.as_primitive::<UInt64Type>()),
        DataType::Float64 => at_row!(array.as_primitive::<Float64Type>()),
        DataType::Utf8 => at_row!(array.as_string::<i32>()),
        DataType::LargeUtf8 => at_row!(array.as_string::<i64>()),
        DataType::FixedSizeBinary(_) => at_row!(array.as_fixed_size_binary()),
        DataType::Date32 => {
            let days = array.as_primitive::<Date32Type>().value(row);
            let date = py.import("datetime")?.getattr("date")?;
            date.call_method1("fromordinal", (i64::from(days) + ORDINAL_OF_1970,))
        }
        DataType::Timestamp(_, zone) => {
            let microseconds = array.as_primitive::<TimestampMicrosecondType>().value(row);
            timestamp(py, microseconds, zone.is_some())
        }
        DataType::List(_) => list(py, &array.as_list::<i32>().value(row))?.into_bound_py_any(py),
        DataType::Struct(fields) => {
            dict(py, fields, array.as_struct().columns(), row).map(Bound::into_any)
        }
        other => Err(bug(&format!("no Python value for {other}"))),
    }
}

fn timestamp(py: Python<'_>, microseconds: i64, is_utc: bool) -> PyResult<Bound<'_, PyAny>> {
    let module = py.import("datetime")?;
    let utc = module.getattr("timezone")?.getattr("utc")?;
    let start = module.call_method1("datetime", (1970, 1, 1, 0, 0, 0, 0, is_utc.then_some(utc)))?;
    start.add(module.call_method1("timedelta", (0, 0, microseconds))?)
}
