//! The job that makes rows, in batches of a size that suits Arrow's readers.
//!
//! The library's batches are small, so that they stay in the cache. Readers want large ones, and
//! may write a row group for each.

use std::{
    ops::ControlFlow,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use arrow_array::RecordBatch;
use chesskit::{Columns, Error, Schema};

use pyo3::prelude::*;

use crate::{
    options::Options,
    run::{Outlet, Run, bug},
    source::Source,
    table::Job,
};

/// A column of so many numbers fills one huge page.
const BATCH_ROWS: usize = 256 << 10;
const BATCH_BYTES: usize = 32 << 20;
/// A batch gets all its room at once when it has this many bytes. So a small table stays small.
const GROWN_BYTES: usize = 1 << 20;
/// Rare matches are not held back for longer, once another has come.
pub const BATCH_DELAY: Duration = Duration::from_millis(500);

pub fn job(schema: Schema) -> Arc<Job> {
    Arc::new(move |database, out| {
        let expected = schema.empty_batch();
        let mut has_other_columns = false;
        let mut pending: Option<Pending> = None;
        let result = out.drain(database.rows(&schema), |columns| {
            has_other_columns = !have_same_columns(&columns, &expected);
            if has_other_columns {
                return ControlFlow::Break(());
            }
            match &mut pending {
                Some(batch) if batch.has_room_for(&columns) => batch.append(&columns),
                _ => send(pending.replace(Pending::new(columns)), out)?,
            }
            ControlFlow::Continue(())
        });
        if has_other_columns {
            let message = "the source holds position lines; read them with chesskit.positions";
            return Err(Error::Request(message.to_owned()));
        }
        let _ = send(pending, out);
        result
    })
}

/// Reads the start of a source for the types of its columns. It also returns the run, which waits
/// before its first row, since a pipe cannot be opened again.
pub fn with_column_types(
    py: Python<'_>,
    source: &Arc<Source>,
    options: &Options,
    schema: Schema,
) -> PyResult<(Schema, Run<RecordBatch>)> {
    let (sender, typed) = mpsc::channel();
    let mut run = Run::start(py, source, options, 0, move |mut database, out| {
        let schema = database.with_column_types(schema)?;
        let _ = sender.send(schema.clone());
        // The first empty batch ends the wait below. The second holds the job until it is read.
        for _ in 0..2 {
            if out
                .send(RecordBatch::new_empty(schema.to_arrow()))
                .is_break()
            {
                return Err(Error::Cancelled);
            }
        }
        job(schema)(database, out)
    })?;
    run.next(py)?;
    let schema = typed.try_recv().map_err(|error| bug(&error.to_string()))?;
    Ok((schema, run))
}

fn have_same_columns(left: &Columns, right: &Columns) -> bool {
    let [left, right] = [left, right].map(|batch| batch.columns().iter().map(|it| &it.name));
    left.eq(right)
}

fn send(batch: Option<Pending>, out: &Outlet<RecordBatch>) -> ControlFlow<()> {
    match batch {
        Some(batch) => out.send(batch.columns.into_arrow()),
        None => ControlFlow::Continue(()),
    }
}

struct Pending {
    columns: Columns,
    since: Instant,
    is_reserved: bool,
}

impl Pending {
    fn new(columns: Columns) -> Pending {
        Pending {
            columns,
            since: Instant::now(),
            is_reserved: false,
        }
    }

    fn has_room_for(&self, more: &Columns) -> bool {
        self.columns.len() + more.len() <= BATCH_ROWS
            && self.columns.size() + more.size() <= BATCH_BYTES
            && self.since.elapsed() < BATCH_DELAY
    }

    fn append(&mut self, more: &Columns) {
        let (rows, bytes) = (self.columns.len(), self.columns.size());
        if bytes >= GROWN_BYTES && !self.is_reserved {
            let expected_rows = BATCH_ROWS.min(rows * (BATCH_BYTES / bytes + 1));
            self.columns.reserve(expected_rows - rows);
            self.is_reserved = true;
        }
        self.columns.append(more);
    }
}
