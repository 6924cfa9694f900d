//! Tag pairs.

mod broken;
mod usual;

use std::borrow::Cow;

use wide::u8x16;

use self::broken::broken_tag;
pub(super) use self::usual::usual_tags;
use crate::syntax::{
    Span,
    leaf::{self, Parsed, byte, fail, is_line_end, is_space, lanes_between, lanes_of},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub(crate) span: Span,
    pub(crate) name: Span,
    /// Between the quotes, with its escapes as written.
    pub(crate) value: Span,
    pub(crate) known: TagName,
    pub(crate) flaw: Option<TagFlaw>,
}

/// The tags that something reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagName {
    Event,
    Site,
    Date,
    Round,
    White,
    Black,
    Result,
    Fen,
    SetUp,
    Variant,
    WhiteElo,
    BlackElo,
    Eco,
    Opening,
    TimeControl,
    PlyCount,
    EventDate,
    UtcDate,
    Other,
}

impl TagName {
    /// The seven tags that every archived game has, in their order.
    pub(crate) const ROSTER: [(TagName, &str); 7] = [
        (TagName::Event, "Event"),
        (TagName::Site, "Site"),
        (TagName::Date, "Date"),
        (TagName::Round, "Round"),
        (TagName::White, "White"),
        (TagName::Black, "Black"),
        (TagName::Result, "Result"),
    ];

    /// The tags without which the moves mean something else.
    pub(crate) const SETUP: [(TagName, &str); 3] = [
        (TagName::Fen, "FEN"),
        (TagName::SetUp, "SetUp"),
        (TagName::Variant, "Variant"),
    ];

    #[inline(always)]
    fn of(name: &[u8]) -> TagName {
        match name {
            b"Event" => TagName::Event,
            b"Site" => TagName::Site,
            b"Date" => TagName::Date,
            b"Round" => TagName::Round,
            b"White" => TagName::White,
            b"Black" => TagName::Black,
            b"Result" => TagName::Result,
            b"WhiteElo" => TagName::WhiteElo,
            b"BlackElo" => TagName::BlackElo,
            b"ECO" => TagName::Eco,
            b"Opening" => TagName::Opening,
            b"TimeControl" => TagName::TimeControl,
            b"PlyCount" => TagName::PlyCount,
            b"EventDate" => TagName::EventDate,
            b"UTCDate" => TagName::UtcDate,
            // Names are case-sensitive, but to skip a `Fen` tag would be to replay from the wrong
            // position.
            _ if name.eq_ignore_ascii_case(b"FEN") => TagName::Fen,
            _ if name.eq_ignore_ascii_case(b"SetUp") => TagName::SetUp,
            _ if name.eq_ignore_ascii_case(b"Variant") => TagName::Variant,
            _ => TagName::Other,
        }
    }
}

/// How a tag that could still be read departs from the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagFlaw {
    UnescapedQuote,
    TrailingBackslash,
    /// Curly quotes or no-break spaces.
    Typography,
    NoOpeningBracket,
    NoClosingBracket,
    NoClosingQuote,
    /// Neither the quote nor the bracket is closed.
    Unfinished,
    NoQuotes,
    /// `[White "Alpha" (GM)]`. The tag's span ends at its closing quote.
    TextAfterValue,
    LineBreak,
    OddName,
}

impl Tag {
    #[inline]
    pub(crate) fn text(self, record: &[u8]) -> Cow<'_, [u8]> {
        let value = self.value.of(record);
        if self.flaw != Some(TagFlaw::LineBreak) {
            return unescape(value);
        }
        let lines: Vec<&[u8]> = value
            .split(|&byte| is_line_end(byte))
            .filter(|line| !line.is_empty())
            .map(<[u8]>::trim_ascii)
            .collect();
        unescape(&lines.join(&b' ')).into_owned().into()
    }
}

/// Resolves `\"` and `\\`. Any other backslash stands for itself.
#[inline]
pub(crate) fn unescape(mut escaped: &[u8]) -> Cow<'_, [u8]> {
    if !escaped.contains(&b'\\') {
        return escaped.into();
    }
    let mut text = Vec::with_capacity(escaped.len());
    while let [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] = escaped {
        text.push(*byte);
        escaped = rest;
    }
    text.into()
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The lanes whose bytes `is_name_byte` accepts.
#[inline(always)]
fn name_lanes(block: u8x16) -> u8x16 {
    // The two cases of a letter differ in one bit: `E` is 0x45, and 0x45 | 0x20 is `e`.
    let letters = lanes_between(block | u8x16::splat(0x20), b'a', b'z');
    letters | lanes_between(block, b'0', b'9') | lanes_of(block, b"_")
}

#[inline(always)]
fn name(input: &[u8]) -> Parsed<'_, &[u8]> {
    match leaf::run_until(input, |block| !name_lanes(block)) {
        (_, []) => fail(),
        split => Ok(split),
    }
}

/// `expected`, after any white space.
#[inline(always)]
fn after_space<'a>(expected: u8) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    #[inline(always)]
    move |input: &'a [u8]| {
        byte(expected)(input).or_else(|_| byte(expected)(leaf::run(input, is_space).0))
    }
}

/// The inside of a string, up to its closing quote.
#[inline(always)]
fn string_body(input: &[u8]) -> Parsed<'_, &[u8]> {
    let mut rest = input;
    loop {
        rest = match leaf::run_until(rest, |block| lanes_of(block, b"\"\\\n\r")).0 {
            rest @ [b'"', ..] => return Ok((rest, &input[..input.len() - rest.len()])),
            [b'\\', b'"' | b'\\', after @ ..] | [b'\\', after @ ..] => after,
            _ => return fail(),
        };
    }
}

/// A tag pair as the standard has it. `input` is a remainder of `record`.
#[inline(always)]
pub(super) fn standard_tag<'a>(record: &[u8], input: &'a [u8]) -> Parsed<'a, Tag> {
    let at_name = leaf::run(byte(b'[')(input)?.0, is_space).0;
    let (after_name, name) = name(at_name)?;
    let (at_value, ()) =
        leaf::literal(" \"")(after_name).or_else(|_| after_space(b'"')(after_name))?;
    let (after_value, _) = string_body(at_value)?;
    let (rest, ()) = after_space(b']')(byte(b'"')(after_value)?.0)?;
    let span = |before: &[u8], after: &[u8]| Span::consumed(record, before, after);
    let tag = Tag {
        span: span(input, rest),
        name: span(at_name, after_name),
        value: span(at_value, after_value),
        known: TagName::of(name),
        flaw: None,
    };
    Ok((rest, tag))
}

/// A tag pair, whole or broken. Only where it `starts_line` may it lack its opening bracket or its
/// quotes.
pub(super) fn any_tag<'a>(record: &[u8], input: &'a [u8], starts_line: bool) -> Parsed<'a, Tag> {
    standard_tag(record, input).or_else(|_| broken_tag(record, input, starts_line))
}

pub(crate) fn starts_with_tag(text: &[u8]) -> bool {
    any_tag(text, text, false).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_agrees_with_testing_each_byte() {
        for byte in 0..=255 {
            assert_eq!(name(&[byte]).is_ok(), is_name_byte(byte), "{byte:#x}");
        }
    }

    #[test]
    fn only_quotes_and_backslashes_are_escaped() {
        let text = br#"[ Site  "a\"b\\c\d" ]"#;
        let (rest, tag) = standard_tag(text, text).unwrap();
        assert_eq!((rest.len(), tag.known), (0, TagName::Site));
        assert_eq!(*tag.text(text), *br#"a"b\c\d"#);
    }

    #[test]
    fn only_the_tags_that_set_the_start_are_known_in_any_case() {
        assert_eq!(TagName::of(b"Fen"), TagName::Fen);
        assert_eq!(TagName::of(b"VARIANT"), TagName::Variant);
        assert_eq!(TagName::of(b"white"), TagName::Other);
    }
}
