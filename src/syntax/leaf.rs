//! The byte-level nom parsers that the grammars are built from.
//!
//! nom's own `one_of` and `digit1` go through `char`, and its default error records a position.
//! These leaves look at bytes and fail with nothing: what went wrong is worked out later, and only
//! if it has to be reported.

use nom::{IResult, Parser, branch::alt, combinator::value};
use wide::u8x16;

pub(crate) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[inline(always)]
pub(crate) const fn fail<'a, T>() -> Parsed<'a, T> {
    Err(nom::Err::Error(()))
}

/// One byte that `classify` gives a meaning.
#[inline(always)]
pub(crate) fn class<'a, T>(
    classify: impl Fn(u8) -> Option<T>,
) -> impl Fn(&'a [u8]) -> Parsed<'a, T> {
    #[inline(always)]
    move |input: &'a [u8]| match input {
        [first, rest @ ..] => classify(*first).map_or(fail(), |meaning| Ok((rest, meaning))),
        [] => fail(),
    }
}

#[inline(always)]
pub(crate) fn byte<'a>(expected: u8) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    class(move |found| (found == expected).then_some(()))
}

#[inline(always)]
pub(crate) fn literal<'a>(expected: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    #[inline(always)]
    move |input: &'a [u8]| {
        input
            .strip_prefix(expected.as_bytes())
            .map_or(fail(), |rest| Ok((rest, ())))
    }
}

/// Takes the next byte if `is_wanted` accepts it, and says whether it did. Unlike `opt` it has no
/// branch to mispredict. It fails only at the end of the input.
#[inline(always)]
pub(crate) fn flag<'a>(is_wanted: impl Fn(u8) -> bool) -> impl Fn(&'a [u8]) -> Parsed<'a, bool> {
    #[inline(always)]
    move |input: &'a [u8]| match input {
        [first, ..] => Ok((&input[usize::from(is_wanted(*first))..], is_wanted(*first))),
        [] => fail(),
    }
}

/// Up to sixteen bytes, each from the byte of `low` to the byte of `high` at its place. All are
/// compared at once.
#[inline(always)]
pub(crate) fn in_ranges<'a, const N: usize>(
    low: [u8; N],
    high: [u8; N],
) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    let widened = |bytes: [u8; N]| {
        let mut block = [0; 16];
        block[..N].copy_from_slice(&bytes);
        u8x16::from(block)
    };
    #[inline(always)]
    move |input: &'a [u8]| {
        let Some((bytes, rest)) = input.split_first_chunk() else {
            return fail();
        };
        let block = widened(*bytes);
        let fits = block.simd_eq(block.max(widened(low)).min(widened(high)));
        if fits.to_bitmask() == 0xffff {
            Ok((rest, ()))
        } else {
            fail()
        }
    }
}

/// As `run`, sixteen bytes at a time, up to the first byte whose lane `stops` sets.
///
/// The lanes become one bit each, the first byte's lowest. Stopping at quotes, `ab"c"` gives
/// `0b10100`, whose two trailing zeros are the length of the run. In the last block, the bit after
/// the last byte is set too, so that the run ends with the input. That block overlaps the one before,
/// whose bits are shifted out.
#[inline(always)]
pub(crate) fn run_until(input: &[u8], stops: impl Fn(u8x16) -> u8x16) -> (&[u8], &[u8]) {
    let mut length = 0;
    loop {
        let rest = &input[length..];
        let found = if let Some(block) = rest.first_chunk() {
            stops(u8x16::from(*block)).to_bitmask()
        } else if let Some(block) = input.last_chunk() {
            (stops(u8x16::from(*block)).to_bitmask() | 1 << 16) >> (16 - rest.len())
        } else {
            stops(padded(rest)).to_bitmask() | 1 << rest.len()
        };
        if found != 0 {
            let (taken, rest) = input.split_at(length + found.trailing_zeros() as usize);
            return (rest, taken);
        }
        length += 16;
    }
}

#[cold]
fn padded(tail: &[u8]) -> u8x16 {
    u8x16::from(std::array::from_fn(|index| {
        tail.get(index).copied().unwrap_or(0)
    }))
}

/// The lanes that hold one of `wanted`.
#[inline(always)]
pub(crate) fn lanes_of<const N: usize>(block: u8x16, wanted: &[u8; N]) -> u8x16 {
    wanted.iter().fold(u8x16::splat(0), |lanes, &byte| {
        lanes | block.simd_eq(u8x16::splat(byte))
    })
}

/// The lanes that hold a byte from `low` to `high`.
#[inline(always)]
pub(crate) fn lanes_between(block: u8x16, low: u8, high: u8) -> u8x16 {
    block.simd_eq(block.max(u8x16::splat(low)).min(u8x16::splat(high)))
}

/// What follows `spelling` in `input`. Most spellings in a list fail at their first byte, which is
/// far cheaper to compare than a slice.
#[inline]
fn after<'a>(spelling: &[u8], input: &'a [u8]) -> Option<&'a [u8]> {
    if spelling.first() == input.first() {
        input.strip_prefix(spelling)
    } else {
        None
    }
}

/// The meaning of the first of `spellings` that matches.
pub(crate) fn spelled<'a, T: Copy>(
    spellings: &'static [(&'static str, T)],
) -> impl Fn(&'a [u8]) -> Parsed<'a, T> {
    move |input: &'a [u8]| {
        let matching =
            |(text, meaning): &(&str, T)| Some((after(text.as_bytes(), input)?, *meaning));
        spellings.iter().find_map(matching).map_or(fail(), Ok)
    }
}

/// The first of `spellings` that matches.
pub(crate) fn any_of<'a>(
    spellings: &'static [&'static [u8]],
) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input: &'a [u8]| {
        spellings
            .iter()
            .find_map(|text| after(text, input))
            .map_or(fail(), |rest| Ok((rest, ())))
    }
}

/// Splits after the run of bytes that `belongs` accepts: the remainder, then the run, as nom orders
/// them.
#[inline(always)]
pub(crate) fn run(input: &[u8], belongs: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    let (taken, rest) = input.split_at(
        input
            .iter()
            .position(|&byte| !belongs(byte))
            .unwrap_or(input.len()),
    );
    (rest, taken)
}

/// A run of at least one byte.
#[inline(always)]
pub(crate) fn run1<'a>(belongs: impl Fn(u8) -> bool) -> impl Fn(&'a [u8]) -> Parsed<'a, &'a [u8]> {
    #[inline(always)]
    move |input: &'a [u8]| match run(input, &belongs) {
        (_, []) => fail(),
        split => Ok(split),
    }
}

#[inline(always)]
pub(crate) fn digit(input: &[u8]) -> Parsed<'_, u32> {
    class(|byte| byte.is_ascii_digit().then(|| u32::from(byte - b'0')))(input)
}

/// Decimal digits. Too many saturate, which no caller takes for a real count.
#[inline(always)]
pub(crate) fn number(input: &[u8]) -> Parsed<'_, u32> {
    let (mut rest, first) = digit(input)?;
    let mut total = u64::from(first);
    while let Ok((next, digit)) = digit(rest) {
        total = (total * 10 + u64::from(digit)).min(u64::from(u32::MAX));
        rest = next;
    }
    Ok((rest, total as u32))
}

/// What `parser` makes of `text`, if it reads all of it.
#[inline(always)]
pub(crate) fn whole<'a, T>(
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    text: &'a [u8],
) -> Option<T> {
    match parser.parse_complete(text) {
        Ok(([], parsed)) => Some(parsed),
        _ => None,
    }
}

#[inline(always)]
pub(crate) const fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// A space or a line end. A `match` here would become a jump table, which is slower.
#[inline(always)]
pub(crate) fn is_separator(byte: u8) -> bool {
    static SEPARATORS: [bool; 256] = {
        let mut separators = [false; 256];
        separators[b' ' as usize] = true;
        separators[b'\n' as usize] = true;
        separators[b'\r' as usize] = true;
        separators
    };
    SEPARATORS[usize::from(byte)]
}

/// ASCII white space, and the end-of-file byte of DOS.
#[inline(always)]
pub(crate) const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a)
}

#[inline(always)]
pub(crate) fn inline_space(input: &[u8]) -> Parsed<'_, ()> {
    Ok((
        run(input, |byte| is_space(byte) && !is_line_end(byte)).0,
        (),
    ))
}

/// Skips all that is not content: white space, byte-order marks, and NUL bytes at the end of a
/// line.
pub(crate) fn skip_blank(mut input: &[u8]) -> &[u8] {
    loop {
        input = run(input, is_space).0;
        input = match input {
            [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            [0, ..] => match run(input, |byte| byte == 0).0 {
                rest @ ([] | [b'\n' | b'\r', ..]) => rest,
                _ => return input,
            },
            _ => return input,
        };
    }
}

/// Splits before the next line end: the remainder, then the line.
#[inline]
pub(crate) fn rest_of_line(input: &[u8]) -> (&[u8], &[u8]) {
    run_until(input, |block| lanes_of(block, b"\n\r"))
}

#[inline(always)]
pub(crate) fn line_end(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => Ok((rest, ())),
        _ => fail(),
    }
}

/// A no-break, thin or zero-width space.
pub(crate) fn typographic_space(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [0xc2, 0xa0 | 0xad, rest @ ..]
        | [0xe2, 0x80, 0x80..=0x8f | 0xa8 | 0xa9 | 0xaf, rest @ ..]
        | [0xe2, 0x81, 0x9f | 0xa0, rest @ ..]
        | [0xe3, 0x80, 0x80, rest @ ..] => Ok((rest, ())),
        _ => fail(),
    }
}

/// A hyphen, or any dash that a word processor puts in its place.
pub(crate) fn dash(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [b'-', rest @ ..]
        | [0xe2, 0x80, 0x90..=0x95, rest @ ..]
        | [0xe2, 0x88, 0x92, rest @ ..] => Ok((rest, ())),
        _ => fail(),
    }
}

/// A double quote, and whether it is the plain one.
pub(crate) fn quote(input: &[u8]) -> Parsed<'_, bool> {
    const CURLY: &[&[u8]] = &["“".as_bytes(), "”".as_bytes(), "„".as_bytes()];
    alt((value(true, byte(b'"')), value(false, any_of(CURLY)))).parse(input)
}

/// Splits before the next space of any kind or byte that `stops` accepts, without cutting a UTF-8
/// character in two.
pub(crate) fn word(input: &[u8], stops: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    let mut rest = input;
    while let [first, ..] = rest {
        let is_other_space = !first.is_ascii()
            && (typographic_space(rest).is_ok() || rest.starts_with(BYTE_ORDER_MARK));
        if is_space(*first) || stops(*first) || is_other_space {
            break;
        }
        rest = &rest[super::text::character_length(rest)..];
    }
    (rest, &input[..input.len() - rest.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_ranges_agrees_with_comparing_each_byte() {
        let low = *b"0:00:00]";
        let high = *b"9:59:59]";
        for place in 0..8 {
            for byte in 0..=255 {
                let mut text = *b"1:23:45]";
                text[place] = byte;
                let fits = (low[place]..=high[place]).contains(&byte);
                assert_eq!(in_ranges(low, high)(&text).is_ok(), fits, "{text:?}");
            }
        }
    }

    #[test]
    fn run_until_agrees_with_run_across_blocks() {
        for length in 0..40 {
            for tail in ["", "\"", "\"and sixteen more bytes"] {
                let text = "a".repeat(length) + tail;
                let by_blocks = run_until(text.as_bytes(), |block| lanes_of(block, b"\""));
                assert_eq!(by_blocks, run(text.as_bytes(), |byte| byte != b'"'));
            }
        }
    }

    #[test]
    fn a_long_number_saturates() {
        assert_eq!(whole(number, b"4294967294"), Some(u32::MAX - 1));
        assert_eq!(whole(number, b"99999999999999999999999"), Some(u32::MAX));
    }

    #[test]
    fn a_word_ends_at_any_space_but_not_inside_a_character() {
        // `à` and the no-break space end in the same byte.
        assert_eq!(
            word("voilà\u{a0}x".as_bytes(), |_| false).1,
            "voilà".as_bytes()
        );
    }
}
