//! The replay loop. Every command that plays moves is a `Visitor` of it.

use super::{MoveFault, Resolved, resolve, resolve::resolve_obvious};
use crate::{
    board::{Bitboard, Color, Move, MoveKind, Position, Undo},
    syntax::{
        Language,
        pgn::{Token, TokenKind},
        san::{Form, WrittenMove},
    },
};

/// The latest move of a line, and the position after it. The loop plays each move into the same
/// one.
pub(crate) struct Ply {
    /// Its place among the tokens.
    pub(crate) index: usize,
    /// 0 in the main line.
    pub(crate) depth: usize,
    /// Its place in its line, from 1.
    pub(crate) number: u32,
    pub(crate) written: WrittenMove,
    /// Every square from which the same kind of piece could have gone there.
    pub(crate) origins: Bitboard,
    pub(crate) undo: Undo,
    pub(crate) after: Position,
}

impl Ply {
    /// A line in which nothing has been played.
    #[inline]
    pub(crate) fn start(position: Position, depth: usize) -> Ply {
        Ply {
            index: 0,
            depth,
            number: 0,
            written: WrittenMove::without_squares(Form::Null),
            origins: Bitboard::EMPTY,
            undo: Undo::none(&position),
            after: position,
        }
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, written: &WrittenMove, resolved: Resolved) {
        if self.after.is_variant() {
            self.note(written, resolved);
            self.after.apply_in_variant(resolved.played, &mut self.undo);
        } else {
            self.advance_in_chess(written, resolved);
        }
    }

    #[inline(always)]
    fn advance_in_chess(&mut self, written: &WrittenMove, resolved: Resolved) {
        self.note(written, resolved);
        self.after.apply_in_chess(resolved.played, &mut self.undo);
    }

    #[inline(always)]
    fn note(&mut self, written: &WrittenMove, resolved: Resolved) {
        self.number += 1;
        self.written = *written;
        self.origins = resolved.origins;
    }

    #[inline(always)]
    pub(crate) fn played(&self) -> Move {
        self.undo.played()
    }

    pub(crate) fn before(&self) -> Position {
        self.after.before(&self.undo)
    }
}

/// Why a line cannot be followed any further.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LineFault {
    Move(WrittenMove, MoveFault),
    UnknownToken,
    /// A variation with no move before it to replace. Only the variation is lost.
    OrphanVariation,
}

pub(crate) trait Visitor {
    fn ply(&mut self, ply: &Ply);

    /// Any other token of a line that is being followed. Parentheses come at the depth of the
    /// variation.
    #[inline(always)]
    fn token(&mut self, _index: usize, _token: &Token, _depth: usize, _position: &Position) {}

    /// No token from `index` up to `resume` is visited.
    fn fault(
        &mut self,
        _fault: LineFault,
        _index: usize,
        _resume: usize,
        _depth: usize,
        _position: &Position,
    ) {
    }
}

/// A main line that could be played to its end.
#[derive(Clone, Debug)]
pub(crate) struct MainLine {
    pub(crate) end: Position,
    pub(crate) plies: u32,
}

/// Plays through the tokens, variations included. A fault ends its own line, and the parent line
/// goes on.
///
/// Only this loop, for the common moves of chess, is compiled for each type of visitor. All else
/// sees the visitor as a trait object, which keeps the build short.
#[inline(never)]
pub(crate) fn replay(
    tokens: &[Token],
    start: &Position,
    language: &Language,
    visitor: &mut impl Visitor,
) -> Option<MainLine> {
    replay_inlined(tokens, start, language, visitor)
}

/// As `replay`, for the linter, which takes fewer instructions with the loop inside it.
#[inline(always)]
pub(crate) fn replay_inlined(
    tokens: &[Token],
    start: &Position,
    language: &Language,
    visitor: &mut impl Visitor,
) -> Option<MainLine> {
    if start.is_variant() {
        return replay_slowly(tokens, start, language, visitor);
    }
    let mut walk = Walk::new(start);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        index = if let TokenKind::Move(written) = &token.kind {
            // A copy for each colour, in which the turn is a constant, takes a tenth fewer
            // instructions.
            let is_played = match walk.line.after.turn() {
                Color::White => walk.play_obvious::<true>(index, written, language, visitor),
                Color::Black => walk.play_obvious::<false>(index, written, language, visitor),
            };
            if is_played {
                index + 1
            } else {
                walk.play_any_move(tokens, index, written, language, visitor)?
            }
        } else if matches!(token.kind, TokenKind::Number(_) | TokenKind::Comment(_)) {
            visitor.token(index, token, walk.line.depth, &walk.line.after);
            index + 1
        } else {
            walk.other_token(tokens, index, visitor)?
        };
    }
    walk.finish()
}

/// As `replay`, without the short way for obvious moves. It is compiled only once, so it suits
/// callers that seldom run.
#[inline(never)]
pub(crate) fn replay_slowly(
    tokens: &[Token],
    start: &Position,
    language: &Language,
    visitor: &mut dyn Visitor,
) -> Option<MainLine> {
    let mut walk = Walk::new(start);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        index = match &token.kind {
            TokenKind::Move(written) => {
                walk.play_any_move(tokens, index, written, language, visitor)?
            }
            _ => walk.other_token(tokens, index, visitor)?,
        };
    }
    walk.finish()
}

/// As `replay`, for a caller that only wants to know where the main line ends.
pub(crate) fn replay_silently(
    tokens: &[Token],
    start: &Position,
    language: &Language,
) -> Option<MainLine> {
    replay(tokens, start, language, &mut ())
}

/// The methods that give an index say where to go on, or with `None` that the main line is lost.
/// They are kept out of the loop so that it keeps its registers.
struct Walk {
    line: Ply,
    parents: Vec<Ply>,
}

impl Walk {
    #[inline]
    fn new(start: &Position) -> Walk {
        Walk {
            line: Ply::start(start.clone(), 0),
            parents: Vec::new(),
        }
    }

    #[inline]
    fn finish(self) -> Option<MainLine> {
        self.parents.is_empty().then_some(MainLine {
            end: self.line.after,
            plies: self.line.number,
        })
    }

    /// Only for chess, so it never has to ask which rules hold.
    #[inline(always)]
    fn play_obvious<const IS_WHITE: bool>(
        &mut self,
        index: usize,
        written: &WrittenMove,
        language: &Language,
        visitor: &mut impl Visitor,
    ) -> bool {
        debug_assert_eq!(IS_WHITE, self.line.after.turn() == Color::White);
        let Some((role, from)) = resolve_obvious(&self.line.after, written, language) else {
            return false;
        };
        let played = Move::new(MoveKind::Normal, role, from, written.to);
        let origins = Bitboard::of(from);
        self.line.index = index;
        self.line
            .advance_in_chess(written, Resolved { played, origins });
        visitor.ply(&self.line);
        true
    }

    #[inline(never)]
    fn play_any_move(
        &mut self,
        tokens: &[Token],
        index: usize,
        written: &WrittenMove,
        language: &Language,
        visitor: &mut dyn Visitor,
    ) -> Option<usize> {
        match resolve(&self.line.after, *written, language) {
            Ok(resolved) => {
                self.line.index = index;
                self.line.advance(written, resolved);
                visitor.ply(&self.line);
                Some(index + 1)
            }
            Err(reason) => {
                self.abandon_line(tokens, index, LineFault::Move(*written, reason), visitor)
            }
        }
    }

    #[inline(never)]
    fn other_token(
        &mut self,
        tokens: &[Token],
        index: usize,
        visitor: &mut dyn Visitor,
    ) -> Option<usize> {
        let token = &tokens[index];
        let depth = self.line.depth;
        match token.kind {
            TokenKind::Open if self.line.number == 0 => {
                let resume = tokens.len().min(end_of_line(tokens, index + 1) + 1);
                visitor.fault(
                    LineFault::OrphanVariation,
                    index,
                    resume,
                    depth,
                    &self.line.after,
                );
                return Some(resume);
            }
            TokenKind::Open => {
                let variation = Ply::start(self.line.before(), depth + 1);
                self.parents
                    .push(std::mem::replace(&mut self.line, variation));
                visitor.token(index, token, depth + 1, &self.line.after);
            }
            TokenKind::Close => {
                visitor.token(index, token, depth, &self.line.after);
                self.line = self.parents.pop()?;
            }
            TokenKind::Unknown => {
                return self.abandon_line(tokens, index, LineFault::UnknownToken, visitor);
            }
            _ => visitor.token(index, token, depth, &self.line.after),
        }
        Some(index + 1)
    }

    #[cold]
    fn abandon_line(
        &mut self,
        tokens: &[Token],
        index: usize,
        fault: LineFault,
        visitor: &mut dyn Visitor,
    ) -> Option<usize> {
        let resume = end_of_line(tokens, index + 1);
        let depth = self.line.depth;
        visitor.fault(fault, index, resume, depth, &self.line.after);
        (depth > 0).then_some(resume)
    }
}

/// The index of the parenthesis that closes the line in which `from` lies, or the number of tokens.
#[cold]
fn end_of_line(tokens: &[Token], from: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(from) {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close if depth == 0 => return index,
            TokenKind::Close => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::pgn::GameSyntax;

    /// Each ply as its depth and its destination, and each fault as `!`.
    struct Trace(Vec<String>);

    impl Visitor for Trace {
        fn ply(&mut self, ply: &Ply) {
            self.0.push(format!("{}:{}", ply.depth, ply.played().to));
        }

        fn fault(&mut self, _: LineFault, _: usize, _: usize, depth: usize, _: &Position) {
            self.0.push(format!("{depth}:!"));
        }
    }

    /// The trace, and the length of the main line if it can be played.
    fn trace(text: &str) -> (String, Option<u32>) {
        let tokens = GameSyntax::of(text).0.tokens;
        let mut trace = Trace(Vec::new());
        let main_line = replay(&tokens, &Position::default(), Language::ENGLISH, &mut trace);
        (trace.0.join(" "), main_line.map(|line| line.plies))
    }

    #[test]
    fn a_variation_replaces_the_move_before_it() {
        let wanted = "0:e4 1:d4 1:d5 2:f5 1:c4 0:e5".to_owned();
        assert_eq!(
            trace("1. e4 (1. d4 d5 (f5)) (1. c4) e5 *"),
            (wanted, Some(2))
        );
    }

    #[test]
    fn a_fault_ends_only_its_own_line() {
        let wanted = "0:e4 1:! 0:e5".to_owned();
        assert_eq!(trace("1. e4 (1. Ke2 (1. c4) d5) e5 *"), (wanted, Some(2)));
        assert_eq!(trace("(1. d4) 1. e4 *"), ("0:! 0:e4".to_owned(), Some(1)));
        assert_eq!(trace("1. e4 e4 2. d4 *"), ("0:e4 0:!".to_owned(), None));
    }
}
