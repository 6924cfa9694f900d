//! The commands inside comments, such as `[%clk 0:05:00]`.

mod evaluation;
mod profile;
mod shapes;
mod time;

use std::borrow::Cow;

use nom::{Parser, sequence::preceded};

pub use evaluation::Evaluation;
pub(crate) use evaluation::{eval, eval_with_depth};
pub(crate) use profile::Profile;
pub(crate) use shapes::lichess_halves;
pub(super) use shapes::{clocks_comment, lichess_comment};
pub(crate) use time::clock;

use super::{
    Span,
    leaf::{self, Parsed, is_line_end, is_space, literal},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Command<'a> {
    /// Within the comment that was searched.
    pub(crate) span: Span,
    pub(crate) name: &'a [u8],
    /// `None` if the closing bracket is missing.
    pub(crate) operands: Option<&'a [u8]>,
}

impl Command<'_> {
    /// Whether the operand is a time: left on the clock (`clk`), spent on the move (`emt`) or on
    /// the game (`egt`), or shown by a mechanical clock (`mct`). `clock` reads them all.
    pub(crate) fn takes_time(&self) -> bool {
        matches!(self.name, b"clk" | b"emt" | b"egt" | b"mct")
    }
}

/// The commands of a comment, in order.
#[inline]
pub(crate) fn commands(comment: &[u8]) -> impl Iterator<Item = Command<'_>> {
    let mut rest = comment;
    std::iter::from_fn(move || {
        loop {
            let start = &rest[memchr::memchr(b'[', rest)?..];
            rest = &start[1..];
            if let Ok((after, (name, operands))) = command(start) {
                rest = after;
                return Some(Command {
                    span: Span::consumed(comment, start, after),
                    name,
                    operands,
                });
            }
        }
    })
}

fn command(input: &[u8]) -> Parsed<'_, (&[u8], Option<&[u8]>)> {
    let name = leaf::run1(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let (tail, name) = preceded(literal("[%"), name).parse(input)?;
    let mut in_quotes = false;
    let end = tail.iter().enumerate().find(|&(index, &byte)| {
        in_quotes ^= byte == b'"';
        (byte == b']' && !in_quotes) || tail[index..].starts_with(b"[%")
    });
    Ok(match end {
        Some((index, b']')) => (&tail[index + 1..], (name, Some(tail[..index].trim_ascii()))),
        _ => (tail, (name, None)),
    })
}

/// `parser`, with any white space around it. ChessBase wraps its lines at punctuation, even in the
/// middle of a time.
fn padded<'a, T>(
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> impl FnMut(&'a [u8]) -> Parsed<'a, T> {
    move |input| {
        let (rest, parsed) = parser.parse(leaf::run(input, is_space).0)?;
        Ok((leaf::run(rest, is_space).0, parsed))
    }
}

/// Decimal places as thousandths: `5` is 500. Places after the third are dropped.
fn thousandths(input: &[u8]) -> Parsed<'_, u32> {
    let (rest, digits) = leaf::run1(|byte| byte.is_ascii_digit())(input)?;
    let mut total = 0;
    for place in 0..3 {
        total = total * 10 + digits.get(place).map_or(0, |digit| u32::from(digit - b'0'));
    }
    Ok((rest, total))
}

/// The comment with each time and evaluation that was wrapped over a line in one piece again.
/// A writer that turned the line break into a space would leave `0: 05:00`, which few programs
/// read.
pub(crate) fn join_wrapped_values(comment: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr2(b'\n', b'\r', comment).is_none() {
        return Cow::Borrowed(comment);
    }
    let mut joined = Vec::new();
    let mut copied = 0;
    for command in commands(comment) {
        let Some(operands) = command.operands else {
            continue;
        };
        let is_readable = (command.takes_time() && clock(operands).is_some())
            || (command.name == b"eval" && eval(operands).is_some());
        if !is_readable || !operands.iter().copied().any(is_line_end) {
            continue;
        }
        joined.extend_from_slice(&comment[copied..command.span.start()]);
        joined.extend_from_slice(&[b"[%", command.name, b" "].concat());
        for piece in operands.split(|&byte| is_space(byte)) {
            // In `0.35 18` the space is all that separates the depth.
            if joined.last().is_some_and(u8::is_ascii_digit)
                && piece.first().is_some_and(u8::is_ascii_alphanumeric)
            {
                joined.push(b' ');
            }
            joined.extend_from_slice(piece);
        }
        joined.push(b']');
        copied = command.span.end();
    }
    joined.extend_from_slice(&comment[copied..]);
    Cow::Owned(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_found_among_prose() {
        let found: Vec<_> = commands(b"a [b] [%clk 0:01:00] [%say \"x]y\"] [%emt 3 [%eval\n1.5]")
            .map(|command| (command.name, command.operands))
            .collect();
        let wanted: [(&[u8], Option<&[u8]>); 4] = [
            (b"clk", Some(b"0:01:00")),
            (b"say", Some(b"\"x]y\"")),
            (b"emt", None),
            (b"eval", Some(b"1.5")),
        ];
        assert_eq!(found, wanted);
    }

    #[test]
    fn only_wrapped_values_are_joined() {
        for (comment, wanted) in [
            ("a\n[%clk 0:\r\n05:00] b", "a\n[%clk 0:05:00] b"),
            (
                "[%eval -\n12,\n25][%emt 0:00\n:04]",
                "[%eval -12,25][%emt 0:00:04]",
            ),
            ("[%eval 0.35\n18]", "[%eval 0.35 18]"),
            ("[%eval 12, 25]\n", "[%eval 12, 25]\n"),
            ("[%say 0:\n05] [%clk a:\nb]", "[%say 0:\n05] [%clk a:\nb]"),
        ] {
            assert_eq!(join_wrapped_values(comment.as_bytes()), wanted.as_bytes());
        }
    }
}
