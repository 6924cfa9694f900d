//! The keyword arguments of a call, taken one by one.

use std::{fmt::Display, str::FromStr};

use pyo3::{
    exceptions::{PyOverflowError, PyTypeError},
    prelude::*,
    types::{PyDict, PyString},
};

use crate::words::{self, bad_argument};

pub struct Keywords<'py> {
    pub function: &'static str,
    left: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    pub fn new(
        py: Python<'py>,
        function: &'static str,
        given: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Keywords<'py>> {
        Ok(Keywords {
            function,
            left: given.map_or_else(|| Ok(PyDict::new(py)), PyDictMethods::copy)?,
            known: Vec::new(),
        })
    }

    /// `None` also if Python's None was given, which stands for the default.
    pub fn any(&mut self, name: &'static str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.known.push(name);
        let value = self.left.call_method1("pop", (name, None::<bool>))?;
        Ok(Some(value).filter(|value| !value.is_none()))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        let value = self.any(name)?;
        value.map(|value| extract(name, &value)).transpose()
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    pub fn text(&mut self, name: &'static str) -> PyResult<Option<String>> {
        self.take(name)
    }

    /// A value of a type that knows its words.
    pub fn word<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        let text = self.text(name)?;
        text.map(|text| words::parse(name, &text)).transpose()
    }

    /// The items of a dict whose keys are text.
    pub fn pairs<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
    ) -> PyResult<Vec<(String, T)>> {
        let dict: Option<Bound<'py, PyDict>> = self.take(name)?;
        let pair = |(key, value)| Ok((extract(name, &key)?, extract(name, &value)?));
        dict.into_iter().flatten().map(pair).collect()
    }

    /// Whether records are to be written as UTF-8.
    pub fn asks_for_utf8(&mut self) -> PyResult<bool> {
        match self.text("to_encoding")? {
            Some(name) if !name.eq_ignore_ascii_case("utf-8") => {
                Err(bad_argument("to_encoding", "only `utf-8` is written"))
            }
            name => Ok(name.is_some()),
        }
    }

    /// One text, or several.
    pub fn texts(&mut self, name: &'static str) -> PyResult<Vec<String>> {
        let value = self.any(name)?;
        value.map_or(Ok(Vec::new()), |value| texts(name, &value))
    }

    /// As `texts`, for names, which may also be separated by commas as on the command line.
    pub fn names(&mut self, name: &'static str) -> PyResult<Vec<String>> {
        let value = self.any(name)?;
        value.map_or(Ok(Vec::new()), |value| names(name, &value))
    }

    /// Refuses the keywords that nobody has taken.
    pub fn finish(&self) -> PyResult<()> {
        let Some((name, _)) = self.left.iter().next() else {
            return Ok(());
        };
        Err(PyTypeError::new_err(format!(
            "{}() got an unexpected keyword argument '{name}'; its options are {}",
            self.function,
            self.known.join(", ")
        )))
    }
}

/// The error names the argument.
pub fn extract<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<T> {
    let py = value.py();
    value.extract().map_err(|error: T::Error| {
        let error: PyErr = error.into();
        if error.is_instance_of::<PyOverflowError>(py) {
            return bad_argument(name, format!("{value} is out of range"));
        }
        PyTypeError::new_err(format!("{name}: {}", error.value(py)))
    })
}

fn texts(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => {
            items.map(|item| extract(name, &item?)).collect()
        }
        _ => Ok(vec![extract(name, value)?]),
    }
}

pub fn names(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    match value.cast::<PyString>() {
        Ok(list) => {
            let names = list.to_str()?.split(',');
            Ok(names.map(|name| name.trim().to_owned()).collect())
        }
        Err(_) => texts(name, value),
    }
}
