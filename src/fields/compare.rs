//! How the values of a field compare with one that a user has written.

use std::cmp::Ordering;

use super::{
    cells::compare_dates,
    order::{TimeOfDay, as_in_index},
};
use crate::{
    record::without_time,
    syntax::{
        tag_value::{self, Date},
        text::excerpt,
        time_control::TimeControl,
    },
};

/// The order that a field's values have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Boolean,
    Number,
    /// A tag that holds a number, or says that it is unknown.
    NumericTag,
    Date,
    /// Part by part: round 1.10 is the tenth board, and not round 1.1.
    Round,
    TimeControl,
    Choice(Vec<&'static str>),
    /// Notation, which is ordered by its bytes.
    Text,
    /// Ordered as in the index of a book.
    Words,
    /// Any other tag: numbers as numbers, times of day as times, and all else as words.
    Mixed,
}

impl Scale {
    pub(super) fn of_tag(name: &str) -> Scale {
        match name.to_ascii_lowercase().as_str() {
            "round" => Scale::Round,
            "timecontrol" | "whitetimecontrol" | "blacktimecontrol" => Scale::TimeControl,
            name if name.ends_with("date") => Scale::Date,
            name if tag_value::is_numeric(name) => Scale::NumericTag,
            _ => Scale::Mixed,
        }
    }
}

/// What a field is compared with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Number(f64),
    Date(Date),
    TimeControl(TimeControl),
    Time(TimeOfDay),
    Text(String),
    /// As `Text`, but in the order of an index.
    Words(String),
}

impl Target {
    /// Reads `text` as a value of the field `name`. `is_ordered` says that it is for more than a
    /// test of equality.
    pub(crate) fn parse(
        name: &str,
        scale: &Scale,
        text: &str,
        is_ordered: bool,
    ) -> Result<Target, String> {
        let text = text.trim();
        let as_text = if is_ordered && *scale != Scale::Text {
            Target::Words(text.to_owned())
        } else {
            Target::Text(text.to_owned())
        };
        let is_not = |what: &str| {
            let (name, text) = (excerpt(name.as_bytes()), excerpt(text.as_bytes()));
            format!("`{name}` is {what}, and `{text}` is not")
        };
        let one_of = |choices: &[&str]| match choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text))
        {
            None => Err(is_not(&format!("one of {}", choices.join(", ")))),
            Some(_) if is_ordered => {
                Err(format!("the values of `{name}` have no order; use = or !="))
            }
            Some(choice) => Ok(Target::Text((*choice).to_owned())),
        };
        match scale {
            Scale::Boolean => one_of(&["true", "false"]),
            Scale::Choice(choices) => one_of(choices),
            Scale::Text | Scale::Words => Ok(as_text),
            Scale::NumericTag | Scale::Date if tag_value::is_unknown(text.as_bytes()) => {
                Ok(as_text)
            }
            Scale::Number | Scale::NumericTag => match number(text) {
                Some(number) => Ok(Target::Number(number)),
                None => Err(is_not("a number")),
            },
            Scale::Date => match Date::lenient(text.as_bytes()) {
                Some(date) if date.year.is_some() && date.exists() => Ok(Target::Date(date)),
                _ => Err(is_not("a date such as 2020.01.31, 2020.01 or 2020")),
            },
            // Two controls with several periods are equal only if all of those are.
            Scale::TimeControl if !is_ordered && text.contains(['/', ':', '*']) => Ok(as_text),
            Scale::TimeControl => match TimeControl::first_period(text.as_bytes()) {
                Some(period) => Ok(Target::TimeControl(period)),
                None if is_ordered => Err(is_not("seconds and an increment, such as 180+2")),
                None => Ok(as_text),
            },
            Scale::Round if text.contains('.') => Ok(as_text),
            Scale::Round | Scale::Mixed => Ok(number(text)
                .map(Target::Number)
                .or_else(|| TimeOfDay::read(text).map(Target::Time))
                .unwrap_or(as_text)),
        }
    }

    /// How `found` compares with this. `None` if it is no number, date or time control where one is
    /// asked for.
    pub(crate) fn compare(&self, found: &str) -> Option<Ordering> {
        let found = found.trim();
        match self {
            Target::Number(wanted) => match number(found) {
                Some(found) => found.partial_cmp(wanted),
                // It is no date either. Unknown ratings are common, and the next case is slow.
                None if !found.contains('-') => None,
                // A year, or a month such as 2020.10, has been taken for a number.
                None => compare_dates(found, format!("{wanted:.2}").trim_end_matches(".00")),
            },
            Target::TimeControl(wanted) => {
                Some(TimeControl::first_period(found.as_bytes())?.cmp(wanted))
            }
            // A time that is asked for without a zone matches in any zone.
            Target::Time(wanted) => {
                let found = TimeOfDay::read(found)?;
                let by_seconds = found.seconds.cmp(&wanted.seconds);
                Some(match wanted.suffix.as_str() {
                    "" => by_seconds,
                    suffix => by_seconds.then(found.suffix.as_str().cmp(suffix)),
                })
            }
            Target::Text(wanted) | Target::Words(wanted) => {
                if let Some(wanted) = dotted_numbers(wanted)
                    && let Some(found) = dotted_numbers(found)
                {
                    return Some(found.cmp(&wanted));
                }
                // pandas writes `True`, and spreadsheets `TRUE`.
                let is_both = |word: &str| {
                    found.eq_ignore_ascii_case(word) && wanted.eq_ignore_ascii_case(word)
                };
                if is_both("true") || is_both("false") {
                    return Some(Ordering::Equal);
                }
                compare_dates(found, wanted).or_else(|| {
                    let by_index = match self {
                        Target::Words(_) => as_in_index(found).cmp(&as_in_index(wanted)),
                        _ => Ordering::Equal,
                    };
                    Some(by_index.then(found.cmp(wanted)))
                })
            }
            // Dates are compared only as precisely as the wanted one is given, so `2020` is the
            // whole year. If a part that would decide is unknown, the comparison fails.
            Target::Date(wanted) => {
                let found = Date::lenient(without_time(found.as_bytes()))?;
                for (found, wanted) in found.parts().into_iter().zip(wanted.parts()) {
                    let Some(wanted) = wanted else { break };
                    if found? != wanted {
                        return Some(found?.cmp(&wanted));
                    }
                }
                Some(Ordering::Equal)
            }
        }
    }
}

/// Plain decimals only: `inf` and `1e5` are words.
pub(crate) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_plain = |byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte);
    if !text.bytes().all(is_plain) {
        return None;
    }
    text.parse().ok()
}

/// The parts of a text such as `2.10`.
pub(super) fn dotted_numbers(text: &str) -> Option<Vec<u64>> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    text.split('.').map(|part| part.parse().ok()).collect()
}
