//! PGN in the standard's export format.

use super::{
    fen::{self, Restyle},
    san::MoveStyle,
    wrap::Lines,
};
use crate::{
    board::{Color, Position},
    record::Game,
    replay::{Ply, Visitor},
    syntax::{
        Span,
        command::{commands, join_wrapped_values, routine_halves},
        leaf::{self, is_line_end, is_space},
        pgn::{self, CommentKind, Outcome, Tag, TagName, Token, TokenKind},
    },
};

/// What to leave out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strip {
    pub(crate) comments: bool,
    pub(crate) nags: bool,
    pub(crate) variations: bool,
    pub(crate) commands: bool,
    /// All but the roster and the tags that the moves depend on.
    pub(crate) tags: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PgnStyle {
    pub(crate) moves: MoveStyle,
    pub(crate) positions: Restyle,
    pub(crate) strip: Strip,
    /// 0 for one line.
    pub(crate) width: usize,
}

/// A game that has no errors, with the blank line that ends it.
pub(crate) fn game(out: &mut Vec<u8>, game: &Game<'_>, start: &Position, style: &PgnStyle) {
    tags(out, game, start, style);
    out.push(b'\n');
    let mut movetext = Movetext {
        lines: Lines::new(out, style.width),
        text: game.text,
        style,
        needs_number: true,
    };
    game.visit(start, &mut movetext);
    movetext
        .lines
        .word()
        .extend_from_slice(game.outcome().text().as_bytes());
    movetext.lines.end_line();
    out.push(b'\n');
}

/// What stands between games. It becomes `%` lines, since other readers take a comment there for a game of its own.
pub(crate) fn between_games(out: &mut Vec<u8>, text: &[u8], tokens: &[Token], style: &PgnStyle) {
    let length = out.len();
    for token in tokens.iter().filter(|_| !style.strip.comments) {
        let is_whole_line = matches!(token.kind, TokenKind::Comment(CommentKind::Escape));
        for line in token
            .span
            .of(text)
            .split(|&byte| is_line_end(byte))
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
        {
            out.extend_from_slice(if is_whole_line { b"" } else { b"% " });
            out.extend_from_slice(line);
            out.push(b'\n');
        }
    }
    if out.len() > length {
        out.push(b'\n');
    }
}

fn tags(out: &mut Vec<u8>, game: &Game<'_>, start: &Position, style: &PgnStyle) {
    for (known, name) in TagName::ROSTER {
        let written = match known {
            TagName::Result => Some(game.result_text()),
            _ => game.tag(known).map(|tag| tag.text(game.text)),
        };
        let value = match (known, written.as_deref()) {
            (TagName::Date, None) => b"????.??.??",
            (_, text) => text.unwrap_or(b"?"),
        };
        tag(out, name.as_bytes(), value);
    }

    let canonical_fen = game.fen().and_then(|(value, written)| {
        let written = written.ok()?;
        let mut text = Vec::new();
        fen::fen(
            &mut text,
            start,
            style
                .positions
                .of(&written, start, game.fen_options().chess960),
        );
        text.extend_from_slice(value.of(game.text)[written.end..].trim_ascii_end());
        Some(text)
    });
    let setup_name = |tag: &Tag| {
        TagName::SETUP
            .iter()
            .find(|(known, _)| *known == tag.known)
            .map(|(_, name)| name.as_bytes())
    };
    let is_kept = |tag: &&Tag| {
        tag.known as usize >= TagName::ROSTER.len()
            && (!style.strip.tags || setup_name(tag).is_some())
    };
    let mut others: Vec<(&[u8], Option<&Tag>)> = game
        .syntax
        .tags
        .iter()
        .filter(is_kept)
        .map(|tag| (setup_name(tag).unwrap_or(tag.name.of(game.text)), Some(tag)))
        .collect();
    if canonical_fen.is_some() && game.tag(TagName::SetUp).is_none() {
        others.push((b"SetUp", None));
    }
    others.sort_by_key(|(name, _)| *name);
    // A private tag may stand several times, with a line of text in each.
    others.dedup_by_key(|(name, tag)| (*name, tag.map(|tag| tag.text(game.text))));
    for (name, written) in others {
        match (written, &canonical_fen) {
            (None, _) => tag(out, name, b"1"),
            (Some(written), Some(text)) if written.known == TagName::Fen => {
                tag(out, name, &pgn::unescape(text))
            }
            (Some(written), _) => tag(out, name, &written.text(game.text)),
        }
    }
}

fn tag(out: &mut Vec<u8>, name: &[u8], value: &[u8]) {
    out.push(b'[');
    out.extend_from_slice(name);
    out.push(b' ');
    super::quoted(out, value);
    out.extend_from_slice(b"]\n");
}

struct Movetext<'a> {
    lines: Lines<'a>,
    text: &'a [u8],
    style: &'a PgnStyle,
    /// Whether a move of Black's would be parted from White's before it.
    needs_number: bool,
}

impl Visitor for Movetext<'_> {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth > 0 && self.style.strip.variations {
            return;
        }
        let (number, mover) = ply.undo.move_number();
        let is_white = mover == Color::White;
        if std::mem::take(&mut self.needs_number) || is_white {
            let out = self.lines.word();
            super::integer(out, number);
            out.extend_from_slice(if is_white { b"." } else { b"..." });
        }
        self.style.moves.ply(self.lines.word(), ply);
    }

    #[inline]
    fn token(&mut self, _: usize, token: &Token, depth: usize, _: &Position) {
        let strip = self.style.strip;
        match token.kind {
            TokenKind::Number(_) => {}
            _ if depth > 0 && strip.variations => {}
            TokenKind::Nag(value, _) if !strip.nags => {
                let out = self.lines.word();
                out.push(b'$');
                super::integer(out, value);
            }
            TokenKind::Open => {
                self.lines.word().push(b'(');
                self.lines.glue_next();
                self.needs_number = true;
            }
            TokenKind::Close => {
                // After a line comment the parenthesis starts a line, and there is nothing to touch.
                self.lines.glue_next();
                self.lines.word().push(b')');
                self.needs_number = true;
            }
            _ if strip.comments => {}
            TokenKind::Comment(CommentKind::Routine) if !strip.commands => {
                self.routine_comment(token.span.of(self.text))
            }
            TokenKind::Comment(CommentKind::Escape) => self.own_line(token.span),
            TokenKind::Comment(kind) => self.comment(
                token.comment(self.text).unwrap_or_default(),
                kind == CommentKind::Line,
            ),
            TokenKind::Stray if !self.is_redundant(token.span) => {
                self.comment(token.span.of(self.text), true)
            }
            TokenKind::InnerMarker => self.comment(token.span.of(self.text), true),
            _ => {}
        }
    }
}

impl Movetext<'_> {
    /// A comma between moves, or the marker said twice.
    fn is_redundant(&self, stray: Span) -> bool {
        let text = stray.of(self.text);
        text == b","
            || leaf::whole(pgn::outcome, text).is_some_and(|outcome| {
                outcome == Outcome::Open
                    || self.text[..stray.start()].trim_ascii_end().ends_with(text)
            })
    }

    fn own_line(&mut self, span: Span) {
        self.lines.end_line();
        self.lines
            .out
            .extend_from_slice(span.of(self.text).trim_ascii_end());
        self.lines.end_line();
        self.needs_number = true;
    }

    /// It is in canonical form already.
    #[inline]
    fn routine_comment(&mut self, comment: &[u8]) {
        match routine_halves(comment) {
            Some(halves) => halves
                .iter()
                .for_each(|half| self.lines.word().extend_from_slice(half)),
            None => self.lines.word().extend_from_slice(comment),
        }
        self.needs_number = true;
    }

    /// Text from outside braces stays in a `;` comment if it holds a brace or a tag pair, which would end a brace comment.
    fn comment(&mut self, text: &[u8], may_hold_brace: bool) {
        let joined = join_wrapped_values(text);
        let stripped;
        let mut text = &*joined;
        if self.style.strip.commands && commands(text).any(|command| command.operands.is_some()) {
            stripped = without_commands(text, |_, _| true);
            text = &stripped;
            if text.iter().copied().all(is_space) {
                return;
            }
        }
        self.needs_number = true;
        if may_hold_brace
            && (text.iter().any(|byte| b"{}".contains(byte))
                || text.windows(2).any(|pair| pair == b"\"]"))
        {
            self.lines
                .word()
                .extend_from_slice(&[b"; ", text.trim_ascii()].concat());
            return self.lines.end_line();
        }
        self.lines.word().push(b'{');
        let mut spans = commands(text)
            .filter(|command| command.operands.is_some())
            .map(|command| command.span)
            .peekable();
        let mut rest = leaf::run(text, is_space).0;
        let mut is_first = true;
        while let (after, word @ [first, ..]) = leaf::run(rest, |byte| !is_space(byte)) {
            let at = text.len() - rest.len();
            while spans.next_if(|span| span.end() <= at).is_some() {}
            // A line never starts inside a command, nor with what a reader could take for an escape or a tag.
            let looks_structural = *first == b'%' || (*first == b'[' && !word.starts_with(b"[%"));
            if std::mem::take(&mut is_first)
                || looks_structural
                || spans.peek().is_some_and(|span| span.start() < at)
            {
                self.lines.out.push(b' ');
                self.lines.glue_next();
            }
            self.lines.word().extend_from_slice(word);
            rest = leaf::run(after, is_space).0;
        }
        self.lines.out.extend_from_slice(b" }");
    }
}

/// The comment without the commands whose name and operands `drops` accepts.
pub(super) fn without_commands(comment: &[u8], drops: impl Fn(&[u8], &[u8]) -> bool) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for command in commands(comment).filter(|command| {
        command
            .operands
            .is_some_and(|operands| drops(command.name, operands))
    }) {
        kept.extend_from_slice(&comment[from..command.span.start()]);
        from = command.span.end();
    }
    kept.extend_from_slice(&comment[from..]);
    kept
}
