//! The values of the tags that have a grammar.

use std::fmt;

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    multi::separated_list1,
    sequence::preceded,
};

use super::leaf::{Parsed, any_of, byte, class, digit, number, run1, whole};
use crate::board::Variant;

/// A date of which any part may be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Date {
    pub(crate) year: Option<u32>,
    pub(crate) month: Option<u32>,
    pub(crate) day: Option<u32>,
}

impl Date {
    /// Exactly `YYYY.MM.DD`, with `?` for unknown digits.
    #[inline]
    pub(crate) fn standard(text: &[u8]) -> Option<Date> {
        let [year @ .., b'.', m1, m2, b'.', d1, d2] = text else {
            return None;
        };
        let part = |digits: &[u8]| whole(date_part, digits);
        if year.len() != 4 {
            return None;
        }
        Some(Date {
            year: part(year)?,
            month: part(&[*m1, *m2])?,
            day: part(&[*d1, *d2])?,
        })
    }

    /// Any date that starts with its year (`1982`, `2020.1.5`, `2020-01-05`), or Europe's `5.1.2020`.
    /// With slashes or hyphens and the year last, it could be read two ways.
    pub(crate) fn lenient(text: &[u8]) -> Option<Date> {
        let next = || opt(preceded(any_of(&[b".", b"-", b"/"]), date_part)).map(Option::flatten);
        let (mut year, month, mut day) = whole((date_part, next(), next()), text)?;
        if day >= Some(1000) && !text.iter().any(|byte| b"-/".contains(byte)) {
            (year, day) = (day, year);
        }
        year.is_none_or(|year| (1000..=9999).contains(&year))
            .then_some(Date { year, month, day })
    }

    /// Whether some day of the calendar fits.
    #[inline]
    pub(crate) fn exists(self) -> bool {
        let is_leap = |year: u32| {
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
        };
        let days = match self.month {
            Some(2) => 28 + u32::from(self.year.is_none_or(is_leap)),
            Some(4 | 6 | 9 | 11) => 30,
            Some(1..=12) | None => 31,
            Some(_) => return false,
        };
        self.day.is_none_or(|day| (1..=days).contains(&day))
    }

    pub(crate) fn parts(self) -> [Option<u32>; 3] {
        [self.year, self.month, self.day]
    }
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: Option<u32>, width: usize| {
            part.map_or("?".repeat(width), |part| format!("{part:0width$}"))
        };
        write!(
            formatter,
            "{}.{}.{}",
            part(self.year, 4),
            part(self.month, 2),
            part(self.day, 2)
        )
    }
}

#[inline]
fn date_part(input: &[u8]) -> Parsed<'_, Option<u32>> {
    run1(|byte| byte.is_ascii_digit() || byte == b'?')
        .map(|digits| whole(number, digits))
        .parse(input)
}

#[inline]
pub(crate) fn count(text: &[u8]) -> Option<u32> {
    whole(number, text)
}

/// Whether a tag of this name holds a whole number.
pub(crate) fn is_numeric(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("elo") || name.ends_with("ratingdiff") || name == "plycount"
}

/// Whether the text is one of the ways in which exports say that a value is not known.
pub(crate) fn is_unknown(text: &[u8]) -> bool {
    text.iter().all(|byte| b"?-. ".contains(byte))
        || [&b"unknown"[..], b"none", b"n/a", b"unrated"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
}

/// What follows the letter and two digits of an opening code.
#[inline]
pub(crate) fn eco_suffix(text: &[u8]) -> Option<&[u8]> {
    (
        class(|byte| matches!(byte, b'A'..=b'E').then_some(())),
        digit,
        digit,
    )
        .parse(text)
        .ok()
        .map(|(rest, _)| rest)
}

/// Whether the text is a time control as section 9.6.1 of the standard defines it.
pub(crate) fn is_standard_time_control(text: &[u8]) -> bool {
    let positive = || number.map_opt(|count| (count > 0).then_some(()));
    let period = alt((
        any_of(&[b"?", b"-"]),
        preceded(byte(b'*'), positive()),
        value((), (positive(), opt((any_of(&[b"/", b"+"]), positive())))),
    ));
    whole(separated_list1(byte(b':'), period), text).is_some()
}

/// The rules that a Variant tag names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct VariantTag {
    pub(crate) variant: Variant,
    pub(crate) chess960: bool,
}

impl VariantTag {
    /// `None` for a game whose rules are not known.
    #[inline]
    pub(crate) fn of(text: &[u8]) -> Option<VariantTag> {
        match Variant::ALL
            .into_iter()
            .find(|variant| variant.title().as_bytes() == text)
        {
            Some(variant) => Some(VariantTag {
                variant,
                chess960: false,
            }),
            None => VariantTag::of_other_spelling(text),
        }
    }

    /// What to write in the tag.
    pub(crate) fn text(self) -> String {
        match (self.variant, self.chess960) {
            (Variant::Standard, true) => "Chess960".to_owned(),
            (variant, true) => format!("{} 960", variant.title()),
            (variant, false) => variant.title().to_owned(),
        }
    }

    fn of_other_spelling(text: &[u8]) -> Option<VariantTag> {
        let is_significant = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let name: Vec<u8> = text
            .iter()
            .filter(is_significant)
            .map(u8::to_ascii_lowercase)
            .collect();
        let name = without_word(&name, b"chess");
        // `Crazyhouse960`, `Atomic Chess960`.
        let base = without_word(without_word(name, b"960"), b"chess");
        let mut chess960 = name.starts_with(b"960") || name.ends_with(b"960");
        let variant = match base {
            b"" | b"standard" | b"std" | b"normal" | b"regular" | b"orthodox" | b"classical"
            | b"classic" | b"traditional" | b"western" | b"international" | b"fide"
            | b"default" | b"none" => Variant::Standard,
            // Servers name the start or the speed where they would name a variant.
            b"fromposition" | b"position" | b"setup" | b"odds" | b"handicap" | b"thematic"
            | b"rapid" | b"blitz" | b"bullet" | b"ultrabullet" | b"lightning" | b"untimed"
            | b"correspondence" | b"daily" | b"live" => Variant::Standard,
            b"9lx"
            | b"frc"
            | b"dfrc"
            | b"fischer"
            | b"fischerandom"
            | b"fischerrandom"
            | b"fisherrandom"
            | b"doublefischerrandom"
            | b"freestyle"
            | b"wildfr" => {
                chess960 = true;
                Variant::Standard
            }
            b"crazyhouse" | b"house" | b"zh" => Variant::Crazyhouse,
            b"atomic" | b"atom" => Variant::Atomic,
            b"anti" => Variant::Antichess,
            b"horde" => Variant::Horde,
            b"racingkings" | b"racing" | b"race" => Variant::RacingKings,
            b"kingofthehill" | b"koth" => Variant::KingOfTheHill,
            b"threecheck" | b"3check" => Variant::ThreeCheck,
            _ => return None,
        };
        Some(VariantTag { variant, chess960 })
    }
}

fn without_word<'a>(name: &'a [u8], word: &[u8]) -> &'a [u8] {
    let name = name.strip_suffix(word).unwrap_or(name);
    name.strip_prefix(word).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_exists_if_some_day_fits_what_is_known() {
        let exists = |text: &str| Date::standard(text.as_bytes()).unwrap().exists();
        assert!(exists("2000.02.29") && exists("????.02.29") && exists("2023.??.31"));
        assert!(!exists("1900.02.29") && !exists("2023.04.31") && !exists("2023.13.??"));
    }

    #[test]
    fn a_loose_date_must_have_one_reading() {
        let read = |text: &str| Date::lenient(text.as_bytes()).map(|date| date.to_string());
        assert_eq!(read("2020-1-5").unwrap(), "2020.01.05");
        assert_eq!(read("1982").unwrap(), "1982.??.??");
        assert_eq!(read("5.1.2020").unwrap(), "2020.01.05");
        assert_eq!(read("5/1/2020"), None);
    }

    #[test]
    fn a_variant_tag_may_add_chess960_to_any_rules() {
        let rules =
            |text: &str| VariantTag::of(text.as_bytes()).map(|tag| (tag.variant, tag.chess960));
        assert_eq!(rules("From Position"), Some((Variant::Standard, false)));
        assert_eq!(rules("Fischerandom"), Some((Variant::Standard, true)));
        assert_eq!(rules("Atomic Chess960"), Some((Variant::Atomic, true)));
        assert_eq!(rules("Bughouse"), None);
    }
}
