//! What a date tag says about the day of a game, and whether two such tags can both be true.

use crate::syntax::tag_value::Date;

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// A date of which any part may be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Period {
    /// They differ for `19??`.
    first_year: u32,
    last_year: u32,
    month: Option<u32>,
    day: Option<u32>,
}

/// Whether some day fits both texts, or with `allows_next_day` two days in a row do. An empty text
/// fits any, and one that cannot be read only itself.
pub(super) fn dates_fit(one: &str, other: &str, allows_next_day: bool) -> bool {
    if one == other || one.is_empty() || other.is_empty() {
        return true;
    }
    let (one, other) = (readings(one), readings(other));
    let fit = |one: &Period, other: &Period| {
        one.overlaps(*other)
            || allows_next_day && (one.next_day() == Some(*other) || other.next_day() == Some(*one))
    };
    match (&one[..], &other[..]) {
        // `01/05/2021` is not `05/01/2021`, whichever comes first in both.
        ([one, _], [other, _]) => fit(one, other),
        _ => one.iter().any(|one| other.iter().any(|it| fit(one, it))),
    }
}

/// Whether the text names a single day.
pub(super) fn is_exact(text: &str) -> bool {
    let readings = readings(text);
    readings.first().and_then(|it| it.next_day()).is_some()
}

/// How many of the year, the month and the day are known.
pub(super) fn known_parts(text: &str) -> usize {
    let parts = |period: &Period| [period.year(), period.month, period.day];
    let first = readings(text).first().map(parts);
    first.into_iter().flatten().flatten().count()
}

/// If two dates fit, then a path of one starts with a path of the other.
pub(super) fn paths(text: &str) -> Vec<Vec<u8>> {
    let readings = readings(text);
    if readings.is_empty() {
        return vec![text.into()];
    }
    let with_next = |period: Period| [Some(period), period.next_day()];
    let path = |period: Period| {
        let parts = [period.year(), period.month, period.day].into_iter();
        let known = parts.map_while(|part| part);
        known.flat_map(u32::to_le_bytes).collect()
    };
    let periods = readings.into_iter().flat_map(with_next).flatten();
    periods.map(path).collect()
}

/// Two if the day and the month could be either way round, and none if the text is no date.
fn readings(text: &str) -> Vec<Period> {
    // A time may follow, as in `2021-05-01T10:00:00Z`.
    let before_time = text.split_once(':').map(|(front, _)| front);
    let date = before_time.and_then(|front| front.rsplit_once(['T', ' ']));
    let parts: Vec<&str> = date
        .map_or(text, |(date, _)| date)
        .split(['.', '-', '/', ' ', ','])
        .filter(|part| !part.is_empty())
        .collect();
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    let orders = match parts[..] {
        [year] if year.len() == 4 => vec![[year, "?", "?"]],
        [all] if all.len() == 8 && all.is_ascii() => vec![[&all[..4], &all[4..6], &all[6..]]],
        [year, month] | [month, year] if is_year(year) => vec![[year, month, "?"]],
        [year, month, day] if is_year(year) => vec![[year, month, day]],
        [month, day, year] if is_word(month) => vec![[year, month, day]],
        [day, month, year] if is_word(month) || text.contains('.') => vec![[year, month, day]],
        [day, month, year] => vec![[year, month, day], [year, day, month]],
        _ => Vec::new(),
    };
    orders.into_iter().filter_map(Period::read).collect()
}

fn is_year(part: &str) -> bool {
    part.len() == 4 && part.bytes().all(|c| c.is_ascii_digit() || c == b'?')
}

/// `Some(None)` if it is not known, for which some programs write zeros.
fn number(part: &str) -> Option<Option<u32>> {
    if part.contains('?') {
        return Some(None);
    }
    Some(Some(part.parse().ok()?).filter(|&number| number > 0))
}

impl Period {
    fn read([year, month, day]: [&str; 3]) -> Option<Period> {
        let year = if year == "0000" { "????" } else { year };
        let start = month.get(..3).unwrap_or_default();
        let named = MONTHS.iter().position(|it| it.eq_ignore_ascii_case(start));
        let period = Period {
            first_year: year.replace('?', "0").parse().ok()?,
            last_year: year.replace('?', "9").parse().ok()?,
            month: named.map_or(number(month), |index| Some(Some(index as u32 + 1)))?,
            day: number(day)?,
        };
        (is_year(year) && period.exists()).then_some(period)
    }

    fn year(self) -> Option<u32> {
        (self.first_year == self.last_year).then_some(self.first_year)
    }

    fn exists(self) -> bool {
        let (year, month, day) = (self.year(), self.month, self.day);
        Date { year, month, day }.exists()
    }

    fn overlaps(self, other: Period) -> bool {
        let agree = |one: Option<u32>, other| one.zip(other).is_none_or(|(a, b)| a == b);
        self.first_year <= other.last_year
            && other.first_year <= self.last_year
            && agree(self.month, other.month)
            && agree(self.day, other.day)
    }

    /// `None` unless this is a single day.
    fn next_day(self) -> Option<Period> {
        let (year, month, day) = (self.year()?, self.month?, self.day?);
        let later = [
            (year, month, day + 1),
            (year, month + 1, 1),
            (year + 1, 1, 1),
        ];
        let periods = later.map(|(year, month, day)| Period {
            first_year: year,
            last_year: year,
            month: Some(month),
            day: Some(day),
        });
        periods.into_iter().find(|period| period.exists())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_fit_unless_known_parts_differ() {
        for (one, other, expected) in [
            ("1923.??.??", "1923.05.01", true),
            ("1923", "1923-5-1", true),
            ("1923.00.00", "1923.05.01", true),
            ("????.05.01", "1923.05.??", true),
            ("19??.??.??", "1923.05.01", true),
            ("0000.00.00", "1923.05.01", true),
            ("", "01.05.23", true),
            ("01.05.23", "01.05.23", true),
            ("01.05.1923", "1923.05.01", true),
            ("05/01/1923", "1923.05.01", true),
            ("1 May 1923", "May 1, 1923", true),
            ("19230501", "1923-05-01T10:00:00Z", true),
            ("01.05.23", "02.05.23", false),
            ("10.01.1983", "16.06.1986", false),
            ("05.01.1923", "1923.05.01", false),
            ("05/01/1923", "01/05/1923", false),
            ("1923.05.01", "1923.05.03", false),
            ("1923.??.01", "1924.05.01", false),
            ("????.06.??", "1923.05.01", false),
            ("192?.??.??", "1930.05.01", false),
        ] {
            for (one, other) in [(one, other), (other, one)] {
                assert_eq!(dates_fit(one, other, true), expected, "{one} and {other}");
                let meet = |a: &Vec<u8>, b: &Vec<u8>| a.starts_with(b) || b.starts_with(a);
                let is_met = |a| paths(other).iter().any(|b| meet(a, b));
                assert!(!expected || paths(one).iter().any(is_met));
            }
        }
    }

    #[test]
    fn the_next_day_fits_only_if_that_is_allowed() {
        for (one, other) in [
            ("2023.02.28", "2023.03.01"),
            ("2024.02.29", "2024.02.28"),
            ("31.12.2023", "2024.01.01"),
        ] {
            assert!(dates_fit(one, other, true) && !dates_fit(one, other, false));
        }
        assert!(!dates_fit("2024.02.28", "2024.03.01", true));
    }
}
