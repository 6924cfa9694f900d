//! A second look at the game around a move that cannot be played: what came before it, and what was probably meant.

use super::cause;
use crate::{
    board::{Color, Move, Position},
    replay::{LineFault, MoveFault, Ply, Visitor, origin_hint, replay, resolve},
    syntax::{
        Language,
        pgn::{Token, TokenKind},
        san::{Marks, WrittenMove},
    },
    write::san::MoveStyle,
};

/// How many tokens after the fault a candidate is tried on.
const HORIZON: usize = 300;
const MAX_CANDIDATES: usize = 12;

/// Where in a game a faulty move stands.
pub(crate) struct Context<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) index: usize,
    /// The end of the move's line.
    pub(super) resume: usize,
    pub(super) start: &'a Position,
    pub(super) has_fen: bool,
}

impl Context<'_> {
    /// The moves that lead to the fault.
    pub(super) fn history(&self, language: &Language) -> Vec<Move> {
        let mut history = History::default();
        replay(
            &self.tokens[..self.index],
            self.start,
            language,
            &mut history,
        );
        history.moves
    }

    fn rest(&self) -> &[Token] {
        &self.tokens[self.index + 1..self.resume.min(self.index + HORIZON)]
    }

    pub(super) fn moves_after(&self) -> usize {
        self.rest()
            .iter()
            .filter_map(|token| token.written_move())
            .count()
    }
}

#[derive(Default)]
struct History {
    moves: Vec<Move>,
    /// For each open variation, where it branches and the move that it replaces.
    branches: Vec<(usize, Option<Move>)>,
}

impl Visitor for History {
    fn ply(&mut self, ply: &Ply) {
        self.moves.push(ply.played());
    }

    fn token(&mut self, _: usize, token: &Token, _: usize, _: &Position) {
        if token.kind == TokenKind::Open {
            let replaced = self.moves.pop();
            self.branches.push((self.moves.len(), replaced));
        } else if token.kind == TokenKind::Close
            && let Some((length, replaced)) = self.branches.pop()
        {
            self.moves.truncate(length);
            self.moves.extend(replaced);
        }
    }
}

/// How well the rest of a line goes from some position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Continuation {
    reaches_end: bool,
    plies: usize,
    /// Moves whose `x` and `+` are right.
    true_marks: usize,
}

impl Continuation {
    fn of(tokens: &[Token], position: &Position, language: &Language) -> Continuation {
        let mut continuation = Continuation {
            reaches_end: true,
            ..Continuation::default()
        };
        replay(tokens, position, language, &mut continuation);
        continuation
    }
}

impl Visitor for Continuation {
    fn ply(&mut self, ply: &Ply) {
        self.plies += usize::from(ply.depth == 0);
        self.true_marks += usize::from(ply.depth == 0 && super::rules::spelling::is_standard(ply));
    }

    fn fault(&mut self, fault: LineFault, _: usize, _: usize, depth: usize, _: &Position) {
        self.reaches_end &= depth > 0 || matches!(fault, LineFault::OrphanVariation);
    }
}

/// What was probably meant by `text`, or what probably went wrong around it.
pub(super) fn hint(
    text: &str,
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &'static Language,
    context: Option<&Context<'_>>,
) -> Option<String> {
    let in_game = context.and_then(|context| cause::in_game(written, position, language, context));
    if let Some(hint) = in_game.or_else(|| cause::in_move(text, written, fault, position, language))
    {
        return Some(hint);
    }
    let context = context?;
    let other_side = other_side(written, position, language)
        .filter(|_| matches!(fault, MoveFault::Illegal(_) | MoveFault::Castling(..)));
    match (
        likeliest(text, written, fault, position, language, context),
        other_side,
    ) {
        (Some((san, continuation)), _) if continuation.reaches_end && continuation.plies > 1 => {
            Some(format!(
                "did you mean `{san}`? The moves after it can then be played"
            ))
        }
        (_, Some(color)) => Some(format!(
            "it would be legal for {color}, so a move before it may be missing or repeated"
        )),
        (Some((san, _)), None) => Some(format!("did you mean `{san}`?")),
        (None, None) => None,
    }
}

/// The one legal move that is spelled alike and under which the line goes on best.
fn likeliest(
    text: &str,
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &'static Language,
    context: &Context<'_>,
) -> Option<(String, Continuation)> {
    let bare = |san: &str| san.replace(['+', '#', 'x', '='], "");
    let distance = |candidate: Move, san: &str| match fault {
        MoveFault::Ambiguous(role, _) => {
            let fits = (candidate.role, candidate.to) == (role, written.to)
                && origin_hint(written, role).has(candidate.from);
            fits.then_some(0)
        }
        MoveFault::NoPromotionPiece(step) | MoveFault::BadPromotion(step, _) => {
            ((candidate.from, candidate.to) == (step.from, step.to)).then_some(0)
        }
        _ => Some(strsim::osa_distance(&bare(text), &bare(san)))
            .filter(|&edits| edits <= 1 + usize::from(candidate.is_castling())),
    };
    let style = MoveStyle {
        language,
        ..MoveStyle::SAN
    };
    let alike = position.legal_moves().into_iter().filter_map(|candidate| {
        let san = style.text(position, candidate);
        distance(candidate, &san).map(|_| (candidate, san))
    });
    let mut tried: Vec<(Continuation, std::cmp::Reverse<usize>, String)> = alike
        .take(MAX_CANDIDATES)
        .map(|(candidate, san)| {
            let continuation =
                Continuation::of(context.rest(), &position.after(candidate), language);
            (
                continuation,
                std::cmp::Reverse(strsim::osa_distance(text, &san)),
                san,
            )
        })
        .collect();
    tried.sort();
    let (continuation, closeness, san) = tried.pop()?;
    let is_tied = tried.last().is_some_and(|(other, other_closeness, _)| {
        (*other, *other_closeness) == (continuation, closeness)
    });
    // With no later move to vouch for it, a quiet move is a poor guess for a capture.
    let is_plausible =
        continuation.plies > 0 || !written.marks.has_any(Marks::CAPTURE) || san.contains('x');
    (!is_tied && is_plausible && (continuation.reaches_end || continuation.plies >= 6))
        .then_some((san, continuation))
}

fn other_side(written: WrittenMove, position: &Position, language: &Language) -> Option<Color> {
    let passed = position.after(position.null_move()?);
    resolve(&passed, written, language)
        .ok()
        .map(|_| passed.turn())
}
