//! The comments that sites write after every move, known by their shapes.

use wide::u8x16;

use crate::syntax::leaf::{
    Parsed, byte, digit, fail, flag, in_ranges, lanes_between, literal, run1,
};

/// A whole comment as Lichess writes it after every move: `{ [%eval 0.3] [%clk 0:01:00] }`, or
/// either command alone. Knowing it by its shape spares those millions of comments a search for
/// their end and another for their commands.
#[inline(always)]
pub(in crate::syntax) fn lichess_comment(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, ()) = literal("{ ")(input)?;
    let rest = match literal("[%eval ")(rest) {
        Ok((rest, ())) => match closed_evaluation(rest)?.0 {
            [b'}', rest @ ..] => return Ok((rest, ())),
            rest => rest,
        },
        Err(_) => rest,
    };
    in_ranges(*b"[%clk 0:00:00] }", *b"[%clk 9:59:59] }")(rest)
}

/// A `plain_evaluation`, and the `] ` after it. Sixteen bytes must be left.
///
/// Its shape cannot be predicted, so no branch asks for it. The places of the digits say which shape
/// it must be, and so what the other bytes must be.
#[inline(always)]
fn closed_evaluation(input: &[u8]) -> Parsed<'_, ()> {
    /// By one bit for each of six bytes that is a digit: a mask of the other bytes, and their values.
    static SHAPES: [[u64; 2]; 64] = {
        let shapes = [
            "0.0] ", "0.00] ", "00.0] ", "00.00] ", "-0.0] ", "-0.00] ", "-00.0] ", "-00.00] ",
            "#0] ", "#00] ", "#-0] ", "#-00] ",
        ];
        let mut table = [[0, 1]; 64];
        let mut index = 0;
        while index < shapes.len() {
            let shape = shapes[index].as_bytes();
            let (mut digits, mut mask, mut values) = (0, 0, 0);
            let mut place = 0;
            while place < shape.len() {
                if shape[place] == b'0' {
                    digits |= 1 << place;
                } else {
                    mask |= 0xff << (8 * place);
                    values |= (shape[place] as u64) << (8 * place);
                }
                place += 1;
            }
            table[digits] = [mask, values];
            index += 1;
        }
        table
    };
    let (Some(block), Some(word)) = (input.first_chunk(), input.first_chunk()) else {
        return fail();
    };
    let word = u64::from_le_bytes(*word);
    let digits = lanes_between(u8x16::from(*block), b'0', b'9').to_bitmask();
    let [mask, values] = SHAPES[digits as usize % 64];
    if word & mask != values {
        return fail();
    }
    // The bracket is the first byte with the bit 0x40. The next token waits for its place, and this
    // finds it sooner than the table would.
    let bracket = (word & 0x4040_4040_4040 | 0x40 << 48).trailing_zeros() / 8;
    Ok((&input[bracket as usize + 2..], ()))
}

/// A whole comment of sound times and evaluations in any order and spacing, such as chess.com's
/// `{[%clk 0:02:59.9]}`, or Lichess's wrapped over a line.
#[inline(always)]
pub(in crate::syntax) fn clocks_comment(input: &[u8]) -> Parsed<'_, ()> {
    let mut rest = skip_gap(byte(b'{')(input)?.0);
    loop {
        (rest, ()) = match rest.split_first_chunk() {
            Some((b"[%clk" | b"[%emt", rest)) => plain_time(gap(rest)?.0)?,
            _ => plain_evaluation(gap(literal("[%eval")(rest)?.0)?.0)?,
        };
        rest = skip_gap(byte(b']')(rest)?.0);
        if let [b'}', rest @ ..] = rest {
            return Ok((rest, ()));
        }
    }
}

#[inline(always)]
fn skip_gap(mut input: &[u8]) -> &[u8] {
    while let [b' ' | b'\n' | b'\r', rest @ ..] = input {
        input = rest;
    }
    input
}

#[inline(always)]
fn gap(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [b' ' | b'\n' | b'\r', rest @ ..] => Ok((skip_gap(rest), ())),
        _ => fail(),
    }
}

/// `0:02:59`, perhaps with a second digit of hours, or with a fraction.
#[inline(always)]
fn plain_time(input: &[u8]) -> Parsed<'_, ()> {
    let time = match input {
        [b'0'..=b'9', b'0'..=b'9', ..] => &input[1..],
        _ => input,
    };
    match in_ranges(*b"0:00:00", *b"9:59:59")(time)?.0 {
        [b'.', fraction @ ..] => Ok((run1(|byte| byte.is_ascii_digit())(fraction)?.0, ())),
        rest => Ok((rest, ())),
    }
}

/// `#-3`, or pawns with one or two decimals.
#[inline(always)]
fn plain_evaluation(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, is_mate) = flag(|byte| byte == b'#')(input)?;
    let (rest, _) = flag(|byte| byte == b'-')(rest)?;
    let (rest, _) = flag(|byte| byte.is_ascii_digit())(digit(rest)?.0)?;
    if is_mate {
        return Ok((rest, ()));
    }
    let (rest, _) = digit(byte(b'.')(rest)?.0)?;
    flag(|byte| byte.is_ascii_digit())(rest).map(|(rest, _)| (rest, ()))
}

/// The text of a `lichess_comment` on either side of the space between its commands, if it has two.
#[inline]
pub(crate) fn lichess_halves(comment: &[u8]) -> Option<[&[u8]; 2]> {
    let (evaluation, clock) = comment.split_last_chunk::<{ "[%clk 0:00:00] }".len() }>()?;
    evaluation
        .ends_with(b"] ")
        .then(|| [&evaluation[..evaluation.len() - 1], clock])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::leaf::whole;

    #[test]
    fn the_table_of_shapes_agrees_with_the_grammar() {
        for code in 0..5usize.pow(7) {
            let byte = |place: u32| b"#-.7]"[code / 5usize.pow(place) % 5];
            let mut text: Vec<u8> = (0..7).map(byte).take_while(|&byte| byte != b']').collect();
            text.extend(b"] [%clk 0:01:00] }");
            let is_evaluation = matches!(plain_evaluation(&text), Ok(([b']', ..], ())));
            let rest = closed_evaluation(&text).ok().map(|(rest, ())| rest);
            assert_eq!(
                rest,
                is_evaluation.then_some(&b"[%clk 0:01:00] }"[..]),
                "{text:?}"
            );
        }
    }

    #[test]
    fn any_spacing_of_sound_commands_is_known() {
        for comment in [
            "{[%clk 0:02:59.9]}",
            "{[%clk 01:30:00][%emt 0:00:04]}",
            "{ [%eval -0.35]\r\n[%clk\n0:00:59] }",
            "{[%clk 0:01:00] [%eval #-3]}",
        ] {
            assert_eq!(
                whole(clocks_comment, comment.as_bytes()),
                Some(()),
                "{comment}"
            );
        }
    }

    #[test]
    fn anything_else_is_left_to_the_rules() {
        for comment in [
            "{}",
            "{[%clk 0:60:00]}",
            "{[%clk 0:01:00.]}",
            "{[%clk 0:01:001]}",
            "{[%clk0:01:00]}",
            "{[%clk 0:01:00] good}",
            "{[%eval x]}",
        ] {
            assert_eq!(whole(clocks_comment, comment.as_bytes()), None, "{comment}");
        }
    }
}
