//! `chesskit.Table`: rows that are made while they are read.

use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use chesskit::{Database, Error};
use pyo3::{exceptions::PyTypeError, prelude::*, sync::MutexExt, types::PyDict};

use crate::{
    capsule::{self, Capsule},
    cast,
    options::Options,
    pickling::{Call, Recipe},
    run::{LazyRun, Outlet, Run, bug, lock},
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
/// pipe can be used only once. It is pickled as the call that made it, without its rows.
#[pyclass(module = "chesskit", frozen)]
#[derive(Clone)]
pub struct Table {
    pub source: Arc<Source>,
    pub options: Arc<Options>,
    pub schema: SchemaRef,
    /// Its batches have `schema`.
    pub job: Arc<Job>,
    /// The one run of a pipe, if it has had to begin for the types of the columns.
    pub begun: Arc<Mutex<Option<Run<RecordBatch>>>>,
    /// What has made it. A table that Python never sees has none.
    pub call: Option<Arc<Call>>,
}

impl Table {
    fn check_readable(&self) -> PyResult<()> {
        if lock(&self.begun).is_some() {
            return Ok(());
        }
        self.source.check_readable()
    }

    pub fn start(&self, py: Python<'_>) -> PyResult<Run<RecordBatch>> {
        if let Some(run) = lock(&self.begun).take() {
            return Ok(run);
        }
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
        requested_schema: Option<Capsule<'py>>,
    ) -> PyResult<Capsule<'py>> {
        let schema = match requested_schema {
            Some(capsule) => Arc::new(capsule::import_schema(&capsule)?),
            None => Arc::clone(&self.schema),
        };
        cast::check_schema(&self.schema, &schema)?;
        self.check_readable()?;
        capsule::export_stream(py, Stream::new(py, self.clone(), schema)?)
    }

    fn __iter__(&self) -> PyResult<Rows> {
        self.check_readable()?;
        let table = self.clone();
        Ok(Rows(Mutex::new(Place {
            run: LazyRun::new(move |py| table.start(py)),
            batch: RecordBatch::new_empty(self.schema.clone()),
            row: 0,
        })))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let call = self
            .call
            .as_ref()
            .ok_or_else(|| bug("a table has no call"))?;
        call.recipe(self.source.to_pickle(py)?)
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
    run: LazyRun<RecordBatch>,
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
