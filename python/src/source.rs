//! What a function is given to read: paths, bytes, a binary file, a column or a frame.

use std::{
    fs,
    io::{Cursor, Read},
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use arrow_schema::DataType;
use chesskit::Input;
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyFileNotFoundError, PyTypeError, PyValueError},
    prelude::*,
    pybacked::PyBackedBytes,
    sync::MutexExt,
    types::{PyByteArray, PyBytes, PyMemoryView, PyString},
};

use crate::{column::TextColumn, frame::Frame, import, options::Options, words::bad_argument};

const KINDS: &str = "a path, a list of paths, bytes, a binary file or an Arrow column or table";

pub struct Source {
    kind: Kind,
    /// The column or the frame that was given.
    arrow: Option<Py<PyAny>>,
    /// It is a pipe, and gives its data only once.
    pub is_one_shot: bool,
    is_used: AtomicBool,
}

enum Kind {
    Paths(Vec<PathBuf>),
    Bytes(SharedBytes),
    Fen(PathBuf),
    File(File),
    Column(TextColumn),
    Frame(Frame),
}

#[derive(Clone)]
struct SharedBytes(Arc<PyBackedBytes>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

struct File {
    /// Locked from a seek to its read, since several runs may share it.
    object: Mutex<Py<PyAny>>,
    name: String,
    path: Option<PathBuf>,
    /// Where it stood at the call. `None` if it cannot seek.
    start: Option<u64>,
}

impl Source {
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Source> {
        let kind = kind(object)?;
        let is_pipe = |path| fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
        let is_one_shot = match &kind {
            Kind::Paths(paths) => paths.iter().any(is_pipe),
            Kind::File(file) => file.start.is_none(),
            Kind::Frame(frame) => frame.is_one_shot(),
            Kind::Bytes(_) | Kind::Fen(_) | Kind::Column(_) => false,
        };
        let is_arrow = matches!(kind, Kind::Column(_) | Kind::Frame(_));
        Ok(Source {
            is_one_shot,
            arrow: is_arrow.then(|| object.clone().unbind()),
            ..Source::of(kind)
        })
    }

    /// For the functions whose commands take a FEN or `startpos` in place of a path.
    pub fn or_fen(object: &Bound<'_, PyAny>) -> PyResult<Source> {
        match object.extract::<String>() {
            Ok(text) if Input::path_or_fen(&text).is_stream() => {
                Ok(Source::of(Kind::Fen(text.into())))
            }
            _ => Source::new(object),
        }
    }

    /// The file on disk behind a Python file, which no output may replace.
    pub fn path_behind(&self) -> Option<&PathBuf> {
        match &self.kind {
            Kind::File(file) => file.path.as_ref(),
            _ => None,
        }
    }

    pub fn column(column: TextColumn) -> Source {
        Source::of(Kind::Column(column))
    }

    fn of(kind: Kind) -> Source {
        Source {
            kind,
            arrow: None,
            is_one_shot: false,
            is_used: AtomicBool::new(false),
        }
    }

    /// An argument that gives the same data in another process.
    pub fn to_pickle<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match (&self.kind, &self.arrow) {
            (Kind::Paths(paths), _) if !self.is_one_shot => {
                let texts: Vec<_> = paths.iter().map(|path| path.as_os_str()).collect();
                texts.into_bound_py_any(py)
            }
            (Kind::Bytes(bytes), _) => PyBytes::new(py, bytes.as_ref()).into_bound_py_any(py),
            (_, Some(object)) if !self.is_one_shot => Ok(object.bind(py).clone()),
            _ => Err(PyTypeError::new_err(
                "a Table of an open file or a stream cannot be pickled; make it from a path",
            )),
        }
    }

    /// Refuses the options that do not fit this source.
    pub fn check(&self, options: &Options) -> PyResult<()> {
        let is_divisible =
            matches!(self.kind, Kind::Paths(_) | Kind::Bytes(_)) && !self.is_one_shot;
        if options.shard.is_some() && !is_divisible {
            let reason = "only files named by their paths, and bytes, can be divided";
            return Err(bad_argument("shard", reason));
        }
        match &self.kind {
            Kind::Frame(frame) => frame.check_columns(options),
            Kind::Column(_) if options.column.is_some() || options.moves_column.is_some() => {
                Err(bad_argument(
                    "column",
                    "the source is one column already, and not a table",
                ))
            }
            _ => Ok(()),
        }
    }

    /// A second reading of a pipe would give nothing, and look like an empty input.
    pub fn check_readable(&self) -> PyResult<()> {
        if self.is_one_shot && self.is_used.load(Ordering::Relaxed) {
            let message =
                "the source is a pipe, and has been read; keep the result of that reading";
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }

    /// `file_reader` stands in for a Python file, and is to get its bytes from `read_file`.
    pub fn open(
        &self,
        py: Python<'_>,
        file_reader: impl Read + Send + 'static,
        is_divided: bool,
    ) -> PyResult<Vec<Input>> {
        self.check_readable()?;
        self.is_used.store(true, Ordering::Relaxed);
        Ok(match &self.kind {
            Kind::Paths(paths) => paths.iter().map(Input::path).collect(),
            // A reader needs no copy, but has no size to divide.
            Kind::Bytes(bytes) if is_divided => vec![Input::text(bytes.as_ref())],
            Kind::Bytes(bytes) => vec![Input::reader("<text>", Cursor::new(bytes.clone()))],
            Kind::Fen(fen) => vec![Input::path_or_fen(fen)],
            Kind::File(file) => vec![Input::reader(&file.name, file_reader)],
            Kind::Column(column) => vec![column.input()],
            Kind::Frame(frame) => vec![frame.input(py)?],
        })
    }

    /// Up to `size` bytes of a Python file, `offset` bytes after its start.
    pub fn read_file(&self, py: Python<'_>, offset: u64, size: usize) -> PyResult<Vec<u8>> {
        let Kind::File(file) = &self.kind else {
            unreachable!("only the reader of a file asks");
        };
        let object = file.object.lock_py_attached(py);
        let object = object.unwrap_or_else(PoisonError::into_inner);
        if let Some(start) = file.start {
            object.call_method1(py, "seek", (start + offset,))?;
        }
        let block = object.call_method1(py, "read", (size,))?.into_bound(py);
        match block.extract::<PyBackedBytes>() {
            Ok(bytes) => Ok(bytes.to_vec()),
            Err(_) => Err(not_binary(&block)?),
        }
    }
}

fn kind(object: &Bound<'_, PyAny>) -> PyResult<Kind> {
    let py = object.py();
    if is_path(object)? {
        return Ok(Kind::Paths(vec![existing_path(object)?]));
    }
    if object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>()
        || object.is_instance_of::<PyMemoryView>()
    {
        let bytes = py.get_type::<PyBytes>().call1((object,))?.extract()?;
        return Ok(Kind::Bytes(SharedBytes(Arc::new(bytes))));
    }
    if import::is_arrow(object)? {
        let chunks = import::chunks(object)?;
        if matches!(chunks.field().data_type(), DataType::Struct(_)) {
            return Frame::new(object, chunks).map(Kind::Frame);
        }
        return TextColumn::collect(py, chunks).map(Kind::Column);
    }
    if object.hasattr("read")? {
        return file(object).map(Kind::File);
    }
    let refusal = |what: String| PyTypeError::new_err(format!("a source is {KINDS}, not {what}"));
    let Ok(items) = object.try_iter() else {
        return Err(refusal(object.get_type().name()?.to_string()));
    };
    let mut paths = Vec::new();
    for item in items {
        let item = item?;
        if !is_path(&item)? {
            return Err(refusal(format!("a list of {}", item.get_type().name()?)));
        }
        paths.push(existing_path(&item)?);
    }
    if paths.is_empty() {
        // Most often a pattern that matched nothing.
        return Err(PyValueError::new_err("the list of paths is empty"));
    }
    Ok(Kind::Paths(paths))
}

/// One path, or several, which have to exist.
pub fn paths(object: &Bound<'_, PyAny>) -> PyResult<Vec<PathBuf>> {
    if is_path(object)? {
        return Ok(vec![existing_path(object)?]);
    }
    object
        .try_iter()?
        .map(|item| existing_path(&item?))
        .collect()
}

pub fn is_path(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyString>() || object.hasattr("__fspath__")?)
}

/// Python's own calls make the errors, so that they have the usual class, number and file name.
pub fn existing_path(object: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    let py = object.py();
    let path: PathBuf = object.extract()?;
    if let Err(error) = py.import("os")?.call_method1("stat", (object,)) {
        let text = path.to_string_lossy();
        let hint = if text.contains('\n') || text.starts_with("1.") || text.starts_with('[') {
            "a str is a path; for PGN text, give text.encode() or an Arrow column"
        } else if text.contains("://") {
            "a URL is not fetched; give the open response"
        } else if text.contains('*') {
            "a pattern is not expanded; give sorted(glob.glob(pattern))"
        } else {
            return Err(error);
        };
        let number: i32 = py.import("errno")?.getattr("ENOENT")?.extract()?;
        let start: String = text.chars().take(80).collect();
        let reason = format!("No such file or directory ({hint})");
        return Err(PyFileNotFoundError::new_err((number, reason, start)));
    }
    // Opening a named pipe would wait for its writer, and closing it would end that.
    if path.is_file() {
        let opened = py.import("io")?.call_method1("open", (object, "rb"))?;
        opened.call_method0("close")?;
    }
    Ok(path)
}

fn file(object: &Bound<'_, PyAny>) -> PyResult<File> {
    let nothing = object.call_method1("read", (0,))?;
    if nothing.is_instance_of::<PyString>() {
        return Err(not_binary(&nothing)?);
    }
    let can_seek = object.hasattr("seekable")? && object.call_method0("seekable")?.is_truthy()?;
    let start = if can_seek {
        Some(object.call_method0("tell")?.extract()?)
    } else {
        None
    };
    let name = object
        .getattr("name")
        .and_then(|it| it.extract::<PathBuf>());
    Ok(File {
        object: Mutex::new(object.clone().unbind()),
        path: path_behind(object),
        name: name.map_or("<file>".to_owned(), |path| path.display().to_string()),
        start,
    })
}

/// A path to the regular file that a Python file reads or writes, if there is one.
pub fn path_behind(file: &Bound<'_, PyAny>) -> Option<PathBuf> {
    let descriptor = file
        .call_method0("fileno")
        .and_then(|it| it.extract::<u32>());
    let by_descriptor = descriptor
        .ok()
        .map(|number| format!("/dev/fd/{number}").into());
    let by_name = file.getattr("name").and_then(|it| it.extract::<PathBuf>());
    by_descriptor
        .into_iter()
        .chain(by_name)
        .find(|path: &PathBuf| path.is_file())
}

fn not_binary(block: &Bound<'_, PyAny>) -> PyResult<PyErr> {
    let kind = block.get_type().name()?;
    Ok(PyTypeError::new_err(format!(
        "the file gives {kind}, not bytes; open it with \"rb\", or give sys.stdin.buffer"
    )))
}
