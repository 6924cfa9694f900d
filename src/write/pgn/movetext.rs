//! Moves, annotations and variations, in wrapped lines.

use super::{PgnStyle, without_commands};
use crate::{
    board::Color,
    record::{MovetextSink, TextKind},
    replay::Ply,
    syntax::{
        command::{commands, join_wrapped_values, routine_halves},
        leaf::{self, is_line_end, is_space},
        pgn::Outcome,
    },
    write::{integer, wrap::Lines},
};

pub(crate) struct Movetext<'a> {
    lines: Lines<'a>,
    style: &'a PgnStyle,
    /// How many of the open variations are stripped.
    stripped_depth: usize,
    /// Whether a move of Black's would be separated from White's before it.
    needs_number: bool,
}

impl MovetextSink for Movetext<'_> {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        if self.stripped_depth > 0 {
            return;
        }
        let (number, mover) = ply.undo.move_number();
        let is_white = mover == Color::White;
        if std::mem::take(&mut self.needs_number) || is_white {
            let out = self.lines.word();
            integer(out, number);
            out.extend_from_slice(if is_white { b"." } else { b"..." });
        }
        self.style.moves.ply(self.lines.word(), ply);
    }

    fn nag(&mut self, value: u16) {
        if self.stripped_depth == 0 && !self.style.strip.nags {
            let out = self.lines.word();
            out.push(b'$');
            integer(out, value);
        }
    }

    #[inline(always)]
    fn text(&mut self, kind: TextKind, text: &[u8]) {
        let strip = self.style.strip;
        let is_stripped = match kind {
            TextKind::Routine => strip.comments || strip.commands,
            TextKind::Unread | TextKind::Orphan => strip.variations,
            _ => strip.comments,
        };
        if is_stripped || self.stripped_depth > 0 {
            return;
        }
        match kind {
            TextKind::Routine => self.routine_comment(text),
            TextKind::Escape => self.own_line(text),
            _ => self.comment(text, kind != TextKind::Braces),
        }
    }

    fn open(&mut self) {
        if self.style.strip.variations {
            self.stripped_depth += 1;
            return;
        }
        self.lines.word().push(b'(');
        self.lines.glue_next();
        self.needs_number = true;
    }

    fn close(&mut self) {
        if self.stripped_depth > 0 {
            self.stripped_depth -= 1;
            return;
        }
        // After a line comment the parenthesis starts a line, and there is nothing to touch.
        self.lines.glue_next();
        self.lines.word().push(b')');
        self.needs_number = true;
    }
}

impl<'a> Movetext<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>, style: &'a PgnStyle) -> Movetext<'a> {
        Movetext {
            lines: Lines::new(out, style.width),
            style,
            stripped_depth: 0,
            needs_number: true,
        }
    }

    pub(super) fn finish(mut self, outcome: Outcome) {
        let marker = outcome.text().as_bytes();
        self.lines.word().extend_from_slice(marker);
        self.lines.end_line();
    }

    fn own_line(&mut self, text: &[u8]) {
        self.lines.end_line();
        self.lines.out.extend_from_slice(text.trim_ascii_end());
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

    /// Text from outside braces stays in `;` comments if it holds a brace or a tag pair, which
    /// would end a brace comment.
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
            self.line_comments(text);
        } else {
            self.brace_comment(text);
        }
    }

    fn line_comments(&mut self, text: &[u8]) {
        for line in text.split(|&byte| is_line_end(byte)) {
            if !line.trim_ascii().is_empty() {
                let out = self.lines.word();
                out.extend_from_slice(b"; ");
                out.extend_from_slice(line.trim_ascii());
                self.lines.end_line();
            }
        }
    }

    fn brace_comment(&mut self, text: &[u8]) {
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
            // A line never starts inside a command, nor with what a reader could take for an
            // escape or a tag.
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
