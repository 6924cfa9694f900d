//! Movetext in which no rule could find a fault of spelling, read as a list of moves without tokens.
//!
//! These parsers accept only text that the loop in `parser` reads in the same way: right numbers,
//! moves in English SAN, and comments and NAGs that need no further check.

mod vocabulary;

use std::{fmt, ops::Range};

use nom::{
    Offset, Parser,
    branch::alt,
    combinator::{value, verify},
};

pub(crate) use self::vocabulary::KnownMove;
use self::vocabulary::Vocabulary;
use super::{
    Outcome, TokenKind, comment::plain_comment, glyph::standard_nag, marker::marker_ending_line,
};
use crate::{
    board::Color,
    syntax::{
        command::{clocks_comment, lichess_comment},
        leaf::{self, Parsed, class, fail, is_separator},
    },
};

/// Here a ply is counted as twice the number of its move, and one more for Black. A game that gets
/// this far is left to the parser.
const PLY_LIMIT: usize = 512;

/// Room for a number, a move and a clock. With the length known, the leaves need no bounds checks.
const WINDOW: usize = 64;

/// The memory that is used again for each game.
#[derive(Clone)]
pub(crate) struct SoundReader {
    vocabulary: Vocabulary,
    /// By ply.
    moves: [KnownMove; PLY_LIMIT],
    /// The plies of the last main line that was read to its marker.
    plies: Range<usize>,
}

impl fmt::Debug for SoundReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SoundReader")
    }
}

impl Default for SoundReader {
    fn default() -> SoundReader {
        SoundReader {
            vocabulary: Vocabulary::new(),
            moves: [KnownMove::NONE; PLY_LIMIT],
            plies: 0..0,
        }
    }
}

impl SoundReader {
    /// The moves and the marker of a main line that starts with `turn` to play move `number`.
    #[inline(always)]
    pub(crate) fn main_line<'a>(
        &mut self,
        input: &'a [u8],
        number: u32,
        turn: Color,
    ) -> Parsed<'a, (&[KnownMove], Outcome)> {
        // A NAG has to follow a move.
        if !input.first().is_some_and(u8::is_ascii_alphanumeric) || number as usize >= PLY_LIMIT / 2
        {
            return fail();
        }
        // The first number shows whether the game is written `1. e4` or `1.e4`.
        let is_spaced = leaf::run(input, |byte| matches!(byte, b'0'..=b'9' | b'.'))
            .0
            .starts_with(b" ");
        let first = 2 * number as usize + turn as usize;
        let (mut rest, mut ply) = (input, first);
        loop {
            (rest, ply) = if is_spaced {
                self.usual_plies::<true>(rest, ply)
            } else {
                self.usual_plies::<false>(rest, ply)
            };
            let after_remarks = skip_remarks(rest);
            if after_remarks.len() < rest.len() {
                rest = after_remarks;
            } else if let Ok((rest, outcome)) = marker_ending_line(rest) {
                self.plies = first..ply;
                return Ok((rest, (self.moves(), outcome)));
            } else if ply < PLY_LIMIT {
                if let Ok((after, ())) = NUMBERS[ply].parse(rest) {
                    rest = leaf::run(after, is_separator).0;
                }
                (rest, self.moves[ply]) = self.vocabulary.learn_move(rest)?;
                rest = skip_remarks(rest);
                ply += 1;
            } else {
                return fail();
            }
        }
    }

    /// The moves that `main_line` has just given.
    #[inline]
    pub(crate) fn moves(&self) -> &[KnownMove] {
        &self.moves[self.plies.clone()]
    }

    /// The hot loop. It stops before a ply that needs more than `usual_ply`.
    #[inline(never)]
    fn usual_plies<'a, const IS_SPACED: bool>(
        &mut self,
        input: &'a [u8],
        mut ply: usize,
    ) -> (&'a [u8], usize) {
        let Some(last_window) = input.len().checked_sub(WINDOW) else {
            return (input, ply);
        };
        let mut at = 0;
        while at <= last_window && ply < PLY_LIMIT {
            let window = &input[at..][..WINDOW];
            if let Ok((rest, written)) = self.usual_ply::<IS_SPACED>(window, &NUMBERS[ply]) {
                self.moves[ply] = *written;
                at = input.offset(rest);
                ply += 1;
            } else if is_separator(window[0]) {
                at += 1;
            } else {
                break;
            }
        }
        (&input[at..], ply)
    }

    /// A known move and a blank, perhaps after its number, and perhaps before a clock as Lichess
    /// writes it. A blank follows the number if the game `IS_SPACED`.
    #[inline(always)]
    fn usual_ply<'a, const IS_SPACED: bool>(
        &self,
        window: &'a [u8],
        number: &NumberText,
    ) -> Parsed<'a, &KnownMove> {
        let at_move = match number.parse(window) {
            Err(_) => window,
            Ok((rest, ())) if !IS_SPACED => rest,
            Ok((rest, ())) => separator(rest)?.0,
        };
        let (rest, written) = self.vocabulary.known_move(at_move)?;
        match lichess_comment(rest) {
            Ok((rest, ())) => Ok((separator(rest)?.0, written)),
            Err(_) => Ok((rest, written)),
        }
    }
}

#[inline(always)]
fn separator(input: &[u8]) -> Parsed<'_, ()> {
    class(|byte| is_separator(byte).then_some(()))(input)
}

/// `12.` or `12...`, as the low bytes of a word. Comparing with the text that is due is quicker than
/// reading a number.
#[derive(Clone, Copy)]
struct NumberText {
    bytes: u64,
    mask: u64,
    length: u8,
}

impl NumberText {
    const fn of(ply: usize) -> NumberText {
        // The text is built from its end, and 0x2e is a dot.
        let (mut bytes, mut length) = if ply.is_multiple_of(2) {
            (0x2e, 1)
        } else {
            (0x2e_2e2e, 3)
        };
        let mut number = ply as u64 / 2;
        loop {
            bytes = bytes << 8 | (b'0' as u64 + number % 10);
            length += 1;
            number /= 10;
            if number == 0 {
                let mask = (1 << (8 * length)) - 1;
                return NumberText {
                    bytes,
                    mask,
                    length,
                };
            }
        }
    }

    #[inline(always)]
    fn parse<'a>(&self, input: &'a [u8]) -> Parsed<'a, ()> {
        match input.first_chunk() {
            // The remainder changes no length, but shows the compiler that the index is in bounds.
            Some(word) if u64::from_le_bytes(*word) & self.mask == self.bytes => {
                Ok((&input[usize::from(self.length % 8)..], ()))
            }
            _ => fail(),
        }
    }
}

static NUMBERS: [NumberText; PLY_LIMIT] = {
    let mut texts = [NumberText::of(0); PLY_LIMIT];
    let mut ply = 1;
    while ply < PLY_LIMIT {
        texts[ply] = NumberText::of(ply);
        ply += 1;
    }
    texts
};

/// Skips what may follow a move: blanks, NAGs, clocks, and comments without commands.
#[inline(always)]
fn skip_remarks(mut input: &[u8]) -> &[u8] {
    loop {
        input = leaf::run(input, is_separator).0;
        if let [b'{' | b'$' | b'!' | b'?', ..] = input
            && let Ok((rest, ())) = remark(input)
        {
            input = rest;
        } else {
            return input;
        }
    }
}

#[inline(never)]
fn remark(input: &[u8]) -> Parsed<'_, ()> {
    let nag = verify(standard_nag, |nag| matches!(nag, TokenKind::Nag(..=255, _)));
    alt((
        lichess_comment,
        clocks_comment,
        prose_comment,
        value((), nag),
    ))
    .parse(input)
}

/// Every command starts with a bracket.
fn prose_comment(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, _) = plain_comment(input)?;
    match memchr::memchr(b'[', &input[..input.len() - rest.len()]) {
        None => Ok((rest, ())),
        Some(_) => fail(),
    }
}
