//! Arrow's PyCapsule interface, through which data crosses without a copy and without a dependency.

use std::{ffi::CStr, sync::Arc};

use arrow_array::{
    Array, ArrayIterator, ArrayReader, RecordBatchReader,
    ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi},
    ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream},
    make_array,
};
use arrow_schema::{Field, Schema};
use pyo3::{prelude::*, types::PyCapsule};

use crate::words::value_error;

const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";
const STREAM: &CStr = c"arrow_array_stream";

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

pub fn is_arrow(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.hasattr("__arrow_c_array__")? || object.hasattr("__arrow_c_stream__")?)
}

/// The chunks of a column, or those of a table, which are structs.
pub type Chunks = Box<dyn ArrayReader + Send>;

/// For an object that `is_arrow`.
pub fn import(object: &Bound<'_, PyAny>) -> PyResult<Chunks> {
    if object.hasattr("__arrow_c_array__")? {
        let capsules = object.call_method0("__arrow_c_array__")?;
        let (schema, array): (Capsule<'_>, Capsule<'_>) = capsules.extract()?;
        let schema = schema.pointer_checked(Some(SCHEMA))?;
        let array = array.pointer_checked(Some(ARRAY))?;
        // SAFETY: by the interface, capsules of these names point to a schema and an array that
        // belong together. `capsules` keeps both alive, and `from_raw` marks the array as moved.
        let data = unsafe {
            from_ffi(
                FFI_ArrowArray::from_raw(array.cast().as_ptr()),
                schema.cast::<FFI_ArrowSchema>().as_ref(),
            )
        };
        let array = make_array(data.map_err(value_error)?);
        let field = Arc::new(Field::new("", array.data_type().clone(), true));
        return Ok(Box::new(ArrayIterator::new([Ok(array)], field)));
    }
    let capsule: Capsule<'_> = object.call_method0("__arrow_c_stream__")?.extract()?;
    let stream = capsule.pointer_checked(Some(STREAM))?;
    // SAFETY: by the interface, a capsule of this name points to a stream, which `from_raw` moves
    // out and marks as released.
    let chunks = unsafe { ArrayStreamReader::from_raw(stream.cast().as_ptr()) };
    Ok(Box::new(chunks.map_err(value_error)?))
}

/// Makes Python raise KeyboardInterrupt at its next chance, as if Ctrl-C had been pressed.
pub fn interrupt_again() {
    // SAFETY: it only sets a flag, and may be called at any time.
    unsafe { pyo3::ffi::PyErr_SetInterrupt() }
}
