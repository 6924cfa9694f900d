//! One token of movetext, as far as it can be told without knowing what came before.

use nom::{
    Parser,
    branch::alt,
    combinator::{not, opt, value},
    sequence::terminated,
};

use super::{
    TokenKind,
    comment::plain_comment,
    glyph::{glyph, standard_nag},
    marker::outcome,
};
use crate::syntax::{
    leaf::{self, Parsed, any_of, byte, class, fail, literal, number, run1, typographic_space},
    san::{lenient_move, standard_move},
    text::character_length,
};

/// The tokens that make up nearly all of a clean file, chosen by their first byte.
#[inline(always)]
pub(super) fn common_token(input: &[u8]) -> Parsed<'_, TokenKind> {
    match input.first() {
        Some(b'A'..=b'h') => standard_move.map(TokenKind::Move).parse(input),
        Some(b'1'..=b'9') => move_number(input),
        Some(b'{') => plain_comment(input),
        _ => fail(),
    }
}

#[inline(always)]
pub(super) fn move_number(input: &[u8]) -> Parsed<'_, TokenKind> {
    terminated(number, (byte(b'.'), opt(literal("..")))).map(TokenKind::Number).parse(input)
}

/// Any token but a comment. It always consumes something from input that is not blank.
pub(super) fn any_token(input: &[u8]) -> (&[u8], TokenKind) {
    let ellipsis = any_of(const { &["…".as_bytes(), b"\x85"] });
    let mut known = alt((
        outcome.map(|outcome| TokenKind::Marker(Some(outcome))),
        standard_nag,
        value(TokenKind::Stray, any_of(&[b"(=)", b","])),
        value(TokenKind::Open, byte(b'(')),
        value(TokenKind::Close, byte(b')')),
        standard_move.map(TokenKind::Move),
        terminated(lenient_move, move_end).map(TokenKind::Move),
        move_number,
        terminated(number, word_end).map(TokenKind::Number),
        value(TokenKind::Dots, run1(|byte| byte == b'.')),
        value(TokenKind::Typography, alt((typographic_space, ellipsis))),
        glyph,
    ));
    known.parse(input).unwrap_or_else(|_| (unknown(input), TokenKind::Unknown))
}

/// The moves of a short list, which may have numbers, annotations and a result among them. An error is any other word.
pub(crate) fn bare_moves(mut text: &[u8]) -> impl Iterator<Item = Result<&[u8], &[u8]>> {
    std::iter::from_fn(move || {
        loop {
            let start = Some(leaf::skip_blank(text)).filter(|start| !start.is_empty())?;
            let kind;
            (text, kind) = plain_comment(start).unwrap_or_else(|_| any_token(start));
            let word = &start[..start.len() - text.len()];
            match kind {
                TokenKind::Move(_) => return Some(Ok(word)),
                TokenKind::Unknown | TokenKind::Open | TokenKind::Close => return Some(Err(word)),
                _ => {}
            }
        }
    })
}

fn is_delimiter(byte: u8) -> bool {
    b"{}()[;".contains(&byte)
}

fn word_end(input: &[u8]) -> Parsed<'_, ()> {
    let ends =
        leaf::word(input, is_delimiter).1.is_empty() || input.starts_with("…".as_bytes()) || input.starts_with(b"\x85");
    if ends { Ok((input, ())) } else { fail() }
}

/// Succeeds, consuming nothing, where a move may end. `Rxg20-1` and `Nf65.` have lost a space but not their meaning.
pub(super) fn move_end(input: &[u8]) -> Parsed<'_, ()> {
    let punctuation = class(|byte| b"!?$,.\0".contains(&byte).then_some(()));
    // An `N` that touches a move could be a promotion as well as a novelty.
    let symbol = value((), (not(byte(b'N')), glyph));
    alt((word_end, punctuation, value((), outcome), value((), move_number), symbol)).parse(input).map(|_| (input, ()))
}

fn unknown(input: &[u8]) -> &[u8] {
    let rest = &input[character_length(input)..];
    if input[0] == b'}' { rest } else { leaf::word(rest, is_delimiter).0 }
}
