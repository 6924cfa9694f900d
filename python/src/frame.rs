//! A DataFrame or another Arrow table as a source. It is read batch by batch.

use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, cast::AsArray};
use arrow_schema::{ArrowError, DataType, Fields, Schema};
use chesskit::Input;
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    import::{self, Chunks},
    options::Options,
    run::lock,
    words::bad_argument,
};

pub struct Frame {
    names: Vec<String>,
    supply: Supply,
}

enum Supply {
    /// An object that gives its rows anew whenever it is asked.
    Repeatable(Py<PyAny>),
    Once(Mutex<Option<Chunks>>),
}

impl Frame {
    /// `chunks` are those that `object` has just given.
    pub fn new(object: &Bound<'_, PyAny>, chunks: Chunks) -> PyResult<Frame> {
        let names = columns(&chunks)
            .iter()
            .map(|it| it.name().clone())
            .collect();
        // Arrow does not say whether a stream can be had twice. What has a length holds its rows.
        let supply = if object.hasattr("__len__")? {
            Supply::Repeatable(object.clone().unbind())
        } else {
            Supply::Once(Mutex::new(Some(chunks)))
        };
        Ok(Frame { names, supply })
    }

    pub fn is_one_shot(&self) -> bool {
        matches!(self.supply, Supply::Once(_))
    }

    pub fn check_columns(&self, options: &Options) -> PyResult<()> {
        let names = self.names.join(", ");
        let chosen = [
            ("column", &options.column),
            ("moves_column", &options.moves_column),
        ];
        if self.names.len() > 1 && chosen.iter().all(|(_, name)| name.is_none()) {
            let reason = format!("say which one holds the games or the positions: {names}");
            return Err(bad_argument("column", reason));
        }
        for (keyword, name) in chosen {
            if let Some(name) = name.as_ref().filter(|name| !self.names.contains(name)) {
                let reason = format!("there is no `{name}` among {names}");
                return Err(bad_argument(keyword, reason));
            }
        }
        Ok(())
    }

    pub fn input(&self, py: Python<'_>) -> PyResult<Input> {
        let chunks = match &self.supply {
            Supply::Repeatable(object) => import::chunks(object.bind(py))?,
            Supply::Once(chunks) => lock(chunks)
                .take()
                .ok_or_else(|| PyValueError::new_err("the source has been read"))?,
        };
        let schema = Arc::new(Schema::new(columns(&chunks)));
        let batch = {
            let schema = Arc::clone(&schema);
            move |chunk: Result<ArrayRef, ArrowError>| {
                RecordBatch::try_new(Arc::clone(&schema), chunk?.as_struct().flatten().1)
            }
        };
        let batches = RecordBatchIterator::new(chunks.map(batch), schema);
        Ok(Input::arrow("<table>", batches))
    }
}

/// Each may hold nulls, since a whole row may be one.
fn columns(chunks: &Chunks) -> Fields {
    let DataType::Struct(fields) = chunks.field().data_type() else {
        return Fields::empty();
    };
    let nullable = fields.iter().map(|it| (**it).clone().with_nullable(true));
    nullable.collect()
}
