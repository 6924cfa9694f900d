//! Moves, annotations and variations, in lines.

use super::{PgnLayout, PgnStyle, comment};
use crate::{
    board::Color,
    record::{MovetextSink, TextKind},
    replay::Ply,
    syntax::{
        command::{join_wrapped_values, lichess_halves},
        pgn::Outcome,
    },
    write::{
        fen::{self, FenStyle},
        integer,
        wrap::Lines,
    },
};

/// Deeper variations are indented no further, so that the output stays in proportion to the input.
const MAX_INDENT: usize = 16;

pub(crate) struct Movetext<'a> {
    lines: Lines<'a>,
    style: &'a PgnStyle,
    /// How many variations are open, not counting those that are stripped.
    depth: usize,
    stripped_depth: usize,
    /// Whether a move of Black's would be separated from White's before it.
    needs_number: bool,
    /// Whether moves are written in the usual way, which spares each of them several questions.
    is_plain: bool,
    /// The position after the latest move, if moves get FEN comments.
    fen: Vec<u8>,
    /// Whether that comment is still to be written. It waits for the move's NAGs.
    is_fen_due: bool,
}

impl MovetextSink for Movetext<'_> {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        if self.stripped_depth > 0 {
            return;
        }
        if !self.is_plain {
            return self.unusual_ply(ply);
        }
        self.number(ply);
        self.style.moves.ply(self.lines.word(), ply);
    }

    fn nag(&mut self, value: u16) {
        if self.stripped_depth == 0 && !self.style.strip.nags {
            if self.lines.is_at_line_start() {
                self.start_item();
            }
            let out = self.lines.word();
            out.push(b'$');
            integer(out, value);
        }
    }

    #[inline(always)]
    fn text(&mut self, kind: TextKind, text: &[u8]) {
        let strip = self.style.strip;
        if self.stripped_depth > 0 || strip.has_text(kind) {
            return;
        }
        if kind == TextKind::Lichess && self.is_plain && !strip.has_commands() {
            self.lichess_comment(text);
        } else {
            self.comment(kind, text);
        }
    }

    fn open(&mut self) {
        if self.style.strip.variations {
            self.stripped_depth += 1;
            return;
        }
        self.start_item();
        self.lines.word().push(b'(');
        self.depth += 1;
        self.end_parenthesis();
        if self.style.layout != PgnLayout::Lines {
            self.lines.glue_next();
        }
    }

    fn close(&mut self) {
        if self.stripped_depth > 0 {
            self.stripped_depth -= 1;
            return;
        }
        self.write_fen();
        self.depth -= 1;
        self.start_item();
        // After a line comment the parenthesis starts a line, and there is nothing to touch.
        self.lines.glue_next();
        self.lines.word().push(b')');
        self.end_parenthesis();
    }
}

impl<'a> Movetext<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>, style: &'a PgnStyle) -> Movetext<'a> {
        let is_wrapped = style.layout == PgnLayout::Wrapped;
        let strips_marks = style.strip.move_numbers || style.strip.checks;
        Movetext {
            lines: Lines::new(out, if is_wrapped { style.width } else { 0 }),
            style,
            depth: 0,
            stripped_depth: 0,
            needs_number: true,
            is_plain: style.layout != PgnLayout::Lines && !style.has_fen_comments && !strips_marks,
            fen: Vec::new(),
            is_fen_due: false,
        }
    }

    pub(super) fn finish(mut self, outcome: Outcome) {
        self.start_item();
        if !self.style.strip.results {
            let marker = outcome.text().as_bytes();
            self.lines.word().extend_from_slice(marker);
        }
        self.lines.end_line();
    }

    /// For a game that is too large to hold: takes the front of the buffer, once that has more than
    /// `size` bytes. The buffer must have been empty before the game.
    pub(crate) fn take_if_over(&mut self, size: usize) -> Option<Vec<u8>> {
        (self.lines.out.len() > size).then(|| self.lines.take_settled())
    }

    /// Comes before all but a NAG, which stays with its move.
    fn start_item(&mut self) {
        self.write_fen();
        if self.style.layout == PgnLayout::Lines {
            self.lines.end_line();
            self.lines.indent(2 * self.depth.min(MAX_INDENT));
            self.needs_number = true;
        }
    }

    fn end_parenthesis(&mut self) {
        self.needs_number = true;
        self.fen.clear();
        if self.style.layout == PgnLayout::Lines {
            self.lines.end_line();
        }
    }

    #[inline(always)]
    fn number(&mut self, ply: &Ply) {
        let (number, mover) = ply.undo.move_number();
        let is_white = mover == Color::White;
        if std::mem::take(&mut self.needs_number) || is_white {
            let out = self.lines.word();
            integer(out, number);
            out.extend_from_slice(if is_white { b"." } else { b"..." });
        }
    }

    #[inline(never)]
    fn unusual_ply(&mut self, ply: &Ply) {
        self.start_item();
        if !self.style.strip.move_numbers {
            self.number(ply);
        }
        let out = self.lines.word();
        self.style.moves.ply(out, ply);
        if self.style.strip.checks {
            out.pop_if(|mark| matches!(mark, b'+' | b'#'));
        }
        if self.style.has_fen_comments {
            let style = FenStyle {
                en_passant: self.style.positions.en_passant.unwrap_or_default(),
                castling: self.style.positions.castling.unwrap_or_default(),
            };
            self.fen.clear();
            fen::fen(&mut self.fen, &ply.after, style);
            self.is_fen_due = true;
        }
    }

    /// It is one word, so that no line breaks inside it.
    fn write_fen(&mut self) {
        if std::mem::take(&mut self.is_fen_due) {
            self.start_item();
            comment::unwrapped(self.lines.word(), &self.fen);
            self.needs_number = true;
        }
    }

    /// Whether a comment is the FEN that the latest move gets anyway.
    fn is_latest_fen(&self, text: &[u8]) -> bool {
        let words = text
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        !self.fen.is_empty() && words.eq(self.fen.split(|&byte| byte == b' '))
    }

    /// It is in canonical form already.
    #[inline]
    fn lichess_comment(&mut self, comment: &[u8]) {
        match lichess_halves(comment) {
            Some(halves) => halves
                .iter()
                .for_each(|half| self.lines.word().extend_from_slice(half)),
            None => self.lines.word().extend_from_slice(comment),
        }
        self.needs_number = true;
    }

    fn comment(&mut self, kind: TextKind, text: &[u8]) {
        if kind == TextKind::Escape && self.style.layout != PgnLayout::OneLine {
            return self.own_line(text);
        }
        let text = self.style.strip.within(kind, text);
        let joined = join_wrapped_values(kind.comment(&text).unwrap_or(&text));
        let Some(text) = self.style.strip.comment(&joined) else {
            return;
        };
        if !self.is_latest_fen(&text) {
            self.write_comment(kind, &text);
        }
    }

    pub(super) fn write_comment(&mut self, kind: TextKind, text: &[u8]) {
        let layout = self.style.layout;
        self.start_item();
        self.needs_number = true;
        if kind == TextKind::Braces || !comment::needs_semicolons(text) {
            match layout {
                PgnLayout::Lines => comment::unwrapped(self.lines.word(), text),
                _ => comment::wrapped(&mut self.lines, text),
            }
        } else if layout == PgnLayout::OneLine {
            comment::wrapped(&mut self.lines, &comment::without_braces(text));
        } else {
            comment::semicolons(&mut self.lines, text);
        }
    }

    fn own_line(&mut self, text: &[u8]) {
        self.write_fen();
        self.lines.end_line();
        self.lines.out.extend_from_slice(text.trim_ascii_end());
        self.lines.end_line();
        self.needs_number = true;
    }
}
