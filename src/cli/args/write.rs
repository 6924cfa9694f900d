//! The options that say where and how to write.

use std::path::PathBuf;

use clap::Args;

use super::{castling_style, en_passant_mode, words};
use crate::{
    CastlingStyle, Database, EnPassantMode, Error, OnInvalid, Output,
    cli::{console::Palette, streams},
};

#[derive(Args)]
pub(crate) struct OutputArgs {
    /// Write to FILE, atomically; .zst and .gz are compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.output.is_some()
    }

    pub(crate) fn is_stdout(&self) -> bool {
        self.output.as_deref().is_none_or(streams::is_stdout)
    }

    pub(crate) fn output(&self) -> Output<'static> {
        self.output
            .as_deref()
            .map_or_else(streams::stdout, streams::named)
    }

    pub(crate) fn patch_output(&self) -> Output<'static> {
        if self.is_stdout() {
            streams::patch_on_stdout()
        } else {
            self.output()
        }
    }

    pub(crate) fn palette(&self) -> Palette {
        if self.is_stdout() {
            Palette::stdout()
        } else {
            Palette::default()
        }
    }

    /// For a command that reads nothing.
    pub(crate) fn print(&self, text: impl AsRef<[u8]>) -> Result<(), Error> {
        self.output().create(&Database::new([]))?.close_with(text)
    }
}

#[derive(Args)]
pub(crate) struct RecodeArgs {
    /// Write every record in this encoding, instead of in its own
    #[arg(long, value_name = "NAME", value_parser = ["utf-8"], ignore_case = true)]
    to_encoding: Option<String>,
}

impl RecodeArgs {
    pub(crate) fn to_utf8(&self) -> bool {
        self.to_encoding.is_some()
    }
}

#[derive(Args)]
pub(crate) struct InvalidArgs {
    /// What to do with a record that cannot be read or replayed
    ///
    /// `report` leaves it out and says why, and `skip` only counts it. `keep` writes a line or a
    /// row for it all the same. `stop` ends the run at the first, and `fail` reports them all; both
    /// leave the file of -o unwritten. The exit status is 1, except under `skip`.
    #[arg(long, value_name = "POLICY", default_value = "report", value_parser = words(OnInvalid::ALL, OnInvalid::name))]
    pub(crate) on_invalid: OnInvalid,
}

#[derive(Args)]
pub(crate) struct StyleArgs {
    /// When to write the en-passant square
    #[arg(long, value_name = "MODE", default_value = "legal", value_parser = en_passant_mode())]
    pub(crate) ep_mode: EnPassantMode,

    /// How to write castling rights [default: xfen]
    #[arg(long, value_name = "STYLE", value_parser = castling_style())]
    pub(crate) castling: Option<CastlingStyle>,
}
