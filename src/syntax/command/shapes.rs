//! The comments that sites write after every move, known by their shapes.

use crate::syntax::leaf::{Parsed, byte, digit, fail, flag, in_ranges, literal, run1};

/// A whole comment as Lichess writes it after every move: `{ [%eval 0.3] [%clk 0:01:00] }`, or
/// either command alone. Knowing it by its shape spares those millions of comments a search for
/// their end and another for their commands.
#[inline(always)]
pub(in crate::syntax) fn lichess_comment(input: &[u8]) -> Parsed<'_, ()> {
    let (name, ()) = literal("{ [%")(input)?;
    let (rest, ()) = match literal("eval ")(name) {
        Err(_) => literal("clk ")(name)?,
        Ok((rest, ())) => match literal("] ")(plain_evaluation(rest)?.0)? {
            ([b'}', rest @ ..], ()) => return Ok((rest, ())),
            (rest, ()) => literal("[%clk ")(rest)?,
        },
    };
    literal(" }")(in_ranges(*b"0:00:00]", *b"9:59:59]")(rest)?.0)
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
    // The eighth byte is whatever follows.
    in_ranges(*b"0:00:00\0", *b"9:59:59\x7f")(time)?;
    match &time[7..] {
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
