//! `chesskit.Table`: rows that are made while they are read.

use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use chesskit::{Database, Error};
use pyo3::{exceptions::PyTypeError, prelude::*, sync::MutexExt, types::PyDict};

use crate::{
    capsule::{self, Capsule},
    options::Options,
    run::{Outlet, Run, bug},
    source::Source,
    stream::Stream,
    values,
};

pub type Job = dyn Fn(Database, &Outlet<RecordBatch>) -> Result<(), Error> + Send + Sync;

/// Rows that are made while they are read, in bounded memory.
///
/// Give it to anything that takes an Arrow stream: `polars.DataFrame(table)`,
/// `pyarrow.table(table)`, `pandas.DataFrame.from_arrow(table)`, or by its name in DuckDB's SQL.
/// A `for` loop gives a dict for each row. Each use reads the source again, and so a table of a
/// pipe can be used only once.
#[pyclass(module = "chesskit", frozen)]
#[derive(Clone)]
pub struct Table {
    pub source: Arc<Source>,
    pub options: Arc<Options>,
    pub schema: SchemaRef,
    /// Its batches have `schema`.
    pub job: Arc<Job>,
}

impl Table {
    pub fn start(&self, py: Python<'_>) -> PyResult<Run<RecordBatch>> {
        let job = Arc::clone(&self.job);
        Run::start(py, &self.source, &self.options, 0, move |database, out| {
            job(database, out)
        })
    }
}

#[pymethods]
impl Table {
    /// The names of the columns.
    #[getter]
    fn column_names(&self) -> Vec<&String> {
        let fields = self.schema.fields().iter();
        fields.map(|field| field.name()).collect()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        capsule::export_schema(py, &self.schema)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Capsule<'py>> {
        // The interface lets a producer keep its own types. The consumer then casts.
        let _ = requested_schema;
        self.source.check_readable()?;
        capsule::export_stream(py, Stream::new(self.clone()))
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<Rows> {
        Ok(Rows(Mutex::new(Place {
            run: self.start(py)?,
            batch: RecordBatch::new_empty(self.schema.clone()),
            row: 0,
        })))
    }

    // Otherwise `if chesskit.validate(path):` would hold for every file.
    fn __bool__(&self) -> PyResult<bool> {
        let message = "a Table is not read yet, so it is neither true nor false; use any(table)";
        Err(PyTypeError::new_err(message))
    }

    /// For the test that a panic becomes an exception. Only a debug build has it.
    #[cfg(debug_assertions)]
    fn _panicking(&self) -> Table {
        let job: Arc<Job> = Arc::new(|_, _| panic!("on purpose"));
        Table {
            job,
            ..self.clone()
        }
    }

    fn __repr__(&self) -> String {
        let names: Vec<&str> = self.column_names().into_iter().map(|it| &**it).collect();
        format!("<chesskit.Table of {}>", names.join(", "))
    }
}

/// The rows of a Table, as dicts.
#[pyclass(module = "chesskit", frozen)]
pub struct Rows(Mutex<Place>);

struct Place {
    run: Run<RecordBatch>,
    batch: RecordBatch,
    row: usize,
}

#[pymethods]
impl Rows {
    fn __iter__(this: Bound<'_, Rows>) -> Bound<'_, Rows> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        // `list(table)` runs no Python code that would look for Ctrl-C.
        py.check_signals()?;
        let place = self.0.lock_py_attached(py);
        let place = &mut *place.map_err(|error| bug(&error.to_string()))?;
        while place.row == place.batch.num_rows() {
            let Some(batch) = place.run.next(py)? else {
                return Ok(None);
            };
            place.batch = batch;
            place.row = 0;
        }
        place.row += 1;
        let fields = place.batch.schema_ref().fields();
        values::dict(py, fields, place.batch.columns(), place.row - 1).map(Some)
    }
}
