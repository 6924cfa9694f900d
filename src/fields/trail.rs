//! What a ply's annotations say, and what it has to know of the plies before it.

use super::{Needs, Record};
use crate::{
    board::Color,
    record::Game,
    replay::Ply,
    syntax::{
        command::{self, Evaluation, commands},
        engine_comment::EngineComment,
        pgn::{CommentKind, Token, TokenKind},
    },
};

/// What the comments of one move say. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Notes {
    pub(super) clock: Option<i64>,
    pub(super) time_spent: Option<i64>,
    pub(super) evaluation: Option<Evaluation>,
    pub(super) depth: Option<u32>,
}

impl Notes {
    /// Of the move at this token. The first value of each kind counts.
    #[inline]
    pub(super) fn of(record: &Record<'_>, game: &Game<'_>, index: usize, mover: Color) -> Notes {
        let mut notes = Notes::default();
        for token in following(game, index) {
            let Some(comment) = comment(token, game) else {
                continue;
            };
            if token.kind == TokenKind::Comment(CommentKind::Routine) {
                notes.read_routine(comment);
            } else {
                notes.read_commands(comment);
                notes.read_engine_comment(comment, record, mover);
            }
        }
        notes
    }

    pub(super) fn centipawns(&self) -> Option<i64> {
        match self.evaluation {
            Some(Evaluation::Centipawns(count)) => Some(count),
            _ => None,
        }
    }

    /// Most comments there are end in a clock of one shape, whose digits the parser has checked.
    #[inline]
    fn read_routine(&mut self, comment: &[u8]) {
        let Some((before, time)) = comment
            .strip_suffix(b"] ")
            .and_then(<[u8]>::split_last_chunk::<7>)
        else {
            return self.read_commands(comment);
        };
        let (Some(before), [hours, b':', m1, m2, b':', s1, s2]) =
            (before.strip_suffix(b" [%clk "), *time)
        else {
            return self.read_commands(comment);
        };
        let digit = |byte: u8| i64::from(byte & 15);
        let minutes = digit(hours) * 60 + digit(m1) * 10 + digit(m2);
        self.clock
            .get_or_insert((minutes * 60 + digit(s1) * 10 + digit(s2)) * 1000);
        if !before.is_empty() {
            self.read_commands(before);
        }
    }

    fn read_commands(&mut self, comment: &[u8]) {
        let time = |operands| Some(command::clock(operands)?.0 as i64);
        for command in commands(comment) {
            let Some(operands) = command.operands else {
                continue;
            };
            match command.name {
                b"clk" if self.clock.is_none() => self.clock = time(operands),
                b"emt" if self.time_spent.is_none() => self.time_spent = time(operands),
                b"eval" if self.evaluation.is_none() => {
                    if let Some((evaluation, depth)) = command::eval_with_depth(operands) {
                        self.evaluation = Some(evaluation);
                        self.depth = depth;
                    }
                }
                _ => {}
            }
        }
    }

    fn read_engine_comment(&mut self, comment: &[u8], record: &Record<'_>, mover: Color) {
        let engine = EngineComment::read(comment);
        self.clock = self.clock.or(engine.clock);
        self.time_spent = self.time_spent.or(engine.time_spent);
        if self.evaluation.is_none() {
            self.evaluation = engine.evaluation(mover, || record.has_plus());
            self.depth = self.depth.or(engine.depth);
        }
    }
}

/// A ply's place in its game. The start is a step too, with all zeroes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    /// The plies that were visited, this one included.
    pub(crate) visited: u32,
    /// The `visited` of the ply that leads to this one.
    pub(crate) parent: u32,
    /// Counted from the start of the game, in a variation too.
    pub(super) number: u32,
    pub(super) notes: Notes,
    pub(super) previous_centipawns: Option<i64>,
    opponents_clock: Option<i64>,
    pub(super) movers_previous_clock: Option<i64>,
}

/// Follows a replay, to give each ply its `Step`.
pub(crate) struct Trail {
    reads_notes: bool,
    visited: u32,
    step: Step,
    /// The latest step of each line that the present one branches from.
    outer: Vec<Step>,
}

impl Trail {
    pub(crate) fn new(needs: Needs) -> Trail {
        Trail {
            reads_notes: needs.has(Needs::NOTES),
            visited: 0,
            step: Step::default(),
            outer: Vec::new(),
        }
    }

    /// Call it for every ply, or for every ply of the main line.
    #[inline]
    pub(crate) fn advance(&mut self, record: &Record<'_>, game: &Game<'_>, ply: &Ply) -> &Step {
        let starts_variation = ply.depth > 0 && ply.number == 1;
        while self.outer.len() > ply.depth - usize::from(starts_variation) {
            self.step = self.outer.pop().unwrap_or_default();
        }
        let step = &mut self.step;
        if starts_variation {
            // It has the same past as the move that it replaces.
            self.outer.push(*step);
        } else {
            step.parent = step.visited;
            step.number += 1;
            step.previous_centipawns = step.notes.centipawns();
            step.movers_previous_clock = step.opponents_clock;
            step.opponents_clock = step.notes.clock;
        }
        self.visited += 1;
        step.visited = self.visited;
        if self.reads_notes {
            step.notes = Notes::of(record, game, ply.index, ply.undo.move_number().1);
        }
        step
    }
}

/// The text of a token that is a comment on a move, as a `%` line is not.
#[inline]
pub(super) fn comment<'a>(token: &Token, game: &Game<'a>) -> Option<&'a [u8]> {
    if token.kind == TokenKind::Comment(CommentKind::Escape) {
        return None;
    }
    token.comment(game.text)
}

/// The tokens after the move at `index` that belong to it: those in its own line, up to the next move.
#[inline]
pub(super) fn following<'a>(game: &Game<'a>, index: usize) -> impl Iterator<Item = &'a Token> {
    up_to_next_move(game.syntax.tokens[index + 1..].iter(), TokenKind::Open)
}

/// The NAGs of a ply. The first move of a line also has those that stand before it, as in `($142 38... b5)`.
pub(super) fn nags(game: &Game<'_>, ply: &Ply) -> Vec<u16> {
    let value = |token: &Token| match token.kind {
        TokenKind::Nag(value, _) => Some(value),
        _ => None,
    };
    let mut nags = Vec::new();
    if ply.number == 1 {
        let before = game.syntax.tokens[..ply.index].iter().rev();
        nags.extend(up_to_next_move(before, TokenKind::Close).filter_map(value));
        nags.reverse();
    }
    nags.extend(following(game, ply.index).filter_map(value));
    nags
}

/// Stops at a move or at the end of the line, and skips variations, which start at the parenthesis `entering`.
#[inline]
fn up_to_next_move<'a>(
    mut tokens: impl Iterator<Item = &'a Token>,
    entering: TokenKind,
) -> impl Iterator<Item = &'a Token> {
    std::iter::from_fn(move || {
        let mut depth = 0;
        for token in tokens.by_ref() {
            match token.kind {
                TokenKind::Open | TokenKind::Close if token.kind == entering => depth += 1,
                TokenKind::Open | TokenKind::Close if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Open | TokenKind::Close | TokenKind::Move(_) => break,
                _ => return Some(token),
            }
        }
        None
    })
}

/// Whether `is_wanted` accepts the notes of some move of the main line. It takes no replay.
pub(super) fn any_notes(
    record: &Record<'_>,
    game: &Game<'_>,
    is_wanted: impl Fn(&Notes) -> bool,
) -> bool {
    let mut depth = 0;
    for (index, token) in game.syntax.tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            // Who moved changes only the sign of a score.
            TokenKind::Move(_)
                if depth == 0 && is_wanted(&Notes::of(record, game, index, Color::White)) =>
            {
                return true;
            }
            _ => {}
        }
    }
    false
}
