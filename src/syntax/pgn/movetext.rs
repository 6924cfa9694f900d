//! One token of movetext, as far as it can be read without knowing what came before.

use nom::{
    Offset, Parser,
    branch::alt,
    combinator::{not, opt, value},
    sequence::{preceded, terminated},
};

use super::{
    CommentKind, GameSyntax, Token, TokenKind,
    boundary::Gap,
    comment::plain_comment,
    glyph::{bracketed_suffix, diagram_mark, glyph, standard_nag},
    marker::{outcome, unmistakable_score},
};
use crate::syntax::{
    Span,
    command::{clocks_comment, lichess_comment},
    leaf::{
        self, Parsed, byte, class, dash, digit, fail, literal, number, run1, typographic_space,
    },
    san::{lenient_move, plain_move, standard_move},
    text::character_length,
};

/// How much text `common_tokens` looks at for one token. With the length known, the leaves need no
/// bounds checks.
const WINDOW: usize = 48;
/// How much text `common_tokens` reads in one call, so that its caller can see a game grow too
/// large.
const MOST_AT_ONCE: usize = 64 << 10;

const LICHESS: TokenKind = TokenKind::Comment(CommentKind::Lichess);

/// The hot loop: reads on from `at` through the tokens that make up nearly all of a clean file,
/// choosing a parser by the first byte. It stops at any other token, at a `1.` that could start
/// another game, and shortly before the end of `text`.
#[inline(never)]
pub(super) fn common_tokens(text: &[u8], mut at: usize, game: &mut GameSyntax) -> usize {
    let GameSyntax { tokens, plies, .. } = game;
    let Some(last_window) = text.len().checked_sub(WINDOW) else {
        return at;
    };
    let last_window = last_window.min(at + MOST_AT_ONCE);
    let push = |tokens: &mut Vec<Token>, start: usize, rest: &[u8], kind: TokenKind| {
        let end = text.offset(rest);
        tokens.push(Token {
            span: Span::new(start, end),
            kind,
        });
        end
    };
    while at <= last_window {
        let window = &text[at..][..WINDOW];
        // The space after a token is skipped in an arm of its own: a processor can run ahead of a
        // branch, but not of a sum.
        at = match window[0] {
            // The capitals and the files a to h, as one range.
            b'@'..=b'h' => match plain_move(window) {
                Ok((rest, written)) => {
                    *plies += 1;
                    let next = push(tokens, at, rest, TokenKind::Move(written)) + 1;
                    match lichess_comment(&rest[1..]) {
                        Ok((rest @ [b' ', ..], ())) => push(tokens, next, rest, LICHESS) + 1,
                        _ => next,
                    }
                }
                Err(_) => match standard_move(&text[at..]) {
                    Ok((rest, written)) => {
                        *plies += 1;
                        push(tokens, at, rest, TokenKind::Move(written))
                    }
                    Err(_) => break,
                },
            },
            b'1'..=b'9' => match short_move_number(window) {
                Ok((_, 1)) if !tokens.is_empty() && Gap::before(text, at).starts_line() => break,
                Ok((rest @ [b' ', ..], number)) => {
                    push(tokens, at, rest, TokenKind::Number(number)) + 1
                }
                Ok(([b'.', b'.', rest @ ..], number)) if rest.starts_with(b" ") => {
                    push(tokens, at, rest, TokenKind::Number(number)) + 1
                }
                Ok(([b'.', b'.', rest @ ..] | rest, number)) => {
                    push(tokens, at, rest, TokenKind::Number(number))
                }
                Err(_) => break,
            },
            b'{' => match lichess_comment(window) {
                Ok((rest, ())) => push(tokens, at, rest, LICHESS),
                Err(_) => match other_comment(&text[at..]) {
                    Ok((rest, kind)) => push(tokens, at, rest, kind),
                    Err(_) => break,
                },
            },
            b' ' | b'\n' | b'\r' => at + 1,
            _ => break,
        };
    }
    at
}

#[inline(never)]
fn other_comment(input: &[u8]) -> Parsed<'_, TokenKind> {
    match clocks_comment(input) {
        Ok((rest, ())) => Ok((rest, TokenKind::Comment(CommentKind::Clocks))),
        Err(_) => plain_comment(input),
    }
}

/// A number up to 99, and its first dot.
#[inline(always)]
fn short_move_number(input: &[u8]) -> Parsed<'_, u32> {
    match digit(input)? {
        ([b'.', rest @ ..], units) => Ok((rest, units)),
        (rest, tens) => {
            digit(rest).and_then(|(rest, units)| Ok((byte(b'.')(rest)?.0, tens * 10 + units)))
        }
    }
}

fn move_number(input: &[u8]) -> Parsed<'_, TokenKind> {
    // `0.35` is an evaluation that has strayed from its comment.
    let decimal = (literal("0."), digit, not(dash));
    preceded(
        not(decimal),
        terminated(number, (byte(b'.'), opt(literal("..")))),
    )
    .map(TokenKind::Number)
    .parse(input)
}

/// Any token but a comment. It always consumes something from input that is not blank.
pub(super) fn any_token(input: &[u8]) -> (&[u8], TokenKind) {
    let known = match input[0] {
        b')' => Ok((&input[1..], TokenKind::Close)),
        b'(' => parenthesis(input),
        b'$' | b'!' | b'?' => alt((standard_nag, glyph)).parse(input),
        b'.' => value(TokenKind::Dots, run1(|byte| byte == b'.')).parse(input),
        b',' => Ok((&input[1..], TokenKind::Stray)),
        b'[' | b']' | b'}' => fail(),
        b'A'..=b'Z' | b'a'..=b'z' => alt((any_move, glyph, diagram_mark)).parse(input),
        _ => number_or_symbol(input),
    };
    known.unwrap_or_else(|_| (unknown(input), TokenKind::Unknown))
}

fn parenthesis(input: &[u8]) -> Parsed<'_, TokenKind> {
    // The Laws have players write `(=)` for a draw offer.
    let draw_offer = value(TokenKind::Stray, literal("(=)"));
    alt((
        draw_offer,
        bracketed_suffix,
        value(TokenKind::Open, byte(b'(')),
    ))
    .parse(input)
}

fn any_move(input: &[u8]) -> Parsed<'_, TokenKind> {
    alt((standard_move, terminated(lenient_move, move_end)))
        .map(TokenKind::Move)
        .parse(input)
}

fn number_or_symbol(input: &[u8]) -> Parsed<'_, TokenKind> {
    let ellipsis = literal("…");
    alt((
        // No result and no move starts with a number and a dot, unless it starts with a zero.
        preceded(not(byte(b'0')), move_number),
        outcome.map(|outcome| TokenKind::Marker(Some(outcome))),
        value(TokenKind::Marker(None), unmistakable_score),
        any_move,
        move_number,
        preceded(not(byte(b'0')), terminated(number, word_end)).map(TokenKind::Number),
        value(TokenKind::Typography, alt((typographic_space, ellipsis))),
        glyph,
    ))
    .parse(input)
}

/// The moves of a short list, which may have numbers, annotations and a result among them. An error
/// is any other word.
pub(crate) fn bare_moves(mut text: &[u8]) -> impl Iterator<Item = Result<&[u8], &[u8]>> {
    std::iter::from_fn(move || {
        loop {
            let start = leaf::skip_blank(text);
            if start.is_empty() {
                return None;
            }
            let (rest, kind) = plain_comment(start).unwrap_or_else(|_| any_token(start));
            text = rest;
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

pub(super) fn word_end(input: &[u8]) -> Parsed<'_, ()> {
    let ends = leaf::word(input, is_delimiter).1.is_empty() || input.starts_with("…".as_bytes());
    if ends { Ok((input, ())) } else { fail() }
}

/// Succeeds, consuming nothing, where a move may end. `Rxg20-1` and `Nf65.` have lost a space but
/// not their meaning.
fn move_end(input: &[u8]) -> Parsed<'_, ()> {
    let punctuation = class(|byte| b"!?$,.\0".contains(&byte).then_some(()));
    alt((
        word_end,
        punctuation,
        value((), outcome),
        value((), move_number),
        value((), glyph),
    ))
    .parse(input)
    .map(|_| (input, ()))
}

fn unknown(input: &[u8]) -> &[u8] {
    let rest = &input[character_length(input)..];
    if input[0] == b'}' {
        rest
    } else {
        leaf::word(rest, is_delimiter).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::san::{Form, WrittenMove};

    #[test]
    fn the_hot_loop_agrees_with_the_general_grammar() {
        let moves = "1. e4 1... d5 2.exd5 Qxd5 3. Nc3 Qe5+\r\n10. Nge2 O-O-O 11. a8=Q#";
        let text = format!("{moves} *{}", " ".repeat(WINDOW));
        let mut game = GameSyntax::default();
        assert_eq!(
            common_tokens(text.as_bytes(), 0, &mut game),
            moves.len() + 1
        );
        assert_eq!((game.plies, game.tokens.len()), (9, 15));
        for token in game.tokens {
            let (rest, general) = any_token(&text.as_bytes()[token.span.start()..]);
            assert_eq!(text.len() - rest.len(), token.span.end());
            match token.kind {
                TokenKind::Move(written) if written.form == Form::Plain => {
                    let form = Form::Step;
                    assert_eq!(general, TokenKind::Move(WrittenMove { form, ..written }));
                }
                kind => assert_eq!(general, kind),
            }
        }
    }

    #[test]
    fn a_zero_may_start_a_result_castling_or_neither() {
        let kind = |text: &str| any_token(text.as_bytes()).1;
        assert!(matches!(kind("0-1"), TokenKind::Marker(Some(_))));
        assert!(matches!(kind("0-0"), TokenKind::Move(_)));
        assert_eq!(kind("0.35"), TokenKind::Unknown);
    }
}
