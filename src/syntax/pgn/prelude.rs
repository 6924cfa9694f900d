//! Telling the start of a game from a heading or other text between games.

use super::{
    CommentKind, Token, TokenKind,
    boundary::interrupts_comment,
    limits::LOOKAHEAD,
    markup::wrapper,
    movetext::any_token,
    tags::{any_tag, standard_tag},
};
use crate::syntax::{
    leaf::{self, is_line_end},
    san::descriptive_move,
    sniff::looks_like_position,
};

pub(crate) fn starts_game(line: &[u8]) -> bool {
    any_tag(line, line, true).is_ok() || starts_movetext(line)
}

/// Whether a line outside any game is movetext. If that is unclear it is, so that a game with a bad
/// start is an error and not text that is skipped.
pub(super) fn starts_movetext(input: &[u8]) -> bool {
    let line = leaf::rest_of_line(&input[..input.len().min(LOOKAHEAD)]).1;
    let line = &line[..line.len() - stray_text(line).len()];
    let words =
        || tokens(line).filter(|kind| !matches!(kind, TokenKind::Dots | TokenKind::Typography));
    // The usual starts need no look at the rest of the line, which may hold many more games.
    let mut first_two = words();
    match (first_two.next(), first_two.next()) {
        (Some(TokenKind::Number(_)), Some(TokenKind::Move(written))) if !written.may_be_prose() => {
            return true;
        }
        (Some(TokenKind::Move(written)), Some(TokenKind::Move(_) | TokenKind::Marker(_)))
            if !written.may_be_prose() =>
        {
            return true;
        }
        _ => {}
    }
    let is_rule = line.iter().filter(|&&byte| byte == b'*').count() > 2 || line.starts_with(b"**");
    let kinds: Vec<TokenKind> = words().collect();
    let is_numbered_move =
        |pair: &&[TokenKind]| matches!(pair, [TokenKind::Number(_), TokenKind::Move(_)]);
    let numbered_moves = kinds.windows(2).filter(is_numbered_move).count();
    match kinds[..] {
        _ if numbered_moves > 1 || looks_like_position(line) => true,
        [
            TokenKind::Marker(_),
            TokenKind::Unknown | TokenKind::Nag(..),
            ..,
        ] => false,
        [TokenKind::Marker(_), ..] => !is_rule,
        // `A1 Open` is a heading, and so is a line of two dashes.
        [TokenKind::Move(_), TokenKind::Unknown, ..] if !kinds[2..].iter().any(is_play) => false,
        [TokenKind::Move(written), ..] => !written.may_be_prose(),
        [
            TokenKind::Number(_),
            TokenKind::Move(_) | TokenKind::Comment(_),
            ..,
        ] => true,
        [TokenKind::Number(1)] => line.contains(&b'.'),
        [TokenKind::Number(_), TokenKind::Unknown, ..] => {
            kinds[2..].iter().any(is_play) || has_descriptive_move(line)
        }
        [.., TokenKind::Marker(_)] => numbered_moves > 0,
        _ => has_descriptive_move(line),
    }
}

/// Whether the text from here to the next tag, or to the end, is short and holds nothing that could
/// be part of a game.
pub(super) fn is_heading(input: &[u8]) -> bool {
    let ahead = &input[..input.len().min(LOOKAHEAD)];
    let end = match memchr::memchr(b'[', ahead) {
        Some(at) if any_tag(input, &input[at..], false).is_ok() => at,
        None if ahead.len() == input.len() => input.len(),
        _ => return false,
    };
    let is_prose =
        |kind: TokenKind| !is_game_content(kind) && !matches!(kind, TokenKind::Comment(_));
    !starts_movetext(input) && tokens(&input[..end]).all(is_prose)
}

fn is_game_content(kind: TokenKind) -> bool {
    match kind {
        TokenKind::Move(written) => !written.may_be_prose(),
        _ => matches!(kind, TokenKind::Marker(_)),
    }
}

/// A move or `*`. Other results are also found in headings.
fn is_play(kind: &TokenKind) -> bool {
    match kind {
        TokenKind::Marker(outcome) => *outcome == Some(super::Outcome::Open),
        _ => is_game_content(*kind),
    }
}

fn has_descriptive_move(line: &[u8]) -> bool {
    line.split(|&byte| byte == b' ' || byte == b'.')
        .take(3)
        .any(|word| descriptive_move(word).is_ok())
}

/// The kinds of token in a short text, with comments read naively.
pub(crate) fn tokens(mut text: &[u8]) -> impl Iterator<Item = TokenKind> {
    std::iter::from_fn(move || {
        text = leaf::skip_blank(text);
        let (rest, kind) = match text {
            [] => return None,
            [b'{', ..] => {
                // A comment that runs into the next game was never closed, and nothing follows it.
                let end = memchr::memchr2_iter(b'}', b'[', text)
                    .find(|&at| text[at] == b'}' || interrupts_comment(text, at));
                let brace = end.filter(|&at| text[at] == b'}');
                let rest = brace.map_or(&[][..], |at| &text[at + 1..]);
                (rest, TokenKind::Comment(CommentKind::Braces))
            }
            [b';', ..] => (
                leaf::rest_of_line(text).0,
                TokenKind::Comment(CommentKind::Line),
            ),
            _ => any_token(text),
        };
        text = rest;
        Some(kind)
    })
}

/// What is left after text that runs to the end of its line, or to a tag pair or `[pgn]` on that
/// line.
pub(super) fn stray_text(input: &[u8]) -> &[u8] {
    let ends = |at: &usize| {
        let rest = &input[*at..];
        is_line_end(rest[0])
            || (*at > 0 && (standard_tag(input, rest).is_ok() || wrapper(rest).is_ok()))
    };
    let end = memchr::memchr3_iter(b'\n', b'\r', b'[', input)
        .find(ends)
        .unwrap_or(input.len());
    &input[input[..end].trim_ascii_end().len().max(input.len().min(1))..]
}

/// Whether tokens are only remarks, which may stand before a game or among its tags.
pub(super) fn is_remark(token: &Token) -> bool {
    !is_game_content(token.kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_not_movetext() {
        for line in [
            "A1 Open",
            "1. Introduction",
            "de Vries Cup",
            "---",
            "* * *",
            "1-0 to us",
        ] {
            assert!(!starts_movetext(line.as_bytes()), "{line}");
        }
    }

    #[test]
    fn a_game_with_a_bad_start_is_movetext() {
        for line in [
            "1. e4",
            "e4 e5",
            "1. z4 e5",
            "Game: 1. e4 e5 2. Nf3",
            "1. P-K4",
            "*",
        ] {
            assert!(starts_movetext(line.as_bytes()), "{line}");
        }
    }
}
