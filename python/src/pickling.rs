//! What the `__reduce__` methods share.

use pyo3::{
    prelude::*,
    types::{PyDict, PyRange, PyString, PyTuple},
};

use crate::keywords::Keywords;

/// A function and its arguments, which `pickle` calls to make an object again.
pub type Recipe<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// The recipe `owner.name(*arguments)`.
pub fn call<'py>(
    owner: &Bound<'py, PyAny>,
    name: &str,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Recipe<'py>> {
    Ok((owner.getattr(name)?, arguments.into_pyobject(owner.py())?))
}

/// The call that has made a Table, without its source.
pub struct Call {
    function: &'static str,
    keywords: Py<PyDict>,
}

impl Call {
    /// It keeps copies of lists and the items of iterators, since the caller's may change or run out.
    pub fn new(
        py: Python<'_>,
        function: &'static str,
        fields: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Call> {
        let keywords = PyDict::new(py);
        let fields = fields.map(|fields| (PyString::new(py, "fields").into_any(), fields.clone()));
        for (name, value) in options.into_iter().flatten().chain(fields) {
            let stays = value.is_instance_of::<PyString>() || value.is_instance_of::<PyRange>();
            match value.try_iter() {
                Ok(items) if !stays => {
                    keywords.set_item(name, items.collect::<PyResult<Vec<_>>>()?)?
                }
                _ => keywords.set_item(name, value)?,
            }
        }
        Ok(Call {
            function,
            keywords: keywords.unbind(),
        })
    }

    /// Leaves a keyword out of the recipe, since its work is not to be done again.
    pub fn forget(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.keywords
            .call_method1(py, "pop", (name, None::<bool>))
            .map(drop)
    }

    pub fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Keywords<'py>> {
        Keywords::new(py, self.function, Some(self.keywords.bind(py)))
    }

    pub fn recipe<'py>(&self, source: Bound<'py, PyAny>) -> PyResult<Recipe<'py>> {
        let py = source.py();
        let function = py.import("chesskit")?.getattr(self.function)?;
        let partial = py.import("functools")?.getattr("partial")?;
        let function = partial.call((function,), Some(self.keywords.bind(py)))?;
        Ok((function, PyTuple::new(py, [source])?))
    }
}
