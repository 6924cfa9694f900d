//! Finding what is wrong, and fixing it.

use std::sync::Arc;

use chesskit::{
    Diagnostic, Error, Message, Report, Severity, Validator,
    jobs::{FindingSink, Revision, Validate},
};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    findings,
    functions::checked_source,
    job::{Any, Given, Request, from_json},
    keywords::Keywords,
    options::Options,
    pickling::Call,
    source::{Source, existing_path},
    table::Table,
};

/// A Table of all that is wrong with a source, with the keys of `chesskit validate --format json`.
///
/// - warn, deny, allow: names of rules to make warnings, to make errors and to turn off.
/// - ep_mode: require this en-passant convention.
/// - config: the path of a chesskit.toml, or True for the nearest. By default none is read.
/// - baseline: the path of a file of findings that are known, and get no row.
/// - update_baseline: write all findings to that file first.
/// - fix: fix the files in place first, so that the rows are what remains. For any other source, or
///   for a patch, use `chesskit.fix`.
///
/// The call itself does the last two. It also takes the options of `games` for reading.
///
/// >>> [(row["column"], row["rule"]) for row in validate(b"1. e4 e5 2. Ke3 *")]
/// [(13, 'illegal-move')]
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn validate<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<Table> {
    let py = source.py();
    let call = Call::new(py, "validate", None, options)?;
    let mut keywords = call.keywords(py)?;
    let mut options = Options::for_reading(&mut keywords)?;
    let mut job = job(&mut options, &mut keywords)?;
    job.revision = keywords.flag("fix")?.then_some(Revision::Write);
    keywords.finish()?;
    let source = checked_source(source, &options)?;
    if job.revision.is_some() || job.update_baseline {
        let mut request = Request::new(py, "validate", Arc::clone(&source), None)?;
        request.options = options.clone();
        let first = job.clone();
        request.run(None, |database, output, _| {
            Ok((
                first.run(database, output, &mut Errors(&drop))?,
                Report::default(),
            ))
        })?;
        (job.revision, job.update_baseline) = (None, false);
        call.forget(py, "fix")?;
        call.forget(py, "update_baseline")?;
    }
    Ok(Table {
        source,
        options: Arc::new(options),
        schema: findings::schema(),
        job: findings::job(job),
        begun: Arc::default(),
        call: Some(Arc::new(call)),
    })
}

/// Writes a source with its spelling fixed, as `chesskit validate --fix` does for its standard input.
///
/// `output` is as for `fen`, and the counts are those of the command's JSON summary. A DataWarning
/// names the errors that remain.
///
/// - diff: give a patch in place of the text.
///
/// It also takes the options of `validate`, but for fix.
///
/// >>> fix(b"1. e4 d5 2. Bb5 *")
/// b'1. e4 d5 2. Bb5+ *'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn fix<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let py = source.py();
    let mut request = Request::new(py, "fix", Source::new(source)?, options)?;
    let mut job = job(&mut request.options, &mut request.keywords)?;
    job.fix = true;
    job.revision = request.keywords.flag("diff")?.then_some(Revision::Diff);
    let done = request.run(output, |database, output, say| {
        Ok((
            job.run(database, output, &mut Errors(say))?,
            Report::default(),
        ))
    })?;
    match output {
        Some(_) => from_json(py, serde_json::to_string(&done.value.0)),
        None => Ok(PyBytes::new(py, &done.bytes).into_any()),
    }
}

fn job(options: &mut Options, keywords: &mut Keywords<'_>) -> PyResult<Validate> {
    let mut validator = Validator::new();
    if let Some(mode) = keywords.word("ep_mode")? {
        validator = validator.en_passant(mode);
    }
    options.take_rules(keywords, validator)?;
    let mut job = Validate::default();
    job.update_baseline = keywords.flag("update_baseline")?;
    job.baseline = match keywords.any("baseline")? {
        Some(path) if job.update_baseline => Some(path.extract()?),
        Some(path) => Some(existing_path(&path)?),
        None => None,
    };
    Ok(job)
}

/// Passes on the findings that are errors.
struct Errors<'a>(&'a dyn Fn(Message));

impl FindingSink for Errors<'_> {
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<(), Error> {
        if diagnostic.severity == Severity::Error {
            let file = file.to_owned();
            self.0(Message::Finding { file, diagnostic });
        }
        Ok(())
    }
}
