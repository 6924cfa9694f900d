//! Comments, including the one that is never closed.

use super::{
    CommentKind, TokenKind,
    boundary::{Gap, before_number_one, first_move, interrupts_comment},
};
use crate::syntax::leaf::{Parsed, byte, fail};

/// A brace comment that cannot hold the start of a game, since it has no quote and no second brace.
pub(super) fn plain_comment(input: &[u8]) -> Parsed<'_, TokenKind> {
    let (inside, ()) = byte(b'{')(input)?;
    match first_delimiter(inside) {
        Some(at) if inside[at] == b'}' => {
            Ok((&inside[at + 1..], TokenKind::Comment(CommentKind::Braces)))
        }
        _ => fail(),
    }
}

#[inline]
fn first_delimiter(inside: &[u8]) -> Option<usize> {
    memchr::memchr3(b'}', b'{', b'"', &inside[..inside.len().min(MAX_QUOTATION)])
}

/// How far a comment may run on after it has quoted the start of a game. Past this it is taken for
/// unclosed, so that the games after it need not be held in memory.
const MAX_QUOTATION: usize = 1 << 20;

#[derive(Debug, PartialEq)]
pub(super) struct BraceComment {
    pub(super) end: usize,
    pub(super) kind: CommentKind,
    /// Whether the text ran out before it was certain that the comment is never closed.
    pub(super) is_open_at_end: bool,
}

/// Any brace comment at `start`, in a game that has tags or has none.
pub(super) fn brace_comment(record: &[u8], start: usize, has_tags: bool) -> BraceComment {
    let ending = |end: usize, kind: CommentKind| BraceComment {
        end,
        kind,
        is_open_at_end: false,
    };
    if let Ok((rest, _)) = plain_comment(&record[start..]) {
        return ending(record.len() - rest.len(), CommentKind::Braces);
    }
    let mut kind = CommentKind::Braces;
    // A comment may quote a game without tags. If it turns out to be unclosed, it ends there.
    let mut next_game = None;
    // Whether a second brace would show that the comment has run into that game.
    let mut is_game_likely = false;
    let unclosed = |at: usize| ending(Gap::before(record, at).before.len(), CommentKind::Unclosed);
    for (at, byte) in record.iter().enumerate().skip(start + 1) {
        if let Some(game) = next_game
            && (at - game > MAX_QUOTATION || (*byte == b'{' && is_game_likely))
        {
            return unclosed(game);
        }
        match byte {
            b'}' => return ending(at + 1, kind),
            b'{' => {
                kind = CommentKind::NestedBraces;
                next_game = None;
            }
            b'[' if interrupts_comment(record, at) => return unclosed(next_game.unwrap_or(at)),
            b'1' => {
                let Some(gap) = before_number_one(record, at) else {
                    continue;
                };
                let is_likely = gap.follows_marker() || (!has_tags && gap.has_blank_line());
                let is_possible = gap.has_blank_line() || (!has_tags && gap.starts_line());
                if !(is_likely || (is_possible && kind == CommentKind::Braces))
                    || first_move(&record[at..]).is_none()
                {
                    continue;
                }
                if !has_tags && gap.separates_bare_games() {
                    // With more text, it could still turn out to be a plain comment.
                    let inside = &record[start + 1..];
                    return BraceComment {
                        is_open_at_end: inside.len() < MAX_QUOTATION
                            && first_delimiter(inside).is_none(),
                        ..unclosed(next_game.unwrap_or(at))
                    };
                }
                is_game_likely |= is_likely;
                next_game.get_or_insert(at);
            }
            _ => {}
        }
    }
    BraceComment {
        is_open_at_end: true,
        ..unclosed(next_game.unwrap_or(record.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The comment with which `text` starts, in a game with tags.
    fn comment(text: &str) -> (&str, CommentKind) {
        let comment = brace_comment(text.as_bytes(), 0, true);
        (&text[..comment.end], comment.kind)
    }

    #[test]
    fn a_closed_comment_may_quote_a_game() {
        let text = "{see \"x\" 1-0\n\n1. d4 d5}";
        assert_eq!(comment(text), (text, CommentKind::Braces));
    }

    #[test]
    fn an_unclosed_comment_ends_before_the_first_game_after_it() {
        for after in ["", "1. c4 {x} *", "[Event \"b\"]\n[Site \"?\"]"] {
            let text = format!("{{oops 1-0\n\n1. d4 *\n\n{after}");
            assert_eq!(comment(&text), ("{oops 1-0", CommentKind::Unclosed));
        }
    }

    #[test]
    fn a_quotation_has_a_limit() {
        let text = format!("{{oops 1-0 1. d4{}}}", " ".repeat(MAX_QUOTATION));
        assert_eq!(comment(&text), ("{oops 1-0", CommentKind::Unclosed));
    }
}
