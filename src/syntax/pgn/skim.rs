//! Finding the end of a game without reading its moves, for a game that is only dropped or copied.
//!
//! It accepts only movetext in which nothing but the marker could end the game or start another.
//! Anything else is left to the parser, so that skimming never changes where a record ends.

use wide::u8x16;

use super::{Outcome, limits::MAX_SHORTCUT};
use crate::syntax::leaf::{self, Parsed, fail, lanes_between, lanes_of, line_end, skip_blank};

/// From the first move number up to and including the marker, which it gives.
#[inline]
pub(super) fn plain_movetext(input: &[u8]) -> Parsed<'_, Outcome> {
    // Other text after the tags could be the heading of another game.
    let (after_number, 1..) = leaf::number(input)? else {
        return fail();
    };
    leaf::byte(b'.')(after_number)?;
    let start = marker_start(&input[..input.len().min(MAX_SHORTCUT)]).ok_or(nom::Err::Error(()))?;
    if !matches!(input[..start], [.., b' ' | b'\n']) {
        return fail();
    }
    last_marker(&input[start..])
}

/// Goes through the `stops`, up to the first that can only be part of a marker.
#[inline(never)]
fn marker_start(text: &[u8]) -> Option<usize> {
    let mut is_in_comment = false;
    for start in (0..text.len()).step_by(64) {
        let mut last = [0; 64];
        let block = text[start..].first_chunk().unwrap_or_else(|| {
            last[..text.len() - start].copy_from_slice(&text[start..]);
            &last
        });
        let mut stops = stops(block, &mut is_in_comment);
        while stops != 0 {
            let at = start + stops.trailing_zeros() as usize;
            stops &= stops - 1;
            match text.get(at..)? {
                [b'!' | b'?' | b'#' | b'=' | b'$' | b'(' | b')' | b'@', ..]
                | [b'-', b'O', ..]
                | [b'\r', b'\n', ..] => {}
                // Not a blank line.
                [b'\n', next, ..] if next.is_ascii_graphic() => {}
                [b'*', ..] => return Some(at),
                // The second byte of `1-0`, `0-1` or `1/2-1/2`.
                [b'-' | b'/', ..] => return Some(at - 1),
                _ => return None,
            }
        }
    }
    None
}

/// One bit for each byte that has to be looked at, the first byte's lowest: a quote, a brace out of
/// turn, and outside comments anything but `move_lanes`.
///
/// A byte is in a comment if an odd number of braces lead up to it. Six shifts add up those counts
/// for all 64 bytes, so that a comment costs no branch.
///
/// ```text
/// text      e4 {a!} e5!
/// braces    00010010000
/// inside    00011100000
/// stops     00000000001
/// ```
#[inline(always)]
fn stops(block: &[u8; 64], is_in_comment: &mut bool) -> u64 {
    let [mut opening, mut closing, mut of_moves] = [0; 3];
    for (index, lanes) in block.as_chunks().0.iter().enumerate() {
        let lanes = u8x16::from(*lanes);
        let bits = |chosen: u8x16| u64::from(chosen.to_bitmask()) << (16 * index);
        // A quote counts as both braces, and so one of the two is out of turn.
        opening |= bits(lanes_of(lanes, b"{\""));
        closing |= bits(lanes_of(lanes, b"}\""));
        of_moves |= bits(move_lanes(lanes));
    }
    let mut inside = (opening | closing) ^ u64::from(*is_in_comment);
    for shift in [1, 2, 4, 8, 16, 32] {
        inside ^= inside << shift;
    }
    *is_in_comment = inside >> 63 == 1;
    (opening & !inside) | (closing & inside) | !(of_moves | inside | closing)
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
