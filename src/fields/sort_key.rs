//! A field's value as bytes that sort as the values compare.

use super::{
    Field, Scale, View,
    compare::{dotted_numbers, number},
    of_tags::SPEEDS,
    order::{TimeOfDay, as_in_index},
};
use crate::syntax::{
    tag_value::{self, Date},
    time_control::TimeControl,
};

/// The first byte of a key, or of a part of a date. It is never inverted, so what is unknown is
/// last either way.
const KNOWN: u8 = 0;
const UNKNOWN: u8 = 1;

impl Field {
    /// Appends bytes whose order is that of the values, with absent and unknown ones last.
    /// No key is the start of another, so the keys of several fields can be joined.
    pub(crate) fn sort_key(&self, view: &View<'_>, is_descending: bool, out: &mut Vec<u8>) {
        let field = self.in_record(view.record);
        let text = field.text(view).unwrap_or_default();
        let mut key = Key { out, is_descending };
        if self.name() == "speed"
            && let Some(rank) = SPEEDS.iter().position(|speed| *speed == text)
        {
            // From the fastest, and before any other value that a tag of this name has.
            return key.part(Some(vec![0, 0, rank as u8]));
        }
        let scale = match field.scale() {
            // Some records may have a tag of this name instead, whose values are ordered so.
            Scale::Number if field.namesake().is_some() => Scale::Mixed,
            scale => scale,
        };
        key.value(&scale, text.trim());
    }
}

struct Key<'a> {
    out: &'a mut Vec<u8>,
    is_descending: bool,
}

impl Key<'_> {
    fn value(&mut self, scale: &Scale, text: &str) {
        if tag_value::is_unknown(text.as_bytes()) {
            return self.out.push(UNKNOWN);
        }
        let bytes = match scale {
            Scale::Date => {
                let date = Date::lenient(text.as_bytes()).unwrap_or_default();
                for part in date.parts() {
                    self.part(part.map(|part| part.to_be_bytes().to_vec()));
                }
                return;
            }
            Scale::Number | Scale::NumericTag => number(text).map(ordered_number),
            Scale::TimeControl => TimeControl::first_period(text.as_bytes()).map(|period| {
                [period.base, period.increment, period.delay]
                    .map(i64::to_be_bytes)
                    .concat()
            }),
            Scale::Boolean | Scale::Choice(_) | Scale::Text => Some(ordered_text(text)),
            Scale::Words => Some(ordered_words(text)),
            // Numbers come first, then dotted numbers, then times of day, then other text.
            Scale::Round | Scale::Mixed => Some(match (number(text), dotted_numbers(text)) {
                (Some(number), _) if *scale == Scale::Mixed => {
                    [vec![0], ordered_number(number)].concat()
                }
                (_, Some(parts)) => [vec![1], ordered_parts(&parts)].concat(),
                _ => match TimeOfDay::read(text) {
                    Some(time) => [
                        vec![2],
                        time.seconds.to_be_bytes().to_vec(),
                        ordered_text(&time.suffix),
                    ]
                    .concat(),
                    None => [vec![3], ordered_words(text)].concat(),
                },
            }),
        };
        self.part(bytes);
    }

    fn part(&mut self, bytes: Option<Vec<u8>>) {
        let Some(bytes) = bytes else {
            return self.out.push(UNKNOWN);
        };
        self.out.push(KNOWN);
        let mask = if self.is_descending { 0xff } else { 0 };
        self.out.extend(bytes.iter().map(|byte| byte ^ mask));
    }
}

/// The bits of positive floats are in order already. Those of negative ones are in reverse, and
/// have to come first.
fn ordered_number(number: f64) -> Vec<u8> {
    let bits = if number < 0.0 {
        !number.to_bits()
    } else {
        number.to_bits() | 1 << 63
    };
    bits.to_be_bytes().to_vec()
}

/// UTF-8 has no byte 255, so adding 1 frees the 0 to mark the end.
fn ordered_text(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| byte + 1).chain([0]).collect()
}

/// Two spellings that an index would not tell apart still stay apart, each with its own records.
fn ordered_words(text: &str) -> Vec<u8> {
    [ordered_text(&as_in_index(text)), ordered_text(text)].concat()
}

/// A 1 before each part and a 0 at the end, so that `2` comes before `2.1`.
fn ordered_parts(parts: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.push(1);
        bytes.extend(part.to_be_bytes());
    }
    bytes.push(0);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fields::Target;

    fn key(tag: &str, text: &str, is_descending: bool) -> Vec<u8> {
        let mut out = Vec::new();
        let mut key = Key {
            out: &mut out,
            is_descending,
        };
        key.value(&Scale::of_tag(tag), text);
        out
    }

    #[test]
    fn keys_sort_as_values_compare_with_the_unknown_last() {
        for (tag, ascending) in [
            ("Round", &["2", "2.9", "2.10", "10", "final"][..]),
            ("WhiteRatingDiff", &["-12", "-3", "0", "+4", "11"]),
            ("Date", &["1999.12.31", "2000.1.5", "2000.01.20"]),
            ("TimeControl", &["60+0", "180", "180+2", "40/7200:3600"]),
            ("Event", &["9", "10.5", "Cup", "Cup A", "Éire", "Final"]),
            (
                "EndTime",
                &["12:30 AM", "9:05:03 PST", "10:15", "1:00 PM", "21:00:09"],
            ),
            (
                "White",
                &[
                    "Anand",
                    "Ávila",
                    "de Firmian",
                    "Giri",
                    "Łasker",
                    "Oates",
                    "O'Kelly",
                ],
            ),
            (
                "White",
                &["Van, Z", "van Wely, L", "Van-Zon, A", "Vanek, A"],
            ),
        ] {
            for pair in ascending.windows(2) {
                let later = Target::parse(tag, &Scale::of_tag(tag), pair[1], true).unwrap();
                assert!(
                    later.compare(pair[0]).is_none_or(|order| order.is_lt()),
                    "{pair:?}"
                );
                assert!(
                    key(tag, pair[0], false) < key(tag, pair[1], false),
                    "{pair:?}"
                );
                assert!(
                    key(tag, pair[0], true) > key(tag, pair[1], true),
                    "{pair:?}"
                );
                for is_descending in [false, true] {
                    assert!(key(tag, pair[1], is_descending) < key(tag, "?", is_descending));
                }
            }
        }
        assert!(key("Date", "2000.01.01", true) < key("Date", "2000.??.??", true));
        assert!(key("Date", "2000.??.??", true) < key("Date", "1999.01.01", true));
    }
}
