//! How the values of options are read.

use std::{ffi::OsStr, str::FromStr};

use clap::{
    Arg, Command,
    builder::{PossibleValue, TypedValueParser},
};

use crate::{CastlingStyle, EnPassantMode, ParseError, ParseErrorKind, Rule};

/// Lets the library read a word, and lists the words for `--help` and for completions.
#[derive(Clone)]
pub(crate) struct Words<T> {
    names: Vec<&'static str>,
    parse: fn(&str) -> Result<T, ParseError>,
}

/// As in `words(Per::ALL, Per::name)`.
pub(crate) fn words<T: Copy + FromStr<Err = ParseError>>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> Words<T> {
    Words {
        names: all.iter().copied().map(name).collect(),
        parse: str::parse,
    }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Words<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().map(PossibleValue::new)))
    }
}

pub(crate) fn en_passant_mode() -> Words<EnPassantMode> {
    words(&EnPassantMode::ALL, EnPassantMode::name)
}

pub(crate) fn castling_style() -> Words<CastlingStyle> {
    words(CastlingStyle::ALL, CastlingStyle::name)
}

/// One rule, or those of a group.
pub(crate) type Rules = &'static [&'static Rule];

pub(crate) fn rules(name: &str) -> Result<Rules, String> {
    Rule::named(name).map_err(|error| match error.kind() {
        ParseErrorKind::Misspelled => error.to_string(),
        _ => format!("{error}; `chesskit explain` lists them"),
    })
}
