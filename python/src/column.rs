//! A column of text that Python gives us.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, RecordBatch, RecordBatchIterator, StringArray, builder::LargeStringBuilder,
    cast::AsArray,
};
use arrow_schema::{DataType, Field, Schema};
use chesskit::Input;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyFloat, PyString},
};

use crate::{import::Chunks, words::value_error};

/// Its chunks, which share the memory of the object that they come from.
#[derive(Clone)]
pub struct TextColumn(Vec<ArrayRef>);

impl TextColumn {
    pub fn collect(py: Python<'_>, chunks: Chunks) -> PyResult<TextColumn> {
        check_type(chunks.field().data_type())?;
        let chunks: Vec<ArrayRef> = py
            .detach(|| chunks.collect::<Result<_, _>>())
            .map_err(value_error)?;
        // A column of nothing but nulls has a type of its own.
        let as_text = |chunk: ArrayRef| match chunk.data_type() {
            DataType::Null => Arc::new(StringArray::new_null(chunk.len())),
            _ => chunk,
        };
        Ok(TextColumn(chunks.into_iter().map(as_text).collect()))
    }

    /// From an iterable of str and None. NaN, which pandas has for None, is one too.
    pub fn from_items(object: &Bound<'_, PyAny>) -> PyResult<TextColumn> {
        let mut cells = LargeStringBuilder::new();
        for (index, item) in object.try_iter()?.enumerate() {
            object.py().check_signals()?;
            let item = item?;
            let is_nan = item.cast::<PyFloat>().is_ok_and(|it| it.value().is_nan());
            if let Ok(text) = item.cast::<PyString>() {
                cells.append_value(text.to_string_lossy());
            } else if item.is_none() || is_nan {
                cells.append_null();
            } else {
                let kind = item.get_type().name()?;
                let message = format!("the item at index {index} is {kind}, not str or None");
                return Err(PyTypeError::new_err(message));
            }
        }
        Ok(TextColumn(vec![Arc::new(cells.finish())]))
    }

    pub fn input(&self) -> Input {
        let data_type = self.0.first().map_or(&DataType::Utf8, |it| it.data_type());
        let field = Field::new("text", data_type.clone(), true);
        let schema = Arc::new(Schema::new(vec![field]));
        let batch = |chunk: &ArrayRef| RecordBatch::try_new(schema.clone(), vec![chunk.clone()]);
        let batches: Vec<_> = self.0.iter().map(batch).collect();
        Input::arrow("<column>", RecordBatchIterator::new(batches, schema))
    }

    pub fn cells(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.0.iter().flat_map(|chunk| cells(chunk))
    }
}

fn check_type(data_type: &DataType) -> PyResult<()> {
    let message = match data_type {
        DataType::Null | DataType::Binary | DataType::LargeBinary | DataType::BinaryView => {
            return Ok(());
        }
        text if text.is_string() => return Ok(()),
        DataType::Dictionary(_, values) if values.is_string() => return Ok(()),
        DataType::Struct(fields) => {
            let names: Vec<&str> = fields.iter().map(|field| field.name().as_str()).collect();
            let names = names.join(", ");
            format!("this is a table; give one of its columns, as in table[name]: {names}")
        }
        other => format!("the column holds {other}, not text"),
    };
    Err(PyTypeError::new_err(message))
}

fn cells<'a>(chunk: &'a dyn Array) -> Box<dyn Iterator<Item = Option<&'a [u8]>> + 'a> {
    let bytes = |cell: Option<&'a str>| cell.map(str::as_bytes);
    match chunk.data_type() {
        DataType::Utf8 => Box::new(chunk.as_string::<i32>().iter().map(bytes)),
        DataType::LargeUtf8 => Box::new(chunk.as_string::<i64>().iter().map(bytes)),
        DataType::Utf8View => Box::new(chunk.as_string_view().iter().map(bytes)),
        DataType::Binary => Box::new(chunk.as_binary::<i32>().iter()),
        DataType::LargeBinary => Box::new(chunk.as_binary::<i64>().iter()),
        DataType::BinaryView => Box::new(chunk.as_binary_view().iter()),
        // `check_type` lets nothing else through.
        _ => {
            let dictionary = chunk.as_any_dictionary();
            let values: Vec<_> = cells(dictionary.values()).collect();
            if values.is_empty() {
                return Box::new(std::iter::repeat_n(None, chunk.len()));
            }
            let keys = dictionary.normalized_keys().into_iter().enumerate();
            Box::new(keys.map(move |(row, key)| values[key].filter(|_| chunk.is_valid(row))))
        }
    }
}
