//! The first period of a TimeControl tag, and the decimal numbers in which times and scores are
//! written.

use nom::{
    Parser,
    branch::alt,
    combinator::opt,
    sequence::{preceded, terminated},
};

use super::leaf::{Parsed, byte, inline_space, number, run1};

/// In milliseconds. They are ordered by base and then by increment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimeControl {
    pub(crate) base: i64,
    pub(crate) increment: i64,
}

impl TimeControl {
    /// `300`, `180+2`, `10+0.1`, `40/7200:3600` or the sandglass `*180`.
    pub(crate) fn first_period(text: &[u8]) -> Option<TimeControl> {
        let moves = terminated(number, byte(b'/')).map(|_| ());
        let plus = (inline_space, byte(b'+'), inline_space);
        let mut period = (
            opt(alt((moves, byte(b'*')))),
            thousandths,
            opt(preceded(plus, thousandths)),
        );
        let (rest, (_, base, increment)) = period.parse(text.trim_ascii()).ok()?;
        let is_whole = match rest {
            [] => true,
            // `1:00` is a minute or an hour, and no second and then nothing.
            [b':', next, ..] => *next != b'0',
            _ => false,
        };
        is_whole.then_some(TimeControl {
            base,
            increment: increment.unwrap_or(0),
        })
    }
}

/// A number without a sign, times a thousand. Further decimal places are dropped.
pub(super) fn thousandths(input: &[u8]) -> Parsed<'_, i64> {
    let decimals = preceded(byte(b'.'), run1(|byte| byte.is_ascii_digit()));
    let (rest, (units, decimals)) = (number, opt(decimals)).parse(input)?;
    let mut total = i64::from(units) * 1000;
    for (digit, weight) in decimals.unwrap_or_default().iter().zip([100, 10, 1]) {
        total += i64::from(digit - b'0') * weight;
    }
    Ok((rest, total))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_period_is_read() {
        for (text, base, increment) in [
            ("300", 300_000, 0),
            (" 180 + 2 ", 180_000, 2000),
            ("4.653+0.047", 4653, 47),
            ("40/6000:20/3000:1200+10", 6_000_000, 0),
            ("40/5400+30:1800+30", 5_400_000, 30_000),
            ("*180", 180_000, 0),
        ] {
            let period = TimeControl::first_period(text.as_bytes());
            assert_eq!(period, Some(TimeControl { base, increment }), "{text}");
        }
        for text in ["-", "?", "", "15 min. + 10 s. per move", "1:00", "40/"] {
            assert_eq!(TimeControl::first_period(text.as_bytes()), None, "{text}");
        }
    }
}
