//! The options that several commands share, and how their values are read.

use std::{num::NonZeroUsize, ops::RangeInclusive, path::PathBuf};

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use super::{
    input::{Input, display_name},
    output::Output,
};
use crate::{
    CastlingStyle, EnPassantMode,
    lint::{Rule, rules},
    query::{Condition, Selection},
    record::{Encoding, ReadOptions},
    syntax::{Language, sniff::Notation},
    write::fen::FenStyle,
};

/// A parser for one of some fixed words. Each has its names, the first of which is shown.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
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
            .find(|(names, _)| names.contains(&name.as_str()))
            .map(|(_, value)| *value)
            .ok_or("not one of the choices")
    })
}

/// As `one_of`, where each has one name.
pub(super) fn word_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    one_of(
        choices
            .iter()
            .map(|(name, value)| (std::slice::from_ref(name), *value)),
    )
}

pub(super) fn en_passant_mode() -> impl TypedValueParser<Value = EnPassantMode> {
    one_of(EnPassantMode::ALL.map(|mode| (mode.names(), mode)))
}

pub(super) fn castling_style() -> impl TypedValueParser<Value = CastlingStyle> {
    word_of(&[
        ("xfen", CastlingStyle::XFen),
        ("shredder", CastlingStyle::Shredder),
    ])
}

pub(super) fn language(code: &str) -> Result<&'static Language, String> {
    Language::from_code(code).ok_or_else(|| {
        let codes: Vec<&str> = Language::ALL
            .iter()
            .flat_map(|language| language.codes.iter().copied())
            .collect();
        format!("the languages are {}", codes.join(", "))
    })
}

pub(super) fn rule(name: &str) -> Result<&'static Rule, String> {
    rules::named(name).ok_or_else(|| {
        let suggestion = super::did_you_mean(name, rules::all().map(|rule| rule.name));
        format!(
            "there is no rule `{name}`{}",
            if suggestion.is_empty() {
                "; `chesskit explain` lists them"
            } else {
                &suggestion
            }
        )
    })
}

fn encoding(label: &str) -> Result<Encoding, &'static str> {
    let common = match label.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "latin1" => "latin1",
        "macroman" => "macintosh",
        "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        _ => label,
    };
    encoding_rs::Encoding::for_label_no_replacement(common.as_bytes())
        .ok_or("not a known encoding; try utf-8, utf-16le, windows-1250, windows-1251, windows-1252 or macintosh")
}

/// `auto`, or a language.
#[derive(Clone, Copy)]
struct LanguageChoice(Option<&'static Language>);

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    /// The notation, instead of telling it from the text
    #[arg(long, value_name = "NOTATION", value_parser = word_of(&[("pgn", Notation::Pgn), ("fen", Notation::Positions), ("epd", Notation::Positions)]))]
    pub(super) from: Option<Notation>,

    /// The text encoding, such as windows-1251; output is then UTF-8
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub(super) encoding: Option<Encoding>,

    /// The language of the piece letters: auto, en, de, fr, es, ru, ...
    #[arg(
        long,
        value_name = "CODE",
        default_value = "auto",
        hide_default_value = true
    )]
    #[arg(value_parser = |code: &str| (code != "auto").then(|| language(code)).transpose().map(LanguageChoice))]
    lang: LanguageChoice,

    /// Read every record as Chess960
    #[arg(long)]
    chess960: bool,

    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<usize>,
}

impl ReadArgs {
    pub(super) fn options(&self) -> ReadOptions {
        ReadOptions {
            language: self.lang.0,
            chess960: self.chess960,
            repair: false,
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
            .filter(|&threads| threads > 0)
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
            .min(1024)
    }
}

#[derive(Args)]
pub(super) struct OutputArgs {
    /// Write to FILE, atomically; .zst and .gz are compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    pub(super) fn is_given(&self) -> bool {
        self.output.is_some()
    }

    pub(super) fn create(&self) -> anyhow::Result<Output> {
        Output::create(self.output.as_deref())
    }

    /// For output that is no new version of the input, and so must not take the place of one of `inputs`.
    pub(super) fn create_apart_from<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> anyhow::Result<Output> {
        if let Some(target) = self
            .output
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
            .filter(|path| path.is_file())
            && let Some(path) = inputs
                .into_iter()
                .filter_map(Input::path)
                .find(|path| path.canonicalize().is_ok_and(|path| path == target))
        {
            anyhow::bail!(
                "{} is an input, and would be overwritten",
                display_name(path)
            );
        }
        self.create()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Selecting")]
pub(super) struct SelectArgs {
    /// Only records for which EXPR holds, such as 'WhiteElo>=2500'; repeatable
    #[arg(long = "where", value_name = "EXPR")]
    conditions: Vec<Condition>,

    /// Stop after N selected records
    #[arg(long, value_name = "N")]
    pub(super) limit: Option<u64>,
}

impl SelectArgs {
    pub(super) fn selection(&self) -> Selection {
        Selection(self.conditions.clone())
    }
}

#[derive(Args)]
pub(super) struct StyleArgs {
    /// When to write the en-passant square
    #[arg(long, value_name = "MODE", default_value = "legal", value_parser = en_passant_mode())]
    pub(super) ep_mode: EnPassantMode,

    /// How to write castling rights [default: xfen]
    #[arg(long, value_name = "STYLE", value_parser = castling_style())]
    pub(super) castling: Option<CastlingStyle>,
}

impl StyleArgs {
    pub(super) fn style(&self) -> FenStyle {
        FenStyle {
            en_passant: self.ep_mode,
            castling: self.castling.unwrap_or_default(),
        }
    }
}

/// Which positions of a game, by ply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum At {
    End,
    Plies(RangeInclusive<u32>),
}

impl std::str::FromStr for At {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<At, &'static str> {
        let bound = |text: &str, open: u32| {
            if text.is_empty() {
                Ok(open)
            } else {
                text.parse()
                    .map_err(|_| "write end, all, a ply such as 10, or a range such as 10..20")
            }
        };
        let (first, last) = match text {
            "end" => return Ok(At::End),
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
}
