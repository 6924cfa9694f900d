//! The start of a game: what stands before it, and its tags.

use super::{Parser, SectionKind, Step};
use crate::syntax::{
    leaf::{self, is_line_end, skip_blank},
    pgn::{
        Tag, TagFlaw, TokenKind,
        boundary::{Gap, is_boundary},
        limits::{LOOKAHEAD, MAX_TAGS},
        markup::{html_tags, wrapper},
        prelude,
        tags::{any_tag, standard_tag, usual_tags},
    },
};

/// How many of a game's latest tags a name is compared with.
const MOST_TAGS_COMPARED: usize = 64;

/// A broken tag counts towards `MAX_ODD_WORDS` as one word for so many of its bytes.
const BYTES_PER_ODD_WORD: usize = 8;

impl<'a> Parser<'a> {
    /// Reads a game's standard tags and what stands before them, or else the text before a game.
    #[inline]
    pub(super) fn header(&mut self) -> SectionKind {
        self.usual_tags();
        if self.game.tags.is_empty()
            && self.next_tag().is_none()
            && self.prelude() != SectionKind::Game
        {
            return SectionKind::BetweenGames;
        }
        while self.rest.starts_with(b"[") && self.standard_tag() {
            self.usual_tags();
        }
        SectionKind::Game
    }

    /// Reads up to a game's first tag or move, and says whether what was read belongs to that game.
    fn prelude(&mut self) -> SectionKind {
        self.rest = skip_blank(self.rest);
        let skipped_a_line = self.text[..self.at()].iter().copied().any(is_line_end);
        if skipped_a_line && prelude::starts_game(self.rest) {
            return SectionKind::BetweenGames;
        }
        // The `<p>` in `<p>[Event "?"]` is part of the game's one finding about markup.
        if let Ok((rest, ())) = html_tags(self.rest)
            && standard_tag(self.text, rest).is_ok()
        {
            self.push(TokenKind::Stray, rest);
            return SectionKind::Game;
        }
        let is_game = loop {
            self.rest = skip_blank(self.rest);
            if self.rest.is_empty() || self.is_oversized() {
                break false;
            } else if self.next_tag().is_some() {
                break self.game.tokens.is_empty();
            } else if self.comment_or_conflict() || self.wrapper() {
                continue;
            } else if prelude::starts_movetext(self.rest) {
                // Comments before a game without tags are its own.
                break !self.game.is_damaged
                    && self.game.tokens.iter().all(|token| token.is_comment());
            }
            self.push(TokenKind::Stray, prelude::stray_text(self.rest));
        };
        if is_game {
            SectionKind::Game
        } else {
            SectionKind::BetweenGames
        }
    }

    /// Reads a forum's `[pgn]` or the like, if one comes next.
    pub(super) fn wrapper(&mut self) -> bool {
        let Ok((rest, wrapper)) = wrapper(self.rest) else {
            return false;
        };
        self.push(TokenKind::Wrapper(wrapper), rest);
        true
    }

    #[inline]
    fn usual_tags(&mut self) {
        self.rest = &self.text[usual_tags(self.text, self.at(), self.game)..];
    }

    /// Reads a tag pair in the standard's own form, if one comes next and is no repeat.
    #[inline(never)]
    fn standard_tag(&mut self) -> bool {
        let Ok((rest, tag)) = standard_tag(self.text, self.rest) else {
            return false;
        };
        if self.game.is_repeated(tag) || self.game.tags.len() > MAX_TAGS {
            return false;
        }
        self.game.push_tag(tag);
        self.rest = leaf::line_end(rest).map_or(rest, |(rest, ())| rest);
        true
    }

    /// The tag that comes next, whole or broken, and the text after it.
    pub(super) fn next_tag(&self) -> Option<(&'a [u8], Tag)> {
        let first = *self.rest.first()?;
        if first != b'[' && !first.is_ascii_alphabetic() {
            return None;
        }
        let starts_line = self.gap().starts_line();
        if first != b'[' && !starts_line {
            return None;
        }
        any_tag(self.text, self.rest, starts_line).ok()
    }

    /// A tag that `header` did not take: it is broken or repeated, something stands before
    /// it, or it is the next game's.
    pub(super) fn late_tag(&mut self, rest: &'a [u8], tag: Tag) -> Step {
        let header_end = self.game.tags.last().map_or(0, |last| last.span.end());
        let tokens = &self.game.tokens;
        let first_between = tokens.partition_point(|token| token.span.start() < header_end);
        if self.belongs_to_next_game(rest, tag, first_between) {
            return Step::End;
        }
        for token in &mut self.game.tokens[first_between..] {
            if !matches!(
                token.kind,
                TokenKind::Comment(_)
                    | TokenKind::Conflict(_)
                    | TokenKind::Typography
                    | TokenKind::Wrapper(_)
            ) {
                token.kind = TokenKind::Stray;
            }
        }
        self.game.open_variations.clear();
        self.game.too_deep = None;
        self.game.plies = 0;
        self.game.has_repeated_tag |= self.game.is_repeated(tag);
        self.game.has_unknown_text |= tag.flaw == Some(TagFlaw::NoQuotes);
        if tag.flaw.is_some() {
            self.odd_words += tag.span.range().len() / BYTES_PER_ODD_WORD;
        }
        self.game.push_tag(tag);
        self.rest = rest;
        if tag.flaw == Some(TagFlaw::TextAfterValue) {
            self.rest = skip_blank(rest);
            let at_bracket = leaf::run(self.rest, |byte| byte != b']').0;
            self.push(TokenKind::Stray, &at_bracket[1..]);
        }
        Step::Continue
    }

    /// The tokens from `first_between` on stand between this game's last tag and `tag`.
    fn belongs_to_next_game(&self, rest: &[u8], tag: Tag, first_between: usize) -> bool {
        let between = &self.game.tokens[first_between..];
        if self.game.tags.is_empty() {
            return !between.is_empty();
        }
        if !between.iter().all(prelude::is_remark) || is_boundary(self.text, self.at()) {
            return true;
        }
        if !between.is_empty() || self.gap().has_blank_line() {
            self.block_repeats_a_name()
        } else {
            self.header_starts_over(rest, tag)
        }
    }

    /// Whether the block of tags that starts here repeats a name of those before. Both sides are
    /// bounded, so that a header of any size is read in linear time.
    fn block_repeats_a_name(&self) -> bool {
        let earlier = &self.game.tags[self.game.tags.len().saturating_sub(MOST_TAGS_COMPARED)..];
        let mut rest = self.rest;
        while let Ok((after, tag)) = any_tag(self.text, rest, true)
            && self.rest.len() - rest.len() < LOOKAHEAD
        {
            if earlier
                .iter()
                .any(|other| other.name.of(self.text) == tag.name.of(self.text))
            {
                return true;
            }
            rest = skip_blank(after);
            if Gap::before(self.text, self.text.len() - rest.len()).has_blank_line() {
                break;
            }
        }
        false
    }

    /// Whether this tag and the next have the names of the game's first two, as where games of tags
    /// alone follow one another without blank lines.
    fn header_starts_over(&self, rest: &[u8], tag: Tag) -> bool {
        let name = |tag: &Tag| tag.name.of(self.text);
        let [first, second, ..] = &self.game.tags[..] else {
            return false;
        };
        name(first) == name(&tag)
            && name(first) != name(second)
            && !Gap::before(self.text, self.text.len() - skip_blank(rest).len()).has_blank_line()
            && any_tag(self.text, skip_blank(rest), true)
                .is_ok_and(|(_, next)| name(&next) == name(second))
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::pgn::GameSyntax;

    #[test]
    fn a_comment_is_a_game_s_own_only_if_the_game_has_no_tags() {
        assert_eq!(GameSyntax::of("{a}\n1. e4 *").1, "{a}\n1. e4 *");
        assert_eq!(GameSyntax::of("{a}\n[Site \"?\"] *").1, "{a}\n");
    }

    #[test]
    fn a_header_ends_where_a_block_of_tags_repeats_a_name() {
        let first = "[Event \"a\"]\n[Site \"?\"]\n\n";
        let tags = |second: &str| GameSyntax::of(&format!("{first}{second}")).0.tags.len();
        assert_eq!(tags("[White \"b\"]\n[Black \"c\"]\n"), 4);
        assert_eq!(tags("[White \"b\"]\n[Site \"c\"]\n"), 2);
    }
}
