//! The replay loop. Every command that plays moves is a `Visitor` of it.

use super::{MoveFault, Resolved, resolve};
use crate::{
    board::{Bitboard, Move, Position},
    syntax::{
        Language,
        pgn::{Token, TokenKind},
        san::WrittenMove,
    },
};

/// A move that has just been played.
#[derive(Clone, Copy)]
pub(crate) struct Ply<'a> {
    /// Its place among the tokens.
    pub(crate) index: usize,
    /// 0 in the main line.
    pub(crate) depth: usize,
    pub(crate) written: WrittenMove,
    pub(crate) played: Move,
    /// Every square from which the same kind of piece could have gone there.
    pub(crate) origins: Bitboard,
    pub(crate) before: &'a Position,
    pub(crate) after: &'a Position,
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
    fn ply(&mut self, ply: Ply<'_>);

    /// Any other token of a line that is being followed. Parentheses come at the depth of the variation.
    #[inline(always)]
    fn token(&mut self, _index: usize, _token: &Token, _depth: usize, _position: &Position) {}

    /// No token from `index` up to `resume` is visited.
    fn fault(&mut self, _fault: LineFault, _index: usize, _resume: usize, _depth: usize, _position: &Position) {}
}

/// A main line that could be played to its end.
#[derive(Clone, Debug)]
pub(crate) struct MainLine {
    pub(crate) end: Position,
    pub(crate) plies: u32,
}

/// Plays through the tokens, variations included. A fault ends its own line, and the parent line goes on.
#[inline(always)]
pub(crate) fn replay(
    tokens: &[Token],
    start: &Position,
    language: &Language,
    visitor: &mut impl Visitor,
) -> Option<MainLine> {
    let mut position = start.clone();
    // The position before the line's last move, from which a variation starts.
    let mut before = start.clone();
    let (mut has_moved, mut plies) = (false, 0);
    let mut parents: Vec<(Position, Position)> = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let depth = parents.len();
        let mut fault = None;
        match token.kind {
            TokenKind::Move(written) => match resolve(&position, written, language) {
                Ok(Resolved { played, origins }) => {
                    before = position.clone();
                    position.apply(played);
                    (has_moved, plies) = (true, plies + u32::from(depth == 0));
                    visitor.ply(Ply { index, depth, written, played, origins, before: &before, after: &position });
                }
                Err(reason) => fault = Some(LineFault::Move(written, reason)),
            },
            TokenKind::Unknown => fault = Some(LineFault::UnknownToken),
            TokenKind::Open if !has_moved => {
                let resume = end_of_line(tokens, index + 1) + 1;
                visitor.fault(LineFault::OrphanVariation, index, resume.min(tokens.len()), depth, &position);
                index = resume;
                continue;
            }
            TokenKind::Open => {
                parents.push((before.clone(), std::mem::replace(&mut position, before.clone())));
                has_moved = false;
                visitor.token(index, token, depth + 1, &position);
            }
            TokenKind::Close => {
                visitor.token(index, token, depth, &position);
                (before, position) = parents.pop()?;
                has_moved = true;
            }
            _ => visitor.token(index, token, depth, &position),
        }
        let Some(fault) = fault else {
            index += 1;
            continue;
        };
        let resume = end_of_line(tokens, index + 1);
        visitor.fault(fault, index, resume, depth, &position);
        if depth == 0 {
            return None;
        }
        index = resume;
    }
    parents.is_empty().then_some(MainLine { end: position, plies })
}

/// The index of the parenthesis that closes the line in which `from` lies, or the number of tokens.
#[cold]
fn end_of_line(tokens: &[Token], from: usize) -> usize {
    let mut depth = 0isize;
    let closes = |token: &Token| {
        depth += isize::from(token.kind == TokenKind::Open) - isize::from(token.kind == TokenKind::Close);
        depth < 0
    };
    tokens[from..].iter().position(closes).map_or(tokens.len(), |offset| from + offset)
}
