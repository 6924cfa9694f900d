//! Comparing dates of which parts may be unknown.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::syntax::tag_value::Date;

/// Whether a date has not yet begun anywhere on Earth, whatever its unknown parts are. Without
/// `now`, the system's clock is read.
pub(crate) fn is_in_future(date: Date, now: Option<SystemTime>) -> bool {
    match (earliest_day(date), latest_today(now)) {
        (Some(day), Some(today)) => day > today,
        _ => false,
    }
}

/// Today in the time zone that is furthest ahead, counted from 1 January 1970.
fn latest_today(now: Option<SystemTime>) -> Option<i64> {
    const HOUR: u64 = 60 * 60;
    // WebAssembly in a browser has no clock that Rust can read, and asking for one panics.
    let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
    let now = now.or_else(|| has_clock.then(SystemTime::now))?;
    let seconds = now.duration_since(UNIX_EPOCH).ok()?.as_secs();
    Some(((seconds + 14 * HOUR) / (24 * HOUR)) as i64)
}

/// The first day that fits a date which exists, counted from 1 January 1970. `None` if the year is
/// unknown.
pub(crate) fn earliest_day(date: Date) -> Option<i64> {
    const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_days_through = |year: i64| year / 4 - year / 100 + year / 400;
    let year = i64::from(date.year?);
    let month = date.month.unwrap_or(1) as usize;
    let last_february = if month > 2 { year } else { year - 1 };
    let leap_days = leap_days_through(last_february) - leap_days_through(1969);
    let day = i64::from(date.day.unwrap_or(1));
    Some(365 * (year - 1970) + leap_days + DAYS_BEFORE_MONTH[month - 1] + day - 1)
}

/// Whether `date` comes before `other`, whatever their unknown parts are.
pub(crate) fn is_before(date: Date, other: Date) -> bool {
    for parts in date.parts().into_iter().zip(other.parts()) {
        match parts {
            (Some(part), Some(other)) if part == other => {}
            (Some(part), Some(other)) => return part < other,
            _ => return false,
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn date(text: &str) -> Date {
        Date::standard(text.as_bytes()).unwrap()
    }

    /// The numbers are those of `date -u -d DAY +%s`, divided by 86,400.
    #[test]
    fn days_count_as_unix_time_does() {
        for (text, day) in [
            ("1970.01.01", 0),
            ("1969.12.31", -1),
            ("2000.02.29", 11_016),
            ("2000.03.01", 11_017),
            ("2024.??.??", 19_723),
        ] {
            assert_eq!(earliest_day(date(text)), Some(day), "{text}");
        }
    }

    #[test]
    fn an_unknown_part_decides_nothing() {
        assert!(is_before(date("2020.04.??"), date("2020.05.01")));
        assert!(!is_before(date("2020.??.??"), date("2020.05.01")));
        assert!(!is_before(date("2020.05.01"), date("2020.05.01")));
    }
}
