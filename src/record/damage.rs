//! Faults in a game's structure that leave its main line in doubt.

use super::Game;
use crate::syntax::{
    Span,
    pgn::{CommentKind, Outcome, Tag, TagFlaw, Token, TokenKind},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    Conflict,
    TooDeep,
    /// Moves without tags, numbered as if others came before them.
    NoBeginning,
    UnclosedComment,
    /// A comment that was closed by the brace of a later one, and holds the moves between the two.
    SwallowingComment,
    UnclosedVariation,
    CutOff,
}

impl Game<'_> {
    /// The damage, and where it starts.
    #[inline]
    pub(crate) fn damage(&self) -> Option<(Damage, Span)> {
        let syntax = self.syntax;
        let is_balanced = !syntax.is_damaged
            && !syntax.has_nested_brace
            && syntax.too_deep.is_none()
            && syntax.open_variations.is_empty();
        if is_balanced && !syntax.tags.is_empty() && (syntax.marker.is_some() || !self.ends_input) {
            None
        } else {
            self.find_damage()
        }
    }

    #[cold]
    fn find_damage(&self) -> Option<(Damage, Span)> {
        let syntax = self.syntax;
        let tokens = &syntax.tokens[..syntax.marker.unwrap_or(syntax.tokens.len())];
        let find = |is_wanted: fn(TokenKind) -> bool| {
            tokens
                .iter()
                .find(|token| syntax.is_damaged && is_wanted(token.kind))
                .map(|token| token.span)
        };
        [
            (
                Damage::Conflict,
                find(|kind| matches!(kind, TokenKind::Conflict(_))),
            ),
            (Damage::TooDeep, syntax.too_deep),
            (
                Damage::SwallowingComment,
                syntax
                    .has_nested_brace
                    .then(|| self.swallowing_comment(tokens))
                    .flatten(),
            ),
            (
                Damage::NoBeginning,
                syntax.tags.is_empty().then(|| late_start(tokens)).flatten(),
            ),
            (
                Damage::UnclosedComment,
                find(|kind| kind == TokenKind::Comment(CommentKind::Unclosed)),
            ),
            (
                Damage::UnclosedVariation,
                syntax.open_variations.first().copied(),
            ),
            (
                Damage::CutOff,
                self.is_cut_off().then(|| syntax.last_span()),
            ),
        ]
        .into_iter()
        .find_map(|(damage, span)| Some((damage, span?)))
    }

    fn is_cut_off(&self) -> bool {
        let (syntax, last) = (self.syntax, self.syntax.last_span());
        let is_open = |tag: &Tag| {
            tag.span == last
                && matches!(
                    tag.flaw,
                    Some(TagFlaw::Unfinished | TagFlaw::NoClosingBracket)
                )
        };
        let ends_in_name = matches!(syntax.tokens[..], [token] if token.kind == TokenKind::Unknown && token.span.of(self.text).starts_with(b"["));
        let ends_in_tag = last.end() == self.text.len()
            && (syntax.tags.last().is_some_and(is_open) || ends_in_name);
        let was_finished = || {
            syntax
                .tokens
                .iter()
                .any(|token| token.written_move().is_some())
                && self
                    .result_tag()
                    .is_some_and(|outcome| outcome != Outcome::Open)
        };
        self.ends_input && syntax.marker.is_none() && (ends_in_tag || was_finished())
    }

    /// A main-line comment with a second brace in it, across which the move numbers jump.
    fn swallowing_comment(&self, tokens: &[Token]) -> Option<Span> {
        // The next move, as twice its number and one more if it is Black's.
        let mut next = self.fen().is_none().then_some(2);
        let (mut suspect, mut depth) = (None, 0);
        for token in tokens {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Comment(CommentKind::NestedBraces) => {
                    suspect = suspect.or(Some(token.span))
                }
                TokenKind::Move(_) => next = next.map(|next| next + 1),
                TokenKind::Number(number) => {
                    let stated = 2 * u64::from(number)
                        + u64::from(token.span.of(self.text).ends_with(b".."));
                    match (suspect.take(), next) {
                        (Some(comment), Some(next)) if stated > next => return Some(comment),
                        _ => next = next.filter(|next| next / 2 == stated / 2).or(Some(stated)),
                    }
                }
                _ => {}
            }
        }
        None
    }
}

/// The first token, if the first move number is too high for the moves before it.
fn late_start(tokens: &[Token]) -> Option<Span> {
    let mut played = tokens.iter().filter(|token| {
        matches!(
            token.kind,
            TokenKind::Move(_) | TokenKind::Number(_) | TokenKind::Unknown
        )
    });
    let first = played.clone().next()?.span;
    let plies = played
        .clone()
        .take_while(|token| token.written_move().is_some())
        .count();
    matches!(played.nth(plies)?.kind, TokenKind::Number(number) if number as usize > 1 + plies / 2)
        .then_some(first)
}
