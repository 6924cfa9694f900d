//! The structure of a file: which tags and tokens make up one game, and where it ends.

use super::{
    CommentKind, ConflictMark, NagForm, Tag, TagName, Token, TokenKind,
    boundary::{Gap, is_boundary, is_first_column},
    comment::brace_comment,
    movetext::{any_token, common_tokens, word_end},
    prelude::{self, LOOKAHEAD},
    tags::{any_tag, standard_tag},
};
use crate::syntax::{
    Letter, Span,
    leaf::{self, is_line_end, skip_blank},
    san::{WrittenMove, detached_suffix},
};

/// Variations may nest this deep.
pub(crate) const MAX_DEPTH: usize = 1000;

/// One game, or the text between two games, in vectors that are reused for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSyntax {
    pub(crate) tags: Vec<Tag>,
    pub(crate) tokens: Vec<Token>,
    /// The index of the termination marker among the tokens.
    pub(crate) marker: Option<usize>,
    /// The variations that are open: after parsing, those that were never closed.
    pub(crate) open_variations: Vec<Span>,
    /// The first parenthesis past `MAX_DEPTH`.
    pub(crate) too_deep: Option<Span>,
    pub(crate) has_foreign_letter: bool,
    /// Whether some token is a conflict marker or an unclosed comment.
    pub(crate) is_damaged: bool,
    pub(crate) has_nested_brace: bool,
    pub(crate) has_line_comment: bool,
    /// Whether a tag that something reads, such as White, stands twice.
    pub(crate) has_repeated_tag: bool,
    /// How many moves are written outside variations.
    pub(crate) plies: u32,
    /// Where each known tag first stands in `tags`, counting from 1.
    first_tag: [u32; TagName::Other as usize + 1],
}

/// What one call of the parser has read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub(crate) is_game: bool,
    /// Up to the last line end before the next content.
    pub(crate) length: usize,
    /// Whether the section would end at the same place whatever followed the text that the parser saw.
    pub(crate) is_settled: bool,
}

impl GameSyntax {
    /// Reads the game with which `text` starts, or else the text before the next game. Spans count from there.
    #[inline]
    pub(crate) fn parse(&mut self, text: &[u8]) -> Section {
        self.clear();
        let mut parser = GameParser {
            text,
            rest: text,
            game: self,
            plies_before_variation: 0,
        };
        let is_game = parser.prelude();
        if is_game {
            parser.tags();
            parser.movetext();
        }
        let content_end = self.content_end();
        let blank = &text[content_end..text.len() - skip_blank(&text[content_end..]).len()];
        let length = match blank.iter().rposition(|&byte| is_line_end(byte)) {
            None if content_end == 0 => blank.len(),
            line_end => content_end + line_end.map_or(0, |at| at + 1),
        };
        let ends_line = length > content_end && (length < text.len() || text[length - 1] == b'\n');
        let is_far_from_end = text.len() - content_end - blank.len() > 4 * LOOKAHEAD;
        Section {
            is_game,
            length,
            is_settled: is_far_from_end || (ends_line && self.is_finished()),
        }
    }

    /// Whether the game has a marker that nothing on a later line could make into something else.
    fn is_finished(&self) -> bool {
        let Some([marker, rest @ ..]) = self.marker.map(|at| &self.tokens[at..]) else {
            return false;
        };
        let is_whole = self.open_variations.is_empty() && !self.is_damaged;
        is_whole
            && marker.kind != TokenKind::Marker(None)
            && rest.iter().all(|token| token.kind != TokenKind::Stray)
    }

    fn clear(&mut self) {
        self.tags.clear();
        self.tokens.clear();
        self.open_variations.clear();
        self.marker = None;
        self.too_deep = None;
        self.has_foreign_letter = false;
        self.is_damaged = false;
        self.has_nested_brace = false;
        self.has_line_comment = false;
        self.has_repeated_tag = false;
        self.plies = 0;
        self.first_tag = Default::default();
    }

    /// The first tag of that name.
    #[inline]
    pub(crate) fn tag(&self, name: TagName) -> Option<&Tag> {
        self.tags
            .get((self.first_tag[name as usize] as usize).wrapping_sub(1))
    }

    /// The last tag or token.
    #[inline]
    pub(crate) fn last_span(&self) -> Span {
        let (tag, token) = (
            self.tags.last().map(|tag| tag.span),
            self.tokens.last().map(|token| token.span),
        );
        tag.into_iter()
            .chain(token)
            .max_by_key(|span| span.end())
            .unwrap_or_default()
    }

    #[inline]
    fn content_end(&self) -> usize {
        self.last_span().end()
    }

    #[inline(always)]
    fn push_tag(&mut self, tag: Tag) {
        self.tags.push(tag);
        let first = &mut self.first_tag[tag.known as usize];
        *first = if *first == 0 {
            self.tags.len() as u32
        } else {
            *first
        };
    }
}

struct GameParser<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    game: &'a mut GameSyntax,
    /// Every move is counted, and the count is put back to this when the main line goes on.
    plies_before_variation: u32,
}

/// Whether the game goes on after a token.
#[derive(PartialEq)]
enum Step {
    Continue,
    End,
}

impl<'a> GameParser<'a> {
    fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn push(&mut self, kind: TokenKind, rest: &'a [u8]) {
        self.game.tokens.push(Token {
            span: Span::consumed(self.text, self.rest, rest),
            kind,
        });
        self.game.is_damaged |= matches!(
            kind,
            TokenKind::Conflict(_) | TokenKind::Comment(CommentKind::Unclosed)
        );
        self.game.has_nested_brace |= kind == TokenKind::Comment(CommentKind::NestedBraces);
        self.game.has_line_comment |= kind == TokenKind::Comment(CommentKind::Line);
        self.rest = rest;
    }

    /// Reads up to a game's first tag or move. False if what was read is a section of its own.
    #[inline]
    fn prelude(&mut self) -> bool {
        if self.next_tag().is_some() {
            return true;
        }
        self.rest = skip_blank(self.rest);
        if self.text[..self.at()].iter().copied().any(is_line_end)
            && prelude::starts_game(self.rest)
        {
            return false;
        }
        loop {
            self.rest = skip_blank(self.rest);
            if self.rest.is_empty() {
                return false;
            } else if self.next_tag().is_some() {
                return self.game.tokens.is_empty();
            } else if self.comment_or_conflict() {
                continue;
            } else if prelude::starts_movetext(self.rest) {
                // Comments before a game without tags are its own.
                let is_comment = |token: &Token| matches!(token.kind, TokenKind::Comment(_));
                return !self.game.is_damaged && self.game.tokens.iter().all(is_comment);
            }
            self.push(TokenKind::Stray, prelude::stray_text(self.rest));
        }
    }

    /// The tag pairs that follow one another in the standard's own form.
    #[inline]
    fn tags(&mut self) {
        while let Ok((rest, tag)) = standard_tag(self.text, self.rest)
            && self
                .game
                .tag(tag.known)
                .is_none_or(|_| tag.known == TagName::Other)
        {
            self.game.push_tag(tag);
            self.rest = leaf::line_end(rest).map_or(rest, |(rest, ())| rest);
        }
    }

    #[inline]
    fn movetext(&mut self) {
        loop {
            let end = common_tokens(self.text, self.at(), self.game);
            self.rest = skip_blank(&self.text[end..]);
            if self.rest.is_empty() || self.uncommon_token() == Step::End {
                return self.claim_double_forfeit();
            }
        }
    }

    fn uncommon_token(&mut self) -> Step {
        if let Some((rest, tag)) = self.next_tag() {
            return self.late_tag(rest, tag);
        } else if self.comment_or_conflict() {
            let is_unclosed = self
                .game
                .tokens
                .last()
                .is_some_and(|token| token.kind == TokenKind::Comment(CommentKind::Unclosed));
            return if is_unclosed {
                Step::End
            } else {
                Step::Continue
            };
        } else if self.detached_suffix() {
            return Step::Continue;
        }
        let (rest, mut kind) = any_token(self.rest);
        let span = Span::consumed(self.text, self.rest, rest);
        match kind {
            TokenKind::Unknown if self.starts_heading() => return Step::End,
            // In `2. N f3` the `N` is a knight parted from its square, and a box is a figurine that the font lacked.
            TokenKind::Nag(7 | 146, NagForm::Glyph)
                if self
                    .game
                    .tokens
                    .last()
                    .is_some_and(|last| matches!(last.kind, TokenKind::Number(_))) =>
            {
                kind = TokenKind::Unknown;
            }
            TokenKind::Marker(_) => return self.marker(kind, rest),
            TokenKind::Number(1) if self.starts_next_game(self.rest) => return Step::End,
            TokenKind::Move(written) => {
                self.game.plies += 1;
                self.note_letters(written);
            }
            TokenKind::Open => {
                if self.game.open_variations.is_empty() {
                    self.plies_before_variation = self.game.plies;
                }
                self.game.open_variations.push(span);
                if self.game.open_variations.len() > MAX_DEPTH {
                    self.game.too_deep.get_or_insert(span);
                }
            }
            TokenKind::Close => {
                if self.game.open_variations.pop().is_none() {
                    kind = TokenKind::Unknown;
                } else if self.game.open_variations.is_empty() {
                    self.game.plies = self.plies_before_variation;
                }
            }
            _ => {}
        }
        self.push(kind, rest);
        Step::Continue
    }

    fn note_letters(&mut self, written: WrittenMove) {
        self.game.has_foreign_letter |= written.letters().into_iter().any(Letter::is_foreign);
    }

    fn next_tag(&self) -> Option<(&'a [u8], Tag)> {
        let first = *self.rest.first()?;
        let starts_line = || Gap::before(self.text, self.at()).starts_line();
        (first == b'[' || (first.is_ascii_alphabetic() && starts_line())).then_some(())?;
        any_tag(self.text, self.rest, starts_line()).ok()
    }

    /// A tag that `tags` did not take: it is broken or repeated, or something stands before it.
    fn late_tag(&mut self, rest: &'a [u8], tag: Tag) -> Step {
        let block_start = self.game.tags.last().map_or(0, |last| last.span.end());
        let interruption = self
            .game
            .tokens
            .iter()
            .rev()
            .take_while(|token| token.span.start() >= block_start)
            .count();
        let first_interrupting = self.game.tokens.len() - interruption;
        if !self.game.tags.is_empty() || interruption > 0 {
            let is_separated =
                interruption > 0 || Gap::before(self.text, self.at()).has_blank_line();
            let ends_game = self.game.tags.is_empty()
                || !self.game.tokens[first_interrupting..]
                    .iter()
                    .all(prelude::is_remark)
                || is_boundary(self.text, self.at())
                || if is_separated {
                    self.block_repeats_a_name()
                } else {
                    self.header_starts_over(rest, tag)
                };
            if ends_game {
                return Step::End;
            }
        }
        for token in &mut self.game.tokens[first_interrupting..] {
            if !matches!(
                token.kind,
                TokenKind::Comment(_) | TokenKind::Conflict(_) | TokenKind::Typography
            ) {
                token.kind = TokenKind::Stray;
            }
        }
        self.game.open_variations.clear();
        self.game.too_deep = None;
        self.game.has_repeated_tag |=
            tag.known != TagName::Other && self.game.tag(tag.known).is_some();
        self.game.push_tag(tag);
        self.rest = rest;
        Step::Continue
    }

    /// Whether the block of tags that starts here repeats a name of those before. Both sides are bounded, so that a
    /// header of any size is read in linear time.
    fn block_repeats_a_name(&self) -> bool {
        let earlier = &self.game.tags[self.game.tags.len().saturating_sub(64)..];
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

    /// Whether this tag and the next have the names of the game's first two, as where games of tags alone follow
    /// one another without blank lines.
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

    fn comment_or_conflict(&mut self) -> bool {
        let in_first_column = || is_first_column(self.text, self.at());
        let (kind, rest) = match self.rest[0] {
            b'{' => {
                let (end, kind) = brace_comment(self.text, self.at(), !self.game.tags.is_empty());
                (TokenKind::Comment(kind), &self.text[end..])
            }
            b';' => (
                TokenKind::Comment(CommentKind::Line),
                leaf::rest_of_line(self.rest).0,
            ),
            b'%' if in_first_column() => (
                TokenKind::Comment(CommentKind::Escape),
                leaf::rest_of_line(self.rest).0,
            ),
            b'<' | b'=' | b'|' | b'>' if in_first_column() => {
                let (rest, line) = leaf::rest_of_line(self.rest);
                let underlines_heading = self
                    .game
                    .tokens
                    .last()
                    .is_some_and(|token| token.kind == TokenKind::Stray);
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

    /// Whether a `1.` at `input` begins another game, although this one has had no marker.
    fn starts_next_game(&self, input: &[u8]) -> bool {
        let gap = Gap::before(self.text, self.text.len() - input.len());
        if !gap.starts_line() || input.starts_with(b"1..") {
            return false;
        }
        let moves = self
            .game
            .tokens
            .iter()
            .rev()
            .take(64)
            .filter_map(|token| token.written_move())
            .count();
        let (is_bare, after_blank_line) = (self.game.tags.is_empty(), gap.has_blank_line());
        // After one move, `1. e5` may be Black's reply: dots do not say whose move it is.
        let needed = if is_bare && after_blank_line { 1 } else { 2 };
        let is_outside_variations = self.game.open_variations.is_empty();
        let has_no_variation = || {
            self.game
                .tokens
                .iter()
                .rev()
                .take(64)
                .all(|token| token.kind != TokenKind::Close)
        };
        (is_bare || after_blank_line)
            && is_outside_variations
            && moves >= needed
            && has_no_variation()
    }

    /// Whether text after a blank line is a heading of the next game, this one having had no marker.
    fn starts_heading(&self) -> bool {
        let has_content = !self.game.tags.is_empty()
            || self
                .game
                .tokens
                .iter()
                .rev()
                .take(64)
                .any(|token| token.written_move().is_some());
        has_content
            && Gap::before(self.text, self.at()).has_blank_line()
            && prelude::is_heading(self.rest)
    }

    fn marker(&mut self, kind: TokenKind, rest: &'a [u8]) -> Step {
        let is_annotation =
            |kind: &TokenKind| matches!(kind, TokenKind::Comment(_) | TokenKind::Nag(..));
        let mut ahead = prelude::tokens(&rest[..rest.len().min(LOOKAHEAD)]);
        if !self.game.open_variations.is_empty()
            && ahead.find(|kind| !is_annotation(kind)) == Some(TokenKind::Close)
        {
            self.push(TokenKind::InnerMarker, rest);
            return Step::Continue;
        }
        self.game.marker = Some(self.game.tokens.len());
        self.push(kind, rest);
        self.rest_of_marker_line();
        Step::End
    }

    /// What follows the marker on its line belongs to the game, unless it starts the next.
    fn rest_of_marker_line(&mut self) {
        loop {
            let before = self.rest;
            self.rest = skip_blank(before);
            let gap = &before[..before.len() - self.rest.len()];
            if self.rest.is_empty()
                || gap.iter().copied().any(is_line_end)
                || self.next_tag().is_some()
            {
                return;
            } else if self.comment_or_conflict() {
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

    /// A last `0-0` is no castling if the Result tag says that both players lost.
    #[inline]
    fn claim_double_forfeit(&mut self) {
        let is_zeros = |span: Span| span.of(self.text) == b"0-0";
        if self.game.marker.is_none()
            && self
                .game
                .tag(TagName::Result)
                .is_some_and(|tag| is_zeros(tag.value))
            && let Some(last) = self
                .game
                .tokens
                .iter()
                .rposition(|token| !matches!(token.kind, TokenKind::Comment(_)))
            && is_zeros(self.game.tokens[last].span)
        {
            self.game.tokens[last].kind = TokenKind::Marker(None);
            self.game.marker = Some(last);
            self.game.plies = self.game.plies.saturating_sub(1);
        }
    }
}
