//! The functions that make something else of records: positions, rows, a tree or a book.

use chesskit::{
    OnInvalid, Schema,
    jobs::{At, Book, Export, Merge, Positions},
};
use pyo3::{prelude::*, types::PyInt};

use super::pgn_options;
use crate::{
    job::{Any, Given, Request},
    options::with_style,
    source::Source,
    words::{self, bad_argument},
};

/// Writes positions as FEN, as `chesskit fen` does.
///
/// `source` is as for `games`, or a FEN. `output` is a path or a binary file, and the result is then
/// a dict of counts. Without one, the result is the bytes. A path is replaced whole or not at all.
///
/// - at: "end", "all", "match", "first-match", a ply, or a range such as "10..20".
/// - moves: SAN or UCI moves to play from each position first.
/// - unique: only the first of each position.
/// - repair: drop castling and en-passant rights that the board rules out.
/// - to_encoding: "utf-8" converts the rows of a table.
///
/// It also takes the options of `games`.
///
/// >>> fen("startpos", moves="e4", ep_mode="always")
/// b'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1\n'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn fen<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::new(source.py(), "fen", Source::or_fen(source)?, options)?;
    let mut job = Positions::fen();
    job.to_utf8 = request.keywords.asks_for_utf8()?;
    write_positions(job, request, output)
}

/// Writes positions as EPD, with their operations. It takes the arguments of `fen` but to_encoding.
///
/// - no_counters: do not write the counters as hmvc and fmvn.
///
/// >>> epd(b"1. Nf3 *", no_counters=True)
/// b'rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq -\n'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn epd<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::new(source.py(), "epd", Source::or_fen(source)?, options)?;
    let job = Positions::epd(!request.keywords.flag("no_counters")?);
    write_positions(job, request, output)
}

fn write_positions<'py>(
    mut job: Positions,
    mut request: Request<'py>,
    output: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let Request {
        keywords, options, ..
    } = &mut request;
    options.take_selection(keywords)?;
    options.take_on_invalid(keywords)?;
    options.take_repair(keywords)?;
    job.at = match keywords.any("at")? {
        None => At::End,
        Some(ply) if ply.is_instance_of::<PyInt>() => words::parse("at", &ply.to_string())?,
        Some(text) => words::parse("at", &crate::keywords::extract::<String>("at", &text)?)?,
    };
    job.en_passant = keywords.word("ep_mode")?.unwrap_or(job.en_passant);
    job.castling = keywords.word("castling")?;
    job.moves = keywords.text("moves")?.unwrap_or_default();
    job.unique = keywords.flag("unique")?;
    request.treatment = (options.on_invalid == OnInvalid::Keep).then_some("kept unconverted");
    request.write(output, |database, output| job.run(database, output))
}

/// Writes a row for each game, ply or position, as `chesskit export` does. `output` is as for `fen`.
///
/// - fields: the columns. per: "game" or "ply".
/// - format: "jsonl", "csv", "tsv" or "parquet"; by default, as the output's name says.
/// - raw_cells: do not put a ' before text that a spreadsheet would run as a formula.
///
/// It also takes the options of `games`.
///
/// >>> export(b"1. e4 d5 *", per="ply", fields=["ply", "uci"], format="csv")
/// b'ply,uci\n1,e2e4\n2,d7d5\n'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn export<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("export", source, options)?;
    let (mut job, keywords) = (Export::default(), &mut request.keywords);
    request.options.take_on_invalid(keywords)?;
    let schema = Schema::new(
        keywords.word("per")?.unwrap_or_default(),
        &keywords.names("fields")?,
    );
    job.schema = with_style(
        schema.map_err(|error| bad_argument("fields", error))?,
        keywords,
    )?;
    job.format = keywords.word("format")?;
    job.raw_cells = keywords.flag("raw_cells")?;
    request.write(output, |database, output| job.run(database, output))
}

/// Merges games into a tree of variations, as `chesskit merge` does. `output` is as for `fen`.
///
/// - max_plies: end every line after so many plies.
/// - min_games: leave out the lines that fewer games contain.
/// - order: "input" or "games", for the choice of the main line.
/// - strip, layout, width, notation, fen_comments, from_: as for `fmt`.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> merge(b"1. e4 e5 *\n\n1. e4 c5 *", strip="all-tags").strip()
/// b'1. e4 e5 (1... c5) *'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn merge<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("merge", source, options)?;
    let (mut job, keywords) = (Merge::default(), &mut request.keywords);
    job.max_plies = keywords.take("max_plies")?;
    job.min_games = keywords.take("min_games")?.unwrap_or(0);
    job.order = keywords.word("order")?;
    job.options = pgn_options(keywords)?;
    request.write(output, |database, output| job.run(database, output))
}

/// Makes a Polyglot opening book, as `chesskit book` does. `output` is as for `fen`.
///
/// - max_plies: use only the first plies of each game.
/// - min_games: leave out the moves that fewer games play in their position.
/// - side: use only the moves of "white" or "black".
/// - variations: use the moves of variations too.
/// - uniform: give every move the weight 1.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> book(b"1. e4 1-0")[:8].hex()
/// '463b96181691fc9c'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn book<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("book", source, options)?;
    let (mut job, keywords) = (Book::default(), &mut request.keywords);
    job.max_plies = keywords.take("max_plies")?;
    job.min_games = keywords.take("min_games")?.unwrap_or(1);
    job.side = keywords.word("side")?;
    job.variations = keywords.flag("variations")?;
    job.uniform = keywords.flag("uniform")?;
    request.write(output, |database, output| job.run(database, output))
}
