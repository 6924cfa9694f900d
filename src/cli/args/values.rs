//! How the values of options are read.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::{
    CastlingStyle, EnPassantMode, host::config::rules_named, jobs::At, lint::Rule, syntax::Language,
};

/// A parser for one of some fixed words. Each has its names, the first of which is shown.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static [&'static str], T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    let names: Vec<PossibleValue> = choices
        .iter()
        .map(|(names, _)| PossibleValue::new(names[0]).aliases(names[1..].iter().copied()))
        .collect();
    PossibleValuesParser::new(names).try_map(move |name| {
        choices
            .iter()
            .find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(&name)))
            .map(|(_, value)| *value)
            .ok_or("not one of the choices")
    })
}

/// As `one_of`, where each has one name.
pub(crate) fn word_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    one_of(
        choices
            .iter()
            .map(|(name, value)| (std::slice::from_ref(name), *value)),
    )
}

pub(crate) fn en_passant_mode() -> impl TypedValueParser<Value = EnPassantMode> {
    one_of(EnPassantMode::ALL.map(|mode| (mode.names(), mode)))
}

pub(crate) fn castling_style() -> impl TypedValueParser<Value = CastlingStyle> {
    word_of(&[
        ("xfen", CastlingStyle::XFen),
        ("shredder", CastlingStyle::Shredder),
    ])
}

pub(crate) fn language(code: &str) -> Result<&'static Language, String> {
    Language::from_code(code).ok_or_else(|| {
        let codes: Vec<&str> = Language::ALL
            .iter()
            .flat_map(|language| language.codes.iter().copied())
            .collect();
        format!("the languages are {}", codes.join(", "))
    })
}

/// One rule, or those of a group.
pub(crate) type Rules = &'static [&'static Rule];

pub(crate) fn rules(name: &str) -> Result<Rules, String> {
    rules_named(name).map_err(|message| {
        if message.ends_with('?') {
            message
        } else {
            message + "; `chesskit explain` lists them"
        }
    })
}

/// Which positions of a game.
pub(crate) fn plies(text: &str) -> Result<At, &'static str> {
    const FORMS: &str =
        "write end, all, match, first-match, a ply such as 10, or a range such as 10..20";
    let bound = |text: &str, open: u32| {
        if text.is_empty() {
            Ok(open)
        } else {
            text.parse().map_err(|_| FORMS)
        }
    };
    let (first, last) = match text {
        "" => return Err(FORMS),
        "end" => return Ok(At::End),
        "match" => return Ok(At::Match),
        "first-match" => return Ok(At::FirstMatch),
        "all" => ("", ""),
        _ => text.split_once("..").unwrap_or((text, text)),
    };
    let plies = bound(first, 0)?..=bound(last, u32::MAX)?;
    if plies.is_empty() {
        Err("the range ends before it starts")
    } else {
        Ok(At::Plies(plies))
    }
}
