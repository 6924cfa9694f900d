//! What an Arrow consumer pulls a table's batches from, on any thread, with or without the GIL.

use std::io;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyOSError},
    prelude::*,
};

use crate::{
    capsule::interrupt_again,
    cast,
    notes::without_nul,
    run::{Run, bug, catch_panic},
    table::Table,
};

pub struct Stream {
    table: Table,
    /// The table's, or the one that the consumer has asked for.
    schema: SchemaRef,
    /// Notices Ctrl-C on a thread that is not the main one. See `chesskit/_interrupts.py`.
    watch: Option<Py<PyAny>>,
    state: State,
}

enum State {
    /// The first pull starts the run, since DuckDB asks for streams that it never reads.
    Unstarted,
    Running(Run<RecordBatch>),
    /// Ctrl-C has stopped the run, and has been left for Python to raise.
    Interrupted,
    /// Every further pull fails too, so that none is taken for the end of the rows.
    Failed(PyErr),
}

impl Stream {
    pub fn new(py: Python<'_>, table: Table, schema: SchemaRef) -> PyResult<Stream> {
        let watch = py.import("chesskit._interrupts")?.call_method0("watch")?;
        Ok(Stream {
            table,
            schema,
            watch: watch.extract()?,
            state: State::Unstarted,
        })
    }

    /// A stream can fail only with a text, of which its consumer makes an exception of its own.
    /// For Ctrl-C to be a KeyboardInterrupt, the consumer has to return to Python without one,
    /// while the interrupt is pending. An empty batch does that for a loop in Python. A loop in C
    /// pulls again, and gets the end of the stream: Python raises before its result can be used.
    fn pull(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        let is_interrupt = |error: &PyErr| error.is_instance_of::<PyKeyboardInterrupt>(py);
        let should_end = || match &self.watch {
            Some(watch) => watch.call_method0(py, "should_end")?.is_truthy(py),
            None => Ok(false),
        };
        match &mut self.state {
            State::Unstarted => {
                self.state = State::Running(self.table.start(py)?);
                self.pull(py)
            }
            State::Running(run) => match run.next_until(py, should_end) {
                Err(error) if is_interrupt(&error) => {
                    self.state = State::Interrupted;
                    interrupt_again();
                    Ok(Some(RecordBatch::new_empty(self.schema())))
                }
                other => other?
                    .map(|batch| cast::batch(batch, &self.schema))
                    .transpose(),
            },
            State::Interrupted => match py.check_signals() {
                Err(error) if is_interrupt(&error) => {
                    interrupt_again();
                    Ok(None)
                }
                Err(error) => Err(error),
                // It has been raised and caught, and somebody reads on.
                Ok(()) => Err(PyKeyboardInterrupt::new_err("the reading was interrupted")),
            },
            State::Failed(error) => Err(error.clone_ref(py)),
        }
    }
}

impl Iterator for Stream {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let pulled = Python::try_attach(|py| {
            // The caller is C, through which a panic cannot unwind.
            let pulled = catch_panic(|| self.pull(py)).unwrap_or_else(|text| Err(bug(&text)));
            pulled.map_err(|error| {
                self.state = State::Failed(error.clone_ref(py));
                arrow_error(py, &error)
            })
        });
        let closing = || ArrowError::ExternalError("Python is shutting down".into());
        pulled.unwrap_or_else(|| Err(closing())).transpose()
    }
}

impl RecordBatchReader for Stream {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

/// pyarrow raises OSError for the first kind, and a ValueError for the second.
fn arrow_error(py: Python<'_>, error: &PyErr) -> ArrowError {
    let text = without_nul(&error.to_string());
    if error.is_instance_of::<PyOSError>(py) {
        ArrowError::IoError(text, io::ErrorKind::Other.into())
    } else {
        ArrowError::ExternalError(text.into())
    }
}
