//! The function that runs a chess engine.

use std::time::Duration;

use chesskit::jobs::Analyse;
use pyo3::{prelude::*, types::PyBytes};

use super::answers::rows;
use crate::{
    job::{Any, Done, Given, Request},
    keywords::Keywords,
    words::bad_argument,
};

/// Annotates games with a UCI engine, as `chesskit analyse` does.
///
/// `output` is as for `fen`, and the counts also have "players", a dict for each player.
///
/// - engine: the program; by default stockfish. option: a dict of its options, such as {"Hash": 256}.
/// - nodes, depth, time: how far to search each position. time is in seconds.
/// - cache: a file that keeps the engine's answers for a later run.
/// - overwrite: replace the evaluations that are there, instead of using them.
/// - puzzles: write puzzles instead.
/// - suite: score the engine on position lines instead, and return a dict for each.
///
/// It also takes the options of `games` for selecting and reading. threads is the number of engines.
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn analyse<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let py = source.py();
    let mut request = Request::selecting("analyse", source, options)?;
    let job = job(&mut request.keywords)?;
    let finds_puzzles = request.keywords.flag("puzzles")?;
    if request.keywords.flag("suite")? {
        if finds_puzzles || job.overwrite || output.is_some() {
            let reason = "it cannot be used with an output, `puzzles` or `overwrite`";
            return Err(bad_argument("suite", reason));
        }
        return rows(py, &request.answer(move |database| job.suite(database))?);
    }
    if finds_puzzles {
        return request.write(output, move |database, output| {
            Ok(job.puzzles(database, output)?.1)
        });
    }
    request.treatment = Some("not analysed");
    let Done {
        value: (players, value),
        bytes,
        notes,
    } = request.run(output, move |database, output, _| job.run(database, output))?;
    if output.is_none() {
        return Ok(PyBytes::new(py, &bytes).into_any());
    }
    let counts = Done {
        value,
        bytes,
        notes,
    }
    .counts(py)?;
    counts.set_item("players", rows(py, &players)?)?;
    Ok(counts)
}

fn job(keywords: &mut Keywords<'_>) -> PyResult<Analyse> {
    let mut job = Analyse::default();
    job.engine = keywords.take("engine")?;
    for (name, value) in keywords.pairs::<Any<'_>>("option")? {
        // UCI has `true` where Python has `True`.
        let text = value
            .extract::<bool>()
            .map_or_else(|_| value.to_string(), |flag| flag.to_string());
        job.options.push((name, text));
    }
    job.nodes = keywords.take("nodes")?;
    job.depth = keywords.take("depth")?;
    let time = keywords.take("time")?.map(Duration::try_from_secs_f64);
    job.time = time
        .transpose()
        .map_err(|error| bad_argument("time", error))?;
    job.cache = keywords.take("cache")?;
    job.overwrite = keywords.flag("overwrite")?;
    Ok(job)
}
