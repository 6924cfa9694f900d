//! The functions that return an answer as Python values.

use std::ops::ControlFlow;

use chesskit::{
    Color, EnPassantMode, Error, Game, NodeId, Report, Table,
    jobs::{Explore, Perft, Snapshot, Standings, Stats},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{IntoPyDict, PyDict, PyString},
};

use crate::{
    job::{Any, Given, Request, from_json},
    keywords::extract,
    source::Source,
    words::bad_argument,
};

/// A dict that sums up a source, with the keys of `chesskit stats --format json`.
///
/// - by: give the results for each value of these fields, as a list of dicts.
/// - player: take only this player's games, and count from that side. This gives a list too.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> stats(b"1. e4 e5 1-0\n\n1. d4 *")["plies"]
/// 3
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn stats<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("stats", source, options)?;
    let by = request.keywords.names("by")?;
    let player = request.keywords.text("player")?;
    if by.is_empty() && player.is_none() {
        return from_json(
            source.py(),
            serde_json::to_string(&request.answer(Stats::of)?),
        );
    }
    rows(
        source.py(),
        &request.answer(move |database| Stats::by(database, &by, player.as_deref()))?,
    )
}

/// A dict for each player of each event, as `chesskit standings --format json` lists them.
///
/// - crosstable: give each game too.
/// - match: take all games as one match, and give one dict with its Elo.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> rows = standings(b'[White "Tal"]\n[Black "Keres"]\n[Result "0-1"]\n\n0-1')
/// >>> [row["player"] for row in rows]
/// ['Keres', 'Tal']
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn standings<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("standings", source, options)?;
    let mut job = Standings::default();
    job.crosstable = request.keywords.flag("crosstable")?;
    let table = match request.keywords.flag("match")? {
        true if job.crosstable => return Err(bad_argument("match", "it has no crosstable")),
        true => request.answer(Standings::of_match)?,
        false => request.answer(move |database| job.ranking(database))?,
    };
    rows(source.py(), &table)
}

/// A dict for each row.
pub fn rows<'py>(py: Python<'py>, table: &Table) -> PyResult<Any<'py>> {
    let names = table.columns();
    let cells = from_json(py, serde_json::to_string(table.rows()))?;
    let dict = |row: Vec<Any<'py>>| names.iter().zip(row).into_py_dict(py);
    let rows = cells.extract::<Vec<_>>()?.into_iter().map(dict);
    rows.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
}

/// A dict for each move that is played from a position, as `chesskit explore --format json` lists.
///
/// - position: a FEN to start from. moves: SAN or UCI moves to play first.
/// - player: count only this player's own moves.
/// - variations: count the moves of variations too.
/// - book: read the source as a Polyglot book, whatever its name.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> [(row["san"], row["games"]) for row in explore(b"1. e4 c5 *\n\n1. d4 *", moves="e4")]
/// [('c5', 1)]
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn explore<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("explore", source, options)?;
    let (mut job, keywords) = (Explore::default(), &mut request.keywords);
    let fen = keywords.text("position")?;
    let start = request
        .options
        .read
        .position(fen.as_deref().unwrap_or("startpos"));
    let mut game = Game::new(start.map_err(|error| bad_argument("position", error))?);
    game.add_moves(NodeId::START, &keywords.text("moves")?.unwrap_or_default())
        .map_err(|error| bad_argument("moves", error))?;
    job.position = game.end().clone();
    job.variations = keywords.flag("variations")?;
    job.player = keywords.text("player")?;
    let is_book = keywords.flag("book")?;
    let table = request.answer(move |database| {
        if is_book || database.holds_books()? {
            return job.book(database);
        }
        job.games(database)
    })?;
    rows(source.py(), &table)
}

/// A position as text, with its state in words, as `chesskit show` prints it. `source` may be a FEN.
///
/// - game: which of the selected records, from 1. at: which ply, where 0 is the start, or "end".
/// - moves: SAN or UCI moves to play from there.
/// - svg: a path or a binary file that gets the board as an image.
/// - flip: put Black at the bottom.
/// - ep_mode: the convention of the FEN.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> "checkmate, Black wins" in show(b"1. f3 e5 2. g4 Qh4# 0-1")
/// True
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn show<'py>(source: &Any<'py>, options: Option<&Given<'py>>) -> PyResult<String> {
    let mut request = Request::new(source.py(), "show", Source::or_fen(source)?, options)?;
    let keywords = &mut request.keywords;
    request.options.take_selection(keywords)?;
    let record = keywords.take("game")?.unwrap_or(1);
    let ply = match keywords.any("at")? {
        Some(ply) if !ply.eq("end")? => Some(extract("at", &ply)?),
        _ => None,
    };
    let bottom = if keywords.flag("flip")? {
        Color::Black
    } else {
        Color::White
    };
    let mode = keywords.word("ep_mode")?.unwrap_or(EnPassantMode::Legal);
    let moves = keywords.text("moves")?.unwrap_or_default();
    let svg = keywords.any("svg")?;
    let has_image = svg.is_some();
    let done = request.run(svg.as_ref(), move |database, output, _| {
        let image = output.create_as("svg", &database)?;
        let (snapshot, report) = snapshot(database, record, ply, &moves)?;
        if has_image {
            image.close_with(snapshot.to_svg(bottom))?;
        }
        Ok((snapshot, report))
    })?;
    let (snapshot, _) = done.value;
    Ok(snapshot.to_text(bottom, false) + "\n" + &snapshot.describe(mode, str::to_owned))
}

/// A record that cannot be replayed has no position, and the warning says why.
fn snapshot(
    database: chesskit::Database,
    record: u64,
    ply: Option<u32>,
    moves: &str,
) -> Result<(Snapshot, Report), Error> {
    match Snapshot::of(database, record, ply)? {
        (Some(snapshot), report) => Ok((snapshot.play(moves)?, report)),
        (None, report) => Err(Error::LeftOut(Box::new(report))),
    }
}

/// Counts the sequences of `depth` legal moves, as `chesskit perft` does.
///
/// `source` is a FEN, or has a first record that gives the position. By default it is the initial one.
///
/// - moves: SAN or UCI moves to play first.
/// - divide: return a dict with the count after each legal move.
/// - suite: a source whose operations `D1 20`, `D2 400` and so on are verified, up to the depth. The
///   result is a dict of the "positions" and the counts "checked", and a message for each one "wrong".
///
/// It also takes the options of `games` for reading.
///
/// >>> perft(depth=3)
/// 8902
#[pyfunction]
#[pyo3(signature = (source = None, **options))]
pub fn perft<'py>(
    py: Python<'py>,
    source: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let suite = options
        .map(|given| given.get_item("suite"))
        .transpose()?
        .flatten()
        .filter(|suite| !suite.is_none());
    let start = PyString::new(py, "startpos").into_any();
    let chosen = suite.as_ref().or(source).unwrap_or(&start);
    let mut request = Request::new(py, "perft", Source::or_fen(chosen)?, options)?;
    request.keywords.any("suite")?;
    let depth: Option<u8> = request.keywords.take("depth")?;
    let moves = request.keywords.text("moves")?.unwrap_or_default();
    let divides = request.keywords.flag("divide")?;
    request.keywords.finish()?;
    if suite.is_some() {
        if source.is_some() || divides || !moves.is_empty() {
            return Err(bad_argument(
                "suite",
                "it cannot be used with a source, `moves` or `divide`",
            ));
        }
        return verify(py, request, Perft::new(depth.unwrap_or(u8::MAX)));
    }
    let depth = depth.filter(|&depth| depth <= Perft::MAX_DEPTH);
    let reason = format!("give a number of plies up to {}", Perft::MAX_DEPTH);
    let job = Perft::new(depth.ok_or_else(|| bad_argument("depth", reason))?);
    let threads = request.options.threads;
    let (total, branches) = request.answer(move |database| {
        let (control, mut branches) = (database.control(), Vec::new());
        let (snapshot, report) = snapshot(database, 1, None, &moves)?;
        let total = job.divide(snapshot.position(), threads, &control, |uci, paths| {
            branches.push((uci.to_owned(), paths));
            ControlFlow::Continue(())
        })?;
        Ok(((total, branches), report))
    })?;
    if divides {
        return Ok(branches.into_py_dict(py)?.into_any());
    }
    total.into_bound_py_any(py)
}

fn verify<'py>(py: Python<'py>, request: Request<'py>, job: Perft) -> PyResult<Any<'py>> {
    let done = request.run(None, move |database, _, _| {
        let mut mismatches = Vec::new();
        let report = job.verify(database, &mut mismatches)?;
        Ok((mismatches, report))
    })?;
    let (mismatches, report) = done.value;
    let wrong: Vec<String> = mismatches
        .iter()
        .map(|(file, found)| format!("{file}:{found}"))
        .collect();
    let result = PyDict::new(py);
    result.set_item("positions", report.selected)?;
    result.set_item("checked", report.checked)?;
    result.set_item("wrong", wrong)?;
    Ok(result.into_any())
}
