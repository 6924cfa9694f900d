//! The scores along a game's main line, and what they say of its moves.

use super::{
    pool::{Answers, all},
    search::{Goal, for_side},
};
use crate::{
    Evaluation, Game, History, NodeId,
    fields::quality::{Judgement, ScoredMove, start_evaluation},
};

/// A position of the main line.
pub(super) struct Scored {
    /// The move that led to it, or the start.
    pub(super) node: NodeId,
    pub(super) history: History,
    /// From White's side. It is absent where the game is over on the board.
    pub(super) score: Option<Evaluation>,
    /// Whether the game had no score here, or its score is to be replaced.
    pub(super) is_new: bool,
}

/// The start and the position after each move, or `None` while scores are missing.
pub(super) fn main_line(
    game: &Game,
    overwrites: bool,
    answers: &mut Answers<'_>,
) -> Option<Vec<Scored>> {
    let mut history = History::new(game.start().clone());
    let nodes = [NodeId::START].into_iter().chain(game.main_nodes());
    all(nodes.map(|node| {
        let known = match game.played(node) {
            Some(played) => {
                history.apply(played);
                game.evaluation(node).filter(|_| !overwrites)
            }
            None => start_evaluation(game.start()),
        };
        let position = history.position();
        // Players may go on where they could have stopped, but nobody can move after a mate.
        let is_over = !position.has_legal_move()
            || (node == game.last_node()
                && (node == NodeId::START
                    || position.ending().is_some()
                    || history.repetitions() >= 5));
        let score = match known {
            None if !is_over => {
                let answer = answers.get(&history, Goal::Best)?;
                Some(for_side(position.turn(), answer.best.score))
            }
            known => known,
        };
        Some(Scored {
            node,
            history: history.clone(),
            score,
            is_new: known.is_none(),
        })
    }))
}

/// How bad the move between two neighbouring positions was.
pub(super) fn judgement(before: &Scored, after: &Scored) -> Option<Judgement> {
    let played = after.history.moves_backwards().next()?;
    let scored = ScoredMove {
        mover: before.history.position().turn(),
        before: before.score?,
        after: after.score?,
    };
    scored.judgement().filter(|_| !played.is_null())
}
