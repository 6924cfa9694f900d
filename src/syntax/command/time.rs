//! The operand of `[%clk]`, `[%emt]` and the other commands that take a time.

use nom::{Parser, branch::alt, combinator::opt, sequence::preceded};

use super::{padded, thousandths};
use crate::syntax::leaf::{Parsed, any_of, byte, number, whole};

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Milliseconds(pub(crate) u64);

/// `h:mm:ss`, `m:ss` or seconds alone, with any fraction.
pub(crate) fn clock(operands: &[u8]) -> Option<Milliseconds> {
    // After a colon, a comma can only be a decimal one. In `1,500` it might mark thousands.
    let fraction = |marks| opt(preceded(padded(any_of(marks)), thousandths));
    let with_colons = (alt((from_hours, from_minutes)), fraction(&[b".", b","]));
    let seconds_alone = (number.map(u64::from), fraction(&[b"."]));
    let (seconds, fraction) = whole(alt((with_colons, seconds_alone)), operands)?;
    Some(Milliseconds(
        seconds * 1000 + u64::from(fraction.unwrap_or(0)),
    ))
}

/// `h:mm:ss` in seconds. One electronic board writes `1.55:05`, with a dot after the hours.
fn from_hours(input: &[u8]) -> Parsed<'_, u64> {
    let (rest, hours) = number(input)?;
    let (rest, minutes) = preceded(padded(any_of(&[b":", b"."])), below_sixty).parse(rest)?;
    let (rest, seconds) = preceded(padded(byte(b':')), below_sixty).parse(rest)?;
    Ok((rest, u64::from(hours) * 3600 + minutes * 60 + seconds))
}

/// `m:ss` in seconds.
fn from_minutes(input: &[u8]) -> Parsed<'_, u64> {
    let (rest, minutes) = number(input)?;
    let (rest, seconds) = preceded(padded(byte(b':')), below_sixty).parse(rest)?;
    Ok((rest, u64::from(minutes) * 60 + seconds))
}

fn below_sixty(input: &[u8]) -> Parsed<'_, u64> {
    number
        .map_opt(|count| (count < 60).then_some(u64::from(count)))
        .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read() {
        for (text, milliseconds) in [
            ("1:02:03", 3_723_000),
            ("72:00:00", 259_200_000),
            ("0:09:58.6", 598_600),
            ("0:09:58,6", 598_600),
            ("90:00", 5_400_000),
            ("1.55:05", 6_905_000),
            ("0.7839", 783),
            ("0:\n05:00", 300_000),
            ("0:00:\r\n04", 4000),
            ("0:00\n:04.\n5", 4500),
        ] {
            assert_eq!(
                clock(text.as_bytes()),
                Some(Milliseconds(milliseconds)),
                "{text:?}"
            );
        }
    }

    #[test]
    fn other_text_is_no_time() {
        for text in [
            "", "0:05:61", "0:60:00", "-0:00:01", "1,500", "0:0 5:00", "5:",
        ] {
            assert_eq!(clock(text.as_bytes()), None, "{text:?}");
        }
    }
}
