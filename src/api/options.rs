//! How text is read, where it does not say so itself.

use super::{
    ParseError,
    position::{parse_fen, unknown},
    words::unknown_word,
};
use crate::{
    Position, Variant,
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
    pub(crate) has_record_per_line: bool,
    /// The variant was asked for, and so overrides a configuration.
    pub(crate) has_variant: bool,
}

impl ReadOptions {
    /// The words that [`notation`](ReadOptions::notation) takes.
    pub const NOTATIONS: &[&str] = &["pgn", "fen", "epd", "lines"];

    /// Reads the input as `pgn`, `fen` or `epd`, whatever its first lines look like. With `lines`, a
    /// [`Database`](crate::Database) reads a game or a position from each line.
    ///
    /// ```
    /// use chesskit::{Database, Input, ReadOptions};
    ///
    /// let database = Database::new([Input::text("e2e4 e7e5\nd4 d5\n")]);
    /// let by_line = ReadOptions::default().notation("lines")?;
    /// assert_eq!(database.options(by_line).games().count(), 2);
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn notation(mut self, word: &str) -> Result<ReadOptions, ParseError> {
        self.notation = match word {
            "pgn" => Some(Notation::Pgn),
            "fen" | "epd" => Some(Notation::Positions),
            "lines" => None,
            _ => return Err(unknown_word(word, Self::NOTATIONS.iter().copied())),
        };
        self.has_record_per_line = self.notation.is_none();
        Ok(self)
    }

    /// Parses a FEN, or `startpos`, under the rules that these options name.
    pub fn position(&self, fen: &str) -> Result<Position, ParseError> {
        let record::ReadOptions {
            variant, chess960, ..
        } = self.record;
        parse_fen(fen, variant, chess960 && variant == Variant::Standard)
    }

    pub(crate) fn pgn(mut self) -> ReadOptions {
        self.notation = Some(Notation::Pgn);
        self
    }

    /// Decodes the input from this encoding, such as `windows-1251`. What is written is then UTF-8.
    pub fn encoding(mut self, label: &str) -> Result<ReadOptions, ParseError> {
        let expected = "a known encoding; try utf-8, utf-16le, windows-1250, windows-1251, \
            windows-1252 or macintosh";
        self.encoding = Some(encoding(label).ok_or_else(|| unknown(label, expected))?);
        Ok(self)
    }

    /// Reads piece letters in this language, such as `de`. With `auto`, the default, each game's
    /// moves decide.
    pub fn language(mut self, code: &str) -> Result<ReadOptions, ParseError> {
        self.record.language = (code != "auto").then(|| language(code)).transpose()?;
        Ok(self)
    }

    /// The rules for position lines, and for games without a Variant tag. A tag always wins.
    pub fn variant(mut self, variant: Variant) -> ReadOptions {
        self.record.variant = variant;
        self.has_variant = true;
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
    Language::from_code(code).ok_or_else(|| {
        let codes: Vec<&str> = Language::ALL
            .iter()
            .flat_map(|it| it.codes.iter().copied())
            .collect();
        unknown(
            code,
            &format!("a known language; the languages are {}", codes.join(", ")),
        )
    })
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
