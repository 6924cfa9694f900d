//! `chesskit.normalize_fen`, and the column that it returns.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, LargeStringArray, StringArray, builder::LargeStringBuilder, cast::AsArray,
    types::Int64Type,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;
use chesskit::{OnInvalid, Per, Schema};
use pyo3::{
    exceptions::{PyIndexError, PyTypeError},
    prelude::*,
    types::{PyDict, PyIterator, PyList, PyString, PyType},
};

use crate::{
    capsule::{self, Capsule},
    cast,
    column::TextColumn,
    import,
    keywords::Keywords,
    options::{Options, with_style},
    pickling::{Recipe, call},
    rows,
    source::Source,
    table::Table,
    values,
    words::value_error,
};

/// Rewrites a column of FENs as `chesskit fen` does, and returns a Column of the same length.
///
/// `column` is an Arrow array, a Polars or pandas Series, or any iterable of str and None. Nulls
/// and empty cells stay as they are.
///
/// - ep_mode: when to write the en-passant square: "legal" (the default), "capturable" or
///   "always". No mode can regain a square that a FEN has lost.
/// - castling: "xfen" (the default) or "shredder".
/// - repair: drop castling and en-passant rights that the board rules out.
/// - on_invalid: a FEN that cannot be read becomes null, with a DataWarning. "keep" leaves its
///   text, "skip" only counts it, and "stop" raises ValueError. Messages count rows from 1.
/// - variant, chess960, threads: as for `games`.
///
/// >>> list(normalize_fen(["4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", None]))
/// ['4k3/8/8/8/4P3/8/8/4K3 b - - 0 1', None]
#[pyfunction]
#[pyo3(signature = (column, ep_mode = "legal", **options))]
pub fn normalize_fen(
    column: &Bound<'_, PyAny>,
    ep_mode: &str,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Column> {
    let py = column.py();
    let mut keywords = Keywords::new(py, "normalize_fen", options)?;
    let mut options = Options::for_positions(&mut keywords)?;
    options.read = options.read.notation("fen").map_err(value_error)?;
    options.take_repair(&mut keywords)?;
    options.take_on_invalid(&mut keywords)?;
    let schema = Schema::new(Per::Game, &["record", "fen"]).map_err(value_error)?;
    let schema = with_style(schema, &mut keywords)?;
    let schema = schema.en_passant(crate::words::parse("ep_mode", ep_mode)?);
    keywords.finish()?;

    let column = if column.is_instance_of::<PyString>() {
        let message = "this is one FEN, and not a column; use Position(fen).to_fen(ep_mode)";
        return Err(PyTypeError::new_err(message));
    } else if import::is_arrow(column)? {
        TextColumn::collect(py, import::chunks(column)?)?
    } else {
        TextColumn::from_items(column)?
    };
    // An empty column is no fault here, while an empty source gets a warning.
    if column.cells().next().is_none() {
        return Ok(Column(Arc::new(StringArray::new_null(0))));
    }
    let table = Table {
        source: Arc::new(Source::column(column.clone())),
        options: Arc::new(options),
        schema: schema.to_arrow(),
        job: rows::job(schema),
        begun: Arc::default(),
        call: None,
    };
    Ok(Column(narrowed(merge(py, &column, &table)?)))
}

/// Puts the FEN of each row of `table` in the place of its cell. Other cells have no row.
fn merge(py: Python<'_>, column: &TextColumn, table: &Table) -> PyResult<LargeStringArray> {
    let keeps_invalid = table.options.on_invalid == OnInvalid::Keep;
    let mut run = table.start(py)?;
    run.treatment = if keeps_invalid {
        "kept unconverted"
    } else {
        "replaced by null"
    };
    let unconverted = |fens: &mut LargeStringBuilder, cell: Option<&[u8]>| {
        let kept = cell.filter(|text| keeps_invalid || text.trim_ascii().is_empty());
        fens.append_option(kept.map(String::from_utf8_lossy));
    };
    let mut fens = LargeStringBuilder::new();
    let mut cells = (1..).zip(column.cells());
    while let Some(batch) = run.next(py)? {
        let records = batch.column(0).as_primitive::<Int64Type>().values();
        let rows = records.iter().zip(batch.column(1).as_string::<i32>());
        for (&record, fen) in rows.filter(|(_, fen)| fen.is_some()) {
            for (_, cell) in cells.by_ref().take_while(|(number, _)| *number < record) {
                unconverted(&mut fens, cell);
            }
            fens.append_option(fen);
        }
    }
    cells.for_each(|(_, cell)| unconverted(&mut fens, cell));
    Ok(fens.finish())
}

/// Arrow's usual string type, unless the text is more than its 2 GiB.
fn narrowed(texts: LargeStringArray) -> ArrayRef {
    if i32::try_from(texts.values().len()).is_err() {
        return Arc::new(texts);
    }
    let (offsets, bytes, nulls) = texts.into_parts();
    let offsets = OffsetBuffer::new(offsets.iter().map(|&offset| offset as i32).collect());
    Arc::new(StringArray::new(offsets, bytes, nulls))
}

/// An Arrow array of text, for `pyarrow.array`, `polars.Series` or a column of a pandas DataFrame.
/// It can also be indexed and iterated.
#[pyclass(module = "chesskit", frozen, sequence)]
pub struct Column(ArrayRef);

#[pymethods]
impl Column {
    /// The cells as a list of str and None.
    fn to_pylist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, values::list(py, &self.0)?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Capsule<'py>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        let Some(requested) = requested_schema else {
            return capsule::export_array(py, &self.0);
        };
        let wanted: Field = capsule::import_schema(&requested)?;
        capsule::export_array(py, &cast::column("fen", &self.0, wanted.data_type())?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        call(&py.get_type::<Column>(), "_restore", (self.to_pylist(py)?,))
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, cells: Vec<Option<String>>) -> Column {
        Column(narrowed(cells.into_iter().collect()))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyAny>> {
        let from_end = || self.0.len().checked_add_signed(index);
        let row = usize::try_from(index).ok().or_else(from_end);
        match row.filter(|&row| row < self.0.len()) {
            Some(row) => values::value(py, &self.0, row),
            None => Err(PyIndexError::new_err("the index is out of range")),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.to_pylist(py)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<chesskit.Column of {} cells>", self.0.len())
    }
}
