//! What the functions that run a job to its end share: the output, the wait and the result.

use std::{
    fs::File,
    io::{self, Write},
    ops::ControlFlow,
    path::PathBuf,
    sync::Arc,
};

use chesskit::{Database, Error, Message, Output, Report};
use pyo3::{
    exceptions::{PyOSError, PyTypeError},
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{
    keywords::Keywords,
    options::Options,
    run::{Outlet, Run, bug},
    source::{self, Source},
};

/// An argument or a result of any type.
pub type Any<'py> = Bound<'py, PyAny>;

/// The keywords of a call, as they arrive.
pub type Given<'py> = Bound<'py, PyDict>;

/// What a job's thread hands over.
enum Piece<T> {
    Bytes(Vec<u8>),
    Done(T),
}

/// What has come of a job.
pub struct Done<T> {
    pub value: T,
    /// The output, if none was given.
    pub bytes: Vec<u8>,
    /// What the job has done as it was asked to, such as `3 comments stripped`.
    pub notes: Vec<String>,
}

/// One call of a function. It takes its own options from `keywords`, and then runs its job.
pub struct Request<'py> {
    pub keywords: Keywords<'py>,
    pub options: Options,
    /// What becomes of an invalid record, as the warning says it.
    pub treatment: Option<&'static str>,
    /// The result of `write` is the counts even without an output, as after a rewrite in place.
    pub returns_counts: bool,
    source: Arc<Source>,
    py: Python<'py>,
}

impl<'py> Request<'py> {
    /// Takes the options for reading.
    pub fn new(
        py: Python<'py>,
        function: &'static str,
        source: impl Into<Arc<Source>>,
        given: Option<&Given<'py>>,
    ) -> PyResult<Request<'py>> {
        let mut keywords = Keywords::new(py, function, given)?;
        let options = Options::for_reading(&mut keywords)?;
        Ok(Request {
            keywords,
            options,
            treatment: None,
            returns_counts: false,
            source: source.into(),
            py,
        })
    }

    /// Takes the options for reading and for selecting.
    pub fn selecting(
        function: &'static str,
        source: &Any<'py>,
        given: Option<&Given<'py>>,
    ) -> PyResult<Request<'py>> {
        let mut request = Request::new(source.py(), function, Source::new(source)?, given)?;
        request.options.take_selection(&mut request.keywords)?;
        Ok(request)
    }

    /// For a job that writes. The result is the bytes or, if they go to `output`, the counts.
    pub fn write(
        self,
        output: Option<&Any<'py>>,
        job: impl FnOnce(Database, Output<'_>) -> Result<Report, Error> + Send + 'static,
    ) -> PyResult<Any<'py>> {
        let (py, returns_counts) = (self.py, self.returns_counts || output.is_some());
        let done = self.report(output, job)?;
        if returns_counts {
            return done.counts(py);
        }
        Ok(PyBytes::new(py, &done.bytes).into_any())
    }

    /// As `write`, for a function that makes its own result.
    pub fn report(
        self,
        output: Option<&Any<'py>>,
        job: impl FnOnce(Database, Output<'_>) -> Result<Report, Error> + Send + 'static,
    ) -> PyResult<Done<Report>> {
        let Done {
            value: ((), value),
            bytes,
            notes,
        } = self.run(output, |database, output, _| {
            Ok(((), job(database, output)?))
        })?;
        Ok(Done {
            value,
            bytes,
            notes,
        })
    }

    /// For a job that gives a value, and writes nothing.
    pub fn answer<T: Send + 'static>(
        self,
        job: impl FnOnce(Database) -> Result<(T, Report), Error> + Send + 'static,
    ) -> PyResult<T> {
        Ok(self.run(None, |database, _, _| job(database))?.value.0)
    }

    /// Runs `job` on a thread of its own, while this one serves Python's files and looks for Ctrl-C.
    /// Its last argument takes further messages for the warning.
    pub fn run<T: Send + 'static>(
        self,
        output: Option<&Any<'py>>,
        job: impl FnOnce(Database, Output<'_>, &dyn Fn(Message)) -> Result<(T, Report), Error>
        + Send
        + 'static,
    ) -> PyResult<Done<(T, Report)>> {
        let py = self.py;
        self.keywords.finish()?;
        self.source.check(&self.options)?;
        let place = Place::of(output)?;
        let file = output.filter(|_| matches!(place, Place::Stream { .. }));
        let mut run = Run::start(
            py,
            &self.source,
            &self.options,
            4,
            |database, out| match job(database, place.output(out), &|message| out.say(message)) {
                Ok((value, mut report)) => {
                    out.count(&report);
                    report
                        .messages
                        .drain(..)
                        .for_each(|message| out.say(message));
                    let _ = out.send(Piece::Done((value, report)));
                    Ok(())
                }
                Err(error) => {
                    if let Error::LeftOut(report) = &error {
                        out.count(report);
                    }
                    Err(error)
                }
            },
        )?;
        run.treatment = self.treatment.unwrap_or(run.treatment);
        let done = gather(py, &mut run, file);
        run.end(py);
        done
    }
}

fn gather<T: Send + 'static>(
    py: Python<'_>,
    run: &mut Run<Piece<T>>,
    file: Option<&Any<'_>>,
) -> PyResult<Done<T>> {
    let (mut value, mut bytes, mut notes) = (None, Vec::new(), Vec::new());
    while let Some(piece) = run.next(py)? {
        match (piece, file) {
            (Piece::Bytes(block), Some(file)) => write_all(file, &block)?,
            (Piece::Bytes(block), None) => bytes.extend(block),
            (Piece::Done(done), _) => (value, notes) = (Some(done), run.summaries()),
        }
    }
    let value = value.ok_or_else(|| bug("a job has no result"))?;
    Ok(Done {
        value,
        bytes,
        notes,
    })
}

impl Done<Report> {
    pub fn counts(self, py: Python<'_>) -> PyResult<Any<'_>> {
        let (report, counts) = (self.value, PyDict::new(py));
        for (name, count) in [
            ("records", report.records),
            ("selected", report.selected),
            ("invalid", report.invalid),
            ("skipped", report.skipped),
            ("files", report.files),
            ("changed", report.changed),
        ] {
            counts.set_item(name, count)?;
        }
        counts.set_item("notes", self.notes)?;
        Ok(counts.into_any())
    }
}

/// The Python value of what the command line would print as JSON.
pub fn from_json(py: Python<'_>, json: serde_json::Result<String>) -> PyResult<Any<'_>> {
    let json = json.map_err(|error| bug(&error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// Where a job writes, in a form that can go to its thread.
enum Place {
    Path(PathBuf),
    /// A Python file or the bytes that are returned, with the file on disk that the guard is to know.
    Stream {
        behind: Option<File>,
    },
}

impl Place {
    fn of(output: Option<&Any<'_>>) -> PyResult<Place> {
        let Some(output) = output else {
            return Ok(Place::Stream { behind: None });
        };
        if source::is_path(output)? {
            return output.extract().map(Place::Path);
        }
        let is_text = output.is_instance(&output.py().import("io")?.getattr("TextIOBase")?)?;
        if is_text || !output.hasattr("write")? {
            let kind = output.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "an output is a path or a file that is opened with \"wb\", not {kind}"
            )));
        }
        let behind = source::path_behind(output).and_then(|path| File::open(path).ok());
        Ok(Place::Stream { behind })
    }

    fn output<T>(self, out: &Outlet<Piece<T>>) -> Output<'_> {
        match self {
            Place::Path(path) => Output::file(path),
            Place::Stream { behind } => Output::stream(Handover(out), "the output", behind),
        }
    }
}

/// Stands in for a Python file on the job's thread.
struct Handover<'a, T>(&'a Outlet<Piece<T>>);

impl<T> Write for Handover<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.send(Piece::Bytes(bytes.to_vec())) {
            ControlFlow::Continue(()) => Ok(bytes.len()),
            ControlFlow::Break(()) => Err(io::Error::other("the call has ended")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file without a buffer may take only some of the bytes.
fn write_all(file: &Any<'_>, mut bytes: &[u8]) -> PyResult<()> {
    let py = file.py();
    let is_raw = file.is_instance(&py.import("io")?.getattr("RawIOBase")?)?;
    while !bytes.is_empty() {
        let written = file.call_method1("write", (PyBytes::new(py, bytes),))?;
        if !is_raw {
            break;
        }
        match written.extract()? {
            Some(count @ 1usize..) => bytes = bytes.get(count..).unwrap_or_default(),
            _ => return Err(PyOSError::new_err("the output takes no more bytes")),
        }
    }
    Ok(())
}
