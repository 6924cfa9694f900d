//! Comments, including the one that is never closed.

use super::{
    CommentKind, TokenKind,
    boundary::{Gap, before_first_move, interrupts_comment},
};
use crate::syntax::leaf::{Parsed, byte, fail};

/// A brace comment that cannot hold the start of a game, since it has no quote and no second brace.
pub(super) fn plain_comment(input: &[u8]) -> Parsed<'_, TokenKind> {
    let (inside, ()) = byte(b'{')(input)?;
    match memchr::memchr3(b'}', b'{', b'"', inside) {
        Some(at) if inside[at] == b'}' => {
            Ok((&inside[at + 1..], TokenKind::Comment(CommentKind::Braces)))
        }
        _ => fail(),
    }
}

/// Any brace comment at `start`: where it ends, and how. In a game without tags, the next game has none either.
pub(super) fn brace_comment(record: &[u8], start: usize, has_tags: bool) -> (usize, CommentKind) {
    if let Ok((rest, _)) = plain_comment(&record[start..]) {
        return (record.len() - rest.len(), CommentKind::Braces);
    }
    let unclosed = |next_game: usize| {
        (
            Gap::before(record, next_game).before.len(),
            CommentKind::Unclosed,
        )
    };
    // A comment may quote a game. Only a second brace shows that it has run into one.
    let (mut kind, mut quoted_game) = (CommentKind::Braces, None);
    for (at, byte) in record.iter().enumerate().skip(start + 1) {
        match byte {
            b'}' => return (at + 1, kind),
            b'{' => match quoted_game {
                Some(next_game) => return unclosed(next_game),
                None => kind = CommentKind::NestedBraces,
            },
            b'[' if interrupts_comment(record, at) => return unclosed(at),
            b'1' => match before_first_move(record, at) {
                Some(gap) if !has_tags && gap.parts_bare_games() => return unclosed(at),
                Some(gap) if gap.follows_marker() || (!has_tags && gap.has_blank_line()) => {
                    quoted_game = quoted_game.or(Some(at))
                }
                _ => {}
            },
            _ => {}
        }
    }
    unclosed(record.len())
}
