//! The order of names and of times of day, which is not that of their bytes.

use nom::{
    Parser,
    combinator::{opt, verify},
    sequence::preceded,
};

use crate::syntax::{
    leaf::{self, byte, number},
    text::without_accents,
};

/// Text that sorts as in the index of a book: accents, capitals and apostrophes do not count, and
/// a surname comes before any longer one that starts with it.
pub(super) fn as_in_index(text: &str) -> String {
    let plain = without_accents(text).to_lowercase();
    let letters = plain.chars().filter_map(|letter| match letter {
        '\'' | '’' => None,
        ',' => Some('\u{1}'),
        '-' => Some(' '),
        // Russian lists do not tell these two apart, and the first has a later code than `я`.
        'ё' => Some('е'),
        other => Some(other),
    });
    letters.collect()
}

/// A time as a clock shows it: `9:05`, `21:00:09 PST` or `9:05:03 PM`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimeOfDay {
    pub(super) seconds: u64,
    /// The name of a zone, a fraction of a second, or nothing.
    pub(super) suffix: String,
}

impl TimeOfDay {
    pub(super) fn read(text: &str) -> Option<TimeOfDay> {
        let part = || {
            let digits = verify(
                leaf::run1(|byte| byte.is_ascii_digit()),
                |digits: &[u8]| matches!(digits, [b'0'..=b'5', _]),
            );
            preceded(byte(b':'), digits.and_then(number))
        };
        let (rest, (hours, minutes, seconds)) =
            (number, part(), opt(part())).parse(text.as_bytes()).ok()?;
        let rest = text[text.len() - rest.len()..].trim_start();
        let (first_word, others) = rest.split_once(' ').unwrap_or((rest, ""));
        let (hours, suffix) = match first_word {
            "AM" | "am" => (hours % 12, others),
            "PM" | "pm" => (hours % 12 + 12, others),
            _ => (hours, rest),
        };
        // Words after it make it a title, such as `10:30 Blitz`.
        if suffix.contains(char::is_lowercase) {
            return None;
        }
        Some(TimeOfDay {
            seconds: u64::from(hours) * 3600 + u64::from(minutes * 60 + seconds.unwrap_or(0)),
            suffix: suffix.to_owned(),
        })
    }
}
