//! The arguments that say what to read, and how.

use std::{
    ffi::OsStr,
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};
use clap::{
    Arg, Args, Command,
    builder::{PossibleValue, TypedValueParser},
};

use super::word_of;
use crate::{
    Database, Input, ReadOptions, Shard, Variant,
    jobs::input::Origin,
    syntax::{
        fen,
        sniff::{Notation, looks_like_position},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    As(Notation),
    ByLine,
}

const NOTATIONS: &[(&str, Reading)] = &[
    ("pgn", Reading::As(Notation::Pgn)),
    ("fen", Reading::As(Notation::Positions)),
    ("epd", Reading::As(Notation::Positions)),
    ("lines", Reading::ByLine),
];

/// Takes a variant's name as a Variant tag may spell it too, and lists the names for `--help`.
#[derive(Clone)]
struct VariantName;

impl TypedValueParser for VariantName {
    type Value = Variant;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Variant, clap::Error> {
        str::parse::<Variant>.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = Variant::ALL.map(|variant| PossibleValue::new(variant.name()));
        Some(Box::new(names.into_iter()))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    /// The notation, instead of detecting it; `lines` is a game or a position on each line
    #[arg(long, value_name = "NOTATION", value_parser = word_of(NOTATIONS))]
    from: Option<Reading>,

    /// The text encoding, such as windows-1251; output is then UTF-8
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// The language of the piece letters: auto, en, de, fr, es, ru, ...
    #[arg(
        long,
        value_name = "CODE",
        default_value = "auto",
        hide_default_value = true
    )]
    lang: String,

    /// The rules for FEN and EPD, and for games without a Variant tag
    ///
    /// A game's own Variant tag always wins, so a Lichess export needs no flag. To pick the games
    /// of one variant, use `--where Variant=Atomic`.
    #[arg(long, value_name = "NAME", value_parser = VariantName)]
    variant: Option<Variant>,

    /// Read every record as Chess960
    #[arg(long)]
    chess960: bool,

    /// Use the whole records of an input that is cut off, instead of failing
    #[arg(long)]
    keep_partial: bool,

    /// Read only part I of N of the inputs, as in 2/8; together the parts hold every record once
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<usize>,
}

impl ReadArgs {
    pub(crate) fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default()
            .variant(self.variant.unwrap_or_default())
            .chess960(self.chess960);
        if let Some(Reading::As(notation)) = self.from {
            options.notation = Some(notation);
        }
        if let Some(label) = &self.encoding {
            options = options
                .encoding(label)
                .map_err(|error| anyhow!("--encoding: {error}"))?;
        }
        if self.lang != "auto" {
            let language = super::language(&self.lang)
                .map_err(|known| anyhow!("--lang {}: {known}", self.lang))?;
            options.record.language = Some(language);
        }
        Ok(options)
    }

    /// As `database`, for the commands that read no tables.
    pub(crate) fn database_without_rows(&self, inputs: Vec<Input>) -> Result<Database> {
        if self.from == Some(Reading::ByLine) {
            bail!(
                "this command does not take `--from lines`; \
                 validate, fen, epd, filter, export, stats, merge, explore and book do"
            );
        }
        self.database(inputs)
    }

    /// One unreadable input does not stop the others.
    pub(crate) fn database(&self, inputs: Vec<Input>) -> Result<Database> {
        let mut database = Database::new(inputs)
            .options(self.options()?)
            .on_invalid(crate::OnInvalid::Report)
            .threads(self.threads.unwrap_or(0));
        if self.from == Some(Reading::ByLine) {
            database = database.record_per_line();
        }
        // So that the flag overrides a configuration.
        for input in &mut database.inputs {
            input.settings.variant = self.variant;
        }
        if let Some(shard) = self.shard {
            database = database.shard(shard);
        }
        Ok(database.keep_partial(self.keep_partial).keep_going(true))
    }
}

/// No path, or `-`, is standard input.
pub(crate) fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    if paths.is_empty() {
        return standard_input("a file or a directory");
    }
    Ok(paths.iter().map(|path| input(path)).collect())
}

/// As `inputs`, for the commands that also take a FEN in place of a path.
pub(crate) fn inputs_or_fens(paths: &[PathBuf]) -> Result<Vec<Input>> {
    if paths.is_empty() {
        return standard_input("a file or a directory, or give a FEN");
    }
    let input_or_fen = |path: &PathBuf| match path.to_str() {
        Some(text) if is_fen(text) && !path.exists() => Input::new(Origin::Fen(text.to_owned())),
        _ => input(path),
    };
    Ok(paths.iter().map(input_or_fen).collect())
}

fn input(path: &Path) -> Input {
    if path == Path::new("-") {
        Input::stdin()
    } else {
        Input::path(path)
    }
}

fn standard_input(choices: &str) -> Result<Vec<Input>> {
    if std::io::stdin().is_terminal() {
        bail!("no input: name {choices}, or pipe one in; `--help` has examples");
    }
    Ok(vec![Input::stdin()])
}

/// A deep path that does not exist has many slashes too, but no field after them.
fn is_fen(text: &str) -> bool {
    let is_board = text
        .bytes()
        .all(|byte| b"PNBRQKpnbrqk12345678/[]~".contains(&byte));
    let is_faulty_fen = looks_like_position(text.as_bytes()) && (text.contains(' ') || is_board);
    !text.starts_with('/') && (is_faulty_fen || fen::parse(text.as_bytes()).is_ok())
}
