//! The ways in which a line can be put right.

use crate::board::Move;

/// One change to a line. `at` is the index of the first entry that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// Another move was played than the one written.
    Replace { at: usize, played: Move },
    /// One or two moves were left out. A null move stands for one that the rest of the line says
    /// nothing about.
    Insert {
        at: usize,
        first: Move,
        second: Option<Move>,
    },
    /// One or two moves too many were written.
    Remove { at: usize, count: usize },
    /// The moves are right, and their order is not.
    Swap { at: usize, kind: Swap },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Swap {
    /// A move and the reply, as when they are written in each other's column.
    Neighbours,
    /// Two successive moves of one player.
    SameSide,
    /// Two successive pairs of moves, as when two rows are read in the wrong order.
    Pairs,
}

impl Swap {
    pub(super) const ALL: [Swap; 3] = [Swap::Neighbours, Swap::SameSide, Swap::Pairs];

    /// The entries in their right order, counted from the first that is out of place.
    pub(super) fn order(self) -> &'static [usize] {
        match self {
            Swap::Neighbours => &[1, 0],
            Swap::SameSide => &[2, 1, 0],
            Swap::Pairs => &[2, 3, 0, 1],
        }
    }
}

impl Change {
    pub(super) fn at(self) -> usize {
        match self {
            Change::Replace { at, .. }
            | Change::Insert { at, .. }
            | Change::Remove { at, .. }
            | Change::Swap { at, .. } => at,
        }
    }

    /// Missing moves are one mistake, whichever they were and wherever exactly. So are extra ones.
    pub(super) fn is_same_mistake(self, other: Change) -> bool {
        match (self, other) {
            (Change::Insert { second: one, .. }, Change::Insert { second: other, .. }) => {
                one.is_some() == other.is_some()
            }
            (Change::Remove { count: one, .. }, Change::Remove { count: other, .. }) => {
                one == other
            }
            _ => self == other,
        }
    }

    /// The moves that it plays which are not in the text.
    pub(super) fn new_moves(self) -> [Option<Move>; 2] {
        match self {
            Change::Replace { played, .. } => [Some(played), None],
            Change::Insert { first, second, .. } => [Some(first), second],
            Change::Remove { .. } | Change::Swap { .. } => [None, None],
        }
    }

    /// The entries that it plays in another order, counted from `at`.
    pub(super) fn new_order(self) -> &'static [usize] {
        match self {
            Change::Swap { kind, .. } => kind.order(),
            _ => &[],
        }
    }

    /// How many entries it stands in for. The line goes on as written after them.
    pub(super) fn entries_taken(self) -> usize {
        match self {
            Change::Replace { .. } => 1,
            Change::Insert { .. } => 0,
            Change::Remove { count, .. } => count,
            Change::Swap { kind, .. } => kind.order().len(),
        }
    }
}
