//! Positions, moves and their parts, to and from text.

use std::{fmt, str::FromStr};

use super::{ParseError, ParseErrorKind};
use crate::{
    CastlingStyle, Color, EnPassantMode, Ending, Move, Outcome, Position, Square, Variant,
    lint::{self, Findings, Settings, rules},
    record::{Item, Items, PositionLine, ReadOptions},
    replay::resolve,
    syntax::{
        Language, Span, leaf, san,
        sniff::Notation,
        tag_value::{VariantTag, is_unknown},
        text::excerpt,
    },
    write::{self, fen::FenStyle, san::MoveStyle},
};

/// Article 9.6.2 of the Laws.
const SEVENTY_FIVE_MOVES_IN_PLIES: u32 = 150;

/// Gives the one position line that `text` is to `read`.
pub(super) fn read_line<T>(
    text: &str,
    options: ReadOptions,
    read: impl FnOnce(&PositionLine<'_>, Position) -> Result<T, ParseError>,
) -> Result<T, ParseError> {
    let mut items = Items::default();
    let item = items.first(text.as_bytes(), Notation::Positions, options);
    let not_one_line = || {
        ParseError::syntax(
            0..text.len(),
            "this is not one line of FEN or EPD".to_owned(),
        )
    };
    let Item::Position(line) = &item else {
        return Err(not_one_line());
    };
    if !text[line.text.len()..].trim().is_empty() {
        return Err(not_one_line());
    }
    let reason = || {
        lint::fatal_findings(&item)
            .into_iter()
            .next()
            .map_or_else(not_one_line, ParseError::from_finding)
    };
    read(line, line.position().ok_or_else(reason)?)
}

pub(super) fn parse_fen(
    text: &str,
    variant: Variant,
    chess960: bool,
) -> Result<Position, ParseError> {
    let options = ReadOptions {
        variant,
        chess960,
        ..ReadOptions::default()
    };
    read_line(text, options, |line, position| {
        match line.operations.list.first() {
            None => Ok(position),
            Some(extra) => Err(ParseError::syntax(
                extra.span.range(),
                format!(
                    "`{}` follows the fields of the FEN",
                    excerpt(extra.span.of(line.text))
                ),
            )),
        }
    })
}

/// A legal move in any spelling, with its letters in `language`. Marks such as `x` and `+` are not
/// checked.
pub(crate) fn parse_move(
    position: &Position,
    text: &str,
    language: &'static Language,
) -> Result<Move, ParseError> {
    let bare = text.trim_end_matches(['!', '?']).as_bytes();
    let written = san::lone_move(bare).ok_or_else(|| {
        ParseError::syntax(
            0..text.len(),
            format!("`{}` is not a move", excerpt(text.as_bytes())),
        )
    })?;
    resolve(position, written, language)
        .map(|resolved| resolved.played)
        .map_err(|fault| {
            let settings = Settings::default();
            let findings = Findings::new(bare, &settings);
            ParseError::from_finding(rules::moves::unplayable(
                Span::new(0, bare.len()),
                written,
                fault,
                position,
                language,
                None,
                &findings,
            ))
        })
}

impl Position {
    /// Parses a FEN as Chess960, where `KQkq` name the outermost rooks. [`str::parse`] takes a
    /// position for Chess960 only if its rights are file letters or it is a starting array.
    ///
    /// ```
    /// let position = chesskit::Position::from_chess960_fen("4k3/8/8/8/8/8/8/5KR1 w K - 0 1")?;
    /// assert_eq!(position.uci(position.parse_move("O-O")?)?, "f1g1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_chess960_fen(text: &str) -> Result<Position, ParseError> {
        parse_fen(text, Variant::Standard, true)
    }

    /// Parses a FEN of `variant`, in the dialect of Lichess or of python-chess. It is written in
    /// the second. For a Chess960 position in mid-game, give the castling rights as file letters.
    ///
    /// ```
    /// use chesskit::{Color, Position, Role, Variant};
    ///
    /// let fen = "4k3/8/8/8/8/8/8/4K3/PNq w - - 0 9";
    /// let mut position = Position::from_variant_fen(Variant::Crazyhouse, fen)?;
    /// assert_eq!(position.pocket(Color::White, Role::Knight), 1);
    /// position.play(position.parse_move("N@f6")?)?;
    /// assert_eq!(position.to_string(), "4k3/8/5N2/8/8/8/8/4K3[Pq] b - - 1 9");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_variant_fen(variant: Variant, text: &str) -> Result<Position, ParseError> {
        parse_fen(text, variant, false)
    }

    /// The result, if the game is over without a claim: by mate, stalemate, insufficient material,
    /// 75 moves without a capture or a pawn move, or a variant's own end.
    /// [`History::outcome`](crate::History::outcome) knows fivefold repetition too.
    ///
    /// ```
    /// use chesskit::{Outcome, Position};
    ///
    /// let kings: Position = "4k3/8/8/8/8/8/8/4K3 w - - 0 60".parse()?;
    /// assert_eq!(kings.outcome(), Some(Outcome::Draw));
    /// assert_eq!(Position::default().outcome(), None);
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn outcome(&self) -> Option<Outcome> {
        match self.ending()? {
            Ending::InsufficientMaterial => Some(Outcome::Draw),
            Ending::FiftyMoves => {
                (self.halfmove_clock() >= SEVENTY_FIVE_MOVES_IN_PLIES).then_some(Outcome::Draw)
            }
            _ => self.outcome_without_moves(),
        }
    }

    /// The result, if no move can be played. Only that overrules a written result, since real
    /// games go on after the other draws.
    pub(crate) fn outcome_without_moves(&self) -> Option<Outcome> {
        self.game_end().map(Outcome::of_game_end)
    }

    /// The six fields of a FEN.
    ///
    /// ```
    /// use chesskit::{CastlingStyle, EnPassantMode, Position};
    ///
    /// let mut position = Position::default();
    /// position.play(position.parse_move("e4")?)?;
    /// let fen = position.to_fen(EnPassantMode::Always, CastlingStyle::XFen);
    /// assert_eq!(fen, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_fen(&self, en_passant: EnPassantMode, castling: CastlingStyle) -> String {
        write::to_string(|out| {
            write::fen::fen(
                out,
                self,
                FenStyle {
                    en_passant,
                    castling,
                },
            )
        })
    }

    /// Finds the legal move that `text` names, in SAN, UCI or any other spelling that has one
    /// reading, with English letters. Marks such as `x` and `+` are not checked. `--` gives a null
    /// move.
    ///
    /// ```
    /// let position = chesskit::Position::default();
    /// assert_eq!(position.parse_move("g1f3"), position.parse_move("Nf3"));
    /// let error = position.parse_move("Bc4").unwrap_err();
    /// let reason = "`Bc4` is illegal: the bishop on f1 is blocked by the white pawn on e2";
    /// assert_eq!(error.to_string(), reason);
    /// ```
    pub fn parse_move(&self, text: &str) -> Result<Move, ParseError> {
        parse_move(self, text, Language::ENGLISH)
    }

    /// Plays a legal move, or a null move where the king is not in check. Any other leaves the
    /// position as it is.
    ///
    /// ```
    /// let mut position = chesskit::Position::default();
    /// let e4 = position.parse_move("e4")?;
    /// assert!(position.play(e4).is_ok() && position.play(e4).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(&mut self, played: Move) -> Result<(), ParseError> {
        self.allows(played)?;
        self.apply(played);
        Ok(())
    }

    /// A move in standard algebraic notation, with its `+` or `#`.
    ///
    /// ```
    /// let position = chesskit::Position::default();
    /// assert_eq!(position.san(position.parse_move("g1f3")?)?, "Nf3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san(&self, played: Move) -> Result<String, ParseError> {
        self.allows(played)
            .map(|()| MoveStyle::SAN.text(self, played))
    }

    /// A move in UCI notation. Castling is the king's two steps or, in Chess960, the king taking
    /// its rook.
    ///
    /// ```
    /// let position = chesskit::Position::default();
    /// assert_eq!(position.uci(position.parse_move("Nf3")?)?, "g1f3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uci(&self, played: Move) -> Result<String, ParseError> {
        self.allows(played)
            .map(|()| write::to_string(|out| write::san::uci(out, self, played)))
    }

    /// Whether a move checks the enemy king.
    ///
    /// ```
    /// let position: chesskit::Position = "5k2/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert!(position.gives_check(position.parse_move("O-O")?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gives_check(&self, played: Move) -> Result<bool, ParseError> {
        self.allows(played).map(|()| self.after(played).is_check())
    }

    /// An image of the board as `bottom` sees it. It refers to nothing outside itself.
    ///
    /// ```
    /// let svg = chesskit::Position::default().to_svg(chesskit::Color::White);
    /// assert!(svg.starts_with("<svg") && svg.contains("white king on e1"));
    /// ```
    pub fn to_svg(&self, bottom: Color) -> String {
        write::svg::image(self, None, bottom)
    }

    /// The board as lines of ASCII, as `bottom` sees it.
    ///
    /// ```
    /// let text = chesskit::Position::default().to_diagram(chesskit::Color::White);
    /// assert!(text.starts_with("8  r n b q k b n r\n"));
    /// ```
    pub fn to_diagram(&self, bottom: Color) -> String {
        write::diagram::plain(self, bottom)
    }

    pub(super) fn allows(&self, played: Move) -> Result<(), ParseError> {
        if self.is_legal(played) {
            return Ok(());
        }
        let message = "the move is not legal in this position";
        Err(ParseError::without_span(
            ParseErrorKind::IllegalMove,
            message,
        ))
    }

    pub(super) fn with_variant_name(&self, fen: String) -> String {
        if self.is_variant() {
            format!("{}: {fen}", self.variant())
        } else {
            fen
        }
    }

    /// With file letters where `KQkq` would not be read back as Chess960.
    pub(super) fn unambiguous_fen(&self, en_passant: EnPassantMode) -> String {
        self.to_fen(en_passant, FenStyle::default().unambiguous(self).castling)
    }
}

/// Takes six fields or four.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        parse_fen(text, Variant::Standard, false)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.unambiguous_fen(EnPassantMode::Legal))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Position")
            .field(&self.with_variant_name(self.unambiguous_fen(EnPassantMode::Always)))
            .finish()
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        leaf::whole(san::square, text.as_bytes())
            .ok_or_else(|| unknown(text, "a square from a1 to h8"))
    }
}

/// Takes `always`, `capturable` and `legal`, and the other names that the command line knows.
impl FromStr for EnPassantMode {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<EnPassantMode, ParseError> {
        EnPassantMode::ALL
            .into_iter()
            .find(|mode| mode.names().contains(&text))
            .ok_or_else(|| unknown(text, "`always`, `capturable` or `legal`"))
    }
}

/// Takes the name that it displays, and those that Variant tags have, such as `King of the Hill`.
impl FromStr for Variant {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Variant, ParseError> {
        match VariantTag::of(text.as_bytes()) {
            Some(tag) if !tag.chess960 && !is_unknown(text.as_bytes()) => Ok(tag.variant),
            _ => {
                let names = Variant::ALL.map(|variant| format!("`{variant}`"));
                Err(unknown(text, &lint::illegal::list(names, "or")))
            }
        }
    }
}

pub(super) fn unknown(text: &str, expected: &str) -> ParseError {
    ParseError::syntax(
        0..text.len(),
        format!("`{}` is not {expected}", excerpt(text.as_bytes())),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draws_that_need_no_claim_are_outcomes() {
        for (fen, result) in [
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 100", Some("1/2-1/2")),
            ("4k3/8/8/8/8/8/8/R3K3 w - - 149 100", None),
            ("4k3/8/8/8/8/8/8/R3K3 w - - 150 100", Some("1/2-1/2")),
            ("R3k3/8/4K3/8/8/8/8/8 b - - 150 100", Some("1-0")),
        ] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(position.outcome().map(Outcome::text), result, "{fen}");
        }
    }
}
