//! From keyword arguments to a `Database`. All are checked by the call, before anything is read.

use std::path::PathBuf;

use chesskit::{
    Database, Error, Input, OnInvalid, Openings, ReadOptions, Repertoire, Schema, Selection,
    Severity, Validator, Variant,
};
use pyo3::{
    prelude::*,
    types::{PyBool, PyInt, PyRange},
};

use crate::{
    keywords::{Keywords, extract},
    run::exception,
    source::existing_path,
    words::{self, bad_argument},
};

#[derive(Clone, Default)]
pub struct Options {
    pub read: ReadOptions,
    variant: Variant,
    pub threads: usize,
    pub shard: Option<(u32, u32)>,
    pub on_invalid: OnInvalid,
    keeps_partial: bool,

    pub column: Option<String>,
    pub moves_column: Option<String>,
    selection: Selection,
    limit: Option<u64>,
    ignores_index: bool,
    openings: Openings,
    /// `Some(None)` is the nearest one.
    pub config: Option<Option<PathBuf>>,
    rules: Option<Validator>,
    /// The files that options name, which no output may replace.
    protected: Vec<PathBuf>,
}

impl Options {
    pub fn database(&self, inputs: Vec<Input>) -> Result<Database, Error> {
        let mut database = Database::new(inputs)
            .options(self.read)
            .threads(self.threads)
            .keep_partial(self.keeps_partial)
            .on_invalid(self.on_invalid)
            .use_index(!self.ignores_index)
            .openings(self.openings.clone())
            .select(self.selection.clone());
        if let Some(name) = &self.column {
            database = database.column(name);
        }
        if let Some(name) = &self.moves_column {
            database = database.moves_column(name);
        }

        if let Some(limit) = self.limit {
            database = database.limit(limit);
        }
        if let Some(config) = &self.config {
            database = database.configure(config.as_deref())?;
        }
        if let Some(rules) = &self.rules {
            database = database.rules(rules);
        }
        for path in &self.protected {
            database = database.protect(path);
        }
        if let Some((index, count)) = self.shard {
            database = database.shard(index, count)?;
        }
        Ok(database)
    }

    /// The options that hold even for a bare list of FENs.
    pub fn for_positions(keywords: &mut Keywords<'_>) -> PyResult<Options> {
        let mut read = ReadOptions::default().chess960(keywords.flag("chess960")?);
        let mut variant = Variant::Standard;
        if let Some(name) = keywords.text("variant")? {
            variant = words::parse("variant", &name)?;
            read = read.variant(variant);
        }
        Ok(Options {
            read,
            variant,
            threads: keywords.take("threads")?.unwrap_or(0),
            // A reading ends in a warning about the records that were left out.
            on_invalid: OnInvalid::Report,
            ..Options::default()
        })
    }

    /// The options of every function that reads a source.
    pub fn for_reading(keywords: &mut Keywords<'_>) -> PyResult<Options> {
        // An index knows a file as it is read without options.
        if keywords.function == "index" {
            return Ok(Options {
                threads: keywords.take("threads")?.unwrap_or(0),
                ..Options::default()
            });
        }
        let mut options = Options::for_positions(keywords)?;
        if let Some(label) = keywords.text("encoding")? {
            let read = options.read.encoding(&label);
            options.read = read.map_err(|error| bad_argument("encoding", error))?;
        }
        if let Some(code) = keywords.text("language")? {
            let read = options.read.language(&code);
            options.read = read.map_err(|error| bad_argument("language", error))?;
        }
        // Where PGN is written, `notation` is that of the moves, as on the command line.
        let name = match keywords.function {
            "fmt" | "merge" => "from_",
            _ => "notation",
        };
        if let Some(word) = keywords.text(name)? {
            let read = options.read.notation(&word);
            options.read = read.map_err(|error| bad_argument(name, error))?;
        }
        if let Some(value) = keywords.any("shard")? {
            options.shard = Some(shard(&value)?);
        }
        options.keeps_partial = keywords.flag("keep_partial")?;
        if !["fmt", "edit", "sort", "show", "perft"].contains(&keywords.function) {
            options.column = keywords.text("column")?;
            options.moves_column = keywords.text("moves_column")?;
        }
        Ok(options)
    }

    pub fn take_on_invalid(&mut self, keywords: &mut Keywords<'_>) -> PyResult<()> {
        if let Some(word) = keywords.text("on_invalid")? {
            self.on_invalid = words::parse("on_invalid", &word)?;
        }
        Ok(())
    }

    pub fn take_selection(&mut self, keywords: &mut Keywords<'_>) -> PyResult<()> {
        let mut selection = Selection::new().variant(self.variant);
        for text in keywords.texts("where")? {
            let narrowed = selection.condition(&text);
            selection = narrowed.map_err(|error| bad_argument("where", error))?;
        }
        for text in keywords.texts("query")? {
            let narrowed = selection.query(&text);
            selection = narrowed.map_err(|error| bad_argument("query", error))?;
        }
        if let Some(numbers) = keywords.any("records")? {
            selection = with_records(selection, &numbers)?;
        }
        selection = with_sample(selection, keywords)?;
        let is_inverted = keywords.flag("invert")?;
        // A table is read later, but a fault in its options is raised by the call.
        if is_inverted && selection.is_empty() && keywords.function != "filter" {
            let reason = "there is nothing to invert without where, query, records or sample";
            return Err(bad_argument("invert", reason));
        }
        if let Some(path) = keywords.any("repertoire")? {
            selection = selection.repertoire(repertoire(&path, self.read)?);
            self.protected.push(path.extract()?);
        }
        self.selection = selection
            .invert(is_inverted)
            .in_variations(keywords.flag("in_variations")?);
        self.limit = keywords.take("limit")?;
        self.ignores_index = keywords.flag("no_index")?;

        if let Some(path) = keywords.any("openings")? {
            self.openings = openings(&path)?;
            self.protected.push(path.extract()?);
        }
        Ok(())
    }

    pub fn take_repair(&mut self, keywords: &mut Keywords<'_>) -> PyResult<()> {
        self.read = self.read.repair(keywords.flag("repair")?);
        Ok(())
    }

    /// `validator` has what is set already.
    pub fn take_rules(
        &mut self,
        keywords: &mut Keywords<'_>,
        mut validator: Validator,
    ) -> PyResult<()> {
        // `allow` is last, so that one rule can be taken out of a group.
        for (keyword, severity) in [
            ("warn", Some(Severity::Warning)),
            ("deny", Some(Severity::Error)),
            ("allow", None),
        ] {
            for rule in keywords.names(keyword)? {
                let changed = validator.level(&rule, severity);
                validator = changed.map_err(|error| bad_argument(keyword, error))?;
            }
        }

        self.rules = Some(validator);
        self.config = match keywords.any("config")? {
            None => None,
            Some(flag) if flag.is_instance_of::<PyBool>() => flag.is_truthy()?.then_some(None),
            Some(path) => Some(Some(extract("config", &path)?)),
        };
        Ok(())
    }
}

/// Sets how the FENs in the rows are written.
pub fn with_style(mut schema: Schema, keywords: &mut Keywords<'_>) -> PyResult<Schema> {
    if let Some(mode) = keywords.text("ep_mode")? {
        schema = schema.en_passant(words::parse("ep_mode", &mode)?);
    }
    if let Some(word) = keywords.text("castling")? {
        schema = schema.castling(words::parse("castling", &word)?);
    }
    Ok(schema)
}

fn shard(value: &Bound<'_, PyAny>) -> PyResult<(u32, u32)> {
    let Ok([index, count]) = value.extract::<[u32; 2]>() else {
        let reason = "give a part, from 1, and the number of parts, as in (2, 8)";
        return Err(bad_argument("shard", reason));
    };
    // The real database is made later, but wrong numbers are raised at the call.
    match Database::new([]).shard(index, count) {
        Ok(_) => Ok((index, count)),
        Err(error) => Err(bad_argument("shard", error)),
    }
}

fn with_records(mut selection: Selection, numbers: &Bound<'_, PyAny>) -> PyResult<Selection> {
    let number = |value: &Bound<'_, PyAny>| match extract("records", value)? {
        0 => Err(bad_argument("records", "records count from 1")),
        number => Ok::<u64, _>(number),
    };
    let none = || bad_argument("records", "there is no number in it");
    if numbers.is_instance_of::<PyInt>() {
        let only = number(numbers)?;
        return Ok(selection.records(only..=only));
    }
    // A range may hold billions, and is not counted through.
    if numbers.is_instance_of::<PyRange>() && numbers.getattr("step")?.eq(1)? {
        let range = number(&numbers.getattr("start")?)?..number(&numbers.getattr("stop")?)?;
        if range.is_empty() {
            return Err(none());
        }
        return Ok(selection.records(range));
    }
    let mut is_empty = true;
    for item in numbers.try_iter()? {
        let one = number(&item?)?;
        selection = selection.records(one..=one);
        is_empty = false;
    }
    if is_empty { Err(none()) } else { Ok(selection) }
}

fn with_sample(selection: Selection, keywords: &mut Keywords<'_>) -> PyResult<Selection> {
    match (keywords.take::<f64>("sample")?, keywords.take("seed")?) {
        (None, None) => Ok(selection),
        (None, Some(_)) => Err(bad_argument("seed", "it has no effect without `sample`")),
        (Some(fraction), seed) if (0.0..=1.0).contains(&fraction) => {
            Ok(selection.sample(fraction, seed.unwrap_or(0)))
        }
        (Some(_), _) => Err(bad_argument("sample", "give a fraction from 0 to 1")),
    }
}

fn openings(argument: &Bound<'_, PyAny>) -> PyResult<Openings> {
    extract::<PathBuf>("openings", argument)?;
    let path = existing_path(argument)?;
    let openings = argument.py().detach(|| Openings::open(path));
    openings.map_err(|error| match error {
        Error::Request(reason) => bad_argument("openings", reason),
        other => exception(other),
    })
}

fn repertoire(argument: &Bound<'_, PyAny>, options: ReadOptions) -> PyResult<Repertoire> {
    extract::<PathBuf>("repertoire", argument)?;
    let path = existing_path(argument)?;
    let repertoire = argument.py().detach(|| Repertoire::open(path, options));
    repertoire.map_err(|error| bad_argument("repertoire", error))
}
