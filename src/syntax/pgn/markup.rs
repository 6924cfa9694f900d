//! What clings to a game that was copied out of a forum, a web page, a string or a URL.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag_no_case,
    combinator::{opt, value, verify},
    multi::many1_count,
    sequence::delimited,
};

use super::{Wrapper, limits::LOOKAHEAD};
use crate::syntax::{
    Span,
    leaf::{self, Parsed, any_of, byte, fail, inline_space, is_line_end, literal, run1},
    san::lenient_move,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Markup {
    /// `<br />`
    HtmlTag,
    /// `&nbsp;`
    HtmlEntity,
    /// `\n` or `\"`, as in a JSON string.
    StringEscape,
    /// `%20`, or `+` for a space.
    UrlEncoding,
    /// `>` at the start of a line, as in a reply to an e-mail.
    Quotation,
}

/// `[pgn]`, `[/pgn]`, `<pgn>`, `[code]` or Markdown's fence.
pub(super) fn wrapper(input: &[u8]) -> Parsed<'_, Wrapper> {
    if !matches!(input, [b'[' | b'<' | b'`', ..]) {
        return fail();
    }
    let pgn = || tag_no_case(&b"pgn"[..]);
    let name = || alt((pgn(), tag_no_case(&b"code"[..])));
    let options = (any_of(&[b" ", b"="]), text_before(b']'));
    alt((
        value(
            Wrapper::Opening,
            (byte(b'['), name(), opt(options), byte(b']')),
        ),
        value(Wrapper::Closing, (literal("[/"), name(), byte(b']'))),
        value(Wrapper::Opening, (byte(b'<'), pgn(), byte(b'>'))),
        value(Wrapper::Closing, (literal("</"), pgn(), byte(b'>'))),
        value(Wrapper::Opening, (literal("```"), pgn())),
        value(Wrapper::Fence, literal("```")),
    ))
    .parse(input)
}

/// Up to 200 bytes of the line, before `end`.
fn text_before<'a>(end: u8) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input: &'a [u8]| {
        let window = &input[..input.len().min(200)];
        let text = leaf::run(window, |byte| byte != end && !is_line_end(byte)).1;
        Ok((&input[text.len()..], ()))
    }
}

fn html_tag(input: &[u8]) -> Parsed<'_, ()> {
    let heading = (any_of(&[b"h", b"H"]), leaf::digit);
    let name = alt((
        value((), heading),
        value((), run1(|byte| byte.is_ascii_alphabetic())),
    ));
    let attributes = (any_of(&[b" ", b"/"]), text_before(b'>'));
    value(
        (),
        (
            byte(b'<'),
            opt(byte(b'/')),
            name,
            opt(attributes),
            byte(b'>'),
        ),
    )
    .parse(input)
}

/// One or more HTML tags in a row.
pub(super) fn html_tags(input: &[u8]) -> Parsed<'_, ()> {
    value((), many1_count((inline_space, html_tag))).parse(input)
}

fn entity(input: &[u8]) -> Parsed<'_, ()> {
    let name = verify(
        run1(|byte| byte.is_ascii_alphanumeric()),
        |name: &[u8]| (2..=8).contains(&name.len()),
    );
    value(
        (),
        delimited((byte(b'&'), opt(byte(b'#'))), name, byte(b';')),
    )
    .parse(input)
}

/// `%5B`, and the byte that it stands for. Only the bytes that PGN needs encoded count.
fn percent_code(input: &[u8]) -> Parsed<'_, u8> {
    let [b'%', high, low, rest @ ..] = input else {
        return fail();
    };
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    match digit(high)
        .zip(digit(low))
        .map(|(high, low)| (16 * high + low) as u8)
    {
        Some(code) if b" \n\r[]\"+/{}=#".contains(&code) => Ok((rest, code)),
        _ => fail(),
    }
}

/// One piece of markup, and the byte to read in its place.
fn markup(input: &[u8]) -> Parsed<'_, (Markup, u8)> {
    match input {
        [b'<', ..] => value((Markup::HtmlTag, b' '), html_tag).parse(input),
        [b'&', ..] if input.starts_with(b"&quot;") => Ok((&input[6..], (Markup::HtmlEntity, b'"'))),
        [b'&', ..] => value((Markup::HtmlEntity, b' '), entity).parse(input),
        [b'\\', b'n' | b'r', rest @ ..] => Ok((rest, (Markup::StringEscape, b' '))),
        [b'\\', b'"', rest @ ..] => Ok((rest, (Markup::StringEscape, b'"'))),
        [b'%', ..] => percent_code
            .map(|code| (Markup::UrlEncoding, code))
            .parse(input),
        // The first plus of `+e4+`.
        [b'+', rest @ ..] => match lenient_move(rest) {
            Ok((after, _)) if rest[..rest.len() - after.len()].ends_with(b"+") => {
                Ok((rest, (Markup::UrlEncoding, b' ')))
            }
            _ => fail(),
        },
        _ => fail(),
    }
}

/// The first markup that starts early in `span` of `text`. It may end after the span, since a
/// space or a semicolon ends a token but not `<br />` or `&nbsp;`.
pub(crate) fn find_markup(text: &[u8], span: Span) -> Option<(Span, Markup)> {
    span.range().take(LOOKAHEAD).find_map(|at| {
        if text[at] == b'>' && text[..at].last().is_none_or(|&byte| is_line_end(byte)) {
            return Some((Span::new(at, at + 1), Markup::Quotation));
        }
        let (rest, (kind, _)) = markup(&text[at..]).ok()?;
        Some((Span::consumed(text, &text[at..], rest), kind))
    })
}

/// The start of `text` with its markup decoded, to see whether there is a game in it.
pub(crate) fn without_markup(text: &[u8]) -> Vec<u8> {
    let mut rest = &text[..text.len().min(LOOKAHEAD)];
    let mut plain = Vec::new();
    while let [first, after @ ..] = rest {
        match markup(rest) {
            Ok((after, (_, byte))) => {
                plain.push(byte);
                rest = after;
            }
            Err(_) => {
                plain.push(if *first == b'+' { b' ' } else { *first });
                rest = after;
            }
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<(&str, Markup)> {
        let (span, kind) = find_markup(text.as_bytes(), Span::new(0, text.len()))?;
        Some((&text[span.range()], kind))
    }

    #[test]
    fn each_kind_is_found() {
        assert_eq!(found("e5<br />"), Some(("<br />", Markup::HtmlTag)));
        assert_eq!(found("e4&#160;e5"), Some(("&#160;", Markup::HtmlEntity)));
        assert_eq!(found(r"\n\n1."), Some((r"\n", Markup::StringEscape)));
        assert_eq!(found("e4%20e5"), Some(("%20", Markup::UrlEncoding)));
        assert_eq!(found("e4+e5+2.Nf3"), Some(("+", Markup::UrlEncoding)));
    }

    #[test]
    fn ordinary_text_is_no_markup() {
        for text in ["a < b > c", "Q&A;", "100%", "+0.35", "<e4>"] {
            assert_eq!(found(text), None, "{text}");
        }
    }

    #[test]
    fn decoding_shows_the_game() {
        assert_eq!(without_markup(b"%5BRound+%221%22%5D"), b"[Round \"1\"]");
    }
}
