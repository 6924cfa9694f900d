//! Reads one section of a file: a game, or the text between two games.
//!
//! This file has the loop over the movetext. `header` has the start of a game, `ending` its
//! end, and `shortcut` the ways around the loop.

mod ending;
mod header;
mod shortcut;

pub(crate) use self::shortcut::{Proof, Shortcut};
use super::{
    CommentKind, ConflictMark, GameSyntax, NagForm, Token, TokenKind, Wrapper,
    boundary::{Gap, is_first_column, next_likely_start},
    comment::brace_comment,
    glyph::{DIAGRAM, NOVELTY, ONLY_MOVE},
    limits::{LOOKAHEAD, MAX_DEPTH, MAX_ODD_WORDS, MAX_TAGS, MAX_TOKENS},
    marker::marker_ending_line,
    markup::wrapper,
    movetext::{any_token, common_tokens, word_end},
};
use crate::syntax::{
    Letter, Span,
    leaf::{self, is_line_end, skip_blank},
    san::{Form, Marks, WrittenMove, detached_suffix},
};

/// A section that this much text follows cannot change. One look ahead may lead to another, so it
/// has room for several.
const SETTLED_AFTER: usize = 4 * LOOKAHEAD;

/// What one call of the parser has read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub(crate) kind: SectionKind,
    /// Up to the last line end before the next content.
    pub(crate) length: usize,
    pub(crate) finality: Finality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionKind {
    Game,
    BetweenGames,
    /// It is past one of the limits, and has no tags or tokens.
    Oversized,
}

/// Whether a section would be the same if more text followed what the parser saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finality {
    Settled,
    /// It is settled only if a later section is.
    NearEnd,
    /// A closing brace could still come, and make the sections after it part of a comment.
    InOpenComment,
}

impl GameSyntax {
    /// Reads the game with which `text` starts, or else the text before the next game. Spans count
    /// from there.
    #[inline]
    pub(crate) fn parse(&mut self, text: &[u8]) -> Section {
        self.parse_with(text, Shortcut::None)
    }

    #[inline]
    pub(crate) fn parse_with(&mut self, text: &[u8], shortcut: Shortcut<'_>) -> Section {
        self.clear();
        let mut parser = Parser {
            text,
            rest: text,
            game: self,
            plies_before_variation: 0,
            odd_words: 0,
            is_in_open_comment: false,
        };
        let kind = parser.header();
        if kind == SectionKind::Game && parser.take(shortcut).is_none() {
            parser.movetext();
        }
        if parser.is_oversized() {
            parser.skip_oversized()
        } else {
            parser.section(kind)
        }
    }
}

struct Parser<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    game: &'a mut GameSyntax,
    /// Every move is counted, and the count is put back to this when the main line goes on.
    plies_before_variation: u32,
    /// What counts towards `MAX_ODD_WORDS`.
    odd_words: usize,
    /// Whether a comment was still open at the end of the text.
    is_in_open_comment: bool,
}

/// Whether the game goes on after a token.
#[derive(PartialEq)]
enum Step {
    Continue,
    End,
}

impl<'a> Parser<'a> {
    fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn gap(&self) -> Gap<'a> {
        Gap::before(self.text, self.at())
    }

    fn last_kind(&self) -> Option<TokenKind> {
        self.game.tokens.last().map(|token| token.kind)
    }

    /// Makes a token of the text up to `rest`.
    fn push(&mut self, kind: TokenKind, rest: &'a [u8]) {
        let span = Span::consumed(self.text, self.rest, rest);
        self.game.tokens.push(Token { span, kind });
        self.rest = rest;
        match kind {
            TokenKind::Conflict(_) | TokenKind::Comment(CommentKind::Unclosed) => {
                self.game.is_damaged = true;
            }
            TokenKind::Comment(CommentKind::NestedBraces) => self.game.has_nested_brace = true,
            TokenKind::Comment(CommentKind::Line) => self.game.has_line_comment = true,
            TokenKind::Unknown => self.game.has_unknown_text = true,
            TokenKind::Nag(NOVELTY | DIAGRAM, NagForm::Glyph) => self.game.has_lone_letter = true,
            _ => {}
        }
        self.odd_words += match kind {
            // The start of a stray line has been tried as moves, word by word.
            TokenKind::Stray => 1 + span.range().len().min(LOOKAHEAD) / 2,
            TokenKind::Move(written) => usize::from(written.marks.has_any(Marks::LENIENT)),
            TokenKind::Nag(_, NagForm::Standard) | TokenKind::Comment(_) => 0,
            TokenKind::Number(_) | TokenKind::Open | TokenKind::Close => 0,
            _ => 1,
        };
    }

    #[inline]
    fn is_oversized(&self) -> bool {
        self.game.tokens.len() > MAX_TOKENS
            || self.game.tags.len() > MAX_TAGS
            || self.odd_words > MAX_ODD_WORDS
    }

    #[cold]
    fn skip_oversized(self) -> Section {
        let length = next_likely_start(self.text, self.at()).unwrap_or(self.text.len());
        *self.game = GameSyntax::default();
        let finality = if self.text.len() - length > SETTLED_AFTER {
            Finality::Settled
        } else {
            Finality::NearEnd
        };
        Section {
            kind: SectionKind::Oversized,
            length,
            finality,
        }
    }

    #[inline]
    fn section(self, kind: SectionKind) -> Section {
        let text = self.text;
        let content_end = self.game.last_span().end();
        let following = skip_blank(&text[content_end..]);
        let blank = &text[content_end..text.len() - following.len()];
        let length = match blank.iter().rposition(|&byte| is_line_end(byte)) {
            Some(line_end) => content_end + line_end + 1,
            None if content_end == 0 => blank.len(),
            None => content_end,
        };
        // A carriage return at the very end may be half of a CRLF.
        let ends_line = length > content_end && (length < text.len() || text[length - 1] == b'\n');
        let finality = if self.is_in_open_comment {
            Finality::InOpenComment
        } else if following.len() > SETTLED_AFTER || (ends_line && self.game.is_finished()) {
            Finality::Settled
        } else {
            Finality::NearEnd
        };
        Section {
            kind,
            length,
            finality,
        }
    }

    #[inline]
    fn movetext(&mut self) {
        loop {
            let end = common_tokens(self.text, self.at(), self.game);
            self.rest = skip_blank(&self.text[end..]);
            if self.rest.is_empty() || self.is_oversized() || self.uncommon_token() == Step::End {
                return;
            }
        }
    }

    fn uncommon_token(&mut self) -> Step {
        // Nearly every game ends so, and nothing below would read that text differently.
        if let Ok((rest, outcome)) = marker_ending_line(self.rest) {
            return self.marker(TokenKind::Marker(Some(outcome)), rest);
        }
        if let Some((rest, tag)) = self.next_tag() {
            return self.late_tag(rest, tag);
        }
        if self.comment_or_conflict() {
            let is_unclosed = self.last_kind() == Some(TokenKind::Comment(CommentKind::Unclosed));
            return if is_unclosed {
                Step::End
            } else {
                Step::Continue
            };
        }
        if let Some(rest) = self.result_stated_by_tag() {
            return self.marker(TokenKind::Marker(None), rest);
        }
        if self.detached_suffix() {
            return Step::Continue;
        }
        let (rest, kind) = any_token(self.rest);
        let kind = self.in_context(kind, rest);
        match kind {
            TokenKind::Marker(_) => return self.marker(kind, rest),
            TokenKind::Number(1) if self.starts_next_game() => return Step::End,
            TokenKind::Unknown => return self.unknown_word(rest),
            TokenKind::Move(written) => {
                self.game.plies += 1;
                self.note_letters(written);
            }
            TokenKind::Open => self.open_variation(rest),
            TokenKind::Close => self.close_variation(),
            _ => {}
        }
        self.push(kind, rest);
        Step::Continue
    }

    /// The kind of a token that means something else where it stands.
    fn in_context(&self, kind: TokenKind, rest: &[u8]) -> TokenKind {
        let is_unknown = match kind {
            // In `2. N f3` or `2. D h5` the letter is a piece separated from its square, and a box
            // is a figurine that the font lacked.
            TokenKind::Nag(ONLY_MOVE | NOVELTY | DIAGRAM, NagForm::Glyph) => {
                matches!(self.last_kind(), Some(TokenKind::Number(_)))
            }
            // Three dashes on a line of their own are a rule.
            TokenKind::Move(written) if written.form == Form::Null => {
                self.rest.starts_with(b"---")
                    && self.gap().starts_line()
                    && matches!(leaf::inline_space(rest), Ok(([] | [b'\n' | b'\r', ..], ())))
            }
            TokenKind::Close => self.game.open_variations.is_empty(),
            _ => false,
        };
        if is_unknown { TokenKind::Unknown } else { kind }
    }

    fn unknown_word(&mut self, rest: &'a [u8]) -> Step {
        match wrapper(self.rest) {
            Ok((_, Wrapper::Opening)) if self.game.plies > 0 => Step::End,
            Ok((rest, wrapper)) => {
                self.push(TokenKind::Wrapper(wrapper), rest);
                let ends_game = wrapper == Wrapper::Closing || self.game.plies > 0;
                if ends_game { Step::End } else { Step::Continue }
            }
            Err(_) if self.starts_heading() => Step::End,
            Err(_) => {
                self.push(TokenKind::Unknown, rest);
                Step::Continue
            }
        }
    }

    fn open_variation(&mut self, rest: &[u8]) {
        let span = Span::consumed(self.text, self.rest, rest);
        if self.game.open_variations.is_empty() {
            self.plies_before_variation = self.game.plies;
        }
        self.game.open_variations.push(span);
        if self.game.open_variations.len() > MAX_DEPTH {
            self.game.too_deep.get_or_insert(span);
            self.odd_words += 1;
        }
    }

    fn close_variation(&mut self) {
        self.set_aside_last_number();
        self.game.open_variations.pop();
        if self.game.open_variations.is_empty() {
            self.game.plies = self.plies_before_variation;
        }
    }

    fn note_letters(&mut self, written: WrittenMove) {
        self.game.has_foreign_letter |= written.letters().into_iter().any(Letter::is_foreign)
            && !written.is_lettered_pawn_drop();
    }

    /// Reads a comment or a marker of a merge conflict, if one comes next.
    fn comment_or_conflict(&mut self) -> bool {
        let in_first_column = || is_first_column(self.text, self.at());
        let line_end = || leaf::rest_of_line(self.rest).0;
        let (kind, rest) = match self.rest[0] {
            b'{' => {
                let comment = brace_comment(self.text, self.at(), !self.game.tags.is_empty());
                self.is_in_open_comment |= comment.is_open_at_end;
                (TokenKind::Comment(comment.kind), &self.text[comment.end..])
            }
            b';' => (TokenKind::Comment(CommentKind::Line), line_end()),
            b'%' if in_first_column() => (TokenKind::Comment(CommentKind::Escape), line_end()),
            b'<' | b'=' | b'|' | b'>' if in_first_column() => {
                let (rest, line) = leaf::rest_of_line(self.rest);
                let underlines_heading = self.last_kind() == Some(TokenKind::Stray);
                match ConflictMark::of(line) {
                    Some(ConflictMark::Middle) if underlines_heading => return false,
                    Some(mark) => (TokenKind::Conflict(mark), rest),
                    None => return false,
                }
            }
            _ => return false,
        };
        self.push(kind, rest);
        true
    }

    /// Joins an `e.p.`, a `+` or an `=Q` to the move before it.
    fn detached_suffix(&mut self) -> bool {
        let Some(Token {
            span,
            kind: TokenKind::Move(written),
        }) = self.game.tokens.last().copied()
        else {
            return false;
        };
        let Ok((rest, longer)) = detached_suffix(written, self.rest) else {
            return false;
        };
        if word_end(rest).is_err() && !matches!(rest, [b'!' | b'?', ..]) {
            return false;
        }
        self.game.tokens.pop();
        self.rest = &self.text[span.start()..];
        self.note_letters(longer);
        self.push(TokenKind::Move(longer), rest);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finality(text: &str) -> Finality {
        GameSyntax::default().parse(text.as_bytes()).finality
    }

    #[test]
    fn a_game_is_settled_once_no_more_text_could_change_it() {
        assert_eq!(finality("1. e4 1-0\n"), Finality::Settled);
        // A comment could follow on the marker's line, and a line feed after the carriage return.
        assert_eq!(finality("1. e4 1-0"), Finality::NearEnd);
        assert_eq!(finality("1. e4 1-0\r"), Finality::NearEnd);
        assert_eq!(finality("1. e4 {open\n"), Finality::InOpenComment);
    }

    #[test]
    fn every_byte_that_is_not_blank_is_in_one_token() {
        let (game, text) = GameSyntax::of("1.e4!? zz}) ( 1... ±e.p., {a} ;b\n$9 ½-½ c");
        let tokens = game.tokens.iter().map(|token| &text[token.span.range()]);
        let without_blanks = |text: &str| text.replace([' ', '\n'], "");
        assert_eq!(
            without_blanks(&tokens.collect::<String>()),
            without_blanks(text)
        );
    }

    #[test]
    fn only_the_moves_of_the_main_line_are_counted() {
        assert_eq!(GameSyntax::of("1. e4 (1. d4 d5 (1... f5)) e5 *").0.plies, 2);
    }
}
