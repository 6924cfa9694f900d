//! The periods of a TimeControl tag, and the decimal numbers in which times and scores are
//! written.

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    multi::separated_list1,
    sequence::{preceded, terminated},
};

use super::leaf::{Parsed, any_of, byte, inline_space, literal, number, run1, whole};

const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;

/// The times of one period, in milliseconds. Controls are ordered by base, then by increment, and
/// then by delay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimeControl {
    pub(crate) base: i64,
    pub(crate) increment: i64,
    /// How long the clock waits at each move before it starts to fall.
    pub(crate) delay: i64,
}

impl TimeControl {
    /// Of any text that [`Periods::read`] accepts.
    pub(crate) fn first_period(text: &[u8]) -> Option<TimeControl> {
        Some(Periods::read(text)?.first())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Length {
    Moves(u32),
    RestOfGame,
    /// The time that one player uses goes to the other.
    Sandglass,
}

#[derive(Clone, Copy, Debug)]
struct Period {
    length: Length,
    control: TimeControl,
}

/// All periods of a time control. There is at least one, and the last one repeats.
#[derive(Clone, Debug)]
pub(crate) struct Periods(Vec<Period>);

impl Periods {
    /// Reads the standard's `300`, `180+2`, `40/7200:3600` and `*180`, a delay as in `2700d5`, the
    /// US federation's `G/45;d5` and `40/120,SD/30;d5`, and words such as `15 min + 10 s` and
    /// `3 days per move`.
    pub(crate) fn read(text: &[u8]) -> Option<Periods> {
        let text = text.trim_ascii();
        let periods = in_seconds(text)
            .or_else(|| whole(in_minutes, text))
            .or_else(|| whole(with_units, text))
            .or_else(|| whole(days_per_move, text))?;
        Some(Periods(periods))
    }

    pub(crate) fn first(&self) -> TimeControl {
        self.0[0].control
    }

    /// Whether the first period allows a day or more for each of its moves.
    pub(crate) fn gives_a_day_per_move(&self) -> bool {
        let Period { length, control } = self.0[0];
        let share = match length {
            Length::Moves(moves) => control.base / i64::from(moves.max(1)),
            Length::RestOfGame | Length::Sandglass => 0,
        };
        share + control.increment >= DAY
    }

    /// What the first period gives a player for a game of forty moves.
    pub(crate) fn time_for_forty_moves(&self) -> i64 {
        let Period { length, control } = self.0[0];
        let bases = if length == Length::Moves(1) { 40 } else { 1 };
        bases * control.base + 40 * control.increment
    }

    /// The period of the move with this number and, if the move is its last, the next period.
    fn around(&self, move_number: u32) -> (Period, Option<Period>) {
        let mut remaining = move_number;
        for pair in self.0.windows(2) {
            match pair[0].length {
                Length::Moves(moves) if remaining > moves => remaining -= moves,
                length => {
                    let is_last = length == Length::Moves(remaining);
                    return (pair[0], is_last.then_some(pair[1]));
                }
            }
        }
        let last = self.0[self.0.len() - 1];
        let repeats =
            matches!(last.length, Length::Moves(moves) if remaining.is_multiple_of(moves));
        (last, repeats.then_some(last))
    }

    /// How long a move took, from the mover's clock before and after it. `None` if the clocks do
    /// not tell.
    pub(crate) fn time_spent(
        &self,
        move_number: u32,
        before: i64,
        after: i64,
        gets_increment: bool,
    ) -> Option<i64> {
        let (period, next) = self.around(move_number);
        // A time for each move is set anew and not added, or is not shown on the clock at all.
        if matches!(period.length, Length::Moves(1) | Length::Sandglass) {
            return None;
        }
        let TimeControl {
            increment, delay, ..
        } = period.control;
        let mut fall = before - after + if gets_increment { increment } else { 0 };
        // Some clocks add the next period at this move, and others when the time runs out.
        // A clock that rose has added it, and one that shows less than the period has not.
        match next {
            Some(next) if fall < 0 => fall += next.control.base,
            Some(next) if after >= next.control.base => return None,
            _ => {}
        }
        if delay > 0 {
            // A clock that did not fall says only that the move was made within the delay.
            return (fall > 0).then_some(fall + delay);
        }
        let has_one_period = self.0.len() == 1 && period.length == Length::RestOfGame;
        (fall >= 0 || has_one_period).then_some(fall)
    }
}

/// The standard's periods, which are joined by colons.
fn in_seconds(text: &[u8]) -> Option<Vec<Period>> {
    let (rest, first) = period(text).ok()?;
    let is_bare = first.length == Length::RestOfGame && first.control.increment == 0;
    // `1:00` and `1:30:00` are times as a clock shows them, and not a period of one second.
    let is_clock_time = match rest {
        [b':', b'0', _, ..] | [b':', _, _] | [b':', _, _, b':' | b'+', ..] => is_bare,
        _ => false,
    };
    if is_clock_time {
        return None;
    }
    let colon = (inline_space, byte(b':'), inline_space);
    whole(separated_list1(colon, period), text)
}

fn period(input: &[u8]) -> Parsed<'_, Period> {
    let length = opt(alt((moves, value(Length::Sandglass, byte(b'*')))));
    let (rest, (length, base, extra)) = (length, thousandths, extra_time).parse(input)?;
    let period = Period {
        length: length.unwrap_or(Length::RestOfGame),
        control: TimeControl { base, ..extra },
    };
    Ok((rest, period))
}

/// The `40/` of `40/7200`.
fn moves(input: &[u8]) -> Parsed<'_, Length> {
    terminated(number, byte(b'/'))
        .map(Length::Moves)
        .parse(input)
}

/// An increment or a delay in seconds, or neither. The base is left at 0.
fn extra_time(input: &[u8]) -> Parsed<'_, TimeControl> {
    let seconds_after = |marks| {
        let separator = (inline_space, opt(any_of(&[b";", b","])), inline_space);
        let mark = (any_of(marks), opt(byte(b'/')), inline_space);
        opt(preceded((separator, mark), thousandths)).map(|time| time.unwrap_or(0))
    };
    let (rest, increment) = seconds_after(&[b"+", b"inc"]).parse(input)?;
    let (rest, delay) = seconds_after(&[b"d", b"D"]).parse(rest)?;
    let control = TimeControl {
        base: 0,
        increment,
        delay,
    };
    Ok((rest, control))
}

/// The US federation's form: periods in minutes, of which the last is `G/` or `SD/`, and then the
/// increment or delay of them all.
fn in_minutes(mut input: &[u8]) -> Parsed<'_, Vec<Period>> {
    let mut lengths = Vec::new();
    let separator = || (opt(any_of(&[b";", b","])), inline_space);
    while let Ok((rest, counted)) = terminated((moves, number), separator()).parse(input) {
        lengths.push(counted);
        input = rest;
    }
    let mark = (any_of(&[b"G", b"SD"]), opt(byte(b'/')));
    let (rest, (minutes, extra)) = preceded(mark, (number, extra_time)).parse(input)?;
    lengths.push((Length::RestOfGame, minutes));
    let periods = lengths.into_iter().map(|(length, minutes)| {
        let base = i64::from(minutes) * MINUTE;
        let control = TimeControl { base, ..extra };
        Period { length, control }
    });
    Ok((rest, periods.collect()))
}

/// `15 min. + 10 s. per move`, as broadcasts write it.
fn with_units(input: &[u8]) -> Parsed<'_, Vec<Period>> {
    let word = |spellings| {
        (
            inline_space,
            any_of(spellings),
            opt(byte(b'.')),
            inline_space,
        )
    };
    let minutes = terminated(thousandths, word(&[b"minutes", b"mins", b"min"]));
    let seconds = terminated(thousandths, word(&[b"seconds", b"secs", b"sec", b"s"]));
    let remarks = (
        opt(word(&[b"increment"])),
        opt(word(&[b"per move", b"/move"])),
        opt(word(&[b", starting from move 1", b"from move 1"])),
    );
    let increment = preceded(word(&[b"+"]), terminated(seconds, remarks));
    let (rest, (minutes, increment)) = (minutes, opt(increment)).parse(input)?;
    let control = TimeControl {
        base: minutes * 60,
        increment: increment.unwrap_or(0),
        delay: 0,
    };
    let length = Length::RestOfGame;
    Ok((rest, vec![Period { length, control }]))
}

fn days_per_move(input: &[u8]) -> Parsed<'_, Vec<Period>> {
    let words = (literal(" day"), opt(byte(b's')), literal(" per move"));
    let (rest, days) = terminated(number, words).parse(input)?;
    let control = TimeControl {
        base: i64::from(days) * DAY,
        ..TimeControl::default()
    };
    let length = Length::Moves(1);
    Ok((rest, vec![Period { length, control }]))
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
            ("2700d5", 2_700_000, 0),
            ("15 min. + 10 s. per move", 900_000, 10_000),
            ("5min+3sec increment", 300_000, 3000),
            ("G/90+30", 5_400_000, 30_000),
            ("40/120, SD/30; inc30", 7_200_000, 30_000),
            ("3 days per move", 259_200_000, 0),
            ("1/604800:0", 604_800_000, 0),
        ] {
            let period = TimeControl::first_period(text.as_bytes()).expect(text);
            assert_eq!((period.base, period.increment), (base, increment), "{text}");
        }
        for text in [
            "-",
            "?",
            "",
            "90 min + 30 s from move 15",
            "90 min/40 moves + 30 min",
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
    fn the_time_of_a_move_follows_from_its_period() {
        const CLASSICAL: &str = "40/6000:20/3000:900+30";
        for (control, move_number, before, after, wanted) in [
            (CLASSICAL, 59, 100, 95, Some(5)),
            (CLASSICAL, 61, 100, 95, Some(35)),
            (CLASSICAL, 40, 100, 3095, Some(5)),
            (CLASSICAL, 60, 100, 995, Some(5)),
            // This clock adds the next period later, when the time runs out.
            (CLASSICAL, 40, 100, 95, Some(5)),
            (CLASSICAL, 43, 10, 3005, None),
            // The move took either 5 seconds or 905.
            (CLASSICAL, 60, 2000, 1995, None),
            ("40/60", 80, 3, 62, Some(1)),
            ("2700d5", 2, 2700, 2690, Some(15)),
            ("G/45;d5", 2, 2700, 2690, Some(15)),
            ("G/45 d5", 2, 2700, 2700, None),
            ("40/120,SD/30;d5", 40, 100, 1890, Some(15)),
            ("1/86400", 2, 80_000, 70_000, None),
            ("1 day per move", 2, 80_000, 70_000, None),
            ("*180", 2, 180, 170, None),
        ] {
            let periods = Periods::read(control.as_bytes()).expect(control);
            let spent = periods.time_spent(move_number, before * 1000, after * 1000, true);
            let wanted = wanted.map(|seconds| seconds * 1000);
            assert_eq!(spent, wanted, "{control}, move {move_number}");
        }
    }
}
