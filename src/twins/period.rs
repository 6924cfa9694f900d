//! What a Date tag says about the day of a game, and whether two such tags can both be true.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64;

use crate::syntax::tag_value::{Date, is_unknown};

/// No real year has five digits.
const FIRST_FALSE_YEAR: u16 = 10_000;

/// A date of which any part may be unknown. Those whose year is known sort first, by that year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Period {
    /// How many years after `year` are possible too: 99 for `19??`.
    more_years: u16,
    year: u16,
    /// These two are 0 if they are unknown.
    month: u8,
    day: u8,
}

impl Period {
    pub(super) const UNKNOWN: Period = Period {
        more_years: u16::MAX,
        year: 0,
        month: 0,
        day: 0,
    };

    pub(super) fn parse(text: &[u8]) -> Period {
        let text = text.trim_ascii();
        // Some programs write zeros for what they do not know.
        if is_unknown(text) || text.iter().all(|byte| b"0.".contains(byte)) {
            return Period::UNKNOWN;
        }
        Period::read(text).unwrap_or_else(|| Period::unreadable(text))
    }

    fn read(text: &[u8]) -> Option<Period> {
        let date = Date::lenient(text)?;
        let (year, more_years) = match (date.year, text) {
            (Some(year), _) => (year as u16, 0),
            (None, [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'?', ..]) => (first_year(text), 9),
            (None, [b'1' | b'2', b'0'..=b'9', b'?', b'?', ..]) => (first_year(text), 99),
            (None, _) => (0, u16::MAX),
        };
        Some(Period {
            more_years,
            year,
            month: date.month.unwrap_or(0).try_into().ok()?,
            day: date.day.unwrap_or(0).try_into().ok()?,
        })
    }

    /// A date such as `01.05.23` agrees only with itself and with none, so its hash stands for it.
    fn unreadable(text: &[u8]) -> Period {
        let [low, high, month, day, ..] = xxh3_64(text).to_le_bytes();
        Period {
            more_years: 0,
            year: FIRST_FALSE_YEAR + u16::from_le_bytes([low, high]) / 2,
            month,
            day,
        }
    }

    fn last_year(self) -> u16 {
        self.year.saturating_add(self.more_years)
    }

    /// Whether some day fits both.
    pub(super) fn agrees_with(self, other: Period) -> bool {
        let agree = |one: u8, other: u8| one == other || one == 0 || other == 0;
        self.year <= other.last_year()
            && other.year <= self.last_year()
            && agree(self.month, other.month)
            && agree(self.day, other.day)
    }

    /// Where the periods lie in sorted order that may agree with this one: those of its own years,
    /// and those whose year is not known.
    pub(super) fn neighbourhoods(self) -> [RangeInclusive<Period>; 2] {
        let bound = |more_years, year, rest| Period {
            more_years,
            year,
            month: rest,
            day: rest,
        };
        [
            bound(0, self.year, 0)..=bound(0, self.last_year(), u8::MAX),
            bound(1, 0, 0)..=bound(u16::MAX, u16::MAX, u8::MAX),
        ]
    }

    pub(super) fn to_bytes(self) -> [u8; 6] {
        let ([a, b], [c, d]) = (self.more_years.to_le_bytes(), self.year.to_le_bytes());
        [a, b, c, d, self.month, self.day]
    }

    pub(super) fn from_bytes([a, b, c, d, month, day]: [u8; 6]) -> Period {
        Period {
            more_years: u16::from_le_bytes([a, b]),
            year: u16::from_le_bytes([c, d]),
            month,
            day,
        }
    }
}

/// 1900 for a text that starts with `19??`.
fn first_year(text: &[u8]) -> u16 {
    let digits = text[..4].iter().map(|&byte| match byte {
        b'?' => 0,
        digit => u16::from(digit - b'0'),
    });
    digits.fold(0, |year, digit| 10 * year + digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_agree_unless_known_parts_differ() {
        for (one, other, expected) in [
            ("1923.??.??", "1923.05.01", true),
            ("1923", "1923-5-1", true),
            ("1923.00.00", "1923.05.01", true),
            ("????.05.01", "1923.05.??", true),
            ("19??.??.??", "1923.05.01", true),
            ("0000.00.00", "1923.05.01", true),
            ("?", "01.05.23", true),
            ("01.05.23", "01.05.23", true),
            ("01.05.23", "02.05.23", false),
            ("1923.05.01", "1923.05.02", false),
            ("1923.??.01", "1924.05.01", false),
            ("????.06.??", "1923.05.01", false),
            ("192?.??.??", "1930.05.01", false),
        ] {
            let [first, second] = [one, other].map(|text| Period::parse(text.as_bytes()));
            for (first, second) in [(first, second), (second, first)] {
                assert_eq!(first.agrees_with(second), expected, "{one} and {other}");
                let near = first.neighbourhoods();
                assert!(!expected || near.iter().any(|range| range.contains(&second)));
            }
        }
    }
}
