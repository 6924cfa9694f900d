//! The words that stand for the library's enums in Python. They are the command line's.

use std::{fmt::Display, str::FromStr};

use chesskit::{
    CastlingSide, CastlingStyle, Color, MoveNotation, OnInvalid, Outcome, PgnLayout, PgnPart, Role,
};
use pyo3::{exceptions::PyValueError, prelude::*};

type Words<T> = &'static [(&'static str, T)];

pub const COLORS: Words<Color> = &[("white", Color::White), ("black", Color::Black)];

pub const ROLES: Words<Role> = &[
    ("pawn", Role::Pawn),
    ("knight", Role::Knight),
    ("bishop", Role::Bishop),
    ("rook", Role::Rook),
    ("queen", Role::Queen),
    ("king", Role::King),
];

pub const SIDES: Words<CastlingSide> =
    &[("king", CastlingSide::King), ("queen", CastlingSide::Queen)];

pub const CASTLING_STYLES: Words<CastlingStyle> = &[
    ("xfen", CastlingStyle::XFen),
    ("shredder", CastlingStyle::Shredder),
];

pub const OUTCOMES: Words<Outcome> = &[
    ("1-0", Outcome::Win(Color::White)),
    ("0-1", Outcome::Win(Color::Black)),
    ("1/2-1/2", Outcome::Draw),
    ("*", Outcome::Open),
];

pub const NOTATIONS: Words<MoveNotation> = &[
    ("san", MoveNotation::San),
    ("lan", MoveNotation::Lan),
    ("uci", MoveNotation::Uci),
    ("figurine", MoveNotation::Figurine),
];

pub const LAYOUTS: Words<PgnLayout> = &[
    ("wrapped", PgnLayout::Wrapped),
    ("lines", PgnLayout::Lines),
    ("one-line", PgnLayout::OneLine),
];

pub const PARTS: Words<PgnPart> = &[
    ("comments", PgnPart::Comments),
    ("nags", PgnPart::Nags),
    ("variations", PgnPart::Variations),
    ("commands", PgnPart::Commands),
    ("clocks", PgnPart::Clocks),
    ("evals", PgnPart::Evals),
    ("tags", PgnPart::Tags),
    ("all-tags", PgnPart::AllTags),
    ("move-numbers", PgnPart::MoveNumbers),
    ("results", PgnPart::Results),
    ("checks", PgnPart::Checks),
];

pub const POLICIES: Words<OnInvalid> = &[
    ("report", OnInvalid::Report),
    ("skip", OnInvalid::Skip),
    ("keep", OnInvalid::Keep),
    ("stop", OnInvalid::Stop),
];

#[derive(Clone, Copy)]
pub enum InputNotation {
    Pgn,
    Positions,
    RecordPerLine,
}

pub const INPUT_NOTATIONS: Words<InputNotation> = &[
    ("pgn", InputNotation::Pgn),
    ("fen", InputNotation::Positions),
    ("epd", InputNotation::Positions),
    ("lines", InputNotation::RecordPerLine),
];

/// The value that `word` stands for. The error names the argument and lists the words.
pub fn meaning<T: Copy>(argument: &str, word: &str, words: Words<T>) -> PyResult<T> {
    if let Some((_, value)) = words.iter().find(|(known, _)| *known == word) {
        return Ok(*value);
    }
    let known: Vec<String> = words.iter().map(|(word, _)| format!("`{word}`")).collect();
    let reason = format!("`{word}` is not one of {}", known.join(", "));
    Err(bad_argument(argument, reason))
}

/// For the tables that hold every value of their type.
pub fn word<T: PartialEq>(value: T, words: Words<T>) -> &'static str {
    let found = words.iter().find(|(_, known)| *known == value);
    found.expect("every value has a word").0
}

/// For the types whose words the library knows.
pub fn parse<T: FromStr<Err: Display>>(argument: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| bad_argument(argument, error))
}

pub fn bad_argument(argument: &str, reason: impl Display) -> PyErr {
    PyValueError::new_err(format!("{argument}: {reason}"))
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}
