//! Finding the end of a game without reading its moves, for a game that is only dropped or copied.
//!
//! It accepts only movetext in which nothing but the marker could end the game or start another.
//! Anything else is left to the parser, so that skimming never changes where a record ends.

use wide::u8x16;

use super::Outcome;
use crate::syntax::leaf::{
    self, Parsed, fail, lanes_between, lanes_of, line_end, run_until, skip_blank,
};

/// Longer movetext is parsed, since it might be past one of the limits.
const MAX_LENGTH: usize = 256 << 10;

/// From the first move number up to and including the marker, which it gives.
#[inline]
pub(super) fn plain_movetext(input: &[u8]) -> Parsed<'_, Outcome> {
    // Other text after the tags could be the heading of another game.
    let (after_number, 1..) = leaf::number(input)? else {
        return fail();
    };
    leaf::byte(b'.')(after_number)?;
    let window = &input[..input.len().min(MAX_LENGTH)];
    let mut rest = window;
    let start = loop {
        let stop = run_until(rest, |block| !move_lanes(block)).0;
        let at = window.len() - stop.len();
        rest = match stop {
            [b'{', inside @ ..] => match run_until(inside, |block| lanes_of(block, b"{}\"")).0 {
                [b'}', after @ ..] => after,
                _ => return fail(),
            },
            [
                b'!' | b'?' | b'#' | b'=' | b'$' | b'(' | b')' | b'@',
                after @ ..,
            ] => after,
            [b'-', b'O', after @ ..] => after,
            // Not a blank line.
            [b'\n', after @ ..] | [b'\r', b'\n', after @ ..]
                if after.first().is_some_and(u8::is_ascii_graphic) =>
            {
                after
            }
            [b'*', ..] => break at,
            // The second byte of `1-0`, `0-1` or `1/2-1/2`.
            [b'-' | b'/', ..] => break at - 1,
            _ => return fail(),
        };
    };
    if !matches!(input[..start], [.., b' ' | b'\n']) {
        return fail();
    }
    last_marker(&input[start..])
}

/// The lanes that hold a letter, a digit, a space, a dot or a plus.
#[inline(always)]
fn move_lanes(block: u8x16) -> u8x16 {
    let letters = lanes_between(block | u8x16::splat(0x20), b'a', b'z');
    letters | lanes_between(block, b'0', b'9') | lanes_of(block, b" .+")
}

/// A standard marker that ends its line, with only a header or the end of the text after it.
fn last_marker(input: &[u8]) -> Parsed<'_, Outcome> {
    for outcome in Outcome::ALL {
        if let Some(rest) = input.strip_prefix(outcome.text().as_bytes())
            && line_end(rest).is_ok()
            && matches!(skip_blank(rest), [] | [b'[', ..])
        {
            return Ok((rest, outcome));
        }
    }
    fail()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_skimmed(movetext: &str) -> bool {
        let text = format!("{movetext}\n\n[Event \"next\"]\n");
        let rest = plain_movetext(text.as_bytes()).map(|(rest, _)| rest.len());
        rest == Ok(text.len() - movetext.len())
    }

    #[test]
    fn moves_comments_and_variations_are_skimmed() {
        assert!(is_skimmed("1. e4 { [%clk 0:01:00] } 1... e5?! 0-1"));
        assert!(is_skimmed(
            "31. O-O-O+ $1 (31. e8=Q# {1-0\n\né})\r\nKe7 1/2-1/2"
        ));
    }

    #[test]
    fn what_could_hold_a_second_game_is_not() {
        for movetext in [
            "1. e4 * 1. d4 *",
            "1. e4 1:0 1. d4 *",
            "1. e4\n\n1. d4 *",
            "1. e4\n \n1. d4 *",
            "1. e4\n[Event \"b\"]\n1. d4 *",
            "1. e4 {open\n\n[Event \"b\"]\n\n1. d4 {x} *",
            "1. e4 ; 1-0",
            "1. e4 $1-0",
        ] {
            assert!(!is_skimmed(movetext), "{movetext}");
        }
    }
}
