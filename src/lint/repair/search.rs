//! Trying changes to a line, the likely ones first, and ranking those under which it goes on.

use super::{
    Budget, Change, Cost,
    change::Swap,
    evidence::cost_of_oversight,
    likeness::{self, SIMILAR, UNRELATED},
    line::Line,
};
use crate::{
    board::{Move, Position},
    replay::{Ply, resolve},
    syntax::order::Order,
};

const REPEATED: Cost = 10;
const SWAPPED: Cost = 35;
const MISSING_MOVE: Cost = 45;
const EXTRA_MOVE: Cost = 60;
const MISSING_PAIR: Cost = 70;
const EXTRA_PAIR: Cost = 95;

/// One move too few or too many gives every later move to the wrong player, which shows within this
/// many plies.
const WRONG_TURN_SHOWS: usize = 6;
/// How many plies before the fault the costly changes are tried.
const WIDE_LOOK_BACK: usize = 30;
/// Some unlikely change fits almost any short ending. With this many plies after the fault, a fit
/// means something.
const ENOUGH_FOR_UNLIKELY: usize = 6;
/// A change that leads to a second fault must get this many plies past the first.
const ENOUGH_FOR_PARTIAL: usize = 12;

/// How many of the best candidates are examined for their chess sense, and up to how many plies
/// after the fault.
const FINALISTS: usize = 12;
const SENSE_AHEAD: usize = 16;
/// Examining a ply for its chess sense, and listing a position's moves, in units of playing one
/// ply.
const SENSE_WORK: usize = 4;
const LISTING_WORK: usize = 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) change: Change,
    /// How unlikely the mistake is in itself.
    pub(super) slip: Cost,
    /// With all that the line says against it.
    pub(super) cost: Cost,
}

/// The changes under which a line gets furthest, the likeliest first.
pub(super) struct Ranking {
    pub(super) candidates: Vec<Candidate>,
    /// The index of the first entry that still cannot be played, or the number of entries.
    pub(super) reach: usize,
}

/// The ranking with `played` alone, if the line can be played to its end with that move at the
/// fault.
pub(super) fn confirm(line: &Line, played: Move, budget: &mut Budget) -> Option<Ranking> {
    let mut search = Search::new(line, budget);
    search.attempt(
        Change::Replace {
            at: line.fault,
            played,
        },
        0,
    );
    let ranking = search.finish();
    (ranking.reach == line.entries.len() && !ranking.candidates.is_empty()).then_some(ranking)
}

/// Tries only other moves in place of the one that cannot be played.
pub(super) fn at_fault(line: &Line, budget: &mut Budget) -> Ranking {
    let mut search = Search::new(line, budget);
    search.replacements(line.fault, |slip| slip <= SIMILAR);
    search.finish()
}

pub(super) fn whole_line(line: &Line, budget: &mut Budget) -> Ranking {
    let mut search = Search::new(line, budget);
    let fault = line.fault;
    let back = |plies: usize| (fault.saturating_sub(plies)..=fault).rev();
    let plies_after = line.entries.len() - fault - 1;
    // With no move after the fault, nothing could confirm a change before it.
    for at in back(if plies_after == 0 { 0 } else { fault }) {
        search.replacements(at, |slip| slip <= SIMILAR);
    }
    for at in back(fault) {
        search.repeats(at);
    }
    if plies_after >= 2 {
        for at in back(WIDE_LOOK_BACK) {
            search.swaps(at);
        }
        for at in back(WRONG_TURN_SHOWS) {
            search.missing_move(at);
            search.attempt(Change::Remove { at, count: 1 }, EXTRA_MOVE);
        }
    }
    for at in line.gaps_in_numbers() {
        search.missing_pair(at);
    }
    if plies_after >= ENOUGH_FOR_UNLIKELY {
        for at in back(WIDE_LOOK_BACK) {
            if !search.has_cheaper_than(MISSING_PAIR) {
                search.missing_pair(at);
            }
            if !search.has_cheaper_than(UNRELATED) {
                search.replacements(at, |slip| slip > SIMILAR);
                search.attempt(Change::Remove { at, count: 2 }, EXTRA_PAIR);
            }
        }
    }
    search.finish()
}

struct Search<'a> {
    line: &'a Line,
    budget: &'a mut Budget,
    best: Ranking,
}

impl<'a> Search<'a> {
    fn new(line: &'a Line, budget: &'a mut Budget) -> Search<'a> {
        let best = Ranking {
            candidates: Vec::new(),
            reach: line.entries.len().min(line.fault + ENOUGH_FOR_PARTIAL),
        };
        Search { line, budget, best }
    }

    /// Keeps the change if none gets further. Returns whether it gets past the fault and then meets
    /// another.
    fn attempt(&mut self, change: Change, slip: Cost) -> bool {
        let end = self.line.entries.len();
        if self.budget.is_spent() || change.at() + change.entries_taken() > end {
            return false;
        }
        let trial = self.line.replay(change, end, |_, _| {});
        self.budget.spend(trial.reach - change.at() + 2);
        // Two faults in one game are a lot to assume, so the first must be an everyday one.
        if trial.reach == end || (slip <= SIMILAR && trial.reach >= self.best.reach) {
            if trial.reach > self.best.reach {
                self.best.reach = trial.reach;
                self.best.candidates.clear();
            }
            self.best.candidates.push(Candidate {
                change,
                slip,
                cost: slip + trial.cost,
            });
        }
        trial.reach > self.line.fault && trial.reach < end
    }

    /// Whether a change that costs `slip` has no chance to come first.
    fn has_cheaper_than(&self, slip: Cost) -> bool {
        self.best.reach == self.line.entries.len()
            && self.best.candidates.iter().any(|found| found.cost < slip)
    }

    fn legal_moves(&mut self, position: &Position) -> Vec<Move> {
        if self.budget.is_spent() {
            return Vec::new();
        }
        self.budget.spend(LISTING_WORK);
        position.legal_moves()
    }

    fn replacements(&mut self, at: usize, is_wanted: impl Fn(Cost) -> bool) {
        let line = self.line;
        let position = line.position(at);
        let written = line.entries[at].written;
        let as_written = resolve(position, written, line.language).ok();
        for played in self.legal_moves(position) {
            let slip = likeness::cost(written, played, position, line.language);
            if is_wanted(slip) && as_written.is_none_or(|it| it.played != played) {
                let marks = likeness::cost_of_marks(written, played, position, line.habits);
                self.attempt(Change::Replace { at, played }, slip + marks);
            }
        }
    }

    fn repeats(&mut self, at: usize) {
        for count in [1, 2] {
            if self.line.repeats(at, count) {
                self.attempt(Change::Remove { at, count }, REPEATED);
            }
        }
    }

    fn swaps(&mut self, at: usize) {
        for kind in Swap::ALL {
            self.attempt(Change::Swap { at, kind }, SWAPPED);
        }
    }

    fn missing_move(&mut self, at: usize) {
        for first in self.legal_moves(self.line.position(at)) {
            let second = None;
            self.attempt(Change::Insert { at, first, second }, MISSING_MOVE);
        }
    }

    /// There are a thousand pairs in a position. So each move is first tried with a pass for the
    /// other player, and is paired with real moves only if it gets past the fault.
    fn missing_pair(&mut self, at: usize) {
        let position = self.line.position(at);
        let firsts = self.legal_moves(position);
        for &first in &firsts {
            let after = position.after(first);
            let is_promising = match after.null_move() {
                Some(pass) => self.attempt_pair(at, first, pass),
                None => true,
            };
            let is_capture = position.piece_at(first.to).is_some();
            if is_promising || is_capture {
                for second in self.legal_moves(&after) {
                    if is_promising || second.to == first.to {
                        self.attempt_pair(at, first, second);
                    }
                }
            }
        }
        let Some(pass) = position.null_move() else {
            return;
        };
        for second in self.legal_moves(&position.after(pass)) {
            if self.attempt_pair(at, pass, second) {
                for &first in &firsts {
                    if position.after(first).is_legal(second) {
                        self.attempt_pair(at, first, second);
                    }
                }
            }
        }
    }

    fn attempt_pair(&mut self, at: usize, first: Move, second: Move) -> bool {
        let second = Some(second);
        self.attempt(Change::Insert { at, first, second }, MISSING_PAIR)
    }

    /// Both sorts are stable, so among equals the change nearest to the fault stays first.
    fn finish(mut self) -> Ranking {
        let line = self.line;
        let candidates = &mut self.best.candidates;
        candidates.order_by_key(|candidate| candidate.cost);
        candidates.dedup_by_key(|candidate| candidate.change);
        candidates.truncate(FINALISTS);
        if candidates.len() > 1 {
            let from = candidates
                .iter()
                .map(|it| it.change.at())
                .min()
                .unwrap_or(0);
            let end = self.best.reach.min(line.fault + SENSE_AHEAD);
            for candidate in candidates.iter_mut() {
                let mut add = |ply: &Ply| candidate.cost += cost_of_oversight(ply);
                line.replay_unchanged(from, candidate.change.at(), &mut add);
                line.replay(candidate.change, end, |_, ply| add(ply));
                self.budget.spend((end - from) * SENSE_WORK);
            }
            candidates.order_by_key(|candidate| candidate.cost);
        }
        self.best
    }
}
