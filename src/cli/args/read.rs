//! The arguments that say what to read, and how.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, builder::PossibleValuesParser};

use super::words;
use crate::{Database, Input, OnInvalid, ReadOptions, Variant};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    /// The notation, instead of detecting it; `lines` is a game or a position on each line
    #[arg(long, value_name = "NOTATION", value_parser = PossibleValuesParser::new(ReadOptions::NOTATIONS))]
    from: Option<String>,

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
    #[arg(long, value_name = "NAME", value_parser = words(&Variant::ALL, Variant::name))]
    variant: Option<Variant>,

    /// Read every record as Chess960
    #[arg(long)]
    chess960: bool,

    /// Use the whole records of an input that is cut off, instead of failing
    #[arg(long)]
    keep_partial: bool,

    /// Read only part I of N of the inputs, as in 2/8; together the parts hold every record once
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(u32, u32)>,

    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    pub(crate) threads: Option<usize>,
}

impl ReadArgs {
    pub(crate) fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default().chess960(self.chess960);
        if let Some(variant) = self.variant {
            options = options.variant(variant);
        }
        if let Some(word) = &self.from {
            options = options.notation(word)?;
        }
        if let Some(label) = &self.encoding {
            options = options.encoding(label).context("--encoding")?;
        }
        options.language(&self.lang).context("--lang")
    }

    /// One unreadable input does not stop the others.
    pub(crate) fn database(&self, inputs: Vec<Input>) -> Result<Database> {
        let mut database = Database::new(inputs)
            .options(self.options()?)
            .on_invalid(OnInvalid::Report)
            .threads(self.threads.unwrap_or(0));
        if let Some((index, count)) = self.shard {
            database = database.shard(index, count).context("--shard")?;
        }
        Ok(database.keep_partial(self.keep_partial).keep_going(true))
    }
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    text.split_once('/')
        .and_then(|(index, count)| number(index).zip(number(count)))
        .ok_or("expected a part and the number of parts, as in 2/8")
}

/// No path, or `-`, is standard input.
pub(crate) fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    inputs_by(Input::path, paths, "a file or a directory")
}

/// As `inputs`, for the commands that also take a FEN in place of a path.
pub(crate) fn inputs_or_fens(paths: &[PathBuf]) -> Result<Vec<Input>> {
    inputs_by(
        Input::path_or_fen,
        paths,
        "a file or a directory, or give a FEN",
    )
}

fn inputs_by(named: fn(PathBuf) -> Input, paths: &[PathBuf], choices: &str) -> Result<Vec<Input>> {
    if paths.is_empty() {
        if std::io::stdin().is_terminal() {
            bail!("no input: name {choices}, or pipe one in; `--help` has examples");
        }
        return Ok(vec![Input::stdin()]);
    }
    let input = |path: &PathBuf| match path.to_str() {
        Some("-") => Input::stdin(),
        _ => named(path.clone()),
    };
    Ok(paths.iter().map(input).collect())
}
