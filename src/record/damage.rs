//! Faults in a game's structure that keep its main line from being replayed.

use super::Game;
use crate::{
    replay::replay_silently,
    syntax::{
        Span, leaf,
        pgn::{self, CommentKind, Markup, Outcome, TagFlaw, Token, TokenKind},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    Conflict,
    TooDeep,
    /// HTML, escapes or URL encoding among the tags or the moves.
    Markup(Markup),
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
            && !syntax.has_unknown_text
            && syntax.too_deep.is_none()
            && syntax.open_variations.is_empty();
        if is_balanced && !syntax.tags.is_empty() && (syntax.marker.is_some() || !self.ends_input())
        {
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
        if let Some(span) = find(|kind| matches!(kind, TokenKind::Conflict(_))) {
            Some((Damage::Conflict, span))
        } else if let Some(span) = syntax.too_deep {
            Some((Damage::TooDeep, span))
        } else if let Some((span, markup)) = self.markup(tokens) {
            Some((Damage::Markup(markup), span))
        } else if let Some(span) = self.swallowing_comment(tokens) {
            Some((Damage::SwallowingComment, span))
        } else if let Some(span) = late_start(tokens).filter(|_| syntax.tags.is_empty()) {
            Some((Damage::NoBeginning, span))
        } else if let Some(span) = find(|kind| kind == TokenKind::Comment(CommentKind::Unclosed)) {
            Some((Damage::UnclosedComment, span))
        } else if let Some(&span) = syntax.open_variations.first() {
            Some((Damage::UnclosedVariation, span))
        } else if self.is_cut_off() {
            Some((Damage::CutOff, syntax.last_span()))
        } else {
            None
        }
    }

    /// The game's first piece of markup, if markup makes the main line or a tag unreadable.
    fn markup(&self, tokens: &[Token]) -> Option<(Span, Markup)> {
        if !self.syntax.has_unknown_text {
            return None;
        }
        let find = |span: Span| pgn::find_markup(self.text, span);
        let tags = self.syntax.tags.iter();
        let mut unquoted = tags.filter(|tag| tag.flaw == Some(TagFlaw::NoQuotes));
        if let Some(found) = unquoted.find_map(|tag| find(tag.value)) {
            return Some(found);
        }
        let mut first = None;
        let mut depth = 0;
        for token in tokens {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                TokenKind::Stray => first = first.or_else(|| find(token.span)),
                TokenKind::Unknown if depth == 0 => {
                    if let Some(found) = find(token.span) {
                        return first.or(Some(found));
                    }
                }
                _ => {}
            }
        }
        None
    }

    fn is_cut_off(&self) -> bool {
        if !self.ends_input() || self.syntax.marker.is_some() {
            return false;
        }
        let has_move = self
            .syntax
            .tokens
            .iter()
            .any(|token| token.written_move().is_some());
        let was_finished = has_move && self.result_tag().is_some_and(|tag| tag != Outcome::Open);
        self.ends_in_tag() || (was_finished && !self.board_gives_result())
    }

    fn ends_in_tag(&self) -> bool {
        let last = self.syntax.last_span();
        let ends_in_value = self.syntax.tags.last().is_some_and(|tag| {
            let is_open = matches!(
                tag.flaw,
                Some(TagFlaw::Unfinished | TagFlaw::NoClosingBracket)
            );
            is_open && tag.span == last
        });
        let ends_in_name = match self.syntax.tokens[..] {
            [token] => {
                token.kind == TokenKind::Unknown && token.span.of(self.text).starts_with(b"[")
            }
            _ => false,
        };
        last.end() == self.text.len() && (ends_in_value || ends_in_name)
    }

    /// Whether the moves end in the mate or stalemate that the Result tag states, so that none can
    /// be missing.
    pub(crate) fn board_gives_result(&self) -> bool {
        let tokens = &self.syntax.tokens;
        let Ok(start) = self.start() else {
            return false;
        };
        let language = self.detect_language(tokens, &start).language;
        let Some(main_line) = replay_silently(tokens, &start, language) else {
            return false;
        };
        let outcome = main_line.end.game_end().map(Outcome::of_game_end);
        outcome.is_some() && self.result_tag() == outcome
    }

    /// A main-line comment with a second brace in it, across which the move numbers jump.
    fn swallowing_comment(&self, tokens: &[Token]) -> Option<Span> {
        if !self.syntax.has_nested_brace {
            return None;
        }
        // The next move, as twice its number and one more if it is Black's.
        let mut next = self.fen().is_none().then_some(2);
        let mut suspect = None;
        let mut depth = 0;
        for token in tokens {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Comment(CommentKind::NestedBraces) => {
                    suspect = suspect.or(Some(token.span))
                }
                TokenKind::Move(_) => next = next.map(|next| next + 1),
                TokenKind::Number(_) | TokenKind::Stray => {
                    // A number without its move is stray text.
                    let Ok((_, number)) = leaf::number(token.span.of(self.text)) else {
                        continue;
                    };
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

/// The span of the game's first move or number, if that number is too high for the moves before it.
fn late_start(tokens: &[Token]) -> Option<Span> {
    let mut first = None;
    let mut plies = 0;
    for token in tokens {
        match token.kind {
            TokenKind::Move(_) => {
                first.get_or_insert(token.span);
                plies += 1;
            }
            TokenKind::Number(number) if number > 1 + plies / 2 => {
                return Some(first.unwrap_or(token.span));
            }
            TokenKind::Number(_) | TokenKind::Unknown => break,
            _ => {}
        }
    }
    None
}
