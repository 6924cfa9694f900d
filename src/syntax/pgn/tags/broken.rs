//! Tag pairs that depart from the grammar, but have one reading. No clean file gets here.

use nom::{
    Parser,
    branch::alt,
    combinator::{not, opt},
};

use super::{Tag, TagFlaw, TagName, is_name_byte, string_body};
use crate::syntax::{
    Span,
    leaf::{self, Parsed, byte, fail, inline_space, is_line_end, quote, run1, typographic_space},
    pgn::limits::MAX_BROKEN_TAG,
    text::character_length,
};

/// The most bytes in a name with spaces or accents. Anything longer is prose.
const LONGEST_SPACED_NAME: usize = 40;

/// Skips spaces of any kind, and says whether all were plain ones.
fn loose_space(mut input: &[u8]) -> Parsed<'_, bool> {
    let mut is_plain = true;
    input = inline_space(input)?.0;
    while let Ok((rest, ())) = typographic_space(input) {
        input = inline_space(rest)?.0;
        is_plain = false;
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
    let (rest, words) = leaf::run(&input[..input.len().min(LONGEST_SPACED_NAME)], |byte| {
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
pub(super) fn broken_tag<'a>(record: &[u8], input: &'a [u8], starts_line: bool) -> Parsed<'a, Tag> {
    let (at_name, (bracket, _)) = (opt(byte(b'[')), loose_space).parse(input)?;
    let (after_name, name) = match bracket {
        Some(()) => alt((spaced_name, loose_name)).parse(at_name)?,
        None => loose_name(at_name)?,
    };
    let (at_value, (is_plain_space, opening)) = (loose_space, opt(quote)).parse(after_name)?;
    let may_lack_quotes =
        starts_line && at_value.len() < after_name.len() && name[0].is_ascii_uppercase();
    let (rest, value) = match opening {
        Some(is_plain) => quoted_value(at_value, is_plain),
        None if may_lack_quotes => bare_value(at_value)?,
        None => return fail(),
    };
    let flaw = match value.flaw {
        None | Some(TagFlaw::Typography) if bracket.is_none() && starts_line => {
            TagFlaw::NoOpeningBracket
        }
        _ if bracket.is_none() => return fail(),
        Some(flaw) => flaw,
        None if is_plain_space && !name.iter().copied().all(is_name_byte) => TagFlaw::OddName,
        None => TagFlaw::Typography,
    };
    let span = |before: &[u8], after: &[u8]| Span::consumed(record, before, after);
    let tag = Tag {
        span: span(input, rest),
        name: span(at_name, after_name),
        value: span(at_value, &at_value[value.length..]),
        known: TagName::of(name),
        flaw: Some(flaw),
    };
    Ok((rest, tag))
}

/// Where a value ends, and what is wrong with it or with what closes it.
struct Value {
    length: usize,
    flaw: Option<TagFlaw>,
}

impl Value {
    fn flawed(length: usize, flaw: TagFlaw) -> Value {
        let flaw = Some(flaw);
        Value { length, flaw }
    }
}

/// What follows the tag, and its value. That runs to the first quote that a bracket follows,
/// without running into the next tag or line.
fn quoted_value(input: &[u8], opens_plainly: bool) -> (&[u8], Value) {
    let mut length = 0;
    while let rest @ [first, ..] = &input[length..]
        && !is_line_end(*first)
        && length < MAX_BROKEN_TAG
    {
        if let Ok((after, (closes_plainly, ..))) = (quote, loose_space, byte(b']')).parse(rest) {
            let flaw = match &input[..length] {
                _ if !opens_plainly || !closes_plainly => Some(TagFlaw::Typography),
                [.., b'\\'] => Some(TagFlaw::TrailingBackslash),
                _ if string_body(input).is_ok_and(|(_, body)| body.len() < length) => {
                    Some(TagFlaw::UnescapedQuote)
                }
                _ => None,
            };
            return (after, Value { length, flaw });
        }
        let mut next_tag = (byte(b'['), loose_name, byte(b' '), quote, not(byte(b']')));
        if next_tag.parse(rest).is_ok() {
            break;
        }
        length += character_length(rest);
    }
    unclosed_value(input, length)
}

/// As `quoted_value`, where no quote and bracket stand in the `length` bytes that are left for it.
fn unclosed_value(input: &[u8], length: usize) -> (&[u8], Value) {
    let line = input[..length].trim_ascii_end();
    let rest = &input[line.len()..];
    if let Some(found) = value_before_other_text(input, line.len()) {
        return found;
    }
    match line {
        [value @ .., b']'] => return (rest, Value::flawed(value.len(), TagFlaw::NoClosingQuote)),
        [value @ .., b'"'] => return (rest, Value::flawed(value.len(), TagFlaw::NoClosingBracket)),
        _ => {}
    }
    let mut second_line = (leaf::line_end, run1(|byte| !b"\"[\r\n".contains(&byte)));
    if let Ok((at_quote, _)) = second_line.parse(&input[length..])
        && let Some(after) = at_quote.strip_prefix(b"\"]")
    {
        let length = input.len() - at_quote.len();
        return (after, Value::flawed(length, TagFlaw::LineBreak));
    }
    (rest, Value::flawed(line.len(), TagFlaw::Unfinished))
}

/// A value that is closed by the only other quote in the first `length` bytes, with text after it.
fn value_before_other_text(input: &[u8], length: usize) -> Option<(&[u8], Value)> {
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
    Some((&input[value.len() + 1..], Value::flawed(value.len(), flaw)))
}

/// `[Round 1]` or `[Event Open"]`, with nothing else on the line.
fn bare_value(input: &[u8]) -> Parsed<'_, Value> {
    let (rest, (value, ())) = (run1(|byte| !b"[]\r\n".contains(&byte)), byte(b']')).parse(input)?;
    if !matches!(inline_space(rest)?.0, [] | [b'\n' | b'\r', ..]) {
        return fail();
    }
    let length = value.strip_suffix(b"\"").unwrap_or(value).len();
    Ok((rest, Value::flawed(length, TagFlaw::NoQuotes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flaw_keeps_the_value() {
        for (text, flaw, value) in [
            (
                r#"[Event "A "B" C"]"#,
                TagFlaw::UnescapedQuote,
                r#"A "B" C"#,
            ),
            (r#"[Site "C:\"]"#, TagFlaw::TrailingBackslash, r"C:\"),
            ("[Event “A”]", TagFlaw::Typography, "A"),
            (r#"Event "A"]"#, TagFlaw::NoOpeningBracket, "A"),
            (r#"[Event "A""#, TagFlaw::NoClosingBracket, "A"),
            (r#"[Event "A]"#, TagFlaw::NoClosingQuote, "A"),
            (r#"[Event "A [Site "B"]"#, TagFlaw::Unfinished, "A"),
            ("[Round 1]", TagFlaw::NoQuotes, "1"),
            (r#"[White "A" (GM)]"#, TagFlaw::TextAfterValue, "A"),
            ("[Event \"A\r\nB\"]", TagFlaw::LineBreak, "A B"),
            (r#"[White Elo "9"]"#, TagFlaw::OddName, "9"),
        ] {
            let record = text.as_bytes();
            let (_, tag) = broken_tag(record, record, true).unwrap();
            assert_eq!(tag.flaw, Some(flaw), "{text}");
            assert_eq!(tag.text(record), value.as_bytes(), "{text}");
        }
    }

    #[test]
    fn in_mid_line_a_tag_needs_its_bracket_and_its_quote() {
        for text in [&b"Event \"A\"]"[..], b"[Round 1]"] {
            assert!(broken_tag(text, text, false).is_err());
        }
    }
}
