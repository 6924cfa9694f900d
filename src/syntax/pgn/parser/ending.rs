//! The end of a game: its marker, or the signs that the next game has started without one.

use super::{Parser, Step};
use crate::syntax::{
    leaf::{is_line_end, skip_blank, whole},
    pgn::{
        TagName, TokenKind,
        boundary::starts_with_white_opening,
        limits::LOOKAHEAD,
        marker::{outcome, score},
        movetext::{any_token, word_end},
        prelude,
    },
};

/// How many tokens a decision looks back on, so that a game of any size is read in linear time.
const LOOKBACK: usize = 64;

impl<'a> Parser<'a> {
    /// Whether the `1.` that comes next begins another game, although this one has had no marker.
    pub(super) fn starts_next_game(&self) -> bool {
        let gap = self.gap();
        let has_tags = !self.game.tags.is_empty();
        if self.game.plies == 0
            || !gap.starts_line()
            || (has_tags && !gap.has_blank_line())
            || self.rest.starts_with(b"1..")
            || !self.game.open_variations.is_empty()
        {
            return false;
        }
        if self.game.tag(TagName::Fen).is_none() && starts_with_white_opening(self.rest) {
            return true;
        }
        // After one move, `1. e5` may be Black's reply: dots do not say whose move it is.
        let may_be_reply = self.game.plies == 1 && (has_tags || !gap.has_blank_line());
        let mut recent = self.game.tokens.iter().rev().take(LOOKBACK);
        !may_be_reply && recent.all(|token| token.kind != TokenKind::Close)
    }

    /// Whether text after a blank line is a heading of the next game, this one having had no
    /// marker.
    pub(super) fn starts_heading(&self) -> bool {
        let has_content = !self.game.tags.is_empty() || self.game.plies > 0;
        has_content && self.gap().has_blank_line() && prelude::is_heading(self.rest)
    }

    /// The text after a last word such as `+/-` or `0-0`, if the Result tag says the same. Anywhere
    /// else these are an evaluation and castling.
    #[inline]
    pub(super) fn result_stated_by_tag(&self) -> Option<&'a [u8]> {
        if !matches!(self.rest[0], b'+' | b'-' | b'0' | b'1' | 0x80..) {
            return None;
        }
        let value = self.game.tag(TagName::Result)?.value.of(self.text);
        if outcome(value).is_ok() || outcome(self.rest).is_ok() {
            return None;
        }
        let (rest, written) = score(self.rest).ok()?;
        let next = prelude::tokens(&rest[..rest.len().min(LOOKAHEAD)])
            .find(|kind| !matches!(kind, TokenKind::Comment(_)));
        let is_last = matches!(next, None | Some(TokenKind::Unknown | TokenKind::Number(1)))
            && word_end(rest).is_ok()
            && self.game.open_variations.is_empty();
        (is_last && whole(score, value.trim_ascii()) == Some(written)).then_some(rest)
    }

    pub(super) fn marker(&mut self, kind: TokenKind, rest: &'a [u8]) -> Step {
        if !self.game.open_variations.is_empty() && closes_variation(rest) {
            self.push(TokenKind::InnerMarker, rest);
            return Step::Continue;
        }
        self.set_aside_last_number();
        self.game.marker = Some(self.game.tokens.len());
        self.push(kind, rest);
        self.rest_of_marker_line();
        Step::End
    }

    /// Makes stray text of a move number with no move after it, which is then reported and kept.
    #[inline]
    pub(super) fn set_aside_last_number(&mut self) {
        let tokens = &mut self.game.tokens;
        let Some(last) = tokens.iter().rposition(|token| !token.is_comment()) else {
            return;
        };
        match tokens[..=last] {
            [.., number, dots]
                if matches!(number.kind, TokenKind::Number(_)) && dots.kind == TokenKind::Dots =>
            {
                tokens.remove(last);
                tokens[last - 1].span = number.span.through(dots.span);
                tokens[last - 1].kind = TokenKind::Stray;
            }
            [.., number] if matches!(number.kind, TokenKind::Number(_)) => {
                tokens[last].kind = TokenKind::Stray;
            }
            _ => return,
        }
        self.game.has_number_without_move = true;
    }

    /// What follows the marker on its line belongs to the game, unless it starts the next.
    fn rest_of_marker_line(&mut self) {
        loop {
            let before = self.rest;
            self.rest = skip_blank(before);
            let gap = &before[..before.len() - self.rest.len()];
            if self.rest.is_empty()
                || gap.iter().copied().any(is_line_end)
                || self.is_oversized()
                || self.next_tag().is_some()
            {
                return;
            }
            if self.comment_or_conflict() || self.wrapper() {
                continue;
            }
            match any_token(self.rest) {
                (rest, TokenKind::Marker(_)) => self.push(TokenKind::Stray, rest),
                (rest, TokenKind::Typography) => self.push(TokenKind::Typography, rest),
                _ if prelude::starts_movetext(self.rest) => return,
                _ => self.push(TokenKind::Stray, prelude::stray_text(self.rest)),
            }
        }
    }
}

/// Whether only annotations stand before the next closing parenthesis.
fn closes_variation(input: &[u8]) -> bool {
    let next = prelude::tokens(&input[..input.len().min(LOOKAHEAD)])
        .find(|kind| !matches!(kind, TokenKind::Comment(_) | TokenKind::Nag(..)));
    next == Some(TokenKind::Close)
}

#[cfg(test)]
mod tests {
    use crate::syntax::pgn::GameSyntax;

    #[test]
    fn a_game_ends_where_the_next_starts() {
        for (game, next) in [
            ("1. e4 1-0 {on time}", " 1. d4 *"),
            ("1. e4 *\n", "{a} 1. d4 *"),
            ("1. e4\n", "1. d4 *"),
            ("1. e4\n1. e5 *", ""),
            ("1. e4 (1. d4 1-0) e5 *", ""),
            ("1. e4\n\n", "Round two\n[Site \"?\"] *"),
        ] {
            assert_eq!(GameSyntax::of(&format!("{game}{next}")).1, game);
        }
    }

    #[test]
    fn two_zeros_are_a_result_only_if_the_tag_says_so() {
        let has_marker = |result: &str| {
            let text = format!("[Result \"{result}\"] 1. e4 0-0");
            GameSyntax::of(&text).0.marker.is_some()
        };
        assert!(has_marker("0-0") && !has_marker("1-0"));
    }
}
