//! Arrow's PyCapsule interface, through which data crosses without a copy and without a dependency.

use std::ffi::CStr;

use arrow_array::{
    Array, RecordBatchReader,
    ffi::{FFI_ArrowArray, FFI_ArrowSchema},
    ffi_stream::FFI_ArrowArrayStream,
};
use arrow_schema::{ArrowError, Field, Schema};
use pyo3::{prelude::*, types::PyCapsule};

use crate::words::value_error;

pub const SCHEMA: &CStr = c"arrow_schema";
pub const ARRAY: &CStr = c"arrow_array";
pub const STREAM: &CStr = c"arrow_array_stream";

pub type Capsule<'py> = Bound<'py, PyCapsule>;

// A consumer moves the structure out of a capsule and marks it released. If none does, dropping
// the capsule's value releases it.

pub fn export_schema<'py>(py: Python<'py>, schema: &Schema) -> PyResult<Capsule<'py>> {
    let schema = FFI_ArrowSchema::try_from(schema).map_err(value_error)?;
    PyCapsule::new_with_value(py, schema, SCHEMA)
}

pub fn export_stream(
    py: Python<'_>,
    batches: impl RecordBatchReader + Send + 'static,
) -> PyResult<Capsule<'_>> {
    PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
}

pub fn export_array<'py>(
    py: Python<'py>,
    array: &dyn Array,
) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
    let field = Field::new("", array.data_type().clone(), true);
    let schema = FFI_ArrowSchema::try_from(field).map_err(value_error)?;
    Ok((
        PyCapsule::new_with_value(py, schema, SCHEMA)?,
        PyCapsule::new_with_value(py, FFI_ArrowArray::new(&array.to_data()), ARRAY)?,
    ))
}

/// The `Schema` or the `Field` that a consumer has asked for.
pub fn import_schema<T>(capsule: &Capsule<'_>) -> PyResult<T>
where
    T: for<'a> TryFrom<&'a FFI_ArrowSchema, Error = ArrowError>,
{
    let schema = capsule.pointer_checked(Some(SCHEMA))?;
    // SAFETY: by the interface, a capsule of this name points to a schema, and keeps it alive.
    let schema = unsafe { schema.cast::<FFI_ArrowSchema>().as_ref() };
    T::try_from(schema).map_err(value_error)
}

/// Makes Python raise KeyboardInterrupt at its next chance, as if Ctrl-C had been pressed.
pub fn interrupt_again() {
    // SAFETY: it only sets a flag, and may be called at any time.
    unsafe { pyo3::ffi::PyErr_SetInterrupt() }
}
