//! The commands inside comments, such as `[%clk 0:05:00]`.

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::preceded,
};

use super::{
    Span,
    leaf::{self, Parsed, byte, digit, flag, in_ranges, is_space, literal, number, whole},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Command<'a> {
    /// Within the comment that was searched.
    pub(crate) span: Span,
    pub(crate) name: &'a [u8],
    /// `None` if the closing bracket is missing.
    pub(crate) operands: Option<&'a [u8]>,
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

/// A whole comment as Lichess writes it after every move: `{ [%eval 0.3] [%clk 0:01:00] }`, or either command alone.
/// Knowing it by its shape spares those millions of comments a search for their end and another for their commands.
#[inline(always)]
pub(super) fn routine_comment(input: &[u8]) -> Parsed<'_, ()> {
    let (name, ()) = literal("{ [%")(input)?;
    let (rest, ()) = match literal("eval ")(name) {
        Err(_) => literal("clk ")(name)?,
        Ok((rest, ())) => match literal("] ")(routine_evaluation(rest)?.0)? {
            ([b'}', rest @ ..], ()) => return Ok((rest, ())),
            (rest, ()) => literal("[%clk ")(rest)?,
        },
    };
    literal(" }")(in_ranges(*b"0:00:00]", *b"9:59:59]")(rest)?.0)
}

/// `#-3`, or pawns with one or two decimals.
#[inline(always)]
fn routine_evaluation(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, is_mate) = flag(|byte| byte == b'#')(input)?;
    let (rest, _) = flag(|byte| byte == b'-')(rest)?;
    let (rest, _) = flag(|byte| byte.is_ascii_digit())(digit(rest)?.0)?;
    if is_mate {
        return Ok((rest, ()));
    }
    let (rest, _) = digit(byte(b'.')(rest)?.0)?;
    flag(|byte| byte.is_ascii_digit())(rest).map(|(rest, _)| (rest, ()))
}

/// The text of a `routine_comment` on either side of the space between its commands, if it has two.
#[inline]
pub(crate) fn routine_halves(comment: &[u8]) -> Option<[&[u8]; 2]> {
    let (evaluation, clock) = comment.split_last_chunk::<{ "[%clk 0:00:00] }".len() }>()?;
    evaluation
        .ends_with(b"] ")
        .then(|| [&evaluation[..evaluation.len() - 1], clock])
}

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Milliseconds(pub(crate) u64);

/// The first `places` decimal places, as a whole number.
fn fraction<'a>(places: usize) -> impl Parser<&'a [u8], Output = u32, Error = ()> {
    preceded(byte(b'.'), leaf::run1(|byte| byte.is_ascii_digit())).map(move |digits: &[u8]| {
        (0..places).fold(0, |total, place| {
            total * 10 + digits.get(place).map_or(0, |digit| u32::from(digit - b'0'))
        })
    })
}

/// `h:mm:ss`, `m:ss` or seconds alone, with any fraction. One board writes `1.55:05`, with a dot after the hours.
pub(crate) fn clock(operands: &[u8]) -> Option<Milliseconds> {
    let below_sixty = || number.map_opt(|count| (count < 60).then_some(u64::from(count)));
    let first = || number.map(u64::from);
    let hours = (
        first(),
        leaf::any_of(&[b":", b"."]),
        below_sixty(),
        byte(b':'),
        below_sixty(),
    )
        .map(|(hours, (), minutes, (), seconds)| hours * 3600 + minutes * 60 + seconds);
    let minutes =
        (first(), byte(b':'), below_sixty()).map(|(minutes, (), seconds)| minutes * 60 + seconds);
    let (seconds, thousandths) =
        whole((alt((hours, minutes, first())), opt(fraction(3))), operands)?;
    Some(Milliseconds(
        seconds * 1000 + u64::from(thousandths.unwrap_or(0)),
    ))
}

/// From White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evaluation {
    Centipawns(i64),
    MateIn(i64),
}

pub(crate) fn eval(operands: &[u8]) -> Option<Evaluation> {
    whole(evaluation, operands)
}

/// Pawns or `#` and moves, with an optional depth. A whole number with a depth is ChessBase's, in centipawns.
fn evaluation(input: &[u8]) -> Parsed<'_, Evaluation> {
    let sign =
        || opt(alt((value(-1, byte(b'-')), value(1, byte(b'+'))))).map(|sign| sign.unwrap_or(1i64));
    let depth = || {
        opt((
            byte(b','),
            |input| Ok((leaf::run(input, is_space).0, ())),
            number,
        ))
    };
    let mate = (byte(b'#'), sign(), number, depth())
        .map(|((), sign, moves, _)| Evaluation::MateIn(sign * i64::from(moves)));
    let score = (sign(), number.map(i64::from), opt(fraction(3)), depth()).map(
        |(sign, whole, fraction, depth)| {
            let is_centipawns = fraction.is_none() && depth.is_some();
            let hundredths = (i64::from(fraction.unwrap_or(0)) + 5) / 10;
            Evaluation::Centipawns(
                sign * if is_centipawns {
                    whole
                } else {
                    whole * 100 + hundredths
                },
            )
        },
    );
    alt((score, mate)).parse(input)
}
