//! Results, as a termination marker or as the value of the Result tag.

use std::fmt;

use nom::{
    Parser,
    branch::alt,
    combinator::{not, opt, value},
    sequence::terminated,
};

use crate::{
    board::Color,
    syntax::leaf::{Parsed, any_of, byte, dash, digit, inline_space},
};

/// The result of a game. It displays as PGN writes it.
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

/// A result in any spelling.
#[inline]
pub(crate) fn outcome(input: &[u8]) -> Parsed<'_, Outcome> {
    let standard =
        |outcome: Outcome| Some((input.strip_prefix(outcome.text().as_bytes())?, outcome));
    match Outcome::ALL.into_iter().find_map(standard) {
        Some((rest, outcome)) if outcome == Outcome::Open || digit(rest).is_err() => {
            Ok((rest, outcome))
        }
        _ => lenient_outcome(input),
    }
}

fn lenient_outcome(input: &[u8]) -> Parsed<'_, Outcome> {
    let half = || {
        any_of(
            const {
                &[
                    b"1/2",
                    "½".as_bytes(),
                    b"\xbd",
                    b"0.5",
                    b"0,5",
                    "1⁄2".as_bytes(),
                ]
            },
        )
    };
    let versus = || (inline_space, alt((dash, byte(b':'))), inline_space);
    let spelling = alt((
        value(
            Outcome::Win(Color::White),
            (byte(b'1'), versus(), byte(b'0')),
        ),
        value(
            Outcome::Win(Color::Black),
            (byte(b'0'), versus(), byte(b'1')),
        ),
        value(Outcome::Draw, (half(), versus(), half())),
        // A lone `1/2` followed by a dash is a marker that was cut short.
        value(
            Outcome::Draw,
            (not(byte(b'0')), half(), not((opt(byte(b' ')), dash))),
        ),
    ));
    terminated(spelling, not(digit)).parse(input)
}
