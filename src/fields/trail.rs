//! What a ply has to know of the plies before it.

use super::{Needs, Record};
use crate::{
    board::Color,
    book::Preparation,
    record::{
        Game,
        notes::{Notes, main_line_moves},
    },
    replay::Ply,
    syntax::command::Evaluation,
};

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
    pub(super) previous_evaluation: Option<Evaluation>,
    opponents_clock: Option<i64>,
    pub(super) movers_previous_clock: Option<i64>,
    /// White's and Black's clock after their first moves.
    pub(super) first_clocks: [Option<i64>; 2],
    pub(super) preparation: Preparation,
    /// Whether an earlier ply of the line was not the repertoire's choice.
    pub(super) has_deviated: bool,
}

/// Follows a replay, to give each ply its `Step`.
pub(crate) struct Trail {
    reads_notes: bool,
    reads_repertoire: bool,
    visited: u32,
    step: Step,
    /// The latest step of each line that the present one branches from.
    outer: Vec<Step>,
}

impl Trail {
    pub(crate) fn new(needs: Needs) -> Trail {
        Trail {
            reads_notes: needs.has(Needs::NOTES),
            reads_repertoire: needs.has(Needs::REPERTOIRE),
            visited: 0,
            step: Step::default(),
            outer: Vec::new(),
        }
    }

    /// Says whether the notes are read. In a game without comments there are none to read.
    pub(super) fn with_notes(self, reads_notes: bool) -> Trail {
        Trail {
            reads_notes,
            ..self
        }
    }

    /// Call it for every ply, or for every ply of the main line.
    #[inline(always)]
    pub(crate) fn advance(&mut self, record: &Record<'_>, game: &Game<'_>, ply: &Ply) -> &Step {
        let starts_variation = ply.depth > 0 && ply.number == 1;
        while self.outer.len() > ply.depth - usize::from(starts_variation) {
            self.step = self.outer.pop().unwrap_or_default();
        }
        let step = &mut self.step;
        if starts_variation {
            // A variation's first move has the same earlier plies as the move that it replaces.
            self.outer.push(*step);
        } else {
            step.parent = step.visited;
            step.number += 1;
            if self.reads_notes {
                step.previous_evaluation = step.notes.evaluation;
                step.movers_previous_clock = step.opponents_clock;
                step.opponents_clock = step.notes.clock;
            }
            step.has_deviated |= step.preparation == Preparation::OtherMoves;
        }
        self.visited += 1;
        step.visited = self.visited;
        if self.reads_notes {
            let (_, mover) = ply.undo.move_number();
            step.notes = Notes::of(game, ply.index, mover, &record.notes_cache);
            if step.number <= 2 {
                step.first_clocks[mover as usize] = step.notes.clock;
            }
        }
        if self.reads_repertoire
            && let Some(repertoire) = record.repertoire.get()
        {
            step.preparation = repertoire.preparation(&ply.before(), ply.played());
        }
        step
    }
}

/// Whether `is_wanted` accepts the notes of some move of the main line. It takes no replay.
pub(super) fn any_notes(
    record: &Record<'_>,
    game: &Game<'_>,
    is_wanted: impl Fn(&Notes) -> bool,
) -> bool {
    // Who moved changes only the sign of a score.
    record.notes_cache.has_comments(game)
        && main_line_moves(game, 0)
            .any(|index| is_wanted(&Notes::of(game, index, Color::White, &record.notes_cache)))
}
