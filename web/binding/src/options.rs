//! From an object of options to the library's values. An option that nothing takes is an error.

use std::{
    str::FromStr,
    time::{Duration, UNIX_EPOCH},
};

use chesskit::{Database, ParseError, Per, PgnOptions, ReadOptions, Schema, Severity, Validator};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::failure::{Failure, Kind, Result};

pub struct Options {
    given: Map<String, Value>,
    /// The names that have been asked for, which the message for an unknown one lists.
    known: Vec<&'static str>,
}

impl Options {
    pub fn new(json: &str) -> Result<Options> {
        let given =
            serde_json::from_str(json).map_err(|error| Failure::option("options", error))?;
        let known = Vec::new();
        Ok(Options { given, known })
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.get(name).is_some_and(|value| !value.is_null())
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.known.push(name);
        let value = self.given.remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| Failure::option(name, error))
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    pub fn word<T: FromStr<Err = ParseError>>(&mut self, name: &'static str) -> Result<Option<T>> {
        let word = self.take::<String>(name)?;
        let parsed = word.map(|word| word.parse()).transpose();
        parsed.map_err(|error| Failure::option(name, error))
    }

    /// An option that is a string or an array of them.
    fn texts(&mut self, name: &'static str) -> Result<Vec<String>> {
        if let Some(one @ Value::String(_)) = self.given.get_mut(name) {
            *one = Value::Array(vec![one.take()]);
        }
        Ok(self.take(name)?.unwrap_or_default())
    }

    /// Applies `set` to `value` for each text of an option.
    fn apply<T>(
        &mut self,
        name: &'static str,
        value: T,
        set: impl Fn(T, &str) -> Result<T, ParseError>,
    ) -> Result<T> {
        let applied = self
            .texts(name)?
            .iter()
            .try_fold(value, |value, text| set(value, text));
        applied.map_err(|error| Failure::option(name, error))
    }

    pub fn finish(&self) -> Result<()> {
        let Some(name) = self.given.keys().next() else {
            return Ok(());
        };
        let known = self.known.join(", ");
        let message = format!("there is no option `{name}` here; the options are {known}");
        Err(Failure::new(Kind::Argument, message))
    }

    /// The options that hold even for a single FEN.
    pub fn rules_of_play(&mut self) -> Result<ReadOptions> {
        let read = ReadOptions::default().chess960(self.flag("chess960")?);
        Ok(self.word("variant")?.map_or(read, |it| read.variant(it)))
    }

    pub fn reading(&mut self) -> Result<ReadOptions> {
        let read = self.rules_of_play()?;
        let read = self.apply("language", read, ReadOptions::language)?;
        let read = self.apply("encoding", read, ReadOptions::encoding)?;
        self.apply("from", read, ReadOptions::notation)
    }

    /// `now` counts milliseconds, as `Date.now()` does.
    pub fn validator(&mut self, now: f64) -> Result<Validator> {
        let mut validator = Validator::new().now(UNIX_EPOCH + Duration::from_millis(now as u64));
        if let Some(mode) = self.word("epMode")? {
            validator = validator.en_passant(mode);
        }
        // `allow` is last, so that one rule can be taken out of a group.
        for (name, severity) in [
            ("warn", Some(Severity::Warning)),
            ("deny", Some(Severity::Error)),
            ("allow", None),
        ] {
            validator = self.apply(name, validator, |it, rule| it.level(rule, severity))?;
        }
        Ok(validator)
    }

    pub fn select(&mut self, database: Database) -> Result<Database> {
        let mut selection = self.apply("where", database.new_selection(), |it, text| {
            it.condition(text)
        })?;
        for query in self.texts("query")? {
            let narrowed = selection.query(&query);
            selection = narrowed.map_err(|error| Failure::query(&query, &error))?;
        }
        let database = database.select(selection.in_variations(self.flag("inVariations")?));
        Ok(match self.take("limit")? {
            Some(limit) => database.limit(limit),
            None => database,
        })
    }

    pub fn writing(&mut self) -> Result<PgnOptions> {
        let mut options = self.apply("strip", PgnOptions::default(), |it, part| {
            Ok(it.strip(part.parse()?))
        })?;
        options = self.apply("toLanguage", options, PgnOptions::language)?;
        if let Some(width) = self.take("width")? {
            options = options.width(width);
        }
        if let Some(layout) = self.word("layout")? {
            options = options.layout(layout);
        }
        if let Some(notation) = self.word("notation")? {
            options = options.notation(notation);
        }
        if let Some(mode) = self.word("epMode")? {
            options = options.en_passant(mode);
        }
        if let Some(style) = self.word("castling")? {
            options = options.castling(style);
        }
        Ok(options)
    }

    pub fn schema(&mut self, per: Per, of_positions: bool) -> Result<Schema> {
        let is_given = self.has("fields");
        let names = self.texts("fields")?;
        if is_given && names.is_empty() {
            return Err(Failure::option("fields", "the list is empty"));
        }
        let named = Schema::new(per, &names).map_err(|error| Failure::option("fields", error))?;
        let mut schema = match (of_positions, is_given) {
            (false, _) => named,
            (true, true) => named.for_positions(),
            (true, false) => Schema::positions(),
        };
        if let Some(mode) = self.word("epMode")? {
            schema = schema.en_passant(mode);
        }
        if let Some(style) = self.word("castling")? {
            schema = schema.castling(style);
        }
        Ok(schema)
    }
}

/// The name that JavaScript has for one of the library's options.
pub fn camel_case(name: &str) -> String {
    let name = if name == "to_lang" {
        "to_language"
    } else {
        name
    };
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |all, word| {
        all + &word[..1].to_uppercase() + &word[1..]
    })
}
