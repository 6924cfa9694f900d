//! The moves of many games, with the beginnings that they share stored once.
//!
//! Most of a game is moves that no other game has. Those are kept as a *tail*, in two bytes each,
//! and a tail gives up its first move to a branch only when that is looked at.

use crate::board::MoveCode;

/// A position in the trie, by its index.
pub(super) type BranchId = u32;

/// No branch has this index.
const NONE: BranchId = BranchId::MAX;

#[derive(Clone, Copy)]
struct Branch {
    /// The move that leads here.
    code: MoveCode,
    /// Whether `next` is in `Trie::tails`, and not the first child.
    has_tail: bool,
    games: u32,
    next: u32,
    sibling: BranchId,
}

/// A move and all that follows it.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Branch(BranchId),
    Tail(u32),
}

#[derive(Default)]
pub(super) struct Trie {
    branches: Vec<Branch>,
    /// Each ends in `MoveCode::NONE`.
    tails: Vec<MoveCode>,
    /// How many different moves it holds.
    pub(super) plies: u64,
}

impl Trie {
    /// Whether one more game, however long, might take the indices past 32 bits.
    pub(super) fn is_full(&self) -> bool {
        self.branches.len().max(self.tails.len()) > NONE as usize - crate::record::MAX_RECORD
    }

    pub(super) fn add_root(&mut self) -> BranchId {
        self.push(MoveCode::NONE)
    }

    fn push(&mut self, code: MoveCode) -> BranchId {
        self.branches.push(Branch {
            code,
            has_tail: false,
            games: 0,
            next: NONE,
            sibling: NONE,
        });
        self.branches.len() as BranchId - 1
    }

    fn branch(&mut self, id: BranchId) -> &mut Branch {
        &mut self.branches[id as usize]
    }

    /// Counts one more game that reaches `id`, and returns how many do.
    pub(super) fn count(&mut self, id: BranchId) -> u32 {
        let games = &mut self.branch(id).games;
        *games = games.saturating_add(1);
        *games
    }

    /// The position after a move, which is added if it is new.
    pub(super) fn child(&mut self, parent: BranchId, code: MoveCode) -> BranchId {
        self.shorten_tail(parent);
        let mut last = None;
        let mut id = self.branch(parent).next;
        while id != NONE {
            if self.branch(id).code == code {
                return id;
            }
            last = Some(id);
            id = self.branch(id).sibling;
        }
        let added = self.push(code);
        self.plies += 1;
        match last {
            Some(last) => self.branch(last).sibling = added,
            None => self.branch(parent).next = added,
        }
        added
    }

    /// Gives a branch without children the rest of its only game.
    pub(super) fn set_tail(&mut self, id: BranchId, codes: impl Iterator<Item = MoveCode>) {
        let start = self.tails.len();
        self.tails.extend(codes);
        self.plies += (self.tails.len() - start) as u64;
        self.tails.push(MoveCode::NONE);
        self.attach_tail(id, start as u32);
    }

    fn attach_tail(&mut self, id: BranchId, start: u32) {
        if self.tails[start as usize] != MoveCode::NONE {
            self.branch(id).has_tail = true;
            self.branch(id).next = start;
        }
    }

    /// Makes the first move of a tail a branch.
    fn shorten_tail(&mut self, id: BranchId) {
        if !std::mem::take(&mut self.branch(id).has_tail) {
            return;
        }
        let start = self.branch(id).next;
        let child = self.push(self.tails[start as usize]);
        self.count(child);
        self.attach_tail(child, start + 1);
        self.branch(id).next = child;
    }

    pub(super) fn code(&self, place: Place) -> MoveCode {
        match place {
            Place::Branch(id) => self.branches[id as usize].code,
            Place::Tail(at) => self.tails[at as usize],
        }
    }

    pub(super) fn games(&self, place: Place) -> u32 {
        match place {
            Place::Branch(id) => self.branches[id as usize].games,
            Place::Tail(_) => 1,
        }
    }

    /// The moves after `place` that at least `min_games` games hold, in the order in which they
    /// were added.
    pub(super) fn children(&self, place: Place, min_games: u32) -> Vec<Place> {
        let mut children = Vec::new();
        match place {
            Place::Tail(at) if self.tails[at as usize + 1] == MoveCode::NONE => {}
            Place::Tail(at) => children.push(Place::Tail(at + 1)),
            Place::Branch(id) => {
                let Branch {
                    has_tail, mut next, ..
                } = self.branches[id as usize];
                if has_tail {
                    children.push(Place::Tail(next));
                }
                while !has_tail && next != NONE {
                    children.push(Place::Branch(next));
                    next = self.branches[next as usize].sibling;
                }
            }
        }
        children.retain(|&child| self.games(child) >= min_games);
        children
    }
}
