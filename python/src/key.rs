//! `chesskit.RepetitionKey`.

use pyo3::{prelude::*, types::PyType};

use crate::{
    pickling::{Recipe, call},
    words::value_error,
};

/// What `Position.repetition_key` gives: it can be compared, and be a key of a dict.
#[pyclass(module = "chesskit", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct RepetitionKey(pub [[u8; 8]; 9]);

#[pymethods]
impl RepetitionKey {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let state = serde_json::to_string(&self.0).map_err(value_error)?;
        call(&py.get_type::<RepetitionKey>(), "_restore", (state,))
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, state: &str) -> PyResult<RepetitionKey> {
        serde_json::from_str(state)
            .map(RepetitionKey)
            .map_err(value_error)
    }
}
