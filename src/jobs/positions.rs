//! Writing positions as FEN or EPD.

mod convert;
mod sink;

use std::{ops::RangeInclusive, str::FromStr};

use self::{convert::Convert, sink::LineWriter};
use crate::{
    CastlingStyle, Database, EnPassantMode, Error, NoticeKind, Output, ParseError, Report,
    jobs::{
        Result, counted,
        output::{Content, TableWriter},
    },
    record::Seen,
    syntax::{Language, pgn, text::excerpt},
    write::fen::FenStyle,
};

/// Which positions of a game. [`Positions`] has an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum At {
    /// The last.
    #[default]
    End,
    /// Those after these plies, if the database's selection holds there. 0 is the start.
    Plies(RangeInclusive<u32>),
    /// Those at which the database's selection holds.
    Match,
    /// The first of those.
    FirstMatch,
}

/// Takes `end`, `all`, `match`, `first-match`, a ply such as `10`, or a range such as `10..20`.
impl FromStr for At {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<At, ParseError> {
        const FORMS: &str =
            "write end, all, match, first-match, a ply such as 10, or a range such as 10..20";
        let error = |message: &str| ParseError::syntax(0..text.len(), message.to_owned());
        let bound = |text: &str, open: u32| match text {
            "" => Ok(open),
            digits => digits.parse().map_err(|_| error(FORMS)),
        };
        let (first, last) = match text {
            "" => return Err(error(FORMS)),
            "end" => return Ok(At::End),
            "match" => return Ok(At::Match),
            "first-match" => return Ok(At::FirstMatch),
            "all" => ("", ""),
            _ => text.split_once("..").unwrap_or((text, text)),
        };
        let plies = bound(first, 0)?..=bound(last, u32::MAX)?;
        if plies.is_empty() {
            return Err(error("the range ends before it starts"));
        }
        Ok(At::Plies(plies))
    }
}

/// Writes a line for each position, as `chesskit fen` and `chesskit epd` do.
///
/// ```
/// use chesskit::{Database, EnPassantMode, Input, Output, jobs::{At, Positions}};
///
/// let mut job = Positions::fen();
/// job.at = At::Plies(1..=1);
/// job.en_passant = EnPassantMode::Always;
/// let mut text = Vec::new();
/// let report = job.run(Database::new([Input::text("1. e4 e5 *")]), Output::writer(&mut text))?;
/// assert_eq!(text, b"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1\n");
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Positions {
    shape: Shape,
    /// When to write the en-passant square.
    pub en_passant: EnPassantMode,
    /// `None` is X-FEN, except where an EPD in X-FEN would not read back as the same position.
    pub castling: Option<CastlingStyle>,
    /// Which positions of a game.
    pub at: At,
    /// SAN or UCI moves to play from each position first.
    pub moves: String,
    /// Whether to write only the first of each position, ignoring the counters.
    pub unique: bool,
    /// Whether to write as UTF-8 the rows of a table that are not.
    pub to_utf8: bool,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Fen,
    Epd { has_counters: bool },
}

impl Positions {
    /// The final position of each record, as FEN.
    pub fn fen() -> Positions {
        Positions {
            shape: Shape::Fen,
            en_passant: EnPassantMode::Legal,
            castling: None,
            at: At::End,
            moves: String::new(),
            unique: false,
            to_utf8: false,
        }
    }

    /// As EPD, with the operations of position lines, and if asked the counters as `hmvc` and
    /// `fmvn`.
    pub fn epd(has_counters: bool) -> Positions {
        let shape = Shape::Epd { has_counters };
        Positions {
            shape,
            ..Positions::fen()
        }
    }

    /// Writes the positions of `database`. As FEN, those of a [column](Database::column) take its
    /// place in a copy of the table.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        if matches!(self.at, At::Match | At::FirstMatch) && database.selection.is_inverted {
            let text =
                "inverting takes the games without a match; did you mean `not` in the query?";
            return Err(Error::request(text));
        }
        if matches!(self.at, At::Match | At::FirstMatch) && !database.selection.has_query() {
            return Err(Error::request(
                "there is nothing to match without a query or a condition",
            ));
        }
        // A position line is its own start and its own end.
        let skips_start = matches!(&self.at, At::Plies(plies) if !plies.contains(&0));
        database.expect_games(&[("at", skips_start && self.moves.is_empty())]);
        let options = database.options.record;
        let job = Convert {
            shape: self.shape,
            style: FenStyle {
                en_passant: self.en_passant,
                castling: self.castling.unwrap_or_default(),
            },
            is_style_free: self.castling.is_none() && !options.chess960,
            at: self.at,
            moves: move_words(&self.moves)?,
            language: options.language.unwrap_or(Language::ENGLISH),
            has_keys: self.unique,
            repairs: options.repair,
            writes_table: matches!(self.shape, Shape::Fen) && database.columns.main.is_some(),
        };
        database.selection.options.style = job.style;
        // Bare lines are no new version of a table.
        let content = if database.columns.is_given() && !job.writes_table {
            Content::Other
        } else {
            Content::Positions
        };
        let mut sink = LineWriter {
            table: job
                .writes_table
                .then(|| TableWriter::rewriting(&output, self.to_utf8)),
            out: if job.writes_table {
                output.open_any(&database, content)?
            } else {
                output.open(&database, content)?
            },
            seen: self.unique.then(Seen::default),
            has_warned: false,
            too_short: 0,
        };
        sink.out.encodings.to_utf8 = self.to_utf8;
        let mut log = database.run(job, &mut sink)?;
        if sink.too_short > 0 {
            let records = counted(sink.too_short, "record");
            log.notice(
                NoticeKind::NoEffect,
                format!("{records} ended before the chosen plies, and gave no position"),
            );
        }
        sink.finish(&mut log)?;
        Ok(log.report)
    }
}

/// Splits the moves to play into words. The text may have move numbers, comments and a result too.
pub(super) fn move_words(text: &str) -> Result<Vec<String>> {
    let word = |word: Result<&[u8], &[u8]>| match word {
        Ok(word) => Ok(String::from_utf8_lossy(word).into_owned()),
        Err(word) => Err(Error::Request(format!(
            "in the moves to play, `{}` is not a move",
            excerpt(word)
        ))),
    };
    pgn::bare_moves(text.as_bytes()).map(word).collect()
}
