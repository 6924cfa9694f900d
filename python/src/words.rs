//! Reading the library's words, and the errors that name an argument.

use std::{fmt::Display, str::FromStr};

use pyo3::{exceptions::PyValueError, prelude::*};

pub fn parse<T: FromStr<Err: Display>>(argument: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| bad_argument(argument, error))
}

pub fn bad_argument(argument: &str, reason: impl Display) -> PyErr {
    PyValueError::new_err(format!("{argument}: {reason}"))
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}
