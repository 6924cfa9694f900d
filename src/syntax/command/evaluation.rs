//! The operands of `[%eval]`: a score or a distance to mate, and perhaps a depth.

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::preceded,
};

use super::{padded, thousandths};
use crate::syntax::leaf::{self, Parsed, any_of, byte, dash, fail, is_space, number, whole};

/// ChessBase writes a mate as this many centipawns, less the plies to it: 32766 is mate in one.
const MATE_CODE: i64 = 32_767;
/// A score further from `MATE_CODE` than this is no mate code.
const MOST_PLIES_TO_MATE: i64 = 500;

/// An engine's score, from White's side. [`PlyView::evaluation`](crate::PlyView::evaluation) has an
/// example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// In hundredths of a pawn.
    Centipawns(i64),
    /// In moves, and negative if Black mates.
    MateIn(i64),
}

pub(crate) fn eval(operands: &[u8]) -> Option<Evaluation> {
    eval_with_depth(operands).map(|(evaluation, _)| evaluation)
}

/// The evaluation, and the depth of its search if that is given.
pub(crate) fn eval_with_depth(operands: &[u8]) -> Option<(Evaluation, Option<u32>)> {
    whole((pawns, opt(depth)), operands)
        .or_else(|| whole((mate, opt(depth)), operands))
        .or_else(|| whole(whole_number, operands))
}

/// `0.35`, `-1.5` or `.35`, rounded to centipawns.
fn pawns(input: &[u8]) -> Parsed<'_, Evaluation> {
    let (rest, (sign, units)) = (opt(sign), opt(number)).parse(input)?;
    let (rest, fraction) = preceded(padded(byte(b'.')), thousandths).parse(rest)?;
    let size = i64::from(units.unwrap_or(0)) * 100 + (i64::from(fraction) + 5) / 10;
    Ok((rest, score(sign.unwrap_or(1) * size)))
}

/// `#3` or `M3`, with a sign before or after the mark.
fn mate(input: &[u8]) -> Parsed<'_, Evaluation> {
    let mark = padded(any_of(&[b"#", b"M"]));
    let (rest, (before, (), after, moves)) = (opt(sign), mark, opt(sign), number).parse(input)?;
    if before.is_some() && after.is_some() {
        return fail();
    }
    let sign = before.or(after).unwrap_or(1);
    Ok((rest, Evaluation::MateIn(sign * i64::from(moves))))
}

/// A number without a point: pawns if it stands alone, and centipawns in ChessBase's `57,28`.
fn whole_number(input: &[u8]) -> Parsed<'_, (Evaluation, Option<u32>)> {
    let (rest, (sign, size)) = (opt(sign), number).parse(input)?;
    let count = sign.unwrap_or(1) * i64::from(size);
    if let Ok((digits, ())) = padded(byte(b','))(rest) {
        // `-0,35`, `+1,25` and `1,05` have a decimal comma: ChessBase writes none of them.
        let is_pawns = (size == 0 && sign.is_some()) || (size < 10 && sign == Some(1));
        if is_pawns || matches!(digits, [b'0', b'0'..=b'9', ..]) {
            return fail();
        }
        let (rest, depth) = number(digits)?;
        return Ok((rest, (score(count), Some(depth))));
    }
    let (rest, depth) = opt(depth).parse(rest)?;
    match score(count) {
        mate @ Evaluation::MateIn(_) => Ok((rest, (mate, depth))),
        // Nothing says whether `3/18` counts pawns or centipawns.
        _ if depth.is_some() && count != 0 => fail(),
        _ => Ok((rest, (score(count * 100), depth))),
    }
}

/// Centipawns, unless they are a mate code.
fn score(centipawns: i64) -> Evaluation {
    let plies = MATE_CODE - centipawns.abs();
    // -1 stands for -32768, the lowest score that 16 bits hold.
    if (-1..=MOST_PLIES_TO_MATE).contains(&plies) {
        Evaluation::MateIn(centipawns.signum() * ((plies + 1) / 2))
    } else {
        Evaluation::Centipawns(centipawns)
    }
}

fn sign(input: &[u8]) -> Parsed<'_, i64> {
    padded(alt((value(-1, dash), value(1, byte(b'+')))))(input)
}

/// `,18`, `/18`, ` d18` and their like.
fn depth(input: &[u8]) -> Parsed<'_, u32> {
    let mark = padded(any_of(&[b",", b"/", b";", b":", b"|", b"@"]));
    let separator = alt((mark, value((), leaf::run1(is_space))));
    let name = padded(any_of(&[b"depth=", b"depth", b"d=", b"d"]));
    preceded((separator, opt(name)), number).parse(input)
}

#[cfg(test)]
mod tests {
    use super::{Evaluation::*, *};

    #[test]
    fn evaluations_are_read() {
        for (text, evaluation, depth) in [
            ("0.35", Centipawns(35), None),
            ("+1.5", Centipawns(150), None),
            ("\u{2212}.356", Centipawns(-36), None),
            ("2", Centipawns(200), None),
            ("57,28", Centipawns(57), Some(28)),
            ("0,0", Centipawns(0), Some(0)),
            ("-\n12,\n25", Centipawns(-12), Some(25)),
            ("0.35,18", Centipawns(35), Some(18)),
            ("0.35/18", Centipawns(35), Some(18)),
            ("0.35; 18", Centipawns(35), Some(18)),
            ("0.35 d18", Centipawns(35), Some(18)),
            ("0/18", Centipawns(0), Some(18)),
            ("#3", MateIn(3), None),
            ("#-3,40", MateIn(-3), Some(40)),
            ("-#1", MateIn(-1), None),
            ("+M2/9", MateIn(2), Some(9)),
        ] {
            assert_eq!(
                eval_with_depth(text.as_bytes()),
                Some((evaluation, depth)),
                "{text:?}"
            );
        }
    }

    #[test]
    fn mate_codes_count_plies() {
        for (text, evaluation) in [
            ("32767,0", MateIn(0)),
            ("-32768,0", MateIn(0)),
            ("-32766,62", MateIn(-1)),
            ("32765,5", MateIn(1)),
            ("32764,5", MateIn(2)),
            ("-32753,15", MateIn(-7)),
            ("32762", MateIn(3)),
            ("327.66", MateIn(1)),
            ("12800,30", Centipawns(12_800)),
        ] {
            assert_eq!(eval(text.as_bytes()), Some(evaluation), "{text:?}");
        }
    }

    #[test]
    fn text_without_one_reading_is_refused() {
        for text in [
            "", "#", "-#-1", "3/18", "-0,35", "+0,35", "+1,25", "1,05", "0.3.5", "0.35/", "good",
        ] {
            assert_eq!(eval(text.as_bytes()), None, "{text:?}");
        }
    }
}
