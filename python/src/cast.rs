//! Gives columns the Arrow types that their reader has asked for.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::{CastOptions, can_cast_types, cast_with_options};
use arrow_schema::{DataType, Schema, SchemaRef};
use pyo3::prelude::*;

use crate::words::bad_argument;

/// Refuses a request that no rows could meet.
pub fn check_schema(ours: &Schema, wanted: &Schema) -> PyResult<()> {
    let names = |schema: &Schema| -> Vec<String> {
        schema.fields().iter().map(|it| it.name().clone()).collect()
    };
    if names(ours) != names(wanted) {
        let [ours, wanted] = [ours, wanted].map(|schema| names(schema).join(", "));
        let reason = format!("it has the columns {wanted}, and the table has {ours}");
        return Err(bad_argument("requested_schema", reason));
    }
    for (ours, wanted) in ours.fields().iter().zip(wanted.fields()) {
        let (from, to) = (ours.data_type(), wanted.data_type());
        if !can_cast_types(from, to) {
            return Err(refusal(ours.name(), to, format!("it holds {from}")));
        }
    }
    Ok(())
}

pub fn batch(batch: RecordBatch, wanted: &SchemaRef) -> PyResult<RecordBatch> {
    if batch.schema_ref() == wanted {
        return Ok(batch);
    }
    let columns = batch.columns().iter().zip(wanted.fields());
    let columns = columns.map(|(values, field)| column(field.name(), values, field.data_type()));
    RecordBatch::try_new(Arc::clone(wanted), columns.collect::<PyResult<_>>()?)
        .map_err(|error| bad_argument("requested_schema", error))
}

/// A value that the wanted type cannot hold is an error, and never becomes null or another number.
pub fn column(name: &str, values: &dyn Array, wanted: &DataType) -> PyResult<ArrayRef> {
    let options = CastOptions {
        safe: false,
        ..CastOptions::default()
    };
    let cast = |values: &dyn Array, to| {
        cast_with_options(values, to, &options).map_err(|error| refusal(name, wanted, error))
    };
    let converted = cast(values, wanted)?;
    // Arrow cuts off a fraction without a word. Rounding is accepted only between floats.
    let ours = values.data_type();
    let must_be_exact = ours.is_numeric() && !(ours.is_floating() && wanted.is_floating());
    if must_be_exact && ours != wanted && *cast(&converted, ours)? != *values {
        return Err(refusal(name, wanted, "a number would change"));
    }
    Ok(converted)
}

fn refusal(name: &str, wanted: &DataType, reason: impl std::fmt::Display) -> PyErr {
    let reason = format!("`{name}` cannot become {wanted}: {reason}");
    bad_argument("requested_schema", reason)
}
