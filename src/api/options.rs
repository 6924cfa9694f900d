//! How text is read, where it does not say so itself.

use super::{ParseError, position::unknown};
use crate::{
    Variant,
    record::{self, Encoding},
    syntax::{Language, sniff::Notation},
};

/// How to read an input. By default its own text decides everything.
///
/// ```
/// use chesskit::{Games, ReadOptions};
///
/// let french = ReadOptions::default().language("fr")?;
/// let game = Games::with_options("1. e4 e5 2. Re2 *".as_bytes(), french).next().unwrap()?;
/// assert_eq!(game.san(game.last_node()).unwrap(), "Ke2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) notation: Option<Notation>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) record: record::ReadOptions,
}

impl ReadOptions {
    /// Reads the input as PGN, whatever its first lines look like.
    pub fn pgn(mut self) -> ReadOptions {
        self.notation = Some(Notation::Pgn);
        self
    }

    /// Reads the input as lines of FEN or EPD, whatever its first lines look like.
    pub fn position_lines(mut self) -> ReadOptions {
        self.notation = Some(Notation::Positions);
        self
    }

    /// Decodes the input from this encoding, such as `windows-1251`. What is written is then UTF-8.
    pub fn encoding(mut self, label: &str) -> Result<ReadOptions, ParseError> {
        let expected = "a known encoding; try utf-8, utf-16le, windows-1250, windows-1251, \
            windows-1252 or macintosh";
        self.encoding = Some(encoding(label).ok_or_else(|| unknown(label, expected))?);
        Ok(self)
    }

    /// Reads piece letters in this language, such as `de`, where otherwise each game's moves
    /// decide.
    pub fn language(mut self, code: &str) -> Result<ReadOptions, ParseError> {
        self.record.language = Some(language(code)?);
        Ok(self)
    }

    /// The rules for position lines, and for games without a Variant tag. A tag always wins.
    pub fn variant(mut self, variant: Variant) -> ReadOptions {
        self.record.variant = variant;
        self
    }

    /// Whether to read every record as Chess960.
    pub fn chess960(mut self, chess960: bool) -> ReadOptions {
        self.record.chess960 = chess960;
        self
    }

    /// Whether to drop castling and en-passant rights that the board rules out, in place of
    /// refusing the position.
    pub fn repair(mut self, repair: bool) -> ReadOptions {
        self.record.repair = repair;
        self
    }
}

pub(super) fn language(code: &str) -> Result<&'static Language, ParseError> {
    let expected = "the code of a known language, such as `en` or `de`";
    Language::from_code(code).ok_or_else(|| unknown(code, expected))
}

/// The labels of the WHATWG Encoding Standard, and a few common spellings that it lacks.
fn encoding(label: &str) -> Option<Encoding> {
    let common = match label.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "latin1" => "latin1",
        "macroman" => "macintosh",
        "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        _ => label,
    };
    encoding_rs::Encoding::for_label_no_replacement(common.as_bytes())
}
