//! The functions that write a new version of their records.

use std::path::PathBuf;

use chesskit::{
    Error, Validator,
    jobs::{Edit, Filter, Format, Revision, Sameness, Sort},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyBool, PyDict},
};

use super::pgn_options;
use crate::{
    job::{Any, Given, Request},
    keywords::{Keywords, extract},
    run::exception,
    words::{self, bad_argument},
};

/// Rewrites records in the canonical form of their notation, as `chesskit fmt` does.
///
/// `output` is as for `fen`. A record with errors is copied as it is, with a DataWarning.
///
/// - write: replace each file that changes. check: write nothing. Both return the counts, in which
///   "files" are those that change. diff: give a patch in place of the text.
/// - format: "text", or "html" for a page that replays the games. By default an output whose name
///   ends in .html gets a page.
/// - strip: the parts to leave out, such as ["comments", "nags"].
/// - layout ("wrapped", "lines" or "one-line"), width, fen_comments: how to lay out PGN.
/// - notation ("san", "lan", "uci" or "figurine"), to_lang: how to write moves.
/// - from_: the notation of the source, which the other functions call notation.
/// - ep_mode, castling, repair: rewrite those fields of FENs.
/// - max_plies, drop_plies, split_variations: cut the games.
/// - mark: a comment for the first position of each game at which the query holds.
/// - to_encoding: "utf-8" converts the records that are not.
/// - warn, deny, allow, config, baseline: as for `validate`.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> fmt(b"1.e4 {Best} d5 2.Bb5 *", strip=["all-tags", "comments"]).strip()
/// b'1. e4 d5 2. Bb5+ *'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn fmt<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("fmt", source, options)?;
    let (mut job, keywords) = (Format::default(), &mut request.keywords);
    request.options.take_repair(keywords)?;
    request.options.take_rules(keywords, Validator::new())?;
    job.options = pgn_options(keywords)?;
    if let Some(code) = keywords.text("to_lang")? {
        job.options = job
            .options
            .language(&code)
            .map_err(|error| bad_argument("to_lang", error))?;
    }
    if let Some(mode) = keywords.word("ep_mode")? {
        job.options = job.options.en_passant(mode);
    }
    if let Some(style) = keywords.word("castling")? {
        job.options = job.options.castling(style);
    }
    job.max_plies = keywords.take("max_plies")?;
    job.drop_plies = keywords.take("drop_plies")?.unwrap_or(0);
    job.split_variations = keywords.flag("split_variations")?;
    job.html = match keywords.text("format")?.as_deref() {
        None => None,
        Some("text") => Some(false),
        Some("html") => Some(true),
        Some(_) => return Err(bad_argument("format", "use \"text\" or \"html\"")),
    };
    job.mark = keywords.text("mark")?;
    job.baseline = keywords.take("baseline")?;
    job.to_utf8 = keywords.asks_for_utf8()?;
    job.revision = revision(keywords, &[WRITE, DIFF, CHECK], output)?;
    request.returns_counts = matches!(job.revision, Some(Revision::Write | Revision::Check));
    let config = request.options.config.take();
    request.treatment = Some("copied unchanged");
    let work = move |mut database, output: chesskit::Output<'_>| {
        if let Some(file) = config {
            database = job.configure(database, file.as_deref())?;
        }
        job.run(database, output)
    };

    request.write(output, work)
}

/// Changes tags and results, and leaves every other byte, as `chesskit edit` does.
///
/// `output` is as for `fen`. Games that are not selected are copied.
///
/// - drop_tag: the tags to remove.
/// - rename_tag: a dict of old names and new ones.
/// - map: for each tag, a dict of old values and new ones, or the path of such a table. "player" is
///   White and Black.
/// - set: a dict of tags and their values.
/// - opening, ply_count: write the ECO and Opening tags, or PlyCount.
/// - fix_results: make the Result tag and the marker agree.
/// - write, diff, to_encoding: as for `fmt`.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> edit(b'[White "Tal,M"]\n\n1.e4 *', map={"White": {"Tal,M": "Tal, Mikhail"}})
/// b'[White "Tal, Mikhail"]\n\n1.e4 *'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn edit<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("edit", source, options)?;
    let (mut job, keywords) = (Edit::default(), &mut request.keywords);
    job.drop_tags = keywords.names("drop_tag")?;
    job.rename_tags = keywords.pairs("rename_tag")?;
    for (tag, table) in keywords.pairs("map")? {
        add_map(&mut job, &tag, &table)?;
    }
    job.set = keywords.pairs("set")?;
    job.opening = keywords.flag("opening")?;
    job.ply_count = keywords.flag("ply_count")?;
    job.fix_results = keywords.flag("fix_results")?;
    job.to_utf8 = keywords.asks_for_utf8()?;
    job.revision = revision(keywords, &[WRITE, DIFF], output)?;
    request.treatment = Some("not edited, or only in part");
    request.returns_counts = job.revision == Some(Revision::Write);
    request.write(output, |database, output| job.run(database, output))
}

fn add_map(job: &mut Edit, tag: &str, table: &Any<'_>) -> PyResult<()> {
    let Ok(dict) = table.cast::<PyDict>() else {
        return job
            .map_file(tag, extract::<PathBuf>("map", table)?)
            .map_err(exception);
    };
    let mut pairs: Vec<(String, String)> = Vec::new();
    for (old, new) in dict {
        pairs.push((extract("map", &old)?, extract("map", &new)?));
    }
    job.map_values(tag, pairs)
        .map_err(|error| bad_argument("map", error))
}

const WRITE: (&str, Revision) = ("write", Revision::Write);
const DIFF: (&str, Revision) = ("diff", Revision::Diff);
const CHECK: (&str, Revision) = ("check", Revision::Check);

fn revision(
    keywords: &mut Keywords<'_>,
    choices: &[(&'static str, Revision)],
    output: Option<&Any<'_>>,
) -> PyResult<Option<Revision>> {
    let mut chosen = None;
    for &(name, revision) in choices {
        if keywords.flag(name)?
            && let Some((other, _)) = chosen.replace((name, revision))
        {
            return Err(bad_argument(
                name,
                format!("it cannot be used with `{other}`"),
            ));
        }
    }
    if chosen == Some(WRITE) && output.is_some() {
        return Err(bad_argument("write", "it cannot be used with an output"));
    }
    Ok(chosen.map(|(_, revision)| revision))
}

/// Selects, deduplicates and splits records, and leaves their bytes, as `chesskit filter` does.
///
/// `output` is as for `fen`.
///
/// - position, positions: only records that reach this FEN, or one of those in this file.
/// - valid, invalid: only records without errors, or only those with.
/// - unique: True, or "players", "twins", "moves", "start" or "end". keep: "first" or "best".
/// - not_in: only records that these files lack.
/// - report: the path of a table of the duplicates that are dropped.
/// - write: filter each file by itself, replace those that change, and return the counts.
/// - count: return only the number of the records.
/// - out_dir, with split_every or split_by: write several files, and return the counts. append and
///   overwrite say what to do about files that are there.
/// - to_encoding: "utf-8" converts the records that are not.
///
/// It also takes the options of `games` for selecting and reading.
///
/// >>> filter(b"1.e4 *\n\n1.d4 *\n\n1. e4 *\n", unique=True)
/// b'1.e4 *\n\n1.d4 *\n\n'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn filter<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("filter", source, options)?;
    let keywords = &mut request.keywords;
    let mut job = filter_job(keywords)?;
    job.write = revision(keywords, &[WRITE], output)?.is_some();
    let fen = keywords.text("position")?;
    let list: Option<PathBuf> = keywords.take("positions")?;
    let directory: Option<PathBuf> = keywords.take("out_dir")?;
    let (is_split, is_count) = (directory.is_some(), keywords.flag("count")?);
    if usize::from(is_split) + usize::from(is_count) + usize::from(output.is_some()) > 1 {
        return Err(words::value_error(
            "give only one of output, out_dir and count",
        ));
    }
    request.returns_counts = is_split || job.write;
    let work = move |mut database: chesskit::Database, output: chesskit::Output<'_>| {
        if let Some(fen) = fen {
            database = database
                .reaching(&fen)
                .map_err(|error| Error::Request(format!("position: {}", error.cause())))?;
        }
        if let Some(path) = list {
            database = database.reaching_any(path)?;
        }
        match directory {
            Some(directory) => job.split(database, &directory),
            None if is_count => job.count(database, output),
            None => job.run(database, output),
        }
    };
    if is_count {
        request
            .report(None, work)?
            .value
            .selected
            .into_bound_py_any(source.py())
    } else {
        request.write(output, work)
    }
}

fn filter_job(keywords: &mut Keywords<'_>) -> PyResult<Filter> {
    let mut job = Filter::default();
    job.valid = match (keywords.flag("valid")?, keywords.flag("invalid")?) {
        (true, true) => return Err(bad_argument("valid", "it cannot be used with `invalid`")),
        (valid, invalid) => (valid || invalid).then_some(valid),
    };
    job.unique = match keywords.any("unique")? {
        None => None,
        Some(flag) if flag.is_instance_of::<PyBool>() => {
            flag.is_truthy()?.then_some(Sameness::Players)
        }
        Some(word) => Some(words::parse(
            "unique",
            &extract::<String>("unique", &word)?,
        )?),
    };
    job.keep = keywords.word("keep")?.unwrap_or_default();
    if let Some(paths) = keywords.any("not_in")? {
        job.not_in = crate::source::paths(&paths)?;
    }
    job.report = keywords.take("report")?;
    job.split_every = keywords.take("split_every")?;
    job.split_by = keywords.text("split_by")?;
    job.append = keywords.flag("append")?;
    job.overwrite = keywords.flag("overwrite")?;
    job.to_utf8 = keywords.asks_for_utf8()?;
    Ok(job)
}

/// Puts records in order, and leaves their bytes, as `chesskit sort` does. `output` is as for `fen`.
///
/// - by: the fields to sort by, each with ":desc" after it for the highest first.
/// - write: sort each file by itself, replace those that change, and return the counts.
/// - to_encoding: "utf-8" converts the records that are not.
///
/// It also takes the options of `games` for selecting and reading. limit counts in the new order.
///
/// >>> sort(b"1.e4 *\n\n1.d4 d5 *\n\n", by="plies:desc")
/// b'1.d4 d5 *\n\n1.e4 *\n\n'
#[pyfunction]
#[pyo3(signature = (source, output = None, **options))]
pub fn sort<'py>(
    source: &Any<'py>,
    output: Option<&Any<'py>>,
    options: Option<&Given<'py>>,
) -> PyResult<Any<'py>> {
    let mut request = Request::selecting("sort", source, options)?;
    let (mut job, keywords) = (Sort::default(), &mut request.keywords);
    job.by = keywords.names("by")?;
    job.write = revision(keywords, &[WRITE], output)?.is_some();
    job.to_utf8 = keywords.asks_for_utf8()?;
    request.treatment = Some("could not be replayed");
    request.returns_counts = job.write;
    request.write(output, |database, output| job.run(database, output))
}
