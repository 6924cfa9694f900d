//! Reads the columns and frames of other libraries through Arrow's PyCapsule interface.
//!
//! Arrow's own stream reader is not used, since it refuses Polars's columns of the type Null.

use std::{
    ffi::{CStr, c_void},
    sync::Arc,
};

use arrow_array::{
    ArrayIterator, ArrayReader, ArrayRef,
    ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi},
    ffi_stream::FFI_ArrowArrayStream,
    make_array,
};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use pyo3::prelude::*;

use crate::{
    capsule::{ARRAY, Capsule, SCHEMA, STREAM},
    words::value_error,
};

/// Arrow's code recurses into nested types, so far deeper ones would overflow the stack.
const MAX_NESTING: usize = 64;

/// The chunks of a column, or those of a table, which are structs.
pub type Chunks = Box<dyn ArrayReader + Send>;

pub fn is_arrow(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.hasattr("__arrow_c_array__")? || object.hasattr("__arrow_c_stream__")?)
}

/// For an object that `is_arrow`.
pub fn chunks(object: &Bound<'_, PyAny>) -> PyResult<Chunks> {
    if object.hasattr("__arrow_c_array__")? {
        let capsules = object.call_method0("__arrow_c_array__")?;
        let (schema, array): (Capsule<'_>, Capsule<'_>) = capsules.extract()?;
        let schema = schema.pointer_checked(Some(SCHEMA))?;
        let array = array.pointer_checked(Some(ARRAY))?;
        // SAFETY: by the interface, a capsule of this name points to a schema, which `capsules`
        // keeps alive.
        let schema = unsafe { schema.cast::<FFI_ArrowSchema>().as_ref() };
        let field = field(schema).map_err(value_error)?;
        // SAFETY: the other capsule points to the array of that schema, which `from_raw` moves out.
        let array = unsafe { to_array(FFI_ArrowArray::from_raw(array.cast().as_ptr()), schema) };
        return Ok(Box::new(ArrayIterator::new([array], field)));
    }
    let capsule: Capsule<'_> = object.call_method0("__arrow_c_stream__")?.extract()?;
    let stream = capsule.pointer_checked(Some(STREAM))?;
    // SAFETY: by the interface, a capsule of this name points to a stream, which `from_raw` moves
    // out and marks as released.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.cast().as_ptr()) };
    read_stream(stream).map_err(value_error)
}

fn read_stream(mut stream: FFI_ArrowArrayStream) -> Result<Chunks, ArrowError> {
    let (Some(_), Some(get_schema), Some(get_next)) =
        (stream.release(), stream.get_schema(), stream.get_next())
    else {
        return Err(fault("the stream has been read"));
    };
    let mut schema = FFI_ArrowSchema::empty();
    // SAFETY: the stream is not released, and this is its own function.
    if unsafe { get_schema(&raw mut stream, &raw mut schema) } != 0 {
        return Err(last_error(&mut stream));
    }
    let field = field(&schema)?;
    let arrays = std::iter::from_fn(move || {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: as above.
        if unsafe { get_next(&raw mut stream, &raw mut array) } != 0 {
            return Some(Err(last_error(&mut stream)));
        }
        // SAFETY: the arrays of a stream have its schema. A released one marks the end.
        (!array.is_released()).then(|| unsafe { to_array(array, &schema) })
    });
    Ok(Box::new(ArrayIterator::new(arrays, field)))
}

/// Why the latest call on a stream has failed.
fn last_error(stream: &mut FFI_ArrowArrayStream) -> ArrowError {
    // SAFETY: after a failure, this function of the stream gives a C string or null.
    let text = stream.get_last_error().map(|get| unsafe { get(stream) });
    match text.filter(|text| !text.is_null()) {
        // SAFETY: the string lives until the next call on the stream.
        Some(text) => fault(&unsafe { CStr::from_ptr(text) }.to_string_lossy()),
        None => fault("the stream has failed"),
    }
}

fn fault(text: &str) -> ArrowError {
    ArrowError::CDataInterface(text.to_owned())
}

fn field(schema: &FFI_ArrowSchema) -> Result<FieldRef, ArrowError> {
    if !nests_at_most(schema, MAX_NESTING) {
        return Err(fault(&format!("a type nests more than {MAX_NESTING} deep")));
    }
    Ok(Arc::new(Field::new("", DataType::try_from(schema)?, true)))
}

fn nests_at_most(schema: &FFI_ArrowSchema, levels: usize) -> bool {
    let mut parts = schema.children().chain(schema.dictionary());
    parts.all(|part| levels > 0 && nests_at_most(part, levels - 1))
}

/// The start of `struct ArrowArray`, as the interface lays it out.
#[repr(C)]
struct RawArray {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut RawArray,
}

/// # Safety
///
/// `array` must have the type `schema`.
unsafe fn to_array(
    mut array: FFI_ArrowArray,
    schema: &FFI_ArrowSchema,
) -> Result<ArrayRef, ArrowError> {
    // SAFETY: `RawArray` is the start of an `FFI_ArrowArray`, and the caller vouches for the type.
    unsafe {
        drop_null_buffers((&raw mut array).cast(), schema);
        from_ffi(array, schema).map(make_array)
    }
}

/// Polars gives an array of the type Null one buffer, where the interface has none.
///
/// # Safety
///
/// `array` must point to an array of the type `schema`.
unsafe fn drop_null_buffers(array: *mut RawArray, schema: &FFI_ArrowSchema) {
    // SAFETY: the caller vouches for the array, whose children have the types of the schema's.
    unsafe {
        if schema.format() == "n" {
            (*array).n_buffers = 0;
        }
        for (index, part) in schema
            .children()
            .take((*array).n_children as usize)
            .enumerate()
        {
            drop_null_buffers(*(*array).children.add(index), part);
        }
    }
}
