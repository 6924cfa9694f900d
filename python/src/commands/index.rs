//! The function that indexes files.

use pyo3::{IntoPyObjectExt, prelude::*};

use crate::{
    job::{Any, Given, Request},
    source::Source,
};

/// Writes an index beside each PGN file, as `chesskit index` does, and returns the counts.
///
/// Every function that selects or explores games then uses it, unless it gets `no_index=True`.
///
/// - check: write nothing, and return whether every index is there, sound and up to date.
/// - threads: how many to use. By default there is one for each core.
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn index<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<Any<'py>> {
    let py = source.py();
    let mut request = Request::new(py, "index", Source::new(source)?, options)?;
    if !request.keywords.flag("check")? {
        return request
            .report(None, |database, _| database.index())?
            .counts(py);
    }
    let is_sound = request.answer(|database| {
        let mut report = database.check_index()?;
        // The fault is the answer here, so it is a warning and no exception.
        Ok((std::mem::take(&mut report.other_errors) == 0, report))
    })?;
    is_sound.into_bound_py_any(py)
}
