//! Telling the start of a game from a heading or other text between games.

use super::{
    Token, TokenKind,
    movetext::any_token,
    tags::{any_tag, standard_tag},
};
use crate::syntax::{
    leaf::{self, is_line_end},
    san::{Form, descriptive_move},
    sniff::looks_like_position,
};

/// No decision looks further ahead than this, so a record is settled once more than this follows it.
pub(super) const LOOKAHEAD: usize = 512;

pub(crate) fn starts_game(line: &[u8]) -> bool {
    any_tag(line, line, true).is_ok() || starts_movetext(line)
}

/// Whether a line outside any game is movetext. In doubt it is, so that a game with a bad start is an error and
/// not text that is passed over.
pub(super) fn starts_movetext(input: &[u8]) -> bool {
    let line = leaf::rest_of_line(&input[..input.len().min(LOOKAHEAD)]).1;
    let line = &line[..line.len() - stray_text(line).len()];
    let is_rule = line.iter().filter(|&&byte| byte == b'*').count() > 2 || line.starts_with(b"**");
    let kinds: Vec<TokenKind> = tokens(line)
        .filter(|kind| !matches!(kind, TokenKind::Dots | TokenKind::Typography))
        .collect();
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
        [TokenKind::Move(written), ..] => written.form != Form::Null,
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

/// Whether the text from here to the next tag, or to the end, is short and holds nothing that could be part of a game.
pub(super) fn is_heading(input: &[u8]) -> bool {
    let ahead = &input[..input.len().min(LOOKAHEAD)];
    let end = match memchr::memchr(b'[', ahead) {
        Some(at) if any_tag(input, &input[at..], false).is_ok() => at,
        None if ahead.len() == input.len() => input.len(),
        _ => return false,
    };
    let is_prose = |kind: TokenKind| {
        !matches!(
            kind,
            TokenKind::Move(_) | TokenKind::Marker(_) | TokenKind::Comment(_)
        )
    };
    !starts_movetext(input) && tokens(&input[..end]).all(is_prose)
}

fn is_play(kind: &TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Move(_) | TokenKind::Marker(Some(super::Outcome::Open))
    )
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
        let kind;
        (text, kind) = match text {
            [] => return None,
            [b'{', ..] => {
                let rest = leaf::run(text, |byte| byte != b'}').0;
                (
                    rest.get(1..).unwrap_or_default(),
                    TokenKind::Comment(super::CommentKind::Braces),
                )
            }
            [b';', ..] => (
                leaf::rest_of_line(text).0,
                TokenKind::Comment(super::CommentKind::Line),
            ),
            _ => any_token(text),
        };
        Some(kind)
    })
}

/// What is left after text that runs to the end of its line, or to a tag pair on that line.
pub(super) fn stray_text(input: &[u8]) -> &[u8] {
    let ends = |at: &usize| {
        is_line_end(input[*at]) || (*at > 0 && standard_tag(input, &input[*at..]).is_ok())
    };
    let end = memchr::memchr3_iter(b'\n', b'\r', b'[', input)
        .find(ends)
        .unwrap_or(input.len());
    &input[input[..end].trim_ascii_end().len().max(input.len().min(1))..]
}

/// Whether tokens are only remarks, which may stand before a game or among its tags.
pub(super) fn is_remark(token: &Token) -> bool {
    !matches!(token.kind, TokenKind::Move(_) | TokenKind::Marker(_))
}
