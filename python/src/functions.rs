//! The functions that read a source.

use std::{
    ffi::OsString,
    sync::{Arc, Mutex},
};

use chesskit::{OnInvalid, ParseErrorKind, Per, Schema};
use pyo3::{prelude::*, sync::MutexExt, types::PyDict};

use crate::{
    game::Game,
    keywords::{self, Keywords},
    options::{Options, with_style},
    pickling::Call,
    rows,
    run::{LazyRun, Run, bug, exception},
    source::Source,
    table::Table,
    words::bad_argument,
};

/// How many games `read_games` makes before they are asked for.
const GAMES_AHEAD: usize = 64;

/// A Table with a row for each game.
///
/// `source` is a path, a list of paths, bytes, a binary file, or an Arrow column or DataFrame. A
/// file may be in zstd, gzip, bzip2 or zip. `fields` names the columns: any tag, and the fields
/// that `chesskit explain fields` lists. A missing file raises FileNotFoundError here, and a bad
/// field, query or option raises ValueError.
///
/// Selecting:
///
/// - where: a comparison such as "WhiteElo>=2500", or a list of them.
/// - query: a query such as "check and Q = 0"; `chesskit explain queries` has the language.
/// - in_variations: search the positions of variations too.
/// - records: numbers from 1, as a list or a range. limit: stop after so many selected games.
/// - sample, seed: about this fraction of the games, chosen by their content.
/// - invert: take the games that the options above would leave out, each with all its plies.
/// - repertoire: the path of a PGN or a Polyglot book, for the fields in_repertoire, deviation and
///   repertoire_moves.
/// - on_invalid: a game that cannot be replayed is left out, and a DataWarning says why. "skip"
///   only counts it there, "keep" gives it a row without moves, and "stop" makes it an error.
///
/// Reading:
///
/// - threads: how many; by default one for each core.
/// - shard: (i, n) reads only part i of n, from 1.
/// - column, moves_column: what to read of a DataFrame, or of a CSV, JSON Lines or Parquet file.
/// - variant, chess960: the rules, where no tag gives them.
/// - notation ("pgn", "fen", "epd" or "lines"), encoding, language: instead of detecting them.
/// - keep_partial: use the whole games of a file that is cut off.
///
/// Writing:
///
/// - ep_mode ("legal", "capturable" or "always"), castling ("xfen" or "shredder"): for FENs.
/// - openings: the path of a table that names openings, instead of Lichess's.
///
/// >>> list(games(b"1. f3 e5 2. g4 Qh4# 0-1", fields=["plies", "ending"]))
/// [{'plies': 4, 'ending': 'checkmate'}]
#[pyfunction]
#[pyo3(signature = (source, fields = None, **options))]
pub fn games(
    source: &Bound<'_, PyAny>,
    fields: Option<&Bound<'_, PyAny>>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Table> {
    table("games", source, fields, options, |fields| {
        schema(Per::Game, fields)
    })
}

/// A Table with a row for each ply. It takes the arguments of `games`.
///
/// With a query about moves or positions, only the plies that match get a row.
///
/// >>> list(plies(b"1. e4 d5 2. exd5 *", fields=["ply", "uci"], query="capture"))
/// [{'ply': 3, 'uci': 'e4d5'}]
#[pyfunction]
#[pyo3(signature = (source, fields = None, **options))]
pub fn plies(
    source: &Bound<'_, PyAny>,
    fields: Option<&Bound<'_, PyAny>>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Table> {
    table("plies", source, fields, options, |fields| {
        schema(Per::Ply, fields)
    })
}

/// A Table with a row for each line of FEN or EPD. It takes the arguments of `games`.
///
/// >>> list(positions(b"4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+;", fields=["bm_uci"]))
/// [{'bm_uci': ['a1a8']}]
#[pyfunction]
#[pyo3(signature = (source, fields = None, **options))]
pub fn positions(
    source: &Bound<'_, PyAny>,
    fields: Option<&Bound<'_, PyAny>>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Table> {
    table(
        "positions",
        source,
        fields,
        options,
        |fields| match fields {
            Some(_) => schema(Per::Game, fields).map(Schema::for_positions),
            None => Ok(Schema::positions()),
        },
    )
}

/// An iterator of a Game for each game. It takes the options of `games` for selecting and reading.
///
/// >>> [game.end().turn() for game in read_games(b"1. e4 *\n\n1. d4 d5 *")]
/// ['black', 'white']
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn read_games(
    source: &Bound<'_, PyAny>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<GameReader> {
    let py = source.py();
    let mut keywords = Keywords::new(py, "read_games", options)?;
    let mut options = Options::for_reading(&mut keywords)?;
    options.take_selection(&mut keywords)?;
    options.take_on_invalid(&mut keywords)?;
    keywords.finish()?;
    if options.on_invalid == OnInvalid::Keep {
        let reason = "an invalid game cannot be kept, since every move of a Game is legal";
        return Err(bad_argument("on_invalid", reason));
    }
    let source = checked_source(source, &options)?;
    let run = LazyRun::new(move |py| {
        Run::start(py, &source, &options, GAMES_AHEAD, |database, out| {
            out.drain(database.games(), |game| out.send(game))
        })
    });
    Ok(GameReader(Mutex::new(run)))
}

/// The iterator that `read_games` returns.
#[pyclass(module = "chesskit", frozen)]
pub struct GameReader(Mutex<LazyRun<chesskit::Game>>);

#[pymethods]
impl GameReader {
    fn __iter__(this: Bound<'_, GameReader>) -> Bound<'_, GameReader> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Game>> {
        let run = self.0.lock_py_attached(py);
        let mut run = run.map_err(|error| bug(&error.to_string()))?;
        Ok(run.next(py)?.map(Game))
    }
}

/// Runs the command line, and returns its exit status. It may also end the process.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| chesskit::run_command(arguments))
}

fn table(
    function: &'static str,
    source: &Bound<'_, PyAny>,
    fields: Option<&Bound<'_, PyAny>>,
    options: Option<&Bound<'_, PyDict>>,
    schema_of: impl FnOnce(Option<&Bound<'_, PyAny>>) -> PyResult<Schema>,
) -> PyResult<Table> {
    let call = Call::new(source.py(), function, fields, options)?;
    let mut keywords = call.keywords(source.py())?;
    let schema = schema_of(keywords.any("fields")?.as_ref())?;
    let mut options = Options::for_reading(&mut keywords)?;
    options.take_selection(&mut keywords)?;
    options.take_on_invalid(&mut keywords)?;
    let mut schema = with_style(schema, &mut keywords)?;
    keywords.finish()?;
    let py = source.py();
    let source = checked_source(source, &options)?;
    let mut begun = None;
    if options.column.is_some() || options.moves_column.is_some() {
        let (typed, run) = rows::with_column_types(py, &source, &options, schema)?;
        schema = typed;
        begun = source.is_one_shot.then_some(run);
    }
    Ok(Table {
        source,
        begun: Arc::new(Mutex::new(begun)),
        options: Arc::new(options),
        schema: schema.to_arrow(),
        job: rows::job(schema),
        call: Some(Arc::new(call)),
    })
}

fn schema(per: Per, fields: Option<&Bound<'_, PyAny>>) -> PyResult<Schema> {
    let mut names = Vec::new();
    if let Some(fields) = fields {
        names = keywords::names("fields", fields)?;
        if names.is_empty() {
            return Err(bad_argument("fields", "the list is empty"));
        }
    }
    Schema::new(per, &names).map_err(|error| match error.kind() {
        ParseErrorKind::FieldOfPly => {
            bad_argument("fields", format!("{error}; use chesskit.plies"))
        }
        _ => bad_argument("fields", error),
    })
}

pub fn checked_source(source: &Bound<'_, PyAny>, options: &Options) -> PyResult<Arc<Source>> {
    let source = Source::new(source)?;
    source.check(options)?;
    // This reads a configuration that is named, so that its faults are raised by the call.
    drop(options.database(Vec::new()).map_err(exception)?);
    Ok(Arc::new(source))
}
