//! Numbers, dates and truth values as tables spell them.

use std::cmp::Ordering;

use super::number;
use crate::{
    record::{CellKind, Row, without_time},
    syntax::tag_value::Date,
};

/// `None` for a cell that is no number, or that could be either of two. Only under semicolons is
/// `1.500` such a cell.
pub(super) fn cell_number(text: &str, kind: CellKind, row: &Row) -> Option<f64> {
    let text = text.trim();
    // A code such as `12e45` is no number, but `1e-05` and `1.4E3` are.
    let has_exponent = text.contains(['e', 'E']) && text.contains(['.', '+', '-']);
    if kind == CellKind::Number || has_exponent {
        return text.replace(',', ".").parse().ok();
    }
    match number(text) {
        Some(plain) if !row.has_decimal_comma || !text.contains('.') => Some(plain),
        _ => grouped_number(text),
    }
}

/// Reads `1 500`, `1.500,25`, `1,500.25` and `0,5`, but not `1.500` or `1,500`, each of which could
/// be 1500 or 1.5.
fn grouped_number(text: &str) -> Option<f64> {
    const MARKS: [char; 6] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\''];
    let digits = text.trim_start_matches(['+', '-']);
    let is_in_thousands = |whole: &str, mark: char| {
        let mut groups = whole.split(mark);
        let first = groups.next().unwrap_or_default();
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3 && !group.contains(MARKS))
    };
    let marks: Vec<char> = digits.chars().filter(|it| MARKS.contains(it)).collect();
    match marks[..] {
        [mark @ ('.' | ',')] if is_in_thousands(digits, mark) => None,
        ['.' | ','] => number(&text.replace(',', ".")),
        [mark, ..] if is_in_thousands(digits, mark) => number(&text.replace(mark, "")),
        [mark, .., point @ ('.' | ',')]
            if mark != point && is_in_thousands(digits.split(point).next()?, mark) =>
        {
            number(&text.replace(mark, "").replace(point, "."))
        }
        _ => None,
    }
}

/// How a date or a timestamp as ISO 8601 writes it compares with a wanted date or timestamp, in a
/// column of any name. `None` unless both are such.
pub(super) fn compare_dates(found: &str, wanted: &str) -> Option<Ordering> {
    let (found, wanted) = (found.as_bytes(), wanted.as_bytes());
    let (found_day, wanted_day) = (without_time(found), without_time(wanted));
    if !matches!(found_day, [_, _, _, _, b'-', _, _, b'-', _, _]) {
        return None;
    }
    let parts = |day| {
        Some(
            Date::lenient(day)?
                .parts()
                .into_iter()
                .map_while(|part| part),
        )
    };
    let wanted_parts: Vec<u32> = parts(wanted_day)?.collect();
    if wanted_parts.is_empty() {
        return None;
    }
    // The two are compared only as precisely as the wanted one is given, so a day includes all its
    // hours.
    let by_day = parts(found_day)?.take(wanted_parts.len()).cmp(wanted_parts);
    let wanted_time = wanted.get(wanted_day.len() + 1..).unwrap_or_default();
    let found_time = found.get(found_day.len() + 1..).unwrap_or(b"00:00:00");
    Some(by_day.then_with(|| found_time.iter().take(wanted_time.len()).cmp(wanted_time)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_with_marks_is_read_only_if_it_has_one_meaning() {
        for (text, expected) in [
            ("1 500", Some(1500.0)),
            ("1,500.25", Some(1500.25)),
            ("1 2", None),
            ("-0,5", Some(-0.5)),
            ("0.500", Some(0.5)),
            ("1.25", Some(1.25)),
            ("1.500,25", Some(1500.25)),
            ("1.500.000", Some(1_500_000.0)),
            ("1.500", None),
            ("-12,500", None),
            ("31.01.2020", None),
        ] {
            assert_eq!(grouped_number(text), expected, "{text}");
        }
    }

    #[test]
    fn a_timestamp_compares_as_far_as_the_wanted_one_goes() {
        for (wanted, expected) in [
            ("2020", Some(Ordering::Equal)),
            ("2020.1.31", Some(Ordering::Equal)),
            ("2020.02", Some(Ordering::Less)),
            ("2020-01-31 18:00", Some(Ordering::Greater)),
            ("2020-01-31 18:30", Some(Ordering::Equal)),
            ("soon", None),
        ] {
            assert_eq!(
                compare_dates("2020-01-31T18:30:05Z", wanted),
                expected,
                "{wanted}"
            );
        }
    }
}
