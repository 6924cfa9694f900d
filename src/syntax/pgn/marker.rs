//! Results, as a termination marker or as the value of the Result tag.

use std::fmt;

use nom::{
    Parser,
    branch::alt,
    combinator::{not, opt, value},
    sequence::{separated_pair, terminated},
};

use crate::{
    board::{Color, GameEnd},
    syntax::leaf::{Parsed, any_of, byte, dash, fail, inline_space, line_end, literal},
};

/// The result of a game. It displays as PGN writes it.
///
/// ```
/// use chesskit::{Color, Game, Outcome};
///
/// let game: Game = "1. f3 e5 2. g4 Qh4# 0-1".parse()?;
/// assert_eq!(game.outcome(), Outcome::Win(Color::Black));
/// assert_eq!(Outcome::Draw.to_string(), "1/2-1/2");
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished, or not known.
    Open,
}

impl Outcome {
    pub(crate) fn of_game_end(game_end: GameEnd) -> Outcome {
        game_end.winner.map_or(Outcome::Draw, Outcome::Win)
    }

    pub(crate) const ALL: [Outcome; 4] = [
        Outcome::Win(Color::White),
        Outcome::Draw,
        Outcome::Win(Color::Black),
        Outcome::Open,
    ];

    #[inline]
    pub(crate) fn text(self) -> &'static str {
        match self {
            Outcome::Win(Color::White) => "1-0",
            Outcome::Win(Color::Black) => "0-1",
            Outcome::Draw => "1/2-1/2",
            Outcome::Open => "*",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

/// A result as the standard spells it, as the last word of its line.
#[inline]
pub(super) fn marker_ending_line(input: &[u8]) -> Parsed<'_, Outcome> {
    let (rest, outcome) = match input {
        [b'1', b'-', b'0', rest @ ..] => (rest, Outcome::Win(Color::White)),
        [b'0', b'-', b'1', rest @ ..] => (rest, Outcome::Win(Color::Black)),
        [b'*', rest @ ..] => (rest, Outcome::Open),
        _ => (literal("1/2-1/2")(input)?.0, Outcome::Draw),
    };
    line_end(inline_space(rest)?.0).map(|_| (rest, outcome))
}

/// A result in any spelling.
#[inline]
pub(crate) fn outcome(input: &[u8]) -> Parsed<'_, Outcome> {
    let standard =
        |outcome: Outcome| Some((input.strip_prefix(outcome.text().as_bytes())?, outcome));
    match Outcome::ALL.into_iter().find_map(standard) {
        Some((rest, outcome)) if outcome == Outcome::Open || !continues_number(rest) => {
            Ok((rest, outcome))
        }
        _ => lenient_outcome(input),
    }
}

/// Whether a digit before `rest` is only the start of a number, as in `0-1/2` and `1-0.5`.
#[inline]
fn continues_number(rest: &[u8]) -> bool {
    matches!(
        rest,
        [b'0'..=b'9', ..] | [b'/', b'2', ..] | [b'.' | b',', b'5', ..] | [0xe2, 0x81, 0x84, ..]
    )
}

fn number_end(input: &[u8]) -> Parsed<'_, ()> {
    if continues_number(input) {
        fail()
    } else {
        Ok((input, ()))
    }
}

fn half(input: &[u8]) -> Parsed<'_, ()> {
    const SPELLINGS: &[&[u8]] = &[b"1/2", "½".as_bytes(), b"0.5", b"0,5", "1⁄2".as_bytes()];
    any_of(SPELLINGS)(input)
}

fn versus(input: &[u8]) -> Parsed<'_, ()> {
    value((), (inline_space, alt((dash, byte(b':'))), inline_space)).parse(input)
}

fn lenient_outcome(input: &[u8]) -> Parsed<'_, Outcome> {
    // A lone `1/2` followed by a dash is a marker that was cut short.
    let lone_half = (
        not(byte(b'0')),
        half,
        not((opt(byte(b' ')), alt((dash, byte(b':'))))),
    );
    let spelling = alt((
        value(Outcome::Win(Color::White), (byte(b'1'), versus, byte(b'0'))),
        value(Outcome::Win(Color::Black), (byte(b'0'), versus, byte(b'1'))),
        value(Outcome::Draw, (half, versus, half)),
        value(Outcome::Draw, lone_half),
    ));
    terminated(spelling, number_end).parse(input)
}

/// The half points that each player gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    white: u8,
    black: u8,
}

impl Score {
    /// `None` for an unfinished game.
    pub(crate) fn of(outcome: Outcome) -> Option<Score> {
        match outcome {
            Outcome::Win(Color::White) => Some(Score { white: 2, black: 0 }),
            Outcome::Win(Color::Black) => Some(Score { white: 0, black: 2 }),
            Outcome::Draw => Some(Score { white: 1, black: 1 }),
            Outcome::Open => None,
        }
    }

    /// White's and Black's.
    pub(crate) fn half_points(self) -> [u8; 2] {
        [self.white, self.black]
    }
}

/// A result as arbiters write it, which PGN may have no marker for: `0-1/2`, `0-0`, `1F-0F`, `+/-`.
pub(crate) fn score(input: &[u8]) -> Parsed<'_, Score> {
    let points = || {
        let whole = alt((value(2, byte(b'1')), value(0, byte(b'0'))));
        terminated(alt((value(1, half), whole)), opt(any_of(&[b"F", b"f"])))
    };
    let sign = || alt((value(2, byte(b'+')), value(0, dash)));
    let separator = (
        inline_space,
        alt((dash, any_of(&[b"/", b":"]))),
        inline_space,
    );
    let sides = alt((
        terminated(separated_pair(points(), versus, points()), number_end),
        separated_pair(sign(), separator, sign()),
        (sign(), sign()),
    ));
    sides
        .map(|(white, black)| Score { white, black })
        .parse(input)
}

/// A score that can be nothing else, unlike `0-0` (castling), `+/-` (an evaluation) and `1/2-1` (a
/// draw that was cut short).
pub(super) fn unmistakable_score(input: &[u8]) -> Parsed<'_, Score> {
    let (rest, score) = score(input)?;
    let text = &input[..input.len() - rest.len()];
    let is_split = matches!((score.white, score.black), (0, 1) | (1, 0) | (2, 1));
    let is_forfeit = matches!(text, b"+:-" | b"-:+" | b"-:-" | b"-/-")
        || text.ends_with(b"F")
        || text.ends_with(b"f");
    if is_split || is_forfeit {
        Ok((rest, score))
    } else {
        fail()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::leaf::whole;

    #[test]
    fn the_start_of_a_split_score_is_no_outcome() {
        for text in ["0-1/2", "1/2-0", "½:0", "0 - 1/2", "1-0.5", "0-0,5", "1-½"] {
            assert!(outcome(text.as_bytes()).is_err(), "{text}");
            assert!(
                whole(unmistakable_score, text.as_bytes()).is_some(),
                "{text}"
            );
        }
    }

    #[test]
    fn a_forfeit_has_the_score_of_a_win() {
        for text in ["+/-", "+:-", "+-", "+--", "+ - -", "1F-0F"] {
            let win = Score::of(Outcome::Win(Color::White));
            assert_eq!(whole(score, text.as_bytes()), win, "{text}");
        }
    }

    #[test]
    fn some_scores_need_the_result_tag() {
        for text in ["0-0", "+/-", "-+", "1/2-1"] {
            assert!(score(text.as_bytes()).is_ok(), "{text}");
            assert!(unmistakable_score(text.as_bytes()).is_err(), "{text}");
        }
    }
}
