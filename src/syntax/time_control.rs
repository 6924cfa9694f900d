//! The periods of a TimeControl tag, and the decimal numbers in which times and scores are
//! written.

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::{preceded, terminated},
};

use super::leaf::{Parsed, byte, inline_space, number, run1, whole};

/// In milliseconds. They are ordered by base and then by increment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimeControl {
    pub(crate) base: i64,
    pub(crate) increment: i64,
}

impl TimeControl {
    /// `300`, `180+2`, `10+0.1`, `40/7200:3600` or the sandglass `*180`.
    pub(crate) fn first_period(text: &[u8]) -> Option<TimeControl> {
        let (rest, first) = period(text.trim_ascii()).ok()?;
        let is_bare = first.moves.is_none() && first.control.increment == 0;
        let is_whole = match rest {
            [] => true,
            // `1:00` and `1:30:00` are times as a clock shows them, and not a period of one second.
            [b':', b'0', ..] => false,
            [b':', _, _] | [b':', _, _, b':' | b'+', ..] => !is_bare,
            [b':', _, ..] => true,
            _ => false,
        };
        is_whole.then_some(first.control)
    }
}

#[derive(Clone, Copy, Debug)]
struct Period {
    /// `None` if it lasts to the end of the game.
    moves: Option<u32>,
    control: TimeControl,
}

fn period(input: &[u8]) -> Parsed<'_, Period> {
    let moves = alt((
        terminated(number, byte(b'/')).map(Some),
        value(None, byte(b'*')),
    ));
    let plus = (inline_space, byte(b'+'), inline_space);
    let (rest, (moves, base, increment)) =
        (opt(moves), thousandths, opt(preceded(plus, thousandths))).parse(input)?;
    let increment = increment.unwrap_or(0);
    let control = TimeControl { base, increment };
    Ok((
        rest,
        Period {
            moves: moves.flatten(),
            control,
        },
    ))
}

/// All periods of a time control. The default is a game without one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Periods(Vec<Period>);

impl Periods {
    pub(crate) fn read(text: &[u8]) -> Option<Periods> {
        TimeControl::first_period(text)?;
        let parts = text.split(|&byte| byte == b':');
        let periods = parts.map(|part| whole(period, part.trim_ascii()));
        periods.collect::<Option<_>>().map(Periods)
    }

    /// How long the move with this number took, if the mover's clock fell by `fall` milliseconds.
    ///
    /// `None` where the time of a new period was added, which clocks do at different moments.
    pub(crate) fn time_spent(&self, move_number: u32, fall: i64) -> Option<i64> {
        let mut increment = 0;
        let mut last_move = 0_u32;
        for period in &self.0 {
            increment = period.control.increment;
            last_move = last_move.saturating_add(period.moves.unwrap_or(u32::MAX));
            if move_number <= last_move {
                break;
            }
        }
        let adds_time = self.0.len() > 1 || self.0.iter().any(|period| period.moves.is_some());
        let spent = fall + increment;
        (spent >= 0 || !adds_time).then_some(spent)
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
        for text in [
            "-",
            "?",
            "",
            "15 min. + 10 s. per move",
            "1:00",
            "1:30",
            "1:30:00",
            "90:30+30",
            "40/",
        ] {
            assert_eq!(TimeControl::first_period(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn a_move_gets_the_increment_of_its_period() {
        let periods = Periods::read(b"40/6000:20/3000:900+30").unwrap();
        assert_eq!(periods.time_spent(60, 5000), Some(5000));
        assert_eq!(periods.time_spent(61, 5000), Some(35_000));
        // The second period's 3000 seconds have been added.
        assert_eq!(periods.time_spent(40, 5000 - 3_000_000), None);
    }
}
