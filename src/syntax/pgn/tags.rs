//! Tag pairs.

use std::borrow::Cow;

use nom::{
    Parser,
    branch::alt,
    combinator::{cond, not, opt},
};
use wide::u8x16;

use super::limits::MAX_BROKEN_TAG;
use crate::syntax::{
    Span,
    leaf::{
        self, Parsed, byte, fail, inline_space, is_line_end, is_space, lanes_between, lanes_of,
        quote, run1, typographic_space,
    },
    text::character_length,
};

#[derive(Clone, Copy, Debug)]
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
            // Names are case-sensitive, but to skip a `Fen` tag would be to replay from the wrong position.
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

#[inline(always)]
fn name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let letters = |block: u8x16| lanes_between(block | u8x16::splat(0x20), b'a', b'z');
    match leaf::run_until(input, |block| {
        !(letters(block) | lanes_between(block, b'0', b'9') | lanes_of(block, b"_"))
    }) {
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
    let (name, known) = (span(at_name, after_name), TagName::of(name));
    Ok((
        rest,
        Tag {
            span: span(input, rest),
            name,
            value: span(at_value, after_value),
            known,
            flaw: None,
        },
    ))
}

/// A tag pair, whole or broken. Only where it `starts_line` may it lack its opening bracket or its quotes.
pub(super) fn any_tag<'a>(record: &[u8], input: &'a [u8], starts_line: bool) -> Parsed<'a, Tag> {
    standard_tag(record, input).or_else(|_| broken_tag(record, input, starts_line))
}

pub(crate) fn starts_with_tag(text: &[u8]) -> bool {
    any_tag(text, text, false).is_ok()
}

fn loose_space(mut input: &[u8]) -> Parsed<'_, bool> {
    let mut is_plain = true;
    input = inline_space(input)?.0;
    while let Ok((rest, ())) = typographic_space(input) {
        (input, is_plain) = (inline_space(rest)?.0, false);
    }
    Ok((input, is_plain))
}

fn loose_name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (rest, _) = (
        leaf::class(|byte| byte.is_ascii_alphabetic().then_some(())),
        opt(run1(|byte| is_name_byte(byte) || b"-+.:#".contains(&byte))),
    )
        .parse(input)?;
    Ok((rest, &input[..input.len() - rest.len()]))
}

/// `White Elo` or `Schwärz`, if a whole value follows.
fn spaced_name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (rest, words) = leaf::run(&input[..input.len().min(40)], |byte| {
        is_name_byte(byte) || byte == b' ' || !byte.is_ascii()
    });
    let name = words.trim_ascii_end();
    (byte(b'"'), string_body, leaf::literal("\"]")).parse(&input[words.len()..])?;
    let is_typographic = (0..name.len()).any(|at| typographic_space(&name[at..]).is_ok());
    if rest.is_empty() || is_typographic || !name.first().is_some_and(u8::is_ascii_alphabetic) {
        fail()
    } else {
        Ok((&input[name.len()..], name))
    }
}

#[cold]
fn broken_tag<'a>(record: &[u8], input: &'a [u8], starts_line: bool) -> Parsed<'a, Tag> {
    let (at_name, (bracket, _)) = (opt(byte(b'[')), loose_space).parse(input)?;
    let (after_name, name) = alt((
        cond(bracket.is_some(), spaced_name).map_opt(|name| name),
        loose_name,
    ))
    .parse(at_name)?;
    let (at_value, (is_plain_space, opening)) = (loose_space, opt(quote)).parse(after_name)?;
    let (value_length, rest, flaw) = match opening {
        Some(is_plain) => quoted_value(at_value, is_plain),
        None if starts_line
            && at_value.len() < after_name.len()
            && name[0].is_ascii_uppercase() =>
        {
            bare_value(at_value)?
        }
        None => return fail(),
    };
    let flaw = match flaw {
        None | Some(TagFlaw::Typography) if bracket.is_none() && starts_line => {
            TagFlaw::NoOpeningBracket
        }
        _ if bracket.is_none() => return fail(),
        Some(flaw) => flaw,
        None if is_plain_space && !name.iter().copied().all(is_name_byte) => TagFlaw::OddName,
        None => TagFlaw::Typography,
    };
    let span = |before: &[u8], after: &[u8]| Span::consumed(record, before, after);
    let value = span(at_value, &at_value[value_length..]);
    Ok((
        rest,
        Tag {
            span: span(input, rest),
            name: span(at_name, after_name),
            value,
            known: TagName::of(name),
            flaw: Some(flaw),
        },
    ))
}

/// The length of the value, what follows the tag, and the flaw in its end.
type ValueEnd<'a> = (usize, &'a [u8], Option<TagFlaw>);

/// The value runs to the first quote that a bracket follows, without running into the next tag or line.
fn quoted_value(input: &[u8], opens_plainly: bool) -> ValueEnd<'_> {
    let mut at = 0;
    while let rest @ [first, ..] = &input[at..]
        && !is_line_end(*first)
        && at < MAX_BROKEN_TAG
    {
        if let Ok((after, (closes_plainly, ..))) = (quote, loose_space, byte(b']')).parse(rest) {
            let flaw = match &input[..at] {
                _ if !opens_plainly || !closes_plainly => Some(TagFlaw::Typography),
                [.., b'\\'] => Some(TagFlaw::TrailingBackslash),
                _ if string_body(input).is_ok_and(|(_, body)| body.len() < at) => {
                    Some(TagFlaw::UnescapedQuote)
                }
                _ => None,
            };
            return (at, after, flaw);
        }
        if (byte(b'['), loose_name, byte(b' '), quote, not(byte(b']')))
            .parse(rest)
            .is_ok()
        {
            break;
        }
        at += character_length(rest);
    }
    let line = input[..at].trim_ascii_end();
    let rest = &input[line.len()..];
    if let Some(end) = value_before_other_text(input, line.len()) {
        return end;
    }
    match line {
        [value @ .., b']'] => (value.len(), rest, Some(TagFlaw::NoClosingQuote)),
        [value @ .., b'"'] => (value.len(), rest, Some(TagFlaw::NoClosingBracket)),
        _ => match (
            leaf::line_end,
            run1(|byte| !b"\"[\r\n".contains(&byte)),
            byte(b'"'),
            byte(b']'),
        )
            .parse(&input[at..])
        {
            Ok((after, _)) => (
                input.len() - after.len() - 2,
                after,
                Some(TagFlaw::LineBreak),
            ),
            Err(_) => (line.len(), rest, Some(TagFlaw::Unfinished)),
        },
    }
}

/// A value that is closed by the only other quote in the first `length` bytes, with text after it.
fn value_before_other_text(input: &[u8], length: usize) -> Option<ValueEnd<'_>> {
    let (at_quote, value) = string_body(&input[..length]).ok()?;
    let other = &at_quote[1..];
    if other.contains(&b'"') || other.first().is_none_or(u8::is_ascii_alphanumeric) {
        return None;
    }
    // Without a bracket, the text is what follows the tag, which may be the moves.
    let flaw = match memchr::memchr2(b']', b'{', other) {
        Some(at) if other[at] == b']' => TagFlaw::TextAfterValue,
        _ => TagFlaw::NoClosingBracket,
    };
    Some((value.len(), &input[value.len() + 1..], Some(flaw)))
}

/// `[Round 1]` or `[Event Open"]`, with nothing else on the line.
fn bare_value(input: &[u8]) -> Result<ValueEnd<'_>, nom::Err<()>> {
    let (rest, (value, ())) = (run1(|byte| !b"[]\r\n".contains(&byte)), byte(b']')).parse(input)?;
    if !matches!(inline_space(rest)?.0, [] | [b'\n' | b'\r', ..]) {
        return Err(nom::Err::Error(()));
    }
    Ok((
        value.strip_suffix(b"\"").unwrap_or(value).len(),
        rest,
        Some(TagFlaw::NoQuotes),
    ))
}
